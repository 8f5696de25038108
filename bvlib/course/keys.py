"""From declared tasks to keys: inputs, right answers, and what each known mistake gives."""

import json
import runpy
import sys
import zlib
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from bvlib.checking.answers import ask, decode, encode
from bvlib.checking.tolerance import Expected, Key, is_simulated
from bvlib.course.errors import CourseError
from bvlib.course.layout import Assignment, Course
from bvlib.course.storage import digest, library_digest, read_json, write_whole
from bvlib.course.tasks import ERRORS, Near, Task, Unsuitable, generator, pointer

PRACTICE_SEED = 0
MOST_DRAWS, MOST_GRADED_DRAWS = 12, 200  # of the inputs; release has shown that suitable ones are not rare
RUNS = 10  # of each simulated mistake, to learn how widely it lands
SIMULATION_TIME = 5  # allowances; enough for a scikit-learn fit in each round
ROUNDING = 2e-4  # relative; enough for float32


def load_tasks(assignment: Assignment) -> list[Task]:
    shared = assignment.solution.parent
    sys.path.insert(0, str(shared))
    try:
        namespace = runpy.run_path(str(assignment.solution / "tasks.py"))
    finally:
        sys.path.remove(str(shared))
        for path in shared.glob("*.py"):
            sys.modules.pop(path.stem, None)
    # By name, because a task may also go by a short alias.
    return list({value.name: value for value in namespace.values() if isinstance(value, Task)}.values())


def keys_for_the_author(folder: Path) -> dict[str, Key]:
    """The practice keys of solutions/NAME as it is now, released or not."""
    assignment = Course.at(folder.parents[1]).assignment(folder.name)
    return _practice_keys(assignment, assignment.source_digest())


@lru_cache(maxsize=1)
def _practice_keys(assignment: Assignment, source: str) -> dict[str, Key]:
    return {task.name: make_key(task, PRACTICE_SEED) for task in load_tasks(assignment)}


def graded_keys(assignment: Assignment) -> dict[str, Key]:
    """The keys drawn from the course's secret, kept until the tasks, the secret or the library change."""
    secret, path = assignment.course.secret(), assignment.course.grading / "keys" / f"{assignment.name}.json"
    stamp = digest(secret, assignment.source_digest(), assignment.data_digest(), library_digest())
    if (kept := read_json(path)).get("stamp") != stamp:
        tasks = load_tasks(assignment)
        with threadpool_limits(1):  # the other cores are busy starting sandboxes
            keys = {task.name: make_key(task, secret, graded=True) for task in tasks}
        kept = {"stamp": stamp, "tasks": keys}
        write_whole(path, json.dumps(kept))
    return kept["tasks"]


def make_key(task: Task, seed: int, graded: bool = False) -> Key:
    """Draws inputs until every known mistake lands well outside the tolerance, and no constant would pass.

    A quick task is graded on twice the inputs, so that a wrong answer is all the less likely to pass by luck.
    """
    rng = np.random.default_rng([seed, zlib.crc32(task.name.encode())])
    key: Key = {}
    for draws in range(MOST_GRADED_DRAWS if graded else MOST_DRAWS):
        try:
            found = [_case(task, encode(draw(rng)), rng) for draw in task.draws]
            time = task.time or (SIMULATION_TIME if is_simulated(found[0][0]) else 1)
            found += [_case(task, encode(draw(rng)), rng) for draw in task.draws if graded and time == 1]
        except Unsuitable as error:
            why = f"its reference found the inputs unsuitable: {error}"
            continue
        cases, caught = zip(*found)
        if missed := [hint for (hint, _), *each in zip(task.mistakes, *caught) if not any(each)]:
            why = f"this known mistake passes, or nearly does: {missed[0]}"
            continue
        hints = [hint for hint, _ in task.mistakes]
        key = {
            "returns": task.returns,
            "see": pointer(task.see),
            "time": time,
            "hints": hints,
            "cases": list(cases),
        }
        if not admits_a_constant(key) or draws >= MOST_DRAWS - 1:
            break
    if not key:
        raise CourseError(f"Task {task.name} is refused: {why}")
    return key


def admits_a_constant(key: Key) -> bool:
    for wanted in zip(*(case["right"] for case in key["cases"])):
        if len({np.shape(want["value"]) for want in wanted}) > 1:
            return False
        value, tolerance = (np.array([want[name] for want in wanted]) for name in ("value", "tolerance"))
        if ((value - tolerance).max(axis=0) > (value + tolerance).min(axis=0)).any():
            return False
    return True


def reseeded(inputs: dict[str, Any], rng: np.random.Generator) -> dict[str, Any]:
    return inputs | encode({"rng": generator(rng)}) if "rng" in inputs else inputs


def _case(task: Task, inputs: dict[str, Any], rng: np.random.Generator) -> tuple[dict[str, Any], list[bool]]:
    """One case, and whether it tells each known mistake from the right answer."""
    reference = task.reference(*decode(inputs))
    right, parts = [], [reference] if len(task.returns) == 1 else list(reference)
    for part in parts:
        near = part if isinstance(part, Near) else Near(part)
        value = np.asarray(near.value, dtype=float)
        rounding = ROUNDING * (abs(value) + abs(value).mean()) + 1e-6
        pooled = near.pooled + rounding.mean() if near.pooled else None
        right.append(Near(value, near.tolerance + rounding, pooled=pooled))
    if len(right) != len(task.returns) or not all(np.isfinite(near.tolerance).all() for near in right):
        raise CourseError(f"The reference of {task.name} must return finite {', '.join(task.returns)}.")
    mistakes, caught = [], []
    for hint, function in task.mistakes:
        means, spreads = _landing(task, hint, function, inputs, rng)
        caught.append(any(map(_apart, means, spreads, right)))
        mistakes.append(_stored(list(map(_region, means, spreads, right))))
    is_open = any(isinstance(part, Near) and part.open for part in parts)
    return {"inputs": inputs, "right": _stored(right), "mistakes": mistakes, "open": is_open}, caught


def _landing(
    task: Task, hint: str, function: Callable[..., Any], inputs: dict[str, Any], rng: np.random.Generator
) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """The mean and the standard deviation of each value that a mistake returns."""
    count = RUNS if "rng" in inputs else 1
    answers = [ask(function, reseeded(inputs, rng), task.returns) for _ in range(count)]
    if broken := next((answer["text"] for answer in answers if "problem" in answer), None):
        raise CourseError(f"A known mistake of {task.name} must return numbers ({hint}). {broken}")
    runs = [np.array(part) for part in zip(*(answer["parts"] for answer in answers))]
    return [part.mean(axis=0) for part in runs], [part.std(axis=0) for part in runs]


def _apart(mean: np.ndarray, spread: np.ndarray, right: Near) -> bool:
    if mean.squeeze().shape != right.value.squeeze().shape:
        return True
    mean, spread = mean.reshape(right.value.shape), spread.reshape(right.value.shape)
    return bool((abs(mean - right.value) > 1.5 * right.tolerance + ERRORS * spread).any())


def _region(mean: np.ndarray, spread: np.ndarray, right: Near) -> Near:
    """Where an answer with this mistake lands, given the freedoms (such as ddof) that a right one has."""
    scale = abs(right.value).mean() + 1e-12
    freedom = min(np.mean(right.tolerance) / scale, 0.02 if spread.any() else 0.1)
    # Ten runs give only a rough spread, and some mistakes have long tails.
    return Near(mean, 2 * ERRORS * spread + freedom * abs(mean) + ROUNDING * (scale + abs(mean).mean()))


def _stored(parts: list[Near]) -> list[Expected]:
    rounded = np.vectorize(lambda number, digits: float(f"{number:.{digits}g}"), otypes=[float])
    return [
        {"value": rounded(p.value, 7).tolist(), "tolerance": rounded(p.tolerance, 3).tolist()}
        | ({"pooled": float(f"{p.pooled:.3g}")} if p.pooled else {})
        for p in parts
    ]
