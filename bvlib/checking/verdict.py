"""Compare answers with a task's key, and say what went wrong without giving the value away."""

from dataclasses import dataclass

import numpy as np

from bvlib.checking.answers import Answer
from bvlib.checking.findings import Cases, closeness, finding, rounding, usual_slip
from bvlib.checking.tolerance import Expected, Key, agrees, agrees_within, is_simulated

CONSTANT = (
    "Your function returns the same values whatever its arguments, or values copied from the practice "
    "file. Grading uses fresh inputs, so compute the result from the arguments."
)


@dataclass(frozen=True)
class Verdict:
    kind: str  # right, mistake (a known one), slip, close, wrong, constant, or an answer's problem
    text: str
    finding: str = ""  # which values are off, and which way

    @property
    def passed(self) -> bool:
        return self.kind == "right"


def judge(key: Key, answers: list[Answer], practice: Key | None = None) -> Verdict:
    """`practice` is the key that students can read, when it is not `key` itself."""
    for answer in answers:
        if "problem" in answer:
            return Verdict(answer["problem"], answer["text"])
    given = [[np.asarray(part, dtype=float) for part in answer["parts"]] for answer in answers]
    cases = list(zip(given, key["cases"], strict=True))
    wrong = [(parts, case) for parts, case in cases if misfit(parts, case["right"]) == np.inf]
    if not wrong:
        return Verdict("right", "Right.")
    findings = "; ".join(map(finding, key["returns"], wrong[0][0], wrong[0][1]["right"]))
    found = f"It passes on some inputs only. {findings}." if len(wrong) < len(cases) else f"{findings}."
    if rounded := rounding(cases):
        return Verdict("close", rounded, found)
    misfits = [sum(_resemblance(parts, case, i) for parts, case in cases) for i in range(len(key["hints"]))]
    if min(misfits, default=np.inf) < np.inf:
        return Verdict("mistake", key["hints"][np.argmin(misfits)], found)
    known = [case["right"] for case in practice["cases"]] if practice else []
    copied = all(any(misfit(parts, right) < np.inf for right in known) for parts in given)
    constant = all(np.array_equal(a, b) for parts in given[1:] for a, b in zip(parts, given[0]))
    if copied or constant:
        return Verdict("constant", CONSTANT, found)
    if hints := _hint_for_each_value(key, cases):
        return Verdict("mistake", "\n".join([found, *hints]), found)
    if close := closeness(cases):
        return Verdict("close", f"{close}\n{found}", found)
    return Verdict("wrong", f"{found} {key['see']}", found)


def misfit(parts: list[np.ndarray], expected: list[Expected]) -> float:
    """Infinite outside the tolerance. Inside it, lower for a nearer and more specific match."""
    total = 0.0
    for part, want in zip(parts, expected, strict=True):
        if not agrees(part, want):
            return np.inf
        gap, tolerance = np.squeeze(part) - np.squeeze(want["value"]), np.squeeze(want["tolerance"])
        total += np.mean(np.log(tolerance) + 3 * np.log1p((5 * gap / tolerance) ** 2))
    return total


def _spoils(case: dict[str, list], mistake: int, i: int) -> bool:
    right, wrong = case["right"][i], case["mistakes"][mistake][i]
    return not agrees_within(wrong["value"], right, np.mean(wrong["tolerance"]) / 2)


def _resemblance(parts: list[np.ndarray], case: dict[str, list], mistake: int) -> float:
    """The misfit to a known mistake; infinite if the answer has a part right that the mistake would spoil."""
    if any(agrees(part, case["right"][i]) and _spoils(case, mistake, i) for i, part in enumerate(parts)):
        return np.inf
    return misfit(parts, case["mistakes"][mistake])


def _hint_for_each_value(key: Key, cases: Cases) -> list[str]:
    """Two slips match no one known mistake, but each value may."""
    values = range(len(key["returns"]))
    wrong = {i for i in values if not all(agrees(parts[i], case["right"][i]) for parts, case in cases)}
    spoiled = [
        {i for i in values if any(_spoils(case, m, i) for _, case in cases)} for m in range(len(key["hints"]))
    ]
    exact = not is_simulated(cases[0][1])  # one simulated value lands near some mistake too easily
    hints, told = [], set[int]()

    def explains(mistake: int, i: int) -> bool:
        harm = spoiled[mistake]
        earlier_are_told = all(k in told for k in harm if k < i)
        lands = all(agrees(parts[i], case["mistakes"][mistake][i]) for parts, case in cases)
        return i in harm and harm <= wrong and earlier_are_told and lands

    for i in sorted(wrong):
        if alike := [mistake for mistake in range(len(spoiled)) if exact and explains(mistake, i)]:
            told.add(i)
        if len(alike) == 1:
            hints.append(key["hints"][alike[0]])
        elif question := usual_slip(key, cases, i):
            hints.append(question)
    return list(dict.fromkeys(hints))
