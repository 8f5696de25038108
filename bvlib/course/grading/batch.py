"""Autograde many students: their code runs ahead on all cores, and nbgrader records each in turn."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbgrader.api import Gradebook
from nbgrader.converters import Autograde
from nbgrader.coursedir import CourseDirectory
from tqdm import tqdm
from traitlets.config import Config

from bvlib.course.grading.autograde import Grader
from bvlib.course.grading.converter import run_converter
from bvlib.course.grading.rebuild import Unreadable
from bvlib.course.grading.records import outcome
from bvlib.course.layout import CourseError, write_whole
from bvlib.course.sandbox.workers import Workers


class _RecordOne(Autograde):
    """Autograde for one notebook that has been run already. It looks for nothing, so any name will do."""

    def __init__(
        self, grader: Grader, student: str, notebook: NotebookNode, config: Config, book: Gradebook
    ) -> None:
        super().__init__(CourseDirectory(config=config), config=config, force=True, pre_convert_hook=_ready)
        self.path = grader.assignment.folder("submitted", student) / grader.assignment.notebook
        self.notebook, self.book = notebook, book

    def init_notebooks(self) -> None:
        self.assignments = {str(self.path.parent): [str(self.path)]}

    def init_assignment(self, assignment_id: str, student_id: str) -> None:
        """The rows that nbgrader would make, on the class's one connection where it opens five for each."""
        timestamp = self.coursedir.get_existing_timestamp(str(self.path.parent))
        self.book.update_or_create_student(student_id)
        self.book.update_or_create_submission(assignment_id, student_id, timestamp=timestamp)
        for path in self.path.parent.glob("*.txt"):  # the exchange needs these to return feedback
            write_whole(Path(self._format_dest(assignment_id, student_id), path.name), path.read_bytes())

    def convert_single_notebook(self, notebook_filename: str) -> None:
        self._sanitizing = True  # which tells nbgrader that the name is of a submitted file
        resources = self.init_single_notebook_resources(notebook_filename)
        self._sanitizing = False
        self._init_preprocessors()
        self.exporter.optimistic_validation = True  # once, not after each preprocessor
        self.write_single_notebook(*self.exporter.from_notebook_node(self.notebook, resources))


def _ready(**_: Any) -> None:
    """The assignment is registered once for the whole class."""


def pending(grader: Grader, book: Gradebook, students: list[str], force: bool) -> list[str]:
    """Those whose present submission has no grade for the present assignment."""
    found = []
    for student in students:
        with suppress(Unreadable):
            stamp = grader.read(student).metadata.bvlib["stamp"]
            if force or not outcome(grader, book, student, stamp):
                found.append(student)
    return found


def autograde(grader: Grader, book: Gradebook, workers: Workers, students: list[str]) -> dict[str, str]:
    """Returns why nbgrader could not record a student, for any that it could not."""
    failures = {}
    finished = workers.map(
        lambda student, sandbox: (student, grader.grade(grader.read(student), sandbox)), students
    )
    for student, notebook in tqdm(finished, "Grading", len(students), unit="student", disable=not students):
        try:
            run_converter(_RecordOne(grader, student, notebook, workers.config, book))
        except CourseError as error:
            book.db.rollback()
            failures[student] = f"nbgrader could not record it: {error}"
    return failures
