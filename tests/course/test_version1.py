"""What 73e7eb1 stored opens whole.

data/version1.tar.xz was made by that commit from synthetic submissions: it graded first.zip and late.zip, took
marks and comments, and filled export.csv. It also holds that commit's settings, and an instructor's assignment.
"""

import tarfile
from pathlib import Path

import nbformat
import pytest
from nbgrader.api import Gradebook
from support import NAME, cell, grade, grades, hand_in, needs_confinement, run, worked

from bvlib.course.assessment.work import find_work
from bvlib.course.history import release_id, releases
from bvlib.course.intake.notebook import notebook_of
from bvlib.course.layout import Course

pytestmark = needs_confinement


@pytest.fixture
def old(course, tmp_path):
    with tarfile.open(Path(__file__).parent / "data/version1.tar.xz") as archive:
        for member in archive:
            if member.isfile():
                top = tmp_path / "released" if member.name.startswith(f"exercises/{NAME}") else course
                hand_in(top, "", archive.extractfile(member).read(), member.name)
    return course


def test_scores_marks_and_comments_stand(old):
    before, secret = grades(old / f"grading/{NAME}/grades.csv"), (old / "grading/secret").read_bytes()
    rows, said = grade(old, "--roster", "export.csv")
    assert rows == before and rows["aa_1"]["score"] == "19.75" and "No score changed." in said
    assert "Say more on the noise." in (old / f"grading/{NAME}/feedback/aa_1.html").read_text("utf-8")
    assert "One point for the plan." in (old / f"grading/{NAME}/feedback/dd_4.html").read_text("utf-8")
    assert "it is a PDF" in said and (old / "grading/secret").read_bytes() == secret
    assert '"b, b",2,b1,A,18\n' in (old / f"grading/{NAME}/export-graded.csv").read_text()
    for download in ("first.zip", "late.zip", "first.zip"):
        again, said = grade(old, download, "--roster", "export.csv")
        assert again == before and "No score changed." in said
    assert grade(old, name="means")[0]["aa"]["score"] == "2"


def test_its_marks_stay_with_their_text(old):
    notebook = worked()
    cell(notebook, "written").source = "A third try."
    hand_in(old, "third", notebook, "bb_2_32_x.ipynb")
    rows, said = grade(old, "third", "--lms", "canvas")
    assert rows["bb_2"]["written"] == "" and "bb_2: 18 -> 16" in said and "was marked 2" in said


def test_its_settings_still_drive_nbgraders_commands(old):
    before = {s: row["score"] for s, row in grades(old / f"grading/{NAME}/grades.csv").items() if s != "f, f"}
    run("nbgrader", "autograde", NAME, "--force", cwd=old)
    run("nbgrader", "generate_feedback", NAME, cwd=old)
    run("nbgrader", "export", f"--assignment={NAME}", cwd=old)
    assert {
        s: row["score"] for s, row in grades(old / "grades.csv", "student_id").items() if s != "aa"
    } == before
    with Gradebook(f"sqlite:///{old}/grading/gradebook.db") as book:
        assert book.find_comment("written", NAME, NAME, "aa_1").manual_comment == "Say more on the noise."


def test_its_notebooks_are_recognised_and_an_instructors_own_are_remembered(old, tmp_path):
    path = tmp_path / f"released/exercises/{NAME}/{NAME}.ipynb"
    work = find_work(notebook_of(path.read_bytes()), releases(Course(old).assignment(NAME)))
    assert (work.release, work.worked, work.repairs) == (release_id(nbformat.read(path, 4)), 0, [])
    script = old / "solutions/means/means.py"
    script.write_text(script.read_text().replace("Return the variance", "Give the variance"))
    run("bvlib", "release", "means", cwd=old)
    assert grade(old, name="means")[0]["aa"]["score"] == "2"
    assert "Return the variance" not in (old / "grading/means/feedback/aa.html").read_text("utf-8")
