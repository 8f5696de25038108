"""Compare answers with a task's key, and say what went wrong without giving the value away.

A task's key is {"returns", "see", "hints", "cases"}. Each case is {"inputs", "right", "mistakes"}, where
the right answer and each known mistake is a list of {"value", "tolerance"}, one for each returned value.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from bvlib.checking.answers import Answer

Key = dict[str, Any]
Expected = list[dict[str, Any]]

CONSTANT = (
    "Your function returns the same values whatever its arguments, or values copied from the practice "
    "file. Grading uses fresh inputs, so compute the result from the arguments."
)


@dataclass(frozen=True)
class Verdict:
    kind: str  # "right", "mistake" (a known one), "wrong", "constant", or the kind of an answer's problem
    text: str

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
    misfits = [sum(_resemblance(parts, case, i) for parts, case in cases) for i in range(len(key["hints"]))]
    if min(misfits, default=np.inf) < np.inf:
        return Verdict("mistake", key["hints"][np.argmin(misfits)])
    known = [case["right"] for case in practice["cases"]] if practice else []
    copied = all(any(misfit(parts, right) < np.inf for right in known) for parts in given)
    if copied or (all(np.array_equal(a, b) for parts in given[1:] for a, b in zip(parts, given[0]))):
        return Verdict("constant", CONSTANT)
    parts, case = wrong[0]
    findings = map(_finding, key["returns"], parts, case["right"])
    some = "It passes on some inputs only. " * (len(wrong) < len(cases))
    return Verdict("wrong", f"{some}{'; '.join(findings)}. {key['see']}")


def misfit(parts: list[np.ndarray], expected: Expected) -> float:
    """Infinite outside the tolerance. Inside it, lower for a nearer and more specific match."""
    total = 0.0
    for part, want in zip(parts, expected, strict=True):
        got, value, tolerance = np.squeeze(part), np.squeeze(want["value"]), np.squeeze(want["tolerance"])
        if got.shape != value.shape or not (abs(got - value) <= tolerance).all():
            return np.inf
        total += np.mean(np.log(tolerance) + 3 * np.log1p((5 * (got - value) / tolerance) ** 2))
    return total


def _resemblance(parts: list[np.ndarray], case: dict[str, Any], mistake: int) -> float:
    """The misfit to a known mistake; infinite if the answer has a part right that the mistake would spoil."""
    for part, right, wrong in zip(parts, case["right"], case["mistakes"][mistake]):
        spoiled = right | {"tolerance": np.add(right["tolerance"], np.mean(wrong["tolerance"]) / 2)}
        if misfit([part], [right]) < np.inf and misfit([np.asarray(wrong["value"])], [spoiled]) == np.inf:
            return np.inf
    return misfit(parts, case["mistakes"][mistake])


def _finding(name: str, part: np.ndarray, want: dict[str, Any]) -> str:
    got, value, tolerance = np.squeeze(part), np.squeeze(want["value"]), np.squeeze(want["tolerance"])
    if got.shape != value.shape:
        form = lambda shape: f"an array of shape {shape}" if shape else "one number"
        return f"`{name}` is {form(part.shape)}, but should be {form(value.shape)}"
    if not np.isfinite(got).all():
        return f"`{name}` is NaN or infinite (a mean of nothing, or a division by zero?)"
    high, low = np.sum(got > value + tolerance), np.sum(got < value - tolerance)
    if not high + low:
        return f"`{name}` is right"
    if (abs(got + value) <= tolerance).all():
        return f"`{name}` has the wrong sign"
    if (got < 0).any() and (value > tolerance).all():
        return f"`{name}` is negative, and should be positive"
    way = "too high" if not low else "too low" if not high else "off, both ways,"
    return f"`{name}` is {way}" + (f" in {high + low} of its {got.size} entries" if got.shape else "")
