"""Refit models on many training sets, and tally what they predict."""

import time
from collections.abc import Iterator
from contextlib import closing
from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.base import is_classifier

from bvlib._engine.fits import Fitter, Query, fitter_for, parallel
from bvlib._engine.models import as_estimator
from bvlib._engine.samples import Samples, holds_labels, numbers
from bvlib._engine.tally import Tally
from bvlib.dataset import Dataset
from bvlib.losses import Loss
from bvlib.problem import Problem
from bvlib.results import Decomposition

Source = Problem | Dataset

DATASET_NOTE = (
    '± covers the luck of resampling, of the test rows and of the training rows. "full fit" is the loss of one fit '
    "to all {rows:,} training rows: rank models by that."
)
BOOTSTRAP_NOTE = (
    "Bootstrap samples overlap and repeat rows, so for a flexible model some variance is booked as bias, and the "
    "total can be far above the full fit's."
)
UNGROUPED_NOTE = "Without test_groups, the test rows count as independent, so ± may be too small."


def streams(seed: Any) -> list[np.random.Generator]:
    """Separate randomness for the test points, the training sets and the models."""
    return np.random.default_rng(seed).spawn(3)


def estimator_for(model: Any, source: Any, loss: str | None) -> Any:
    """The model as a scikit-learn estimator, if it suits the source."""
    if not isinstance(source, Source):
        raise TypeError(f"The data must be a bvlib Problem or Dataset, not a {type(source).__name__}.")
    labels = source.labels if isinstance(source, Problem) else holds_labels(source.y_train)
    model = as_estimator(model, loss, labels)
    if isinstance(source, Problem) and source.labels != is_classifier(model):
        needs = "a classifier" if source.labels else "a regressor (for a classifier, pass labels=True)"
        raise ValueError(f"This Problem needs {needs}, and {type(model).__name__} is not one.")
    return model


class Simulation:
    """The training sets and test points that one seed gives. Use it once."""

    def __init__(self, model: Any, source: Source, loss: Loss, rounds: int, seed: Any) -> None:
        for_targets, self.for_samples, self.for_models = streams(seed)
        self.source, self.loss = source, loss
        self.paired = isinstance(source, Dataset) and source.resample == "halves"
        self.rounds = rounds + (rounds % 2 if self.paired else 0)
        if isinstance(source, Dataset):
            self.targets = source.targets(is_classifier(model))
            numeric = numbers(source.X_train) is not None and numbers(source.X_test) is not None
        else:
            self.targets, numeric = source.targets(for_targets), True
        resampled = isinstance(source, Dataset)
        self.query = Query(self.targets.X, self.targets.classes, loss.additive, numeric, source.n, resampled)

    def fits(self, fitter: Fitter, n_jobs: int | None) -> Iterator[np.ndarray]:
        draw = self.source.sampler(self.for_samples, labels=self.query.classes is not None)
        job = parallel.Job(fitter, draw, self.for_models, self.rounds, step=2 if self.paired else 1)
        with closing(parallel.run(job, n_jobs)) as batches:
            yield from _with_progress(batches, self.rounds)

    def tally(self) -> Tally:
        if isinstance(self.source, Problem):
            return Tally(self.loss, self.targets, self.rounds, paired=False)
        rows = len(self.source.y_train)
        return Tally(self.loss, self.targets, self.rounds, self.paired, self.source.n / rows, rows)

    def decompose(self, models: list[Any], parameter: str | None, n_jobs: int | None) -> list[Decomposition]:
        tallies = [self.tally() for _ in models]
        for batch in self.fits(fitter_for(models, parameter, self.query), n_jobs):
            for tally, predictions in zip(tallies, batch):
                tally.add(predictions)
        return self.results(models, parameter, tallies)

    def results(self, models: list[Any], parameter: str | None, tallies: list[Tally]) -> list[Decomposition]:
        source, truth = self.source, self.targets.truth
        if isinstance(source, Problem):
            variance = float(source.noise_sd**2)
            noise = self.loss.noise(truth) if source.labels else np.full(len(truth), variance)
            return [tally.result(copy(model), source.n, noise, ()) for model, tally in zip(models, tallies)]
        rows = len(source.y_train)
        method = f"Disjoint halves: {self.loss.on_halves}" if self.paired else BOOTSTRAP_NOTE
        notes = [method, DATASET_NOTE.format(rows=rows)]
        if source.groups is not None and source.test_groups is None:
            notes.append(UNGROUPED_NOTE)
        everything = Samples(source.X_train, source.y_train, np.arange(rows)[None])
        fitter = fitter_for(models, parameter, replace(self.query, n=rows))
        (full_fits,) = parallel.run(parallel.Job.on(fitter, everything, self.for_models), 1)
        return [
            tally.result(copy(model), source.n, None, tuple(notes), fit)
            for model, tally, (fit,) in zip(models, tallies, full_fits)
        ]


def _with_progress(batches: Iterator[np.ndarray], rounds: int) -> Iterator[np.ndarray]:
    """A bar appears after two seconds. Even one that tqdm kept hidden would outweigh a short job."""
    start, done = time.monotonic(), 0
    for batch in batches:
        yield batch
        done += batch.shape[1]
        if time.monotonic() - start > 2:
            from tqdm.auto import tqdm

            with tqdm(total=rounds, initial=done, unit="round", leave=False) as bar:
                for later in batches:
                    yield later
                    bar.update(later.shape[1])
            return
