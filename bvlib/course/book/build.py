"""`bvlib book`."""

import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from bvlib.course.book import pages
from bvlib.course.book.execute import run_lessons
from bvlib.course.layout import Course, CourseError, write_whole


def build(course: Course) -> Path:
    if not find_spec("jupyter_book") or not find_spec("sphinx-mathjax-offline"):
        raise CourseError('The book needs more packages. In the checkout, run: pip install -e ".[book]"')
    target = course.root / "book" / "_build"
    lessons = run_lessons(sorted(course.root.glob("notebooks/*.py")), target / "lessons")
    files = dict(pages.sources(course, lessons))
    for path in [path for path in (target / "source").rglob("*") if path.is_file()]:
        if path.relative_to(target / "source").as_posix() not in files:
            path.unlink()
    for name, data in files.items():
        path = target / "source" / name
        if not path.exists() or path.read_bytes() != data:  # Sphinx rereads what has a new time
            write_whole(path, data)

    shutil.rmtree(target / "html", ignore_errors=True)  # so that nothing withdrawn stays published
    command = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()", "build"]
    command += [
        str(target / "source"),
        "--path-output",
        str(target.parent),
        "--warningiserror",
        "--keep-going",
        "-q",
    ]
    built = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"NO_COLOR": "1"})
    if built.returncode:
        shutil.rmtree(target / ".doctrees", ignore_errors=True)  # or the next build would not warn again
        raise CourseError(
            f"The book did not build:\n{built.stderr.split('Traceback (most')[0] or built.stderr}"
        )
    for name, data in pages.extras(course):
        write_whole(target / "html" / name, data)
    return target / "html" / "index.html"
