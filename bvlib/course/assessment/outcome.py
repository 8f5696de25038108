"""What an assessment finds."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Outcome:
    """What follows from a student's attempts and the assignment. It can always be made again."""

    inputs: str = ""  # a digest of those two
    stamp: str = ""  # a digest of what was run; empty if nothing could be
    attempt: str = ""
    content: str = ""  # a digest of the notebook that was graded
    origin: str = ""
    handed_in: str = ""  # in UTC
    late: bool = False
    cause: str = ""  # why nothing could be graded
    notes: list[str] = field(default_factory=list)  # on the choice among attempts
    findings: list[str] = field(default_factory=list)  # on the notebook that was chosen
    repairs: list[str] = field(default_factory=list)
    limits: list[str] = field(default_factory=list)
    packages: list[str] = field(default_factory=list)  # that it imports, and that are not installed
    verdicts: dict[str, dict[str, str]] = field(default_factory=dict)
    maxima: dict[str, float] = field(default_factory=dict)
    texts: dict[str, str] = field(default_factory=dict)  # see rebuild.marked_texts
    blank: list[str] = field(default_factory=list)  # answer cells that are as released
    unseen: list[str] = field(default_factory=list)  # unanswered questions that their release lacked

    def passed(self, task: str) -> bool:
        return self.verdicts.get(task, {}).get("kind") == "right"
