"""The picture of each kind of result: what `result.plot()` draws."""

from functools import singledispatch
from numbers import Real
from textwrap import shorten
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from bvlib._engine.curves import Curve
from bvlib._engine.display import setting, with_error
from bvlib._engine.samples import numbers
from bvlib.comparison import Comparison
from bvlib.diagnosis import Diagnosis
from bvlib.ensemble import EnsembleSplit
from bvlib.estimation import EstimatorError
from bvlib.losses import LOSSES
from bvlib.plots.pictures import curves
from bvlib.plots.style import FONT, NOISE, TOTAL, VARIANCE, legend, panels, styles, tidy
from bvlib.results import Decomposition, Sweep
from bvlib.seeds import VarianceSources


@singledispatch
def plot(result: Any, ax: Axes | None = None, **settings: Any) -> Any:
    raise TypeError(f"There is no picture of a {type(result).__name__}.")


@plot.register
def _decomposition(result: Decomposition, ax: Axes | None = None, **settings: Any) -> Axes:
    """Each part along x where the truth is a curve; otherwise a bar for each."""
    x, labels = numbers(result.x), result.labels()
    settings = {"title": result.how() if np.isfinite(result.total) else "infinite variance"} | settings
    if not (hasattr(result, "bias2") and x is not None and x.shape[1] == 1 and len(x) > 2):
        if result.full_fit is not None:
            labels["full_fit"] = "full fit"
        return _bars(result, labels, ax, **{"xlabel": LOSSES[result.loss].title} | settings)
    if not np.isfinite(result.total):
        return _bars(result, labels, ax, **{"xlabel": f"median total {result.typical:.3g}"} | settings)
    order = x[:, 0].argsort()
    named = {label: getattr(result.pointwise, name)[order] for name, label in labels.items()}
    settings = {"xlabel": "x", "ylabel": LOSSES[result.loss].title} | settings
    ax = curves(x[order, 0], named, ax, **settings)
    for (name, label), options in zip(labels.items(), styles(named)):
        margin = 2 * getattr(result.pointwise_stderr, name)[order]
        low, high = named[label] - margin, named[label] + margin
        ax.fill_between(x[order, 0], low, high, color=options["color"], alpha=0.15, linewidth=0)
    return ax


@plot.register
def _sources(result: VarianceSources, ax: Axes | None = None, **settings: Any) -> Axes:
    labels = {"data": "from the data", "seed": "from the seed"}
    return _bars(result, labels, ax, **{"xlabel": "variance", "title": result.whole.how()} | settings)


@plot.register
def _comparison(result: Comparison, ax: Axes | None = None, **settings: Any) -> Axes:
    """How far each model is behind the best, with two standard errors of that difference."""
    ax, rows = ax or panels(height=1.4 + 0.45 * len(result)), np.arange(len(result))
    gaps, errors = np.array(result.behind()).T
    finite = np.where(np.isfinite(gaps), gaps, np.nan)
    ax.axvline(0, color=NOISE, linewidth=1)
    ax.errorbar(finite, rows, xerr=2 * np.nan_to_num(errors), fmt="o", color=TOTAL, capsize=3)
    for row, name in enumerate(result.values):
        text = "best" if name == result.best else with_error(gaps[row], errors[row])
        ax.annotate(
            text, (np.nan_to_num(finite[row]), row), (5, 6), textcoords="offset points", fontsize=FONT
        )
    ax.margins(x=0.15)
    fitted = "" if result[0].full_fit is None else ", fitted to all the rows"
    defaults = {"yticks": rows, "yticklabels": list(map(str, result.values)), "ylim": (len(rows) - 0.5, -0.7)}
    defaults["xlabel"] = f"{LOSSES[result[0].loss].title} above the best{fitted}"
    return tidy(ax, **defaults | settings)


@plot.register
def _estimator(result: EstimatorError, ax: Axes | None = None, **settings: Any) -> Axes:
    title = result.method + ("" if result.reliable else ", unreliable")
    labels = {"bias2": "bias²", "variance": "variance", "mse": "MSE"}
    return _bars(result, labels, ax, **{"xlabel": "squared error", "title": title} | settings)


def _bars(result: Any, labels: dict[str, str], ax: Axes | None, **settings: Any) -> Axes:
    ax, figures = ax or panels(height=2.6), result.records()[0]
    for name, options in zip(labels, styles(labels.values())):
        value, margin = figures[name], 2 * figures[f"{name}_stderr"]
        width, margin = (value, margin) if np.isfinite(value) else (0, 0)
        look = {
            "color": options["color"],
            "hatch": None if figures["reliable"] else "//",
            "edgecolor": "white",
        }
        bar = ax.barh(options["label"], width, 0.6, xerr=margin, ecolor=NOISE, **look)
        text = with_error(value, margin / 2) if margin else with_error(float(f"{value:.3g}"), 0)
        ax.bar_label(bar, [text], padding=4, fontsize=FONT)
    ax.yaxis.set_inverted(True)
    ax.margins(x=0.35)
    return tidy(ax, **settings)


def _axis(values: tuple[Any, ...]) -> tuple[np.ndarray, dict[str, Any]]:
    """Positions for a parameter's values, and the settings of that axis."""
    if not all(isinstance(value, Real) and np.isfinite(float(value)) for value in values):
        labels = [shorten(setting(value), 40, placeholder=" …)") for value in values]
        return np.arange(len(values)), {"xticks": range(len(values)), "xticklabels": labels}
    x = np.array(values)
    evenly = len(x) < 3 or np.allclose(np.diff(x), x[1] - x[0])
    if evenly or x.min() <= 0 or x.max() < 20 * x.min():
        return x, {}
    return x, {"xscale": "log"}


@plot.register
def _sweep(result: Sweep, ax: Axes | None = None, **settings: Any) -> Axes:
    """Each part against the parameter, with two standard errors. Doubtful values are marked on top."""
    labels, (x, axis) = result[0].labels(), _axis(result.values)
    trusted, total = np.array([each.reliable for each in result]), result.column("total")
    named: dict[str, Any] = {label: result.column(name) for name, label in labels.items()}
    errors = {
        label: np.where(trusted, [getattr(each.stderr, name) for each in result], np.nan)
        for name, label in labels.items()
        if any(each.rounds for each in result) and name != "noise"
    }
    if not trusted.all():
        named["median total"] = np.array([each.typical or np.nan for each in result])
    if result[0].full_fit is not None:
        named["full fit"], errors["full fit"] = result.column("full_fit"), result.column("full_fit_stderr")
    heights = np.concatenate([total, named.get("median total", [])])
    finite = heights[np.isfinite(heights) & (heights > 0)]
    if len(finite) and finite.max() > 20 * finite.min():
        axis |= {"yscale": "log", "ylim": (finite.min() / 300, min(2 * finite.max(), 1e4 * finite.min()))}
    if "noise" in named:  # one number, which is drawn as a level line
        named["noise"] = result[0].noise
    axis |= {"xlabel": result.parameter.split("__")[-1], "ylabel": LOSSES[result[0].loss].title}
    ax = curves(x, named, ax, errors, **axis | settings)
    if sum(map(len, axis.get("xticklabels", []))) > 40:
        for text in ax.get_xticklabels():
            text.set(rotation=25, ha="right", rotation_mode="anchor", fontsize=FONT)
    _mark_above(ax, x[~trusted & np.isfinite(total)], "x", "unreliable mean")
    _mark_above(ax, x[np.isinf(total)], "^", "infinite variance")
    legend(ax)
    return ax


def _mark_above(ax: Axes, x: np.ndarray, marker: str, label: str) -> None:
    if len(x):
        above, heights = ax.get_xaxis_transform(), np.full(len(x), 1.03)
        ax.plot(x, heights, marker, transform=above, clip_on=False, color=VARIANCE, label=label)
        ax.set_title(ax.get_title(), pad=16, fontsize=FONT)


@plot.register
def _ensemble(result: EnsembleSplit, ax: Axes | None = None, **settings: Any) -> Axes:
    sizes = np.arange(1, max(result.size, 20) + 1)
    named = {"variance": result.variance_at(sizes), "floor": result.floor}
    title = f"ρ = {result.rho:.2f}, {result.ensemble.how()}"
    settings = {"xlabel": "members", "ylabel": "squared error", "title": title, "ylim": (0, None)} | settings
    return curves(sizes, named, ax, **settings)


@plot.register
def _curve(result: Curve, ax: Axes | None = None, **settings: Any) -> Axes:
    x, axis = _axis(result.values)
    named = {"validation": result.validation.mean(axis=1), "training": result.training.mean(axis=1)}
    axis |= {"xlabel": result.parameter.split("__")[-1], "ylabel": LOSSES[result.loss].title}
    return curves(x, named, ax, {"validation": result.stderr}, **axis | settings)


@plot.register
def _diagnosis(result: Diagnosis, ax: Any = None, **settings: Any) -> Any:
    """The learning curve, and the validation curve if there is one. `ax` is then a pair of axes."""
    shown: dict[str, Curve] = {f"more data? {result.more_data}": result.learning_curve}
    if result.validation_curve:
        shown["validation curve"] = result.validation_curve
    axes = np.atleast_1d(panels(len(shown), sharey=True) if ax is None else ax)
    for each, (title, curve) in zip(axes, shown.items()):
        curve.plot(each, **{"title": title} | settings)
    return axes
