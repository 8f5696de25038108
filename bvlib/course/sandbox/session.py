"""The process in which a student's code runs: it reads a job from its folder and logs each step there."""

import builtins
import concurrent.futures
import json
import multiprocessing
import os
import random
import signal
import sys
import tempfile
import threading
import time
from functools import partial
from multiprocessing.context import BaseContext
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from bvlib.checking import PRACTICE
from bvlib.checking.answers import Answer, ask
from bvlib.checking.repair import explained
from bvlib.checking.trials import timed
from bvlib.checking.verdict import judge
from bvlib.course.sandbox.confine import confine
from bvlib.course.sandbox.protocol import JOB, LARGEST_FILE, LOG, WORK
from bvlib.course.sandbox.shell import OUTPUTS, Shell, start_shell
from bvlib.course.sandbox.watch import TICK

HINT_SECONDS = 0.6


def _no_input(prompt: object = "") -> str:
    raise RuntimeError("input() cannot be used: nobody is at the keyboard during grading.")


def run(folder: Path) -> None:
    job = json.loads((folder / JOB).read_bytes())
    (folder / JOB).unlink()
    log, work = (folder / LOG).open("a", encoding="utf-8"), folder / WORK

    def report(step: int, dumps: Any = json.dumps, **result: Any) -> None:
        log.write(dumps({"step": step, **result}) + "\n")
        log.flush()

    os.chdir(work)
    os.environ.update(HOME=str(work), TMPDIR=str(work))
    tempfile.tempdir = str(work)
    try:
        _limit(job["memory"])
        if job["may_read"] is not None:
            confine(work, map(Path, job["may_read"]))
            _pools_on_threads()
        shell = start_shell(str(work))
    except Exception as error:
        return report(-1, failure=repr(error))
    builtins.input = _no_input
    sys.stdout = sys.stderr = OUTPUTS
    random.seed(0)  # so that a rerun gives the same scores
    np.random.seed(0)
    practice = work / PRACTICE
    report(-1)
    asked: dict[str, tuple[Any, list[Answer]]] = {}
    for number, step in job["steps"]:
        signal.signal(signal.SIGINT, partial(_interrupt, time.monotonic() + TICK / 2))
        try:
            if "explain" in step:
                result = _explain(shell, step["explain"], practice)
            else:
                result = _cell(shell, step) if "cell" in step else _task(shell, step, asked)
            signal.signal(signal.SIGINT, signal.SIG_IGN)
        except KeyboardInterrupt:
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            # A second interrupt can land outside the cell's own code. What the cell printed still stands.
            result = {"outputs": OUTPUTS.items} if "cell" in step else {}
        report(number, **result)


def _interrupt(not_before: float, *_: object) -> None:
    if time.monotonic() > not_before:  # or it was meant for the step before
        raise KeyboardInterrupt


def _pools_on_threads() -> None:
    """multiprocessing keeps its locks in /dev/shm, which all students would share. Threads need none."""
    for owner, name, value in (
        (BaseContext, "Lock", staticmethod(threading.Lock)),
        (multiprocessing, "Pool", ThreadPool),
        (concurrent.futures, "ProcessPoolExecutor", concurrent.futures.ThreadPoolExecutor),
    ):
        setattr(owner, name, value)


def _limit(memory: int) -> None:
    if sys.platform == "linux":  # elsewhere the supervisor's watch on memory is the only limit
        import resource

        most = psutil.Process().memory_info().vms + memory
        resource.setrlimit(resource.RLIMIT_AS, (most, most))
        resource.setrlimit(resource.RLIMIT_FSIZE, (LARGEST_FILE, LARGEST_FILE))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _cell(shell: Shell, step: dict[str, Any]) -> dict[str, Any]:
    OUTPUTS.reset()
    shell.run_cell(step["cell"], store_history=True)
    return {"outputs": OUTPUTS.items, "out_of_memory": OUTPUTS.out_of_memory}


def _task(shell: Shell, step: dict[str, Any], asked: dict[str, tuple[Any, list[Answer]]]) -> dict[str, Any]:
    """Asked `again` at the end, it runs only if later cells may have changed the result."""
    name = step["task"]
    function = shell.user_ns.get(name)
    if step["again"] and name in asked:
        before, answers = asked[name]
        if before is function and not any(answer.get("problem") == "error" for answer in answers):
            return {}
    asked[name] = function, []
    asked[name][1].extend(ask(function, inputs, step["returns"]) for inputs in step["inputs"])
    if "matplotlib.pyplot" in sys.modules:
        sys.modules["matplotlib.pyplot"].close("all")  # a plot of the graded inputs is not to be shown
    return {"answers": asked[name][1]}


def _explain(shell: Shell, name: str, practice: Path) -> dict[str, Any]:
    """What the student's own check would have told them, if it finds a slip."""
    function, key = shell.user_ns.get(name), json.loads(practice.read_bytes())["tasks"][name]
    answers, seconds = timed(function, key)
    verdict = explained(judge(key, answers), function, key, seconds, HINT_SECONDS)
    return {"hint": verdict.text if verdict.kind == "slip" else ""}


if __name__ == "__main__":
    run(Path(sys.argv[1]))
    os._exit(0)  # without waiting for threads that the student left running
