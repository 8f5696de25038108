"""The book's source files, made from book/, docs/, the lessons as they ran, and exercises/."""

import base64
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path

import nbformat
from nbformat import NotebookNode, v4

from bvlib.course.authoring.bundle import COMMANDS
from bvlib.course.book import browser
from bvlib.course.book.excerpts import OPTIONAL, Files, compact, quoting
from bvlib.course.layout import Course
from bvlib.student.start import unpaired

YOUR_TURN = "# Your turn."  # a blank cell for an exercise, of no use on a page


def sources(course: Course, lessons: dict[str, Path], with_browser: bool) -> Files:
    """Each file by its place in the book. Nothing is read from solutions/."""
    book = course.root / "book"
    for path in (book / "_config.yml", *book.glob("_static/*")):
        yield path.relative_to(book).as_posix(), path.read_bytes()
    values = {"assignments": _in_order(course), "commands": COMMANDS, "with_browser": with_browser}
    yield from quoting([book / "_toc.yml", *book.glob("*.md")], lessons, **values)
    for path in course.root.glob("docs/*.*"):
        yield f"docs/{path.name}", path.read_bytes()
    for name, folder in lessons.items():
        yield f"notebooks/{name}.ipynb", _lesson(nbformat.read(folder / "lesson.ipynb", 4))
        yield from ((f"_static/frames/{path.name}", path.read_bytes()) for path in folder.glob("frames/*"))
    for path in course.root.glob("exercises/*/*.ipynb"):
        yield path.relative_to(course.root).as_posix(), _assignment(path, with_browser)


def slides(course: Course, lessons: dict[str, Path]) -> Files:
    folder = course.root / "book" / "slides"
    yield "conf.py", (folder / "conf.py").read_bytes()
    for path in (folder / "slides.css", folder / "slides.js", course.root / "book/_static/explorer.js"):
        yield f"_static/{path.name}", path.read_bytes()
    yield from quoting(folder.glob("*.md"), lessons)


def extras(course: Course) -> Files:
    """What goes into the built site as it is. A reader saves the notebooks as students get them."""
    mathjax = distribution("sphinx-mathjax-offline").locate_file("sphinx-mathjax-offline/static/mathjax")
    yield "_static/mathjax.js", (Path(str(mathjax)) / "tex-svg-full.js").read_bytes()
    for path in course.root.glob("notebooks/*.ipynb"):
        yield f"_sources/notebooks/{path.name}", unpaired(path)
    for path in course.root.glob("exercises/*/*.ipynb"):
        yield f"_sources/exercises/{path.stem}/{path.name}", path.read_bytes()


def _in_order(course: Course) -> list[str]:
    lessons = "".join(path.read_text("utf-8") for path in sorted(course.root.glob("notebooks/*.py")))
    names = sorted(path.stem for path in course.root.glob("exercises/*/*.ipynb"))
    return sorted(names, key=lambda name: len(lessons.partition(f"assignment is `{name}`")[0]))


def _lesson(notebook: NotebookNode) -> bytes:
    notebook.metadata.pop("widgets", None)  # of progress bars; it would bring scripts from elsewhere
    for cell in notebook.cells:
        if "alt" in cell.metadata:
            cell.metadata.mystnb = {"image": {"alt": cell.metadata.alt}}
        for data in (output.get("data", {}) for output in cell.get("outputs", [])):
            if "image/png" in data:
                data["image/png"] = base64.b64encode(compact(data["image/png"])).decode()
    notebook.cells = list(_folded([cell for cell in notebook.cells if cell.source != YOUR_TURN]))
    return nbformat.writes(notebook).encode()


def _folded(cells: list[NotebookNode]) -> Iterator[NotebookNode]:
    """All of an optional section but its first cell, as JupyterLab folds it. A lesson never ends with one."""
    is_open = False
    for cell in cells:
        heading = cell.source.partition("\n")[0] if cell.source.startswith("## ") else ""
        if heading and is_open:
            yield v4.new_markdown_cell("</details>", id=f"close-{cell.id}")
        yield cell
        if heading and (is_open := heading.endswith(OPTIONAL)):
            yield v4.new_markdown_cell("<details><summary>Show this section</summary>", id=f"open-{cell.id}")


def _assignment(path: Path, with_browser: bool) -> bytes:
    notebook, own_machine = nbformat.read(path, 4), "[on your own machine](../../install.md)"
    if not browser.runs_in_a_browser(path.parent):
        note = f"Answer it {own_machine}. It needs libraries, such as scikit-learn, that cannot run here."
    elif with_browser:
        link = f'<a class="bv-answer" href="../../{browser.link(path.stem)}">Answer it in your browser</a>'
        note = f"{link} with nothing to install, or {own_machine}."
    else:
        note = f"Answer it {own_machine}."
    notebook.cells.insert(1, v4.new_markdown_cell(note, id="download"))
    notebook.metadata.language_info = {"name": "python", "pygments_lexer": "ipython3"}
    return nbformat.writes(notebook).encode()
