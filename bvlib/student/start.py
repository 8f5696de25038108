"""Give a student their own copy of the course, and bring it up to date without touching their work."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
# An installed wheel carries the notebooks inside the package; a checkout has them beside it.
MATERIALS = PACKAGE / "materials" if (PACKAGE / "materials").is_dir() else PACKAGE.parent
FIRST_LESSON = "notebooks/01-two-ways-to-fail.ipynb"
GIVEN = ".given.json"  # in the student's folder: each file's fingerprints, as it was given
GIVEN_BY_VERSION_1 = PACKAGE / "student" / "given-by-0.1.0.json"  # which kept no such record


def unpaired(path: Path) -> bytes:
    """A lesson for someone who has no script to pair it with."""
    lesson = json.loads(path.read_bytes())
    lesson["metadata"].pop("jupytext", None)
    return json.dumps(lesson, indent=1, ensure_ascii=False).encode() + b"\n"


def fingerprint(data: bytes) -> str:
    """Opening a notebook and saving it does not change this. Typing in it or running it does."""
    with suppress(ValueError, KeyError, TypeError):
        cells = json.loads(data)["cells"]
        data = json.dumps([("".join(cell["source"]), cell.get("outputs") or None) for cell in cells]).encode()
    return hashlib.sha256(data).hexdigest()[:16]


def enclosing_course(place: Path) -> Path | None:
    """The student's copy that `place` is in, as JupyterLab's terminal is."""
    for folder in (place, *place.parents):
        has_both = (folder / "notebooks").is_dir() and any(folder.glob("exercises/decomposition"))
        if (folder / GIVEN).exists() or (has_both and not (folder / "solutions").exists()):
            return folder
    return None


def _materials() -> Iterator[tuple[str, bytes]]:
    for path in sorted(MATERIALS.glob("notebooks/*.ipynb")):
        yield path.relative_to(MATERIALS).as_posix(), unpaired(path)
    for path in sorted(MATERIALS.glob("exercises/*/[!.]*")):
        if path.is_file():
            yield path.relative_to(MATERIALS).as_posix(), path.read_bytes()


def copy_course(folder: Path) -> dict[str, list[Path]]:
    """Returns the files that were "added", "updated" or "kept", and the new versions put "beside" worked ones."""
    given = json.loads(GIVEN_BY_VERSION_1.read_bytes())
    with suppress(OSError, ValueError):
        given |= json.loads((folder / GIVEN).read_bytes())
    done = defaultdict(list)
    for name, data in _materials():
        path, versions = folder / name, given.setdefault(name, [])
        outcome = _outcome(path, data, versions)
        if outcome == "beside":
            path = _place_beside(path, versions)
        if outcome != "kept":
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        done[outcome].append(path)
        given[name] = sorted({*versions, fingerprint(data)})
    (folder / GIVEN).write_text(json.dumps(given, indent=0))
    return done


def _outcome(path: Path, data: bytes, versions: list[str]) -> str:
    if not path.exists() or not (theirs := path.read_bytes()).strip():
        return "added"
    if fingerprint(theirs) == fingerprint(data):
        return "kept"
    if fingerprint(theirs) in versions or path.name == "practice.json":  # which is never their work
        return "updated"
    return "kept" if fingerprint(data) in versions else "beside"


def _place_beside(path: Path, versions: list[str]) -> Path:
    """The first of NAME-new, NAME-new-2 and so on that holds no work of theirs."""
    copy, number = path.with_stem(f"{path.stem}-new"), 1
    while copy.exists() and fingerprint(copy.read_bytes()) not in versions:
        number += 1
        copy = path.with_stem(f"{path.stem}-new-{number}")
    return copy


def report(folder: Path, done: dict[str, list[Path]]) -> str:
    added, updated, kept = (len(done[outcome]) for outcome in ("added", "updated", "kept"))
    lines = [
        f"Your course is in {folder}. Files added: {added}. Updated: {updated}. Left as they were: {kept}."
    ]
    if done["beside"]:
        lines.append(
            "These have a newer version. You have worked on them, so yours are kept, and the new ones are:"
        )
        lines += [f"  {path.relative_to(folder)}" for path in done["beside"]]
    return "\n".join([*lines, "For a clean copy of a file, rename yours and run this command again."])
