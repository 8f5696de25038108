"""Checks on the practice inputs, in the student's own notebook."""

import json
import pkgutil
import sys
import textwrap
import time
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bvlib.checking.answers import Printed, decode
from bvlib.checking.freshness import is_unchanged, left_behind, snapshot
from bvlib.checking.repair import explained
from bvlib.checking.tolerance import Key
from bvlib.checking.trials import timed
from bvlib.checking.verdict import Verdict, judge

PRACTICE = "practice.json"
MARGIN = 3  # the grading machine may be so many times slower


@dataclass(frozen=True)
class _Checked:
    code: list[Any]
    verdict: Verdict
    warning: str


_checked: dict[str, _Checked] = {}


class NotYet(AssertionError):
    """A failed check. It is an error, so that nbgrader's Validate sees it, but shows no traceback."""

    def _render_traceback_(self) -> list[str]:
        return [textwrap.fill(line, 100, drop_whitespace=True) for line in str(self).splitlines()]


def _tasks(names: Collection[Any]) -> dict[str, Key]:
    """Those of the practice file beside the notebook. Without one, of the installed assignment that has `names`."""
    if Path("tasks.py").exists() and Path("../../nbgrader_config.py").exists():
        # An author's notebook. By name, since students need the checker without the instructor's tools.
        return pkgutil.resolve_name("bvlib.course.keys:keys_for_the_author")(Path.cwd())
    with suppress(OSError, ValueError, KeyError):
        if Path(PRACTICE).exists():
            return json.loads(Path(PRACTICE).read_bytes())["tasks"]
        package = Path(__file__).parents[1]
        installed = [
            *package.glob(f"materials/exercises/*/{PRACTICE}"),
            *package.parent.glob(f"exercises/*/{PRACTICE}"),
        ]
        assignments = [json.loads(path.read_bytes())["tasks"] for path in installed]
        if (tasks := max(assignments, key=lambda tasks: len(tasks.keys() & names))).keys() & names:
            return tasks
    raise NotYet(
        f"The checker needs the file {PRACTICE} that came with this assignment, unchanged and in the same folder "
        f"as the notebook ({Path.cwd()}). To bring it back, run `bvlib start` in JupyterLab's terminal."
    )


def _known(name: Any, tasks: dict[str, Key]) -> str:
    if (name := getattr(name, "__name__", name)) not in tasks:
        raise NotYet(f"There is no task {name!r} here. The tasks are: {', '.join(tasks)}.")
    return name


def _title(name: str, tasks: dict[str, Key]) -> str:
    title, points = f"task {list(tasks).index(name) + 1}", tasks[name].get("points")
    return f"{title}, {points:g} {'point' if points == 1 else 'points'}" if points else title


def _current(name: str, namespace: dict[str, Any]) -> _Checked | None:
    """Its latest check, if that was of the code that is there now."""
    last = _checked.get(name)
    is_same = last and is_unchanged(last.code, snapshot(namespace.get(name)))
    return last if is_same and not left_behind(name, namespace) else None


def _passing(tasks: dict[str, Key], namespace: dict[str, Any]) -> list[str]:
    return [name for name in tasks if (last := _current(name, namespace)) and last.verdict.passed]


def _peak_megabytes() -> float:
    if sys.platform not in ("linux", "darwin"):
        return 0
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**10 if sys.platform == "linux" else 2**20)


def _near_limits(key: Key, seconds: float, megabytes: float) -> str:
    limits = key.get("limits", {})
    if limits and seconds > limits["seconds"] / MARGIN:
        return (
            f"It took {seconds:.0f} seconds, and grading stops it at about {limits['seconds']:g}, perhaps on a slower "
            "machine. To be safe, let numpy do many rounds at once, or take the fit out of the loop."
        )
    if limits and megabytes > limits["megabytes"] / 2:
        return (
            f"It used {megabytes:,.0f} MB of memory, and grading allows {limits['megabytes']:,}. "
            "To be safe, use smaller arrays."
        )
    return ""


def practice_inputs(name: str) -> list[Any]:
    """Arguments to look at, or to try your function on: `f(*practice_inputs("f"))`."""
    tasks = _tasks([getattr(name, "__name__", name)])
    return decode(tasks[_known(name, tasks)]["cases"][0]["inputs"])


def check(name: str) -> None:
    """Run your function of that name on practice inputs. Says that it is right, or what is wrong."""
    namespace, printed = sys._getframe(1).f_globals, Printed()
    tasks = _tasks([name, *namespace])
    name = _known(name, tasks)
    key, function, warning = tasks[name], namespace.get(name), ""
    if stale := left_behind(name, namespace):
        text = f"The cell that defines `{stale}` failed when it last ran. Mend it and run it again."
        verdict = Verdict("error", text)
    else:
        memory, start = _peak_megabytes(), time.process_time()
        answers, seconds = timed(function, key, printed)
        used = min(time.process_time() - start, seconds * len(answers))  # grading has one thread
        warning = _near_limits(key, used, _peak_megabytes() - memory)
        verdict = explained(judge(key, answers), function, key, seconds)
    _checked[name] = _Checked(snapshot(function), verdict, warning)
    if not verdict.passed:
        if printed.getvalue():
            print(f"Your function printed, from the start:\n{printed.getvalue().rstrip()}")
        raise NotYet(f"✗ {name}: {verdict.text}\nThis is {_title(name, tasks)}. {warning}".rstrip())
    so_far = f"Passed so far: {len(_passing(tasks, namespace))} of {len(tasks)} tasks."
    print(f"✓ {name} is right ({_title(name, tasks)}). {so_far}\n{textwrap.fill(warning, 100)}".rstrip())


def progress() -> None:
    """List each task with the result of its latest check."""
    namespace = sys._getframe(1).f_globals
    tasks = _tasks(namespace)
    for name in tasks:
        title = f"{name} ({_title(name, tasks)})"
        if name not in _checked:
            print(f"· {title}: not checked yet")
        elif not (last := _current(name, namespace)):
            print(f"· {title}: changed since its check; run the check again")
        elif last.verdict.passed:
            print(f"✓ {title}" + (f": {last.warning.split('. ')[0]}." if last.warning else ""))
        else:
            print(f"✗ {title}: {last.verdict.text.splitlines()[0].split('. ')[0].rstrip('.')}.")
    passing = _passing(tasks, namespace)
    earned, most = (sum(tasks[name].get("points", 0) for name in names) for names in (passing, tasks))
    worth = f", for {earned:g} of their {most:g} points" if most else ""
    print(
        f"{len(passing)} of {len(tasks)} tasks pass{worth}. The written answer is marked by your instructor."
    )
