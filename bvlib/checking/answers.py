"""Call a student's function, and turn whatever happens into plain data.

Inputs and answers are JSON, so the verdict can be reached in another process.
"""

import io
import sys
import traceback
import warnings
from collections.abc import Callable, Mapping
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

MOST_VALUES, MOST_PRINTED = 20_000, 1500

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


class _Borrowed(BaseException):
    """Not an Exception, so that a student's `except Exception` does not hide it."""


class Printed(io.StringIO):
    """Keeps only the start of what is printed, which may be a line for each of many rounds."""

    def write(self, text: str) -> int:
        super().write(text[: max(0, MOST_PRINTED - self.tell())])
        return len(text)


@cache
def _watchers() -> list[list[str]]:
    """While this holds a list, calls of bvlib's own answers are noted in it and stopped."""
    watchers: list[list[str]] = []

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "bvlib.computes" and watchers:
            watchers[-1].append(arguments[0])
            raise _Borrowed

    sys.addaudithook(hook)
    return watchers


def ask(
    function: Callable[..., Any] | None,
    inputs: Mapping[str, Any],
    returns: list[str],
    printed: Printed | None = None,
) -> Answer:
    if not callable(function):
        return _problem("undefined", "There is no function of this name. Run the cell that defines it.")
    arguments = decode(inputs)
    borrowed: list[str] = []
    _watchers().append(borrowed)
    try:
        with warnings.catch_warnings(), redirect_stdout(printed or Printed()), redirect_stderr(Printed()):
            warnings.simplefilter("ignore")
            answer = as_answer(function(*arguments), returns)
    except NotImplementedError:
        answer = _problem(
            "unanswered", "Not answered yet: replace `raise NotImplementedError()` with your code."
        )
    except MemoryError:
        answer = _problem("limit", "Your function ran out of memory.")
    except (Exception, SystemExit, _Borrowed) as error:
        answer = _problem("error", f"Your function stopped with {describe(error, skip=1)}")
    finally:
        _watchers().pop()
    if borrowed:
        text = (
            f"This calls bvlib's `{borrowed[0]}`, which does the work that the task asks you to do yourself."
        )
        return _problem("borrowed", text)
    return answer


def describe(error: BaseException, skip: int) -> str:
    """The error, and the last line of the student's own that led to it."""
    if isinstance(error, SyntaxError) and error.text:
        return f"SyntaxError: {error.msg}\n  at line {error.lineno}: {error.text.strip()[:120]}"
    frames = traceback.extract_tb(error.__traceback__)[skip:]
    own = [
        frame
        for frame in frames
        if not any(s in frame.filename for s in ("site-packages", "/lib/python", "bvlib/"))
    ]
    where = f"\n  at line {own[-1].lineno}: {(own[-1].line or '')[:120]}" if own else ""
    return f"{type(error).__name__}: {str(error)[:400]}{where}"


def as_answer(value: Any, returns: list[str]) -> Answer:
    wanted = ", ".join(returns)
    if value is None:
        return _problem("form", f"Your function returned nothing. End it with `return {wanted}`.")
    if isinstance(value, Mapping) and set(value) == set(returns):
        values = [value[name] for name in returns]
    elif len(returns) == 1:
        values = [value]
    elif (
        isinstance(value, str | Mapping)
        or not np.iterable(value)
        or len(values := list(value)) != len(returns)
    ):
        return _problem("form", f"Return {len(returns)} things, in this order: {wanted}.")
    parts = []
    for name, part in zip(returns, values):
        try:
            array = np.asarray(part, dtype=float)
        except (TypeError, ValueError):
            return _problem(
                "form", f"`{name}` should be a number or an array of numbers, not this {type(part).__name__}."
            )
        if array.size > MOST_VALUES:
            return _problem(
                "form", f"`{name}` has shape {array.shape}, which is far too large. Is a mean missing?"
            )
        parts.append(array.tolist())
    return {"parts": parts}


def _problem(kind: str, text: str) -> Answer:
    return {"problem": kind, "text": text}
