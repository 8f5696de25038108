"""What is graded is the present release plus the student's own work. Nothing else of theirs is used."""

import re
from collections import defaultdict
from itertools import pairwise
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader import utils

from bvlib.course.assessment.work import Work
from bvlib.course.cells import EXPERIMENT, checked_task, defined_names, is_written, needed
from bvlib.course.intake.notebook import Cell
from bvlib.course.storage import digest

EARLIER_SET_UP = "# As in the release that you were given."


def rebuild(released: NotebookNode, work: Work) -> NotebookNode:
    notebook = nbformat.from_dict(released)  # a copy
    notebook.cells = _as_they_were_asked(notebook.cells, work.originals)
    present = {cell.id: cell for cell in notebook.cells}
    answers: dict[str, list[Cell]] = defaultdict(list)
    own: dict[str, list[Cell]] = defaultdict(list, {"": list(work.own[-1])})  # by the cell that they follow
    anchor = ""
    for i, original in enumerate(work.originals):
        if original.id in present:
            anchor, answers[original.id] = original.id, work.answers[i]
        else:
            own[anchor] += work.answers[i] or ([Cell("code", original.source)] if _is_free(original) else [])
        set_up = original.cell_type == "code" and utils.is_locked(original) and not utils.is_grade(original)
        if set_up and original.source != present.get(original.id, {}).get("source"):  # their code may need it
            own[anchor].append(Cell("code", f"{EARLIER_SET_UP}\n{original.source}"))
        own[anchor] += work.own[i]

    cells, notebook.cells = notebook.cells, _added(own[""], 0)
    for place, cell in enumerate(cells, 1):
        notebook.cells += [_filled(cell, answers[cell.id]), *_added(own[cell.id], place)]
    return notebook


def _added(cells: list[Cell], place: int) -> list[NotebookNode]:
    """The student's own cells. nbformat's makers would validate each, which is slow."""
    added = []
    for number, cell in enumerate(cells):
        if cell.source.strip():
            unrun: Any = {"execution_count": None, "outputs": []} if cell.kind == "code" else {}
            blank = {"cell_type": cell.kind, "id": f"own-{place}-{number}", "metadata": {}, **unrun}
            added.append(_filled(nbformat.from_dict(blank), [cell]))
    return added


def _is_free(cell: NotebookNode) -> bool:
    """Is it code that comes with the assignment, for students to run or change?"""
    return cell.cell_type == "code" and "nbgrader" not in cell.metadata


def _as_they_were_asked(cells: list[NotebookNode], originals: list[NotebookNode]) -> list[NotebookNode]:
    """A person marks by the question and the ungraded code of the student's own release, not of a later one."""
    given = {cell.id for cell in originals}
    questions = {cell.id: above for above, cell in pairwise(originals) if is_written(cell)}
    later = set()
    for above, cell in pairwise(cells):
        if cell.id in questions and above.cell_type == questions[cell.id].cell_type == "markdown":
            above.source = questions[cell.id].source
        if cell.id not in given and (_is_free(cell) or cell.id == EXPERIMENT):
            later.add(cell.id)
            if above.id not in given and "nbgrader" not in above.metadata:  # the words that introduce it
                later.add(above.id)
    return [cell for cell in cells if cell.id not in later]


def _filled(target: NotebookNode, cells: list[Cell]) -> NotebookNode:
    if cells:
        target.source = "\n\n".join(cell.source for cell in cells)
        target.metadata.own = True
    if cells and target.cell_type == "markdown":
        # Formgrader shows markdown as it is, so no tag may open there. Feedback shows the true text.
        target.metadata.written = target.source
        target.source = re.sub(r"<(?=[A-Za-z/!?])", "< ", target.source)
        if pictures := {name: picture for cell in cells for name, picture in cell.pictures.items()}:
            target.attachments = pictures
    return target


def marked_texts(notebook: NotebookNode) -> dict[str, str]:
    """For each cell that can take a mark or a comment, a digest of the student's text that it would be for."""
    code = [cell.source for cell in notebook.cells if cell.cell_type == "code" and cell.metadata.get("own")]
    code = [source for source in code if not source.startswith(EARLIER_SET_UP)]
    texts = {}
    for cell in notebook.cells:
        if is_written(cell):  # rewrapping the lines changes nothing
            letters = "".join(cell.metadata.get("written", "").split())
            texts[cell.id] = digest(letters, cell.get("attachments"))
        elif name := checked_task(cell):
            texts[cell.id] = digest(needed(code, {name}))
        elif utils.is_solution(cell):
            own = cell.source if cell.metadata.get("own") else None
            texts[cell.id] = digest(needed(code, defined_names(cell.source)), own)
    return texts
