"""What can be said of a wrong value by comparing it with the right one, without giving that away."""

from collections.abc import Callable
from typing import Any

import numpy as np

from bvlib.checking.tolerance import Expected, Key, agrees, agrees_within, is_simulated

Cases = list[tuple[list[np.ndarray], dict[str, Any]]]  # the values that were returned, with their case

NEAR = 0.02  # of a value: close, for any task
COARSE = 0.35  # close, where the task leaves the method open
ROUNDED = "Your answer is close, but it looks rounded, and that is too coarse. Return it with all its digits."


def finding(name: str, part: np.ndarray, want: Expected) -> str:
    got, value, tolerance = np.squeeze(part), np.squeeze(want["value"]), np.squeeze(want["tolerance"])
    if got.shape != value.shape:
        form = lambda shape: f"an array of shape {shape}" if shape else "one number"
        return f"`{name}` is {form(part.shape)}, but should be {form(value.shape)}"
    if not np.isfinite(got).all():
        return f"`{name}` is NaN or infinite (a mean of nothing, or a division by zero?)"
    high, low = np.sum(got > value + tolerance), np.sum(got < value - tolerance)
    if not high + low:
        lean = "high" if (got - value).mean() > 0 else "low"
        return f"`{name}` is right" if agrees(got, want) else f"`{name}` is a little too {lean} throughout"
    if agrees(-got, want):
        return f"`{name}` has the wrong sign"
    if (got < 0).any() and (value > tolerance).all():
        return f"`{name}` is negative, and should be positive"
    way = "too high" if high else "too low"
    if high and low:
        way = "off, both ways,"
    return f"`{name}` is {way}" + (f" in {high + low} of its {got.size} entries" if got.shape else "")


def usual_slip(key: Key, cases: Cases, i: int) -> str:
    """A question about the i-th value, if one plain change would put it right on all the inputs."""
    name = key["returns"][i]

    def mends(change: Callable[[np.ndarray, dict[str, Any]], Any]) -> bool:
        with np.errstate(all="ignore"):
            return all(agrees(change(parts[i], case), case["right"][i]) for parts, case in cases)

    def have_changed_places(k: int) -> bool:
        return all(agrees(parts[a], case["right"][b]) for parts, case in cases for a, b in ((i, k), (k, i)))

    for k in range(len(key["returns"])):
        if k != i and have_changed_places(k):
            return f"Have `{key['returns'][min(i, k)]}` and `{key['returns'][max(i, k)]}` changed places?"
    if mends(lambda part, _: part**2):
        return (
            f"Is `{name}` in the right units? Look for a standard deviation or a root where a square belongs."
        )
    if mends(lambda part, _: np.sqrt(part)):
        return f"Is `{name}` in the right units? Look for a square too many."
    if is_simulated(cases[0][1]):  # some count would fit its wide tolerance by luck
        return ""
    for k in range(len(_counts(cases[0][1]))):
        if mends(lambda part, case, k=k: part / _counts(case)[k]):  # type: ignore[misc]
            return f"Is `{name}` a sum where an average is asked for?"
        if mends(lambda part, case, k=k: part * _counts(case)[k]):  # type: ignore[misc]
            return f"Is something in `{name}` averaged where it should be added up?"
    return ""


def _counts(case: dict[str, Any]) -> list[int]:
    """The sizes of the inputs, and the whole numbers among them."""
    inputs = case["inputs"].values()
    arrays = [value["array"] for value in inputs if isinstance(value, dict) and "array" in value]
    sizes = [size for array in arrays for size in np.shape(array)]
    return sizes + [value for value in inputs if type(value) is int]


def rounding(cases: Cases) -> str:
    """Says so if the answer is the right one, rounded."""
    wrong = [(part, want) for part, want in _pairs(cases) if not agrees(part, want)]

    def is_rounded(part: np.ndarray, want: Expected, places: int) -> bool:
        is_short = part.any() and np.allclose(part, part.round(places), rtol=1e-12, atol=0)
        return bool(is_short) and agrees_within(part, want, 0.5001 * 10.0**-places)

    return ROUNDED if any(all(is_rounded(*pair, places) for pair in wrong) for places in range(1, 6)) else ""


def _pairs(cases: Cases) -> list[tuple[np.ndarray, Expected]]:
    return [pair for parts, case in cases for pair in zip(parts, case["right"])]


def closeness(cases: Cases) -> str:
    """Says so if every value is near, and asks what may be too coarse."""

    def within(share: float, tolerances: float) -> bool:
        return all(
            agrees_within(
                part, want, share * np.abs(want["value"]) + tolerances * np.array(want["tolerance"])
            )
            for part, want in _pairs(cases)
        )

    if cases[0][1].get("open") and within(COARSE, 0):
        return (
            "Your answer is close, but not as close as the task asks. If you simulate or use a grid, is it too "
            "coarse? Every average needs many points: the one over the training sets, and the one over x."
        )
    simulated = is_simulated(cases[0][1])
    if simulated and within(0, 1):
        return "Your answer is close. Does it use all of the `rounds`, and all of the inputs?"
    if not simulated and within(NEAR, 0):
        return "Your answer is close. Is a step rounded or simulated, or a divisor out by one?"
    return ""
