"""Run steps in a session, watch the clock and the memory, and start again after a step that kills it."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import IO, Any

import psutil
from traitlets import Bool, Float, Integer, List, Unicode
from traitlets.config import Configurable

from bvlib.course.layout import PACKAGE, CourseError
from bvlib.course.sandbox.confine import obstacle, readable
from bvlib.course.sandbox.protocol import JOB, LOG, WORK

PASSED_ON = ("PATH", "HOME", "LANG", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "SYSTEMROOT", "USERPROFILE")
ENVIRONMENT = {
    **dict.fromkeys(
        ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "LOKY_MAX_CPU_COUNT"), "1"
    ),
    "JOBLIB_MULTIPROCESSING": "0",
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    "PIP_NO_INDEX": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "TQDM_DISABLE": "1",
}
GRACE, STARTUP = 1.5, 120  # seconds: to heed an interrupt; to import the libraries
MOST_PROCESSES, MOST_LOSSES, LONGEST_LINE = 32, 24, 4_000_000

Result = dict[str, Any]  # what the session logged for a step; "limit" says which limit it met


class Sandbox(Configurable):
    """Runs one submission at a time. Use it in a `with` block."""

    seconds = Float(30, help="The time allowed for each cell, and for the check of each task.").tag(
        config=True
    )
    megabytes = Integer(2000, help="The memory allowed for a submission.").tag(config=True)
    confined = Bool(True, help="Set to False to run students' code with your own rights.").tag(config=True)
    hidden = List(Unicode(), help="Folders to keep unreadable even if they lie among the system's.").tag(
        config=True
    )

    _launcher: subprocess.Popen[str] | None = None
    _closed = _used = False

    def __enter__(self) -> "Sandbox":
        if self.confined and (why := obstacle()):
            raise CourseError(
                f"Students' code cannot be confined here: {why}. Grade on Linux 5.13 or newer (WSL 2, a "
                "virtual machine or a container will do). To run their code with your own rights all the "
                "same, pass --unconfined, or set c.Sandbox.confined = False in nbgrader_config.py."
            )
        self._launcher = _python("launcher", pipe=subprocess.PIPE) if self.confined else None
        return self

    def __exit__(self, *_: object) -> None:
        self._closed = True
        if self._launcher and self._launcher.stdin:
            with suppress(OSError):
                self._launcher.stdin.close()  # it ends its session, then itself
            if not self._used:
                self._launcher.kill()  # it may still be importing
            self._launcher.wait()

    @cached_property
    def _may_read(self) -> list[str] | None:
        hidden = [*self.hidden, self.config.CourseDirectory.get("root", "."), tempfile.gettempdir()]
        return list(map(str, readable(map(Path, hidden)))) if self.confined else None

    def run(self, steps: list[dict[str, Any]], files: list[Path]) -> dict[int, Result]:
        """The result of each step, by position. `files` are copied to where the code runs."""
        results: dict[int, Result] = {}
        while len(results) < len(steps):
            lost = {number for number, result in results.items() if "limit" in result}
            if len(lost) >= MOST_LOSSES:
                return dict.fromkeys(range(len(steps)), {"limit": "was never reached"}) | results
            # Cells run again to rebuild what they defined. A task that met a limit gets no second go.
            lost_tasks = {steps[number].get("task") for number in lost}
            results |= {
                n: {} for n, step in enumerate(steps) if step.get("again") and step["task"] in lost_tasks
            }
            todo = [
                (n, step) for n, step in enumerate(steps) if n not in (lost if "cell" in step else results)
            ]
            with tempfile.TemporaryDirectory(prefix="bvlib-", ignore_cleanup_errors=True) as name:
                folder = Path(name)
                (folder / WORK).mkdir()
                for path in files:
                    shutil.copyfile(path, folder / WORK / path.name)
                job = {"steps": todo, "memory": self.megabytes * 2**20, "may_read": self._may_read}
                (folder / JOB).write_text(json.dumps(job))
                with (folder / LOG).open("w+b") as log, self._session(folder) as process:
                    if "failure" in (ready := self._await(process, log, -1, STARTUP)) or "limit" in ready:
                        raise CourseError(f"The sandbox did not start: {ready}")
                    for number, _ in todo:
                        results[number] = self._await(process, log, number, self.seconds)
                        if (
                            results[number].get("fatal")
                            or sum("limit" in r for r in results.values()) >= MOST_LOSSES
                        ):
                            break
        return results

    def _await(self, process: psutil.Process, log: IO[bytes], step: int, seconds: float) -> Result:
        start, looked, line = time.monotonic(), time.monotonic(), b""
        late: Result = {}
        while not self._closed:
            alive = process.is_running() and process.status() != psutil.STATUS_ZOMBIE
            line += log.readline(LONGEST_LINE - len(line))
            now = time.monotonic()
            if line.endswith(b"\n") or len(line) == LONGEST_LINE:
                with suppress(
                    ValueError, TypeError, KeyError, RecursionError
                ):  # the student can write here too
                    if (result := json.loads(line))["step"] == step:
                        return {name: result[name] for name in result.keys() - {"limit", "fatal"}} | late
                line = b""
            elif not alive:
                return {"limit": "ended the Python process", "fatal": True}
            else:
                time.sleep(min(0.02, 0.0005 + (now - start) / 20))
            if now > start + seconds + GRACE and late:
                return late | {"fatal": True}
            if now > start + seconds and not late:
                late = {"limit": f"took more than {seconds:g} seconds"}
                process.send_signal(signal.SIGTERM if sys.platform == "win32" else signal.SIGINT)
            if now > looked + 0.25:
                looked = now
                if excess := self._excess(process):
                    return {"limit": excess, "fatal": True}
        raise KeyboardInterrupt

    def _excess(self, process: psutil.Process) -> str:
        family, memory = _family(process), 0
        for member in family:
            with suppress(psutil.Error):
                memory += member.memory_info().rss
        if len(family) > MOST_PROCESSES:
            return f"started more than {MOST_PROCESSES} processes"
        return "ran out of memory" if memory > (self.megabytes + 500) * 2**20 else ""  # 500 for the libraries

    @contextmanager
    def _session(self, folder: Path) -> Iterator[psutil.Process]:
        if self._launcher:
            self._used = True
            pid = self._tell(str(folder))
            try:
                yield psutil.Process(int(pid))
            finally:
                if not self._closed:
                    self._tell("end")
        else:
            started = _python("session", str(folder), pipe=subprocess.DEVNULL)
            process = psutil.Process(started.pid)
            try:
                yield process
            finally:
                for member in _family(process):
                    with suppress(psutil.Error):
                        member.kill()
                started.wait()

    def _tell(self, line: str) -> str:
        assert self._launcher and self._launcher.stdin and self._launcher.stdout
        print(line, file=self._launcher.stdin, flush=True)
        if not (reply := self._launcher.stdout.readline()):
            raise CourseError("The sandbox's launcher has stopped. Run the command again to resume.")
        return reply


def _python(module: str, *arguments: str, pipe: int) -> subprocess.Popen[str]:
    """A fresh interpreter, which inherits none of our memory, secrets or open files."""
    environment = {name: os.environ[name] for name in PASSED_ON if name in os.environ} | ENVIRONMENT
    command = [sys.executable, "-m", f"bvlib.course.sandbox.{module}", *arguments]
    return subprocess.Popen(
        command,
        stdin=pipe,
        stdout=pipe,
        stderr=subprocess.DEVNULL,
        text=True,
        env=environment,
        cwd=PACKAGE.parent,
        start_new_session=True,
    )


def _family(process: psutil.Process) -> list[psutil.Process]:
    """The process and all that it started, even those whose parent has gone."""
    if sys.platform == "win32":
        return [process, *process.children(recursive=True)] if process.is_running() else []
    members = []
    for pid in psutil.pids():
        with suppress(OSError, psutil.Error):
            if os.getpgid(pid) == process.pid:
                members.append(psutil.Process(pid))
    return members
