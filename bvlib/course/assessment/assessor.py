"""From a student's attempts to an `Outcome`: choose a notebook, rebuild it, and run it. Nothing is stored here."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.util import find_spec

from nbformat import NotebookNode
from nbgrader import utils
from traitlets.config import Config

from bvlib.checking.tolerance import Key
from bvlib.course.assessment import choice
from bvlib.course.assessment.examine import examine
from bvlib.course.assessment.outcome import Outcome
from bvlib.course.assessment.rebuild import marked_texts, rebuild
from bvlib.course.assessment.shown import show_what_they_saw
from bvlib.course.assessment.work import Work
from bvlib.course.cells import checked_task, is_written
from bvlib.course.errors import CourseError
from bvlib.course.history import releases
from bvlib.course.intake.attempt import Attempt, utc
from bvlib.course.intake.files import File
from bvlib.course.keys import graded_keys
from bvlib.course.layout import Assignment
from bvlib.course.sandbox.supervisor import Sandbox
from bvlib.course.storage import digest, library_digest

NO_ANSWERS = "No task is answered. It may be the wrong file, or one that was not saved."
NOT_INSTALLED = "It imports {}, which is not installed here. Once it is, grading runs this again."
DENIED = "The sandbox denied it something (PermissionError), which may have cost it points."
REWORDED = "It is an earlier release, and fails {}, whose text has changed since."


@dataclass(frozen=True)
class Assessment:
    outcome: Outcome
    attempt: Attempt | None = None
    file: File | None = None
    notebook: NotebookNode | None = None  # as it ran; None if nothing had to run


class Assessor:
    def __init__(self, assignment: Assignment, config: Config) -> None:
        self.assignment, self.limits = assignment, Sandbox(config=config)
        self.practice = assignment.practice()
        self.releases = releases(assignment)
        self.release, self.released = next(iter(self.releases.items()))
        if any(checked_task(cell) not in (None, cell.id) for cell in self.released.cells):
            raise CourseError(
                f"A check cell of {assignment.name} is not named after its task. Run `bvlib release`."
            )
        graded = filter(utils.is_grade, self.released.cells)
        self.maxima = {cell.id: float(cell.metadata.nbgrader.points) for cell in graded}

    @cached_property
    def keys(self) -> dict[str, Key]:
        return graded_keys(self.assignment)

    @cached_property
    def stamp(self) -> str:
        """Of all but a student's own work that their outcome depends on."""
        limits = self.limits.seconds, self.limits.megabytes, self.limits.confined
        return digest(self.keys, self.release, self.assignment.data_digest(), library_digest(), *limits)

    def inputs(self, attempts: list[Attempt]) -> str:
        return digest(self.stamp, list(self.releases), [(attempt.id, attempt.taken) for attempt in attempts])

    def read(self, attempt: Attempt) -> choice.Reading:
        return choice.read(attempt, self.releases, self.assignment.name)

    def assess(self, attempts: list[Attempt], sandbox: Sandbox, known: Outcome) -> Assessment:
        """`known` is an outcome that need not be run again, if it is for the notebook that is chosen."""
        if not attempts:
            return Assessment(Outcome(self.inputs(attempts)))
        reading, notes = choice.standing(list(map(self.read, attempts)))
        attempt = reading.attempt
        facts = Outcome(self.inputs(attempts), attempt=attempt.id, notes=notes, maxima=self.maxima)
        facts = replace(facts, handed_in=utc(attempt.timestamp), late=attempt.late)
        if not reading.rivals:
            return Assessment(replace(facts, cause=reading.cause), attempt)
        stamp = digest(self.stamp, attempt.id, [rival.work.release for rival in reading.rivals])
        if stamp == known.stamp:
            file = next(rival.file for rival in reading.rivals if rival.content == known.content)
            return Assessment(replace(known, inputs=facts.inputs, notes=notes), attempt, file)
        facts = replace(facts, stamp=stamp)
        runs = [(rival, *self._run(rival.work, sandbox, facts)) for rival in reading.rivals]
        taken, outcome, notebook = max(runs, key=lambda run: self._merit(*run[1:]))
        findings = choice.notes_on(reading, taken, self.assignment.name) + outcome.findings
        origin = f"{taken.file.path} in {attempt.download}"
        outcome = replace(outcome, content=taken.content, origin=origin, findings=findings)
        return Assessment(outcome, attempt, taken.file, notebook)

    def _merit(self, outcome: Outcome, notebook: NotebookNode) -> tuple[float, int]:
        written = sum(len(cell.metadata.get("written", "")) for cell in notebook.cells if is_written(cell))
        return sum(most for task, most in self.maxima.items() if outcome.passed(task)), written

    def described(self, work: Work, facts: Outcome) -> tuple[Outcome, NotebookNode]:
        """The facts with what can be said of the rebuilt notebook without running it, and that notebook."""
        notebook = rebuild(self.released, work)
        blank = [
            cell.id for cell in filter(utils.is_solution, notebook.cells) if not cell.metadata.get("own")
        ]
        return replace(facts, repairs=work.repairs, texts=marked_texts(notebook), blank=blank), notebook

    def _run(self, work: Work, sandbox: Sandbox, facts: Outcome) -> tuple[Outcome, NotebookNode]:
        facts, notebook = self.described(work, facts)
        verdicts, limits = examine(notebook, self.keys, self.practice, sandbox, self.assignment.exercise)
        show_what_they_saw(notebook, work.saved)
        notebook.metadata.bvlib = {"stamp": facts.stamp}
        unanswered = {*facts.blank, *(task for task in verdicts if verdicts[task].kind == "unanswered")}
        given = {checked_task(cell) or cell.id: cell.source for cell in work.originals}
        errors = " ".join(
            out.evalue for cell in notebook.cells for out in cell.get("outputs", []) if "evalue" in out
        )
        packages = _missing_packages(errors)

        failed = {task for task, verdict in verdicts.items() if not verdict.passed}
        findings = [f"{task}: {each.text}" for task, each in verdicts.items() if each.kind == "borrowed"]
        if unanswered.issuperset(verdicts):
            findings.append(NO_ANSWERS)
        if packages:
            findings.append(NOT_INSTALLED.format(", ".join(packages)))
        if self.limits.confined and "PermissionError" in errors and failed:
            findings.append(DENIED)
        if work.release != self.release and (tasks := self._reworded(given, failed - unanswered)):
            findings.append(REWORDED.format(", ".join(tasks)))
        stored = {task: {"kind": verdict.kind, "text": verdict.text} for task, verdict in verdicts.items()}
        unseen = [cell for cell in self.maxima if cell not in given and cell in unanswered]
        outcome = replace(facts, verdicts=stored, unseen=unseen, limits=limits, packages=packages)
        return replace(outcome, findings=findings), notebook

    def _reworded(self, given: dict[str, str], tasks: set[str]) -> list[str]:
        """Those whose text differs from what was `given`. A task's own cells are those since the check before it."""
        reworded, changed = [], False
        for cell in self.released.cells[1:]:
            changed |= given.get(cell.id) != cell.source
            if utils.is_grade(cell):
                if changed and cell.id in tasks:
                    reworded.append(cell.id)
                changed = False
        return reworded


def _missing_packages(errors: str) -> list[str]:
    wanted = re.findall(r"ModuleNotFoundError: No module named '([A-Za-z]\w{0,40})[.']", errors)
    return sorted(name for name in set(wanted) if not find_spec(name))[:10]
