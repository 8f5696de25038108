"""From a stream of predictions to bias, variance and their standard errors.

Rounds are summed into at most 64 groups and then forgotten. Each figure is computed from all groups,
and again from subsets of them; the scatter between the subsets is its standard error.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.linalg import hadamard

from bvlib.losses import Loss
from bvlib.results import Parts
from bvlib.samples import Targets

GROUPS = 64


@dataclass(frozen=True)
class Figure:
    """One figure at each test point: row 0 from all the rounds, later rows from subsets of them."""

    rows: np.ndarray
    scale: float  # turns the subsets' summed squared deviations into a squared standard error

    def scatter(self, rows: np.ndarray | None = None) -> np.ndarray:
        """The standard error at each test point, or of other `rows` from the same subsets."""
        rows = self.rows if rows is None else rows
        deviations = rows[1:] - rows[1:].mean(axis=0)
        return np.sqrt(self.scale * np.einsum("k...,k...->...", deviations, deviations))

    def stderr(self, targets: Targets, plus: np.ndarray | float = 0.0) -> float:
        """The standard error of the average over the test points, with a known curve added."""
        return float(np.hypot(self.scatter(self.rows @ targets.weights), targets.error(self.rows[0] + plus)))


@cache
def _subsets(groups: int, smooth: bool) -> tuple[np.ndarray, float]:
    """Which groups each subset keeps (the first keeps all), and the `Figure.scale` that goes with it."""
    if smooth or groups < 8:
        return np.vstack([np.ones(groups), 1 - np.eye(groups)]), (groups - 1) / groups  # the jackknife
    # Leaving out one group rarely turns a vote, so for votes leave out half, in balanced patterns.
    signs = hadamard(2 ** (groups - 1).bit_length())[:, :groups]
    return (signs > 0).astype(float), 1 / (len(signs) - 1)


class GroupSums:
    """Means of a quantity that arrives a few rounds at a time."""

    def __init__(self, length: int, smooth: bool = True) -> None:
        groups = min(GROUPS, length)
        self.length, self.seen = length, 0
        self.subsets, self.scale = _subsets(groups, smooth)
        self.counts = self.subsets @ np.diff(-(-np.arange(groups + 1) * length // groups))
        self.sums = np.zeros((groups, 1))

    def add(self, values: np.ndarray) -> None:
        groups = len(self.sums)
        if not self.seen:
            self.shape = values.shape[1:]
            self.sums = np.zeros((groups, values[0].size))
        group = np.arange(self.seen, self.seen + len(values)) * groups // self.length
        met = np.arange(group[0], group[-1] + 1)
        self.sums[met[0] : met[-1] + 1] += (met[:, None] == group) @ values.reshape(len(values), -1)
        self.seen += len(values)

    def means(self) -> np.ndarray:
        """The mean over all rounds, then over each subset of them."""
        return (self.subsets @ self.sums / self.counts[:, None]).reshape(-1, *self.shape)


class Tally:
    """Sums for one model. With `paired`, rounds 2i and 2i + 1 are independent and others are not."""

    def __init__(self, loss: Loss, targets: Targets, rounds: int, paired: bool) -> None:
        self.loss, self.targets, self.paired = loss, targets, paired
        self.losses = np.empty(rounds)  # each round's excess loss, for the median and the tail
        self.seen = 0
        self.codes, self.excess, self.pair_excess = (
            GroupSums(rounds // (1 + paired), loss.additive) for _ in range(3)
        )
        self.ruled_out = False  # a class that occurs was given probability zero

    def add(self, predictions: np.ndarray) -> None:
        loss, truth = self.loss, self.targets.truth
        code = loss.encode(predictions)
        excess = loss.excess(code, truth)
        self.losses[self.seen : self.seen + len(code)] = excess @ self.targets.weights
        self.seen += len(code)
        if loss.name == "log":
            self.ruled_out |= bool(((predictions == 0) & (truth > 0)).any())
        if self.paired:
            code, excess = (code[::2] + code[1::2]) / 2, (excess[::2] + excess[1::2]) / 2
            self.pair_excess.add(loss.excess(loss.centre(code), truth))
        self.codes.add(code)
        self.excess.add(excess)

    def figures(self) -> dict[str, Figure]:
        """Bias, variance, the variance's effect on the loss, and the total, all without the noise."""
        loss = self.loss
        mean, total = self.codes.means(), self.excess.means()
        if loss.additive and self.paired:
            variance = effect = 2 * np.maximum(total - self.pair_excess.means(), 0)
        else:
            effect = total - loss.excess(loss.centre(mean), self.targets.truth)
            if loss.additive:
                # The mean of R fits still holds 1/R of their variance, which would pass for bias.
                rounds = self.excess.counts[:, None]
                variance = effect = np.maximum(effect, 0) * (rounds / (rounds - 1))
            else:
                variance = 1 - mean.max(axis=-1)
        rows = {"bias": total - effect, "variance": variance, "effect": effect, "total": total}
        return {name: Figure(value, self.excess.scale) for name, value in rows.items()}

    def errors(self, figures: dict[str, Figure], noise: np.ndarray | None) -> tuple[Parts, Parts]:
        """Standard errors of the parts: of their averages, and at each test point."""
        targets, known = self.targets, noise is not None
        bias, variance, effect, total = figures.values()
        plus = np.zeros(len(targets.weights)) if noise is None else noise
        split = (bias.stderr(targets), targets.error(plus)) if known else None
        averages = Parts(
            total.stderr(targets, plus),
            variance.stderr(targets),
            effect.stderr(targets),
            bias.stderr(targets, plus),
            split,
        )
        b, v, e, t = (figure.scatter() for figure in figures.values())
        return averages, Parts(t, v, e, b, (b, 0 * b) if known else None)

    def central_prediction(self) -> np.ndarray:
        centre = self.loss.centre(self.codes.sums.sum(axis=0).reshape(self.codes.shape) / self.codes.length)
        return np.exp(centre) if self.loss.name == "log" else centre
