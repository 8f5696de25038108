"""A delimited text file in which single cells can be changed, and every other byte stays."""

import re
from dataclasses import dataclass
from pathlib import Path

from bs4 import UnicodeDammit

from bvlib.course.errors import CourseError

MOST_BYTES = 10 * 2**20


@dataclass(frozen=True)
class Field:
    start: int
    end: int
    raw: str

    @property
    def quoted(self) -> bool:
        return len(self.raw) > 1 and self.raw[0] == self.raw[-1] == '"'

    @property
    def text(self) -> str:
        return self.raw.strip().removeprefix('"').removesuffix('"').replace('""', '"').strip()


class DelimitedFile:
    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise CourseError(f"The roster {path} does not exist.")
        if path.stat().st_size > MOST_BYTES:
            raise CourseError(f"The roster {path} is larger than the limit of {MOST_BYTES // 2**20} MB.")
        data = path.read_bytes()
        if not data.strip() or data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            raise CourseError(f"The roster {path} is empty, or a workbook. Export or save it as CSV.")
        decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
        self.text, self.encoding = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
        self.mark = data[: len(data) - len(decoded.detector.markup)]  # the byte-order mark, if any

    def rows(self, delimiter: str) -> list[list[Field]]:
        """The csv module would give the values, but not where they stand."""
        pattern = rf'( *"(?:[^"]|"")*" *|[^{delimiter}\r\n]*)({delimiter}|\r\n|\r|\n|\Z)'
        rows: list[list[Field]] = [[]]
        for match in re.finditer(pattern, self.text):
            rows[-1].append(Field(*match.span(1), match[1]))
            if match[2] != delimiter:
                rows.append([])
        return [row for row in rows if any(field.text for field in row)]

    def changed(self, edits: list[tuple[int, int, str]]) -> bytes:
        """The file with each span of text replaced."""
        text = self.text
        for start, end, new in sorted(edits, reverse=True):
            text = text[:start] + new + text[end:]
        return self.mark + text.encode(self.encoding)
