"""The roles that cells play in an assignment."""

import re

from nbformat import NotebookNode
from nbgrader import utils

CHECK_CALL = re.compile(r"""^check\(["'](\w+)["']\)[ \t]*$""", re.MULTILINE)
EXPERIMENT = "experiment"  # the id of the cell that draws the written answer's curve, for no points


def checked_task(cell: NotebookNode) -> str | None:
    """The task that this cell grades, if it is a check cell."""
    call = CHECK_CALL.fullmatch(cell.source.strip())
    return call[1] if call and cell.cell_type == "code" and utils.is_grade(cell) else None


def defined_names(source: str) -> set[str]:
    return set(re.findall(r"^def (\w+)\(", source, re.MULTILINE))


def is_written(cell: NotebookNode) -> bool:
    """Is this the cell for an answer in words, which a person marks?"""
    return cell.cell_type == "markdown" and utils.is_solution(cell)


def _bound(source: str) -> set[str]:
    """By its text alone, since a student's cell may hold magics or a syntax error."""
    without_bodies = re.sub(r"(?m)^(def .*)(?:\n(?:[ \t].*)?)*", r"\1\n", source)  # their variables are local
    binding = r"(?m)^[ \t]*(?:(?:def|class) +(\w+)|(?:from \S+ +)?import (.*)|(\w[\w, ]*)=)"
    bindings = re.findall(binding, without_bodies)
    return set(re.findall(r"\w+", " ".join(map(" ".join, bindings)))) - {"as"}


def needed(code: list[str], names: set[str]) -> list[str]:
    """The cells that bind those names, and in turn the names that those cells use."""
    binds = list(map(_bound, code))
    needed: set[int] = set()
    while more := {i for i, bound in enumerate(binds) if bound & names} - needed:
        needed |= more
        names = names | {word for i in more for word in re.findall(r"[^\W\d]\w*", code[i])}
    return [code[i] for i in sorted(needed)]
