import re

import jupytext
import nbformat
import pytest
from support import LESSONS, ROOT

from bvlib.course import pairs
from bvlib.course.book.execute import run_notebook
from bvlib.course.layout import CourseError

each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
PAIRED = [
    *LESSONS,
    *(path for path in sorted(ROOT.glob("solutions/*/*.py")) if path.stem == path.parent.name),
]


@pytest.mark.parametrize("path", PAIRED, ids=lambda path: path.stem)
def test_the_pair_is_up_to_date_and_has_no_outputs(path):
    paired = nbformat.read(path.with_suffix(".ipynb"), 4)
    assert pairs.content(paired) == pairs.content(jupytext.read(path)), "run `bvlib release`"
    assert not any(cell.get("outputs") for cell in paired.cells)


def test_no_notebook_lacks_its_script():
    assert {path.with_suffix(".py") for path in ROOT.glob("notebooks/*.ipynb")} == set(LESSONS)


@each_lesson
def test_it_runs_cleanly_with_an_explorer_and_described_figures(path, site):
    """The book runs each lesson in a clean kernel, and an error or anything on stderr stops its build."""
    (ran,) = site.parent.glob(f"lessons/{path.stem}-*/lesson.ipynb")
    notebook = nbformat.read(ran, 4)
    assert all(cell.execution_count for cell in notebook.cells if cell.cell_type == "code")
    shown = [(cell, output.get("data", {})) for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("bv-explorer" in data.get("text/html", "") for _, data in shown)
    assert all(len(cell.metadata.get("alt", "")) > 40 for cell, data in shown if "image/png" in data)
    assert not any("Axes" in data.get("text/plain", "") for _, data in shown if "image/png" not in data)


@pytest.mark.parametrize("code", ["1 / 0", "import warnings; warnings.warn('odd')"])
def test_an_error_or_a_warning_fails_a_run(code):
    with pytest.raises(CourseError, match="ZeroDivisionError|odd"):
        run_notebook(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)]), "a lesson")


@each_lesson
def test_its_code_fits_the_width_of_a_page(path):
    code = [cell.source for cell in jupytext.read(path).cells if cell.cell_type == "code"]
    assert [line for line in "\n".join(code).splitlines() if len(line) > 88] == []


@each_lesson
def test_it_has_the_shape_of_a_lesson(path):
    prose = "\n".join(cell.source for cell in jupytext.read(path).cells if cell.cell_type == "markdown")
    marks = [
        "**After this lesson you can**",
        "## A puzzle",
        "**Predict.**",
        "## Explore",
        "## Break an assumption",
        "## Takeaways",
        "## Recall",
    ]
    places = [prose.index(mark) for mark in marks]
    assert places == sorted(places)
    assert not re.search(r"```\{|:::|\{\w+\}`", prose), "a directive, which JupyterLab would show raw"
    assert all((path.parent / link).exists() for link in re.findall(r"\]\(([^):]+)\)", prose))
    questions = re.split(r"^\*\*\d\.\*\* ", prose[places[-1] :], flags=re.MULTILINE)[1:]
    assert len(questions) >= 5
    for question in questions:
        answers = re.findall(r"</summary><b>(Yes|No)\.</b> (.{15,})</details>", question)
        assert sorted(answer for answer, _ in answers) == ["No", "No", "Yes"], question
