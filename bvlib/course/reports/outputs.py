"""Bring the results folder in line with the records, and say what was done."""

import json
import time
import zlib
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bvlib.course.intake.attempt import Attempt, Owner
from bvlib.course.intake.roster import Person, Sheet
from bvlib.course.layout import Assignment
from bvlib.course.reports import changes, returns
from bvlib.course.reports.csv_files import as_csv, grades_csv
from bvlib.course.reports.record import Record
from bvlib.course.reports.report import class_report
from bvlib.course.reports.upload import Filled, fill
from bvlib.course.storage import digest, library_digest, read_json, write_whole

Notebooks = Callable[[str], dict[str, Any]]  # gives a student's, as it was graded
TAKEN_AWAY = "Took away {}, which may be out of date. Give {} for a new one."


@dataclass
class ResultsFolder:
    assignment: Assignment
    folder: Path
    records: list[Record]
    attempts: dict[str, list[Attempt]]
    maxima: dict[str, float]
    notes: list[str]
    news: list[str]  # of this run alone, so not for the report

    def write(self, notebook_of: Notebooks, sheet: Sheet | None, count_unmarked: bool, ran: int) -> str:
        """Returns the summary for the terminal."""
        told = self.assignment.course.grading / "told" / f"{self.assignment.name}.json"
        if not told.exists():
            write_whole(told, json.dumps(changes.told_by_version1(self.folder / "grades.csv")))
        before, now = read_json(told), changes.to_tell(self.records)
        written = [self.folder / name for name in ("grades.csv", "report.html", "feedback")]
        filled = fill(sheet, self.records, count_unmarked) if sheet else None
        people = filled.people if filled else {}
        for record in self.records:
            names = [person.name for person in people.get(record.student, []) if person.name]
            record.name = "; ".join(names) or record.name
        self._write_feedback(notebook_of)
        zips, unaddressed = self._write_zips(people, count_unmarked)
        if unaddressed and (zips or filled):
            self.news.append(f"In no feedback zip, so attach their pages yourself: {'; '.join(unaddressed)}.")
        written += zips + self._write_sheet(filled, digest(now))
        if filled:
            most = sum(self.maxima.values())
            self.records += [Record(Owner(name), "missing", most=most) for name in filled.absent]
            self.notes += filled.notes
        write_whole(written[0], grades_csv(self.records, self.maxima))
        write_whole(written[1], class_report(self.assignment.name, self.records, self.maxima, self.notes))
        if changed := changes.changes(before, now):
            self._log(changed)
        write_whole(told, json.dumps(now))  # last, so that a killed run's changes are told by the next
        return self._summary(ran, written, changed, first=not before)

    def _write_feedback(self, notebook_of: Notebooks) -> None:
        pages = {self._page(r.student): r for r in self.records if r.status != "missing"}
        index = self.folder / ".pages.json"
        stamps = read_json(index)

        def stamp(path: Path, record: Record) -> str:
            facts = vars(record) | {"owner": vars(record.owner)}
            return digest(facts, library_digest(), path.exists() and zlib.crc32(path.read_bytes()))

        for path, record in pages.items():
            if stamps.get(record.student) != stamp(path, record):
                notebook = notebook_of(record.student)
                write_whole(path, returns.feedback_page(self.assignment.name, record, self.maxima, notebook))
                stamps[record.student] = stamp(path, record)
        write_whole(index, json.dumps(stamps))
        for path in set(self.folder.glob("feedback/*.html")) - set(pages):
            self._set_aside(path)

    def _page(self, student: str) -> Path:
        return self.folder / "feedback" / f"{student}.html"

    def _write_zips(
        self, people: dict[str, list[Person]], count_unmarked: bool
    ) -> tuple[list[Path], list[str]]:
        """Of the pages that are complete. Returns them, and the students whose pages have no sure address."""
        ready = [r for r in self.records if r.status != "missing" and (count_unmarked or not r.unmarked)]
        written, unaddressed = [], []
        for system in returns.SYSTEMS:
            pages: dict[str, Path] = {}
            for student in (record.student for record in ready if record.owner.system == system):
                names = returns.return_names(system, self.attempts[student], people.get(student, []))
                pages |= dict.fromkeys(names, self._page(student))
                if not names:
                    unaddressed.append(student)
            path = self.folder / f"feedback-{system}.zip"
            if pages:
                write_whole(path, returns.zipped(pages))
                written.append(path)
            elif path.exists():
                path.unlink()  # it holds only copies of the pages
                self.news.append(TAKEN_AWAY.format(path.name, "--roster"))
        return written, unaddressed

    def _write_sheet(self, filled: Filled | None, scores: str) -> list[Path]:
        """One that was filled in with other scores must not be there to upload."""
        index = self.folder / ".sheets.json"
        current = {name: stamp for name, stamp in read_json(index).items() if stamp == scores}
        written = [self.folder / f"{filled.path.stem}-graded{filled.path.suffix}"] if filled else []
        in_use = [*written, filled.path.resolve()] if filled else []
        for path in sorted(self.folder.glob("*-graded.*")):
            if path.name not in current and path not in in_use:
                self._set_aside(path)
                self.news.append(TAKEN_AWAY.format(path.name, "--roster again"))
        write_whole(index, json.dumps(current))
        if filled:
            write_whole(written[0], filled.data)
            write_whole(index, json.dumps(current | {written[0].name: scores}, sort_keys=True))
        return written

    def _set_aside(self, path: Path) -> None:
        self.assignment.course.keep_copy(path)
        path.unlink()

    def _log(self, changed: list[changes.Change]) -> None:
        path, when = self.folder / "changes.csv", time.strftime("%Y-%m-%d %H:%M")
        old = path.read_bytes() if path.exists() else "time,student,old,new,cause\r\n".encode("utf-8-sig")
        new = as_csv([when, change.student, change.old, change.new, change.cause] for change in changed)
        write_whole(path, old + new.decode("utf-8-sig").encode())

    def _summary(self, ran: int, written: list[Path], changed: list[changes.Change], first: bool) -> str:
        counts = Counter(record.status for record in self.records)
        statuses = ", ".join(f"{count} {status}" for status, count in counts.items()) or "Nobody is left"
        lines = [f"{statuses}. Ran {ran} that {'was' if ran == 1 else 'were'} new or changed."]
        lines += self.news + self.notes
        lines += [f"{r.student} ({r.status}): {' '.join(r.notes)}" for r in self.records if r.notes]
        if unmarked := sum(bool(record.unmarked) for record in self.records):
            lines.append(
                f"Written answers still to mark: {unmarked}. "
                f"They count 0 until you mark them, with `bvlib mark {self.assignment.name}`, and run this again."
            )
        lines += [f"Wrote {path}" for path in written]
        if first and changed:
            lines.append(f"First scores: {len(changed)}. They are listed in {self.folder / 'changes.csv'}.")
        else:
            lines.append("What changed:" if changed else "No score changed.")
            lines += [f"  {change}" for change in changed]
        # Students choose their files' names, so those must not steer the terminal.
        printable = lambda line: "".join(letter if letter.isprintable() else " " for letter in line)
        return "\n".join(map(printable, lines))
