"""Gives `nbgrader generate_feedback` and Formgrader the same feedback page as `bvlib grade`."""

from typing import Any

from nbconvert.exporters import Exporter
from nbformat import NotebookNode

from bvlib.course.grading.autograde import grader_for
from bvlib.course.reports.returns import feedback_page


class FeedbackExporter(Exporter):
    def from_notebook_node(self, nb: NotebookNode, resources: Any = None, **_: Any) -> tuple[Any, Any]:
        name, student = resources["nbgrader"]["assignment"], resources["nbgrader"]["student"]
        with grader_for(self.config, name, [student]) as grader:
            page = feedback_page(name, grader.record(student), grader.maxima, grader.graded_notebook(student))
        return page, resources | {"output_extension": ".html"}
