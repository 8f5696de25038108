"""k nearest neighbours. One ranking of the neighbours serves every k, and every resample of a table."""

from typing import Any

import numpy as np
from scipy.spatial import KDTree
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor, NearestNeighbors

from bvlib.arguments import is_whole
from bvlib.fits.base import Fitter, Query, Together
from bvlib.fits.generic import Refit
from bvlib.samples import Samples


class Neighbours(Fitter):
    shares = ("n_neighbors",)
    runs_on = "batch"

    def __init__(self, models: list[Any], query: Query) -> None:
        super().__init__(models, query)
        self.ks = [model.n_neighbors for model in models]
        self.X = np.asarray(query.X, float)
        self.ranking: tuple[np.ndarray, np.ndarray] | None = None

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
        for r, drawn in enumerate(samples.rows):
            found = (
                self._from_ranking(X, drawn, depth) if samples.shared and len(X) <= 5 * len(drawn) else None
            )
            distances, rows = found or self._search(X, drawn, depth)
            fits[:, r] = self.query.answer(self._means(y.take(rows)))
            # Which of two equally near neighbours counts is scikit-learn's choice: ask it.
            if tied := self._tied(distances, rows):
                refits: list[Fitter] = [Refit([self.models[i]], self.query) for i in tied]
                one = Samples(samples.X, samples.y, samples.rows[r : r + 1])
                fits[tied, r] = Together(refits, self.query)(one, seeds[r : r + 1])[:, 0]
        return fits

    def _search(self, X: np.ndarray, rows: np.ndarray, depth: int) -> tuple[np.ndarray, np.ndarray]:
        """Distances to the nearest of X[rows], and their rows, indexed [test point, rank]."""
        if X.shape[1] <= 8:
            distances, nearest = KDTree(X[rows]).query(self.X, range(1, depth + 1))
        else:
            distances, nearest = NearestNeighbors(n_neighbors=depth).fit(X[rows]).kneighbors(self.X)
        return distances, rows[nearest]

    def _from_ranking(self, X: np.ndarray, drawn: np.ndarray, depth: int) -> tuple[Any, Any] | None:
        """The same, by walking down one ranking of the whole table; None if that runs out."""
        if self.ranking is None:
            reach = (depth + 5 * depth**0.5 + 12) * len(X) / self.query.n
            self.ranking = self._search(X, np.arange(len(X)), min(len(X), int(reach)))
        distances, rows = self.ranking
        repeats = np.bincount(drawn, minlength=len(X)).take(rows)
        found = repeats.sum(axis=1)
        if found.min() < depth:
            return None
        places = np.repeat(np.arange(rows.size), repeats.ravel())
        places = places.take((found.cumsum() - found)[:, None] + np.arange(depth))
        return distances.take(places), rows.take(places)

    def _means(self, targets: np.ndarray) -> np.ndarray:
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
