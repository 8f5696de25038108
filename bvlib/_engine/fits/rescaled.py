"""k-NN after a scaler, on resamples of one table.

The scales differ little between resamples, so a test point's neighbours are nearly always on one short list.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from bvlib._engine.fits.base import Query
from bvlib._engine.fits.neighbours import Neighbours, first_copies, reach, search
from bvlib._engine.samples import Samples

MOST_VALUES = 3e7  # that the short lists may hold
FEWEST_FITS = 8  # for which making them pays

TINY = 1e-200  # added to each distance, so that a handicap tells even on one of zero


class RescaledNeighbours(Neighbours):
    def __init__(self, models: list[Any], query: Query, scale: Callable[[np.ndarray], np.ndarray]) -> None:
        """`scale` gives what the scaler would divide a training set's columns by."""
        super().__init__(models, query)
        self.scale, self.depth = scale, max(self.ks)
        self.listed: np.ndarray | None = None  # rows, indexed [test point, rank]

    def pays_for(self, samples: Samples) -> bool:
        total = len(samples.y)
        values = self.X.size * reach(self.depth, total, self.query.n)
        affordable = total <= 3 * self.query.n and values < MOST_VALUES
        return samples.shared and affordable and (self.listed is not None or len(samples) >= FEWEST_FITS)

    def _make_lists(self, X: np.ndarray) -> np.ndarray:
        self.usual, length = self.scale(X), reach(self.depth, len(X), self.query.n)
        distances, listed = search(X / self.usual, np.arange(len(X)), self.X / self.usual, length)
        self.beyond = distances[:, -1] ** 2 if length < len(X) else np.inf  # no unlisted row is nearer
        self.squares = np.square(X[listed] - self.X[:, None]).reshape(-1, X.shape[1])
        return listed

    def __call__(self, samples: Samples, seeds: np.ndarray) -> np.ndarray:
        X, y = np.asarray(samples.X, float), self.query.codes(samples.y)
        if self.listed is None:
            self.listed = self._make_lists(X)
        fits = np.empty((len(self.ks), len(samples), *self.query.shape))
        each = np.arange(len(self.X))[:, None]
        for r, drawn in enumerate(samples.rows):
            scale, repeats = self.scale(X[drawn]), np.bincount(drawn, minlength=len(X))
            # A set's rows come in a random order, which breaks ties. A row that it lacks is out of reach.
            handicap = np.full(len(X), np.inf)
            handicap[drawn] = 1 + 1e-10 / len(drawn) * np.arange(len(drawn))
            squares = (self.squares @ scale**-2 + TINY).reshape(self.listed.shape)
            squares *= handicap.take(self.listed)
            order = squares.argsort(axis=1)[:, : self.depth]
            rows, squares = self.listed[each, order], squares[each, order]
            places = first_copies(np.maximum(repeats.take(rows), 1), self.depth)
            rows, least_stretch = rows.take(places), np.min(self.usual / scale) ** 2
            if (unsure := squares.take(places[:, -1]) >= least_stretch * self.beyond * (1 - 1e-6)).any():
                rows[unsure] = search(X / scale, drawn, self.X[unsure] / scale, self.depth)[1]
            fits[:, r] = self.query.answer(self.means(y.take(rows)))
        return fits
