"""Pieces that several explorers draw."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from bvlib.plots.style import BIAS, NOISE, TOTAL, VARIANCE, legend_below, style, styles, tidy
from bvlib.problem import Problem
from bvlib.results import Decomposition


def curve_of(problem: Problem, points: int = 101, margin: float = 0.6) -> tuple[np.ndarray, np.ndarray, Any]:
    """x, f(x), and limits for a y axis that leave room for the fits."""
    x = np.linspace(problem.box[0, 0], problem.box[0, 1], points)
    f = problem.truth(x[:, None])[:, 0]
    return x, f, (f.min() - margin * np.ptp(f), f.max() + margin * np.ptp(f))


def key(figure: Figure, labels: list[str], marks: dict[str, Any] | None = None) -> None:
    """One legend under the whole figure. `marks` gives the look of entries that are not plain lines."""
    looks = {"fits": {"color": VARIANCE, "linewidth": 1}} | (marks or {})
    looks |= {look["label"]: look for look in styles(label for label in labels if label not in looks)}
    legend_below(figure, [Line2D([], [], **looks[label] | {"label": label}) for label in labels])


def stage_fits(ax: Axes, x: np.ndarray, truth: np.ndarray, ylim: Any, title: str = "") -> None:
    ax.plot(x, truth, **style("truth"))
    ylabel = "y" if ax is ax.figure.axes[0] else ""
    tidy(ax, xlabel="x", ylabel=ylabel, xlim=(x[0], x[-1]), ylim=ylim, title=title)


def stage_columns(ax: Axes, labels: Sequence[str], **settings: Any) -> None:
    ticks = {"xticks": range(len(labels)), "xticklabels": labels, "xlim": (-0.6, len(labels) - 0.4)}
    tidy(ax, **ticks | {"ylabel": "squared error"} | settings)
    for text in ax.get_xticklabels():
        text.set(rotation=30, ha="right", rotation_mode="anchor")


def stage_fits_and_parts(figure: Figure, problem: Problem, **columns: Any) -> tuple[Axes, Axes]:
    """Fits on the left, and on the right a column for each part of the error."""
    left, right = figure.subplots(1, 2, width_ratios=(3, 2))
    stage_fits(left, *curve_of(problem))
    stage_columns(right, ("bias²", "variance", "noise", "total"), **columns)
    key(figure, ["truth", "fits", "average fit"])
    return left, right


def add_columns(
    ax: Axes, heights: Sequence[float], colours: Sequence[str] = (BIAS, VARIANCE, NOISE, TOTAL)
) -> None:
    """Upright bars. One that is too tall for the fixed axis ends in an arrowhead."""
    low, high = ax.get_ylim()
    tops = np.clip(np.nan_to_num(heights), low, high)
    boxes = [
        [(i - 0.35, low), (i + 0.35, low), (i + 0.35, top), (i - 0.35, top)] for i, top in enumerate(tops)
    ]
    ax.add_collection(PolyCollection(boxes, facecolors=list(colours)), autolim=False)
    if len(over := np.flatnonzero(np.asarray(heights) > high)):
        ax.plot(over, np.full(len(over), 0.95), "^", color="white", transform=ax.get_xaxis_transform())


def summary(result: Decomposition) -> str:
    """The parts in words; a simulated one with its standard error."""
    cells = result.cells()
    if result.method == "exact":
        cells = {label: f"{round(getattr(result, name), 6):.3g}" for name, label in result.labels().items()}
    said = ", ".join(f"{label} {text}" for label, text in cells.items())
    return said if result.reliable else f"{said} (unreliable)"
