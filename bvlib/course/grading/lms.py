"""Whose file is this? The names that each learning-management system gives to a bulk download."""

import re
import unicodedata
from dataclasses import dataclass

from dateutil import parser

# Each matches one part of a path. Tried in order, because Canvas's is the loosest.
PATTERNS = {
    "exchange": r"(?P<id>[^+]+)\+(?P<title>[^+]+)\+(?P<when>\d{4}-\d\d-\d\d \d\d:\d\d:[^+]+)(\+.*)?",
    "moodle": r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_(?P<kind>[a-z]+)_?.*",
    "blackboard": r"(?P<user>.+?)_attempt_(?P<order>\d{4}(-\d\d){5})(?P<receipt>\.txt|_.+)",
    "brightspace": r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- (?P<date>[^-]*\d{4}[^-]*|\d{4}-\d\d-\d\d[^-]*)( - .*)?",
    "canvas": r"(?P<name>[^_ ]*?)(?P<late>_(LATE|late))?_(?P<id>\d+)_(?P<order>\d+|text|link)[_.].+",
}


@dataclass(frozen=True)
class Owner:
    student: str  # the name of their row in grades.csv
    system: str = "folder"
    id: str = ""  # what the system's grade sheet knows them by
    name: str = ""
    late: bool = False
    attempt: tuple[object, ...] = ()
    handed_in: str = ""  # the exchange's timestamp
    title: str = ""  # the assignment, where the name tells it
    receipt: bool = False  # a file that the system added


def owner_of(path: str, title: str = "") -> Owner | None:
    """`title` is Blackboard's name for the assignment, which may itself hold underscores."""
    parts = unicodedata.normalize("NFC", path).split("/")
    for system, pattern in PATTERNS.items():
        for part in parts[-1:] if system == "canvas" else parts:
            if match := re.fullmatch(pattern, part):
                return _owner(system, match.groupdict(""), title)
    return None


def blackboard_title(paths: list[str], name: str) -> str:
    """What all the names start with, up to an underscore."""
    found = [re.fullmatch(PATTERNS["blackboard"], path.rsplit("/", 1)[-1]) for path in paths]
    fronts = {unicodedata.normalize("NFC", match["user"]) for match in found if match}
    first = min(fronts, default="")
    shared = [first[: i + 1] for i, letter in enumerate(first) if letter == "_"]
    shared = [front for front in shared if all(other.startswith(front) for other in fronts)]
    named = [front for front in shared if front.lower().endswith(f"{name}_")]
    return (named or shared or [""])[-1]


def _owner(system: str, found: dict[str, str], title: str) -> Owner:
    if system == "exchange":
        when = found["when"]
        return Owner(found["id"], system, found["id"], attempt=(when,), handed_in=when, title=found["title"])
    if system == "blackboard":
        user = found["user"].removeprefix(title)
        return Owner(user, system, user, attempt=(found["order"],), receipt=found["receipt"] == ".txt")
    attempt: tuple[object, ...] = ()
    if system == "brightspace":
        attempt = (_brightspace_time(found["date"]),)
    elif system == "canvas":
        attempt = (found["order"].zfill(20),)  # file ids rise with time
    receipt = found.get("kind", "file") != "file"
    student = f"{found['name']}_{found['id']}"
    return Owner(
        student, system, found["id"], found["name"], bool(found.get("late")), attempt, receipt=receipt
    )


def _brightspace_time(text: str) -> str:
    """ "Mar 3, 2027 905 PM" in a form that sorts. A colon cannot be in a file name."""
    text = re.sub(r"(?<= )(\d{1,2})[_.]?(\d\d)(?=\s*[AP]M$|$)", r"\1:\2", text.strip(), flags=re.IGNORECASE)
    try:
        return parser.parse(text).isoformat()
    except (ValueError, OverflowError):
        return ""  # then the attempts count as one, and the report says which file was taken
