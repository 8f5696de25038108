"""Would more data help? An answer from one data set, with its evidence."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import is_classifier

from bvlib._engine.arguments import as_python, examples, group_codes, parameters_named, refuse_weights, whole
from bvlib._engine.curves import Curve, Folds
from bvlib._engine.display import Result, Table, setting
from bvlib._engine.models import as_estimator, last_step, require_parameter, searched, variants
from bvlib._engine.samples import Targets, holds_labels, observed
from bvlib.losses import LOSSES, loss_for

SMALL_SHARES, SHARES = [1 / 8, 1 / 4], [1 / 2, 3 / 4, 1]  # of the training rows
QUARTER, HALF, FULL = -4, -3, -1  # their places on a learning curve
FOR_A_SEARCH = 7  # rows of each class, so that its own five folds can be made
MOST_FEATURES = 5000  # that the dial of polynomial features may make unasked
MATTERS = 0.05  # the share of the error below which a gain does not count as help
WIDE_GAP, STUCK = 0.3, 0.97  # shares of the validation error, and of a constant's error
NO_DOUBLING = (
    "The model needs more neighbours than half of the training rows hold, so no doubling can be measured."
)
# The complexity dial to turn when none is named: the first that the model has.
DIALS: dict[str, list[float]] = {
    "n_neighbors": [1, 2, 3, 5, 8, 13, 21, 34, 55],
    "max_depth": [1, 2, 3, 4, 6, 8, 12],
    "C": [0.001, 0.01, 0.1, 1.0, 10.0, 100.0],
    "alpha": [0.001, 0.01, 0.1, 1.0, 10.0, 100.0, 1000.0],
    "degree": [1, 2, 3, 4, 5],
}


@dataclass(frozen=True, repr=False, eq=False)
class Diagnosis(Result):
    more_data: str  # "yes", "no" or "cannot tell", for twice the rows
    evidence: str
    error: float  # validation loss at the largest training size
    gain: float  # how much the last doubling of the training set lowered it
    gain_stderr: float
    gap: float  # validation less training loss
    loss: str
    learning_curve: Curve
    validation_curve: Curve | None  # None if the model has no known dial and none was named

    def records(self) -> list[dict[str, Any]]:
        curve = self.learning_curve
        gaps = curve.validation[FULL] - curve.training[FULL]
        error = {"error": self.error, "error_stderr": float(curve.stderr[FULL])}
        gap = {"gap": self.gap, "gap_stderr": float(curve.error(gaps))}
        gain = {"gain": self.gain, "gain_stderr": self.gain_stderr}
        return [{"more_data": self.more_data, **error, **gap, **gain, "evidence": self.evidence}]

    def table(self) -> Table:
        names = {
            "error": f"validation {LOSSES[self.loss].title}",
            "gap": "gap to training error",
            "gain": "gain from last doubling",
        }
        cells = self.with_errors(names)
        if dial := self.validation_curve:
            cells[f"best {dial.parameter}"] = setting(dial.values[dial.validation.mean(axis=1).argmin()])
        heading = f"Would more data help? {self.more_data.capitalize()}."
        return Table.of_one_row(heading, cells, self.evidence)


def diagnose(
    model: Any,
    X: Any,
    y: Any,
    parameter: str | None = None,
    values: Any = None,
    *,
    cv: Any = None,
    groups: Any = None,
    loss: str | None = None,
    seed: int = 0,
    n_jobs: int | None = None,
    sample_weight: None = None,
) -> Diagnosis:
    """Would twice the rows lower this model's error by 5% or more? Cross-validates across sizes, and a dial.

    :param parameter: the dial, with its `values`. By default the last step's usual one, if it has one.
    :param cv: a scikit-learn splitter, such as `TimeSeriesSplit()` for rows in time order. By default four
        repeats of five folds.
    :param groups: a label for each row, such as its patient. A group's rows then stay together.
    :returns: a `Diagnosis`, with the answer `more_data`, its `evidence`, and the two curves.
    """
    refuse_weights(sample_weight)
    X, y = examples(X, y)
    whole("The number of rows", len(y), 20)
    model = as_estimator(model, loss, holds_labels(y))
    targets = observed(X, y, y, is_classifier(model), group_codes("groups", groups, len(y)))
    folds = Folds(y, targets, loss_for(model, loss), cv, seed, n_jobs)
    rows = int(folds.sizes.min())
    parameter, values = _dial(model, parameter, values, rows, math.prod(X.shape[1:]))
    turned = variants(model, parameter, values) if parameter else []
    for each in (model, *turned):
        if _neighbours(each) > rows:
            name = f"{last_step(each)[0]}n_neighbors = {_neighbours(each)}"
            raise ValueError(f"Cross-validation fits to {rows} of the rows, too few for {name}. Lower it.")
    doubles = _neighbours(model) <= rows // 2
    least = min(1, (_neighbours(model) + 0.5) / rows)  # the smallest share that it can be fitted to
    shares = SHARES if doubles else [least, (least + 1) / 2, 1]
    curve = folds.learning_curve(model, shares, optional=_small_shares(model, targets, rows))
    dial = folds.validation_curve(turned, parameter, values) if parameter else None

    answer, evidence = verdict(curve, folds.loss_of_a_constant()) if doubles else ("cannot tell", NO_DOUBLING)
    half, full = curve.validation[HALF], curve.validation[FULL]
    gain = float(np.mean(half - full)) if doubles else np.nan
    error, gap = float(full.mean()), float(np.mean(full - curve.training[FULL]))
    return Diagnosis(
        answer, evidence, error, gain, float(curve.error(half - full)), gap, curve.loss, curve, dial
    )


def _small_shares(model: Any, targets: Targets, rows: int) -> list[float]:
    """Those that are likely to be enough for the model. The verdict can do with half and all."""
    needs = parameters_named(model, "n_neighbors") | parameters_named(model, "degree")
    fewest = 2 * max([5, *(value for value in needs.values() if isinstance(value, int))])
    rarest = targets.truth.sum(axis=0).min() if targets.classes is not None and searched(model) else np.inf
    return [share for share in SMALL_SHARES if share * rows >= fewest and share * rarest >= FOR_A_SEARCH]


def _neighbours(model: Any) -> int:
    k = last_step(model)[1].get_params().get("n_neighbors")
    return k if isinstance(k, int) else 0


def _dial(
    model: Any, parameter: str | None, values: Any, rows: int, columns: int
) -> tuple[str | None, list[Any]]:
    if parameter is None and values is not None:
        raise ValueError("values need the name of their parameter.")
    prefix, last = last_step(model)
    own = [prefix + name for dial in DIALS for name in parameters_named(last, dial) if not searched(model)]
    # Polynomial features are the dial of a model that has none of its own.
    features = [name for name in parameters_named(model, "degree") if not name.startswith(prefix)]
    if not (parameter := parameter or next(iter(own + features), None)):
        return None, []
    require_parameter(model, parameter)
    if values is not None:
        return parameter, list(as_python(values))
    if (dial := parameter.split("__")[-1]) not in DIALS:
        raise ValueError(f"Give the values of {parameter!r} to try.")
    if dial == "degree":
        affordable = lambda degree: degree == 1 or math.comb(columns + degree, columns) <= MOST_FEATURES
        return parameter, list(filter(affordable, DIALS[dial]))
    return parameter, [value for value in DIALS[dial] if dial != "n_neighbors" or value < rows]


def verdict(curve: Curve, constant: float) -> tuple[str, str]:
    """The answer for the next doubling, and why. `constant` is the loss of the best constant prediction.

    Gains shrink from one doubling to the next, so the last is carried forward at the rate of the last two.
    """
    half, full = curve.validation[HALF], curve.validation[FULL]
    error, training = float(full.mean()), float(curve.training[FULL].mean())
    if error <= 1e-20 * constant or not constant:
        return "no", "The validation error is already zero."
    if not half.any():
        return (
            "cannot tell",
            f"The validation error is zero with {curve.values[HALF]} rows, and higher with more.",
        )
    gain, spread = float(np.mean(half - full)) / error, float(curve.error(half - full)) / error
    before = float(np.mean(curve.validation[QUARTER] - half)) / half.mean() if len(curve.values) > 3 else 0
    last = gain / (1 + gain) if gain > 0 else 0  # as a share of the error before it, like `before`
    rate = np.clip(last / before, 0.3, 1) if before > 0 else 0.6
    expected = rate * last
    margin = rate * spread / (1 + max(gain, 0))
    moved = f"{'fell' if gain >= 0 else 'rose'} by {abs(gain / (1 + gain)):.0%} ± {spread / (1 + gain):.0%}"
    said = f"From {curve.values[HALF]} to {curve.values[FULL]} training rows the validation error {moved}."
    if expected > MATTERS and expected - 1.3 * margin > MATTERS / 2:
        return "yes", f"{said} Twice the rows should lower it by roughly {expected:.0%} more."
    if gain < -max(spread, 0.01):
        doubt = "A curve that rises may be about to fall steeply, as least squares does once rows outnumber features."
    elif error - training > WIDE_GAP * error:
        doubt = (
            f"The training error is {1 - training / error:.0%} lower still, so there is room to gain, "
            "but the curve does not show when."
        )
    elif training > STUCK * constant:
        doubt = "The model does no better than a constant. It may need more rows to start learning at all."
    elif expected > MATTERS or max(rate, 0.5) * (last + 1.3 * spread) > 1.6 * MATTERS:
        doubt = f"The next doubling's gain may lie on either side of {MATTERS:.0%}: the folds disagree."
    else:
        advice = "Twice the rows should gain little: change the model's complexity or its features."
        return "no", f"{said} {advice}"
    return "cannot tell", f"{said} {doubt}"
