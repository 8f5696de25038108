"""What a source of data hands to the fits: batches of training sets, and one test set."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils import _safe_indexing


@dataclass(frozen=True)
class Samples:
    """Training sets. Set `r` is the rows `rows[r]` of X and y, so resamples copy no data."""

    X: Any
    y: np.ndarray
    rows: np.ndarray
    shared: bool = False  # every batch draws from this same X

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, r: int) -> tuple[Any, np.ndarray]:
        rows = self.rows[r]
        X = self.X[rows] if isinstance(self.X, np.ndarray) else _safe_indexing(self.X, rows)
        return X, self.y[rows]


def times_drawn(rows: np.ndarray, total: int) -> np.ndarray:
    """How often each training set holds each of `total` rows."""
    shifted = rows + total * np.arange(len(rows))[:, None]
    return np.bincount(shifted.ravel(), minlength=total * len(rows)).reshape(len(rows), total)


# Gives the next `count` training sets. The sets do not depend on how they are split into calls.
Sampler = Callable[[int], Samples]


@dataclass(frozen=True)
class Targets:
    """Where fits are judged, and against what."""

    X: Any
    weights: np.ndarray  # sum to one
    truth: np.ndarray  # a row a point: one value, or a probability for each class
    classes: np.ndarray | None
    drawn: bool = False  # X is a random sample, whose own error belongs in the standard error

    def error(self, curve: np.ndarray) -> float:
        """The standard error that the choice of test points gives to the average of a curve."""
        return float(curve.std(ddof=1) / len(curve) ** 0.5) if self.drawn and np.ptp(curve) else 0.0


def numbers(X: Any) -> np.ndarray | None:
    """X as a table of finite floats, or None if it is anything else."""
    if sparse.issparse(X):
        return None
    array = np.asarray(X)
    if array.ndim != 2 or array.dtype.kind not in "biuf" or not np.isfinite(array).all():
        return None
    return array.astype(float, copy=False)
