"""An exported grade sheet: who is on it, and which column takes the grades."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from bvlib.course.errors import CourseError
from bvlib.course.intake.delimited import DelimitedFile, Field
from bvlib.course.intake.headings import (
    GRADE,
    GRADE_COLUMNS,
    GROUP,
    IDENTIFIER,
    IDS,
    MAXIMUM,
    NAMES,
    PARTICIPANT,
    SCALE,
    STATUS,
)

FILLER = r"\d+|(assignment|homework|hw|exercise|lab|week|notebook|the)\d*"  # around an assignment's name in a title

Row = list[Field]


@dataclass(frozen=True)
class Person:
    row: Row
    ids: dict[str, str]  # by column
    name: str
    group: str

    def __str__(self) -> str:
        return self.name or next(iter(self.ids.values()))


def label(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("_", " ").split())


def cell(row: Row, column: int) -> str:
    return row[column].text if column < len(row) else ""


class Sheet:
    """Read before anything is recorded, so that a sheet which will not do is refused at once."""

    def __init__(self, path: Path, assignment: str, column: str | None = None) -> None:
        self.path, self.file = path, DelimitedFile(path)
        self.delimiter, header, self.rows = self._table()
        self.header = [" ".join(unicodedata.normalize("NFKC", field.text).split()) for field in header]
        self.labels = list(map(label, self.header))
        self.participant = _participant(self.labels, self.rows)  # Moodle's word; empty on any other sheet
        self.system, self.titled = self._system()
        self.people = self._people()
        self.column = self._named_column(column) if column else self._likely_column(assignment)
        self.maximum = self._maximum()

    def known_names(self) -> set[str]:
        texts = (text for each in self.people for text in (*each.ids.values(), each.name, each.group))
        return {text.casefold() for text in texts if text}

    def _table(self) -> tuple[str, Row, list[Row]]:
        tables = {delimiter: self.file.rows(delimiter) for delimiter in ",;\t|"}
        for at in range(10):  # the earliest, for under another delimiter a later row may pass for a header
            for delimiter, rows in tables.items():
                if at < len(rows) and _is_header(labels := _labels(rows[at]), below := rows[at + 1 :]):
                    return delimiter, rows[at], [row for row in below if _labels(row) != labels]
        raise CourseError(
            f"{self.path} has no header row that names students (such as ID, Username or Identifier). "
            "Give the grade sheet as Canvas, Moodle, Blackboard or Brightspace exports it."
        )

    def _system(self) -> tuple[str, dict[int, dict[str, str]]]:
        """And what the header says of each grade column."""
        if self.participant:
            return "moodle", {}
        for system, pattern in GRADE_COLUMNS.items():
            matches = {i: re.fullmatch(pattern, text, re.IGNORECASE) for i, text in enumerate(self.header)}
            if titled := {i: match.groupdict("") for i, match in matches.items() if match}:
                return system, titled
        return "", {}

    def _where(self, labels: Collection[str]) -> list[int]:
        return [i for i, text in enumerate(self.labels) if text in labels]

    def _who(self) -> tuple[list[int], dict[str, int]]:
        """The columns of a name's parts, and of each kind of id. In other languages, their places tell."""
        ids = {self.labels[i]: i for i in self._where(IDS)}
        for parts in NAMES:
            if set(parts) <= set(self.labels):
                return list(map(self.labels.index, parts)), ids
        if self.system == "blackboard" and min([*ids.values(), *self.titled]) >= 2:
            return [1, 0], {"username": 2} | ids
        if self.participant and self.labels[1] not in (*STATUS, *GROUP):  # blind marking leaves the name out
            return [1], ids
        return [], ids

    def _people(self) -> list[Person]:
        (names, ids), groups, people = self._who(), self._where(GROUP), []
        for row in (row for row in self.rows if len(row) > 1 or len(self.header) < 3):
            known = {name: text.removeprefix("#") for name, i in ids.items() if (text := cell(row, i))}
            if self.participant:
                identifier = label(cell(row, _identifier(self.labels)))
                number = re.fullmatch(rf"{re.escape(self.participant)} ?(\d+)", identifier)
                known = {"participant": number[1]} | known if number else {}
            name = " ".join(cell(row, i) for i in names).strip()
            # A row without an id is a total or a remark, unless the sheet has no ids at all.
            if known or (name and not ids and not self.participant and label(name) != "points possible"):
                people.append(Person(row, known, name, cell(row, groups[0]) if groups else ""))
        return people

    def _named_column(self, wanted: str) -> int:
        by_title = [i for i, about in self.titled.items() if label(about["title"]) == label(wanted)]
        return self._only(self._where([label(wanted)]) or by_title)

    def _likely_column(self, assignment: str) -> int:
        """Only where there is no second reading."""
        if self.participant:  # the grade stands just before its maximum or its scale
            after = self._where([*MAXIMUM, *SCALE]) or _maxima(self.rows, len(self.header))
            return self._only(self._where(GRADE) or [i - 1 for i in after])
        titles = {i: about["title"] for i, about in self.titled.items() if not about.get("calculated")}
        wanted, offered = _title_words(assignment), titles or dict(enumerate(self.header))
        if named := [i for i, title in offered.items() if _title_words(title) == wanted]:
            return self._only(named)
        if not titles:
            return self._only(self._where(["grade"]))
        is_empty = lambda i: not any(cell(person.row, i) for person in self.people)
        return self._only(list(filter(is_empty, titles)) if len(titles) == 1 else [])

    def _only(self, found: list[int]) -> int:
        if len(found) != 1:
            choices = ", ".join(repr(self.header[i]) for i in self.titled or range(len(self.header)))
            raise CourseError(
                f"Which column of {self.path} takes the grades? Name one with --column: {choices}."
            )
        if self.labels[found[0]] in (*IDS, *GROUP, *(part for parts in NAMES for part in parts)):
            raise CourseError(
                f"The column {self.header[found[0]]!r} of {self.path} says who is who. It takes no grades."
            )
        return found[0]

    def _maximum(self) -> float | None:
        if self.participant:
            stated = self._moodle_maximum()
        else:
            possible = [row for row in self.rows if "points possible" in _labels(row)]
            in_title = self.titled.get(self.column, {}).get("most")
            stated = {cell(row, self.column) for row in possible} or ({in_title} if in_title else set())
        try:
            numbers = {self._number(text) for text in stated}
        except ValueError:
            numbers = {math.nan}
        if len(numbers) > 1 or not all(0 <= number < math.inf for number in numbers):
            raise CourseError(
                f"What is {self.header[self.column]!r} out of? {self.path} says "
                f"{' and '.join(sorted(map(repr, stated)))}. Export it again, or name another --column."
            )
        return numbers.pop() if numbers else None

    def _moodle_maximum(self) -> set[str]:
        column = next(iter(self._where([*MAXIMUM, *SCALE])), self.column + 1)
        stated = {cell(person.row, column) for person in self.people}
        if column in self._where(SCALE) or any("   " in text for text in stated):
            steps = ", ".join(re.split(r" {3,}|[\r\n]+", min(stated, default="")))
            raise CourseError(
                f"{self.path} grades on a scale ({steps}), which takes no points. Set the assignment's grade "
                "type to Point in Moodle, and export the worksheet again."
            )
        return stated if column in self._where(MAXIMUM) or _is_maximum(self.rows, column) else set()

    def _number(self, text: str) -> float:
        """Only Blackboard marks thousands without decimals after them: by commas, or abroad by full stops."""
        marks = "," if "Total Pts" in self.header[self.column] else ",."
        if self.system == "blackboard" and re.fullmatch(rf"\d+([{marks}]\d{{3}})+", text):
            return float(re.sub(r"\D", "", text))
        return float(re.sub(r"[.,](?=.*[.,])", "", text).replace(",", "."))

    def decimal_mark(self) -> str:
        """As the sheet's own decimals have it; without any, as its delimiter or its language suggests."""
        columns = [i for i in range(len(self.header)) if i not in self._where(IDS)]
        columns.sort(key=lambda i: i not in (self.column, self.column + 1))
        found = (re.fullmatch(r"\d+([.,])(\d\d?|\d{4,})", cell(row, i)) for i in columns for row in self.rows)
        comma = self.delimiter == ";" or "Puntos totales" in self.header[self.column]
        return next((match[1] for match in found if match), "," if comma else ".")


def _labels(row: Row) -> list[str]:
    return [label(field.text) for field in row]


def _is_header(labels: list[str], below: list[Row]) -> bool:
    if sum(map(bool, labels)) < 2:
        return False
    names_people = {*IDS, "student", "full name", "last name", "lastname"} & set(labels)
    is_blackboards = len(labels) > 3 and any(re.search(r"\] *\|\d+$", text) for text in labels)
    return bool(names_people or is_blackboards or _participant(labels, below))


def _participant(labels: list[str], rows: list[Row]) -> str:
    """The word before each number in a Moodle worksheet's first column, as in "Participant 12"."""
    column = _identifier(labels)
    numbered = (re.fullmatch(r"(\D+?) ?\d+", label(cell(row, column))) for row in rows)
    stems = Counter(match[1] for match in numbered if match)
    if not stems or len(labels) < 3:
        return ""
    stem, count = stems.most_common(1)[0]
    if labels[column] in IDENTIFIER and (stem in PARTICIPANT or set(labels) & {*MAXIMUM, *SCALE}):
        return stem
    # In a language that we do not know, it must have the whole of Moodle's layout.
    numbers_all = labels[0] not in IDS and count == len(rows) and len(stem) > 2
    return stem if numbers_all and len(labels) >= 7 and all(labels[:7]) and _maxima(rows, len(labels)) else ""


def _identifier(labels: list[str]) -> int:
    return next((i for i, text in enumerate(labels) if text in IDENTIFIER), 0)


def _is_maximum(rows: list[Row], column: int) -> bool:
    values = {cell(row, column) for row in rows}
    return len(values) == 1 and bool(re.fullmatch(r"\d+[.,]\d\d", values.pop()))


def _maxima(rows: list[Row], width: int) -> list[int]:
    return [column for column in range(3, width) if _is_maximum(rows, column)]


def _title_words(title: str) -> list[str]:
    words = re.findall(r"[^\W_]+", title.casefold())
    return [word for word in words if not re.fullmatch(FILLER, word)] or words
