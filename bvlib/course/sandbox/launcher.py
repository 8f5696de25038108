"""A process that imports the libraries once, then forks a session for each folder named on its input.

It never reads a job, so a session inherits nothing of the solutions or of other students.
"""

import gc
import os
import signal
import sys
import tempfile
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from bvlib.course.sandbox import session
from bvlib.course.sandbox.shell import start_shell

PRELOADED = (
    "matplotlib.pyplot matplotlib_inline.backend_inline pandas sklearn.datasets sklearn.ensemble "
    "bvlib.decomposition bvlib.plots bvlib.checking"
)


def serve() -> None:
    with tempfile.TemporaryDirectory() as profile:
        start_shell(profile)
    for module in PRELOADED.split():
        import_module(module)
    gc.freeze()  # or each session's collector would copy every page of ours
    while line := sys.stdin.readline():
        if not (pid := os.fork()):
            try:
                os.setpgid(0, 0)
                for stream in range(3):
                    os.dup2(os.open(os.devnull, os.O_RDWR), stream)
                session.run(Path(line.rstrip("\n")))
            finally:
                os._exit(0)
        with suppress(OSError):  # the child does the same; whichever is first
            os.setpgid(pid, pid)
        try:
            print(pid, flush=True)
            sys.stdin.readline()  # the word to end it, or the end of input because the grader has died
        finally:
            with suppress(ProcessLookupError):
                os.killpg(pid, signal.SIGKILL)
            os.waitpid(pid, 0)
        print("ended", flush=True)


if __name__ == "__main__":
    with suppress(BrokenPipeError):
        serve()
    os._exit(0)
