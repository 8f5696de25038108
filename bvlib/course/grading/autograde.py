"""The parts that nbgrader_config.py plugs into nbgrader's Autograde. Every way of grading uses them."""

import atexit
from copy import deepcopy
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any

import nbformat
from nbconvert.exporters import NotebookExporter
from nbformat import NotebookNode
from nbgrader.preprocessors import NbGraderPreprocessor
from traitlets.config import Config

from bvlib.course.grading.examine import examine
from bvlib.course.grading.reading import choose, files_in_folder
from bvlib.course.keys import graded_keys
from bvlib.course.layout import Assignment, Course, digest
from bvlib.course.register import register
from bvlib.course.sandbox.supervisor import Sandbox


class Grader:
    """All that grading one assignment needs, loaded once."""

    def __init__(self, assignment: Assignment, config: Config) -> None:
        self.assignment = assignment
        self.practice = assignment.practice()
        self.released = nbformat.read(assignment.exercise / assignment.notebook, 4)
        self.keys = graded_keys(assignment)
        limits = Sandbox(config=config)
        self.stamp = digest(self.keys, assignment.source_digest(), limits.seconds, limits.megabytes)

    def read(self, student: str) -> NotebookNode:
        """The student's rebuilt notebook. Its stamp changes whenever its grade might."""
        folder = self.assignment.folder("submitted", student)
        choice = choose(files_in_folder(folder), self.released, self.assignment.name)
        handed_in = (folder / "timestamp.txt").read_text() if (folder / "timestamp.txt").is_file() else ""
        notebook = choice.rebuilt.notebook
        stamp = digest(self.stamp, choice.rebuilt.digest, handed_in)
        notebook.metadata.bvlib = {"stamp": stamp, "repairs": choice.rebuilt.repairs, "notes": choice.notes}
        return notebook

    def grade(self, notebook: NotebookNode, sandbox: Sandbox) -> NotebookNode:
        verdicts = examine(notebook, self.keys, self.practice, sandbox, self.assignment.exercise)
        notebook.metadata.bvlib["verdicts"] = {name: asdict(verdict) for name, verdict in verdicts.items()}
        return notebook


def prepare(assignment: str, student: str, notebooks: list[str]) -> None:
    """Autograde's pre_convert_hook: whatever the student's files are called, one notebook is graded."""
    folder = Path(notebooks[0]).parent
    notebooks[:] = [str(folder / f"{folder.name}.ipynb")]
    course = Course.at(Path.cwd())  # nbgrader works from the course's root
    register(course.assignment(folder.name), course.config().CourseDirectory.db_url)


def grader_for(config: Config, resources: Any) -> Grader:
    return Grader(
        Course.at(config.CourseDirectory.root).assignment(resources["nbgrader"]["assignment"]), config
    )


class ReadSubmission(NotebookExporter):
    """Autograde's exporter. On the first pass it gives the rebuilt notebook in place of the file."""

    def from_filename(self, filename: str, resources: Any = None, **options: Any) -> tuple[Any, Any]:
        if Path(filename).parents[2].name != "submitted":
            return super().from_filename(filename, resources, **options)
        notebook = grader_for(self.config, resources).read(resources["nbgrader"]["student"])
        return self.from_notebook_node(notebook, resources, **options)


@cache
def _warm_sandbox(seconds: float, megabytes: int, confined: bool, root: str) -> Sandbox:
    sandbox = Sandbox(seconds=seconds, megabytes=megabytes, confined=confined, hidden=[root]).__enter__()
    atexit.register(sandbox.__exit__)
    return sandbox


class RunAndJudge(NbGraderPreprocessor):
    """Stands in for nbgrader's Execute."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        if "verdicts" in nb.metadata.bvlib:  # `bvlib grade` has run it ahead, on another core
            return nb, resources
        wanted = Sandbox(config=self.config)
        sandbox = _warm_sandbox(
            wanted.seconds, wanted.megabytes, wanted.confined, self.config.CourseDirectory.root
        )
        return grader_for(self.config, resources).grade(deepcopy(nb), sandbox), resources
