"""The student's side of an assignment: `check` one task, or see the `progress` of them all."""

from bvlib.checking.practice import PRACTICE, check, practice_inputs, progress

__all__ = ["PRACTICE", "check", "practice_inputs", "progress"]
