"""From a stream of predictions to bias, variance and their standard errors."""

import math
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from bvlib._engine.jackknife import Estimate, GroupSums
from bvlib._engine.reliability import doubt
from bvlib._engine.samples import Targets
from bvlib._engine.spread import Spread, signs
from bvlib.losses import Loss
from bvlib.results import Decomposition, Parts, parts

LEVERAGE = 1.3  # see Tally._relative_luck
VOTES = (
    "The variance is how often a fit differs from the majority vote. Only its effect is part of the total."
)
RULED_OUT = (
    "Unreliable: some fits gave probability 0 to a class that occurs, so the true log loss is infinite. "
    'These figures count 0 as 2e-16, as scikit-learn does. Smooth the model, or use loss="squared".'
)


class Estimates(NamedTuple):
    """All without the noise."""

    bias: Estimate
    variance: Estimate
    effect: Estimate  # of the variance on the loss
    total: Estimate


class Tally:
    """Sums for one model. With `paired`, rounds 2i and 2i + 1 are independent and others are not."""

    def __init__(
        self, loss: Loss, targets: Targets, rounds: int, paired: bool, share: float = 0, table_rows: int = 0
    ) -> None:
        """`share` is of one table's rows that each training set holds; 0 if every set is fresh."""
        self.loss, self.targets, self.paired, self.share = loss, targets, paired, share
        self.table_rows = table_rows
        self.losses = np.empty(rounds)  # each round's excess loss, for the median and the tail
        self.signs = signs(targets) if share else np.empty((len(targets.weights), 0))
        self.contrasts = np.empty((rounds, self.signs.shape[1]))
        self.seen = 0
        self.codes, self.excess = (GroupSums(rounds, paired, loss.additive) for _ in range(2))
        self.pair_excess = GroupSums(self.excess.length, smooth=loss.additive)
        self.ruled_out = False  # a class that occurs was given probability zero

    @cached_property
    def within(self) -> GroupSums:
        """For a caller that makes several fits to each training set: their variance."""
        return GroupSums(len(self.losses), self.paired)

    def add(self, predictions: np.ndarray) -> None:
        loss, truth = self.loss, self.targets.truth
        code = loss.encode(predictions)
        excess = loss.excess(code, truth)
        self.losses[self.seen : self.seen + len(code)] = excess @ self.targets.weights
        self.contrasts[self.seen : self.seen + len(code)] = excess @ self.signs
        self.seen += len(code)
        self.ruled_out |= loss.is_infinite(predictions, truth)
        means = self.codes.add(code)
        self.excess.add(excess)
        if self.paired:
            self.pair_excess.add(loss.excess(loss.centre(means), truth))

    def estimate(self, rows: np.ndarray) -> Estimate:
        return Estimate(rows, self.excess.scale, self.targets)

    def estimates(self) -> Estimates:
        loss, truth = self.loss, self.targets.truth
        mean, total = self.codes.means(), self.excess.means()
        if loss.additive and self.paired:
            variance = self.estimate(loss.variance_from_pairs(total, self.pair_excess.means()))
            return Estimates(self.estimate(total - variance.rows), variance, variance, self.estimate(total))

        effect = total - loss.excess(loss.centre(mean), truth)
        if loss.additive:
            # The mean of R fits still holds 1/R of their variance, which would pass for bias.
            rounds = self.excess.counts[:, None]
            unbiased = np.maximum(effect, 0) * (rounds / (rounds - 1))
            variance = self.estimate(np.minimum(unbiased, loss.most_variance(total, truth)))
            bias = self.estimate(total - variance.rows)
            bias.allow_for_skew(mean, wobble=variance.rows[0] / self.excess.length)
            return Estimates(bias, variance, variance, self.estimate(total))

        against_the_vote = 1 - mean.max(axis=-1)
        found = Estimates(*map(self.estimate, (total - effect, against_the_vote, effect, total)))
        if self.excess.kept is not None:
            for each in (found.bias, found.variance, found.effect):
                each.allow_for_drift()
        return found

    def _errors(self, found: Estimates, noise: np.ndarray | None) -> tuple[Parts, Parts]:
        """Standard errors of the parts: of their averages, and at each test point."""
        bias, variance, effect, total = found
        plus = 0.0 if noise is None else noise
        in_total, relative = self._spread(total).from_training_rows(), self._relative_luck(total)
        averages = Parts(
            math.hypot(total.stderr(plus), in_total),
            math.hypot(variance.stderr(), relative * variance.value),
            math.hypot(effect.stderr(), relative * effect.value),
            math.hypot(bias.stderr(plus), in_total, relative * effect.value),
            None if noise is None else (bias.stderr(), self.targets.error(noise)),
        )
        at_points = (
            total.pointwise_stderr,
            variance.pointwise_stderr,
            effect.pointwise_stderr,
            bias.pointwise_stderr,
        )
        split = None if noise is None else (bias.pointwise_stderr, 0 * bias.pointwise_stderr)
        return averages, Parts(*at_points, split)

    def _spread(self, total: Estimate) -> Spread:
        return Spread(
            self.losses, self.contrasts, total.rows[0].copy(), self.targets, self.paired, self.share
        )

    def _relative_luck(self, total: Estimate) -> float:
        """By what share of itself a variance differs between tables.

        It is about a mean of the training rows' squared residuals, so it varies as such a mean does, which the test
        rows show. Rows do not weigh alike in it, for which LEVERAGE is calibrated.
        """
        losses = total.rows[0]
        if not self.share or losses.mean() <= 0:
            return 0.0
        one_row = max(self.targets.error(losses) * len(losses) ** 0.5 / losses.mean(), 2**0.5)
        return LEVERAGE * one_row / self.table_rows**0.5

    def variance_stderr(self, part: Estimate) -> float:
        """Of any part of the variance."""
        return math.hypot(part.stderr(), self._relative_luck(self.estimate(self.excess.means())) * part.value)

    def result(
        self,
        model: Any,
        n: int,
        noise: np.ndarray | None,
        notes: tuple[str, ...],
        full_fit: np.ndarray | None = None,
    ) -> Decomposition:
        """`noise` is at each test point, where it is known. `full_fit` is the prediction of a fit to all the rows."""
        found, w = self.estimates(), self.targets.weights
        bias, variance, effect = (each.rows[0].copy() for each in (found.bias, found.variance, found.effect))
        mean_noise = None
        if noise is not None:  # a constant stays exact, which a weighted sum would round
            mean_noise = float(w @ noise if np.ptp(noise) else noise[0])
        stderr, pointwise_stderr = self._errors(found, noise)
        reason = RULED_OUT if self.ruled_out else doubt(self.losses, bounded=not self.loss.additive)
        centre, spread = self.central_prediction(), self._spread(found.total)
        if full_fit is not None:
            losses = self.loss.excess(self.loss.encode(full_fit), self.targets.truth)
            spread = replace(spread, full_fit=losses)
        return Decomposition(
            **vars(parts(found.bias.value, found.variance.value, found.effect.value, mean_noise)),
            stderr=stderr,
            pointwise=parts(bias, variance, effect, noise),
            pointwise_stderr=pointwise_stderr,
            x=self.targets.X,
            mean_prediction=centre[:, 0] if self.targets.classes is None else centre,
            model=model,
            loss=self.loss.name,
            n=n,
            method="simulated",
            rounds=len(self.losses),
            typical=float(np.median(self.losses)) + (mean_noise or 0),
            reliable=not reason,
            reason=reason,
            notes=notes if self.loss.additive else (VOTES, *notes),
            full_fit=None if spread.full_fit is None else float(w @ spread.full_fit),
            full_fit_stderr=None if spread.full_fit is None else spread.full_fit_stderr(),
            spread=spread,
        )

    def central_prediction(self) -> np.ndarray:
        return self.loss.decode(self.loss.centre(self.codes.sums.sum(axis=0) / self.codes.length))
