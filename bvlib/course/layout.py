"""Where things are in a course checkout."""

import filecmp
import os
import secrets
import sysconfig
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock
from traitlets.config import Config, PyFileConfigLoader

from bvlib.checking import PRACTICE
from bvlib.course.errors import CourseError
from bvlib.course.storage import digest, digest_files, digest_sources, is_hidden, read_json, write_whole


def activate() -> None:
    """Put this Python's programs on PATH, as activating its environment would. nbgrader runs `alembic`."""
    scripts, path = sysconfig.get_path("scripts"), os.environ.get("PATH", "")
    if scripts not in path.split(os.pathsep):
        os.environ["PATH"] = scripts + os.pathsep + path


@dataclass(frozen=True)
class Course:
    root: Path

    @classmethod
    def at(cls, folder: str | Path) -> "Course":
        root = Path(folder).resolve()
        if not (root / "nbgrader_config.py").is_file() or not (root / "solutions").is_dir():
            raise CourseError(
                f"{root} is not a course checkout: it lacks nbgrader_config.py or solutions/. "
                "Run this in a clone of the course, or name one with --course."
            )
        return cls(root)

    @property
    def grading(self) -> Path:
        return self.root / "grading"

    def lock(self, timeout: float = -1) -> FileLock:
        """Held by whatever records attempts or grades."""
        return FileLock(self.grading / ".lock", timeout=timeout)

    def keep_copy(self, path: Path) -> Path:
        """Of a file that is about to be replaced, and may be someone's work."""
        kept = self.grading / "superseded" / f"{time.time_ns()}-{path.name[-60:]}"
        write_whole(kept, path.read_bytes())
        return kept

    def config(self) -> Config:
        return PyFileConfigLoader("nbgrader_config.py", str(self.root)).load_config()

    def names(self) -> list[str]:
        return sorted(path.parent.name for path in self.root.glob("solutions/*/tasks.py"))

    def students(self, name: str = "*") -> list[str]:
        """All who have a submitted folder, for that assignment or for any."""
        found = self.grading.glob(f"submitted/*/{name}")
        return sorted({path.parent.name for path in found if path.is_dir() and path.name[0] != "."})

    def assignment(self, name: str) -> "Assignment":
        if name not in self.names():
            raise CourseError(f"There is no assignment {name!r}. There are: {', '.join(self.names())}.")
        return Assignment(self, name)

    def secret(self) -> int:
        """The seed of the graded inputs, made on first use."""
        path = self.grading / "secret"
        if not path.exists():
            write_whole(path, secrets.token_hex(16))
            path.chmod(0o600)
        return int(digest(path.read_bytes().strip().hex()), 16)


@dataclass(frozen=True)
class Assignment:
    course: Course
    name: str

    @property
    def solution(self) -> Path:
        return self.course.root / "solutions" / self.name

    @property
    def exercise(self) -> Path:
        return self.course.root / "exercises" / self.name

    @property
    def notebook(self) -> str:
        return f"{self.name}.ipynb"

    def folder(self, step: str, student: str) -> Path:
        """A student's folder at one of nbgrader's steps: submitted, autograded or feedback."""
        return self.course.grading / step / student / self.name

    def source_digest(self) -> str:
        """Of all that the student's copy is made from. Files directly in solutions/ are shared."""
        return digest_sources([*self.solution.glob("*.py"), *self.solution.parent.glob("*.py")])

    def data_files(self) -> list[str]:
        """The paths of what else students are given, within exercises/NAME and solutions/NAME alike."""
        given = (path for path in _data(self.exercise, "**/*") if path.name != PRACTICE)
        return sorted(path.relative_to(self.exercise).as_posix() for path in given)

    def data_digest(self) -> str:
        """Of the data that students are given, and any that the references read."""
        given = [self.exercise / name for name in self.data_files()]
        return digest_files([*given, *_data(self.solution, "*")], self.course.root)

    def practice(self) -> dict[str, Any]:
        practice = read_json(self.exercise / PRACTICE)
        edited = any(
            (self.solution / name).is_file()
            and not filecmp.cmp(self.solution / name, self.exercise / name, shallow=False)
            for name in self.data_files()
        )
        if practice.get("source") != self.source_digest() or edited:
            raise CourseError(f"exercises/{self.name} is older than its solution. Run `bvlib release` first.")
        return practice["tasks"]


def _data(folder: Path, pattern: str) -> list[Path]:
    files = (path for path in folder.glob(pattern) if path.is_file() and not is_hidden(path, folder))
    return [path for path in files if path.suffix not in (".ipynb", ".py")]
