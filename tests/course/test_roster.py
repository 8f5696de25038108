"""Exported grade sheets, synthetic, in each system's layout. `?` marks where the score of 7.5 must appear."""

import csv
import io
import random
from dataclasses import replace

import lms
import pytest
from lms import Student
from support import NAME, zipped

from bvlib.course.errors import CourseError
from bvlib.course.intake.attempt import Owner
from bvlib.course.intake.download import Clues, sort_out
from bvlib.course.intake.files import opened
from bvlib.course.intake.roster import Sheet
from bvlib.course.layout import Course
from bvlib.course.reports.record import Record
from bvlib.course.reports.upload import fill

CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),Decomposition (8)\n"
    "    Points Possible,,,,,5.00,20.00\n"
    '"Ünal, Élève",101,007,eu,"A ""1""",4.50,?\n'
    '"B, Student",102,008,=sb,A,3,\n'
)
SHEETS = {
    "canvas": (CANVAS, {"system": "canvas", "id": "101", "name": "ünalélève"}),
    "moodle": (
        'Identifier,"Full name",Status,Grade,"Maximum Grade"\n"Participant 11","Élève Ünal",Submitted,?,20.00\n"Participant 110","Student B",,,20.00\n',
        {"system": "moodle", "id": "11", "name": "Élève Ünal"},
    ),
    "moodle, localised": (
        lms.moodle_sheet([Student("Élève", "Ünal", 11, "", cell="?"), Student("Student", "B", 12, "")], "de")
        .replace(",", ";")
        .replace('"20;00"', "20,00"),
        {"system": "moodle", "id": "11", "name": "Élève Ünal"},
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
        {"system": "canvas", "id": "101", "name": "ünalélève"},
    ),
    "ids as decimals, a total": (
        CANVAS.replace(",101,", ",101.0,") + "Total,,,,,7.5,\n",
        {"system": "canvas", "id": "101", "name": "ünalélève"},
    ),
    "semicolons": (
        CANVAS.replace(",", ";").replace(".", ","),
        {"system": "canvas", "id": "101", "name": "ünalélève"},
    ),
}


def scored(student, score, **identity):
    return Record(Owner(student, **identity), "graded" if score is not None else "unreadable", score, 20)


def filled(tmp_path, data, records, column=None, name=NAME):
    (tmp_path / "sheet.csv").write_bytes(data.encode() if isinstance(data, str) else data)
    return fill(Sheet(tmp_path / "sheet.csv", name, column), records)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("system", SHEETS)
def test_only_the_grade_changes(tmp_path, system, newline, encoding):
    text, identity = SHEETS[system]
    saved = lambda score: text.replace("?", score).replace("\n", newline).encode(encoding)
    result = filled(tmp_path, saved(""), [scored("eu", 7.5, **identity)])
    assert (
        result.data == saved("7,5" if ";" in text else "7.5")
        and [note.split()[0] for note in result.notes] == ["Filled", "Nothing"]
        and len(result.absent) == 1
    )


def test_nobody_is_guessed(tmp_path):
    sheet = SHEETS["brightspace"][0].replace("?", "") + "#10,Ünal,Élève,,#\n"
    names = {"twin": "Élève Ünal", "near": "Student Bb"}
    result = filled(
        tmp_path,
        sheet,
        [scored(s, 1, system="brightspace", id="501", name=n) for s, n in names.items()],
    )
    assert result.data == sheet.encode()
    assert [note.partition(" If two")[0] for note in result.notes[1:3]] == [
        "Ambiguous on the sheet, so not filled in: twin.",
        "Not on the sheet, so not filled in: near.",
    ]


def test_two_submissions_for_one_row_are_ambiguous_and_no_score_is_no_zero(tmp_path):
    sheet = CANVAS.replace("?", "")
    result = filled(tmp_path, sheet, [scored("eu", 1), scored("101", 2), scored("102", None)])
    assert result.data == sheet.encode() and "eu; 101" in result.notes[1]


def test_scores_follow_the_columns_own_maximum(tmp_path):
    result = filled(tmp_path, CANVAS.replace("?", ""), [scored("eu", 10)], column="quiz")
    assert b'""",2.5,\n' in result.data and "out of 5" in result.notes[1]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (CANVAS.replace("Decomposition", "Exam"), "--column: 'Quiz \\(7\\)', 'Exam"),
        ("a,b\n1,2\n", "no header row"),
        (b"PK\3\4", "workbook"),
        ("", "empty"),
        (CANVAS.replace("20.00", "#REF!"), "out of\\? .* says '#REF!'"),
        (lms.moodle_sheet([Student("A", "B", 1, "")], scale=True), "on a scale \\(Fail, Pass\\)"),
        (lms.moodle_sheet([Student("A", "B", 1, "")], "de", scale=True), "on a scale"),
    ],
)
def test_a_sheet_that_will_not_do(tmp_path, data, cause):
    with pytest.raises(CourseError, match=cause):
        filled(tmp_path, data, [])


ANN, BOB = Student("Ann", "Lee", 312, "s1"), Student("Bob", "Kay", 313, "s2")


def column(result, index, delimiter=","):
    return [row[index] for row in csv.reader(io.StringIO(result.data.decode()), delimiter=delimiter)]


def test_a_moodle_groups_number_is_not_a_participants(tmp_path):
    red = [scored("Team Red_312", 15, system="moodle", id="312", name="Team Red")]
    people = [
        replace(ANN, group="Team Blue"),
        replace(BOB, group="Team Red"),
        Student("Cy", "Ng", 9, "", "Team_Red!"),
    ]
    result = filled(
        tmp_path, lms.moodle_sheet([*people, replace(BOB, id=8, group="Team Red")], groups=True), red
    )
    assert column(result, 4)[1:] == ["", "15", "", "15"] and result.absent == ["Ann Lee", "Cy Ng"]
    without = filled(tmp_path, lms.moodle_sheet(people), red)
    assert column(without, 3)[1:] == ["", "", ""] and "Not on the sheet" in without.notes[1]


def test_a_canvas_groups_other_members(tmp_path):
    team = [scored("teamb_312", 15, system="canvas", id="312", name="teamb")]
    people = [replace(ANN, group="Team B"), replace(BOB, group="Team B")]
    result = filled(tmp_path, lms.canvas_sheet(people, split_names=True), team)
    assert column(result, -2)[3:] == ["15", "", ""] and "Add a column headed Group" in result.notes[1]
    assert result.absent == ["Bob Kay"]
    result = filled(tmp_path, lms.canvas_sheet(people, groups=True), team)
    assert column(result, -2)[3:] == ["15", "15", ""] and result.absent == [] and len(result.notes) == 1


def test_it_asks_which_column_and_names_the_one_that_it_fills(tmp_path):
    sheet = lms.canvas_sheet([ANN], "Homework 7")
    with pytest.raises(CourseError, match="Which column"):
        filled(tmp_path, sheet, [], name="classification")
    assert "'Homework 7 (55)'" in filled(tmp_path, sheet, [], "homework 7").notes[0]
    assert (
        "'HW 2: decomposition (55)'"
        in filled(tmp_path, lms.canvas_sheet([ANN], "HW 2: decomposition"), []).notes[0]
    )
    with pytest.raises(CourseError, match="says who is who"):
        filled(tmp_path, sheet, [], "ID")


def test_what_a_cell_held(tmp_path):
    cells = ["EX", "12.5", "15.00", "Needs Grading"]
    people = [Student("A", "B", i + 1, f"s{i}", cell=text) for i, text in enumerate(cells)]
    result = filled(tmp_path, lms.canvas_sheet(people), [scored(person.login, 15) for person in people])
    assert column(result, -2)[3:-1] == ["EX", "15", "15.00", "15"]
    assert result.notes[1:] == [
        "Excused on the sheet, so left as they were: s0.",
        "Replaced on the sheet: s1, 12.5 by 15.",
    ]


@pytest.mark.parametrize(
    ("sheet", "expected"),
    [
        ("Login,Name,Grade,Section\ns1,Ann Lee,,1\ns2,Bob Kay,,1\n", "s1,Ann Lee,15,1"),
        (lms.blackboard_sheet([ANN], "100", spanish=True), '"6"\t"75"'),
        (lms.canvas_sheet([ANN], most="4E+01").replace(",", ";").replace("; ", ", "), ";4.50;30;"),
        ("decomposition (5),ID,Student,SIS Login ID\n40.00,,Points Possible,\n,1,A,s1\n", "30,1,A"),
        (lms.blackboard_sheet([ANN], "1,000"), '"6"\t"750"'),
        (lms.blackboard_sheet([ANN], "1.000", spanish=True), '"6"\t"750"'),
        (lms.blackboard_sheet([ANN], "1,000.5"), '"6"\t"750.38"'),
    ],
)
def test_maxima_are_read_as_they_are_meant(tmp_path, sheet, expected):
    assert expected in filled(tmp_path, sheet, [scored("s1", 15)]).data.decode()


FIRST = ["Ann", "Zoë", "Jean-Luc", "Mary Ann", "李", "J.", "Team", "Lee"]
LAST = ["Lee", "O'Brien", "de la Cruz", "Müller", "Red", "Smith, Jr.", "Ann", "St. John_2"]
GROUPS = ["Team Red", "Team_Red", "team 1", "Team 11", "Team 1.1", "Ann Lee", "R&D", "Équipe 7", "team_7"]
LOGINS = ["smith", "j_smith", "s_1001", "s_1002", "007", "7", "a.b", "J-Smith", "x_y_z", "1001", "lee", "s_"]


def random_class(rng, system):
    """The sheet, its grade column, the download, and for each file's contents the students it is for."""
    teams = system in ("moodle", "canvas") and rng.random() < 0.5
    ids, logins, names = rng.sample(range(300, 320), 9), rng.sample(LOGINS, 9), rng.sample(GROUPS, 4)
    people = [
        Student(
            rng.choice(FIRST),
            rng.choice(LAST),
            id,
            login,
            rng.choice(names) * teams,
            rng.choice(["", "", "", "3", "EX"]),
        )
        for id, login in zip(ids, logins)
    ]
    units = [[p for p in people if p.group == name] for name in names] if teams else [[p] for p in people]
    units = [unit for unit in units if unit and rng.random() < 0.85] + [
        [Student("Not", "Enrolled", 77, "gone", "Gone")]
    ]
    blind, flat, prefixed = (rng.random() < 0.3 for _ in range(3))
    files = {}
    for score, (head, *_) in enumerate(units, 4):
        data = str(score).encode()
        files |= {
            "canvas": {lms.canvas_file(head.group if teams else f"{head.last}, {head.first}", head.id, 880000 + score, rng.random() < 0.3): data},
            "moodle": {lms.moodle_file(head.group if teams else "Participant" if blind else head.name, 296 + score if teams else head.id, flat): data},
            "blackboard": lms.blackboard_files("Home_work 7", head.login, data),
            "brightspace": {lms.brightspace_file(f"N{head.id:07} - " * prefixed + head.name, 600 - head.id, flat=flat): data},
            "folder": {f"hw1/{head.login if flat else head.name + ' ' * score}/x.ipynb" if flat else f"hw1/{head.login}.ipynb": data},
        }[system]  # fmt: skip
    sheet, at = {
        "canvas": (lms.canvas_sheet(people, split_names=flat, groups=teams and not blind), -2),
        "moodle": (lms.moodle_sheet(people, "en" if blind else rng.choice(list(lms.MOODLE)), groups=teams, blind=blind and flat), -4),
        "blackboard": (lms.blackboard_sheet(people, spanish=flat), -1),
        "brightspace": (lms.brightspace_sheet(people), -2),
        "folder": (lms.canvas_sheet(people), -2),
    }[system]  # fmt: skip
    return sheet, at, files, people, {person: score for score, unit in enumerate(units, 4) for person in unit}


@pytest.mark.parametrize("system", ["canvas", "moodle", "blackboard", "brightspace", "folder"])
def test_in_random_classes_each_cell_is_right_or_untouched_and_the_rest_are_named(course, tmp_path, system):
    right = owed = 0
    for seed in range(150):
        sheet, at, files, people, scores = random_class(random.Random(seed), system)
        (source := tmp_path / "bulk.zip").write_bytes(zipped(files))
        with opened(source) as found:
            download = sort_out(source, found, Course(course).assignment(NAME), Clues())
            records = [Record(a.owner, "graded", int(a.files[0].read()), 20) for a in download.attempts]
        assert (
            sorted(record.score for record in records) == sorted(set(scores.values())) and not download.strays
        )
        result, delimiter = filled(tmp_path, sheet, records), "\t" if system == "blackboard" else ","
        before, after = (
            list(csv.reader(io.StringIO(text), delimiter=delimiter)) for text in (sheet, result.data.decode())
        )
        first = 3 if system in ("canvas", "folder") else 1
        assert [row[:at] + row[at:][1:] for row in before] == [row[:at] + row[at:][1:] for row in after]
        said, labels = " ".join(result.notes), {record.score: record.student for record in records}
        for person, row in zip(people, after[first:]):
            if row[at] != person.cell:
                assert row[at] == str(scores.get(person)) and person.cell != "EX", (seed, person)
                assert not person.cell or f"{person.cell} by {row[at]}" in said
            elif person in scores:
                assert labels[scores[person]] in said, (seed, person)
            owed += person in scores and person.cell != "EX"
            right += row[at] != person.cell
        assert labels[max(labels)] in said
    # Leaving cells alone is always safe, so it must also be rare: namesakes, and groups that the sheet does not give.
    assert right >= {"canvas": 0.8, "moodle": 0.9, "brightspace": 0.8}.get(system, 1) * owed
