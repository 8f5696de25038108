"""Copy each student's notebook from a folder or a zip to where nbgrader expects it. Originals stay as they are."""

import json
import time
import unicodedata
import zipfile
from collections import defaultdict
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from nbformat import NotebookNode

from bvlib.course.grading.lms import Owner, blackboard_title, owner_of
from bvlib.course.grading.reading import File, choose, files_in_folder, files_in_zip
from bvlib.course.grading.rebuild import Unreadable
from bvlib.course.layout import Assignment, CourseError, write_whole

RECEIPT = ".intake.json"


@dataclass
class Intake:
    students: list[str] = field(default_factory=list)
    strays: list[str] = field(default_factory=list)  # files that were refused, or are nobody's


def take_in(assignment: Assignment, released: NotebookNode, source: Path) -> Intake:
    intake = Intake()
    with ExitStack() as stack:
        if source.is_dir():
            files = list(files_in_folder(source))
            folders = [path.name for path in source.iterdir() if path.is_dir() and path.name[0] not in "._"]
        elif zipfile.is_zipfile(source):
            files = _unwrapped(
                list(files_in_zip(stack.enter_context(zipfile.ZipFile(source)))), assignment.name
            )
            folders = []
        else:
            raise CourseError(
                f"{source} is neither a folder nor a whole zip file. Give a folder with a folder for each "
                "student, or a bulk download."
            )
        for student, owned in sorted(_by_student(files, folders, assignment, intake.strays).items()):
            _stage(assignment, released, student, owned)
            intake.students.append(student)
    if not intake.students:
        raise CourseError(
            " ".join([f"{source} holds no submissions of {assignment.name}.", *intake.strays[:5]])
        )
    return intake


def _unwrapped(files: list[File], name: str) -> list[File]:
    """Zipping a folder of students' folders puts one more folder on top."""
    paths = [file.path.split("/") for file in files if "leads out" not in file.refusal]
    below = {parts[1] for parts in paths if len(parts) > 2}
    if len({parts[0] for parts in paths}) == 1 and below - {name} and not owner_of(paths[0][0]):
        return [
            file if "leads out" in file.refusal else replace(file, path=file.path.split("/", 1)[1])
            for file in files
        ]
    return files


Owned = list[tuple[Owner, File | None]]


def _by_student(
    files: list[File], folders: list[str], assignment: Assignment, strays: list[str]
) -> dict[str, Owned]:
    strays += [f"Refused {file.path}: {file.refusal}." for file in files if "leads out" in file.refusal]
    files = [file for file in files if "leads out" not in file.refusal]
    title = blackboard_title([file.path for file in files], assignment.name)
    owners = [owner_of(file.path, title) for file in files]
    # One student's oddly named file does not make a folder of folders into a Canvas download.
    places = {PurePosixPath(file.path).parent for file in files if file.name.endswith(".ipynb")}
    owners = [
        None if owner and owner.system == "canvas" and len(places) > 1 and "/" in file.path else owner
        for owner, file in zip(owners, files)
    ]
    others = set(assignment.course.names()) - {assignment.name}
    found: dict[str, Owned] = defaultdict(list)
    for folder in [] if any(owners) else folders:
        found[_clean(folder)].append((Owner(_clean(folder)), None))
    exchange = any(owner and owner.system == "exchange" for owner in owners)
    for file, owner in zip(files, owners):
        top, *rest = file.path.split("/")
        if not owner and not exchange and (rest or (top.endswith(".ipynb") and not any(owners))):
            owner = Owner(_clean(top if rest else top.removesuffix(".ipynb")))
            owner = replace(owner, receipt=len(rest) > 1 and rest[0] in others)  # nbgrader's own layout
        if not owner or not _clean(owner.student).strip("."):
            if not exchange and file.name != "index.html":
                strays.append(f"Left out {file.path}: its name does not say whose it is.")
        elif owner.title in ("", assignment.name):
            found[_clean(owner.student)].append(
                (owner, None if owner.receipt else replace(file, attempt=owner.attempt))
            )
    return found


def _clean(student: str) -> str:
    text = "".join(letter for letter in unicodedata.normalize("NFC", student) if letter.isprintable())
    return text.strip().encode()[:200].decode(errors="ignore")


def _stage(assignment: Assignment, released: NotebookNode, student: str, owned: Owned) -> None:
    folder, files = assignment.folder("submitted", student), [file for _, file in owned if file]
    owner, contents, cause, notes = owned[0][0], {}, "", []
    try:
        choice = choose(files, released, assignment.name)
    except Unreadable as error:
        cause = str(error) if files else ""
    else:
        owner = next(owner for owner, file in owned if file and choice.file.path.startswith(file.path))
        contents[assignment.notebook], notes = choice.file.read(), choice.notes
        beside = f"{PurePosixPath(choice.file.path).parent}/timestamp.txt"
        stamps = [
            file.read() for file in files if file.path == beside and file.size < 100 and not file.refusal
        ]
        if owner.handed_in or (stamps and owner.system == "folder"):
            contents["timestamp.txt"] = owner.handed_in.encode() or stamps[0]
    old = {path.name: path for path in folder.glob("*") if path.name != RECEIPT}
    if old and not files:
        return  # nothing new: what was handed in before stands
    if old.keys() != contents.keys() or any(old[name].read_bytes() != contents[name] for name in old):
        if old:  # it may be the only copy
            kept = assignment.course.grading / "superseded" / student / f"{assignment.name}-{time.time_ns()}"
            kept.parent.mkdir(parents=True, exist_ok=True)
            folder.rename(kept)
        for name, data in contents.items():
            write_whole(folder / name, data)
    facts = {"system": owner.system, "id": owner.id, "name": owner.name, "late": owner.late}
    write_whole(folder / RECEIPT, json.dumps(facts | {"cause": cause, "notes": notes}))
