"""Least-squares polynomials, fitted in a basis that is orthogonal on the training inputs."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted

from bvlib._engine.arguments import examples, whole
from bvlib._engine.samples import numbers


class OrthogonalFit:
    """Fits of every degree up to `degree`, to many training sets at once: a row of x and y each.

    Each basis polynomial q is x times the one before, less its overlap with all earlier ones (Arnoldi's
    method). That is a QR factorisation which never forms the ill-conditioned powers of x. A fit of
    one degree more adds one term and leaves the others alone.
    """

    def __init__(self, x: np.ndarray, y: np.ndarray, degree: int, lowest: int = 0) -> None:
        size = degree - lowest + 1
        _require_points(x, degree, lowest)
        self.lowest = lowest
        self.centre = x.mean(axis=1, keepdims=True)
        self.shifts, self.norms = np.zeros((2, size, len(x), 1))
        basis = np.empty((size, *x.shape))
        q, centred = x**lowest, x - self.centre
        for k in range(size):
            if k:
                q = centred * basis[k - 1] - (self.norms[k - 1] * basis[k - 2] if k > 1 else 0)
                self.shifts[k, :, 0] = np.vecdot(q, basis[k - 1])
                q -= self.shifts[k] * basis[k - 1]
                # In exact arithmetic nothing is left to remove; rounding says otherwise.
                q -= np.einsum("kr,krn->rn", np.einsum("krn,rn->kr", basis[:k], q), basis[:k])
            self.norms[k, :, 0] = np.sqrt(np.vecdot(q, q))
            basis[k] = q / self.norms[k]
        self.coefs = np.vecdot(basis, y)[..., None]

    def basis(self, x: np.ndarray) -> Iterator[np.ndarray]:
        """Each basis polynomial at x in turn, a row a training set."""
        before, q = np.zeros(1), x**self.lowest / self.norms[0]
        yield q
        for k in range(1, len(self.norms)):
            following = x - (self.centre + self.shifts[k])
            following *= q
            following -= self.norms[k - 1] * before
            following *= 1 / self.norms[k]
            before, q = q, following
            yield q

    def predict(self, x: np.ndarray, degrees: list[int]) -> np.ndarray:
        """The fits at x, indexed [degree, training set, point]."""
        fits = np.empty((len(degrees), len(self.centre), len(x)))
        fit = np.zeros(fits.shape[1:])
        for degree, (coef, q) in enumerate(zip(self.coefs, self.basis(x)), start=self.lowest):
            fit += coef * q
            for place in (i for i, wanted in enumerate(degrees) if wanted == degree):
                fits[place] = fit
        return fits


def interpolation(knots: np.ndarray, x: np.ndarray) -> np.ndarray:
    """The matrix that takes a polynomial's values at `knots`, one for each coefficient, to its values at x."""
    degree = len(knots) - 1
    return OrthogonalFit(np.tile(knots, (len(knots), 1)), np.eye(len(knots)), degree).predict(x, [degree])[0]


def _require_points(x: np.ndarray, degree: int, lowest: int) -> None:
    size = degree - lowest + 1
    distinct = 1 + (np.diff(np.sort(x), axis=1) > 0).sum(axis=1)
    if lowest:  # the fit is 0 at the origin anyway, so a point there fixes nothing
        distinct -= (x == 0).any(axis=1)
    if distinct.min() < size:
        raise ValueError(
            f"A polynomial of degree {degree} has {size} coefficients, but a training set has only "
            f"{distinct.min()} distinct points to fix them. Lower the degree or raise n."
        )


class Polynomial(RegressorMixin, BaseEstimator):
    """The least-squares polynomial in one input, with the powers `lowest` to `degree`.

    Polynomial(0) is a constant, Polynomial(1) a line, Polynomial(1, lowest=1) a line through the origin.
    """

    def __init__(self, degree: int = 1, lowest: int = 0) -> None:
        self.degree = degree
        self.lowest = lowest

    def __repr__(self, N_CHAR_MAX: int = 700) -> str:
        return f"Polynomial(degree={self.degree}" + (f", lowest={self.lowest})" if self.lowest else ")")

    @property
    def powers(self) -> range:
        lowest = whole("lowest", self.lowest, 0)
        return range(lowest, whole("degree", self.degree, lowest) + 1)

    def fit(self, X: ArrayLike, y: ArrayLike) -> "Polynomial":
        X, y = examples(X, y)
        self.fit_ = OrthogonalFit(_column(X)[None], y.astype(float)[None], self.powers[-1], self.lowest)
        self.n_features_in_ = 1
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        return self.fit_.predict(_column(X), [self.degree])[0, 0]


def _column(X: Any) -> np.ndarray:
    table = numbers(np.reshape(X, (-1, 1)) if np.ndim(X) < 2 else X)
    if table is None or table.shape[1] != 1:
        raise ValueError(f"Polynomial takes one input of finite numbers; X has shape {np.shape(X)}.")
    return table[:, 0]
