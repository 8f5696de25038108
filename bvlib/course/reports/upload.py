"""Fill in the grade column of an exported sheet. Each cell ends up right, or as it was."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from bvlib.course.intake.matching import Match, Matcher
from bvlib.course.intake.roster import Person, Row, Sheet, cell, label
from bvlib.course.reports.csv_files import number
from bvlib.course.reports.record import Record

EXCUSED = ("ex", "excused", "exempt", "n/a")  # Canvas writes N/A for someone who was not set the assignment
WAITING = r"-?|needs (grading|marking)|in progress"
CANVAS_TEST_STUDENT = ("student, test", "test student")
LEFT = {
    "ambiguous": (
        "Ambiguous on the sheet, so not filled in: {}. If two of these are one student, withdraw the download with "
        "the other name, and give that notebook again in a folder with the name to keep (docs/submissions.md)."
    ),
    "unknown": "Not on the sheet, so not filled in: {}.",
    "unreadable": "No score, so not filled in: {}.",
    "unmarked": "Not filled in until their written answers are marked: {}. To count those as 0, pass --count-unmarked.",
    "excused": "Excused on the sheet, so left as they were: {}.",
    "replaced": "Replaced on the sheet: {}.",
    "representative": (
        "Filled in by Canvas's id, though the names differ: {}. If these are groups, the other members have no "
        "grade yet. Add a column headed Group to the sheet, with each member's group, and run this again."
    ),
    "absent": "Nothing from: {}.",
}


@dataclass
class Filled:
    path: Path  # of the sheet as it was given
    data: bytes
    absent: list[str]  # on the sheet, with no submission
    notes: list[str]
    people: dict[str, list[Person]]  # by student, the rows that are surely theirs


def fill(sheet: Sheet, records: list[Record], count_unmarked: bool = False) -> Filled:
    matcher, named = Matcher(sheet), defaultdict[str, list[str]](list)
    matches = {record.student: matcher.match(record.owner) for record in records}
    scored = {record.student for record in records if record.score is not None}
    claims = Counter(place for student in scored for place in matches[student].rows)
    scores: dict[int, float] = {}  # by place on the sheet
    for record in records:
        match = matches[record.student]
        if reason := _held_back(record, match, count_unmarked):
            named[reason].append(record.student)
            continue
        for place in match.rows:
            person = sheet.people[place]
            who = record.student if len(match.rows) == 1 else f"{person} of {record.student}"
            old, new = cell(person.row, sheet.column), _scaled(record, sheet.maximum)
            if claims[place] > 1 or label(old) in EXCUSED:
                named["ambiguous" if claims[place] > 1 else "excused"].append(who)
                continue
            scores[place] = new
            if match.representative:
                named["representative"].append(f"{who} as {person}")
            if not _states(old, new) and not re.fullmatch(WAITING, label(old)):
                named["replaced"].append(f"{who}, {old} by {number(new)}")

    students = [place for place, person in enumerate(sheet.people) if not _is_test(sheet, person)]
    present = {place for match in matches.values() for place in match.rows}
    named["absent"] = [str(sheet.people[place]) for place in students if place not in present]
    column = sheet.header[sheet.column]
    notes = [f"Filled in {len(scores)} of {len(students)} rows, in the column {column!r}."]
    if sheet.maximum and (others := {r.most for r in records if r.score is not None} - {sheet.maximum}):
        out_of = " or ".join(map(number, sorted(others)))
        notes.append(f"That column is out of {sheet.maximum:g}, so scores out of {out_of} are scaled to it.")
    notes += [text.format("; ".join(named[reason])) for reason, text in LEFT.items() if named[reason]]
    people = {}
    for student, match in matches.items():
        own_claims = 1 if student in scored else 0
        if match.sure:
            people[student] = [sheet.people[place] for place in match.rows if claims[place] == own_claims]
    return Filled(sheet.path, _with_scores(sheet, scores), named["absent"], notes, people)


def _held_back(record: Record, match: Match, count_unmarked: bool) -> str:
    if record.score is None:
        return "unreadable"
    if not match.sure:
        return "ambiguous" if match.rows else "unknown"
    return "unmarked" if record.unmarked and not count_unmarked else ""


def _scaled(record: Record, maximum: float | None) -> float:
    return round((record.score or 0) * (maximum / record.most if maximum and record.most else 1), 2)


def _with_scores(sheet: Sheet, scores: dict[int, float]) -> bytes:
    mark, rows = sheet.decimal_mark(), [(sheet.people[place].row, score) for place, score in scores.items()]
    rows = [(row, score) for row, score in rows if not _states(cell(row, sheet.column), score)]
    return sheet.file.changed([_edit(sheet, row, number(score).replace(".", mark)) for row, score in rows])


def _is_test(sheet: Sheet, person: Person) -> bool:
    return sheet.system == "canvas" and label(person.name) in CANVAS_TEST_STUDENT


def _states(text: str, score: float) -> bool:
    return bool(re.fullmatch(r"\d+([.,]\d+)?", text)) and float(text.replace(",", ".")) == score


def _edit(sheet: Sheet, row: Row, text: str) -> tuple[int, int, str]:
    column = sheet.column
    if sheet.delimiter in text or (column < len(row) and row[column].quoted):
        text = f'"{text}"'
    if column < len(row):
        return row[column].start, row[column].end, text
    return row[-1].end, row[-1].end, sheet.delimiter * (column + 1 - len(row)) + text
