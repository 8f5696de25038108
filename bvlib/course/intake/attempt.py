"""An attempt: what one student handed in at one time, and what is known of that time."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import UTC
from functools import cached_property

from dateutil import parser, tz

from bvlib.course.intake.files import File, Unreadable
from bvlib.course.storage import digest

TIMESTAMP, SECRET = "timestamp.txt", "submission_secret.txt"  # the exchange's notes beside a notebook
MOST_FILES = 50


@dataclass(frozen=True)
class Owner:
    student: str  # the name of their row in grades.csv
    system: str = "folder"
    id: str = ""  # what the system knows them by
    name: str = ""


@dataclass(frozen=True)
class Attempt:
    owner: Owner
    files: list[File] = field(default_factory=list)
    when: str = ""  # as the system states it, in ISO form
    serial: int = 0  # Canvas states no time, but its file ids rise with time
    late: bool = False
    timestamp: str = ""  # nbgrader's, as written
    download: str = ""
    taken: bool = False  # the instructor chose it, whatever its time
    hashes: list[str] = field(default_factory=list)  # of each file; empty for one that was refused

    @cached_property
    def id(self) -> str:
        """The same for the same attempt in any download."""
        return digest(sorted(zip((file.name for file in self.files), self.hashes)), self.when, self.late)

    @property
    def saved(self) -> float:
        return max((file.saved for file in self.files), default=0)

    @property
    def is_dated(self) -> bool:
        return bool(self.when or self.serial)

    def is_stated_later(self, other: "Attempt") -> bool:
        if self.when and other.when:
            return self.when > other.when
        return self.serial > other.serial > 0

    def hashed(self, likely: Callable[[File], object]) -> "Attempt":
        """With its likeliest files, each read once to learn its hash, and with the time in its timestamp."""
        files, hashes = [], []
        ranked = sorted(self.files, key=lambda file: (file.name not in (TIMESTAMP, SECRET), not likely(file)))
        for file in ranked[:MOST_FILES]:
            try:
                hashes.append(hashlib.sha256(file.read()).hexdigest())
                files.append(file)
            except Unreadable as error:
                hashes.append("")
                files.append(replace(file, refusal=str(error)))
        stamps = [self.timestamp] if self.timestamp else [f.text() for f in files if f.name == TIMESTAMP]
        when, timestamp = max(((utc(text), text) for text in stamps if utc(text)), default=(self.when, ""))
        return replace(self, files=files, hashes=hashes, when=when, timestamp=timestamp)


def utc(timestamp: str) -> str:
    """nbgrader's "2027-01-31 09:00:00.1 UTC" in ISO form; empty if it is no time."""
    zone = lambda name, offset: tz.gettz(name) if offset is None and name else offset
    try:
        time = parser.parse(timestamp, tzinfos=zone)
    except (ValueError, OverflowError):
        return ""
    return (time.astimezone(UTC).replace(tzinfo=None) if time.tzinfo else time).isoformat()
