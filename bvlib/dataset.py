"""Real data: one training set to resample, one test set, and no known truth."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from bvlib.arguments import examples, one_of, whole
from bvlib.samples import Sampler, Samples, Targets


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Training sets are resampled from (X_train, y_train) and judged on (X_test, y_test).

    :param resample: "halves" splits the rows into two disjoint halves, which are independent training sets;
        "bootstrap" draws rows with replacement, as is conventional.
    :param size: rows in each training set. By default half of them for halves, all for the bootstrap.
    """

    X_train: Any
    y_train: Any
    X_test: Any
    y_test: Any
    resample: str = "halves"
    size: int | None = None

    def __post_init__(self) -> None:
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
        if self.size is not None:
            whole("size", self.size, 1)
        if self.resample == "halves" and not 0 < 2 * self.n <= len(y_train):
            raise ValueError(f"{len(y_train)} rows do not hold two disjoint sets of {max(self.n, 1)}.")

    def __repr__(self) -> str:
        return f"Dataset({len(self.y_train)} training rows, {len(self.y_test)} test rows, {self.resample})"

    @property
    def n(self) -> int:
        return self.size or len(self.y_train) // (2 if self.resample == "halves" else 1)

    def sampler(self, rng: np.random.Generator) -> Sampler:
        total = len(self.y_train)

        def draw(count: int) -> Samples:
            if self.resample == "bootstrap":
                rows = rng.integers(total, size=(count, self.n))
            else:
                shuffled = rng.permuted(np.tile(np.arange(total), (count // 2, 1)), axis=1)
                rows = shuffled[:, : 2 * self.n].reshape(count, self.n)
            return Samples(self.X_train, self.y_train, rows, shared=True)

        return draw

    def targets(self, labels: bool) -> Targets:
        weights = np.full(len(self.y_test), 1 / len(self.y_test))
        both = np.concatenate([self.y_train, self.y_test])
        if not labels:
            if both.dtype.kind not in "biuf":
                raise ValueError(f"A regressor needs numbers, but y holds labels such as {str(both[0])!r}.")
            return Targets(self.X_test, weights, self.y_test.astype(float)[:, None], None)
        if both.dtype.kind == "f" and (both % 1).any():
            raise ValueError(
                f"A classifier needs labels, but y holds values such as {both[both % 1 > 0][0]}."
            )
        if both.dtype == object and len(set(map(type, both))) > 1:
            raise ValueError("The labels in y mix numbers and text. Convert them all to one type.")
        classes = np.unique(both)
        return Targets(self.X_test, weights, (self.y_test[:, None] == classes).astype(float), classes)
