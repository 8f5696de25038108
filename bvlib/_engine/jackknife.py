"""Standard errors from the scatter between subsets of the rounds.

Rounds are summed into at most 64 groups and then forgotten. Each figure is computed from all groups,
and again from subsets of them.
"""

import math

import numpy as np
from scipy.linalg import hadamard

from bvlib._engine.samples import Targets

GROUPS = 64
SKEW_MARGIN, SKEW_SCALE, SKEW_DECAY = 3, 7, 2.5  # see Estimate.allow_for_skew


class GroupSums:
    """Means of a quantity that arrives a few rounds at a time. Rounds are dealt to the groups in turn."""

    def __init__(self, rounds: int, paired: bool = False, smooth: bool = True) -> None:
        """With `paired`, the mean of each two rounds counts as one."""
        self.paired, self.length, self.seen = paired, rounds // 2 if paired else rounds, 0
        self.groups = min(GROUPS, self.length)
        # `scale` turns the subsets' summed squared deviations into a squared standard error.
        self.kept, self.scale = None, (self.groups - 1) / self.groups
        if not smooth and self.groups >= 8:
            # Leaving out one group rarely turns a vote, so leave out half, in balanced patterns.
            patterns = 2 ** (self.groups - 1).bit_length()
            self.kept, self.scale = hadamard(patterns)[:, : self.groups] > 0, 1 / (patterns - 1)
        sizes = (self.length - 1 - np.arange(self.groups)) // self.groups + 1
        self.counts = self._over_subsets(sizes.astype(float))

    def add(self, values: np.ndarray) -> np.ndarray:
        """Returns what was summed: the values, or the means of their pairs."""
        left = values = (values[::2] + values[1::2]) / 2 if self.paired else values
        if not self.seen:
            self.sums = np.zeros((self.groups, *values.shape[1:]))
        while len(left):
            part = self.sums[self.seen % self.groups :][: len(left)]
            part += left[: len(part)]
            self.seen, left = self.seen + len(part), left[len(part) :]
        return values

    def means(self) -> np.ndarray:
        """The mean over all rounds, then over each subset of them."""
        means = self._over_subsets(self.sums)
        means /= self.counts.reshape(-1, *[1] * (means.ndim - 1))
        return means

    def _over_subsets(self, sums: np.ndarray) -> np.ndarray:
        if self.kept is not None:
            return np.tensordot(self.kept, sums, 1)
        subsets = np.empty((self.groups + 1, *sums.shape[1:]))  # the jackknife: all groups, then all but one
        subsets[0] = sums.sum(axis=0)
        np.subtract(subsets[0], sums, out=subsets[1:])
        return subsets


class Estimate:
    """One figure at each test point: row 0 from all the rounds, later rows from subsets of them."""

    def __init__(self, rows: np.ndarray, scale: float, targets: Targets) -> None:
        self.rows, self.targets = rows, targets
        self.value = float(rows[0] @ targets.weights)  # averaged over the test points
        deviations = rows[1:] - rows[0]
        averaged = deviations @ targets.weights
        self.pointwise_stderr = np.sqrt(scale * np.einsum("km,km->m", deviations, deviations))
        self.from_rounds = math.sqrt(scale * (averaged @ averaged))

    def allow_for_drift(self) -> None:
        """A close vote goes wrong by chance, less so with more rounds. Half the rounds show how much.

        If that falls as 1/√rounds, what is left is the drift over √2 - 1, and two errors should reach it.
        """
        drift = (self.rows[1:].mean(axis=0) - self.rows[0]) @ self.targets.weights
        self.from_rounds = math.hypot(self.from_rounds, 0.7 * drift / (2**0.5 - 1))

    def allow_for_skew(self, mean: np.ndarray, wobble: np.ndarray) -> None:
        """Bias² is a square, so a run that finds it too low also finds too small an error for it.

        That matters when the `mean` fit wobbles in few directions. The margin is of the size of that
        wobble; its constants are calibrated so that ± 1.96 errors cover the truth 92% of the time or more.
        """
        w = self.targets.weights
        moves = ((mean[1:] - mean[0]) * np.sqrt(w)[:, None]).reshape(len(mean) - 1, -1)
        overlaps = moves @ moves.T
        squares = np.vdot(overlaps, overlaps)
        directions = overlaps.trace() ** 2 / squares if squares else math.inf
        margin = min(SKEW_MARGIN, SKEW_SCALE / directions**SKEW_DECAY)
        self.from_rounds = math.hypot(self.from_rounds, margin * (w @ wobble))
        self.pointwise_stderr = np.hypot(self.pointwise_stderr, SKEW_MARGIN * wobble)

    def stderr(self, plus: np.ndarray | float = 0.0) -> float:
        """Of the average over the test points, with a known curve added."""
        return math.hypot(self.from_rounds, self.targets.error(self.rows[0] + plus))
