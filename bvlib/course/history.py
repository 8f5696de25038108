"""Each version of an assignment that students were given, so that an earlier copy is read as what it was."""

import json

import nbformat
from nbformat import NotebookNode

from bvlib.course.layout import Assignment
from bvlib.course.storage import digest, write_whole

Releases = dict[str, NotebookNode]  # by id; the present one comes first


def release_id(notebook: NotebookNode) -> str:
    """From what students see, so a copy that predates the ids has one too."""
    points = [cell.metadata.get("nbgrader", {}).get("points") for cell in notebook.cells]
    return digest([(cell.id, cell.source) for cell in notebook.cells], points)[:12]


def present(assignment: Assignment) -> NotebookNode:
    return nbformat.v4.reads((assignment.exercise / assignment.notebook).read_text("utf-8"))


def remember(assignment: Assignment, notebook: NotebookNode) -> None:
    path = assignment.solution / ".releases" / f"{release_id(notebook)}.json"
    if not path.exists():
        kept = ("id", "cell_type", "source", "metadata")
        cells = [{name: cell[name] for name in kept} for cell in notebook.cells]
        write_whole(path, json.dumps({"cells": cells}, ensure_ascii=False) + "\n")


def releases(assignment: Assignment) -> Releases:
    now = present(assignment)
    found = {release_id(now): now}
    for path in sorted(assignment.solution.glob(".releases/*.json")):
        found.setdefault(path.stem, nbformat.from_dict(json.loads(path.read_bytes())))
    return found
