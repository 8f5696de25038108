"""How each system names the files of a bulk download. tests/lms.py cites the source of each form."""

import re
from collections.abc import Collection
from datetime import datetime
from functools import cache

from babel.dates import get_month_names

from bvlib.course.errors import CourseError
from bvlib.course.intake.attempt import Attempt, Owner
from bvlib.course.intake.files import File

ID = r"[1-9]\d*"
CANVAS_ANONYMOUS = r"(?P<hidden_late>LATE_)?anon_(?P<hidden>[A-Za-z0-9]{5})"
# A name may end in a short number, as team_7 does. Then three numbers follow one another.
CANVAS_NAMED = rf"(?P<name>[^ ]*?(_\d\d?(?=_\d{{3,}}_\d{{5,}}_))?)(?P<late>_LATE|_late)?_(?P<id>{ID})"
PATTERNS = {
    "exchange": r"(?P<id>.+?)\+(?P<title>[^+]+)\+(?P<when>\d{4}-\d\d-\d\d \d\d:\d\d:[^+]+)(\+.*)?",
    "moodle": r"(?P<name>.+?)(_(?P<id>\d+))?_+assignsubmission_(?P<kind>[a-z]+)(_.*)?",
    "brightspace": r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- (?P<when>[^-]*\d\D+\d{4}[^-]*|\d{4}-\d\d-\d\d[^-]*)( - .*)?",
    # The word before the time is "attempt", in the site's language.
    "blackboard": r"(?P<front>.+?)_[^\W\d_]+_(?P<when>\d{4}(-\d\d){5})(?P<receipt>\.txt|_.+)",
    "canvas": rf"({CANVAS_ANONYMOUS}|{CANVAS_NAMED})_((?P<serial>{ID})_.+|(text|link)\.html)",
}
FLAT = ("canvas", "blackboard")  # these name files; the others may name folders
FULL_NAMES = ("moodle", "brightspace")  # these give a name as people write it
LANGUAGES = ("en", "fr", "es", "pt", "de", "nl", "it")


def named_part(system: str, file: File) -> tuple[int, re.Match[str]] | None:
    """How deep in the path the system's name stands, and that name."""
    parts = list(enumerate(file.parts))
    for depth, part in parts[-1:] if system in FLAT else parts:
        if match := re.fullmatch(PATTERNS[system], part):
            return depth, match
    return None


def attempt_of(system: str, match: re.Match[str], file: File, title: str) -> Attempt | None:
    """An attempt of that one file, or of none if the system wrote it. None if it is for another title."""
    found = match.groupdict("")
    if system == "exchange":
        owner = Owner(found["id"], system, found["id"])
        return Attempt(owner, [file], timestamp=found["when"]) if found["title"] == title else None
    if system == "blackboard":
        user = found["front"].removeprefix(f"{title}_")
        when = "{}-{}-{}T{}:{}:{}".format(*found["when"].split("-"))
        return Attempt(Owner(user, system, user), [] if found["receipt"] == ".txt" else [file], when)
    name, id = ("anon", found["hidden"]) if found.get("hidden") else (found["name"], found["id"])
    shown = name.rpartition(" - ")[2] if system == "brightspace" else name  # an id may stand before it
    owner = Owner(f"{shown}_{id}" if id else shown, system, id, name)
    if system == "canvas":
        late = bool(found["late"] or found["hidden_late"])
        return Attempt(owner, [file], serial=int(found["serial"] or 0), late=late)
    if system == "brightspace":
        return Attempt(owner, [file], brightspace_time(found["when"]))
    return Attempt(owner, [file] if found["kind"] == "file" else [])


def blackboard_title(
    named: list[tuple[re.Match[str], File]], likely: Collection[str], users: Collection[str]
) -> str:
    """Names start "title_username", and both may hold underscores. Where does the title end?"""
    fronts = {match["front"] for match, _ in named}
    first = min(fronts)
    titles = [first[:i] for i, letter in enumerate(first) if letter == "_"]
    titles = [title for title in titles if all(front.startswith(f"{title}_") for front in fronts)]
    receipts = [(match["front"], file.text()) for match, file in named if match["receipt"] == ".txt"]
    stated = {  # a receipt's first line ends with the username in brackets
        front.removesuffix(f"_{user[1]}")
        for front, text in receipts
        if (user := re.match(r".*\((.+)\)", text))
    }

    def usernames(title: str) -> list[str]:
        return [front.removeprefix(f"{title}_") for front in fronts]

    for fits in (
        lambda title: title in stated,
        lambda title: title in likely,
        lambda title: all(user.casefold() in users for user in usernames(title)),
        lambda title: not any(re.search(r" |^\d\d?_", user) for user in usernames(title)),
        lambda title: any(title.casefold().endswith(name.casefold()) for name in likely),
        lambda title: " " in title and "_" not in title,  # who types spaces types no underscores
    ):
        titles = list(filter(fits, titles)) or titles
    if not titles:
        raise CourseError(f"These Blackboard files are of several assignments: {first}, {max(fronts)}.")
    if len(titles) > 1:
        raise CourseError(
            f"In {first}, where does the assignment's title end and the username begin? Say so with "
            f"{' or '.join(f'--title {title!r}' for title in titles)}."
        )
    return titles[0]


def brightspace_time(text: str) -> str:
    """A date such as "Mar 3, 2027 905 p.m." or "3 mars 2027 21 h 05", in ISO form. Empty if it is none."""
    text = re.sub(r"[.,]|\bde\b", "", text.casefold())
    date = r"(\d{4})-(\d\d)-(\d\d)|(?:(\d\d?)(?:er)?\s+([^\W\d]+)|([^\W\d]+)\s+(\d\d?))\s+(\d{4})"
    if not (match := re.fullmatch(rf"\s*(?:{date})\s+(\d\d?)[\sh_:]*(\d\d)\s*(?:([ap])\s*m)?\s*", text)):
        return ""
    year, month, day, day_first, month_second, month_first, day_second, last = match.groups()[:8]
    hour, minute, half = match.groups()[8:]
    year, day = year or last, day or day_first or day_second
    try:
        month = month or _months()[month_first or month_second]
        hours = int(hour) % 12 + {"a": 0, "p": 12}[half] if half else int(hour)
        return datetime(int(year), int(month), int(day), hours, int(minute)).isoformat()
    except (KeyError, ValueError):
        return ""


@cache
def _months() -> dict[str, int]:
    """By each start of a month's name, of three letters or more, that fits no other month."""
    starts: dict[str, set[int]] = {}
    for language in LANGUAGES:
        for width in ("wide", "abbreviated"):
            for number, name in get_month_names(width, locale=language).items():
                for length in range(3, len(name) + 1):
                    starts.setdefault(name[:length].casefold(), set()).add(number)
    return {start: min(numbers) for start, numbers in starts.items() if len(numbers) == 1}
