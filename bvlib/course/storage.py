"""Digests, and files that are written whole."""

import hashlib
import json
import os
import threading
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).resolve().parents[1]


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


def digest_sources(paths: Iterable[Path]) -> str:
    """Whatever their line endings, so that it is the same in every clone."""
    return digest([(path.name, path.read_text("utf-8")) for path in sorted(paths)])


def digest_files(paths: Iterable[Path], root: Path) -> str:
    """Of their bytes, and their places under `root`. Folders are passed over."""
    files = sorted(filter(Path.is_file, paths))
    return digest(
        [(path.relative_to(root).as_posix(), hashlib.sha256(path.read_bytes()).hexdigest()) for path in files]
    )


def is_hidden(path: Path, folder: Path) -> bool:
    return any(part.startswith(".") or part == "__pycache__" for part in path.relative_to(folder).parts)


@cache
def library_digest() -> str:
    return digest_sources(PACKAGE.rglob("*.py"))


def storable(text: str) -> str:
    """Without lone surrogates, which JSON and file names can hold, and UTF-8 cannot."""
    return text.encode("utf-8", "replace").decode()


def write_whole(path: Path, data: bytes | str) -> None:
    """Write all of it or nothing, so that a killed run leaves no half of a file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{os.getpid()}-{threading.get_ident()}.partial")
    partial.write_bytes(data.encode("utf-8", "replace") if isinstance(data, str) else data)
    partial.replace(path)


def read_json(path: Path) -> dict[str, Any]:
    """One of our own records; empty if it was never written, or cut short."""
    try:
        return json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):
        return {}
