"""`bvlib book`: the pages by Jupyter Book, and the lecture by sphinx-revealjs."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path

from bvlib.course.authoring.bundle import bundle
from bvlib.course.book import browser, pages
from bvlib.course.book.excerpts import Files
from bvlib.course.book.execute import run_lessons
from bvlib.course.book.runtime import Unavailable, runtime
from bvlib.course.errors import CourseError
from bvlib.course.layout import Course
from bvlib.course.storage import write_whole

NEEDED = ("jupyter_book", "sphinx-mathjax-offline", "sphinx_revealjs", "jupyterlite_core")


def build(course: Course) -> Path:
    if not all(map(find_spec, NEEDED)):
        raise CourseError('The book needs more packages. In the checkout, run: pip install -e ".[book]"')
    target = course.root / "book" / "_build"
    lessons = run_lessons(sorted(course.root.glob("notebooks/*.py")), target / "lessons")
    try:
        app = browser.lite(course, runtime(target / "runtime"), target / "lite")
    except Unavailable as cause:
        app = None
        print(f"The book will have no links to answer assignments in the browser, because {cause}")
    _mirror(pages.sources(course, lessons, with_browser=bool(app)), target / "source")
    _mirror(pages.slides(course, lessons), target / "slides")

    shutil.rmtree(target / "html", ignore_errors=True)  # so that nothing withdrawn stays published
    book = ["-c", "from jupyter_book.cli.main import main; main()", "build", "source", "--path-output", ".."]
    deck = ["-m", "sphinx", "-b", "revealjs", "-E", "-d", "slides/.doctrees", "slides", "html/slides"]
    with ThreadPoolExecutor() as pool:
        failures = [*filter(None, pool.map(lambda command: _sphinx(command, target), (book, deck)))]
    if failures:
        shutil.rmtree(target / ".doctrees", ignore_errors=True)  # or the next build would not warn again
        raise CourseError("\n".join(["The book did not build:", *failures]))
    for name, data in pages.extras(course):
        write_whole(target / "html" / name, data)
    bundle(course, target / "html" / "students.zip")
    if app:
        shutil.copytree(app, target / "html" / "lite")
    return target / "html" / "index.html"


def _mirror(files: Files, folder: Path) -> None:
    """Make the folder hold just these files. Sphinx rereads only those whose time has changed."""
    wanted = {folder / name: data for name, data in files}
    for path in [path for path in folder.rglob("*") if path.is_file() and path not in wanted]:
        path.unlink()
    for path, data in wanted.items():
        if not path.exists() or path.read_bytes() != data:
            write_whole(path, data)


def _sphinx(command: list[str], folder: Path) -> str:
    """Build with warnings as errors. Returns what went wrong, if anything."""
    command = [sys.executable, *command, "-W", "--keep-going", "-q"]
    env = os.environ | {"NO_COLOR": "1"}
    built = subprocess.run(command, cwd=folder, capture_output=True, text=True, env=env)
    warnings = built.stderr.split("Traceback (most")[0]
    return (warnings or built.stderr or built.stdout) if built.returncode else ""
