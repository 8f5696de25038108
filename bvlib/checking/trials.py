"""Run edited copies of a function on a task's inputs, as cheaply as will tell right from wrong."""

import sys
import time
from collections.abc import Callable, Sequence
from types import FrameType
from typing import Any

import numpy as np

from bvlib.checking.answers import Answer, ask
from bvlib.checking.program import EDITED, Edit, OutOfTime, Program
from bvlib.checking.tolerance import Key, agrees, is_simulated

FEWEST_ROUNDS = 40
LONGEST = 0.25  # seconds; a call that would take longer is not made


class Trials:
    """A simulation is first tried with few rounds and a tolerance widened to match, then with more."""

    def __init__(self, program: Program, key: Key, seconds: float, longest: float = LONGEST) -> None:
        """`seconds` is what one call of the function takes as it is."""
        self.program, self.key, self.seconds = program, key, seconds
        self.rounds = key["cases"][0]["inputs"].get("rounds") if is_simulated(key["cases"][0]) else None
        self.patience = min(longest, 10) / 5  # seconds, beyond a few times the usual
        self.shares = [1.0]  # of the rounds
        while self.rounds and self.shares[0] * self.rounds >= 6 * FEWEST_ROUNDS:
            self.shares.insert(0, self.shares[0] / 6)
        self.shares = [share for share in self.shares if share * seconds < longest]

    def answer(self, edits: Sequence[Edit], case: dict[str, Any], share: float = 1) -> Answer:
        inputs = case["inputs"] | ({"rounds": round(share * self.rounds)} if self.rounds else {})
        try:
            function = self.program.edited(edits, self.patience + 4 * share * self.seconds)
        except Exception:  # not every edit compiles
            return {"problem": "error"}
        try:
            # LAPACK prints complaints at a NaN, and can loop for ever on an infinity.
            stop: Any = "raise" if self.program.solves else "ignore"
            with np.errstate(divide=stop, over=stop, invalid=stop):
                return ask(function, inputs, self.key["returns"])
        except OutOfTime:
            return {"problem": "limit"}

    def counts(self) -> set[str]:
        """The variables that hold whole numbers in a run. Squaring a size or a degree can take for ever."""
        names, before = set[str](), sys.gettrace()

        def watch(frame: FrameType, event: str, _: Any) -> Any:
            if frame.f_code.co_filename != EDITED:
                return None
            frame.f_trace_lines = False
            for name, value in frame.f_locals.items():
                if isinstance(value, int | np.integer) and value > 1:
                    names.add(name)
            return watch

        sys.settrace(watch)
        try:
            self.answer([], self.key["cases"][0], self.shares[0])
        finally:
            sys.settrace(before)
        return names

    def right(self, edits: Sequence[Edit], beyond: frozenset[int] | None = None) -> frozenset[int]:
        """The returned values that are right on all inputs. It gives up once they are no more than `beyond`."""
        right = frozenset(range(len(self.key["returns"])))
        for share in self.shares:
            for case in self.key["cases"]:
                start = time.process_time()
                if not (parts := self.answer(edits, case, share).get("parts")):
                    return frozenset()
                # Slow on a few rounds: it broadcasts them against themselves, and more would take seconds.
                if share < 1 and time.process_time() - start > self.patience / 4 + 5 * share * self.seconds:
                    return frozenset()
                right = frozenset(i for i in right if agrees(parts[i], case["right"][i], share**-0.5))
                if beyond is not None and not right > beyond:
                    return frozenset()
        return right

    def screen(self, done: Sequence[Edit], right: frozenset[int]) -> Callable[[Sequence[Edit]], bool]:
        """A quick test of whether further edits move a wrong value far enough the right way.

        With few rounds, a wrong value may fit the widened tolerance. On the same draws, the shift is still sharp.
        """
        case, wrong = self.key["cases"][0], set(range(len(self.key["returns"]))) - right
        few, many = (self.answer(done, case, self.shares[end]).get("parts") for end in (0, -1))
        if len(self.shares) == 1 or not few or not many:
            return lambda _: True
        hidden = [i for i in wrong if agrees(few[i], case["right"][i], self.shares[0] ** -0.5)]
        hidden = [i for i in hidden if np.size(many[i]) == np.size(few[i])]

        def promising(edits: Sequence[Edit]) -> bool:
            if not hidden or not (parts := self.answer([*done, *edits], case, self.shares[0]).get("parts")):
                return not hidden
            for i in wrong:
                if agrees(parts[i], case["right"][i], self.shares[0] ** -0.5):
                    if i not in hidden:
                        return True
                    needed = np.ravel(case["right"][i]["value"]) - np.ravel(many[i])
                    if 0.4 < (np.ravel(parts[i]) - np.ravel(few[i])) @ needed / (needed @ needed) < 2.5:
                        return True
            return False

        return promising


def timed(function: Any, key: Key, printed: Any = None) -> tuple[list[Answer], float]:
    """Its answers, and the seconds that a call took. It is not called again after a call that fails."""
    start, answers = time.perf_counter(), []
    for case in key["cases"]:
        answers.append(ask(function, case["inputs"], key["returns"], printed))
        if "problem" in answers[-1]:
            break
    return answers, (time.perf_counter() - start) / len(answers)
