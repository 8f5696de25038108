"""Every attempt that was ever handed in, in grading/attempts/NAME/. It is only added to.

files/ holds each file once, under its hash. Each download that brought something new has one JSON file,
which is written last and whole, so a download is recorded entirely or not at all.
"""

import json
from collections import defaultdict
from dataclasses import asdict, fields, replace
from functools import partial
from typing import Any

from bvlib.course.errors import CourseError
from bvlib.course.intake.attempt import Attempt, Owner
from bvlib.course.intake.download import Download
from bvlib.course.intake.files import File
from bvlib.course.layout import Assignment
from bvlib.course.storage import write_whole

# Everyone's name under blind marking: Canvas's, and Moodle's from its language packs.
BLIND = {"anon", "Participant", "Teilnehmerin", "Participante", "Partecipante", "Deelnemer", "参加者"}


class Ledger:
    def __init__(self, assignment: Assignment) -> None:
        self.folder = assignment.course.grading / "attempts" / assignment.name
        self.attempts: dict[str, list[Attempt]] = defaultdict(list)  # by student, in order of arrival
        self.titles: set[str] = set()
        self._last = 0
        self.begun = self.folder.exists()
        self._by_id: dict[tuple[str, str], list[Owner]] = defaultdict(list)  # by system and id
        self._by_serial: dict[int, list[Owner]] = defaultdict(list)
        for path in sorted(self.folder.glob("[0-9]*.json")):
            try:
                self._load(json.loads(path.read_bytes()))
                self._last = int(path.name.partition("-")[0])
            except (ValueError, KeyError, TypeError) as error:
                raise CourseError(f"{path} is damaged ({error}). Restore it from your backup.") from None

    def students(self) -> list[str]:
        return sorted(student for student, attempts in self.attempts.items() if attempts)

    def owner(self, student: str) -> Owner:
        """As a system last named them."""
        owners = [attempt.owner for attempt in self.attempts[student]] or [Owner(student)]
        return max(reversed(owners), key=lambda owner: (owner.system != "folder", owner.name not in BLIND))

    def recognised(self, attempt: Attempt) -> Attempt:
        """Under the name that its owner already has here: names change during a term, and ids do not."""
        new = attempt.owner
        if not new.id or self.attempts[new.student]:
            return attempt
        # In Moodle a group and a participant can have the same number.
        alike = lambda old: {old.name, new.name} & BLIND or set(old.name.split()) & set(new.name.split())
        olds = [old for old in self._by_id[new.system, new.id] if new.system != "moodle" or alike(old)]
        # Canvas's anonymous id is not the student's, but its file ids stay.
        olds += [
            old for old in self._by_serial[attempt.serial] if (old.name == "anon") != (new.name == "anon")
        ]
        return replace(attempt, owner=replace(new, student=olds[0].student)) if olds else attempt

    def add(self, download: Download) -> bool:
        """Record what is new in it. Was anything?"""
        by_student = defaultdict(list)
        for attempt in download.attempts:
            by_student[attempt.owner.student].append(attempt)
            for file, name in zip(attempt.files, attempt.hashes):
                if name and not (self.folder / "files" / name).exists():
                    write_whole(self.folder / "files" / name, file.read())
        new = [attempt for student, own in by_student.items() for attempt in self._unseen(student, own)]
        if new:
            entry = {"format": 2, "title": download.title, "attempts": list(map(self._stored, new))}
            self._last += 1
            name = download.name.encode()[:100].decode(errors="ignore")
            write_whole(self.folder / f"{self._last:05}-{name}.json", json.dumps(entry, indent=1))
            self._load(entry)
            self.begun = True
        return bool(new)

    def _unseen(self, student: str, attempts: list[Attempt]) -> list[Attempt]:
        known = self.attempts[student]
        if attempts[0].taken:  # new as a decision, unless it was the last one
            last = [(attempt.id, attempt.taken) for attempt in known[-len(attempts) :]]
            return [] if last == [(attempt.id, True) for attempt in attempts] else attempts
        seen = {(attempt.id, attempt.owner.name) for attempt in known}
        return [attempt for attempt in attempts if (attempt.id, attempt.owner.name) not in seen]

    def _stored(self, attempt: Attempt) -> dict[str, Any]:
        listed = [{"path": file.path, "refusal": file.refusal, "saved": file.saved} for file in attempt.files]
        facts = {field.name: getattr(attempt, field.name) for field in fields(attempt)}
        return facts | {"owner": asdict(attempt.owner), "files": listed}

    def _load(self, entry: dict[str, Any]) -> None:
        self.titles |= {entry["title"]} - {""}
        for facts in entry["attempts"]:
            files = [
                File(open=partial((self.folder / "files" / name).open, "rb"), **file)
                for file, name in zip(facts["files"], facts["hashes"])
            ]
            owner = Owner(**facts["owner"])
            self.attempts[owner.student].append(Attempt(**facts | {"owner": owner, "files": files}))
            self._by_id[owner.system, owner.id].append(owner)
            if facts["serial"]:
                self._by_serial[facts["serial"]].append(owner)
