"""Bulk downloads. The names are synthetic, in each system's pattern."""

import io
import json
import unicodedata
import zipfile

import pytest
from support import NAME, as_bytes, exercise, hand_in, points, worked

from bvlib.course.grading import reading
from bvlib.course.grading.intake import RECEIPT, take_in
from bvlib.course.layout import Course, CourseError

NEW, OLD = (
    as_bytes(worked(list(points())[:1])),
    as_bytes(worked()),
)  # the later attempt counts, not the fuller
ACCENTED = unicodedata.normalize("NFD", "Élève Ünal")  # as macOS writes it
CLUTTER = {f"__MACOSX/x/._{NAME}.ipynb": b"\0\5", ".DS_Store": b"\0"}


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


@pytest.fixture
def intake(course, tmp_path):
    assignment = Course(course).assignment(NAME)

    def intake(files):
        if isinstance(files, dict):
            (tmp_path / "bulk.zip").write_bytes(zipped(files))
        found = take_in(assignment, exercise(), tmp_path / "bulk.zip" if isinstance(files, dict) else files)
        folders = {student: assignment.folder("submitted", student) for student in found.students}
        staged = {
            s: (f / assignment.notebook).read_bytes() if any(f.glob("*.ipynb")) else None
            for s, f in folders.items()
        }
        return staged, {s: json.loads((f / RECEIPT).read_bytes()) for s, f in folders.items()}, found.strays

    return intake


DOWNLOADS = {
    "canvas": (
        {
            f"studenta_101_999_{NAME}.ipynb": OLD,
            f"studenta_LATE_101_1000_{NAME}-1.ipynb": NEW,
            "élèveünal_102_5_my_work_2_3.ipynb": NEW,
        },
        ["studenta_101", "élèveünal_102"],
    ),
    "moodle": (
        {
            f"Student A_11_assignsubmission_file_/{NAME}.ipynb": NEW,
            f"{ACCENTED}_12_assignsubmission_file/{NAME}.ipynb": NEW,
            "Student A_11_assignsubmission_onlinetext_/text.html": b"hi",
        },
        ["Student A_11", "Élève Ünal_12"],
    ),
    "moodle, flat": ({f"Student A_11_assignsubmission_file_{NAME}.ipynb": NEW}, ["Student A_11"]),
    "blackboard": (
        {
            f"Home_work 1_s_a_attempt_2027-01-30-09-00-00_{NAME}.ipynb": OLD,
            f"Home_work 1_s_a_attempt_2027-02-01-08-00-00_{NAME}.ipynb": NEW,
            "Home_work 1_s_a_attempt_2027-02-01-08-00-00.txt": b"Name: Student A",
            "Home_work 1_b22_attempt_2027-02-01-08-00-00_x.ipynb": NEW,
        },
        ["s_a", "b22"],
    ),
    "brightspace": (
        {
            f"501-77 - Student A-B - Jan 30, 2027 905 AM/{NAME}.ipynb": OLD,
            f"501-77 - Student A-B - Feb 1, 2027 1159 AM/{NAME}.ipynb": OLD,
            f"501-77 - Student A-B - Feb 1, 2027 105 PM/{NAME}.ipynb": NEW,
            f"502-77 - {ACCENTED} - Feb 1, 2027 105 PM - {NAME}.ipynb": NEW,
            "index.html": b"<html>",
        },
        ["Student A-B_501", "Élève Ünal_502"],
    ),
    "exchange": (
        {
            f"inbound/s1+{NAME}+2027-01-30 09:00:00.1 UTC+ab/{NAME}.ipynb": OLD,
            f"inbound/s1+{NAME}+2027-01-31 09:00:00.1 UTC+cd/{NAME}.ipynb": NEW,
            "inbound/s2+bagging+2027-01-31 09:00:00.1 UTC+ef/bagging.ipynb": NEW,
            f"outbound/{NAME}/{NAME}.ipynb": OLD,
        },
        ["s1"],
    ),
    "zipped folder": ({f"class/a/{NAME}.ipynb": NEW, "class/b/deep/er/x_1_2_y.ipynb": NEW}, ["a", "b"]),
    "one student": ({f"a/{NAME}/{NAME}.ipynb": NEW, f"a/.ipynb_checkpoints/{NAME}.ipynb": OLD}, ["a"]),
    "flat": ({"a.ipynb": NEW, "b.ipynb": NEW}, ["a", "b"]),
    "a student's own zip": ({"a_1_2_work.zip": zipped({f"{NAME}/{NAME}.ipynb": NEW} | CLUTTER)}, ["a_1"]),
}


@pytest.mark.parametrize("system", DOWNLOADS)
def test_each_student_gets_their_latest_attempt(intake, system):
    files, students = DOWNLOADS[system]
    staged, _, strays = intake(files | CLUTTER)
    assert staged == dict.fromkeys(students, NEW) and strays == []


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_accents_in_a_zip_that_does_not_name_its_encoding(intake, tmp_path, encoding):
    name = "José/x.ipynb".encode(encoding)
    plain = "y" * (len(name) - 8) + "/x.ipynb"
    (tmp_path / "old.zip").write_bytes(zipped({plain: NEW}).replace(plain.encode(), name))
    assert intake(tmp_path / "old.zip")[0] == {"José": NEW}


def test_lateness_and_the_choice_are_recorded(intake):
    receipts = intake(DOWNLOADS["canvas"][0])[1]
    assert [receipt["late"] for receipt in receipts.values()] == [True, False]
    assert "later attempt" in receipts["studenta_101"]["notes"][0]


def test_a_broken_last_attempt_falls_back_and_says_so(intake):
    staged, receipts, _ = intake({"a_1_1_x.ipynb": OLD, "a_1_2_x.ipynb": NEW[:100]})
    assert staged == {"a_1": OLD} and "cut short" in receipts["a_1"]["notes"][0]


def test_escaping_and_oversized_entries_are_refused_by_name_and_the_rest_is_taken(intake, tmp_path):
    files = {
        "a/x.ipynb": NEW,
        "../out.ipynb": NEW,
        "/root.ipynb": NEW,
        "b/../../up.ipynb": NEW,
        "c/big.ipynb": b" " * (reading.MOST_BYTES + 1),
    }
    staged, receipts, strays = intake(files)
    assert (
        staged == {"a": NEW, "c": None}
        and "big.ipynb: it is larger than the limit of 50 MB" in receipts["c"]["cause"]
    )
    assert len(strays) == 3 and "../out.ipynb" in strays[0] and not list(tmp_path.rglob("[ou][up]*.ipynb"))


def test_a_replaced_submission_is_kept(intake, course):
    intake({"a/x.ipynb": OLD})
    assert intake({"a/x.ipynb": NEW})[0] == {"a": NEW}
    assert [path.read_bytes() for path in course.glob("grading/superseded/a/*/*.ipynb")] == [OLD]


def test_a_path_that_will_not_do(intake, tmp_path):
    with pytest.raises(CourseError, match="neither a folder nor a whole zip"):
        intake(hand_in(tmp_path, "a", NEW))
    with pytest.raises(CourseError, match="no submissions"):
        intake({"notes.txt": b"x"})
