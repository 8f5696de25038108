"""A submission is the released notebook plus the student's own cells. Nothing else of theirs is used."""

import re
from collections import defaultdict
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any

from nbformat import NotebookNode, v4
from nbgrader import utils

from bvlib.course.cells import CHECK_CALL, checked_task, defined_names, is_written
from bvlib.course.layout import digest


class Unreadable(Exception):
    """Why a file cannot be graded."""


def _plain(text: str) -> str:
    """Without what editors change unasked: line endings and trailing space."""
    return "\n".join(line.rstrip() for line in text.replace("\r\n", "\n").split("\n")).strip("\n")


@dataclass(frozen=True)
class Cell:
    """As much of a student's cell as is looked at."""

    kind: str
    source: str
    id: Any = None
    grade_id: Any = None
    schema: Any = None
    pictures: Any = None

    @classmethod
    def of(cls, cell: dict[str, Any]) -> "Cell":
        marks = cell["metadata"].get("nbgrader") if isinstance(cell.get("metadata"), dict) else None
        marks = marks if isinstance(marks, dict) else {}
        source = "".join(cell.get("source") or "").encode("utf-8", "replace").decode()
        kind = "code" if cell.get("cell_type") == "code" else "markdown"
        return cls(
            kind,
            _plain(source),
            cell.get("id"),
            marks.get("grade_id"),
            marks.get("schema_version"),
            _pictures(cell),
        )


def _pictures(cell: dict[str, Any]) -> dict[str, dict[str, str]]:
    """Pasted PNG and JPEG images, such as a photograph of a derivation."""
    return {
        name: {kind: data}
        for name, forms in (cell.get("attachments") or {}).items()
        for kind in ("image/png", "image/jpeg")
        if re.fullmatch(r"[A-Za-z0-9+/=]+", data := "".join(forms.get(kind, "")).replace("\n", ""))
    }


@dataclass(frozen=True)
class Rebuilt:
    notebook: NotebookNode
    repairs: list[str]
    worked: int  # answers that differ from the released ones

    @property
    def digest(self) -> str:
        return digest([(cell.source, cell.get("attachments")) for cell in self.notebook.cells], self.repairs)


def rebuild(released: NotebookNode, cells: list[Cell]) -> Rebuilt:
    originals = released.cells
    places = _places(originals, cells)
    tasks = [i for i, cell in enumerate(originals) if utils.is_solution(cell) and cell.cell_type == "code"]
    wanted = {name for i in tasks for name in defined_names(originals[i].source)}
    if not set(tasks) & set(places) and not any(defined_names(cell.source) & wanted for cell in cells):
        raise Unreadable("it holds none of this assignment's tasks; is it another assignment, or a lesson?")

    answers: dict[int, list[Cell]] = defaultdict(list)
    own: dict[int, list[Cell]] = defaultdict(list)  # by the released cell that they follow
    repairs, seen, anchor = [], set(), -1
    for cell, place in zip(cells, places):
        if place is None:
            own[anchor].append(cell)
            continue
        original = originals[place]
        marked, untouched = "nbgrader" in original.metadata, cell.source == _plain(original.source)
        if marked and place in seen:
            repairs.append("A cell of the assignment was duplicated.")
        if marked and (cell.grade_id, cell.schema) != (
            original.id,
            original.metadata.nbgrader.schema_version,
        ):
            repairs.append("Cell metadata was missing or damaged.")
        if checked_task(original) and max(i for i in tasks if i < place) not in seen:
            repairs.append("A check cell was moved above its answer.")
        elif place not in seen:
            anchor = place
        seen.add(place)
        if untouched:
            continue
        if not utils.is_solution(original) and (marked or original.cell_type != "code"):
            repairs += ["A set-up or check cell was edited."] * marked
            own[place - 1 if checked_task(original) else place].append(_addition(original, cell))
        elif is_written(original) or not answers[place]:
            repairs += ["An answer cell's type was changed."] * (cell.kind != original.cell_type)
            answers[place].append(cell)
        else:
            own[anchor].append(cell)
    if any("nbgrader" in cell.metadata and i not in seen for i, cell in enumerate(originals)):
        repairs.append("A cell of the assignment was deleted.")
    return _assemble(released, answers, own, list(dict.fromkeys(repairs)), wanted)


def _places(originals: list[NotebookNode], cells: list[Cell]) -> list[int | None]:
    """The released cell that each is a version of: by its mark, its id, its text, or what it defines."""
    ids = [original.id for original in originals]
    texts = [_plain(original.source) for original in originals]
    places: list[int | None] = []
    for cell in cells:
        named = [ids.index(name) for name in (cell.grade_id, cell.id) if name in ids]
        same = [i for i, text in enumerate(texts) if text == cell.source]
        places.append(next(iter(named + [i for i in same if i not in places] + same), None))
    for i, original in enumerate(originals):
        if utils.is_solution(original) and i not in places and (names := defined_names(original.source)):
            for k, cell in enumerate(cells):
                if places[k] is None and cell.kind == "code" and defined_names(cell.source) & names:
                    places[k] = i
                    break
    return places


def _addition(original: NotebookNode, cell: Cell) -> Cell:
    """What a student put into a cell that was not theirs to change."""
    if original.cell_type == "code":
        return replace(cell, source=CHECK_CALL.sub("", cell.source))
    given = set(_plain(original.source).splitlines())
    return replace(cell, source="\n".join(line for line in cell.source.splitlines() if line not in given))


def _assemble(
    released: NotebookNode,
    answers: dict[int, list[Cell]],
    own: dict[int, list[Cell]],
    repairs: list[str],
    wanted: set[str],
) -> Rebuilt:
    notebook = NotebookNode(released | {"cells": [], "metadata": deepcopy(released.metadata)})
    for i, original in enumerate(released.cells):
        if is_written(original):  # words just above or below the answer cell belong to the answer
            near = [[cell for cell in own[k] if cell.kind == "markdown" and cell.source] for k in (i - 1, i)]
            answers[i] = [*near[0], *answers[i], *near[1]]
            for k in (i - 1, i):
                own[k] = [cell for cell in own[k] if cell.kind != "markdown"]
    worked = sum(map(bool, answers.values()))
    for i in range(-1, len(released.cells)):
        if i >= 0:
            notebook.cells.append(_filled(deepcopy(released.cells[i]), answers[i]))
        for k, cell in enumerate(own[i]):
            if cell.source.strip():
                new = v4.new_code_cell if cell.kind == "code" else v4.new_markdown_cell
                notebook.cells.append(_filled(new(id=f"own-{i + 1}-{k}"), [cell]))
    elsewhere = {
        name for cells in own.values() for cell in cells for name in defined_names(cell.source)
    } & wanted
    return Rebuilt(notebook, repairs, max(worked, len(elsewhere)))


def _filled(target: NotebookNode, cells: list[Cell]) -> NotebookNode:
    if cells:
        target.source = "\n\n".join(cell.source for cell in cells)
    if cells and target.cell_type == "markdown":
        # Formgrader shows markdown as it is, so no tag may open there. Feedback shows the true text.
        target.metadata.written = target.source
        target.source = re.sub(r"<(?=[A-Za-z/!?])", "< ", target.source)
        if pictures := {name: picture for cell in cells for name, picture in cell.pictures.items()}:
            target.attachments = pictures
    return target
