"""Find the slip in a function: try small edits of it, and if one makes it pass, ask about that line."""

import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, combinations
from typing import Any

from bvlib.checking.edits import COMMON, QUESTIONS, edits_of, resampling
from bvlib.checking.findings import ROUNDED
from bvlib.checking.program import Edit, Program
from bvlib.checking.tolerance import Key, is_simulated
from bvlib.checking.trials import Trials
from bvlib.checking.verdict import Verdict

SECONDS = 2.2
MOST_LINES = 3  # a slip that can be undone in more places than these is not placed
# There are so many of these that one may land in a simulation's tolerance by luck.
LOOSE = ("count", "variable", "operator")

Mend = tuple[Edit, ...]


@dataclass(frozen=True)
class Slip:
    kind: str
    lines: tuple[tuple[str, int], ...]  # by function and number


def explained(verdict: Verdict, function: Any, key: Key, seconds: float, budget: float = SECONDS) -> Verdict:
    """The verdict, with the slips behind it where they can be found. `seconds` is what a call takes."""
    may_be_a_slip = verdict.kind in ("mistake", "wrong", "close", "error", "form") and verdict.text != ROUNDED
    if not may_be_a_slip or not (program := Program(function)).usable:
        return verdict
    slips = Search(program, key, seconds, budget).slips()
    if not slips and key.get("fresh") and verdict.finding and (places := resampling(program)):
        slips = [Slip("resampled", (places[0],))]

    def lines(slip: Slip) -> str:
        return "".join(f"\n  {program.quote(*line)}" for line in slip.lines)

    if not slips:
        return verdict
    questions = "".join(f"\n{QUESTIONS[slip.kind]}{lines(slip)}" for slip in slips)
    # A declared mistake says more than a question can. It is surely this one only if no sampling blurs it.
    is_declared = verdict.text in key["hints"] and not is_simulated(key["cases"][0])
    lead = (
        verdict.text
        if is_declared or verdict.kind in ("error", "form")
        else f"{verdict.finding} {key['see']}"
    )
    return Verdict("slip", lead + questions, verdict.finding)


class Search:
    def __init__(self, program: Program, key: Key, seconds: float, budget: float) -> None:
        self.deadline = time.perf_counter() + budget
        self.trials = Trials(program, key, seconds)
        self.edits = edits_of(program, self.trials.counts()) if self.trials.shares else []
        if key.get("time", 1) > 1:  # among long arrays, a change of shape can ask for gigabytes
            self.edits = [edit for edit in self.edits if edit.kind != "shape"]
        self.everything = frozenset(range(len(key["returns"])))

    def slips(self) -> list[Slip]:
        """Each step mends more of the returned values, so that two slips get two hints."""
        if not self.trials.shares:
            return []
        done: Mend = ()
        slips: list[Slip] = []
        right = self.trials.right(done)
        while right != self.everything and (step := self._step(done, right)):
            mends, right = step
            done += mends[0]
            slips += _described(mends)
        if right != self.everything and self.trials.rounds:
            return []  # half a mend, within a wide tolerance, may be luck
        lines: dict[str, set[tuple[str, int]]] = defaultdict(set)
        for slip in slips:
            lines[slip.kind] |= set(slip.lines)
        return [Slip(kind, tuple(sorted(found))) for kind, found in lines.items()]

    def _step(self, done: Mend, right: frozenset[int]) -> tuple[list[Mend], frozenset[int]] | None:
        """The simplest mends that put most right, and which values are right after them."""
        edits = [edit for edit in self.edits if all(edit.site.node is not other.site.node for other in done)]
        promising = self.trials.screen(done, right)
        common = [edit for edit in edits if edit.kind in COMMON]
        groups: list[Iterable[Mend]] = [
            ((edit,) for edit in edits if edit.kind not in LOOSE),
            habits := _habits(edits),
            ((edit,) for edit in edits if edit.kind in LOOSE),
            _pairs(common),
        ]
        mends: list[Mend] = []
        most = right
        for group in groups:
            for mend in group:
                is_settled = most == self.everything and not _alike(mend, mends[0])
                if is_settled or time.perf_counter() > self.deadline:
                    break
                now = self.trials.right(done + mend, beyond=right) if promising(mend) else frozenset()
                if len(now) > len(most):
                    mends, most = [mend], now
                elif mends and now == most:
                    mends.append(mend)
            if most == self.everything or (mends and group is habits):
                break
        if not mends:
            return None
        if len(mends[0]) > 1:
            return [self._pruned(mends[0], done, right, most)], most
        return [mend for mend in mends if len(mend) == 1], most

    def _pruned(self, mend: Mend, done: Mend, right: frozenset[int], most: frozenset[int]) -> Mend:
        """A habit's edits may include some that change nothing."""
        for edit in mend:
            fewer = tuple(other for other in mend if other is not edit)
            has_time = time.perf_counter() < self.deadline + 0.3
            if fewer and has_time and self.trials.right(done + fewer, right) == most:
                mend = fewer
        return mend


def _alike(mend: Mend, found: Mend) -> bool:
    """Worth trying although one has been found: it may show that the slip could be on another line."""
    return len(mend) == len(found) == 1 and (mend[0].kind == found[0].kind or mend[0].kind in COMMON)


def _habits(edits: list[Edit]) -> Iterator[Mend]:
    """One change in all of its places, then in two, three and more."""
    places = defaultdict(list)
    for edit in edits:
        places[edit.habit].append(edit)
    habits = [found for habit, found in places.items() if habit and len(found) > 1]
    yield from map(tuple, habits)
    for count in (2, 3, 4):
        yield from chain.from_iterable(
            combinations(found, count) for found in habits if count < len(found) < 9
        )


def _pairs(edits: list[Edit]) -> Iterator[Mend]:
    """Those of the likeliest edits come first."""
    for k, second in enumerate(edits):
        yield from ((first, second) for first in edits[:k] if first.site.node is not second.site.node)


def _described(mends: list[Mend]) -> list[Slip]:
    """`mends` are other ways to one end, the likeliest first."""
    if len(mends[0]) > 1:
        return [Slip(edit.kind, (edit.line,)) for edit in mends[0]]
    kind = mends[0][0].kind
    lines = {edit.line for (edit,) in mends if edit.kind == kind}
    return [Slip(kind, tuple(sorted(lines)) if len(lines) <= MOST_LINES else ())]
