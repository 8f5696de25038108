"""The standard error of a total loss, or of a difference of two, from its three kinds of luck."""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import hadamard

from bvlib._engine.samples import Targets


def signs(targets: Targets) -> np.ndarray:
    """Weights that split the test rows, or their groups, into two halves of opposite sign, in seven ways."""
    units = np.arange(len(targets.weights)) if targets.groups is None else targets.groups
    patterns = hadamard(8)[units % 8, 1:]
    return (patterns - patterns.mean(axis=0)) * targets.weights[:, None]


@dataclass(frozen=True)
class Spread:
    by_round: np.ndarray  # the loss of each fit
    contrast: np.ndarray  # the same with the test rows signed + and -, in the patterns of `signs`
    by_point: np.ndarray  # the mean loss at each test point
    targets: Targets
    paired: bool
    share: float  # of one table's rows that are in each training set; 0 if every set is fresh
    full_fit: np.ndarray | None = None  # the loss at each test point of the fit to all the rows

    def __sub__(self, other: "Spread") -> "Spread":
        full = None if self.full_fit is None or other.full_fit is None else self.full_fit - other.full_fit
        return replace(
            self,
            by_round=self.by_round - other.by_round,
            contrast=self.contrast - other.contrast,
            by_point=self.by_point - other.by_point,
            full_fit=full,
        )

    def from_training_rows(self) -> float:
        """A mean over subsets of a table varies, between tables, by at most `share` of one subset's variance.

        That is Hoeffding's bound for a U-statistic. Disjoint pairs show that variance; resamples show it roughly.
        """
        if not self.share:
            return 0.0

        def scatter(values: np.ndarray) -> float:
            if self.paired:
                return float(np.mean((values[::2] - values[1::2]) ** 2) / 2)
            return float(values.var(axis=0, ddof=1).mean())

        # Part of that scatter is from how each fit meets these few test rows. The contrasts hold only that part,
        # and the test rows' own term counts it already.
        return math.sqrt(self.share * max(scatter(self.by_round) - scatter(self.contrast), 0))

    def stderr(self) -> float:
        independent = self.by_round.reshape(-1, 2).mean(axis=1) if self.paired else self.by_round
        from_rounds = independent.std(ddof=1) / len(independent) ** 0.5
        return math.hypot(from_rounds, self.targets.error(self.by_point), self.from_training_rows())

    def full_fit_stderr(self) -> float:
        assert self.full_fit is not None
        return math.hypot(self.targets.error(self.full_fit), self.from_training_rows())
