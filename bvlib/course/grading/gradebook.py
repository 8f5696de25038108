"""One assignment's part of nbgrader's gradebook, with a table of our own beside nbgrader's.

A student's marks, and the record of which text they are for, change in one transaction. A killed run
therefore cannot part them. Rows are read by column, because nbgrader's objects each bring a dozen subqueries.
"""

import json
from typing import Any

from nbgrader import api
from sqlalchemy import Column, MetaData, String, Table, Text, bindparam, insert, select, update

from bvlib.course.assessment.outcome import Outcome
from bvlib.course.grading.scoring import COMMENT, EXTRA, RUBRIC, SCORE, Entry, automatic_points, earlier_marks

ENTRIES = Table(
    "bvlib_entry",
    MetaData(),
    Column("assignment", String(128), primary_key=True),
    Column("student", String(128), primary_key=True),
    Column("entry", Text),
)
OUTCOME = "result"  # its key in a stored entry, so it must not change
STUDENTS, SUBMISSIONS, NOTEBOOKS, GRADES, COMMENTS = (
    kind.__table__
    for kind in (api.Student, api.SubmittedAssignment, api.SubmittedNotebook, api.Grade, api.Comment)
)


class GradebookView:
    def __init__(self, name: str, db_url: str) -> None:
        with api.Gradebook(db_url) as book:
            notebook = book.find_notebook(name, name)
            self.name, self.due = name, notebook.assignment.duedate
            self._assignment, self._notebook = notebook.assignment_id, notebook.id
            self._cells = {
                GRADES: {cell.name: cell.id for cell in notebook.grade_cells},
                COMMENTS: {cell.name: cell.id for cell in notebook.solution_cells},
            }
        self._db = book.engine.connect()
        ENTRIES.create(self._db, checkfirst=True)
        self._db.commit()
        self._queries: dict[Any, Any] = {}

    def close(self) -> None:
        self._db.close()
        self._db.engine.dispose()

    def students(self) -> list[str]:
        """Those who have an entry of ours."""
        return list(self._db.scalars(select(ENTRIES.c.student).where(ENTRIES.c.assignment == self.name)))

    def submission(self, student: str) -> dict[str, Any]:
        """nbgrader's row, with `timestamp` and `extension`; empty if it has none."""
        return self._row(SUBMISSIONS, assignment_id=self._assignment, student_id=student)

    def full_name(self, student: str) -> str:
        row = self._row(STUDENTS, id=student)
        return " ".join(filter(None, (row.get("first_name"), row.get("last_name"))))

    def automatic_scores(self, student: str) -> dict[str, float | None]:
        rows = self._by_cell(GRADES, self._notebook_of(student))
        return {name: row["auto_score"] for name, row in rows.items()}

    def entry(self, student: str) -> Entry:
        own = json.loads(self._row(ENTRIES, assignment=self.name, student=student).get("entry", "{}"))
        notebook = self._notebook_of(student)
        marks = {
            (name, kind): row[kind]
            for table, kinds in ((GRADES, (SCORE, EXTRA)), (COMMENTS, (COMMENT,)))
            for name, row in self._by_cell(table, notebook).items()
            for kind in kinds
            if row[kind] not in (None, "")
        }
        marks |= {(name, RUBRIC): value for name, value in (own.get("marks") or {}).items()}
        outcome = Outcome(**own.pop(OUTCOME, {}))
        return Entry(outcome, **own | {"marks": marks})

    def save(self, student: str, old: Entry, new: Entry, maxima: dict[str, float], **submitted: Any) -> None:
        """`submitted` may give its `timestamp` and its late `penalty`."""
        own = vars(new) | {"marks": new.given(RUBRIC)}  # the rest are in nbgrader's rows
        own[OUTCOME] = vars(own.pop("outcome"))
        self._put(ENTRIES, {"assignment": self.name, "student": student}, entry=json.dumps(own))
        if new.outcome.stamp or self.submission(student):
            self._save_for_nbgrader(student, old, new, maxima, submitted)
        self._db.commit()

    def _save_for_nbgrader(
        self, student: str, old: Entry, new: Entry, maxima: dict[str, float], submitted: dict[str, Any]
    ) -> None:
        self._put(STUDENTS, {"id": student})
        time = {"timestamp": submitted["timestamp"]} if "timestamp" in submitted else {}
        where = {"assignment_id": self._assignment, "student_id": student}
        submission = self._put(SUBMISSIONS, where, **time)
        where = {"assignment_id": submission, "notebook_id": self._notebook}
        notebook = self._put(NOTEBOOKS, where, late_submission_penalty=submitted.get("penalty") or None)
        points = automatic_points(new, maxima)
        for table, cells in self._cells.items():
            rows = self._by_cell(table, notebook)
            for name, cell in cells.items():
                values: dict[str, Any]
                if table is GRADES:
                    unmarked = points.get(name) is None and (name, SCORE) not in new.marks
                    values = {"auto_score": points.get(name), "needs_manual_grade": unmarked}
                else:
                    values = {"auto_comment": _in_the_empty_box(new, name)}
                # Only marks that we moved, for someone may be entering others in Formgrader right now.
                for kind in {SCORE, EXTRA, COMMENT} & set(table.c.keys()):
                    if old.marks.get((name, kind)) != new.marks.get((name, kind)):
                        values[kind] = new.marks.get((name, kind))
                self._write(table, {"notebook_id": notebook, "cell_id": cell}, rows.get(name, {}), values)

    def _notebook_of(self, student: str) -> str:
        submission = self.submission(student).get("id", "")
        return self._row(NOTEBOOKS, assignment_id=submission, notebook_id=self._notebook).get("id", "")

    def _by_cell(self, table: Table, notebook: str) -> dict[str, dict[str, Any]]:
        names = {cell: name for name, cell in self._cells[table].items()}
        if table not in self._queries:  # naming the cells lets the database use its index
            wanted = table.c.cell_id.in_(names), table.c.notebook_id == bindparam("of")
            self._queries[table] = select(table).where(*wanted)
        rows = self._db.execute(self._queries[table], {"of": notebook})
        return {names[row.cell_id]: row._asdict() for row in rows}

    def _row(self, table: Table, **where: str) -> dict[str, Any]:
        if table not in self._queries:
            self._queries[table] = select(table).filter_by(**{name: bindparam(name) for name in where})
        row = self._db.execute(self._queries[table], where).first()
        return row._asdict() if row else {}

    def _put(self, table: Table, where: dict[str, str], **values: Any) -> str:
        return self._write(table, where, self._row(table, **where), values)

    def _write(self, table: Table, where: dict[str, str], row: dict[str, Any], values: dict[str, Any]) -> str:
        """Make the row, or change what differs in it. Returns its id."""
        if not row:
            return self._db.execute(insert(table), where | values).inserted_primary_key[0]
        if changed := {name: value for name, value in values.items() if row[name] != value}:
            self._db.execute(update(table).filter_by(**where), changed)
        return row.get("id", "")


def _in_the_empty_box(entry: Entry, cell: str) -> str | None:
    """What Formgrader shows until a comment is typed."""
    if earlier := earlier_marks(entry).get(cell):
        return f"Marked {earlier['value']:g} before it changed."
    return "No response." if cell in entry.outcome.blank else None
