"""grades.csv, and the same scores for `nbgrader export`."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook
from nbgrader.plugins import ExportPlugin

from bvlib.course.grading.autograde import Grader
from bvlib.course.grading.records import Record, maximum_points, record_of
from bvlib.course.layout import Course, write_whole


def number(value: float | None) -> str:
    return "" if value is None else f"{round(value, 4):.10g}"


def _write(path: Path, rows: Iterable[list[Any]]) -> None:
    def cell(value: Any) -> str:
        if not isinstance(value, str):
            return number(value)
        return "'" + value if value.startswith(tuple("=+-@\t\r")) else value  # or a spreadsheet would run it

    csv.writer(text := io.StringIO()).writerows([cell(value) for value in row] for row in rows)
    write_whole(path, text.getvalue())


def write_grades(path: Path, records: list[Record], maxima: dict[str, float]) -> None:
    rows = [[r.student, r.status, r.score, sum(maxima.values()), *map(r.points.get, maxima)] for r in records]
    _write(path, [["student", "status", "score", "max_score", *maxima], *rows])


class ExportGrades(ExportPlugin):
    """All assignments in one sheet. Work that is missing or unreadable has no score, where nbgrader gives 0."""

    def export(self, gradebook: Gradebook) -> None:
        course = Course.at(self.config.CourseDirectory.root)
        students = self.student or sorted(
            {student.id for student in gradebook.students} | set(course.students())
        )
        rows: list[list[Any]] = [["assignment", "student_id", "status", "score", "max_score"]]
        for name in self.assignment or [known.name for known in gradebook.assignments if known.submissions]:
            grader = Grader(course.assignment(name), self.config)
            most = sum(maximum_points(grader).values())
            records = (record_of(grader, gradebook, student) for student in students)
            rows += [[name, record.student, record.status, record.score, most] for record in records]
        _write(Path(self.to or "grades.csv"), rows)
