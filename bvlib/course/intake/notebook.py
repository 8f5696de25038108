"""As much of a student's notebook as is looked at. Damage anywhere else in it costs nothing."""

import io
import json
import re
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from bvlib.course.intake.attempt import MOST_FILES
from bvlib.course.intake.files import File, Unreadable, files_in_zip
from bvlib.course.sandbox.protocol import picture_in
from bvlib.course.storage import digest, storable

MOST_CELLS, MOST_SOURCE = 1000, 1_000_000


def plain(text: str) -> str:
    """Without what editors change unasked: line endings and trailing space."""
    return "\n".join(line.rstrip() for line in text.replace("\r\n", "\n").split("\n")).strip("\n")


@dataclass(frozen=True)
class Cell:
    kind: str
    source: str
    id: Any = None
    grade_id: Any = None
    schema: Any = None
    pictures: Any = None
    saved: Any = None  # what it showed without an error, in the sandbox's form


@dataclass(frozen=True)
class Notebook:
    cells: list[Cell]
    release: str = ""  # the one that it says it came from

    @property
    def content(self) -> str:
        """A digest that saving it again does not change."""
        return digest([(cell.source, cell.pictures) for cell in self.cells])


def notebook_of(data: bytes) -> Notebook:
    if not data.strip():
        raise Unreadable("it is empty")
    if data.startswith(b"%PDF"):
        raise Unreadable("it is a PDF, not a notebook")
    try:
        whole = json.loads(data, strict=False)
        cells = [_cell(cell) for cell in whole["cells"][: MOST_CELLS + 1]]
    except (ValueError, RecursionError):
        cut = data.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{")
        raise Unreadable("it is cut short or damaged" if cut else "it is not a notebook") from None
    except (KeyError, TypeError, AttributeError):
        raise Unreadable("it is not a notebook") from None
    code = sum(len(cell.source) for cell in cells if cell.kind == "code")
    if len(cells) > MOST_CELLS or code > MOST_SOURCE:
        raise Unreadable(f"it has more than {MOST_CELLS:,} cells or {MOST_SOURCE:,} characters of code")
    return Notebook(cells, str(_metadata(whole, "bvlib").get("release", "")))


def unpacked(files: Iterable[File]) -> Iterator[File]:
    """Students zip their folder, too."""
    for file in files:
        inside = islice(_zipped_notebooks(file), MOST_FILES)
        yield from [replace(inner, path=f"{file.path}/{inner.path}") for inner in inside] or [file]


def _zipped_notebooks(file: File) -> Iterable[File]:
    if file.name.lower().endswith(".zip"):
        with suppress(Unreadable, zipfile.BadZipFile, ValueError, NotImplementedError):
            archive = zipfile.ZipFile(io.BytesIO(file.read()))
            return (inner for inner in files_in_zip(archive) if inner.name.endswith(".ipynb"))
    return []


def _metadata(node: dict[str, Any], name: str) -> dict[str, Any]:
    found = node["metadata"].get(name) if isinstance(node.get("metadata"), dict) else None
    return found if isinstance(found, dict) else {}


def _cell(cell: dict[str, Any]) -> Cell:
    marks = _metadata(cell, "nbgrader")
    source = plain(storable("".join(cell.get("source") or "")))
    kind = "code" if cell.get("cell_type") == "code" else "markdown"
    grade_id, schema = marks.get("grade_id"), marks.get("schema_version")
    return Cell(kind, source, cell.get("id"), grade_id, schema, _pictures(cell), _saved(cell))


def _saved(cell: dict[str, Any]) -> list[list[str]]:
    items = []
    with suppress(AttributeError, KeyError, TypeError, ValueError):
        for output in cell["outputs"][:100]:
            if output["output_type"] == "error":
                return []
            kind, picture = picture_in(data := output.get("data", {}))
            text = "".join(output.get("text") or data.get("text/plain", ""))
            items.append([kind, picture] if picture else ["text", text])
    return items


def _pictures(cell: dict[str, Any]) -> dict[str, dict[str, str]]:
    """Pasted PNG and JPEG images, such as a photograph of a derivation."""
    return {
        name: {kind: data}
        for name, forms in (cell.get("attachments") or {}).items()
        for kind in ("image/png", "image/jpeg")
        if re.fullmatch(r"[A-Za-z0-9+/=]+", data := "".join(forms.get(kind, "")).replace("\n", ""))
    }
