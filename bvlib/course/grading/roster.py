"""Fill in the grade column of the sheet that a learning-management system exported."""

import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from bvlib.course.grading.records import Record
from bvlib.course.grading.sheets import number
from bvlib.course.grading.spreadsheet import Field, Spreadsheet
from bvlib.course.layout import CourseError

ID_COLUMNS = (
    "id",
    "sis user id",
    "sis login id",
    "username",
    "orgdefinedid",
    "student id",
    "id number",
    "email",
    "email address",
)
NAME_COLUMNS = (("student",), ("full name",), ("name",), ("first name", "last name"))
# The headers of grade columns in Canvas, Blackboard and Brightspace.
GRADE_COLUMN = r"(.*) \(\d+\)|(.*?) *\[Total Pts: .*|(.*) Points Grade( <.*)?"
NUMBER = r"\d+(?:[.,]\d+)?"
PARTICIPANT = r"\D+?(\d+)"  # Moodle's "Participant 12", in any language


def _words(text: str) -> tuple[str, ...]:
    """A name without its order, case or punctuation."""
    return tuple(sorted(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", text).casefold())))


def _label(text: str) -> str:
    return " ".join(text.casefold().replace("_", " ").split())


def _id(text: str) -> str:
    """Without Brightspace's #, and without what a spreadsheet does to a number: 007 becomes 7 or 7.0."""
    return re.sub(r"^0*(\d+)([.,]0+)?$", r"\1", _label(text.removeprefix("#")))


@dataclass
class Filled:
    data: bytes
    absent: list[str] = field(default_factory=list)  # on the sheet, with no submission
    notes: list[str] = field(default_factory=list)


class Roster:
    """Read before grading starts, so that a sheet which will not do is refused at once."""

    def __init__(self, path: Path, assignment: str, column: str | None = None) -> None:
        self.path, self.sheet = path, Spreadsheet(path)
        self.delimiter, self.header, self.rows = self._table()
        self.labels = [_label(field.text) for field in self.header]
        self.moodle = self._is_moodle(self.rows)
        self.column = self._grade_column(assignment, column)
        self.maximum = self._maximum()
        # Decimals are written as the sheet's own are; without any, as its delimiter suggests.
        decimals = (re.fullmatch(r"\d+([.,])\d+", field.text) for row in self.rows for field in row)
        self.decimal_mark = next(
            (match[1] for match in decimals if match), "," if self.delimiter == ";" else "."
        )
        # A row without an id is a total or a remark, unless the sheet has no ids at all.
        self.rows = [row for row in self.rows if self._ids(row) and not self.moodle] or [
            *filter(self._is_person, self.rows)
        ]

    def _table(self) -> tuple[str, list[Field], list[list[Field]]]:
        for delimiter in ",;\t|":
            rows = self.sheet.rows(delimiter)
            for at, header in enumerate(rows[:10]):
                labels = {_label(field.text) for field in header}
                known = labels & {*ID_COLUMNS, "student", "identifier", "full name", "last name"}
                if sum(map(bool, labels)) > 1 and (known or self._is_moodle(rows[at + 1 :], header)):
                    return delimiter, header, rows[at + 1 :]
        raise CourseError(
            f"{self.path} has no header row that names students (such as ID, Username or Identifier). "
            "Give the grade sheet as Canvas, Moodle, Blackboard or Brightspace exports it."
        )

    def _is_moodle(self, rows: list[list[Field]], header: list[Field] | None = None) -> bool:
        header = header or self.header
        firsts = [re.fullmatch(PARTICIPANT, row[0].text) for row in rows]
        stems = {match[0].removesuffix(match[1]) for match in firsts if match}
        named = _label(header[0].text) in (*ID_COLUMNS, "student", "name")
        return bool(rows) and all(firsts) and len(stems) == 1 and not named and len(header) > 2

    def _cell(self, row: list[Field], column: int) -> str:
        return row[column].text if column < len(row) else ""

    def _grade_column(self, assignment: str, wanted: str | None) -> int:
        titles = {
            i: next(filter(None, match.groups()), "")
            for i, field in enumerate(self.header)
            if (match := re.fullmatch(GRADE_COLUMN, " ".join(field.text.split()), re.IGNORECASE))
        }
        if wanted:
            found = [i for i, label in enumerate(self.labels) if label == _label(wanted)]
            found = found or [i for i, title in titles.items() if _label(title) == _label(wanted)]
        elif "grade" in self.labels:
            found = [self.labels.index("grade")]
        elif self.moodle:  # headers are localised, but the grade stands just before the maximum
            found = [i - 1 for i in range(3, len(self.header)) if self._constant(i)][-1:]
        else:
            found = [i for i, title in titles.items() if set(_words(assignment)) <= set(_words(title))]
            found = found or [i for i, label in enumerate(self.labels) if label == _label(assignment)]
            if not found and len(titles) == 1:  # the only one will do, unless it holds other grades
                found = [
                    i for i in titles if not any(self._cell(row, i) for row in self.rows if self._ids(row))
                ]
        if len(found) != 1:
            choices = ", ".join(repr(self.header[i].text) for i in titles or range(len(self.header)))
            raise CourseError(
                f"Which column of {self.path} takes the grades? Name one with --column: {choices}."
            )
        return found[0]

    def _constant(self, column: int) -> float | None:
        values = {self._cell(row, column) for row in self.rows}
        return (
            float(values.pop().replace(",", "."))
            if len(values) == 1 and re.fullmatch(NUMBER, min(values))
            else None
        )

    def _maximum(self) -> float | None:
        if self.moodle:
            return self._constant(self.column + 1)
        stated = re.findall(
            rf"(?:Total Pts: (?:up to )?|MaxPoints:)({NUMBER})", self.header[self.column].text, re.IGNORECASE
        )
        stated += [
            self._cell(row, self.column)
            for row in self.rows
            if "points possible" in [_label(f.text) for f in row[:2]]
        ]
        return next((float(text.replace(",", ".")) for text in stated if re.fullmatch(NUMBER, text)), None)

    def _is_person(self, row: list[Field]) -> bool:
        return bool(self._name(row)) and _label(self._name(row)) != "points possible"

    def _ids(self, row: list[Field], columns: tuple[str, ...] = ID_COLUMNS) -> list[str]:
        cells = [self._cell(row, self.labels.index(label)) for label in columns if label in self.labels]
        return list(filter(None, map(_id, cells)))

    def _name(self, row: list[Field]) -> str:
        for columns in NAME_COLUMNS:
            if set(columns) <= set(self.labels):
                return " ".join(self._cell(row, self.labels.index(label)) for label in columns).strip()
        return self._cell(row, 1) if self.moodle else ""

    def _rows_of(self, record: Record) -> list[int]:
        """By the id that the download and the sheet share. Only where there is none, by exact name."""
        system, known = record.identity.get("system"), _id(record.identity.get("id") or record.student)
        where = lambda test: [i for i, row in enumerate(self.rows) if test(row)]
        if system == "moodle":
            return where(lambda row: self.moodle and re.findall(r"\d+$", row[0].text) == [known])
        if system in ("canvas", "blackboard"):
            return where(
                lambda row: known in self._ids(row, ("id",) if system == "canvas" else ("username",))
            )
        by_id = where(lambda row: known in self._ids(row))
        by_name = where(
            lambda row: _words(self._name(row)) == _words(record.identity.get("name") or record.student)
        )
        if (
            system == "brightspace"
        ):  # the number in its download is not the sheet's, so alone it proves nothing
            return [i for i in by_name if i in by_id] or by_name
        return by_id or by_name

    def fill(self, records: list[Record], most: float) -> Filled:
        filled, edits = Filled(b""), []
        rows = {record.student: self._rows_of(record) for record in records}
        claims = Counter(row for found in rows.values() for row in found)
        scale = self.maximum / most if self.maximum else 1
        if scale != 1:
            filled.notes.append(
                f"The sheet's column is out of {self.maximum:g}, so scores out of {most:g} are scaled to it."
            )
        problems = defaultdict(list)
        for record in records:
            found = rows[record.student]
            if record.score is None:
                continue
            if len(found) != 1 or claims[found[0]] > 1:
                problems["Ambiguous on the sheet" if found else "Not on the sheet"].append(record.student)
            else:
                edits.append(self._edit(self.rows[found[0]], round(record.score * scale, 2)))
        filled.notes += [f"{what}, so not filled in: {'; '.join(who)}." for what, who in problems.items()]
        filled.absent = [
            self._name(row) or self._ids(row)[0] for i, row in enumerate(self.rows) if i not in claims
        ]
        filled.data = self.sheet.changed(edits)
        return filled

    def _edit(self, row: list[Field], score: float) -> tuple[int, int, str]:
        text = number(score).replace(".", self.decimal_mark)
        if self.delimiter in text or (self.column < len(row) and row[self.column].quoted):
            text = f'"{text}"'
        if self.column < len(row):
            return row[self.column].start, row[self.column].end, text
        return row[-1].end, row[-1].end, self.delimiter * (self.column + 1 - len(row)) + text
