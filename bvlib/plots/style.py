"""One colour and one line style for each quantity, everywhere. The colours are Okabe and Ito's."""

from collections.abc import Iterable, Iterator
from itertools import cycle
from typing import Any

from matplotlib.axes import Axes
from matplotlib.ticker import AutoLocator, LogLocator

BIAS, VARIANCE, NOISE, TOTAL, TRUTH = "#0072B2", "#D55E00", "#767676", "#000000", "#009E73"

WINE, ORANGE = "#882255", "#E69F00"  # for two things that are none of those
WIDTH, FONT = 7.0, 12  # inches and points: text is then 20 px or more on a slide, and 9 px on a phone

_BY_FIRST_WORD = {
    "bias": (BIAS, "--"),
    "bias²": (BIAS, "--"),
    "variance": (VARIANCE, "-."),
    "noise": (NOISE, ":"),
    "total": (TOTAL, "-"),
    "mse": (TOTAL, "-"),
    "test": (TOTAL, "-"),
    "validation": (TOTAL, "-"),
    "training": ("#CC79A7", (0, (5, 1))),
    "full": (ORANGE, (0, (6, 2))),
    "truth": (TRUTH, "-"),
    "average": (BIAS, "--"),
}
LEGEND: dict[str, Any] = {"frameon": False, "fontsize": FONT, "handletextpad": 0.5}
_OTHERS = [(WINE, "-"), (ORANGE, (0, (6, 2))), ("#56B4E9", (0, (3, 1, 1, 1))), ("#332288", (0, (1, 1)))]


def styles(labels: Iterable[str]) -> Iterator[dict[str, Any]]:
    """Line options for each label. Its first word decides; other labels get colours of their own."""
    others, used = cycle(_OTHERS), set()
    for label in labels:
        known = _BY_FIRST_WORD.get(label.split()[0].rstrip(",:").lower())
        colour, dashes = known if known and known not in used else next(others)
        used.add(known)
        yield {"color": colour, "linestyle": dashes, "linewidth": 2, "label": label}


def style(label: str) -> dict[str, Any]:
    return next(styles([label]))


def tidy(ax: Axes, **settings: Any) -> Axes:
    """The course's look, and any of title, xlabel, ylim, yscale and the like."""
    ax.spines[["top", "right"]].set_visible(False)
    ax.set(**settings)
    if isinstance(ax.xaxis.get_major_locator(), AutoLocator):
        ax.locator_params("x", nbins=6 if len(ax.figure.axes) == 1 else 4)
    ax.tick_params(labelsize=FONT)
    for text in (ax.title, ax.xaxis.label, ax.yaxis.label, ax.xaxis.offsetText, ax.yaxis.offsetText):
        text.set_fontsize(FONT)
    for name, axis in (("x", ax.xaxis), ("y", ax.yaxis)):
        if settings.get(f"{name}scale") == "log" and f"{name}ticks" not in settings:
            low, high = axis.get_view_interval()
            axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 60 * low else (1,)))
            axis.set_major_formatter("{x:g}")
            axis.set_minor_formatter("")
    return ax


def panels(count: int = 1, rows: int = 1, height: float = 3.3, **options: Any) -> Any:
    """A new figure: its axes, or a flat array of them if there are several."""
    import matplotlib.pyplot as plt

    figure, axes = plt.subplots(
        rows, count // rows, figsize=(WIDTH, height * rows), layout="constrained", squeeze=False, **options
    )
    return axes.item() if count == 1 else axes.ravel()


def legend(ax: Axes) -> None:
    """Beside a lone plot, and under panels that can share one; otherwise where it hides least."""
    handles, labels = ax.get_legend_handles_labels()
    figure: Any = ax.figure
    said = [text.get_text() for each in figure.legends for text in each.texts]
    if len(figure.axes) == 1:
        ax.legend(**LEGEND, loc="upper left", bbox_to_anchor=(1, 1))
    elif said == labels:
        return
    elif not said and figure.get_constrained_layout():
        legend_below(figure, handles)
    else:
        ax.legend(**LEGEND | {"frameon": True}, framealpha=0.85, edgecolor="none")


def legend_below(figure: Any, handles: list[Any]) -> None:
    figure.legend(handles=handles, loc="outside lower center", ncols=len(handles), columnspacing=1, **LEGEND)
