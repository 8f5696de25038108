"""Keep each NAME.py and its NAME.ipynb in step."""

from pathlib import Path
from typing import Any

import jupytext
import nbformat
from nbformat import NotebookNode

from bvlib.course.layout import digest, write_whole


def content(notebook: NotebookNode) -> list[tuple[Any, ...]]:
    """What the two files of a pair must agree on."""
    kept = ("nbgrader", "tags", "alt", "slides")
    return [
        (cell.cell_type, cell.source.strip(), [cell.metadata.get(name) or None for name in kept])
        for cell in notebook.cells
    ]


def from_script(script: Path) -> NotebookNode:
    """The notebook that a script stands for. Its cell ids are the same every time."""
    notebook = jupytext.read(script)
    seen: set[str] = set()
    for cell in notebook.cells:
        cell.metadata.pop("lines_to_next_cell", None)
        name = cell.metadata.get("nbgrader", {}).get("grade_id") or digest(cell.source)[:8]
        while name in seen:
            name += "-"
        seen.add(name)
        cell.id = name
    notebook.metadata.get("jupytext", {}).pop("text_representation", None)
    return notebook


def sync(script: Path) -> None:
    """If the two differ the newer wins, as in jupytext. The notebook ends with no outputs."""
    paired = script.with_suffix(".ipynb")
    if paired.exists():
        edited = nbformat.read(paired, 4)
        newer = not script.exists() or paired.stat().st_mtime > script.stat().st_mtime
        if newer and not (script.exists() and content(edited) == content(jupytext.read(script))):
            jupytext.write(edited, script, fmt="py:percent")
    text = nbformat.writes(from_script(script)) + "\n"
    if not paired.exists() or paired.read_text("utf-8") != text:
        write_whole(paired, text)
        script.touch()  # JupyterLab refuses a pair whose notebook is the newer
