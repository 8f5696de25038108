"""The roles that cells play in an assignment."""

import re

from nbformat import NotebookNode
from nbgrader import utils

CHECK_CALL = re.compile(r"""^check\(["'](\w+)["']\)[ \t]*$""", re.MULTILINE)


def checked_task(cell: NotebookNode) -> str | None:
    """The task that this cell grades, if it is a check cell."""
    call = CHECK_CALL.fullmatch(cell.source.strip())
    return call[1] if call and cell.cell_type == "code" and utils.is_grade(cell) else None


def defined_names(source: str) -> set[str]:
    return set(re.findall(r"^def (\w+)\(", source, re.MULTILINE))


def is_written(cell: NotebookNode) -> bool:
    """Is this the cell for an answer in words, which a person marks?"""
    return cell.cell_type == "markdown" and utils.is_solution(cell)
