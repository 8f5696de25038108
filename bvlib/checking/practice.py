"""Checks on the practice inputs, in the student's own notebook."""

import json
import sys
import textwrap
from pathlib import Path
from typing import Any

from bvlib.checking.answers import Printed, ask, decode
from bvlib.checking.verdict import Key, Verdict, judge

PRACTICE = "practice.json"

_checked: dict[str, tuple[Any, Verdict]] = {}  # by task: the function that was checked, and how it did


class NotYet(AssertionError):
    """A failed check. It is an error, so that nbgrader's Validate sees it, but shows no traceback."""

    def _render_traceback_(self) -> list[str]:
        return [textwrap.fill(line, 100, drop_whitespace=True) for line in str(self).splitlines()]


def _tasks() -> dict[str, Key]:
    try:
        return json.loads(Path(PRACTICE).read_bytes())["tasks"]
    except (OSError, ValueError, KeyError):
        raise NotYet(
            f"The checker needs the file {PRACTICE} that came with this assignment, unchanged and in the "
            f"same folder as the notebook ({Path.cwd()}). If it is lost, `bvlib start` brings it back."
        ) from None


def _passing(tasks: dict[str, Key], namespace: dict[str, Any]) -> list[str]:
    current = {
        name: verdict for name, (function, verdict) in _checked.items() if namespace.get(name) is function
    }
    return [name for name in tasks if name in current and current[name].passed]


def _known(name: Any, tasks: dict[str, Key]) -> str:
    if (name := getattr(name, "__name__", name)) not in tasks:
        raise NotYet(f"There is no task {name!r} here. The tasks are: {', '.join(tasks)}.")
    return name


def practice_inputs(name: str) -> list[Any]:
    """Arguments to look at, or to try your function on: `f(*practice_inputs("f"))`."""
    tasks = _tasks()
    return decode(tasks[_known(name, tasks)]["cases"][0]["inputs"])


def check(name: str) -> None:
    """Run your function of that name on practice inputs. Says that it is right, or what is wrong."""
    tasks, namespace, printed = _tasks(), sys._getframe(1).f_globals, Printed()
    name = _known(name, tasks)
    key, function = tasks[name], namespace.get(name)
    verdict = judge(key, [ask(function, case["inputs"], key["returns"], printed) for case in key["cases"]])
    _checked[name] = function, verdict
    so_far = f"Passed so far: {len(_passing(tasks, namespace))} of {len(tasks)} tasks."
    if not verdict.passed:
        if printed.getvalue():
            print(f"Your function printed, from the start:\n{printed.getvalue().rstrip()}")
        raise NotYet(f"✗ {name}: {verdict.text}\n{so_far}")
    print(f"✓ {name} is right. {so_far}")


def progress() -> None:
    """List each task with the result of its latest check."""
    tasks, namespace = _tasks(), sys._getframe(1).f_globals
    passing = _passing(tasks, namespace)
    for name in tasks:
        if name not in _checked:
            print(f"· {name}: not checked yet")
        elif _checked[name][0] is not namespace.get(name):
            print(f"· {name}: changed since its check; run the check again")
        else:
            print(
                f"✓ {name}"
                if name in passing
                else f"✗ {name}: {_checked[name][1].text.split('. ')[0].rstrip('.')}."
            )
    print(f"{len(passing)} of {len(tasks)} tasks pass. The written answer is marked by your instructor.")
