"""What the benchmarks share."""

import compileall
import json
import platform
import statistics
import subprocess
import sys
import sysconfig
import time
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any

from joblib import cpu_count

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "tests"))  # for the synthetic submissions and the lessons' explorers


def prepare(*packages: str) -> None:
    """Compile bytecode, without which a peer's imports look slower than they are, and name the setting."""
    for folder in (sysconfig.get_path("purelib"), ROOT / "bvlib"):
        compileall.compile_dir(folder, quiet=2, workers=0)
    versions = "".join(f", {name} {version(name)}" for name in packages)
    print(f"{cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}{versions}\n")


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def usual_seconds(work: Callable[[], object]) -> float:
    """The median of five runs for a job under a second; otherwise its first run."""
    first = seconds(work)
    return first if first >= 1 else statistics.median([first, *(seconds(work) for _ in range(4))])


def in_fresh_process(script: str, *arguments: object) -> Any:
    """What that script's `measure` returns."""
    code = f"import json, {script}; print(json.dumps({script}.measure(*{arguments!r})))"
    said = subprocess.run(
        [sys.executable, "-c", code], cwd=ROOT / "benchmarks", capture_output=True, check=True
    )
    return json.loads(said.stdout)


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*cells: str) -> None:
    row(*cells)
    print("|---" * len(cells) + "|")
