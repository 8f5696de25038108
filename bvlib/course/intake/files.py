"""The files in a folder or a zip, without an operating system's clutter. Nothing is extracted by its own name."""

import io
import time
import unicodedata
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any

from bs4 import UnicodeDammit

from bvlib.course.errors import CourseError
from bvlib.course.storage import storable

MOST_BYTES = 50 * 2**20


class Unreadable(Exception):
    """Why a file cannot be graded."""


@dataclass(frozen=True)
class File:
    path: str  # with forward slashes, from the top of the folder or zip
    open: Callable[[], IO[Any]] = io.BytesIO
    refusal: str = ""
    saved: float = 0  # when, in seconds since 1970

    @property
    def parts(self) -> list[str]:
        return self.path.split("/")

    @property
    def name(self) -> str:
        return self.parts[-1]

    @property
    def escapes(self) -> bool:
        return self.path.startswith("/") or self.path[1:3] == ":/" or ".." in self.parts

    def read(self) -> bytes:
        if self.refusal:
            raise Unreadable(self.refusal)
        try:
            with self.open() as stream:
                return stream.read(MOST_BYTES)
        except OSError:
            raise  # our disk or our rights, which is no fault of the student's
        except Exception as error:  # damaged or encrypted archives fail in many ways
            raise Unreadable(f"it cannot be read ({error})") from error

    def text(self) -> str:
        """Of a small note such as a timestamp; empty if it cannot be read."""
        try:
            return (UnicodeDammit(self.read()[:10_000], ["utf-8"]).unicode_markup or "").strip()
        except Unreadable:
            return ""


@contextmanager
def opened(source: Path) -> Iterator[list[File]]:
    if source.is_dir():
        yield list(files_in_folder(source))
    elif zipfile.is_zipfile(source):
        try:
            archive = zipfile.ZipFile(source)
        except zipfile.BadZipFile as error:
            raise CourseError(f"{source} is a damaged zip file ({error}). Download it again.") from None
        with archive:
            yield list(files_in_zip(archive))
    else:
        raise CourseError(
            f"{source} is neither a folder nor a whole zip file. Give a folder with a folder for each "
            "student, or a bulk download."
        )


def files_in_folder(folder: Path) -> Iterator[File]:
    for path in sorted(folder.rglob("*")):
        name = _tidy(path.relative_to(folder).as_posix())
        if is_clutter(name):
            continue
        if path.is_symlink():  # it could point at the solution
            yield File(name, refusal="it is a link to another file")
        elif path.is_file():
            facts = path.stat()
            yield File(name, partial(path.open, "rb"), _too_large(facts.st_size), facts.st_mtime)


def files_in_zip(archive: zipfile.ZipFile) -> Iterator[File]:
    for entry in archive.infolist():
        name = entry.filename
        # macOS writes UTF-8 without saying so.
        if not entry.flag_bits & 0x800 and name == entry.orig_filename and not name.isascii():
            name = UnicodeDammit(name.encode("cp437"), ["utf-8", "cp437"]).unicode_markup or name
        name = _tidy(name.replace("\\", "/").removeprefix("./"))
        if not name.endswith("/") and not is_clutter(name):
            saved = time.mktime((*entry.date_time, 0, 0, -1))
            yield File(name, partial(_open_entry, archive, entry), _too_large(entry.file_size), saved)


def _open_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    try:
        with archive.open(entry) as stream:
            return io.BytesIO(stream.read(MOST_BYTES))
    except OSError as error:  # here it means bad offsets or bad bzip2 data
        raise zipfile.BadZipFile(error) from error


def is_clutter(path: str) -> bool:
    parts = path.split("/")
    return parts[-1] in ("Thumbs.db", "desktop.ini") or any(
        part in ("__MACOSX", "__pycache__") or (part.startswith(".") and part != "..") for part in parts
    )


def _tidy(name: str) -> str:
    return storable(unicodedata.normalize("NFC", name))


def _too_large(size: int) -> str:
    return f"it is larger than the limit of {MOST_BYTES // 2**20} MB" if size > MOST_BYTES else ""
