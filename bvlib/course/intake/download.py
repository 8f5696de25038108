"""Sort the files of one download into attempts. A download has one system, decided from all its names."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path

from bvlib.course.errors import CourseError
from bvlib.course.intake import folders, systems
from bvlib.course.intake.attempt import Attempt, Owner
from bvlib.course.intake.files import File, is_clutter
from bvlib.course.layout import Assignment

PLAIN = ("students", "class")  # no system: the students are at the top, or in one folder

READINGS = (*sorted(systems.PATTERNS), *PLAIN)  # what --lms takes


@dataclass
class Download:
    name: str
    attempts: list[Attempt] = field(default_factory=list)  # each student's from the earliest on
    strays: list[str] = field(default_factory=list)  # why a file was left out
    title: str = ""  # Blackboard's for the assignment


@dataclass(frozen=True)
class Clues:
    """What is known before the download is opened."""

    system: str | None = None
    titles: Collection[str] = ()
    students: Collection[str] = ()  # in lower case: on the roster, or seen before
    roster: Collection[str] = ()


def sort_out(source: Path, files: list[File], assignment: Assignment, clues: Clues) -> Download:
    download = Download(source.resolve().name)
    download.strays += [f"Refused {f.path}: its path leads out of the archive." for f in files if f.escapes]
    files = [file for file in files if not file.escapes and file.path != "index.html"]  # Brightspace's list
    system = clues.system or _system(files, clues.students)
    if system in PLAIN or not system:
        pieces = list(_by_folder(source, files, assignment, clues, download))
    else:
        pieces = list(_by_name(system, files, assignment, clues, download))
    whole: dict[tuple[str, str], list[Attempt]] = defaultdict(list)
    for part, piece in pieces:
        if student := _clean(piece.owner.student):
            whole[student, part].append(piece)
        else:
            download.strays += [_nobodys(file) for file in piece.files]
    for (student, _), found in whole.items():
        attempt = replace(
            found[0],
            owner=replace(found[0].owner, student=student),
            files=[file for piece in found for file in piece.files],
            serial=max(piece.serial for piece in found),
            late=any(piece.late for piece in found),
            download=download.name,
        )
        download.attempts.append(attempt.hashed(lambda file: file.name.lower().endswith((".ipynb", ".zip"))))
    download.attempts.sort(key=lambda attempt: (attempt.owner.student, attempt.when))
    for first, second in pairwise(download.attempts):
        if first.owner.student == second.owner.student and not first.when and first.files and second.files:
            raise CourseError(
                f"Which is later, {first.files[0].path} or {second.files[0].path}? A date there cannot be "
                "read. Unzip the download, take out the earlier one, and give the folder."
            )
    if not download.attempts:
        raise CourseError(
            " ".join([f"{source} holds no submissions of {assignment.name}.", *download.strays[:5]])
        )
    return download


def _system(files: list[File], known: Collection[str]) -> str:
    """The system whose names these are; empty if they are people's own."""
    files = [file for file in files if "outbound" not in file.parts]  # the exchange's released notebooks
    work = [file for file in files if file.name.lower().endswith((".ipynb", ".zip"))] or files
    top, claims = _shared_depth(work), defaultdict(list)
    for file in files:
        claims[_claim(file, top)].append(file)
    unnamed = [file for file in claims.pop("", []) if file in work]
    if len(claims) > 1:
        examples = " and ".join(f"{found[0].path} as {system} does" for system, found in claims.items())
        raise CourseError(f"The download mixes names: {examples}. Give one system's at a time, or use --lms.")
    if not claims:
        return ""
    system, named = claims.popitem()
    folder = work[0].parts[top - 1].casefold() if top else ""
    outnumbered = len(unnamed) >= len(named)
    loose = system == "canvas"  # people's own names can look like Canvas's
    if loose and (folder in known or outnumbered):
        return ""
    in_a_students_folder = len(work) == 1 and folder and not folder.startswith("submissions")
    if outnumbered or (loose and (unnamed or in_a_students_folder)):
        against = f"{unnamed[0].path} is not" if unnamed else "lies in a folder"
        raise CourseError(
            f"{named[0].path} is named as {system} names files, but {against}. Is this a download from {system}? "
            f"Say so with --lms {system} or --lms students."
        )
    return system


def _claim(file: File, top: int) -> str:
    """The system whose name stands highest in its path. A student may call their own file anything."""
    found = {system: named[0] for system in systems.PATTERNS if (named := systems.named_part(system, file))}
    system = min(found, key=found.__getitem__, default="")  # Canvas's pattern, the loosest, loses a tie
    is_own_file = system and found[system] == len(file.parts) - 1 > top
    return "" if is_own_file else system


def _shared_depth(files: list[File]) -> int:
    """The number of folders that hold them all."""
    levels = zip(*(file.parts[:-1] for file in files))
    return next((i for i, names in enumerate([*levels, ()]) if len(set(names)) != 1), 0)


Pieces = Iterator[tuple[str, Attempt]]  # one file's share of an attempt, and which of its owner's attempts


def _by_name(
    system: str, files: list[File], assignment: Assignment, clues: Clues, download: Download
) -> Pieces:
    named = []
    for file in files:
        if found := systems.named_part(system, file):
            named.append((found[1], file))
        elif system != "exchange" and file.name != "index.html":
            download.strays.append(_nobodys(file))
    if system == "blackboard" and named:
        download.title = systems.blackboard_title(named, [*clues.titles, assignment.name], clues.roster)
    for match, file in named:
        if attempt := systems.attempt_of(system, match, file, download.title or assignment.name):
            yield match.groupdict().get("when", ""), attempt


def _by_folder(
    source: Path, files: list[File], assignment: Assignment, clues: Clues, download: Download
) -> Pieces:
    empty = _empty_folders(source)
    for name in empty:
        yield "", Attempt(Owner(name))
    others = set(assignment.course.names()) - {assignment.name}
    reading = "students" if empty else clues.system
    for file in folders.unwrapped(files, assignment.name, clues.students, reading):
        student = folders.student_of(file)
        elsewhere = len(file.parts) > 2 and file.parts[1] in others  # nbgrader's own layout
        yield "", Attempt(Owner("" if student == assignment.name else student), [] if elsewhere else [file])


def _empty_folders(source: Path) -> list[str]:
    """Those of students who handed nothing in."""
    names = [path.name for path in source.glob("[!_]*") if path.is_dir() and not any(path.glob("[!.]*"))]
    return sorted(name for name in names if not is_clutter(name))


def _nobodys(file: File) -> str:
    return f"Left out {file.path}: its name does not say whose it is."


def _clean(student: str) -> str:
    """A name that can be a file's."""
    text = "".join(letter for letter in student if letter.isprintable())
    return text.strip().lstrip(".").encode()[:200].decode(errors="ignore")
