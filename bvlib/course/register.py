"""Record an assignment's cells in the gradebook, also when work has already been graded."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from nbformat import NotebookNode
from nbgrader.api import Base, Comment, Grade, Gradebook, MissingEntry
from nbgrader.dbutil import ALEMBIC_DIR
from nbgrader.preprocessors import SaveCells
from sqlalchemy import create_engine, make_url
from traitlets import Bool
from traitlets.config import Config

from bvlib.course.cells import CHECK_CALL
from bvlib.course.errors import CourseError
from bvlib.course.history import present, release_id, remember
from bvlib.course.layout import Assignment, Course


class RegisterCells(SaveCells):
    """nbgrader refuses to add or remove a task once there are submissions. This keeps their marks and does."""

    record = Bool(True, config=True, help="Set to False to stamp the notebook with its release, and no more.")

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        nb.metadata["bvlib"] = {"release": release_id(nb)}
        if not self.record:
            return nb, resources
        course = Course.at(self.config.CourseDirectory.root)
        remember(course.assignment(resources["nbgrader"]["assignment"]), nb)
        return super().preprocess(nb, resources)

    def _create_notebook(self, nb: NotebookNode) -> None:
        try:
            notebook = self.gradebook.find_notebook(self.notebook_id, self.assignment_id)
        except MissingEntry:
            notebook = None
        if notebook and notebook.submissions:
            self._reshape(notebook)
        super()._create_notebook(nb)

    def _reshape(self, notebook: Any) -> None:
        book, where = self.gradebook, (self.notebook_id, self.assignment_id)
        names = _task_names(notebook)
        for cell in (*notebook.grade_cells, *notebook.source_cells):
            cell.name = names.get(cell.name, cell.name)
        kinds = [
            (notebook.grade_cells, self.new_grade_cells, book.add_grade_cell, Grade),
            (notebook.solution_cells, self.new_solution_cells, book.add_solution_cell, Comment),
            (notebook.source_cells, self.new_source_cells, book.add_source_cell, None),
        ]
        gone = [cell for old, new, *_ in kinds for cell in old if cell.name not in new]
        _refuse_to_drop_marks(gone)
        rows = [row for cell in gone for row in _rows(cell)]
        added = [(new, set(new) - {cell.name for cell in old}, add, kind) for old, new, add, kind in kinds]
        for entry in (*rows, *gone):
            book.db.delete(entry)
        for new, lacking, add, kind in added:
            for name in lacking:
                cell = add(name, *where, **new[name])
                if kind:
                    book.db.add_all([kind(cell_id=cell.id, notebook=each) for each in notebook.submissions])
        book.db.commit()


def _task_names(notebook: Any) -> dict[str, str]:
    """By its id in the gradebook, each check cell's task. Version 1 kept whatever id the author gave."""
    calls = {cell.name: CHECK_CALL.fullmatch((cell.source or "").strip()) for cell in notebook.source_cells}
    return {cell.name: call[1] for cell in notebook.grade_cells if (call := calls.get(cell.name))}


def _rows(cell: Any) -> list[Any]:
    return [*getattr(cell, "grades", ()), *getattr(cell, "comments", ())]


def _is_marked(row: Any) -> bool:
    return row.manual_score is not None if isinstance(row, Grade) else bool(row.manual_comment)


def _refuse_to_drop_marks(cells: list[Any]) -> None:
    for cell in cells:
        if marked := list(filter(_is_marked, _rows(cell))):
            raise CourseError(
                f"The cell {cell.name} is gone from {cell.notebook.name}, but has a manual mark or comment for "
                f"{', '.join(row.student.id for row in marked)}. Put the cell back, or clear those in Formgrader."
            )


def require_marks_kept(assignment: Assignment, notebook: NotebookNode, db_url: str) -> None:
    """Would registering this notebook be refused? It changes nothing."""
    _create_gradebook(db_url)
    with Gradebook(db_url) as book, suppress(MissingEntry):
        known = book.find_notebook(assignment.name, assignment.name)
        ids, names = {cell.id for cell in notebook.cells}, _task_names(known)
        cells = (*known.grade_cells, *known.solution_cells)
        _refuse_to_drop_marks([cell for cell in cells if names.get(cell.name, cell.name) not in ids])


def _create_gradebook(db_url: str) -> None:
    """As nbgrader would, but whole or not at all, and without the two seconds of starting `alembic`."""
    url = make_url(db_url)
    if url.drivername == "sqlite" and url.database and not Path(url.database).exists():
        engine = create_engine(url.set(database=f"{url.database}.partial"))
        with engine.begin() as connection:
            Base.metadata.create_all(connection)
            MigrationContext.configure(connection).stamp(ScriptDirectory(ALEMBIC_DIR), "head")
        engine.dispose()
        Path(f"{url.database}.partial").replace(url.database)


def register(assignment: Assignment, db_url: str) -> None:
    """Bring the gradebook in line with exercises/, which a fresh clone has without it."""
    released = present(assignment)
    remember(assignment, released)
    _create_gradebook(db_url)
    with Gradebook(db_url) as book:
        known = book.update_or_create_assignment(assignment.name)
        recorded = {cell.name: cell.checksum for each in known.notebooks for cell in each.source_cells}
    marks = [cell.metadata.nbgrader for cell in released.cells if "nbgrader" in cell.metadata]
    if recorded != {mark.grade_id: mark.checksum for mark in marks}:
        where = {"notebook": assignment.name, "assignment": assignment.name, "db_url": db_url}
        config = Config({"CourseDirectory": {"root": str(assignment.course.root)}})
        RegisterCells(config=config).preprocess(released, {"nbgrader": where})
