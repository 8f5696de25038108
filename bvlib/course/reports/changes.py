"""What has changed since the instructor was last told, and why."""

import csv
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bvlib.course.reports.csv_files import number
from bvlib.course.reports.record import Record

Told = dict[str, dict[str, Any]]  # by student


@dataclass(frozen=True)
class Change:
    student: str
    old: float | None
    new: float | None
    cause: str

    def __str__(self) -> str:
        return f"{self.student}: {number(self.old) or 'no score'} -> {number(self.new) or 'no score'} ({self.cause})"


def to_tell(records: list[Record]) -> Told:
    facts = ("score", "most", "attempt", "origin", "points", "automatic", "marks", "penalty")
    return {r.student: {name: getattr(r, name) for name in facts} for r in records if r.score is not None}


def told_by_version1(grades: Path) -> Told:
    """It left only its grades.csv."""
    rows = csv.DictReader(grades.read_text("utf-8-sig", "replace").splitlines()) if grades.exists() else []
    scored = (
        row for row in rows if row.get("student") and (row.get("score") or "").replace(".", "", 1).isdecimal()
    )
    return {row["student"].removeprefix("'"): {"score": float(row["score"])} for row in scored}


def changes(before: Told, now: Told) -> list[Change]:
    found = []
    for student in sorted(before.keys() | now.keys()):
        old, new = before.get(student, {}), now.get(student, {})
        if causes := _causes(old, new):
            found.append(Change(student, old.get("score"), new.get("score"), "; ".join(causes)))
    return found


def _causes(old: dict[str, Any], new: dict[str, Any]) -> list[str]:
    if not new:
        return ["no notebook of theirs is left to grade"]
    if "attempt" not in old:
        return [] if old and abs(old["score"] - new["score"]) < 1e-4 else [f"graded on {new['origin']}"]
    causes, resubmitted = [], old["attempt"] != new["attempt"]
    if resubmitted:
        causes.append(f"now graded on {new['origin']}")
    for cell in old["points"] | new["points"]:
        was, now = old["points"].get(cell), new["points"].get(cell)
        old_mark, is_marked = old["marks"].get(cell), cell in new["marks"]
        step = f"{number(was) or 'none'} -> {number(now) or 'none'}"
        by_extra_credit = old["automatic"].get(cell) == new["automatic"].get(cell) and None not in (was, now)
        if old_mark is not None and not is_marked:
            causes.append(f"the mark of {number(old_mark)} on {cell} no longer counts")
        elif was != now and (is_marked or by_extra_credit):
            causes.append(f"{cell} was marked, {step}")
        elif was != now and not resubmitted:
            causes.append(f"{cell} was regraded, {step}")
    if old["most"] != new["most"]:
        causes.append(f"now out of {number(new['most'])}, not {number(old['most'])}")
    if old["penalty"] != new["penalty"]:
        causes.append(f"late penalty {number(old['penalty'])} -> {number(new['penalty'])}")
    return causes
