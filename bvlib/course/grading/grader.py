"""One assignment's ledger, gradebook and folders. `bvlib grade` and nbgrader's own commands all go through this."""

import json
import shutil
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cached_property
from importlib.util import find_spec
from typing import Any

from nbformat import NotebookNode
from nbgrader.preprocessors import AssignLatePenalties
from traitlets.config import Config

from bvlib.course.assessment import choice
from bvlib.course.assessment.assessor import Assessment, Assessor
from bvlib.course.assessment.outcome import Outcome
from bvlib.course.assessment.shown import printed
from bvlib.course.grading.gradebook import GradebookView
from bvlib.course.grading.scoring import Entry, Marks, record_of, settle
from bvlib.course.grading.version1 import entry_from_version1
from bvlib.course.intake import submitted
from bvlib.course.intake.attempt import utc
from bvlib.course.intake.ledger import BLIND, Ledger
from bvlib.course.intake.systems import FULL_NAMES
from bvlib.course.layout import Assignment
from bvlib.course.register import register
from bvlib.course.reports.record import Record
from bvlib.course.storage import read_json, write_whole


class Grader:
    """Use it in a `with` block, while holding the course's lock."""

    def __init__(self, assignment: Assignment, config: Config) -> None:
        self.assignment, self.config = assignment, config
        self.assessor, self.ledger = Assessor(assignment, config), Ledger(assignment)
        self.maxima = self.assessor.maxima

    def __enter__(self) -> "Grader":
        register(self.assignment, self.config.CourseDirectory.db_url)
        self.gradebook = GradebookView(self.assignment.name, self.config.CourseDirectory.db_url)
        return self

    def __exit__(self, *_: object) -> None:
        self.gradebook.close()

    def catch_up(self, students: list[str]) -> None:
        """Take in what has come for these students by way of nbgrader, or was left by version 1."""
        submitted.adopt(self.assignment, self.ledger, students)
        for student in sorted(set(students) - set(self.gradebook.students())):
            if self.gradebook.submission(student):
                entry = entry_from_version1(
                    self.assessor, self.gradebook, student, self.ledger.attempts[student]
                )
                self.gradebook.save(student, entry, entry, self.maxima)

    def reusable(self, student: str, allow_lower: bool = False) -> Outcome:
        """Their outcome, unless something outside it calls for another run."""
        entry = self.gradebook.entry(student)
        outcome = entry.outcome
        path = self.assignment.folder("autograded", student) / self.assignment.notebook
        shown = not outcome.stamp or (path.exists() and outcome.stamp.encode() in path.read_bytes())
        lowered = allow_lower and any(map(entry.kept, outcome.verdicts))
        return outcome if shown and not lowered and not any(map(find_spec, outcome.packages)) else Outcome()

    def is_current(self, student: str, outcome: Outcome) -> bool:
        attempts = self.ledger.attempts[student]
        staged = self.assignment.folder("submitted", student).exists()
        return outcome.inputs == self.assessor.inputs(attempts) and staged == bool(attempts)

    def store(self, student: str, found: Assessment, allow_lower: bool = False) -> None:
        """In this order, Formgrader never shows one text while the gradebook holds the marks for another."""
        shown = submitted.stage(self.assignment, self.ledger, student, found.attempt, found.file)
        folder = self.assignment.folder("autograded", student)
        if found.notebook:
            (folder / self.assignment.notebook).unlink(missing_ok=True)
        elif not found.outcome.stamp:
            shutil.rmtree(folder, ignore_errors=True)
        timestamp = datetime.fromisoformat(utc(shown.timestamp)) if shown and shown.timestamp else None
        entry, _ = self._save(student, found.outcome, allow_lower, timestamp=timestamp)
        if shown and found.outcome.stamp:
            for name, data in submitted.exchange_notes(shown).items():
                write_whole(folder / name, data)
        if found.notebook:
            _show_kept_points(found.notebook, entry)
            write_whole(folder / self.assignment.notebook, json.dumps(found.notebook, ensure_ascii=False))

    def record(self, student: str, allow_lower: bool = False) -> Record:
        """Their score from the last run, with the marks and the due date as they are now."""
        _, record = self._save(student, None, allow_lower)
        owner = record.owner
        is_in_full = owner.system in FULL_NAMES and owner.name not in BLIND
        record.name = self.gradebook.full_name(student) or (owner.name if is_in_full else "")
        if record.status == "missing" and (attempts := self.ledger.attempts[student]):
            reading, _ = choice.standing(list(map(self.assessor.read, attempts)))
            if reading.worth:
                cause = "This has not been graded yet." if reading.notebooks else reading.cause
                return replace(record, status="unreadable", notes=[cause])
        return record

    def mark(self, student: str, cell: str, marks: dict[str, Any]) -> None:
        """Give these kinds of mark to the text that is shown now. An empty one is taken away."""
        self._save(student, None, False, {(cell, kind): value for kind, value in marks.items()})

    def graded_notebook(self, student: str) -> dict[str, Any]:
        return read_json(self.assignment.folder("autograded", student) / self.assignment.notebook)

    def _save(
        self,
        student: str,
        outcome: Outcome | None,
        allow_lower: bool,
        given: Marks | None = None,
        **submission: Any,
    ) -> tuple[Entry, Record]:
        old = self.gradebook.entry(student)
        marks = {key: value for key, value in (old.marks | (given or {})).items() if value not in (None, "")}
        new = settle(replace(old, marks=marks), outcome or old.outcome, self.maxima, allow_lower)
        late = self._seconds_late(student, new.outcome.handed_in)
        penalty = lambda score: self._penalty(student, score, late)
        record = record_of(self.ledger.owner(student), new, self.maxima, penalty)
        record.late |= late > 0
        if outcome or new.outcome != Outcome():
            self.gradebook.save(student, old, new, self.maxima, penalty=record.penalty, **submission)
        return new, record

    def _seconds_late(self, student: str, handed_in: str) -> float:
        if not handed_in or not self.gradebook.due:
            return 0
        due = self.gradebook.due + (self.gradebook.submission(student).get("extension") or timedelta())
        return max(0, (datetime.fromisoformat(handed_in) - due).total_seconds())

    @cached_property
    def _late_policy(self) -> Any:
        return AssignLatePenalties(config=self.config).plugin_class(config=self.config)

    def _penalty(self, student: str, score: float, late: float) -> float:
        penalty = self._late_policy.late_submission_penalty(student, score, late) if late else 0
        return max(0, min(penalty or 0, score))


def _show_kept_points(notebook: NotebookNode, entry: Entry) -> None:
    """nbgrader reads an error under a check as no points."""
    for cell in notebook.cells:
        if cell.id in entry.outcome.verdicts and entry.kept(cell.id):
            text = f"{cell.outputs[0].evalue}\nThis code passed an earlier check, so it keeps its points.\n"
            cell.outputs = [printed(text)]
