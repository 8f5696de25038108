"""Give a student their own copy of the course."""

import json
from collections.abc import Iterator
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
# An installed wheel carries the notebooks inside the package; a checkout has them beside it.
MATERIALS = PACKAGE / "materials" if (PACKAGE / "materials").is_dir() else PACKAGE.parent


def unpaired(path: Path) -> bytes:
    """A lesson for someone who has no script to pair it with."""
    lesson = json.loads(path.read_bytes())
    lesson["metadata"].pop("jupytext", None)
    return json.dumps(lesson, indent=1, ensure_ascii=False).encode() + b"\n"


def _materials() -> Iterator[tuple[Path, bytes]]:
    for path in sorted(MATERIALS.glob("notebooks/*.ipynb")):
        yield path.relative_to(MATERIALS), unpaired(path)
    for path in sorted(MATERIALS.glob("exercises/*/[!.]*")):
        if path.is_file():
            yield path.relative_to(MATERIALS), path.read_bytes()


def copy_course(folder: Path) -> tuple[list[Path], list[Path]]:
    """Copy what `folder` lacks. Returns the files that were added, and those that were left alone."""
    added, kept = [], []
    for name, data in _materials():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        try:
            with (folder / name).open("xb") as file:
                file.write(data)
            added.append(name)
        except FileExistsError:
            kept.append(name)
    return added, kept
