"""Bias and variance without simulation, where linear algebra or quadrature gives them."""

from collections.abc import Callable
from copy import copy
from dataclasses import replace
from functools import partial, reduce
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.linear_model import Ridge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import MinMaxScaler, PolynomialFeatures, SplineTransformer, StandardScaler

from bvlib._engine.least_squares import as_polynomial, is_least_squares
from bvlib._engine.samples import Targets
from bvlib.polynomial import OrthogonalFit, Polynomial, interpolation
from bvlib.problem import Linear, Problem, quadrature
from bvlib.results import Decomposition, parts

# The mean and the variance of the fit at each of some inputs.
Moments = Callable[[np.ndarray], tuple[Any, Any]]

BLIND_TO_Y = (MinMaxScaler, PolynomialFeatures, SplineTransformer, StandardScaler)
# Nodes on each axis of the quadrature over n inputs, by n: a coarse rule and a fine one.
NODES = {1: (200, 400), 2: (100, 200), 3: (30, 50), 4: (14, 20), 5: (6, 10)}


def exact(model: Any, problem: Problem, rng: np.random.Generator) -> Decomposition | None:
    """The decomposition of squared loss, or None where only simulation gives it."""
    if problem.labels:
        return None
    if isinstance(problem.f, Linear) and problem.inputs == "normal" and is_least_squares(model):
        return _gaussian(model, problem, problem.targets(rng))
    rules = _rules(model, problem)
    if rules is None:
        return None
    if problem.draws_test_points:
        return _result(model, problem, problem.targets(rng), rules[1])
    coarse = _result(model, problem, problem.targets(refine=3), rules[0])
    fine = _result(model, problem, problem.targets(refine=4), rules[1])
    errors = abs(fine.bias2 - coarse.bias2), abs(fine.variance - coarse.variance)
    if rules[0] is not rules[1] and sum(errors) > 0.005 * fine.total + 1e-20:
        return None  # the integral over training sets did not settle
    stderr = parts(errors[0], errors[1], errors[1], 0.0)
    mean, variance = rules[0](fine.x)
    bias2 = (mean - problem.truth(fine.x)[:, 0]) ** 2
    gaps = abs(bias2 - fine.pointwise.bias2), abs(variance - fine.pointwise.variance)
    return replace(fine, stderr=stderr, pointwise_stderr=parts(gaps[0], gaps[1], gaps[1], 0 * bias2))


def _rules(model: Any, problem: Problem) -> tuple[Moments, Moments] | None:
    """A coarse and a fine way to the fit's moments; the same one twice if it has no error."""
    polynomial = as_polynomial(model, problem)
    if problem.fixed_inputs is not None:
        moments = _fixed_inputs(model, problem, problem.fixed_inputs)
        return None if moments is None else (moments, moments)  # nothing to refine
    if polynomial and problem.inputs == "random":
        if polynomial.powers == range(1):
            return _constant(problem, 3), _constant(problem, 4)
        if problem.n in NODES and not problem.noise_sd:
            coarse, fine = (_over_inputs(polynomial, problem, nodes) for nodes in NODES[problem.n])
            return coarse, fine
    return None


def _fixed_inputs(model: Any, problem: Problem, X: np.ndarray) -> Moments | None:
    """A fit that is linear in y, sum(w * y), has mean sum(w * f) and variance σ² sum(w²)."""
    f, sigma2 = problem.truth(X)[:, 0], problem.noise_sd**2
    *steps, last = [step for _, step in model.steps] if type(model) is Pipeline else [model]
    ridge = type(last) is Ridge and not last.positive and last.solver in ("auto", "cholesky", "svd")
    neighbours = type(last) is KNeighborsRegressor and last.weights == "uniform"
    if not (ridge or neighbours or is_least_squares(last) or type(last) is Polynomial):
        return None
    if any(type(step) not in BLIND_TO_Y for step in steps):
        return None
    fitted = clone(model).fit(X.copy(), f)
    features = (lambda x: fitted[:-1].transform(x.copy())) if steps else np.copy
    if neighbours:
        return lambda x: (fitted.predict(x.copy()), np.full(len(x), sigma2 / last.n_neighbors))
    if type(last) is Polynomial:
        basis = (fitted[-1] if type(model) is Pipeline else fitted).fit_.basis
        squares = lambda x: sum(q[0] ** 2 for q in basis(features(x)[:, 0]))
    else:
        squares = partial(_squared_weights, _coefficient_factor(last, features(X)), features)
    return lambda x: (fitted.predict(x.copy()), sigma2 * squares(x))


def _coefficient_factor(model: Any, Z: np.ndarray) -> np.ndarray:
    """R such that R'R is the covariance of (intercept, coefficients) under unit noise.

    Fitting y = (0, ..., 1, ..., 0) shows what one observation adds to each coefficient.
    """
    effects = []
    for start in range(0, len(Z), 500):
        units = np.eye(len(Z), min(500, len(Z) - start), -start)
        fitted, count = clone(model).fit(Z.copy(), units), units.shape[1]
        effects.append(np.c_[np.broadcast_to(fitted.intercept_, count), fitted.coef_.reshape(count, -1)])
    return np.linalg.qr(np.vstack(effects)).R


def _squared_weights(factor: np.ndarray, features: Callable, x: np.ndarray) -> np.ndarray:
    return ((factor[:, 0] + features(x) @ factor[:, 1:].T) ** 2).sum(axis=1)


def _constant(problem: Problem, refine: int) -> Moments:
    """The constant fit is the mean of n independent values of y."""
    targets = replace(problem, test_points=None).targets(refine=refine)
    f, w = targets.truth[:, 0], targets.weights
    variance = (w @ (f - w @ f) ** 2 + problem.noise_sd**2) / problem.n
    return lambda x: (np.full(len(x), w @ f), np.full(len(x), variance))


def _over_inputs(model: Polynomial, problem: Problem, nodes: int) -> Moments:
    """Without noise the fit depends on the n inputs alone: integrate over them."""
    # Each axis gets a different even number of nodes, so that no two inputs coincide and none is 0.
    rules = [quadrature(problem.box[0], nodes + 2 * axis) for axis in range(problem.n)]
    x, y = (
        np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1).reshape(-1, problem.n)
        for axes in ([x for x, _ in rules], [problem.truth(x[:, None])[:, 0] for x, _ in rules])
    )
    w = reduce(np.multiply.outer, [w for _, w in rules]).ravel()
    # A polynomial is fixed by its values at degree + 1 knots, so their moments are all we need.
    knots, _ = quadrature(problem.box[0], model.degree + 1)
    at_knots = OrthogonalFit(x, y, model.degree, model.lowest).predict(knots, [model.degree])[0]
    mean = w @ at_knots
    covariance = (at_knots - mean).T * w @ (at_knots - mean)

    def moments(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        cardinal = interpolation(knots, X[:, 0])
        return mean @ cardinal, (cardinal * (covariance @ cardinal)).sum(axis=0)

    return moments


def _gaussian(model: Any, problem: Problem, targets: Targets) -> Decomposition | None:
    """Least squares, and minimum norm when p > n, from the moments of the inverse Wishart matrix."""
    assert isinstance(problem.f, Linear)
    coef, p, sigma2 = problem.f.coef, problem.dims, problem.noise_sd**2
    n = problem.n - 1 if model.fit_intercept else problem.n  # centring the inputs costs one point
    if n < 1 or (sigma2 and abs(n - p) <= 1):
        return None
    seen, r2 = min(1, n / p), coef @ coef  # the fit sees the truth only within a random subspace
    from_noise = sigma2 * min(n, p) / (abs(n - p) - 1) if sigma2 else 0
    bias2, slopes = r2 * (1 - seen) ** 2, r2 * seen * (1 - seen) + from_noise
    intercept = (sigma2 + bias2 + slopes) / problem.n if model.fit_intercept else 0
    # A random projection moves coef both along itself and, evenly, across.
    along = 2 * seen * (1 - seen) / (p + 2)
    across = r2 * (seen * (1 - seen) - along) / max(p - 1, 1)

    def moments(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        f, length2 = X @ coef, (X**2).sum(axis=1)
        signal = along * f**2 + (across * (length2 - f**2 / r2) if r2 else 0)
        return seen * f, signal + from_noise * length2 / p + intercept

    result = _result(model, problem, targets, moments)
    if not targets.drawn:
        return result
    variance = float(slopes + intercept)
    averages = parts(float(bias2), variance, variance, float(sigma2))
    return replace(result, **vars(averages), stderr=parts(0.0, 0.0, 0.0, 0.0))


def _result(model: Any, problem: Problem, targets: Targets, moments: Moments) -> Decomposition:
    mean, variance = moments(targets.X)
    bias2, sigma2, w = (mean - targets.truth[:, 0]) ** 2, float(problem.noise_sd**2), targets.weights
    errors = targets.error(bias2), targets.error(variance), targets.error(variance)
    return Decomposition(
        **vars(parts(float(w @ bias2), float(w @ variance), float(w @ variance), sigma2)),
        stderr=replace(parts(*errors, noise=0.0), total=targets.error(bias2 + variance)),
        pointwise=parts(bias2, variance, variance, np.full(len(w), sigma2)),
        pointwise_stderr=parts(*np.zeros((4, len(w)))),
        x=targets.X,
        mean_prediction=mean,
        model=copy(model),
        loss="squared",
        n=problem.n,
        method="exact",
        rounds=0,
        typical=None,
    )
