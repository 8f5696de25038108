"""A ✓ is for the code that was checked. Is that still the code in the notebook?"""

import ast
import re
from types import CodeType, FunctionType
from typing import Any

from bvlib.checking.program import definition, used_globals


def snapshot(function: Any) -> list[Any]:
    """The function and all that it reads from the notebook. Running the same cell again changes none of it."""
    parts = []
    for value in (function, *used_globals(function).values()):
        parts += [value.__code__, *(value.__defaults__ or ())] if isinstance(value, FunctionType) else [value]
    return parts


def is_unchanged(before: list[Any], now: list[Any]) -> bool:
    def same(a: Any, b: Any) -> bool:
        return a is b or (type(a) is type(b) and isinstance(a, int | float | str | CodeType) and a == b)

    return len(before) == len(now) and all(map(same, before, now))


def left_behind(name: str, namespace: dict[str, Any]) -> str:
    """The function, or a helper of it, whose latest cell failed, so that Python still has an older version."""
    if not (history := namespace.get("_ih")):  # IPython's list of the cells that were run
        return ""
    function = namespace.get(name)
    for own, value in ({name: function} | used_globals(function)).items():
        if isinstance(value, FunctionType) and value.__name__ == own and _is_older(value, history):
            return own
    return ""


def _is_older(function: FunctionType, history: list[str]) -> bool:
    name = function.__name__
    defines = re.compile(rf"(?m)(^ ?|\\n|')def +{name}\b")  # also within the quoted text of a magic's cell
    try:
        latest = ast.parse(next(filter(defines.search, reversed(history)), ""))
    except SyntaxError:
        return True
    written = [node for node in latest.body if getattr(node, "name", "") == name]
    return bool(written and (known := definition(function)) and ast.dump(known[0]) != ast.dump(written[-1]))
