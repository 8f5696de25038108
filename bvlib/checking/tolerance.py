"""A task's key, and whether a value lies within its tolerance.

A key is {"returns", "see", "hints", "cases"} and more. Each case is {"inputs", "right", "mistakes"}, where
the right answer and each known mistake is a list of {"value", "tolerance"}, one for each returned value.
An array may also have a "pooled" tolerance, for the mean of its entries.
"""

from typing import Any

import numpy as np

Key = dict[str, Any]
Expected = dict[str, Any]


def is_simulated(case: dict[str, Any]) -> bool:
    return "rng" in case["inputs"]


def agrees(part: Any, want: Expected, widened: float = 1) -> bool:
    got, value, tolerance = np.squeeze(part), np.squeeze(want["value"]), np.squeeze(want["tolerance"])
    if got.shape != value.shape or not (abs(got - value) <= widened * tolerance).all():
        return False
    return "pooled" not in want or bool(abs((got - value).mean()) <= widened * want["pooled"])


def agrees_within(part: Any, want: Expected, more: Any) -> bool:
    return agrees(part, {"value": want["value"], "tolerance": np.add(want["tolerance"], more)})
