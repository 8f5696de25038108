"""Call a student's function, and turn whatever happens into plain data.

Inputs and answers are JSON, so the verdict can be reached in another process.
"""

import io
import linecache
import traceback
import warnings
from collections.abc import Callable, Mapping
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from typing import Any

import numpy as np

from bvlib.checking.borrowing import Borrowed, computing_modules, watching

MOST_VALUES, MOST_PRINTED = 20_000, 1500
BORROWED = "This calls bvlib's `{}`, which does the work that the task asks you to do yourself."
UNANSWERED = "Not answered yet: replace `raise NotImplementedError()` with your code."

# {"parts": [one nested list for each returned value]} or {"problem": a kind, "text": a sentence}
Answer = dict[str, Any]


@dataclass(frozen=True)
class Code:
    """An input that is not data, such as a function or a model: an expression in `np` and `sklearn`."""

    source: str


def encode(inputs: Mapping[str, Any]) -> dict[str, Any]:
    def one(value: Any) -> Any:
        if isinstance(value, Code):
            return {"code": value.source}
        if isinstance(value, np.ndarray):
            return {"array": value.tolist()}
        return value.item() if isinstance(value, np.generic) else value

    return {name: one(value) for name, value in inputs.items()}


def decode(inputs: Mapping[str, Any]) -> list[Any]:
    """Fresh objects each time, so that a function which changes its arguments harms nothing."""

    def one(value: Any) -> Any:
        if not isinstance(value, dict):
            return list(value) if isinstance(value, list) else value
        if "array" in value:
            return np.array(value["array"])
        sklearn = __import__("sklearn") if "sklearn" in value["code"] else None
        return eval(value["code"], {"np": np, "sklearn": sklearn})

    return [one(value) for value in inputs.values()]


class Printed(io.StringIO):
    """Keeps only the start of what is printed, which may be a line for each of many rounds."""

    def write(self, text: str) -> int:
        super().write(text[: max(0, MOST_PRINTED - self.tell())])
        return len(text)


def ask(
    function: Callable[..., Any] | None,
    inputs: Mapping[str, Any],
    returns: list[str],
    printed: Printed | None = None,
) -> Answer:
    if not callable(function):
        return _problem("undefined", "There is no function of this name. Run the cell that defines it.")
    arguments, watched = decode(inputs), computing_modules()
    with watching(watched) as borrowed:
        answer = _call(function, arguments, returns, printed or Printed())
    if borrowed:
        return _problem("borrowed", BORROWED.format(borrowed[0]))
    if computing_modules() != watched:  # it imported some, which can be watched only from now on
        return ask(function, inputs, returns, printed)
    return answer


def _call(function: Callable[..., Any], arguments: list[Any], returns: list[str], printed: Printed) -> Answer:
    try:
        with warnings.catch_warnings(), redirect_stdout(printed), redirect_stderr(Printed()):
            warnings.simplefilter("ignore")
            return as_answer(function(*arguments), returns)
    except NotImplementedError:
        return _problem("unanswered", UNANSWERED)
    except MemoryError:
        return _problem("limit", "Your function ran out of memory.")
    except (Exception, SystemExit, Borrowed) as error:
        return _problem("error", f"Your function stopped with {describe(error)}")


def describe(error: BaseException) -> str:
    """The error, and the last line of the student's own that led to it."""
    if isinstance(error, SyntaxError) and error.text:
        return f"SyntaxError: {error.msg}\n  at line {error.lineno}: {error.text.strip()[:120]}"
    where = ""
    for frame, number in traceback.walk_tb(error.__traceback__):
        imported = frame.f_globals.get("__spec__") is not None  # a notebook's code belongs to no module
        if not imported and (line := linecache.getline(frame.f_code.co_filename, number).strip()):
            where = f"\n  at line {number}: {line[:120]}"
    return f"{type(error).__name__}: {str(error)[:400]}{where}"


def as_answer(value: Any, returns: list[str]) -> Answer:
    wanted = ", ".join(returns)
    if value is None:
        return _problem("form", f"Your function returned nothing. End it with `return {wanted}`.")
    if isinstance(value, Mapping) and set(value) == set(returns):
        values = [value[name] for name in returns]
    elif len(returns) == 1:
        values = [value]
    else:
        values = list(value) if np.iterable(value) and not isinstance(value, str | Mapping) else []
    if len(values) != len(returns):
        return _problem("form", f"Return {len(returns)} things, in this order: {wanted}.")
    parts = []
    for name, part in zip(returns, values):
        try:
            array = np.asarray(part, dtype=float)
        except (TypeError, ValueError):
            kind = type(part).__name__
            return _problem("form", f"`{name}` should be a number or an array of numbers, not this {kind}.")
        if array.size > MOST_VALUES:
            return _problem(
                "form", f"`{name}` has shape {array.shape}, which is far too large. Is a mean missing?"
            )
        parts.append(array.tolist())
    return {"parts": parts}


def _problem(kind: str, text: str) -> Answer:
    return {"problem": kind, "text": text}
