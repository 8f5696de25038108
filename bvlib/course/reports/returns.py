"""What goes back to students: a feedback page each, in a zip as each system wants it. tests/lms.py has the sources."""

import io
import re
import zipfile
from pathlib import Path
from typing import Any

from nbformat import v4

from bvlib.course.intake.attempt import Attempt
from bvlib.course.intake.roster import Person
from bvlib.course.intake.systems import named_part
from bvlib.course.reports.markup import render
from bvlib.course.reports.record import Record

PAGE = "feedback.html"
SYSTEMS = ("canvas", "moodle", "brightspace")  # Blackboard has no such upload


def feedback_page(name: str, record: Record, maxima: dict[str, float], notebook: dict[str, Any]) -> str:
    """Points, hints, comments, and their notebook as it was graded."""
    cells = v4.to_notebook(notebook).cells if notebook and record.score is not None else []
    return render("feedback.html", name=name, record=record, maxima=maxima, cells=cells)


def return_names(system: str, attempts: list[Attempt], people: list[Person]) -> list[str]:
    """Where a submission's page goes in the zip; nowhere, if that is not sure. `people` are its rows of the sheet."""
    if system == "moodle":
        # The number in a group's folder is the group's, and would deliver the page to some other participant.
        return [
            f"{_plain(person.name) or 'Participant'}_{person.ids['participant']}_assignsubmission_file_/{PAGE}"
            for person in people
            if "participant" in person.ids
        ]
    own = [attempt for attempt in attempts if attempt.owner.system == system and attempt.files]
    if system == "canvas":
        # Canvas reads the first two numbers: the student's, and that of a file in their latest attempt.
        own = sorted((a for a in own if a.serial and a.owner.name != "anon"), key=lambda a: a.serial)
        return [f"{_plain(a.owner.name) or 'student'}_{a.owner.id}_{a.serial}_{PAGE}" for a in own[-1:]]
    for attempt in sorted(own, key=lambda attempt: attempt.when)[-1:]:
        if found := named_part(system, file := attempt.files[0]):
            depth, match = found
            if depth < len(file.parts) - 1:
                return [f"{match[0]}/{PAGE}"]
            return [f"{match[0][: match.end('when')].rstrip()} - {PAGE}"]
    return []


def _plain(name: str) -> str:
    return " ".join(re.findall(r"[^\W\d_]+", name))


def zipped(pages: dict[str, Path]) -> bytes:
    """The same pages give the same bytes."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, path in sorted(pages.items()):
            archive.writestr(zipfile.ZipInfo(name), path.read_bytes(), zipfile.ZIP_DEFLATED, 1)
    return buffer.getvalue()
