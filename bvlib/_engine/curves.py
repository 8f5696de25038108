"""Cross-validated losses across training sizes or a parameter, from the same fits as `decompose` uses."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.model_selection import (
    GroupKFold,
    RepeatedKFold,
    RepeatedStratifiedKFold,
    StratifiedGroupKFold,
    check_cv,
)

from bvlib._engine import resampling
from bvlib._engine.arguments import is_whole
from bvlib._engine.display import Result, Table, setting, with_error
from bvlib._engine.fits import Query, fitter_for, parallel
from bvlib._engine.samples import Samples, Targets, numbers
from bvlib.losses import LOSSES, Loss

FOLDS, REPEATS = 5, 4


@dataclass(frozen=True, repr=False, eq=False)
class Curve(Result):
    """Losses indexed [value, split]."""

    parameter: str
    values: tuple[Any, ...]
    training: np.ndarray
    validation: np.ndarray
    loss: str
    overlap: float = 1 / (FOLDS - 1)  # validation rows for each training row

    @property
    def stderr(self) -> np.ndarray:
        """Of the mean validation loss at each value."""
        return self.error(self.validation)

    def error(self, losses: np.ndarray) -> np.ndarray:
        """Of a mean over the splits. They share rows, which Nadeau and Bengio's second term allows for."""
        return np.sqrt(losses.var(axis=-1, ddof=1) * (1 / losses.shape[-1] + self.overlap))

    def records(self) -> list[dict[str, Any]]:
        return [
            {self.parameter: value, "training": fitted.mean(), "training_stderr": self.error(fitted)}
            | {"validation": held.mean(), "validation_stderr": self.error(held)}
            for value, fitted, held in zip(self.values, self.training, self.validation)
        ]

    def table(self) -> Table:
        rows = [
            [setting(value), *(with_error(each.mean(), self.error(each).item()) for each in losses)]
            for value, *losses in zip(self.values, self.training, self.validation)
        ]
        title = f"Cross-validated {LOSSES[self.loss].title}, ± one standard error"
        return Table(title, [self.parameter, "training", "validation"], rows)


class Folds:
    """Splits of one table. A smaller training set is a fair sample of a split's rows, or in time order the latest."""

    def __init__(
        self, y: np.ndarray, targets: Targets, loss: Loss, cv: Any, seed: int, n_jobs: int | None
    ) -> None:
        self.y, self.targets, self.loss, self.seed, self.n_jobs = y, targets, loss, seed, n_jobs
        rows = np.arange(len(y))
        splits = [(rows[train], rows[test]) for train, test in self._splits(cv)]
        if len(splits) < 3:
            raise ValueError(f"A standard error needs 3 splits or more, and cv gave {len(splits)}.")
        groups, rng = targets.groups, np.random.default_rng(seed)
        if groups is not None and any(np.isin(groups[test], groups[train]).any() for train, test in splits):
            raise ValueError(
                "cv puts a group's rows on both sides of a split. Use one that takes groups, such as GroupKFold."
            )
        self.in_time = all(train.max() < test.min() for train, test in splits)
        self.tests = [test for _, test in splits]
        self.trains = [
            np.sort(train) if self.in_time else train[self._order(train, rng)] for train, _ in splits
        ]
        self.overlap = float(np.mean([len(test) / len(train) for train, test in splits]))
        sizes = np.array(list(map(len, self.trains)))
        self.sizes = np.full(len(sizes), sizes.min()) if sizes.max() <= 1.05 * sizes.min() else sizes
        numeric = numbers(targets.X) is not None
        self.query = Query(targets.X, targets.classes, loss.additive, numeric, n=0, resampled=True)

    def _splits(self, cv: Any) -> Any:
        groups, labels = self.targets.groups, self.targets.classes is not None
        if groups is not None and (cv is None or is_whole(cv, 2)):
            kind = StratifiedGroupKFold if labels else GroupKFold
            seeds = range(self.seed, self.seed + (1 if cv else REPEATS))
            splitters = [kind(cv or FOLDS, shuffle=True, random_state=seed) for seed in seeds]
        elif cv is None:
            kind = RepeatedStratifiedKFold if labels else RepeatedKFold
            splitters = [kind(n_splits=FOLDS, n_repeats=REPEATS, random_state=self.seed)]
        else:
            splitters = [check_cv(cv, self.y, classifier=labels)]
        return (split for each in splitters for split in each.split(self.targets.X, self.y, groups))

    def _order(self, train: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        classes = None if self.targets.classes is None else self.targets.truth[train].argmax(axis=1)
        if self.targets.groups is not None:
            return resampling.whole_groups(rng, self.targets.groups[train], classes)
        return rng.permutation(len(train)) if classes is None else resampling.evenly_by_class(rng, classes, 2)

    def _smaller(self, split: int, size: int) -> np.ndarray:
        return self.trains[split][-size:] if self.in_time else self.trains[split][:size]

    def learning_curve(self, model: Any, shares: list[float], optional: list[float]) -> Curve:
        """The `optional` shares, which are smaller, are left out from the first that the model cannot fit."""
        sizes: list[np.ndarray] = []
        losses: list[np.ndarray] = []
        for share in sorted(shares + optional, reverse=True):
            try:
                losses.insert(0, self._losses([model], None, size := (share * self.sizes).astype(int)))
            except ValueError:
                if share in shares:
                    raise
                break
            sizes.insert(0, size)
        training, validation = np.concatenate(losses, axis=1)
        values = tuple(round(each.mean()) for each in sizes)
        return Curve("training size", values, training, validation, self.loss.name, self.overlap)

    def validation_curve(self, models: list[Any], parameter: str, values: list[Any]) -> Curve:
        training, validation = self._losses(models, parameter, np.array(list(map(len, self.trains))))
        return Curve(parameter, tuple(values), training, validation, self.loss.name, self.overlap)

    def loss_of_a_constant(self) -> float:
        """Of the best one."""
        loss, truth = self.loss, self.targets.truth
        return float(loss.excess(loss.centre(loss.encode(truth.mean(axis=0))), truth).mean())

    def _losses(self, models: list[Any], parameter: str | None, sizes: np.ndarray) -> np.ndarray:
        """Indexed [training or validation, model, split]. Each fit predicts every row, once."""
        losses, by_size = np.empty((2, len(models), len(sizes))), defaultdict(list)
        for split, size in enumerate(sizes):
            by_size[int(size)].append(split)
        for size, splits in by_size.items():
            trains = np.array([self._smaller(split, size) for split in splits])
            sets = Samples(self.targets.X, self.y, trains, shared=True)
            fitter = fitter_for(models, parameter, replace(self.query, n=size))
            batches = parallel.run(parallel.Job.on(fitter, sets, self.seed), self.n_jobs)
            by_split = (fits for batch in batches for fits in batch.swapaxes(0, 1))
            for split, train, fits in zip(splits, trains, by_split, strict=True):
                each = self.loss.excess(self.loss.encode(fits), self.targets.truth)
                losses[:, :, split] = [each[:, rows].mean(axis=1) for rows in (train, self.tests[split])]
        return losses
