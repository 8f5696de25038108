"""From a stream of predictions to bias, variance and their standard errors.

Rounds are summed into at most 64 groups and then forgotten. Each figure is computed from all groups,
and again from subsets of them; the scatter between the subsets is its standard error.
"""

import math
from functools import partial

import numpy as np
from scipy.linalg import hadamard

from bvlib.losses import Loss
from bvlib.results import Parts
from bvlib.samples import Targets

GROUPS = 64


class Figure:
    """One figure at each test point: row 0 from all the rounds, later rows from subsets of them."""

    def __init__(self, rows: np.ndarray, scale: float, targets: Targets) -> None:
        self.rows, self.targets = rows, targets
        deviations = rows[1:] - rows[0]
        averaged = deviations @ targets.weights
        self.pointwise_stderr = np.sqrt(scale * np.einsum("km,km->m", deviations, deviations))
        self.from_rounds = math.sqrt(scale * (averaged @ averaged))

    def stderr(self, plus: np.ndarray | float = 0.0) -> float:
        """Of the average over the test points, with a known curve added."""
        return math.hypot(self.from_rounds, self.targets.error(self.rows[0] + plus))


class GroupSums:
    """Means of a quantity that arrives a few rounds at a time. Rounds are dealt to the groups in turn."""

    def __init__(self, length: int, smooth: bool = True) -> None:
        self.length, self.seen, self.groups = length, 0, min(GROUPS, length)
        # Leaving out one group rarely turns a vote, so for votes leave out half, in balanced patterns.
        halves = not smooth and self.groups >= 8
        patterns = 2 ** (self.groups - 1).bit_length()
        self.kept = hadamard(patterns)[:, : self.groups] > 0 if halves else None
        # Turns the subsets' summed squared deviations into a squared standard error.
        self.scale = 1 / (patterns - 1) if halves else (self.groups - 1) / self.groups
        self.counts = self._over_subsets(1.0 * ((length - 1 - np.arange(self.groups)) // self.groups + 1))

    def add(self, values: np.ndarray) -> None:
        if not self.seen:
            self.sums = np.zeros((self.groups, *values.shape[1:]))
        while len(values):
            part = self.sums[self.seen % self.groups :][: len(values)]
            part += values[: len(part)]
            self.seen, values = self.seen + len(part), values[len(part) :]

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
        figure = partial(Figure, scale=self.excess.scale, targets=self.targets)
        spread = figure(variance)
        hurt = spread if loss.additive else figure(effect)
        bias = figure(total - effect)
        if loss.additive and not self.paired:
            self._allow_for_skew(bias, mean, variance[0] / self.excess.length)
        return {"bias": bias, "variance": spread, "effect": hurt, "total": figure(total)}

    def _allow_for_skew(self, bias: Figure, mean: np.ndarray, wobble: np.ndarray) -> None:
        """Bias² is a square, so a run that finds it too low also finds too small an error for it.

        That matters when the mean fit wobbles in few directions. The margin is of the size of that
        wobble; its constants are calibrated so that ± 1.96 errors cover the truth 92% of the time or more.
        """
        w = self.targets.weights
        moves = ((mean[1:] - mean[0]) * np.sqrt(w)[:, None]).reshape(len(mean) - 1, -1)
        overlaps = moves @ moves.T
        narrow = np.vdot(overlaps, overlaps) / (overlaps.trace() ** 2 or 1)  # 1 / the number of directions
        bias.from_rounds = math.hypot(bias.from_rounds, min(3, 7 * narrow**2.5) * (w @ wobble))
        bias.pointwise_stderr = np.hypot(bias.pointwise_stderr, 3 * wobble)

    def errors(self, figures: dict[str, Figure], noise: np.ndarray | None) -> tuple[Parts, Parts]:
        """Standard errors of the parts: of their averages, and at each test point."""
        bias, variance, effect, total = figures.values()
        split = None if noise is None else (bias.stderr(), self.targets.error(noise))
        plus = 0.0 if noise is None else noise
        averages = Parts(total.stderr(plus), variance.stderr(), effect.stderr(), bias.stderr(plus), split)
        b, v, e, t = (figure.pointwise_stderr for figure in figures.values())
        return averages, Parts(t, v, e, b, split and (b, 0 * b))

    def central_prediction(self) -> np.ndarray:
        centre = self.loss.centre(self.codes.sums.sum(axis=0) / self.codes.length)
        return np.exp(centre) if self.loss.name == "log" else centre
