"""Least squares and ridge, for a whole batch of training sets in a few array operations."""

from numbers import Real
from typing import Any

import numpy as np
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from bvlib._engine.fits.base import Fitter, Query
from bvlib._engine.fits.generic import refit_each
from bvlib._engine.samples import Samples, times_drawn
from bvlib.polynomial import OrthogonalFit, Polynomial, interpolation
from bvlib.problem import quadrature

MOST_PRODUCTS = 1e7
FEWEST_FOR_KNOTS = 50  # fits, and test points


class Polynomials(Fitter):
    shares = ("degree",)
    runs_on = "batch"

    @staticmethod
    def suits(model: Any, query: Query) -> bool:
        return type(model) is Polynomial and query.numeric and query.X.shape[1] == 1

    def __call__(self, samples: Samples, seeds: np.ndarray) -> np.ndarray:
        degrees = [model.powers[-1] for model in self.models]
        x, y = np.asarray(samples.X, float)[samples.rows, 0], samples.y[samples.rows].astype(float)
        fit = OrthogonalFit(x, y, max(degrees), self.models[0].lowest)
        new = np.asarray(self.query.X, float)[:, 0]
        reaches_out = np.ptp(np.r_[new, x.min(), x.max()]) > 1.2 * np.ptp(x)
        if min(len(new), len(x)) < FEWEST_FOR_KNOTS or not np.ptp(new) or reaches_out:
            return fit.predict(new, degrees)[..., None]
        # Many fits at many points, none far out: evaluate at a few knots, and one product gives the rest.
        knots, _ = quadrature((new.min(), new.max()), max(degrees) + 1)
        fits = fit.predict(knots, degrees).reshape(-1, len(knots)) @ interpolation(knots, new)
        return fits.reshape(len(degrees), len(x), -1, 1)


class Ridges(Fitter):
    """The normal equations. One table of sums of products serves every penalty."""

    shares = ("alpha",)
    runs_on = "batch"

    def __init__(self, models: list[Any], query: Query, scaler: Any = None) -> None:
        """With a `scaler`, each training set is standardised first. That only rescales the table of sums."""
        super().__init__(models, query)
        self.scaler = scaler
        if query.resampled:  # no set's rows are copied
            self.row_cost = 2 + self.row_cost**2 // query.n

    @staticmethod
    def can_scale(step: Any, model: Any) -> bool:
        return type(step) is StandardScaler and step.with_std and model.fit_intercept

    @staticmethod
    def suits(model: Any, query: Query) -> bool:
        if type(model) is Ridge:
            plain = isinstance(model.alpha, Real) and 0 <= float(model.alpha) < np.inf
            plain = plain and model.solver in ("auto", "cholesky", "svd")
        else:
            plain = type(model) is LinearRegression and getattr(model, "tol", 0) <= 1e-6
        return plain and not model.positive and query.numeric and query.X.shape[1] <= min(100, query.n - 2)

    def __call__(self, samples: Samples, seeds: np.ndarray) -> np.ndarray:
        Z = np.column_stack([np.ones(len(samples.y)), np.asarray(samples.X, float), samples.y])
        centred = self.models[0].fit_intercept
        origin = np.zeros(Z.shape[1])
        origin[1:] = centred * Z[samples.rows[0], 1:].mean(axis=0)  # keeps the sums of products small
        sums = _sums_of_products(Z - origin, samples.rows)
        means = centred * sums[:, 0, 1:] / self.query.n
        scatter = sums[:, 1:, 1:] - self.query.n * means[:, :, None] * means[:, None, :]
        gram, moment = scatter[:, :-1, :-1], scatter[:, :-1, -1:]
        # A column that is constant throughout, as polynomial features begin with, gets no coefficient.
        varied = np.ptp(Z[:, 1:-1], axis=0) > 0 if centred else np.ones(gram.shape[1], bool)
        gram, moment = (gram, moment) if varied.all() else (gram[:, varied][:, :, varied], moment[:, varied])
        variances = np.einsum("rii->ri", gram) / self.query.n
        rounding = 1e-10 * np.square(means[:, :-1]) + 1e-20 * np.square(origin[1:-1])
        flat = (variances <= rounding[:, varied]).any() or not varied.any()
        scales = np.sqrt(variances) if self.scaler and not flat else np.ones_like(variances)
        if self.scaler:
            gram, moment = gram / (scales[:, :, None] * scales[:, None, :]), moment / scales[..., None]
        alphas = [getattr(model, "alpha", 0.0) for model in self.models]
        if flat or _ill_conditioned(gram, min(alphas)):
            plain = [make_pipeline(self.scaler, model) if self.scaler else model for model in self.models]
            return refit_each(plain, self.query)(samples, seeds)
        X = np.asarray(self.query.X, float) - origin[1:-1]
        X, centres = X[:, varied], means[:, :-1][:, varied]
        fits = np.empty((len(alphas), len(samples), len(X)))
        for fit, alpha in zip(fits, alphas):
            coefs = np.linalg.solve(gram + alpha * np.eye(X.shape[1]), moment)[..., 0] / scales
            intercepts = origin[-1] + means[:, -1] - np.vecdot(centres, coefs)
            fit[:] = coefs @ X.T + intercepts[:, None]
        return fits[..., None]


def _sums_of_products(Z: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Z'Z for each training set."""
    count, width = len(rows), Z.shape[1]
    if width > count or len(Z) > 2 * rows.shape[1] + 1 or Z.size * width > MOST_PRODUCTS:
        pieces = min(count, 1 + rows.size * width // 200_000)  # each small enough for the cache
        chunks = np.array_split(rows, pieces)
        return np.concatenate(
            [(picked := Z.take(chunk, axis=0)).transpose(0, 2, 1) @ picked for chunk in chunks]
        )
    # Resamples of one table: weight each row's products by how often the row was drawn.
    products = (Z[:, :, None] * Z[:, None, :]).reshape(len(Z), -1)
    return (times_drawn(rows, len(Z)) @ products).reshape(count, width, width)


def _ill_conditioned(gram: np.ndarray, alpha: float) -> bool:
    """Would the normal equations lose more than half the digits?"""
    floor = 1e-8 * np.trace(gram, axis1=1, axis2=2)
    return bool((alpha <= floor).any() and (np.linalg.eigvalsh(gram)[:, 0] + alpha <= floor).any())
