"""The parts that nbgrader_config.py plugs into nbgrader's Autograde, for Formgrader and `nbgrader autograde`."""

import atexit
import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import nbformat
from nbconvert.exporters import NotebookExporter
from nbformat import NotebookNode
from nbgrader.preprocessors import NbGraderPreprocessor
from traitlets.config import Config

from bvlib.course.assessment.outcome import Outcome
from bvlib.course.errors import CourseError
from bvlib.course.grading.grader import Grader
from bvlib.course.layout import Course
from bvlib.course.sandbox.supervisor import Sandbox


@contextmanager
def grader_for(config: Config, name: str, students: list[str]) -> Iterator[Grader]:
    course = Course.at(config.CourseDirectory.root)
    with course.lock(), Grader(course.assignment(name), config) as grader:
        grader.catch_up(students)
        yield grader


def prepare(assignment: str, student: str, notebooks: list[str]) -> None:
    """Autograde's pre_convert_hook: whatever the student's files are called, one notebook is graded."""
    folder = Path(notebooks[0]).parent
    notebooks[:] = [str(folder / f"{folder.name}.ipynb")]
    config = Course.at(Path.cwd()).config()  # nbgrader works from the course's root
    with grader_for(config, folder.name, [folder.parent.name]):
        pass  # before nbgrader writes over the time of the submission that was marked


class ReadSubmission(NotebookExporter):
    """Autograde's exporter. A student's file may be damaged in any way, so nbgrader is not let open it."""

    def from_filename(self, filename: str, resources: Any = None, **options: Any) -> tuple[Any, Any]:
        return self.from_notebook_node(nbformat.v4.new_notebook(), resources, **options)


class RunAndJudge(NbGraderPreprocessor):
    """Stands in for nbgrader's Execute, and records the grades as `bvlib grade` does."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        student = resources["nbgrader"]["student"]
        with grader_for(self.config, resources["nbgrader"]["assignment"], [student]) as grader:
            sandbox = _warm_sandbox(json.dumps(Sandbox.settings(self.config)))
            found = grader.assessor.assess(grader.ledger.attempts[student], sandbox, Outcome())
            grader.store(student, found)
        if not found.notebook:
            raise CourseError(found.outcome.cause)
        return nbformat.from_dict(found.notebook), resources


@cache
def _warm_sandbox(settings: str) -> Sandbox:
    sandbox = Sandbox(**json.loads(settings)).__enter__()
    atexit.register(sandbox.__exit__)
    return sandbox
