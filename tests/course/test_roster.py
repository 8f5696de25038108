"""Exported grade sheets, synthetic, in each system's layout. `?` marks where the score of 7.5 must appear."""

import pytest

from bvlib.course.grading.records import Record
from bvlib.course.grading.roster import Roster
from bvlib.course.layout import CourseError

CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),Decomposition (8)\n"
    "    Points Possible,,,,,5.00,20.00\n"
    '"Ünal, Élève",101,007,eu,"A ""1""",4.50,?\n'
    '"B, Student",102,008,=sb,A,3,\n'
)
SHEETS = {
    "canvas": (CANVAS, {"system": "canvas", "id": "101"}),
    "moodle": (
        'Identifier,"Full name",Status,Grade,"Maximum Grade"\n"Participant 11","Élève Ünal",Submitted,?,20.00\n"Participant 110","Student B",,,20.00\n',
        {"system": "moodle", "id": "11"},
    ),
    "moodle, localised": (
        "Kennung;Vollständiger Name;Status;Bewertung;Bestwertung;Änderbar\nTeilnehmer/in11;Élève Ünal;Abgegeben;?;20,00;Ja\nTeilnehmer/in12;Student B;;;20,00;Ja\n",
        {"system": "moodle", "id": "11"},
    ),
    "blackboard": (
        '"Last Name"\t"First Name"\t"Username"\t"Homework 1 [Total Pts: 20 Score] |55"\n"Ünal"\t"Élève"\t"eu"\t"?"\n"B"\t"Student"\t"sb"\t""\n',
        {"system": "blackboard", "id": "eu"},
    ),
    "brightspace": (
        "OrgDefinedId,Last Name,First Name,decomposition Points Grade <Numeric MaxPoints:20>,End-of-Line Indicator\n#9,Ünal,Élève,?,#\n#501,B,Student,,#\n",
        {"system": "brightspace", "id": "501", "name": "Élève Ünal"},
    ),
    "folder, by login": (CANVAS, {}),
    "title row, short row": (
        "Grades,,\n\n" + CANVAS.replace(",3,\n", ",3\n") + ",,,\n",
        {"system": "canvas", "id": "101"},
    ),
    "ids as decimals, a total": (
        CANVAS.replace(",101,", ",101.0,") + "Total,,,,,7.5,\n",
        {"system": "canvas", "id": "101"},
    ),
    "semicolons": (CANVAS.replace(",", ";").replace(".", ","), {"system": "canvas", "id": "101"}),
}


def filled(tmp_path, data, records, column=None):
    (tmp_path / "sheet.csv").write_bytes(data.encode() if isinstance(data, str) else data)
    return Roster(tmp_path / "sheet.csv", "decomposition", column).fill(records, 20)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("system", SHEETS)
def test_only_the_grade_changes(tmp_path, system, newline, encoding):
    text, identity = SHEETS[system]
    saved = lambda score: text.replace("?", score).replace("\n", newline).encode(encoding)
    result = filled(tmp_path, saved(""), [Record("eu", "graded", 7.5, identity=identity)])
    assert (
        result.data == saved("7,5" if ";" in text else "7.5")
        and result.notes == []
        and len(result.absent) == 1
    )


def test_nobody_is_guessed(tmp_path):
    sheet = SHEETS["brightspace"][0].replace("?", "") + "#10,Ünal,Élève,,#\n"
    names = {"twin": "Élève Ünal", "near": "Student Bb"}
    result = filled(
        tmp_path,
        sheet,
        [
            Record(s, "graded", 1, identity={"system": "brightspace", "id": "501", "name": n})
            for s, n in names.items()
        ],
    )
    assert result.data == sheet.encode()
    assert result.notes == [
        "Ambiguous on the sheet, so not filled in: twin.",
        "Not on the sheet, so not filled in: near.",
    ]


def test_two_submissions_for_one_row_are_ambiguous_and_no_score_is_no_zero(tmp_path):
    sheet = CANVAS.replace("?", "")
    result = filled(
        tmp_path, sheet, [Record("eu", "graded", 1), Record("101", "graded", 2), Record("102", "unreadable")]
    )
    assert result.data == sheet.encode() and "eu; 101" in result.notes[0]


def test_scores_follow_the_columns_own_maximum(tmp_path):
    result = filled(tmp_path, CANVAS.replace("?", ""), [Record("eu", "graded", 10)], column="quiz")
    assert b'""",2.5,\n' in result.data and "out of 5" in result.notes[0]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (CANVAS.replace("Decomposition", "Exam"), "--column: 'Quiz \\(7\\)', 'Exam"),
        ("a,b\n1,2\n", "no header row"),
        (b"PK\3\4", "workbook"),
        ("", "empty"),
    ],
)
def test_a_sheet_that_will_not_do(tmp_path, data, cause):
    with pytest.raises(CourseError, match=cause):
        filled(tmp_path, data, [])
