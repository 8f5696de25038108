"""Keep nbgrader's grading/submitted/ and the ledger in step, both ways.

Each folder gets a receipt that says what was in it. A folder that differs from its receipt was filled by
`nbgrader collect` or by hand, and is an attempt. So is one from version 1, whose receipts lack that line.
"""

import json
import shutil
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

from bvlib.course.intake.attempt import SECRET, TIMESTAMP, Attempt, Owner
from bvlib.course.intake.download import Download
from bvlib.course.intake.files import File, Unreadable, files_in_folder
from bvlib.course.intake.ledger import Ledger
from bvlib.course.intake.notebook import notebook_of
from bvlib.course.layout import Assignment
from bvlib.course.storage import digest, read_json, write_whole

RECEIPT = ".intake.json"


def adopt(assignment: Assignment, ledger: Ledger, students: list[str]) -> None:
    """Record what has reached these students' folders by another way than ours."""
    download, receipts = Download("submitted"), {}
    for student in students:
        folder = assignment.folder("submitted", student)
        receipt, attempt = read_json(folder / RECEIPT), _attempt_in(folder, student)
        if not folder.is_dir() or (receipt.get("holds") == attempt.id and ledger.begun):
            continue
        facts = {"holds": attempt.id, "content": _content(attempt)}
        if receipt.get("content") == facts["content"] and ledger.begun:  # someone opened and saved it
            receipts[folder / RECEIPT] = receipt | facts
            continue
        if not ledger.attempts[student]:
            superseded = assignment.course.grading / "superseded" / student
            for old in sorted(superseded.glob(f"{assignment.name}-[0-9]*")):
                download.attempts.append(_with_receipt(_attempt_in(old, student), read_json(old / RECEIPT)))
        download.attempts.append(_with_receipt(attempt, receipt))
        receipts[folder / RECEIPT] = receipt | facts | {"attempt": download.attempts[-1].id, "ours": False}
    ledger.add(download)
    for path, receipt in receipts.items():
        write_whole(path, json.dumps(receipt))


def stage(
    assignment: Assignment, ledger: Ledger, student: str, attempt: Attempt | None, notebook: File | None
) -> Attempt | None:
    """Make the student's folder show the attempt that counts. What it held moves to grading/superseded/.

    Returns the attempt that it shows. The last one collected stays, or it would be collected again.
    """
    folder, attempts = assignment.folder("submitted", student), ledger.attempts[student]
    receipt = read_json(folder / RECEIPT)
    for shown in [attempt] if receipt.get("ours") else [attempt, *attempts[-1:]]:
        if shown and shown.id == receipt.get("attempt"):
            return shown
    fresh = folder.with_name(f".{assignment.name}.partial")
    shutil.rmtree(fresh, ignore_errors=True)
    if attempt:
        files = {assignment.notebook: notebook.read()} if notebook else {}
        for name, data in (files | exchange_notes(attempt)).items():
            write_whole(fresh / name, data)
        owner = ledger.owner(student)
        facts = {"system": owner.system, "id": owner.id, "name": owner.name, "late": attempt.late}
        staged = _attempt_in(fresh, student)
        facts |= {"holds": staged.id, "content": _content(staged), "attempt": attempt.id, "ours": True}
        write_whole(fresh / RECEIPT, json.dumps(facts))
    if folder.exists():
        kept = assignment.course.grading / "superseded" / student / f"{assignment.name}-{time.time_ns()}"
        kept.parent.mkdir(parents=True, exist_ok=True)
        folder.rename(kept)
    if attempt:
        fresh.rename(folder)
    return attempt


def exchange_notes(attempt: Attempt) -> dict[str, bytes]:
    """The files by which the exchange returns feedback to that attempt."""
    notes = {file.name: file.read() for file in attempt.files if file.name == SECRET and not file.refusal}
    return notes | ({TIMESTAMP: attempt.timestamp.encode()} if attempt.timestamp else {})


def _attempt_in(folder: Path, student: str) -> Attempt:
    files = [replace(file, path=f"{student}/{file.path}") for file in files_in_folder(folder)]
    attempt = Attempt(Owner(student), files, download="grading/submitted", taken=True)
    return attempt.hashed(lambda file: file.name.endswith(".ipynb"))


def _content(attempt: Attempt) -> str:
    def of(file: File, whole: str) -> str:
        try:
            return notebook_of(file.read()).content
        except Unreadable:
            return whole

    return digest(sorted(map(of, attempt.files, attempt.hashes)))


def _with_receipt(attempt: Attempt, receipt: dict[str, Any]) -> Attempt:
    owner = Owner(
        attempt.owner.student, **{key: receipt[key] for key in ("system", "id", "name") if key in receipt}
    )
    if not attempt.files and receipt.get("cause"):  # version 1 kept only the cause of an unreadable file
        name, _, cause = receipt["cause"].removesuffix(".").partition(": ")
        attempt = replace(attempt, files=[File(name, refusal=cause)], hashes=[""])
    return replace(attempt, owner=owner, late=receipt.get("late", False))
