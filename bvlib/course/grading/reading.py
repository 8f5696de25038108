"""From the files that a student handed in to the one notebook that is graded."""

import io
import json
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from bs4 import UnicodeDammit
from nbformat import NotebookNode

from bvlib.course.grading.rebuild import Cell, Rebuilt, Unreadable, rebuild

MOST_BYTES = 50 * 2**20
MOST_CELLS, MOST_SOURCE, MOST_FILES = 1000, 1_000_000, 50


@dataclass(frozen=True)
class File:
    path: str  # with forward slashes, from the top of the folder or zip
    size: int
    open: Callable[[], IO[Any]]
    refusal: str = ""
    attempt: tuple[object, ...] = ()  # greater is later

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name

    def read(self) -> bytes:
        if self.refusal:
            raise Unreadable(self.refusal)
        try:
            with self.open() as stream:
                return stream.read(MOST_BYTES)
        except Exception as error:  # damaged or encrypted archives fail in many ways
            raise Unreadable(f"it cannot be read ({error})") from error


def _is_clutter(path: str) -> bool:
    parts = path.split("/")
    return parts[-1] in ("Thumbs.db", "desktop.ini") or any(
        part == "__MACOSX" or (part.startswith(".") and part != "..") for part in parts
    )


def _too_large(size: int) -> str:
    return f"it is larger than the limit of {MOST_BYTES // 2**20} MB" if size > MOST_BYTES else ""


def files_in_folder(folder: Path) -> Iterator[File]:
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        if _is_clutter(name):
            continue
        if path.is_symlink():  # it could point at the solution
            yield File(name, 0, io.BytesIO, "it is a link to another file")
        elif path.is_file():
            yield File(name, size := path.stat().st_size, partial(path.open, "rb"), _too_large(size))


def files_in_zip(archive: zipfile.ZipFile) -> Iterator[File]:
    """Nothing is ever extracted by its own name."""
    for entry in archive.infolist():
        name = entry.filename
        if (
            not entry.flag_bits & 0x800 and name == entry.orig_filename
        ):  # macOS writes UTF-8 without saying so
            name = UnicodeDammit(name.encode("cp437"), ["utf-8", "cp437"]).unicode_markup or name
        name = name.replace("\\", "/").removeprefix("./")
        if not name.endswith("/") and not _is_clutter(name):
            escapes = name.startswith("/") or name[1:3] == ":/" or ".." in name.split("/")
            refusal = "its path leads out of the archive" if escapes else _too_large(entry.file_size)
            yield File(name, entry.file_size, partial(archive.open, entry), refusal)


def cells_of(data: bytes) -> list[Cell]:
    """Only the cells' kinds, text and names are taken, so damage anywhere else costs nothing."""
    if not data.strip():
        raise Unreadable("it is empty")
    if data.startswith(b"%PDF"):
        raise Unreadable("it is a PDF, not a notebook")
    try:
        listed = json.loads(data, strict=False)["cells"]
        cells = [Cell.of(cell) for cell in listed[: MOST_CELLS + 1]]
    except (ValueError, RecursionError):
        cut = data.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{")
        raise Unreadable("it is cut short or damaged" if cut else "it is not a notebook") from None
    except (KeyError, TypeError, AttributeError):
        raise Unreadable("it is not a notebook") from None
    if (
        len(cells) > MOST_CELLS
        or sum(len(cell.source) for cell in cells if cell.kind == "code") > MOST_SOURCE
    ):
        raise Unreadable(f"it has more than {MOST_CELLS:,} cells or {MOST_SOURCE:,} characters of code")
    return cells


@dataclass(frozen=True)
class Choice:
    file: File
    rebuilt: Rebuilt
    notes: list[str] = field(default_factory=list)  # for the instructor to look at


def _unpacked(files: Iterable[File]) -> Iterator[File]:
    """Students zip their folder, too."""
    for file in files:
        try:
            archive = zipfile.ZipFile(io.BytesIO(file.read())) if file.name.lower().endswith(".zip") else None
        except (Unreadable, zipfile.BadZipFile):
            archive = None
        inside = [f for f in files_in_zip(archive) if f.name.endswith(".ipynb")] if archive else []
        for inner in inside:
            yield File(f"{file.path}/{inner.path}", inner.size, inner.open, inner.refusal, file.attempt)
        if not inside:
            yield file


def choose(files: Iterable[File], released: NotebookNode, name: str) -> Choice:
    """The latest attempt that holds work; within it, the notebook with the most tasks worked."""
    candidates = [file for file in _unpacked(files) if file.name not in ("timestamp.txt", "practice.json")]
    candidates.sort(
        key=lambda file: (".ipynb" in file.name.lower(), name in file.name, file.attempt), reverse=True
    )
    readable, failures = [], []
    for file in candidates[:MOST_FILES]:
        try:
            readable.append(Choice(file, rebuild(released, cells_of(file.read()))))
        except Unreadable as error:
            failures.append((file, f"{file.name}: {error}."))
    if not readable:
        raise Unreadable(" ".join(text for _, text in failures[:3]) or "No file was handed in.")
    readable.sort(
        key=lambda c: (
            c.rebuilt.worked > 0,
            c.file.attempt,
            c.rebuilt.worked,
            c.file.name == f"{name}.ipynb",
            c.file.path,
        ),
        reverse=True,
    )
    best, *others = readable
    for other in others:
        if other.rebuilt.worked and other.rebuilt.digest != best.rebuilt.digest:
            if other.file.attempt != best.file.attempt:
                why = "it is the later attempt"
            elif other.rebuilt.worked < best.rebuilt.worked:
                why = "more of its tasks are worked"
            else:
                why = "both are worked as far, and it " + (
                    "has the assignment's name" if best.file.name == f"{name}.ipynb" else "is last by name"
                )
            best.notes.append(f"Took {best.file.path} rather than {other.file.path}: {why}.")
    for file, text in failures:
        if (
            file.attempt > best.file.attempt
            or file.refusal
            or name in file.name
            and file.name.endswith(".ipynb")
        ):
            best.notes.append(f"Took {best.file.path}, and passed over {text}")
    return best
