"""Real data: one training set to resample, one test set, and no known truth."""

from dataclasses import KW_ONLY, InitVar, dataclass
from functools import partial
from typing import Any, ClassVar

import numpy as np

from bvlib._engine import resampling
from bvlib._engine.arguments import examples, group_codes, one_of, refuse_weights, whole
from bvlib._engine.samples import Sampler, Samples, Targets, observed


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Training sets are resampled from (X_train, y_train) and judged on (X_test, y_test).

    :param resample: "halves" splits the rows into two disjoint halves, which are independent training sets;
        "bootstrap" draws rows with replacement, as is conventional.
    :param size: rows in each training set. By default half of them for halves, all for the bootstrap.
    :param groups: a label for each training row, such as its patient. Whole groups are then resampled.
    :param test_groups: the same for the test rows. No group may be on both sides.
    """

    X_train: Any
    y_train: Any
    X_test: Any
    y_test: Any
    resample: str = "halves"
    size: int | None = None
    _: KW_ONLY
    groups: Any = None
    test_groups: Any = None
    sample_weight: InitVar[None] = None
    _groups: ClassVar[Any]  # the same, numbered from 0; set on each instance, but no field
    _test_groups: ClassVar[Any]

    def __post_init__(self, sample_weight: None) -> None:
        refuse_weights(sample_weight)
        one_of("resample", self.resample, ("halves", "bootstrap"))
        X_train, y_train = examples(self.X_train, self.y_train, "_train")
        X_test, y_test = examples(self.X_test, self.y_test, "_test")
        if X_train.shape[1:] != X_test.shape[1:]:
            raise ValueError(f"X_train {X_train.shape} and X_test {X_test.shape} differ in their columns.")
        names, test_names = (list(getattr(X, "columns", ())) for X in (X_train, X_test))
        if odd := set(names) ^ set(test_names):
            raise ValueError(f"Only one of X_train and X_test has the columns {sorted(map(str, odd))}.")
        if (y_train.dtype.kind in "biuf") != (y_test.dtype.kind in "biuf"):
            raise ValueError("One of y_train and y_test holds numbers and the other text.")
        X_test = X_test if names == test_names else X_test[names]
        vars(self).update(X_train=X_train, y_train=y_train, X_test=X_test, y_test=y_test)
        vars(self).update(_groups=group_codes("groups", self.groups, len(y_train)))
        vars(self).update(_test_groups=group_codes("test_groups", self.test_groups, len(y_test)))
        if self.groups is not None and self.test_groups is not None:
            _require_apart(self.groups, self.test_groups)
        if self.size is not None:
            whole("size", self.size, 1)
        if self.resample == "halves" and not 0 < self.n <= self._half:
            whole_groups = "" if self.groups is None else " that share no group"
            raise ValueError(
                f"{len(y_train)} rows do not hold two disjoint sets of {max(self.n, 1)}{whole_groups}."
            )

    def __repr__(self) -> str:
        return f"Dataset({len(self.y_train)} training rows, {len(self.y_test)} test rows, {self.resample})"

    @property
    def _half(self) -> int:
        """The most rows that two sets can each have, when one group may fall between them."""
        largest = 1 if self.groups is None else np.bincount(self._groups).max()
        return int(len(self.y_train) - largest + 1) // 2

    @property
    def n(self) -> int:
        return self.size or (self._half if self.resample == "halves" else len(self.y_train))

    def sampler(self, rng: np.random.Generator, labels: bool = False) -> Sampler:
        total, halves, groups = len(self.y_train), self.resample == "halves", self._groups
        draw: Any = partial(resampling.by_row, rng, total, self.n, halves=halves)
        if groups is not None:
            draw = partial(resampling.by_group, rng, groups, self.n, halves=halves)
        if labels:
            classes, step = np.unique(self.y_train, return_inverse=True)[1], 2 if halves else 1
            if groups is None and resampling.has_a_rare_class(classes, total // step):
                draw = partial(resampling.by_class, rng, classes, self.n, halves=halves)
            elif groups is not None or resampling.has_a_rare_class(classes, self.n):
                draw = partial(resampling.with_two_classes, draw, classes, step=step)
        return lambda count: Samples(self.X_train, self.y_train, draw(count), shared=True)

    def targets(self, labels: bool) -> Targets:
        return observed(self.X_test, self.y_test, self.y_train, labels, self._test_groups)


def _require_apart(groups: Any, test_groups: Any) -> None:
    if shared := set(groups) & set(test_groups):
        raise ValueError(
            f"The group {min(map(str, shared))} has rows for training and for testing. Split by group."
        )
