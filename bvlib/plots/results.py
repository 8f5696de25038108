"""The picture of each kind of result: what `result.plot()` draws."""

from functools import singledispatch
from numbers import Real
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from bvlib.diagnosis import Curve, Diagnosis
from bvlib.display import LOSS_NAMES
from bvlib.ensemble import EnsembleSplit
from bvlib.estimators import EstimatorError
from bvlib.plots.pictures import curves
from bvlib.plots.style import NOISE, legend, panels, style, styles, tidy
from bvlib.results import Decomposition, Sweep
from bvlib.samples import numbers


@singledispatch
def plot(result: Any, ax: Axes | None = None, **settings: Any) -> Any:
    raise TypeError(f"There is no picture of a {type(result).__name__}.")


@plot.register
def _decomposition(result: Decomposition, ax: Axes | None = None, **settings: Any) -> Axes:
    """Each part along x where the truth is a curve; otherwise a bar for each."""
    x, labels = numbers(result.x), result.labels()
    settings = {"title": result.how() if np.isfinite(result.total) else "infinite variance"} | settings
    if not (hasattr(result, "bias2") and x is not None and x.shape[1] == 1 and len(x) > 2):
        return _bars(result, labels, ax, **{"xlabel": LOSS_NAMES[result.loss]} | settings)
    if not np.isfinite(result.total):
        return _bars(result, labels, ax, **{"xlabel": f"median total {result.typical:.3g}"} | settings)
    order = x[:, 0].argsort()
    named = {label: getattr(result.pointwise, name)[order] for name, label in labels.items()}
    settings = {"xlabel": "x", "ylabel": LOSS_NAMES[result.loss]} | settings
    ax = curves(x[order, 0], named, ax, **settings)
    for (name, label), options in zip(labels.items(), styles(named)):
        margin = 2 * getattr(result.pointwise_stderr, name)[order]
        low, high = named[label] - margin, named[label] + margin
        ax.fill_between(x[order, 0], low, high, color=options["color"], alpha=0.15, linewidth=0)
    return ax


@plot.register
def _estimator(result: EstimatorError, ax: Axes | None = None, **settings: Any) -> Axes:
    title = result.method + ("" if result.reliable else ", unreliable")
    labels = {"bias2": "bias²", "variance": "variance", "mse": "MSE"}
    return _bars(result, labels, ax, **{"xlabel": "squared error", "title": title} | settings)


def _bars(result: Any, labels: dict[str, str], ax: Axes | None, **settings: Any) -> Axes:
    ax = ax or panels(height=2.6)
    for name, options in zip(labels, styles(labels.values())):
        value, margin = getattr(result, name), 2 * getattr(result.stderr, name)
        width, margin = (value, margin) if np.isfinite(value) else (0, 0)
        hatch = None if result.reliable else "//"
        bar = ax.barh(
            options["label"],
            width,
            0.6,
            xerr=margin,
            color=options["color"],
            hatch=hatch,
            edgecolor="white",
            ecolor=NOISE,
        )
        ax.bar_label(bar, [f"{value:.3g}".replace("inf", "infinite").replace("nan", "undefined")], padding=4)
    ax.yaxis.set_inverted(True)
    ax.margins(x=0.15)
    return tidy(ax, **settings)


def _axis(values: tuple[Any, ...]) -> tuple[np.ndarray, dict[str, Any]]:
    """Positions for a parameter's values, and the settings of that axis."""
    if not all(isinstance(value, Real) and np.isfinite(float(value)) for value in values):
        return np.arange(len(values)), {"xticks": range(len(values)), "xticklabels": list(map(str, values))}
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
    finite = total[np.isfinite(total) & (total > 0)]
    if len(finite) and finite.max() > 20 * finite.min():
        axis |= {"yscale": "log", "ylim": (finite.min() / 300, min(2 * finite.max(), 1e4 * finite.min()))}
    named |= {"noise": result[0].noise} if "noise" in named else {}
    axis |= {"xlabel": result.parameter.split("__")[-1], "ylabel": LOSS_NAMES[result[0].loss]}
    ax = curves(x, named, ax, errors, **axis | settings)
    top = ax.get_xaxis_transform()
    for where, marker, label in (
        (~trusted & np.isfinite(total), "x", "unreliable mean"),
        (np.isinf(total), "^", "infinite variance"),
    ):
        if where.any():
            colour = style("variance")["color"]
            ax.plot(
                x[where],
                np.full(where.sum(), 1.03),
                marker,
                transform=top,
                clip_on=False,
                color=colour,
                label=label,
            )
            ax.set_title(ax.get_title(), pad=16, fontsize=11)
    legend(ax)
    return ax


@plot.register
def _ensemble(result: EnsembleSplit, ax: Axes | None = None, **settings: Any) -> Axes:
    sizes = np.arange(1, max(result.size, 20) + 1)
    named = {"variance": result.variance_at(sizes), "floor": result.floor}
    title = f"ρ = {result.rho:.2f}, {result.ensemble.how()}"
    defaults: dict[str, Any] = {
        "xlabel": "members",
        "ylabel": "squared error",
        "title": title,
        "ylim": (0, None),
    }
    return curves(sizes, named, ax, **defaults | settings)


@plot.register
def _curve(result: Curve, ax: Axes | None = None, **settings: Any) -> Axes:
    x, axis = _axis(result.values)
    named = {"validation": result.validation.mean(axis=1), "training": result.training.mean(axis=1)}
    axis |= {"xlabel": result.parameter.split("__")[-1], "ylabel": LOSS_NAMES[result.loss]}
    return curves(x, named, ax, {"validation": result.stderr}, **axis | settings)


@plot.register
def _diagnosis(result: Diagnosis, ax: Any = None, **settings: Any) -> Any:
    """The learning curve, and the validation curve if there is one. `ax` is then a pair of axes."""
    shown: dict[str, Curve] = {f"learning curve (more data? {result.more_data})": result.learning_curve}
    if result.validation_curve:
        shown["validation curve"] = result.validation_curve
    axes = np.atleast_1d(panels(len(shown), sharey=True) if ax is None else ax)
    for each, (title, curve) in zip(axes, shown.items()):
        curve.plot(each, **{"title": title} | settings)
    return axes
