"""What theory knows of rare, very bad fits: when they make a variance infinite, or its standard error worthless."""

from dataclasses import replace
from typing import Any

import numpy as np

from bvlib._engine.least_squares import as_polynomial, is_least_squares
from bvlib._engine.reliability import HEAVY
from bvlib.problem import Linear, Problem
from bvlib.results import Decomposition, Parts, parts

# The tail indices above which these exist. The last is the standard error's own standard error.
FINITE_MEAN, FINITE_VARIANCE, STEADY_ERROR = 1, 2, 8


def tail_index(model: Any, problem: Problem) -> tuple[float, str]:
    """An a such that a prediction exceeds t with chance at least of order t^-a, and the cause.

    Infinity means that no such bound is known.
    """
    n, bounds = problem.n, [(np.inf, "")]
    polynomial = as_polynomial(model, problem)
    if polynomial and problem.inputs in ("random", "normal"):
        powers = polynomial.powers
        # All n inputs lie within h of each other with chance h^(n-1); the fit is then of size h^-d.
        if problem.noise_sd and len(powers) > 1:
            cause = f"the {n} inputs can fall close together, and {len(powers)} coefficients then chase noise"
            bounds.append(((n - 1) / (len(powers) - 1), cause))
        # Pinned to the origin: all lie within h of it with chance h^n, and y/x^d is then large.
        if powers[0] and (problem.inputs == "normal" or problem.box[0].prod() <= 0):
            order = 0 if problem.noise_sd else _order_at_zero(problem, max(problem.box[0], key=abs))
            if order < powers[0]:
                cause = f"the {n} inputs can all fall near 0, where the fit divides by almost nothing"
                bounds.append((n / (powers[-1] - order), cause))
    centred = n - 1 if getattr(model, "fit_intercept", False) else n
    if is_least_squares(model) and problem.inputs == "normal" and problem.noise_sd and centred:
        # The smallest singular value of a normal n by p table is below h with chance h^(|n-p|+1).
        cause = f"{n} points and {problem.dims} inputs make a table that can be almost singular"
        bounds.append((abs(centred - problem.dims) + 1, cause))
    return min(bounds)


def _order_at_zero(problem: Problem, side: float) -> float:
    """The s for which f(x) is of size x^s near 0."""
    if isinstance(problem.f, Linear):
        return 1
    far, near = np.abs(problem.truth(side * np.array([[1e-3], [1e-4]]))[:, 0])
    return round(np.log10(far / near), 1) if far and near else np.inf


def known_doubt(model: Any, problem: Problem) -> str:
    """Why theory distrusts the standard error, whatever one run shows; empty if it does not."""
    index, cause = tail_index(model, problem)
    polynomial = as_polynomial(model, problem)
    if index <= STEADY_ERROR:
        return f"{HEAVY} The variance is finite, but {cause}."
    if polynomial and index < np.inf and problem.n < 1.5 * len(polynomial.powers) ** 2:
        return f"{HEAVY} Now and then the {problem.n} inputs leave a gap, in which this degree swings far."
    return ""


def with_tail(result: Decomposition, model: Any, problem: Problem) -> Decomposition:
    """Overrule a simulation where theory knows that its figures mean nothing."""
    index, cause = tail_index(model, problem)
    if index > FINITE_VARIANCE:
        return result.doubted(reason) if (reason := known_doubt(model, problem)) else result
    mean = 1.0 if index > FINITE_MEAN else np.nan

    def endless(known: Parts, variance: float) -> Parts:
        everywhere = known.variance * 0 + variance
        return parts(known.bias2 * mean, everywhere, everywhere, known.noise)

    no_mean = "" if index > FINITE_MEAN else " Not even the mean fit exists, so bias² is undefined."
    return replace(
        result,
        **vars(endless(result, np.inf)),
        stderr=endless(result.stderr, np.nan),
        pointwise=endless(result.pointwise, np.inf),
        pointwise_stderr=endless(result.pointwise_stderr, np.nan),
        mean_prediction=result.mean_prediction * mean,
        spread=None,
    ).doubted(f"The variance is infinite: go by the median. It is infinite because {cause}.{no_mean}")
