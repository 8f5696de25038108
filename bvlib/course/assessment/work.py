"""Find a student's own work in their notebook, by comparing it with the release that they were given."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace

from nbformat import NotebookNode
from nbgrader import utils

from bvlib.course.cells import CHECK_CALL, checked_task, defined_names, is_written
from bvlib.course.history import Releases
from bvlib.course.intake.files import Unreadable
from bvlib.course.intake.notebook import Cell, Notebook, plain

ESSAY_WORDS = 25  # so many, anywhere in a notebook whose written answer is blank, may be that answer


class OtherWork(Unreadable):
    """A sound notebook, but not of this assignment."""


@dataclass
class Work:
    release: str
    originals: list[NotebookNode]  # that release's cells, by whose places the rest is filed
    answers: dict[int, list[Cell]] = field(default_factory=lambda: defaultdict(list))
    own: dict[int, list[Cell]] = field(default_factory=lambda: defaultdict(list))  # after that place
    repairs: list[str] = field(default_factory=list)
    saved: dict[str, list[list[str]]] = field(default_factory=dict)  # each cell's outputs, by its code
    worked: int = 0  # answers that differ from the released ones

    def repair(self, damage: str) -> None:
        if damage not in self.repairs:
            self.repairs.append(damage)


def find_work(notebook: Notebook, releases: Releases) -> Work:
    release = notebook.release if notebook.release in releases else _likeliest(notebook.cells, releases)
    originals, cells = releases[release].cells, notebook.cells
    places = _places(originals, cells)
    wanted = set(filter(None, map(checked_task, originals)))
    questions = [i for i, cell in enumerate(originals) if utils.is_solution(cell)]
    tasks = [i for i in questions if defined_names(originals[i].source) & wanted]
    if not set(tasks) & set(places) and not any(defined_names(cell.source) & wanted for cell in cells):
        raise OtherWork("it holds none of this assignment's tasks; is it another assignment, or a lesson?")

    work, seen, anchor = Work(release, originals), set(), -1
    work.saved = {cell.source: cell.saved for cell in cells if cell.saved}
    for cell, place in zip(cells, places):
        if place is None:
            work.own[anchor].append(cell)
            continue
        original = originals[place]
        marked = "nbgrader" in original.metadata
        if marked and place in seen:
            work.repair("A cell of the assignment was duplicated.")
        if marked and (
            cell.grade_id != original.id or cell.schema != original.metadata.nbgrader.schema_version
        ):
            work.repair("Cell metadata was missing or damaged.")
        if checked_task(original) and max(i for i in tasks if i < place) not in seen:
            work.repair("A check cell was moved above its answer.")
        elif place not in seen:
            anchor = place
        seen.add(place)
        if cell.source != plain(original.source):
            _file_change(work, cell, place, anchor)
    if any("nbgrader" in cell.metadata and i not in seen for i, cell in enumerate(originals)):
        work.repair("A cell of the assignment was deleted.")

    _gather_essays(work)
    elsewhere = {name for own in work.own.values() for cell in own for name in defined_names(cell.source)}
    work.worked = max(sum(bool(work.answers[i]) for i in questions), len(elsewhere & wanted))
    return work


def _file_change(work: Work, cell: Cell, place: int, anchor: int) -> None:
    """Their version of the released cell at `place`: an answer, or something to keep beside that cell."""
    original = work.originals[place]
    marked = "nbgrader" in original.metadata
    if not utils.is_solution(original) and (marked or original.cell_type != "code"):
        if marked:
            work.repair("A set-up or check cell was edited.")
        work.own[place - 1 if checked_task(original) else place].append(_addition(original, cell))
    elif is_written(original) or not work.answers[place]:
        if cell.kind != original.cell_type:
            work.repair("An answer cell's type was changed.")
        work.answers[place].append(cell)
    else:
        work.own[anchor].append(cell)


def _likeliest(cells: list[Cell], releases: Releases) -> str:
    """For a notebook that does not say: the release with most cells that it has, and fewest that it lacks."""
    texts = {cell.source for cell in cells}
    ids = [name for cell in cells for name in (cell.id, cell.grade_id)]

    def likeness(release: str) -> int:
        originals = releases[release].cells
        has = [c.id in ids if utils.is_solution(c) else plain(c.source) in texts for c in originals]
        untouched = sum(utils.is_solution(cell) and plain(cell.source) in texts for cell in originals)
        return has.count(True) - has.count(False) + untouched

    return max(releases, key=likeness)


def _places(originals: list[NotebookNode], cells: list[Cell]) -> list[int | None]:
    """The released cell that each is a version of: by its mark, its id, its text, or what it defines."""
    ids = [original.id for original in originals]
    texts = [plain(original.source) for original in originals]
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
    given = set(plain(original.source).splitlines())
    return replace(cell, source="\n".join(line for line in cell.source.splitlines() if line not in given))


def _gather_essays(work: Work) -> None:
    """Words just above a written answer's cell, or anywhere below it before the next question, belong to it."""
    questions = [i for i, cell in enumerate(work.originals) if utils.is_solution(cell)]
    written = [i for i in questions if is_written(work.originals[i])]
    for i in written:
        end = next((k - 1 for k in questions if k > i), len(work.originals))
        below = [cell for k in range(i, end) for cell in _take_words(work, k, 1)]
        work.answers[i] = [*_take_words(work, i - 1, 1), *work.answers[i], *below]
    for i in written:
        if not work.answers[i]:
            anywhere = range(-1, len(work.originals))
            work.answers[i] = [cell for k in anywhere for cell in _take_words(work, k, ESSAY_WORDS)]


def _take_words(work: Work, place: int, least: int) -> list[Cell]:
    """The prose in and after that released cell. Markdown moves; code is copied, for it may do something too."""
    edits = [] if place < 0 or utils.is_solution(work.originals[place]) else work.answers[place]
    given = set(plain(work.originals[place].source).splitlines()) if edits else set()
    found = []
    for cell in [*edits, *work.own[place]]:
        words = cell.source if cell.kind == "markdown" else _prose_in_code(cell.source, given)
        if len(words.split()) >= least:
            found.append(replace(cell, kind="markdown", source=words))
            if cell.kind == "markdown" and cell in work.own[place]:
                work.own[place].remove(cell)
    return found


def _prose_in_code(source: str, given: set[str]) -> str:
    """The text of a code cell that holds only comments, or sentences typed in by mistake."""
    lines = [line.strip() for line in source.splitlines() if line not in given]
    text = "\n".join(line.lstrip("# ") for line in lines).strip("\"'\n ")
    words = [bool(re.fullmatch(r"\(?[^\W\d_]+[-'’]?[^\W\d_]*\W{0,2}", word)) for word in text.split()]
    only_comments = all(line.startswith("#") for line in lines if line)
    is_wordy = len(words) >= 8 and sum(words) > 0.8 * len(words)
    sentences = is_wordy and not re.search(r"(?m)^(def|import) ", text)
    return text if only_comments or sentences else ""
