"""The table of predictions: get it from a model, or decompose one that was made elsewhere."""

from typing import Any

import numpy as np
import pandas as pd

from bvlib._engine.arguments import examples, one_of, whole
from bvlib._engine.fits import fitter_for
from bvlib._engine.samples import Targets, observed
from bvlib._engine.simulation import Simulation, Source, estimator_for
from bvlib._engine.tally import Tally
from bvlib.losses import LOSSES, loss_for
from bvlib.results import Decomposition

NOTE = (
    "± covers the luck of the fits and of the test rows. It takes the training sets for independent; if they "
    "are resamples of one table, the luck of that table is left out."
)


def refit(
    model: Any,
    source: Source,
    rounds: int,
    seed: Any = 0,
    n_jobs: int | None = None,
    *,
    loss: str | None = None,
) -> np.ndarray:
    """The predictions behind `decompose`: a row for each round, a column for each test point.

    Choose the points with `Problem(test_points=...)`.

    :returns: an array of numbers, or for a classifier of labels. The arguments are those of `decompose`.
    """
    model = estimator_for(model, source, loss)
    simulation = Simulation(model, source, loss_for(model, None), whole("rounds", rounds, 1), seed)
    batches = simulation.fits(fitter_for([model], None, simulation.query), n_jobs)
    fits, classes = np.concatenate([batch[0] for batch in batches])[:rounds], simulation.targets.classes
    return fits[..., 0] if classes is None else classes[fits.argmax(axis=-1)]


def decompose_predictions(
    predictions: Any, y_test: Any, *, loss: str = "squared", classes: Any = None, halves_of: int | None = None
) -> Decomposition:
    """Split the loss of fits that you have made yourself, each to another training set.

    :param predictions: a row for each fit and a column for each test row. Entries are numbers; or labels, for
        loss="zero_one"; or probabilities, along a third axis in the order of the sorted labels. For two classes and
        loss="log", the probability of the later label will do.
    :param y_test: the observed target of each test row.
    :param loss: "squared", "zero_one" or "log". With probabilities, "squared" is the Brier score.
    :param classes: all the labels, if `y_test` lacks some that have a probability.
    :param halves_of: the number of rows in a table, if fits 0 and 1, 2 and 3, and so on, were to its disjoint halves.
    :returns: a `Decomposition`, in which bias² and noise are one sum.
    """
    one_of("loss", loss, LOSSES)
    y = examples(np.zeros(np.shape(y_test)[:1]), y_test, "_test")[1]
    fits, halves = _checked(predictions, y), halves_of is not None
    rows = whole("halves_of", halves_of, 2) if halves else 0
    whole("The number of fits", len(fits), 4 if halves else 3)
    if halves and len(fits) % 2:
        raise ValueError(f"Halves come in pairs, but there are {len(fits)} fits.")
    votes = not LOSSES[loss].additive
    if fits.ndim == 3 or not (votes or loss == "squared"):
        fits, targets = _from_probabilities(fits, y, classes)
        fits = np.eye(fits.shape[2])[fits.argmax(axis=2)] if votes else fits
    else:
        fits, targets = _from_values(fits, y, votes)
    tally = Tally(LOSSES[loss], targets, len(fits), halves, 0.5 if halves else 0, rows)
    tally.add(fits.astype(float))
    return tally.result(None, rows // 2, None, () if halves else (NOTE,))


def _checked(predictions: Any, y: np.ndarray) -> np.ndarray:
    fits = np.asarray(predictions)
    fits = np.array(fits.tolist()) if fits.dtype == object else fits  # as pandas gives its own types
    fits = fits[..., 0] if fits.ndim == 3 and fits.shape[2] == 1 else fits
    if fits.ndim not in (2, 3) or fits.shape[1] != len(y):
        raise ValueError(
            f"predictions has shape {fits.shape}. It needs a row for each fit "
            f"and {len(y)} columns, one for each test row."
        )
    if (missing := ~np.isfinite(fits) if fits.dtype.kind == "f" else pd.isna(fits)).any():
        raise ValueError(f"The fit in row {np.argwhere(missing)[0, 0]} predicted NaN or infinity.")
    return fits


def _from_probabilities(fits: np.ndarray, y: np.ndarray, classes: Any) -> tuple[np.ndarray, Targets]:
    if fits.dtype.kind not in "biuf":
        raise ValueError('predictions holds labels, and log loss needs probabilities. Use loss="zero_one".')
    fits = np.stack([1.0 - fits, fits], axis=-1) if fits.ndim == 2 else fits
    if fits.min() < 0 or not np.allclose(fits.sum(axis=2), 1, atol=1e-3):
        raise ValueError("Probabilities must lie from 0 to 1 and sum to 1. Are these logits?")
    targets = observed(np.arange(len(y)), y, y if classes is None else np.asarray(classes), True)
    if targets.truth.shape[1] != fits.shape[2]:
        raise ValueError(
            f"There are probabilities for {fits.shape[2]} classes, but {targets.truth.shape[1]} labels. "
            "If y_test lacks some, list them all in `classes`."
        )
    return fits, targets


def _from_values(fits: np.ndarray, y: np.ndarray, labels: bool) -> tuple[np.ndarray, Targets]:
    if (fits.dtype.kind in "biuf") != (y.dtype.kind in "biuf"):
        raise ValueError("One of predictions and y_test holds numbers and the other text.")
    if labels and fits.dtype.kind == "f" and (fits % 1).any():
        raise ValueError('predictions holds fractions. Give labels for loss="zero_one", or use loss="log".')
    targets = observed(np.arange(len(y)), y, fits.ravel(), labels)
    return fits[..., None] == targets.classes if labels else fits[..., None], targets
