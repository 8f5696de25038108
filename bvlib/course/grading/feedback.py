"""A student's feedback page: points, hints, comments, and their notebook as it was graded."""

from typing import Any

from nbconvert.exporters import Exporter
from nbformat import NotebookNode, v4
from nbgrader.api import Gradebook

from bvlib.course.grading.autograde import Grader, grader_for
from bvlib.course.grading.pages import render
from bvlib.course.grading.records import Record, graded_notebook, maximum_points, record_of


def feedback_page(grader: Grader, record: Record) -> str:
    cells = [] if record.score is None else v4.to_notebook(graded_notebook(grader, record.student)).cells
    return render(
        "feedback.html",
        name=grader.assignment.name,
        record=record,
        maxima=maximum_points(grader),
        cells=cells,
    )


class FeedbackExporter(Exporter):
    """Gives `nbgrader generate_feedback` and Formgrader the same page."""

    def from_notebook_node(self, nb: NotebookNode, resources: Any = None, **_: Any) -> tuple[Any, Any]:
        grader = grader_for(self.config, resources)
        with Gradebook(resources["nbgrader"]["db_url"]) as book:
            record = record_of(grader, book, resources["nbgrader"]["student"])
        return feedback_page(grader, record), resources | {"output_extension": ".html"}
