"""From what the instructor has to what they must upload: record the download, then derive the rest."""

from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from bvlib.course.assessment.assessor import Assessment
from bvlib.course.assessment.choice import WORK
from bvlib.course.assessment.outcome import Outcome
from bvlib.course.errors import CourseError
from bvlib.course.grading.grader import Grader
from bvlib.course.grading.options import Options
from bvlib.course.intake.attempt import Attempt
from bvlib.course.intake.download import Clues, Download, sort_out
from bvlib.course.intake.files import opened
from bvlib.course.intake.roster import Sheet
from bvlib.course.layout import Assignment
from bvlib.course.reports.outputs import ResultsFolder
from bvlib.course.sandbox.supervisor import Sandbox
from bvlib.course.sandbox.workers import Workers


def grade_class(assignment: Assignment, options: Options, workers: Workers, folder: Path) -> str:
    sheet = Sheet(options.roster, assignment.name, options.column) if options.roster else None
    with Grader(assignment, workers.config) as grader:
        download, added, submitted = Download(""), True, assignment.course.grading / "submitted"
        if options.source and not options.source.resolve().is_relative_to(submitted):
            download, added = _take_in(grader, options.source, options, sheet)
        else:
            grader.catch_up(assignment.course.students(assignment.name))
        # Someone whose only download has been withdrawn still has an entry, which must be emptied.
        everyone = sorted({*grader.ledger.students(), *grader.gradebook.students()})
        if not everyone:
            raise CourseError(
                f"Nothing has been handed in for {assignment.name} yet. Give a folder or a zip."
            )
        ran = _assess(grader, everyone, options, workers)
        records = [grader.record(student, options.allow_lower) for student in grader.ledger.students()]
        notes = download.strays + _passed_over(grader, download.attempts)
        news = [] if added else [f"{download.name} holds nothing new."]
        results = ResultsFolder(
            assignment, folder, records, grader.ledger.attempts, grader.maxima, notes, news
        )
        return results.write(grader.graded_notebook, sheet, options.count_unmarked, ran)


def _take_in(grader: Grader, source: Path, options: Options, sheet: Sheet | None) -> tuple[Download, bool]:
    """The download, and whether any of it was new. If it is refused, nothing changes."""
    assignment, ledger = grader.assignment, grader.ledger
    roster = sheet.known_names() if sheet else set()
    seen = {student.casefold() for student in (*ledger.students(), *assignment.course.students())}
    clues = Clues(options.lms, [options.title] if options.title else ledger.titles, roster | seen, roster)
    with opened(source) as files:
        download = sort_out(source, files, assignment, clues)
        if not options.take:
            _refuse_other_work(grader, download)
        grader.catch_up(assignment.course.students(assignment.name))
        download.attempts = [
            replace(ledger.recognised(attempt), taken=options.take) for attempt in download.attempts
        ]
        return download, ledger.add(download)


def _refuse_other_work(grader: Grader, download: Download) -> None:
    recorded = {attempt.id for attempts in grader.ledger.attempts.values() for attempt in attempts}
    ours, others = 0, []
    for attempt in download.attempts:
        if attempt.id in recorded or (reading := grader.assessor.read(attempt)).notebooks:
            ours += 1
        elif reading.is_other_work:
            others.append(reading)
        if 2 * ours >= len(download.attempts):
            return
    if len(others) > ours:
        raise CourseError(
            f"{download.name} looks like another assignment's: {len(others)} of its {len(download.attempts)} "
            f"submissions hold none of {grader.assignment.name}'s tasks, such as {others[0].failures[0][0].path}. "
            "Nothing was changed. To take it all the same, pass --take."
        )


def _assess(grader: Grader, students: list[str], options: Options, workers: Workers) -> int:
    """Bring each outcome up to date. Returns how many had to run."""
    known = {
        student: Outcome() if options.force else grader.reusable(student, options.allow_lower)
        for student in students
    }
    pending = [student for student in students if not grader.is_current(student, known[student])]

    def assess(student: str, sandbox: Sandbox) -> tuple[str, Assessment]:
        return student, grader.assessor.assess(grader.ledger.attempts[student], sandbox, known[student])

    ran = 0
    assessed = workers.map(assess, pending)
    for student, found in tqdm(assessed, "Grading", len(pending), unit="student", disable=not pending):
        grader.store(student, found, options.allow_lower)
        if found.notebook:
            ran += 1
    return ran


def _passed_over(grader: Grader, given: list[Attempt]) -> list[str]:
    """Those for whom this download holds only work that a later attempt has replaced."""
    ids, older = {(attempt.owner.student, attempt.id) for attempt in given}, []
    for student in sorted({student for student, _ in ids}):
        attempts = grader.ledger.attempts[student]
        if len(attempts) < 2:
            continue
        outcome = grader.gradebook.entry(student).outcome
        if (student, outcome.attempt) not in ids:
            in_this_download = [attempt for attempt in attempts if (student, attempt.id) in ids]
            reading = grader.assessor.read(in_this_download[-1])
            if reading.worth == WORK and outcome.content not in reading.contents:
                older.append(student)
    note = f"Other work than this download's stands, as the later, for: {'; '.join(older)}."
    return [f"{note} To use this, pass --take."] if older else []
