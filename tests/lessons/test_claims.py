"""The prose is held to the computation. claims/NN.py does it for lesson NN; `--seeds N` tries more seeds."""

import re
import runpy
from pathlib import Path

import jupytext
import numpy as np
import pytest
from support import LESSONS

FIGURE = r"(?<![\w.])(?:\d+\.\d+|\d+%)"


class Lesson:
    """A lesson after it has run. Its variables are attributes."""

    def __init__(self, path, seed):
        cells = jupytext.read(path).cells
        self.code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
        words = [
            cell.source if cell.cell_type == "markdown" else cell.metadata.get("alt", "") for cell in cells
        ]
        self.prose = re.sub(r"\*\*Sources?\.\*\*.*", "", "\n".join(words))
        self.held, self.names = set(re.findall(FIGURE, self.code)), {}  # the code's own settings need no test
        assert "\nSEED = 0\n" in self.code
        exec(self.code.replace("\nSEED = 0\n", f"\nSEED = {seed}\n"), self.names)

    def __getattr__(self, name):
        return self.names[name]

    def says(self, text, value, within=0.5):
        """The prose has this figure, and `value` is within so many units of its last digit."""
        assert text in self.prose, f"the prose does not say {text}"
        digits = text.replace("−", "-").replace(",", "").removesuffix("%")
        unit = 10.0 ** -len(digits.partition(".")[2])
        assert abs(value * (100 if "%" in text else 1) - float(digits)) <= within * unit * 1.000001, (
            text,
            value,
        )
        self.held.add(text.removeprefix("−"))

    def about(self, text, value):
        self.says(text, value, within=1)

    def zero(self, values):
        """The mean of these draws is zero, within its error."""
        assert abs(np.mean(values)) <= 4 * np.std(values) / np.sqrt(len(values)) + 1e-12


def pytest_generate_tests(metafunc):
    metafunc.parametrize("seed", range(metafunc.config.getoption("--seeds")))


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_the_prose_is_true(path, seed):
    lesson = Lesson(path, seed)
    runpy.run_path(str(Path(__file__).parent / "claims" / f"{path.stem[:2]}.py"))["claims"](lesson)
    assert set(re.findall(FIGURE, lesson.prose)) - lesson.held == set(), "figures that no test holds"
