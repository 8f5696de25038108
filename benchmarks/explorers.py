"""Explorers against plain `interact`, the weight of each page, and the time to build the book.

    python benchmarks/explorers.py [--no-book]

A move is timed in the kernel, from setting a slider to having the encoded picture. The plain version
computes and draws the same figure afresh with pyplot, and encodes it as the inline backend does. Each
move goes to a position that has not been shown before.
"""

import argparse
import itertools
import shutil
import statistics
from functools import partial
from typing import Any
from urllib.parse import urlsplit

import ipywidgets
import matplotlib
import matplotlib.pyplot as plt
from bs4 import BeautifulSoup
from IPython.core.pylabtools import print_figure
from timing import ROOT, header, prepare, row, seconds

# isort: split
from lesson_explorers import explorer_scripts
from support import LESSONS

from bvlib.course.book.build import build
from bvlib.course.layout import Course
from bvlib.explore.explorer import DPI, SIZE


def compare(script: str) -> tuple[float, float]:
    """Mean seconds for a move, plain and ours."""
    *setup, call = script.splitlines()
    exec("\n".join(setup), names := {})
    explorer = eval(call, names)
    widget, controls = explorer.widget(), explorer.controls

    def plain(**values: Any) -> None:
        fresh, figure = eval(call, names), plt.figure(figsize=SIZE, dpi=DPI, layout="constrained")
        fresh.draw(*fresh.stage(figure), **values)
        print_figure(figure, "png")
        plt.close(figure)

    sliders = {
        name: ipywidgets.SelectionSlider(options=c.values, value=c.start) for name, c in controls.items()
    }
    for slider in sliders.values():  # what `interact` does, less its Output widget, which needs a kernel
        slider.observe(lambda _: plain(**{name: each.value for name, each in sliders.items()}), "value")
    moves = [
        [(i, value) for value in c.values if value != c.start][:3] for i, c in enumerate(controls.values())
    ]
    times = [
        statistics.mean(
            seconds(partial(setattr, own[i], "value", value)) for i, value in itertools.chain(*moves)
        )
        for own in (list(sliders.values()), widget.children)
    ]
    return times[0], times[1]


def weight(page: Any) -> float:
    """Megabytes of the page and its pictures."""
    pictures = {
        urlsplit(image["src"]).path
        for image in BeautifulSoup(page.read_bytes(), "html.parser").select("img[src]")
    }
    return sum(path.stat().st_size for path in (page, *(page.parent / name for name in pictures))) / 1e6


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-book", action="store_true")
    args = parser.parse_args()
    prepare("matplotlib")
    matplotlib.use("Agg")
    header("explorer", "plain (ms)", "bvlib (ms)", "ratio")
    for script in (script for lesson in LESSONS for script in explorer_scripts(lesson)):
        theirs, ours = compare(script)
        row(
            script.rpartition("bv.explore.")[2].partition("(")[0],
            f"{theirs * 1e3:.0f}",
            f"{ours * 1e3:.0f}",
            f"{theirs / ours:.1f}×",
        )
    if not args.no_book:
        shutil.rmtree(ROOT / "book/_build", ignore_errors=True)
        cold, warm = (seconds(lambda: build(Course(ROOT))) for _ in range(2))
        print(
            f"\nThe book builds in {cold:.0f} s from nothing, and in {warm:.0f} s when nothing has changed.\n"
        )
        header("page", "MB")
        for page in [
            ROOT / "book/_build/html/index.html",
            *sorted(ROOT.glob("book/_build/html/notebooks/*.html")),
        ]:
            row(page.stem, f"{weight(page):.2f}")
