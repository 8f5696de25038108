"""Whose file is this, where no system has named it? A student is a folder, or a loose notebook."""

import re
from collections.abc import Collection
from dataclasses import replace

from bvlib.course.errors import CourseError
from bvlib.course.intake.files import File

# Names that people give to a folder of submissions, and to a copy of their own notebook.
CLASS = r"(hw|homework|assignment|week|lab|pset|class|section|late|all)([\W_]*\d+)?|.*(submission|download).*"
COPY = r".*(?<![a-z])(draft|final|copy|untitled|backup|old|v\d)(?![a-z]).*"


def student_of(file: File) -> str:
    top, *rest = file.parts
    if rest:
        return top
    return top.removesuffix(".ipynb") if top.endswith(".ipynb") else ""


def unwrapped(files: list[File], assignment: str, known: Collection[str], reading: str | None) -> list[File]:
    """Without the folders that hold the whole class, such as the one that zipping a folder puts on top."""
    while len(tops := {student_of(file) for file in files} - {""}) == 1 and reading != "students":
        top = tops.pop()
        inside = [replace(file, path=file.path.split("/", 1)[1]) for file in files if len(file.parts) > 1]
        if not inside or not (reading == "class" or _holds_a_class(top, inside, assignment, known)):
            break
        files, reading = inside, None
    return files


def _holds_a_class(top: str, inside: list[File], assignment: str, known: Collection[str]) -> bool:
    work = [file for file in inside if file.name.endswith((".ipynb", ".zip"))]
    children = {student_of(file).casefold() for file in work} - {""}
    if top.casefold() in known or not children:
        return False
    familiar = sum(child in known for child in children)
    if top == assignment or re.fullmatch(CLASS, top.casefold()) or (familiar and len(children) > 1):
        return True
    if any(re.fullmatch(rf"{re.escape(assignment)}[\W\d_]*|{COPY}", child) for child in children):
        return False
    if familiar or (len(children) == 2 and all(len(file.parts) == 1 for file in inside)):
        raise CourseError(
            f"Is {top} a student, or a folder that holds the work of {' and '.join(sorted(children))}? "
            "Say so with --lms students or --lms class."
        )
    return len(children) > 1
