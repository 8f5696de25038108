"""Pictures of arrays. Each takes `ax`, and settings for the axes such as title, xlabel and ylim."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import Circle
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from bvlib._engine.display import with_error
from bvlib.plots.style import BIAS, FONT, NOISE, TRUTH, VARIANCE, legend, panels, style, styles, tidy


def curves(
    x: ArrayLike,
    named: Mapping[str, Any],
    ax: Axes | None = None,
    errors: Mapping[str, ArrayLike] | None = None,
    points: tuple[ArrayLike, ArrayLike] | None = None,
    points_label: str = "data",
    **settings: Any,
) -> Axes:
    """One line for each name; a number gives a level line. `errors` are standard errors, drawn doubled."""
    ax, x = ax or panels(), np.asarray(x)
    if points is not None:
        ax.plot(*points, "o", color=NOISE, markersize=4, zorder=3, label=points_label)
    for (name, y), options in zip(named.items(), styles(named)):
        marker = "o" if len(x) <= 30 and np.ndim(y) and points is None else None
        ax.plot(x, np.broadcast_to(y, x.shape), marker=marker, markersize=3.5, **options)
        if errors and name in errors:
            ax.errorbar(x, y, 2 * np.asarray(errors[name]), fmt="none", color=options["color"], capsize=2)
    if x.dtype.kind == "i":
        ticks = 8 // len(ax.figure.axes) + 1
        ax.xaxis.set_major_locator(MaxNLocator(ticks, integer=True, steps=[1, 2, 5, 10]))
    tidy(ax, **settings)
    if len(named) > 1 or points is not None:
        legend(ax)
    return ax


def paths(named: Mapping[str, ArrayLike], ax: Axes | None = None, **settings: Any) -> Axes:
    """One line for each name, where each has its own x: a pair of arrays (x, y)."""
    ax = ax or panels()
    for path, options in zip(named.values(), styles(named)):
        ax.plot(*np.asarray(path), **options)
    legend(tidy(ax, **settings))
    return ax


def add_fits(
    ax: Axes, x: ArrayLike, predictions: np.ndarray, mean: np.ndarray | None, shown: int = 30
) -> None:
    lines = np.stack(np.broadcast_arrays(x, predictions[:shown]), axis=-1)
    alpha = 0.9 if len(lines) == 1 else 0.3
    ax.add_collection(LineCollection(list(lines), color=VARIANCE, alpha=alpha, linewidth=0.9, label="fits"))
    if mean is not None:
        ax.plot(x, mean, zorder=4, **style("average fit"))


def fits(x: ArrayLike, named: Mapping[str, np.ndarray], truth: ArrayLike, **settings: Any) -> Any:
    """A panel for each name: the first 30 fits (a row each), the average of them all, and the truth."""
    axes = np.atleast_1d(panels(len(named), sharey=True))
    for ax, (name, predictions) in zip(axes, named.items()):
        add_fits(ax, x, predictions, predictions.mean(axis=0))
        ax.plot(x, truth, zorder=3, **style("truth"))
        ax.xaxis.set_major_locator(MaxNLocator(4 if len(named) < 3 else 3, steps=[1, 2, 5, 10]))
        tidy(ax, **{"title": name, "xlabel": "x"} | settings)
    tidy(axes[0], ylabel=settings.get("ylabel", "y"))
    legend(axes[0])
    return axes


def add_board(ax: Axes, radius: float) -> None:
    for ring, colour in zip((3, 2, 1), ("#ececec", "#fafafa", "#dcdcdc")):
        ax.add_patch(Circle((0, 0), radius * ring / 3, facecolor=colour, edgecolor="#bbbbbb"))
    ax.plot(0, 0, "+", color=TRUTH, markersize=14, markeredgewidth=2.5, label="truth")
    tidy(ax, xlim=(-1.1 * radius, 1.1 * radius), ylim=(-1.1 * radius, 1.1 * radius), aspect="equal")


def add_darts(ax: Axes, errors: np.ndarray) -> None:
    ax.plot(*errors[:60].T, "o", color=VARIANCE, markersize=3.5, alpha=0.65, label="fits")
    ax.plot(*errors.mean(axis=0), "D", color=BIAS, markeredgecolor="white", markersize=8, label="average fit")


def dartboard(errors: np.ndarray, ax: Axes | None = None, radius: float = 6, **settings: Any) -> Axes:
    """A dart for each fit, placed by its errors at two test points: `errors` has two columns."""
    ax = ax or panels()
    add_board(ax, radius)
    add_darts(ax, errors)
    return tidy(ax, **settings)


def histograms(
    named: Mapping[str, ArrayLike],
    truth: float,
    span: tuple[float, float],
    ax: Axes | None = None,
    **settings: Any,
) -> Axes:
    """How each named quantity is spread around the truth."""
    ax, edges = ax or panels(), np.linspace(*span, 61)
    for values, options in zip(named.values(), styles(named)):
        density = np.histogram(values, edges)[0] / (np.size(values) * (edges[1] - edges[0]))
        ax.stairs(density, edges, **options)
    ax.axvline(truth, **style("truth"))
    legend(tidy(ax, **{"ylabel": "density", "xlim": span} | settings))
    return ax


def _bar(result: Any) -> tuple[tuple[float, float], str]:
    if isinstance(result, tuple):
        bias2, variance, stderr = result
    else:
        bias2 = result.bias2 if hasattr(result, "bias2") else result.bias_plus_noise
        # Under 0-1 loss, only the variance's effect adds to the error.
        variance = getattr(result, "variance_effect", result.variance)
        stderr = result.stderr.mse if hasattr(result, "mse") else result.stderr.total
    if np.isinf(variance):
        return (bias2, variance), "infinite"
    total = bias2 + variance
    text = with_error(total, stderr) if stderr > 1e-4 * total else f"{total:.3g}"
    return (bias2, variance), text + ("" if getattr(result, "reliable", True) else ", unreliable")


def bars(named: Mapping[str, Any], ax: Axes | None = None, **settings: Any) -> Axes:
    """A stacked bar of bias² and variance for each name, from a result or from a tuple.

    The tuple is (bias², variance, the standard error of their sum).
    """
    ax = ax or panels(height=1.3 + 0.45 * len(named))
    widths, texts = zip(*map(_bar, named.values()))
    bias2, variance = np.nan_to_num(widths, posinf=0).T
    first = next(iter(named.values()))
    left = next(iter(first.labels().values())) if hasattr(first, "labels") else "bias²"
    votes = any(getattr(each, "loss", "") == "zero_one" for each in named.values())
    right = "variance effect" if votes else "variance"
    hatches = np.where(variance < 0, "//", "").tolist()  # a negative effect is taken out of the bias
    ax.barh(list(named), bias2 + np.minimum(variance, 0), 0.6, color=BIAS, label=left)
    ax.barh(list(named), variance, 0.6, bias2, color=VARIANCE, label=right, hatch=hatches)
    ends = np.maximum(bias2, bias2 + variance)
    for row, (end, text) in enumerate(zip(ends, texts)):
        ax.annotate(text, (end, row), (3, 0), textcoords="offset points", va="center", fontsize=FONT)
    ax.yaxis.set_inverted(True)
    room = (1.1 + 0.035 * max(map(len, texts))) * (ends.max() or 1)
    tidy(ax, **{"xlabel": f"{left} + {right}" if bias2.any() else right, "xlim": (0, room)} | settings)
    if bias2.any():
        legend(ax)
    return ax
