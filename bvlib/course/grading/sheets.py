"""Gives `nbgrader export` the same scores as `bvlib grade`."""

from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook
from nbgrader.plugins import ExportPlugin

from bvlib.course.errors import CourseError
from bvlib.course.grading.autograde import grader_for
from bvlib.course.layout import Course
from bvlib.course.reports.csv_files import as_csv
from bvlib.course.storage import write_whole


class ExportGrades(ExportPlugin):
    """All assignments in one sheet. Work that is missing or unreadable has no score, where nbgrader gives 0."""

    def export(self, gradebook: Gradebook) -> None:
        try:
            write_whole(Path(self.to or "grades.csv"), as_csv(self._rows(gradebook)))
        except CourseError as error:
            raise SystemExit(f"bvlib: {error}") from None

    def _rows(self, gradebook: Gradebook) -> list[list[Any]]:
        course = Course.at(self.config.CourseDirectory.root)
        everyone = {*(student.id for student in gradebook.students), *course.students()}
        students = self.student or sorted(everyone)
        rows: list[list[Any]] = [["assignment", "student_id", "status", "score", "max_score"]]
        for name in self.assignment or [known.name for known in gradebook.assignments if known.submissions]:
            with grader_for(self.config, name, students) as grader:
                rows += [[name, r.student, r.status, r.score, r.most] for r in map(grader.record, students)]
        return rows
