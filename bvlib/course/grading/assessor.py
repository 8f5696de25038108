"""From a student's attempts to a `Result`: choose a notebook, rebuild it, and run it. Nothing is stored here."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.util import find_spec

from nbformat import NotebookNode
from nbgrader import utils
from traitlets.config import Config

from bvlib.checking.tolerance import Key
from bvlib.course.cells import checked_task, is_written
from bvlib.course.errors import CourseError
from bvlib.course.grading import choice
from bvlib.course.grading.examine import examine, show_what_they_saw
from bvlib.course.grading.rebuild import marked_texts, rebuild
from bvlib.course.grading.scoring import Result
from bvlib.course.grading.work import Work
from bvlib.course.intake.attempt import Attempt, utc
from bvlib.course.intake.files import File
from bvlib.course.keys import graded_keys
from bvlib.course.layout import Assignment
from bvlib.course.releases import releases
from bvlib.course.sandbox.supervisor import Sandbox
from bvlib.course.storage import digest, library_digest


@dataclass(frozen=True)
class Assessment:
    result: Result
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
        self.maxima = {
            cell.id: float(cell.metadata.nbgrader.points)
            for cell in self.released.cells
            if utils.is_grade(cell)
        }

    @cached_property
    def keys(self) -> dict[str, Key]:
        return graded_keys(self.assignment)

    @cached_property
    def stamp(self) -> str:
        """Of all but a student's own work that their result depends on."""
        files, limits = self.assignment.data_digest(), self.limits
        return digest(
            self.keys,
            self.release,
            files,
            library_digest(),
            limits.seconds,
            limits.megabytes,
            limits.confined,
        )

    def inputs(self, attempts: list[Attempt]) -> str:
        return digest(self.stamp, list(self.releases), [(attempt.id, attempt.taken) for attempt in attempts])

    def read(self, attempt: Attempt) -> choice.Reading:
        return choice.read(attempt, self.releases, self.assignment.name)

    def assess(self, attempts: list[Attempt], sandbox: Sandbox, known: Result) -> Assessment:
        """`known` is a result that need not be run again, if it is for the notebook that is chosen."""
        if not attempts:
            return Assessment(Result(self.inputs(attempts)))
        reading, notes = choice.standing(list(map(self.read, attempts)))
        attempt = reading.attempt
        facts = Result(
            self.inputs(attempts),
            "",
            attempt.id,
            handed_in=utc(attempt.timestamp),
            late=attempt.late,
            notes=notes,
            maxima=self.maxima,
        )
        if not reading.rivals:
            return Assessment(replace(facts, cause=reading.cause), attempt)
        stamp = digest(self.stamp, attempt.id, [rival.work.release for rival in reading.rivals])
        if stamp == known.stamp:
            file = next(rival.file for rival in reading.rivals if rival.content == known.content)
            return Assessment(replace(known, inputs=facts.inputs, notes=notes), attempt, file)
        runs = [
            (rival, *self._run(rival.work, sandbox, replace(facts, stamp=stamp))) for rival in reading.rivals
        ]
        taken, result, notebook = max(runs, key=lambda run: self._merit(*run[1:]))
        findings = choice.notes_on(reading, taken, self.assignment.name) + result.findings
        origin = f"{taken.file.path} in {attempt.download}"
        return Assessment(
            replace(result, content=taken.content, origin=origin, findings=findings),
            attempt,
            taken.file,
            notebook,
        )

    def _merit(self, result: Result, notebook: NotebookNode) -> tuple[float, int]:
        written = sum(len(cell.metadata.get("written", "")) for cell in notebook.cells if is_written(cell))
        return sum(most for task, most in self.maxima.items() if result.passed(task)), written

    def described(self, work: Work) -> tuple[Result, NotebookNode]:
        """The rebuilt notebook, and what can be said of it without running it."""
        notebook = rebuild(self.released, work)
        blank = [
            cell.id for cell in notebook.cells if utils.is_solution(cell) and not cell.metadata.get("own")
        ]
        return Result(repairs=work.repairs, texts=marked_texts(notebook), blank=blank), notebook

    def _run(self, work: Work, sandbox: Sandbox, facts: Result) -> tuple[Result, NotebookNode]:
        described, notebook = self.described(work)
        verdicts = examine(notebook, self.keys, self.practice, sandbox, self.assignment.exercise)
        show_what_they_saw(notebook, work.saved)
        limits = notebook.metadata.bvlib["limits"]
        notebook.metadata.bvlib = {"stamp": facts.stamp}
        unanswered = [
            *described.blank,
            *(task for task, verdict in verdicts.items() if verdict.kind == "unanswered"),
        ]
        given = {checked_task(cell) or cell.id: cell.source for cell in work.originals}
        errors = " ".join(
            out.evalue for cell in notebook.cells for out in cell.get("outputs", []) if "evalue" in out
        )
        wanted = re.findall(r"ModuleNotFoundError: No module named '([A-Za-z]\w{0,40})[.']", errors)
        packages = sorted(name for name in set(wanted) if not find_spec(name))[:10]
        findings = [
            f"{task}: {verdict.text}" for task, verdict in verdicts.items() if verdict.kind == "borrowed"
        ]
        if all(task in unanswered for task in verdicts):
            findings.append("No task is answered. It may be the wrong file, or one that was not saved.")
        if packages:
            findings.append(
                f"It imports {', '.join(packages)}, which is not installed here. Once it is, grading runs this again."
            )
        if (
            self.limits.confined
            and "PermissionError" in errors
            and not all(verdict.passed for verdict in verdicts.values())
        ):
            findings.append(
                "The sandbox denied it something (PermissionError), which may have cost it points."
            )
        if work.release != self.release:
            findings += self._on_an_earlier_release(
                given, [t for t, v in verdicts.items() if not v.passed and t not in unanswered]
            )
        return replace(
            facts,
            verdicts={task: {"kind": verdict.kind, "text": verdict.text} for task, verdict in verdicts.items()},
            unseen=[cell for cell in self.maxima if cell not in given and cell in unanswered],
            repairs=described.repairs, texts=described.texts, blank=described.blank,
            limits=limits, packages=packages, findings=findings,
        ), notebook  # fmt: skip

    def _on_an_earlier_release(self, given: dict[str, str], failed: list[str]) -> list[str]:
        """A task's own cells are those since the check before it."""
        reworded, changed = [], False
        for cell in self.released.cells[1:]:
            changed |= given.get(cell.id) != cell.source
            if utils.is_grade(cell):
                reworded += [cell.id] if changed and cell.id in failed else []
                changed = False
        return (
            [f"It is an earlier release, and fails {', '.join(reworded)}, whose text has changed since."]
            if reworded
            else []
        )
