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
from traitlets.config import Config, Configurable

from bvlib.course.errors import CourseError
from bvlib.course.sandbox.confine import obstacle, readable
from bvlib.course.sandbox.protocol import JOB, LARGEST_FILE, LOG, WORK
from bvlib.course.sandbox.watch import Watch, family
from bvlib.course.storage import PACKAGE

PASSED_ON = ("PATH", "HOME", "LANG", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "SYSTEMROOT", "USERPROFILE")
ONE_THREAD = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "LOKY_MAX_CPU_COUNT")
ENVIRONMENT = {
    **dict.fromkeys(ONE_THREAD, "1"),
    "JOBLIB_MULTIPROCESSING": "0",
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    "PIP_NO_INDEX": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "TQDM_DISABLE": "1",
}
GRACE, STARTUP = 1.5, 120  # seconds: to heed an interrupt; to import the libraries
NOT_DATA = shutil.ignore_patterns(".*", "*.ipynb*", "*.py", "*.py[!n]*", "*~", "#*", "__pycache__")
CRASH = "ended the Python process"
DEFAULT_EXCHANGE = "/usr/local/share/nbgrader/exchange"  # nbgrader's, which lies among the system's folders
FOR_LIBRARIES = 500  # megabytes
MOST_PROCESSES, MOST_LOSSES, LONGEST_LINE = 32, 24, 4_000_000

Logged = dict[str, Any]  # what the session logged for a step; "limit" says which limit it met


class Sandbox(Configurable):
    """Runs one submission at a time. Use it in a `with` block."""

    seconds = Float(30, config=True, help="The processor time for each cell, and each short task.")
    megabytes = Integer(2000, config=True, help="The memory allowed for a submission.")
    confined = Bool(True, config=True, help="Set to False to run students' code with your own rights.")
    hidden = List(
        Unicode(), config=True, help="Folders to keep unreadable even if they lie among the system's."
    )

    _launcher: subprocess.Popen[str] | None = None
    _closed = _used = False

    @classmethod
    def settings(cls, config: Config) -> dict[str, Any]:
        """All that a sandbox takes from that configuration, as plain data."""
        sandbox = cls(config=config)
        own = {name: getattr(sandbox, name) for name in cls.class_trait_names(config=True)}
        course = config.CourseDirectory.get("root", ".")
        exchange = config.Exchange.get("root", DEFAULT_EXCHANGE)
        return own | {"hidden": [*sandbox.hidden, course, exchange, tempfile.gettempdir()]}

    def __enter__(self) -> "Sandbox":
        if self.confined and (why := obstacle()):
            raise CourseError(
                f"Students' code cannot be confined here: {why}. Grade on Linux 5.13 or newer, which may "
                "be a virtual machine; docs/submissions.md says which containers will do. To run their code "
                "with your own rights all the same, pass --unconfined, or set "
                "c.Sandbox.confined = False in nbgrader_config.py."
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
        hidden = [*self.hidden, *self.settings(self.config)["hidden"]]
        return list(map(str, readable(map(Path, hidden)))) if self.confined else None

    def run(self, steps: list[dict[str, Any]], files: Path) -> dict[int, Logged]:
        """What each step logged, by position. The data in the folder `files` is copied to where the code runs."""
        logs: dict[int, Logged] = {}
        crashed: set[int] = set()
        while len(logs) < len(steps):
            lost = {number for number, logged in logs.items() if "limit" in logged}
            if len(lost) >= MOST_LOSSES:
                return dict.fromkeys(range(len(steps)), {"limit": "was never reached"}) | logs
            # Cells run again to rebuild what they defined. A task that met a limit gets no second go.
            lost_tasks = {steps[number].get("task") for number in lost}
            again = [n for n, step in enumerate(steps) if step.get("again") and step["task"] in lost_tasks]
            logs |= {number: {} for number in again}
            killers = {number for number in lost if logs[number].get("fatal")}
            todo = [
                (n, step) for n, step in enumerate(steps) if n not in (killers if "cell" in step else logs)
            ]
            with self._started(todo, files) as (process, log):
                for number, step in todo:
                    compute = self.seconds * step.get("time", 1)
                    logged = self._await(process, log, number, compute, idle=self.seconds)
                    if logged.get("limit") == CRASH and number not in crashed:
                        crashed.add(number)  # the machine may have done it: only a second crash counts
                        break
                    logs[number] = logged
                    if logged.get("fatal") or sum("limit" in r for r in logs.values()) >= MOST_LOSSES:
                        break
        return logs

    @contextmanager
    def _started(self, todo: list[Any], files: Path) -> Iterator[tuple[psutil.Process, IO[bytes]]]:
        _require_room()
        with tempfile.TemporaryDirectory(prefix="bvlib-", ignore_cleanup_errors=True) as name:
            folder = Path(name)
            shutil.copytree(files, folder / WORK, ignore=NOT_DATA, copy_function=shutil.copyfile)
            job = {"steps": todo, "memory": self.megabytes * 2**20, "may_read": self._may_read}
            (folder / JOB).write_text(json.dumps(job))
            with (folder / LOG).open("w+b") as log, self._session(folder) as process:
                ready = self._await(process, log, -1, STARTUP, STARTUP)
                if "failure" in ready or "limit" in ready:
                    raise CourseError(f"The sandbox did not start: {ready}")
                yield process, log
        _require_room()  # with the student's own files gone, a full disk is none of their doing

    def _await(
        self, process: psutil.Process, log: IO[bytes], step: int, compute: float, idle: float
    ) -> Logged:
        """The step may use `compute` seconds of processor time, and sleep or wait for `idle` seconds."""
        start, watch, line = time.monotonic(), Watch(process), b""
        late: Logged = {}
        while not self._closed:
            alive = _is_alive(process)
            line += log.readline(LONGEST_LINE - len(line))
            if line.endswith(b"\n") or len(line) == LONGEST_LINE:
                if (logged := _logged(line, step)) is not None:
                    return logged | late
                line = b""
            elif not alive:
                return {"limit": CRASH, "fatal": True} | late
            else:
                time.sleep(min(0.02, 0.0005 + (time.monotonic() - start) / 20))
            if not watch.look():
                continue
            if excess := self._excess(watch):
                return {"limit": excess, "fatal": True}
            if (overtime := max(watch.computed - compute, watch.idled - idle)) > 0:
                allowed = idle if watch.idled > idle else compute
                late = late or {"limit": f"took more than {allowed:g} seconds"}
                if overtime > GRACE:
                    return late | {"fatal": True}
                # At each look, for the cell's next statement may be slow too.
                with suppress(psutil.NoSuchProcess):
                    process.send_signal(signal.SIGTERM if sys.platform == "win32" else signal.SIGINT)
        raise KeyboardInterrupt

    def _excess(self, watch: Watch) -> str:
        if watch.processes > MOST_PROCESSES:
            return f"started more than {MOST_PROCESSES} processes"
        return "ran out of memory" if watch.memory > (self.megabytes + FOR_LIBRARIES) * 2**20 else ""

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
                for member in family(process):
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
    streams: Any = {"stdin": pipe, "stdout": pipe, "stderr": subprocess.DEVNULL, "text": True}
    return subprocess.Popen(command, env=environment, cwd=PACKAGE.parent, start_new_session=True, **streams)


def _is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def _logged(line: bytes, step: int) -> Logged | None:
    with suppress(ValueError, TypeError, KeyError, RecursionError):  # the student can write here too
        if (logged := json.loads(line))["step"] == step:
            return {name: logged[name] for name in logged.keys() - {"limit", "fatal"}}
    return None


def _require_room() -> None:
    folder = tempfile.gettempdir()
    if (free := shutil.disk_usage(folder).free) < LARGEST_FILE:
        raise CourseError(
            f"The temporary disk, {folder}, has {free / 2**20:.0f} MB free, and grading needs "
            f"{LARGEST_FILE // 2**20}. Make room, or set TMPDIR to another folder, and run this again."
        )
