"""One student's standing, as every sheet and page tells it."""

from dataclasses import dataclass, field
from typing import Any

from bvlib.course.intake.attempt import Owner


@dataclass
class Record:
    owner: Owner
    status: str  # graded, repaired, incomplete, unreadable or missing
    score: float | None = None
    most: float = 0
    points: dict[str, float | None] = field(default_factory=dict)  # None if it is unmarked or excused
    automatic: dict[str, float | None] = field(default_factory=dict)
    marks: dict[str, float] = field(default_factory=dict)  # a person's, which overrule the automatic
    comments: dict[str, str] = field(default_factory=dict)
    rubrics: dict[str, list[list[Any]]] = field(default_factory=dict)  # each line: points, text, earned
    verdicts: dict[str, dict[str, str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)  # why a person should look
    repairs: list[str] = field(default_factory=list)
    blank: list[str] = field(default_factory=list)  # answer cells that are as released
    kept: list[str] = field(default_factory=list)  # tasks that fail now, with points from an earlier pass
    excused: list[str] = field(default_factory=list)  # questions that their release lacked
    penalty: float = 0
    late: bool = False
    attempt: str = ""  # a digest of what was graded
    origin: str = ""  # its file and download
    stamp: str = ""  # a digest of the run
    name: str = ""  # to address them by, where the sheet, the gradebook or the download gives it in full

    @property
    def student(self) -> str:
        return self.owner.student

    @property
    def unmarked(self) -> list[str]:
        return [cell for cell, points in self.points.items() if points is None and cell not in self.excused]
