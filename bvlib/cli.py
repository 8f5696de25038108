"""The `bvlib` command. Each subcommand imports its own machinery, which is slow to load."""

import argparse
import os
import subprocess
import sys
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any
from urllib.parse import quote

from bvlib.course.errors import CourseError
from bvlib.course.intake.download import READINGS
from bvlib.course.layout import Course, activate


def _start(args: argparse.Namespace) -> None:
    from bvlib.student import start

    folder = (args.dir or start.enclosing_course(Path.cwd()) or Path("my-course")).resolve()
    print(start.report(folder, start.copy_course(folder)), flush=True)
    in_its_terminal = Path(os.environ.get("JUPYTER_SERVER_ROOT", os.devnull)).resolve() == folder
    if not args.no_lab and not in_its_terminal:
        # Those settings hide nbgrader's menu, which needs an exchange or a course to grade.
        _open_lab(folder, f"/lab/tree/{start.FIRST_LESSON}", start.PACKAGE / "student")


def _open_lab(folder: Path, address: str, settings: Path) -> None:
    paths = [str(settings), *filter(None, [os.environ.get("JUPYTER_CONFIG_PATH")])]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(paths)
    command = [sys.executable, "-m", "jupyterlab", f"--LabApp.default_url={address}"]
    command += [f"--ServerApp.root_dir={folder}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--allow-root")
    activate()
    os.chdir(folder)
    if os.name == "posix":
        os.execv(sys.executable, command)  # so that Ctrl+C goes to JupyterLab alone
    sys.exit(subprocess.call(command))


def _release(args: argparse.Namespace) -> None:
    from bvlib.course.authoring.bundle import bundle
    from bvlib.course.authoring.publish import release

    course = Course.at(args.course)
    print(f"Released to {course.root / 'exercises'}: {', '.join(release(course, args.names))}.")
    if args.bundle:
        bundle(course, args.bundle)
        print(f"Wrote {args.bundle}, with the lessons and every assignment in exercises/.")


def _grade(args: argparse.Namespace) -> None:
    assignment = Course.at(args.course).assignment(args.name)
    from bvlib.course.grading.command import grade
    from bvlib.course.grading.options import Options

    options = Options(**{field.name: getattr(args, field.name) for field in fields(Options)})
    print(grade(assignment, options))


def _mark(args: argparse.Namespace) -> None:
    assignment = Course.at(args.course).assignment(args.name)
    from bvlib.course.marking.window import marking_notebook

    path = marking_notebook(assignment, args.question)
    _open_lab(path.parent, f"/doc/tree/{quote(path.name)}", path.parent)


def _book(args: argparse.Namespace) -> None:
    from bvlib.course.book.build import build

    print(f"The book is at {build(Course.at(args.course))}")


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive whole number")
    return int(text)


def _existing(text: str) -> Path:
    if not Path(text).exists():
        raise argparse.ArgumentTypeError(f"{text} does not exist")
    return Path(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="bvlib", description="A course on the bias-variance tradeoff.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, run: object, summary: str) -> Callable[..., None]:
        """Returns the function that adds an argument to it."""
        sub = commands.add_parser(name, help=summary, description=summary)
        sub.set_defaults(run=run)

        def add(argument: str, help: str, **options: Any) -> None:
            sub.add_argument(argument, help=help, **options)

        if name != "start":
            add("--course", "the course checkout (default: here)", default=".", metavar="DIR")
        return add

    summary = "copy or update the lessons and exercises, never touching your work, and open lesson 1"
    add = command("start", _start, summary)
    add("dir", "default: my-course, or the copy that you are in", type=Path, metavar="DIR", nargs="?")
    add("--no-lab", "copy only; do not open JupyterLab", action="store_true")

    add = command("release", _release, "test every task and regenerate exercises/ from solutions/")
    add("names", "assignments (default: all)", nargs="*", metavar="NAME")
    add("--bundle", "also zip the whole course for students", type=Path, metavar="ZIP")

    add = command("grade", _grade, "grade a class; write grades.csv, feedback pages and a report")
    add("name", "the assignment", metavar="NAME")
    what = (
        "a folder of STUDENT/*.ipynb, nbgrader's exchange or a bulk zip (default: what was handed in before)"
    )
    add("source", what, type=_existing, metavar="PATH", nargs="?")
    add("--out", "results go to DIR/NAME (default: grading)", type=Path, metavar="DIR")
    add("--roster", "an exported grade sheet to fill in", type=_existing, metavar="CSV")
    add("--column", "the roster's grade column, if that is not clear", metavar="TITLE")
    add("--count-unmarked", "on the roster, count unmarked written answers as 0", action="store_true")
    add("--lms", "how to read the download's names, if that is not clear", type=str.lower, choices=READINGS)
    add("--title", "the assignment's title in Blackboard, if that is not clear", metavar="TEXT")
    add(
        "--take",
        "grade this download even if it is older, or looks like another assignment's",
        action="store_true",
    )
    add("--allow-lower", "let a change to the assignment lower scores that were given", action="store_true")
    add("--jobs", "submissions at a time (default: one a core, up to 8)", type=_positive, metavar="N")
    add("--force", "run unchanged submissions again too", action="store_true")
    add("--unconfined", "run students' code with your own rights", action="store_true")

    add = command("mark", _mark, "mark a written question for the whole class, in JupyterLab")
    add("name", "the assignment", metavar="NAME")
    add("--question", "its answer cell (default: the first with answers to mark)", metavar="ID")

    command("book", _book, "build the site in book/_build/html")
    return parser


def main() -> None:
    args = _parser().parse_args()
    # jsonschema's optional check of web addresses. Notebooks do not use it, and it is slow to load.
    sys.modules["rfc3987_syntax"] = None  # type: ignore[assignment]
    try:
        args.run(args)
    except (CourseError, OSError) as error:
        sys.exit(f"bvlib: {error}")
    except KeyboardInterrupt:
        sys.exit("bvlib: interrupted. The same command will carry on from here.")
