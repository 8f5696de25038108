"""Version 1 kept marks, but not which text they were for. That is the text which Formgrader was showing."""

import json
from contextlib import suppress
from dataclasses import replace

from bvlib.course.assessment.assessor import Assessor
from bvlib.course.assessment.outcome import Outcome
from bvlib.course.assessment.work import find_work
from bvlib.course.grading.gradebook import GradebookView
from bvlib.course.grading.scoring import Entry
from bvlib.course.intake.attempt import Attempt, utc
from bvlib.course.intake.files import Unreadable
from bvlib.course.intake.notebook import notebook_of
from bvlib.course.storage import read_json


def entry_from_version1(
    assessor: Assessor, gradebook: GradebookView, student: str, attempts: list[Attempt]
) -> Entry:
    assignment, entry = assessor.assignment, gradebook.entry(student)
    graded = read_json(assignment.folder("autograded", student) / assignment.notebook)
    time = gradebook.submission(student)["timestamp"]
    handed_in, work = time.isoformat() if time else "", None
    if graded:
        with suppress(Unreadable):
            work = find_work(notebook_of(json.dumps(graded).encode()), assessor.releases)
    elif attempts and utc(attempts[-1].timestamp) == handed_in:  # `nbgrader autograde` has just deleted it
        work = next((rival.work for rival in assessor.read(attempts[-1]).rivals), None)
    scores = gradebook.automatic_scores(student)
    if not work or all(score is None for score in scores.values()):
        return entry
    found = graded.get("metadata", {}).get("bvlib", {})
    tasks = [task for task in scores if task in assessor.practice]
    from_scores = {task: {"kind": "right" if scores[task] else "wrong", "text": ""} for task in tasks}
    verdicts = found.get("verdicts") or from_scores
    verdicts = {task: verdicts[task] for task in tasks if task in verdicts}
    facts = Outcome(stamp="version 1", handed_in=handed_in, maxima=assessor.maxima, verdicts=verdicts)
    outcome, _ = assessor.described(work, facts)
    outcome = replace(outcome, repairs=found.get("repairs", []), limits=found.get("limits", []))
    earned = {task: [outcome.texts[task]] for task in tasks if outcome.passed(task)}
    return replace(entry, outcome=outcome, earned=earned)
