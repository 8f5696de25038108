"""A score is a function of what a run found, the marks, the maxima and the lateness. Nothing here reads a file."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from bvlib.course.assessment.outcome import Outcome
from bvlib.course.intake.attempt import Owner
from bvlib.course.reports.record import Record

# nbgrader's names for a person's marks
SCORE, EXTRA, COMMENT = "manual_score", "extra_credit", "manual_comment"
RUBRIC = "rubric"  # ours: a score, and the `lines` (points, text, earned) that it came from


Marks = dict[tuple[str, str], Any]  # by cell and kind
Held = list[dict[str, Any]]  # marks set aside: the cell, kind and value of each, and the text that it was for


@dataclass(frozen=True)
class Entry:
    """All that the gradebook holds on one student and assignment."""

    outcome: Outcome = field(default_factory=Outcome)
    marks: Marks = field(default_factory=dict)  # for the text now shown
    held: Held = field(default_factory=list)
    earned: dict[str, list[str]] = field(default_factory=dict)  # by task, each text that has ever passed
    counted: list[str] = field(default_factory=list)  # unseen questions that count all the same
    out_of: dict[str, list[float]] = field(default_factory=dict)  # by cell: its mark, and the maximum then

    def kept(self, task: str) -> bool:
        """The same code passed once, so it is the assignment or the grader that has changed."""
        return not self.outcome.passed(task) and self.outcome.texts.get(task) in self.earned.get(task, [])

    def given(self, kind: str) -> dict[str, Any]:
        """The marks of that kind, by cell."""
        return {cell: value for (cell, each), value in self.marks.items() if each == kind}


def settle(entry: Entry, outcome: Outcome, maxima: dict[str, float], allow_lower: bool = False) -> Entry:
    """The entry with a new outcome."""
    same = bool(outcome.content) and outcome.content == entry.outcome.content  # the same notebook, read anew
    marks, held = _with_their_texts(
        entry, outcome.texts if same else entry.outcome.texts, outcome.texts, maxima
    )
    earned = dict(entry.earned)
    for task in outcome.verdicts:
        others = [text for text in earned.get(task, []) if text != outcome.texts[task]]
        had_points = same and (entry.kept(task) or entry.outcome.passed(task))
        if outcome.passed(task) or (had_points and not allow_lower):
            earned[task] = sorted([*others, outcome.texts[task]])
        elif allow_lower and task in earned:
            earned[task] = others
    out_of = {}
    scores = {cell: value for (cell, kind), value in marks.items() if kind == SCORE}
    for cell, value in scores.items():
        if (known := entry.out_of.get(cell)) is None or known[0] != value:  # given since the last run
            known = [value, entry.outcome.maxima.get(cell, 0)]
        out_of[cell] = [value, maxima[cell]] if allow_lower or value > known[1] else known
    counted = sorted({*entry.counted, *(outcome.unseen if allow_lower else [])})
    return Entry(outcome, marks, held, earned, counted, out_of)


def _with_their_texts(
    entry: Entry, shown: dict[str, str], texts: dict[str, str], maxima: dict[str, float]
) -> tuple[Marks, Held]:
    """The marks that count and those set aside. Each goes, or comes back, with the text that was `shown` for it."""
    held = entry.held + [
        {"cell": cell, "kind": kind, "value": value, "text": shown.get(cell, "")}
        for (cell, kind), value in entry.marks.items()
    ]
    marks = {}
    for mark in held[::-1]:
        cell, kind = mark["cell"], mark["kind"]
        fits = kind != SCORE or (cell in maxima and mark["value"] <= maxima[cell])
        if fits and mark["text"] == texts.get(cell) and (cell, kind) not in marks:
            marks[cell, kind] = mark["value"]
            held.remove(mark)
    return marks, held


def automatic_points(entry: Entry, maxima: dict[str, float]) -> dict[str, float | None]:
    """None where a person must mark it, or nothing could be graded."""
    outcome = entry.outcome
    if not outcome.stamp:
        return dict.fromkeys(maxima)
    written = outcome.texts.keys() - outcome.verdicts.keys() - set(outcome.blank)
    earned = {cell: most for cell, most in maxima.items() if outcome.passed(cell) or entry.kept(cell)}
    return {cell: None if cell in written else earned.get(cell, 0.0) for cell in maxima}


def earlier_marks(entry: Entry) -> dict[str, dict[str, Any]]:
    """By cell, the last score that was set aside, where no new one has been given."""
    scores = (mark for mark in entry.held if mark["kind"] == SCORE)
    return {mark["cell"]: mark for mark in scores if (mark["cell"], SCORE) not in entry.marks}


def rubric_of(entry: Entry, cell: str) -> list[list[Any]]:
    """Empty if the score has been changed by other means since, for then the ticks do not explain it."""
    rubric = entry.marks.get((cell, RUBRIC))
    return rubric["lines"] if rubric and rubric["score"] == entry.marks.get((cell, SCORE)) else []


def record_of(
    owner: Owner, entry: Entry, maxima: dict[str, float], penalty: Callable[[float], float]
) -> Record:
    outcome = entry.outcome
    record = Record(owner, "missing", most=sum(maxima.values()), notes=list(outcome.notes), late=outcome.late)
    if not outcome.stamp:
        unreadable = replace(record, status="unreadable", notes=[outcome.cause, *outcome.notes])
        return unreadable if outcome.cause else record
    record.status = "incomplete" if outcome.limits else "repaired" if outcome.repairs else "graded"
    record.attempt, record.origin, record.stamp = outcome.content, outcome.origin, outcome.stamp
    record.verdicts, record.repairs, record.blank = outcome.verdicts, outcome.repairs, outcome.blank
    record.automatic = automatic_points(entry, maxima)
    record.marks = entry.given(SCORE)
    record.comments = entry.given(COMMENT)
    record.rubrics = {cell: lines for cell in record.marks if (lines := rubric_of(entry, cell))}
    unmarked = maxima.keys() - record.marks.keys()
    record.kept = [task for task in outcome.verdicts if task in unmarked and entry.kept(task)]
    record.excused = [cell for cell in outcome.unseen if cell in unmarked and cell not in entry.counted]
    for cell in maxima:
        points = None if cell in record.excused else record.marks.get(cell, record.automatic[cell])
        record.points[cell] = None if points is None else points + entry.marks.get((cell, EXTRA), 0)
    record.most -= sum(maxima[cell] for cell in record.excused)
    record.most -= sum(max(0, maxima[cell] - most) for cell, (_, most) in entry.out_of.items())
    total = sum(points or 0 for points in record.points.values())
    record.penalty = penalty(total)
    record.score = round(total - record.penalty, 6)
    record.notes += outcome.findings + outcome.limits + _notes(entry, record, maxima)
    return record


def _notes(entry: Entry, record: Record, maxima: dict[str, float]) -> list[str]:
    notes = []
    for cell, mark in earlier_marks(entry).items():
        if cell in maxima:
            too_high = mark["text"] == entry.outcome.texts.get(cell)
            why = f"is now out of {maxima[cell]:g}" if too_high else "has changed since"
            now = "It is to mark again" if cell in record.unmarked else "That mark no longer counts"
            notes.append(f"{cell} was marked {mark['value']:g}, and {why}. {now}.")
    notes += [
        f"{cell} was marked out of {most:g}, and is now out of {maxima[cell]:g}. It counts out of {most:g} until "
        "you change the mark, or pass --allow-lower."
        for cell, (_, most) in entry.out_of.items()
        if most < maxima[cell]
    ]
    if record.kept:
        notes.append(
            f"The same code for {', '.join(record.kept)} passed before the assignment or its inputs changed, and "
            "now fails. The points are kept, unless you pass --allow-lower."
        )
    if record.excused:
        notes.append(
            f"It is an earlier release, without {', '.join(record.excused)}. The score is out of {record.most:g}, "
            "unless you pass --allow-lower."
        )
    return notes
