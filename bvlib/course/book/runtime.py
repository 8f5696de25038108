"""Python for the browser: Pyodide from npm and its wheels by pip. Each is pinned, and fetched once."""

import hashlib
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path
from typing import Any

from bvlib.course.storage import digest

PYODIDE = "pyodide@314.0.7"
PYODIDE_SHA256 = "66b7949e5a0cba2250b586d7e368bf12fb482800748d182c4618254b685ffaa0"
PLATFORM = ["--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14"]
FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json")
# What JupyterLite's kernel needs, at the versions in Pyodide's lock file; then what that file lacks.
KERNEL = ("ipython", "micropip", "jedi")
PINNED = {"numpy": "2.6.0", "comm": "0.2.3", "leather": "0.4.1"}


class Unavailable(Exception):
    """The runtime could not be fetched. The book can do without it."""


def lock_entry(wheel: Path, depends: list[str]) -> dict[str, Any]:
    name, version = wheel.name.split("-")[:2]
    return {
        "name": name,
        "version": version,
        "file_name": wheel.name,
        "sha256": hashlib.sha256(wheel.read_bytes()).hexdigest(),
        "depends": depends,
        "imports": [name],
        "install_dir": "site",
        "package_type": "package",
    }


def runtime(cache: Path) -> Path:
    """A folder with Pyodide, the wheels, and a lock file that lists just those."""
    folder = cache / digest(PYODIDE, PLATFORM, KERNEL, PINNED)
    if not folder.exists():
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as work:
            _fetch_pyodide(Path(work))
            _fetch_wheels(Path(work, "package"))
            Path(work, "package").rename(folder)
    return folder


def _fetch(command: list[str], folder: Path) -> None:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise Unavailable(f"a download failed:\n{done.stderr.strip()[-600:]}")


def _fetch_pyodide(folder: Path) -> None:
    if not (npm := shutil.which("npm")):
        raise Unavailable("npm is not installed.")
    _fetch([npm, "pack", PYODIDE], folder)
    (packed,) = folder.glob("*.tgz")
    if hashlib.sha256(packed.read_bytes()).hexdigest() != PYODIDE_SHA256:
        raise Unavailable(f"npm gave a {PYODIDE} that is not the pinned one.")
    (folder / "package").mkdir()
    with tarfile.open(packed) as archive:
        for name in FILES:
            (folder / "package" / name).write_bytes(archive.extractfile(f"package/{name}").read())  # type: ignore[union-attr]


def _fetch_wheels(folder: Path) -> None:
    lock = json.loads((folder / "pyodide-lock.json").read_bytes())
    listed, wanted = lock["packages"], list(KERNEL)
    for name in wanted:  # it grows by what each needs
        wanted += {each.replace("_", "-") for each in listed[name]["depends"]} - set(wanted)
    versions = {name: listed[name]["version"] for name in wanted} | PINNED
    pins = [f"{name}=={version}" for name, version in versions.items()]
    download = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"]
    _fetch([*download, *PLATFORM, *pins], folder)
    wheels = {path.name.split("-")[0].replace("_", "-").lower(): path for path in folder.glob("*.whl")}
    lock["packages"] = {
        name: lock_entry(wheel, listed.get(name, {}).get("depends", [])) for name, wheel in wheels.items()
    }
    (folder / "pyodide-lock.json").write_text(json.dumps(lock))
