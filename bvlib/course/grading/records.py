"""What is known about one student's submission, gathered from the gradebook and the graded notebook."""

from dataclasses import dataclass, field
from typing import Any

from nbgrader import utils
from nbgrader.api import Gradebook, MissingEntry

from bvlib.course.grading.autograde import Grader
from bvlib.course.grading.intake import RECEIPT
from bvlib.course.grading.rebuild import Unreadable
from bvlib.course.layout import read_json


@dataclass
class Record:
    student: str
    status: str  # graded, repaired, incomplete, unreadable or missing
    score: float | None = None
    points: dict[str, float | None] = field(default_factory=dict)  # None until a person marks it
    comments: dict[str, str] = field(default_factory=dict)
    verdicts: dict[str, dict[str, str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)  # why a person should look
    repairs: list[str] = field(default_factory=list)
    blank: list[str] = field(default_factory=list)  # answer cells that are as released
    penalty: float = 0
    late: bool = False
    identity: dict[str, Any] = field(default_factory=dict)  # system, id and name, as the download had them


def maximum_points(grader: Grader) -> dict[str, float]:
    graded = [cell for cell in grader.released.cells if utils.is_grade(cell)]
    return {cell.id: float(cell.metadata.nbgrader.points) for cell in graded}


def graded_notebook(grader: Grader, student: str) -> dict[str, Any]:
    return read_json(grader.assignment.folder("autograded", student) / grader.assignment.notebook)


def outcome(grader: Grader, book: Gradebook, student: str, stamp: str) -> tuple[Any, dict[str, Any]] | None:
    """The gradebook's entry and our own findings, if this very version has been graded to the end."""
    found = graded_notebook(grader, student).get("metadata", {}).get("bvlib", {})
    try:
        entry = book.find_submission_notebook(grader.assignment.name, grader.assignment.name, student)
    except MissingEntry:
        return None
    return (entry, found) if found.get("stamp") == stamp and "verdicts" in found else None


def record_of(grader: Grader, book: Gradebook, student: str, failure: str = "") -> Record:
    folder = grader.assignment.folder("submitted", student)
    receipt = read_json(folder / RECEIPT)
    record = Record(
        student,
        "unreadable",
        notes=receipt.get("notes", []),
        late=receipt.get("late", False),
        identity=receipt,
    )
    if not any(folder.glob("[!.]*")):
        record.status, record.notes = (
            ("unreadable", [receipt["cause"]]) if receipt.get("cause") else ("missing", [])
        )
        return record
    try:
        current = grader.read(student).metadata.bvlib
    except Unreadable as error:
        record.notes.append(str(error))
        return record
    if not (done := outcome(grader, book, student, current["stamp"])):
        record.notes.append(failure or "This version has not been graded yet.")
        return record
    entry, found = done
    record.status = "incomplete" if found["limits"] else "repaired" if found["repairs"] else "graded"
    record.verdicts, record.repairs = found["verdicts"], found["repairs"]
    record.notes += current["notes"] + found["limits"]
    if all(verdict["kind"] == "unanswered" for verdict in record.verdicts.values()):
        record.notes.append("No task is answered. It may be the wrong file, or one that was not saved.")
    for grade in entry.grades:
        unmarked = grade.auto_score is None and grade.manual_score is None
        record.points[grade.name] = None if unmarked else grade.score
        if (
            grade.needs_manual_grade
            and grade.manual_score is not None
            and grade.auto_score != grade.manual_score
        ):
            record.notes.append(f"{grade.name} was marked before the latest regrading. The mark is kept.")
    record.comments = {
        comment.name: comment.manual_comment for comment in entry.comments if comment.manual_comment
    }
    record.blank = [comment.name for comment in entry.comments if comment.auto_comment]
    record.penalty = entry.late_submission_penalty or 0
    record.late |= entry.assignment.total_seconds_late > 0
    record.score = round(sum(points or 0 for points in record.points.values()) - record.penalty, 6)
    return record
