"""Of all that a student has handed in, what is graded?"""

from dataclasses import dataclass, field

from bvlib.checking import PRACTICE
from bvlib.course.assessment.work import OtherWork, Work, find_work
from bvlib.course.history import Releases
from bvlib.course.intake.attempt import MOST_FILES, SECRET, TIMESTAMP, Attempt
from bvlib.course.intake.files import File, Unreadable
from bvlib.course.intake.notebook import notebook_of, unpacked

NOTHING, OTHER_FILE, BLANK, WORK = range(4)  # what an attempt holds at best
MOST_RIVALS = 3
SAME_TIME = 60  # seconds; files' own times that are closer say nothing

FULLER = "more of its tasks are worked"
BETTER = "both are worked as far, and its code earns more, or as much with a written answer no shorter"


@dataclass(frozen=True)
class Candidate:
    file: File
    work: Work
    content: str  # a digest of its cells


@dataclass
class Reading:
    """One attempt, looked into."""

    attempt: Attempt
    notebooks: list[Candidate] = field(default_factory=list)  # the likeliest first
    failures: list[tuple[File, Unreadable]] = field(default_factory=list)

    @property
    def worth(self) -> int:
        if not self.notebooks:
            return OTHER_FILE if self.failures else NOTHING
        return WORK if self.notebooks[0].work.worked else BLANK

    @property
    def rivals(self) -> list[Candidate]:
        """The notebooks that are worked furthest. Only running them can tell which was meant."""
        best = self.notebooks[0].work.worked if self.notebooks else 0
        return [each for each in self.notebooks if each.work.worked == best][: MOST_RIVALS if best else 1]

    @property
    def contents(self) -> set[str]:
        return {each.content for each in self.rivals}

    @property
    def is_other_work(self) -> bool:
        return not self.notebooks and any(isinstance(error, OtherWork) for _, error in self.failures)

    @property
    def cause(self) -> str:
        return " ".join(f"{file.name}: {error}." for file, error in self.failures[:3])

    def __str__(self) -> str:
        files = [each.file for each in self.notebooks] + [file for file, _ in self.failures]
        return f"{files[0].path if files else 'nothing'} in {self.attempt.download}"


def read(attempt: Attempt, releases: Releases, name: str) -> Reading:
    reading = Reading(attempt)
    files = [file for file in unpacked(attempt.files) if file.name not in (TIMESTAMP, SECRET, PRACTICE)]
    likeness = lambda file: (
        ".ipynb" in file.name.lower(),
        file.name.endswith(f"{name}.ipynb"),
        name in file.name,
    )
    files.sort(key=likeness, reverse=True)
    for file in files[:MOST_FILES]:
        try:
            notebook = notebook_of(file.read())
            content = notebook.content
            if all(content != other.content for other in reading.notebooks):
                reading.notebooks.append(Candidate(file, find_work(notebook, releases), content))
        except Unreadable as error:
            reading.failures.append((file, error))
    reading.notebooks.sort(key=lambda each: -each.work.worked)
    return reading


def standing(readings: list[Reading]) -> tuple[Reading, list[str]]:
    """The latest attempt among those of most worth, and what the instructor should know of the choice.

    `readings` are in order of arrival, which decides only where the files do not say which is later.
    """
    most = max(reading.worth for reading in readings)
    equals = [reading for reading in readings if reading.worth == most]
    best = equals[0]
    for i, reading in enumerate(equals):
        outdated = any(other.attempt.is_stated_later(reading.attempt) for other in equals[:i])
        if reading.attempt.taken or (not outdated and _displaces(reading, best, equals[:i])):
            best = reading
    return best, _notes_on_others(readings, best)


def _notes_on_others(readings: list[Reading], best: Reading) -> list[str]:
    """Nothing is said of an attempt that a later download simply replaced."""
    notes, arrived_after = [], False
    for other in readings:
        if other is best or not other.worth or other.contents & best.contents:
            arrived_after |= other is best
            continue
        earlier = best.attempt.is_stated_later(other.attempt)
        if other.worth == best.worth:
            if arrived_after or (earlier and other.attempt.download == best.attempt.download):
                notes.append(f"Took {best} rather than {other}: it is the later attempt.")
        elif other.attempt.is_stated_later(best.attempt) or (arrived_after and not earlier):
            unusable = f"{other.attempt.download} holds only {other.cause}"
            notes.append(f"Kept {best}, because " + (f"{other} is blank." if other.notebooks else unusable))
    return notes


def _displaces(new: Reading, best: Reading, before: list[Reading]) -> bool:
    if new.attempt.is_stated_later(best.attempt):
        return True
    if new.contents and new.contents == best.contents:  # the copy that knows its time is the better record
        return new.attempt.is_dated and not best.attempt.is_dated
    if new.contents and any(new.contents == other.contents for other in before):
        return False
    same_clock = new.attempt.owner.system == best.attempt.owner.system and not best.attempt.taken
    return not (same_clock and new.attempt.saved < best.attempt.saved - SAME_TIME)


def notes_on(reading: Reading, taken: Candidate, name: str) -> list[str]:
    """What was passed over within the attempt."""
    notes = []
    for other in reading.notebooks:
        if other is not taken and other.work.worked:
            why = FULLER if other.work.worked < taken.work.worked else BETTER
            notes.append(f"Took {taken.file.path} rather than {other.file.path}: {why}.")
    for file, error in reading.failures:
        if file.refusal or (name in file.name and file.name.endswith(".ipynb")):
            notes.append(f"Took {taken.file.path}, and passed over {file.name}: {error}.")
    return notes
