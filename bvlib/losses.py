"""The three losses. Each says what a prediction costs, and which prediction stands for many.

Predictions and truths have a last axis of one value, or of one probability a class. `excess` is
the expected loss less the noise, the loss that even the truth itself would suffer.
"""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from scipy.special import log_softmax, xlogy
from sklearn.base import is_classifier

from bvlib._engine.arguments import one_of


class Loss(ABC):
    """To add one for a classifier's probabilities, subclass this and list it in LOSSES."""

    name: str
    title: str  # in tables and on axes
    on_halves: str  # what a result from disjoint halves says of its figures
    additive = True  # total = bias + variance + noise. If not, fits give labels and not probabilities

    def encode(self, predictions: np.ndarray) -> np.ndarray:
        """Predictions on the scale on which they are averaged."""
        return predictions

    def decode(self, code: np.ndarray) -> np.ndarray:
        return code

    def centre(self, mean: np.ndarray) -> np.ndarray:
        """The central prediction, from the mean of the encoded ones."""
        return mean

    @abstractmethod
    def excess(self, code: np.ndarray, truth: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def noise(self, chances: np.ndarray) -> np.ndarray: ...

    def variance_from_pairs(self, single: np.ndarray, pair: np.ndarray) -> np.ndarray:
        """From the mean loss of one fit, and of the centre of two independent ones, which has half the variance."""
        return 2 * np.maximum(single - pair, 0)

    def most_variance(self, total: np.ndarray, truth: np.ndarray) -> np.ndarray | float:
        """A cap on that estimate."""
        return np.inf

    def is_infinite(self, predictions: np.ndarray, truth: np.ndarray) -> bool:
        """Does any of these predictions cost an infinite loss?"""
        return False


class Squared(Loss):
    """Squared error; for probabilities the Brier score. The central prediction is the mean."""

    name, title = "squared", "squared error"
    on_halves = "the figures are unbiased for the training size shown."

    def excess(self, code: np.ndarray, truth: np.ndarray) -> np.ndarray:
        miss = code - truth
        miss *= miss
        return self._over_classes(miss)

    def noise(self, chances: np.ndarray) -> np.ndarray:
        return self._over_classes(chances * (1 - chances))

    @staticmethod
    def _over_classes(terms: np.ndarray) -> np.ndarray:
        # With two classes the Brier score counts one of the two equal terms, as scikit-learn does.
        return terms[..., -1] if terms.shape[-1] <= 2 else terms.sum(axis=-1)


class Log(Loss):
    """Log loss. The central prediction is the geometric mean, scaled to sum to one."""

    name, title = "log", "log loss"
    on_halves = "the total is unbiased for the training size shown, its split approximate."
    floor = np.finfo(float).eps  # the same as in scikit-learn's log_loss

    def encode(self, predictions: np.ndarray) -> np.ndarray:
        return np.log(np.maximum(predictions, self.floor))

    def decode(self, code: np.ndarray) -> np.ndarray:
        return np.exp(code)

    def centre(self, mean: np.ndarray) -> np.ndarray:
        return log_softmax(mean, axis=-1)

    def excess(self, code: np.ndarray, truth: np.ndarray) -> np.ndarray:
        return -np.einsum("...c,...c->...", code, truth) - self.noise(truth)

    def noise(self, chances: np.ndarray) -> np.ndarray:
        return -xlogy(chances, chances).sum(axis=-1)

    def variance_from_pairs(self, single: np.ndarray, pair: np.ndarray) -> np.ndarray:
        """Near certainty, the loss falls by equal factors from one fit to two, and from two to all."""
        pair = np.minimum(pair, single)
        return single - pair * np.divide(pair, single, out=np.zeros_like(pair), where=single > 0)

    def most_variance(self, total: np.ndarray, truth: np.ndarray) -> np.ndarray | float:
        """Against observed labels, not even the central prediction has a negative loss."""
        return np.inf if self.noise(truth).any() else total

    def is_infinite(self, predictions: np.ndarray, truth: np.ndarray) -> bool:
        return bool(((predictions == 0) & (truth > 0)).any())


class ZeroOne(Loss):
    """The error rate. The central prediction is the majority vote; a tied vote is shared."""

    name, title = "zero_one", "error rate"
    on_halves = (
        "the total is unbiased for the training size shown; the vote is among halves of this one data set, "
        "so it keeps some of their variance as bias."
    )
    additive = False

    def centre(self, mean: np.ndarray) -> np.ndarray:
        winners = mean == mean.max(axis=-1, keepdims=True)
        return winners / winners.sum(axis=-1, keepdims=True)

    def excess(self, code: np.ndarray, truth: np.ndarray) -> np.ndarray:
        return truth.max(axis=-1) - np.einsum("...c,...c->...", code, truth)

    def noise(self, chances: np.ndarray) -> np.ndarray:
        return 1 - chances.max(axis=-1)


LOSSES = {loss.name: loss for loss in (Squared(), ZeroOne(), Log())}


def loss_for(model: Any, name: str | None) -> Loss:
    classifier, title = is_classifier(model), type(model).__name__
    usual = "zero_one" if classifier else "squared"
    loss = LOSSES[one_of("loss", usual if name is None else name, LOSSES)]
    if not classifier and loss.name != "squared":  # exact values, tails and a Problem's noise all assume it
        raise ValueError(f'loss="{name}" needs a classifier, and {title} is not one. Use loss="squared".')
    if classifier and loss.additive and not hasattr(model, "predict_proba"):
        raise ValueError(f'loss="{name}" needs predict_proba, which {title} lacks. Use loss="zero_one".')
    return loss
