"""Pipelines whose steps are simple enough to do in numpy, before a model that has a short cut of its own."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import MinMaxScaler, PolynomialFeatures, StandardScaler

from bvlib._engine.fits.base import Fitter, Query
from bvlib._engine.fits.linear import Ridges
from bvlib._engine.fits.neighbours import Neighbours
from bvlib._engine.fits.rescaled import RescaledNeighbours
from bvlib._engine.samples import Samples
from bvlib._engine.sklearn_private import require_valid_settings

EPSILON = np.finfo(float).eps


def _steps(model: Pipeline) -> list[Any]:
    """Those that do something. On finite numbers an imputer does not."""
    return [
        step for _, step in model.steps[:-1] if step not in (None, "passthrough") and not _fills_nan(step)
    ]


def _fills_nan(step: Any) -> bool:
    return (
        type(step) is SimpleImputer and step.missing_values is np.nan and step.strategy in ("mean", "median")
    )


def _is_simple(step: Any) -> bool:
    if type(step) is MinMaxScaler:
        return not step.clip and tuple(step.feature_range) == (0, 1)
    return type(step) in (StandardScaler, PolynomialFeatures)


def _transformed(step: Any, train: np.ndarray, test: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Both tables, after the step has been fitted to the first. Polynomial features are fitted already."""
    if type(step) is PolynomialFeatures:
        both = step.transform(np.vstack([train, test]))
        return both[: len(train)], both[len(train) :]
    shift, scale = _shift(step, train), _scale(step, train)
    return (train - shift) / scale, (test - shift) / scale


def _shift(step: Any, train: np.ndarray) -> np.ndarray | float:
    if type(step) is MinMaxScaler:
        return train.min(axis=0)
    return train.mean(axis=0) if step.with_mean else 0


def _scale(step: Any, train: np.ndarray) -> np.ndarray:
    """What a scaler divides each column by; 1 for a constant column."""
    if type(step) is MinMaxScaler:
        return np.where((scale := np.ptp(train, axis=0)) < 10 * EPSILON, 1, scale)
    share = np.full(len(train), 1 / len(train))
    mean = share @ train
    scale = np.sqrt(share @ np.square(train - mean))
    return np.where((scale <= len(train) * EPSILON * abs(mean)) | (not step.with_std), 1, scale)


class Steps(Fitter):
    shares = (*Ridges.shares, *Neighbours.shares)
    runs_on = "batch"

    def __init__(self, models: list[Any], query: Query) -> None:
        super().__init__(models, query)
        self.lasts, self.steps = [model.steps[-1][1] for model in models], list(map(clone, _steps(models[0])))
        self.fixed: list[Any] = []  # the first steps, if they treat each row alone: done once for all sets
        X = probe = np.asarray(query.X, float)
        for step in self.steps:
            if type(step) is PolynomialFeatures:
                probe = step.set_output(transform="default").fit_transform(probe[:1])
        while self.steps and type(self.steps[0]) is PolynomialFeatures:
            self.fixed.append(self.steps.pop(0))
            X = self.fixed[-1].transform(X)
        self.inner_query = replace(query, X=X)
        self.kind: Any = Neighbours if Neighbours.suits(self.lasts[0], query) else Ridges
        self.whole_batch = None if self.steps else self.kind(self.lasts, self.inner_query)
        if self.kind is Ridges and len(self.steps) == 1 and Ridges.can_scale(self.steps[0], self.lasts[0]):
            self.whole_batch = Ridges(self.lasts, self.inner_query, self.steps[0])
        self.row_cost = self.whole_batch.row_cost if self.whole_batch else self.row_cost
        self.listing = None
        if self.kind is Neighbours and len(self.steps) == 1 and query.resampled:
            self.listing = RescaledNeighbours(self.lasts, self.inner_query, partial(_scale, self.steps[0]))
            self.row_cost = 2  # the sets are fitted one at a time
        elif not self.whole_batch and query.n * len(X) > 200_000:
            self.runs_on = "threads"

    @staticmethod
    def suits(model: Any, query: Query) -> bool:
        if type(model) is not Pipeline or not query.numeric or not all(map(_is_simple, _steps(model))):
            return False
        probe = np.zeros((1, query.X.shape[1]))
        for step in _steps(model):
            try:
                require_valid_settings(step)
                probe = clone(step).fit_transform(probe) if type(step) is PolynomialFeatures else probe
            except ValueError:  # the plain way says in which round, and why
                return False
        return any(kind.suits(model.steps[-1][1], replace(query, X=probe)) for kind in (Ridges, Neighbours))

    def __call__(self, samples: Samples, seeds: np.ndarray) -> np.ndarray:
        X = np.asarray(samples.X, float)
        for step in self.fixed:
            X = step.transform(X)
        if self.whole_batch:
            return self.whole_batch(replace(samples, X=X), seeds)
        if self.listing and self.listing.pays_for(samples):
            return self.listing(replace(samples, X=X), seeds)
        fits = []
        for r, rows in enumerate(samples.rows):
            train, test = X[rows], self.inner_query.X
            for step in self.steps:
                train, test = _transformed(step, train, test)
            one = Samples(train, samples.y[rows], np.arange(len(rows))[None], shared=samples.shared)
            fits.append(self.kind(self.lasts, replace(self.query, X=test))(one, seeds[r : r + 1]))
        return np.concatenate(fits, axis=1)
