"""Pages and slides quote the lessons as they ran, so that no figure, formula or table is kept twice.

A page is a Jinja template with the public names of `Excerpts`, as in {{ figure(3, "The sweep") }}.
"""

import base64
import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from html import escape
from pathlib import Path
from typing import Any

import nbformat
from jinja2 import Environment, StrictUndefined
from nbformat import NotebookNode
from PIL import Image

from bvlib.course.errors import CourseError
from bvlib.explore.explorer import few_colours

Files = Iterator[tuple[str, bytes]]
OPTIONAL = " (optional)"  # ends the heading of a section that is folded away


def _number(name: str) -> int | str:
    """A lesson's number, or the name of a notebook that has none."""
    return int(name[:2]) if name[:2].isdigit() else name


def compact(png: str) -> bytes:
    """A figure from a notebook, at a third of its weight."""
    return few_colours(Image.open(io.BytesIO(base64.b64decode(png))))


class Excerpts:
    """Each method takes a lesson's number, a section's heading, and which one in that section."""

    def __init__(self, lessons: dict[str, Path]) -> None:
        self.pictures: dict[str, bytes] = {}
        self.sections: dict[tuple[int | str, str], list[NotebookNode]] = defaultdict(list)
        self.titles: dict[str, str] = {}
        self.credits: list[str] = []
        for name, folder in lessons.items():
            cells, heading = nbformat.read(folder / "lesson.ipynb", 4).cells, ""
            title = self.titles[name] = cells[0].source.splitlines()[0].removeprefix("# ")
            for line in re.findall(r"\*\*Sources?\.\*\* (.*)", "\n".join(cell.source for cell in cells)):
                self.credits.append(f"[{title}](notebooks/{name}.ipynb)\n: {line}")
            for cell in cells:
                if cell.cell_type == "markdown" and cell.source.startswith("## "):
                    heading = cell.source.splitlines()[0].removeprefix("## ").removesuffix(OPTIONAL)
                self.sections[_number(name), heading].append(cell)

    def _nth(self, found: list[Any], what: str, lesson: int, section: str, n: int) -> Any:
        if not 0 < n <= len(found):
            raise CourseError(
                f'A page quotes {what} {n} of lesson {lesson}, "{section}", which is not there.'
            )
        return found[n - 1]

    def _prose(self, pattern: str, what: str, lesson: int, section: str, n: int) -> str:
        cells = self.sections[lesson, section]
        text = "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
        return self._nth(re.findall(pattern, text + "\n", re.MULTILINE), what, lesson, section, n)

    def _output(self, kind: str, lesson: int, section: str, n: int) -> tuple[NotebookNode, str]:
        outputs = [(cell, out) for cell in self.sections[lesson, section] for out in cell.get("outputs", [])]
        found = [(cell, out.data[kind]) for cell, out in outputs if kind in out.get("data", {})]
        return self._nth(found, kind, lesson, section, n)

    def figure(self, lesson: int, section: str, n: int = 1) -> str:
        cell, data = self._output("image/png", lesson, section, n)
        self.pictures[name := f"figures/{lesson}-{cell.id}.png"] = compact(data)
        return f"![{escape(cell.metadata.alt, quote=False)}]({name})"

    def result(self, lesson: int, section: str, n: int = 1, top: str = "") -> str:
        """A result's table, or an explorer. `top` is the way from this page to the top of the site."""
        html = self._output("text/html", lesson, section, n)[1]
        return "```{raw} html\n" + html.replace("../_static/", f"{top}_static/") + "\n```"

    def equation(self, lesson: int, section: str, n: int = 1) -> str:
        return self._prose(r"\$\$[^$]+\$\$", "equation", lesson, section, n)

    def table(self, lesson: int, section: str, n: int = 1) -> str:
        return self._prose(r"(?:^\|.*\n)+", "table", lesson, section, n)

    def prediction(self, lesson: int) -> str:
        return self._prose(r"(?<=\*\*Predict\.\*\* )(?:.+\n)+", "prediction", lesson, "A puzzle", 1)

    def takeaways(self, lesson: int) -> str:
        return self._prose(r"^- (?:.+\n)+", "list", lesson, "Takeaways", 1)

    def sources(self) -> str:
        """What each lesson credits."""
        return "\n\n".join(self.credits)


def quoting(pages: Iterable[Path], lessons: dict[str, Path], **values: Any) -> Files:
    """The pages with their excerpts filled in, and the pictures that they show."""
    excerpts = Excerpts(lessons)
    names = {name: getattr(excerpts, name) for name in dir(excerpts) if name[0] != "_"}
    for path in pages:
        template = Environment(undefined=StrictUndefined).from_string(path.read_text("utf-8"), names)
        yield path.name, template.render(values).encode()
    yield from excerpts.pictures.items()
