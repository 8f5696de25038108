"""k nearest neighbours. One ranking of the neighbours serves every k, and every resample of a table."""

from typing import Any

import numpy as np
from scipy.spatial import KDTree
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from bvlib._engine.arguments import is_whole
from bvlib._engine.fits.base import Fitter, Query
from bvlib._engine.fits.generic import refit_each
from bvlib._engine.samples import Samples


class Neighbours(Fitter):
    shares = ("n_neighbors",)
    runs_on = "batch"

    def __init__(self, models: list[Any], query: Query) -> None:
        super().__init__(models, query)
        self.ks = [model.n_neighbors for model in models]
        self.X = np.asarray(query.X, float)
        self.ranking: tuple[np.ndarray, np.ndarray] | None = None
        self.ranked = True  # until it meets a tie

    @staticmethod
    def suits(model: Any, query: Query) -> bool:
        return (
            type(model) in (KNeighborsRegressor, KNeighborsClassifier)
            and (model.weights, model.metric_params) == ("uniform", None)
            and (model.metric == "euclidean" or (model.metric, model.p) == ("minkowski", 2))
            and is_whole(model.n_neighbors, 1)
            and model.n_neighbors <= query.n
            and query.numeric
        )

    def __call__(self, samples: Samples, seeds: np.ndarray) -> np.ndarray:
        X, y = np.asarray(samples.X, float), self.query.codes(samples.y)
        fits = np.empty((len(self.ks), len(samples), *self.query.shape))
        depth = min(max(self.ks) + 1, self.query.n)  # one more than needed, to see a tie for last place
        worth_ranking = samples.shared and len(samples) > 1 and len(X) <= 5 * self.query.n
        for r, drawn in enumerate(samples.rows):
            found = self._from_ranking(X, drawn, depth) if self.ranked and worth_ranking else None
            if found and self._tied(*found):
                # One ranking would favour the same rows in every set, and hide variance. Each set's order is random.
                found, self.ranked = None, False
            distances, rows = found or search(X, drawn, self.X, depth)
            fits[:, r] = self.query.answer(self.means(y.take(rows)))
            # Where the rows have a fixed order, which of two equally near ones counts is scikit-learn's choice.
            if not samples.shared and (tied := self._tied(distances, rows)):
                plain = refit_each([self.models[i] for i in tied], self.query)
                one = Samples(samples.X, samples.y, samples.rows[r : r + 1])
                fits[tied, r] = plain(one, seeds[r : r + 1])[:, 0]
        return fits

    def _from_ranking(self, X: np.ndarray, drawn: np.ndarray, depth: int) -> tuple[Any, Any] | None:
        """The same, by walking down one ranking of the whole table; None if that runs out."""
        if self.ranking is None:
            self.ranking = search(X, np.arange(len(X)), self.X, reach(depth, len(X), self.query.n))
        distances, rows = self.ranking
        repeats = np.bincount(drawn, minlength=len(X)).take(rows)
        if repeats.sum(axis=1).min() < depth:
            return None
        places = first_copies(repeats, depth)
        return distances.take(places), rows.take(places)

    def means(self, targets: np.ndarray) -> np.ndarray:
        """The mean target, or each class's share, among the first k, indexed [k, test point, class]."""
        ks = np.array(self.ks)[:, None]
        first_k = (np.arange(targets.shape[1]) < ks).astype(float)
        if self.query.classes is None:
            return (first_k @ targets.T / ks)[..., None]
        return np.stack([first_k @ (targets == c).T / ks for c in range(self.query.shape[1])], axis=-1)

    def _tied(self, distances: np.ndarray, rows: np.ndarray) -> list[int]:
        """The positions of those k whose last place is tied between different rows."""
        close = distances[:, 1:] <= distances[:, :-1] * (1 + 1e-10)
        rival = close & (rows[:, 1:] != rows[:, :-1])
        if not rival.any():
            return []
        run = np.c_[np.zeros(len(rows), int), (~close).cumsum(axis=1)]  # equal for equal distances
        return [
            i
            for i, k in enumerate(self.ks)
            if k < self.query.n and (close[:, k - 1, None] & rival & (run[:, 1:] == run[:, k, None])).any()
        ]


def reach(depth: int, total: int, n: int) -> int:
    """So many of a table's nearest rows nearly always hold the `depth` nearest of a resample of n rows."""
    return min(total, int((depth + 5 * depth**0.5 + 12) * total / n))


def first_copies(repeats: np.ndarray, depth: int) -> np.ndarray:
    """The flat places of each row's first `depth` entries, when each entry counts as often as it is repeated."""
    found, places = repeats.sum(axis=1), np.repeat(np.arange(repeats.size), repeats.ravel())
    return places.take((found.cumsum() - found)[:, None] + np.arange(depth))


def search(X: np.ndarray, rows: np.ndarray, test: np.ndarray, depth: int) -> tuple[np.ndarray, np.ndarray]:
    """Distances to the nearest of X[rows], and their rows, indexed [test point, rank]."""
    narrow = X.shape[1] <= 4 or (X.shape[1] <= 8 and len(rows) > 2000)
    found = None if narrow else _by_products(X[rows], test, depth)
    distances, nearest = found or KDTree(X[rows]).query(test, range(1, depth + 1))
    return distances, rows[nearest]


def _by_products(train: np.ndarray, test: np.ndarray, depth: int) -> tuple[np.ndarray, np.ndarray] | None:
    """Every squared distance, from one matrix product for each block of test rows that fits in the cache.

    None if rounding would blur them, as it does beside a column of dates.
    """
    centre = train[:64].mean(axis=0)
    train, test = train - centre, test - centre
    left = np.column_stack([-2 * test, np.ones(len(test))])
    right = np.vstack([train.T, np.einsum("ij,ij->i", train, train)])
    nearest, squares = np.empty((len(test), depth), int), np.empty((len(test), depth))
    step = max(16, 60_000 // len(train))
    for block in (slice(start, start + step) for start in range(0, len(test), step)):
        table = left[block] @ right
        each = np.arange(len(table))
        if depth <= 12:  # so few passes are quicker than a partition
            for rank in range(depth):
                nearest[block, rank] = best = table.argmin(axis=1)
                squares[block, rank], table[each, best] = table[each, best], np.inf
        else:
            best = table.argpartition(depth - 1, axis=1)[:, :depth]
            nearest[block] = best[each[:, None], table[each[:, None], best].argsort(axis=1)]
            squares[block] = table[each[:, None], nearest[block]]
    lengths = np.einsum("ij,ij->i", test, test)
    squares += lengths[:, None]
    if (squares[:, -1] < 1e-9 * lengths).any():
        return None
    return np.sqrt(np.maximum(squares, 0)), nearest
