"""From what the instructor has to what they must upload."""

import json
from collections import Counter
from pathlib import Path

from nbgrader.api import Gradebook

from bvlib.course.grading import batch
from bvlib.course.grading.autograde import Grader
from bvlib.course.grading.feedback import feedback_page
from bvlib.course.grading.intake import Intake, take_in
from bvlib.course.grading.options import Options
from bvlib.course.grading.records import Record, maximum_points, record_of
from bvlib.course.grading.report import class_report
from bvlib.course.grading.roster import Roster
from bvlib.course.grading.sheets import write_grades
from bvlib.course.layout import Assignment, CourseError, read_json, write_whole
from bvlib.course.register import register
from bvlib.course.sandbox.workers import Workers


def grade_class(assignment: Assignment, options: Options, workers: Workers, folder: Path) -> str:
    course, config = assignment.course, workers.config
    roster = Roster(options.roster, assignment.name, options.column) if options.roster else None
    grader = Grader(assignment, config)
    if options.source and not options.source.resolve().is_relative_to(course.grading / "submitted"):
        intake = take_in(assignment, grader.released, options.source)
    elif not (intake := Intake(course.students(assignment.name))).students:
        raise CourseError(f"Nothing has been handed in for {assignment.name} yet. Give a folder or a zip.")
    # A second download, of late work say, adds to the class and does not replace it.
    students = sorted({*intake.students, *read_json(folder / ".class.json").get("students", [])})
    write_whole(folder / ".class.json", json.dumps({"students": students}))

    register(assignment, config.CourseDirectory.db_url)
    with Gradebook(config.CourseDirectory.db_url, config.CourseDirectory.course_id) as book:
        pending = batch.pending(grader, book, students, options.force)
        failures = batch.autograde(grader, book, workers, pending)
        book.db.expire_all()  # nbgrader wrote the scores on connections of its own
        records = [record_of(grader, book, student, failures.get(student, "")) for student in students]
    written, notes = _write(grader, records, folder, roster, intake.strays)
    return _summary(records, len(pending), written, notes)


def _write(
    grader: Grader, records: list[Record], folder: Path, roster: Roster | None, notes: list[str]
) -> tuple[list[Path], list[str]]:
    maxima, written = (
        maximum_points(grader),
        [folder / name for name in ("grades.csv", "report.html", "feedback")],
    )
    for record in records:
        if record.status != "missing":
            write_whole(folder / "feedback" / f"{record.student}.html", feedback_page(grader, record))
    if roster:
        filled = roster.fill(records, sum(maxima.values()))
        written.append(folder / f"{roster.path.stem}-graded{roster.path.suffix}")
        write_whole(written[-1], filled.data)
        records += [Record(name, "missing") for name in filled.absent]
        notes = notes + filled.notes
    write_grades(written[0], records, maxima)
    write_whole(written[1], class_report(grader.assignment.name, records, maxima, notes))
    return written, notes


def _summary(records: list[Record], ran: int, written: list[Path], notes: list[str]) -> str:
    statuses = ", ".join(f"{count} {status}" for status, count in Counter(r.status for r in records).items())
    lines = [f"{statuses}. Ran {ran} that {'was' if ran == 1 else 'were'} new or changed.", *notes]
    lines += [
        f"{record.student} ({record.status}): {' '.join(record.notes)}" for record in records if record.notes
    ]
    if unmarked := sum(None in record.points.values() for record in records):
        lines.append(
            f"Written answers still to mark: {unmarked}. "
            "They count 0 until you mark them in Formgrader and run this again."
        )
    lines += [f"Wrote {path}" for path in written]
    # Students choose their files' names, so those must not steer the terminal.
    return "\n".join("".join(letter if letter.isprintable() else " " for letter in line) for line in lines)
