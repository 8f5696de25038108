"""Autograde many students: their code runs ahead on all cores, and nbgrader records each in turn."""

from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, suppress
from itertools import islice
from queue import SimpleQueue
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
from bvlib.course.layout import CourseError
from bvlib.course.sandbox.supervisor import Sandbox


class _RecordOne(Autograde):
    """Autograde for one notebook that has been run already. It looks for nothing, so any name will do."""

    def __init__(self, grader: Grader, student: str, notebook: NotebookNode, config: Config) -> None:
        super().__init__(CourseDirectory(config=config), config=config, force=True, pre_convert_hook=_ready)
        self.path = grader.assignment.folder("submitted", student) / grader.assignment.notebook
        self.notebook = notebook

    def init_notebooks(self) -> None:
        self.assignments = {str(self.path.parent): [str(self.path)]}

    def convert_single_notebook(self, notebook_filename: str) -> None:
        self._sanitizing = True
        resources = self.init_single_notebook_resources(notebook_filename)
        self._sanitizing = False
        self._init_preprocessors()
        self.write_single_notebook(*self.exporter.from_notebook_node(self.notebook, resources))


def _ready(**_: Any) -> None:
    """The assignment is registered once for the whole class."""


def pending(grader: Grader, config: Config, students: list[str], force: bool) -> list[str]:
    """Those whose present submission has no grade for the present assignment."""
    found = []
    with Gradebook(config.CourseDirectory.db_url) as book:
        for student in students:
            with suppress(Unreadable):
                stamp = grader.read(student).metadata.bvlib["stamp"]
                if force or not outcome(grader, book, student, stamp):
                    found.append(student)
    return found


def autograde(grader: Grader, config: Config, students: list[str], jobs: int) -> dict[str, str]:
    """Returns why nbgrader could not record a student, for any that it could not."""
    failures = {}
    with closing(_run_ahead(grader, config, students, min(jobs, len(students)))) as finished:
        for student, notebook in tqdm(
            finished, "Grading", len(students), unit="student", disable=not students
        ):
            try:
                run_converter(_RecordOne(grader, student, notebook, config))
            except CourseError as error:
                failures[student] = f"nbgrader could not record it: {error}"
    return failures


def _run_ahead(grader: Grader, config: Config, students: list[str], jobs: int) -> Any:
    idle: SimpleQueue[Sandbox] = SimpleQueue()

    def run(student: str) -> tuple[str, NotebookNode]:
        sandbox = idle.get()
        try:
            return student, grader.grade(grader.read(student), sandbox)
        finally:
            idle.put(sandbox)

    # The sandboxes close first, which is what stops the threads on an interrupt.
    with ThreadPoolExecutor(max(jobs, 1)) as pool, ExitStack() as stack:
        for _ in range(jobs):
            idle.put(stack.enter_context(Sandbox(config=config)))
        waiting: Iterator[str] = iter(students)
        running: set[Future[tuple[str, NotebookNode]]] = set()
        # Only a few at a time, so that memory does not grow with the class.
        while running := running | {pool.submit(run, s) for s in islice(waiting, 2 * jobs - len(running))}:
            done, running = wait(running, return_when=FIRST_COMPLETED)
            yield from (future.result() for future in done)
