"""What every result shares: it shows as a table, in a terminal or a notebook, and it can be plotted."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from importlib import import_module
from textwrap import fill
from typing import Any

import pandas as pd

from bvlib._engine.models import title

DRAWING = "bvlib.plots"  # by name, as pandas names its plotting backend: computing runs without matplotlib


def setting(value: Any) -> str:
    """A parameter's value, in print."""
    if isinstance(value, float):
        return f"{value:.4g}"
    return title(value, settings=True) if hasattr(value, "fit") else str(value)


def with_error(value: float, stderr: float) -> str:
    """A figure with as many digits as its standard error supports."""
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else "infinite"
    if value and abs(value) + stderr < 1e-20:
        return "< 1e-20"
    if not 3e-5 * abs(value) < stderr < math.inf:
        return f"{value:.5g}"
    places = 1 - math.floor(math.log10(stderr))
    if -3 <= places <= 7:
        value, stderr = round(value, places), round(stderr, places)
        return f"{value:.{max(places, 0)}f} ± {stderr:.{max(places, 0)}f}"
    digits = max(1, places + math.floor(math.log10(max(abs(value), stderr))))
    return f"{value:.{digits}e} ± {stderr:.1e}"


@dataclass(frozen=True)
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]
    notes: tuple[str, ...] = ()

    @classmethod
    def of_one_row(cls, title: str, cells: dict[str, str], *notes: str) -> "Table":
        """Empty notes are left out."""
        return cls(title, list(cells), [list(cells.values())], tuple(filter(None, notes)))


class Result(ABC):
    @abstractmethod
    def table(self) -> Table: ...

    @abstractmethod
    def records(self) -> list[dict[str, Any]]: ...

    def to_frame(self) -> pd.DataFrame:
        """Its figures as numbers, each followed by its standard error in a column NAME_stderr."""
        return pd.DataFrame(self.records())

    def figures(self, names: Iterable[str]) -> dict[str, float]:
        """For a record: those attributes, and the same of `stderr`."""
        figures = {}
        for name in names:
            figures[name] = getattr(self, name)
            figures[f"{name}_stderr"] = getattr(vars(self)["stderr"], name)
        return figures

    def with_errors(self, labels: dict[str, str]) -> dict[str, str]:
        """For a table: by its label, each of those figures that the record has."""
        record = self.records()[0]
        return {
            label: with_error(record[name], record[f"{name}_stderr"] or 0)
            for name, label in labels.items()
            if name in record
        }

    def plot(self, ax: Any = None, **options: Any) -> Any:
        """Draw this result, on `ax` if given, and return the axes."""
        return import_module(DRAWING).plot(self, ax, **options)

    def __repr__(self) -> str:
        table = self.table()
        rows = [table.header, *table.rows]
        widths = [max(map(len, column)) for column in zip(*rows)]
        lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        return "\n".join([table.title, *lines, *(fill(note, 100) for note in table.notes)])

    def _repr_html_(self) -> str:
        table = self.table()
        body = "".join(_html_row("td", cells) for cells in table.rows)
        notes = "".join(f"<p><small>{escape(note)}</small></p>" for note in table.notes)
        return (
            f'<div class="bv-result tex2jax_ignore"><p><b>{escape(table.title)}</b></p>'
            '<div style="overflow-x:auto" tabindex="0"><table class="dataframe" style="margin-left:0">'
            f"<thead>{_html_row('th', table.header)}</thead><tbody>{body}</tbody></table></div>{notes}</div>"
        )


def _html_row(tag: str, cells: list[str]) -> str:
    # A narrow cell may break before a ±, and nowhere within a number.
    number, unbroken = r"(± |&lt; )?\S*\d\S*", r"<span style='white-space:nowrap'>\g<0></span>"
    texts = (re.sub(number, unbroken, escape(cell, quote=False)) for cell in cells)
    style = "text-align:left;padding:0.2em 0.6em"
    return "<tr>" + "".join(f'<{tag} style="{style}">{text}</{tag}>' for text in texts) + "</tr>"
