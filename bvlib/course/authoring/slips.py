"""Put the usual slips into a right answer, to learn whether a task's check would let one through."""

import ast
import linecache
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from bvlib.checking import syntax
from bvlib.checking.program import Edit, Program, Site
from bvlib.checking.tolerance import Key, agrees, is_simulated
from bvlib.checking.trials import Trials
from bvlib.course.keys import reseeded
from bvlib.course.storage import digest
from bvlib.course.tasks import ERRORS

RENAMED = {
    "var": ("std", "spread"),
    "std": ("var", "spread"),
    "mean": ("sum", "total"),
    "sum": ("mean", "total"),
}
WORDS = {
    "no axis": "an axis left out",
    "axis": "the other axis",
    "spread": "std and var confused",
    "total": "sum and mean confused",
    "square": "a square or a root lost",
    "sign": "a sign wrong",
    "brackets": "brackets left out",
}
MATTERS = 0.03  # of a value. Less is of the size of the freedoms that tasks allow, such as either ddof
RUNS = 12


def defined(cells: list[str]) -> dict[str, Any]:
    """The names that these cells define, with their source where the checker can find it."""
    names: dict[str, Any] = {}
    for source in cells:
        file = f"<cell {digest(source)}>"
        linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
        for statement in ast.parse(source).body:
            with suppress(Exception):  # as in grading, one that fails stops no other
                exec(compile(ast.Module([statement], []), file, "exec"), names)
    return names


def slips_of(program: Program) -> list[Edit]:
    return [
        Edit(site, new, kind) for site in program.sites() if not site.counting for new, kind in _slips(site)
    ]


def _slips(site: Site) -> Iterator[tuple[Any, str]]:
    node, name = site.node, syntax.called(site.node)
    if name in RENAMED and isinstance(node.func, ast.Attribute):
        yield syntax.renamed(node, RENAMED[name][0]), RENAMED[name][1]
    if syntax.takes_an_axis(node) and (axis := syntax.axis_of(node)) is not None:
        yield syntax.with_axis(node, None), "no axis"
        yield syntax.with_axis(node, 0 if syntax.number(axis) else 1), "axis"
    if name in ("square", "sqrt") and node.args:
        yield node.args[0], "square"
    if isinstance(node, ast.BinOp):
        if isinstance(node.op, ast.Pow) and syntax.number(node.right) in (2, 0.5):
            yield node.left, "square"
        if isinstance(node.op, ast.Add | ast.Sub):
            yield syntax.changed(node, op=ast.Sub() if isinstance(node.op, ast.Add) else ast.Add()), "sign"
        if syntax.starts_a_chain(node, site.parent):
            bracketed = [item for item in syntax.chain(node) if syntax.is_operation(item, *syntax.RANKS)]
            yield from ((syntax.unbracketed(syntax.chain(node, item)), "brackets") for item in bracketed)


def accepted_slip(function: Any, key: Key, others: list[dict[str, Any]]) -> str:
    """Describes a slip that passes with this key although it changes the result, on its cases or on `others`."""
    if not (program := Program(function)).usable:
        return ""
    start, trials = time.perf_counter(), Trials(program, key, 10)
    trials.answer([], key["cases"][0])
    trials = Trials(program, key, time.perf_counter() - start, longest=np.inf)
    everything = frozenset(range(len(key["returns"])))
    for slip in slips_of(program):
        passes = trials.right([slip], beyond=everything - {0}) == everything
        if passes and changes_result(trials, [slip], key["cases"] + others):
            return f"{WORDS[slip.kind]} at {program.quote(*slip.line)}"
    return ""


def changes_result(trials: Trials, slip: list[Edit], cases: list[dict[str, Any]]) -> bool:
    """By enough to matter, on any of these inputs, and in a simulation by more than its luck."""
    rng = np.random.default_rng(0)
    for case in cases:
        rights, slips = [], []
        for _ in range(RUNS if is_simulated(case) else 1):
            fresh = {"inputs": reseeded(case["inputs"], rng)}
            rights.append(trials.answer([], fresh).get("parts", []))
            slips.append(trials.answer(slip, fresh).get("parts", []))
            if not (rights[-1] and slips[-1]):
                return True
            if len(rights) == 1 and all(map(_is_much_the_same, rights[0], slips[0])):
                break
        if any(map(_differ, zip(*rights), zip(*slips))):
            return True
    return False


def _is_much_the_same(right: Any, slipped: Any) -> bool:
    return agrees(slipped, {"value": right, "tolerance": MATTERS / 10 * np.abs(right)})


def _differ(rights: tuple[Any, ...], slips: tuple[Any, ...]) -> bool:
    """One returned value, in each run of the right answer and of the slipped one."""
    right, slipped = (np.array([np.squeeze(value) for value in side]) for side in (rights, slips))
    if right.shape != slipped.shape:
        return True
    gaps = slipped - right
    allowed = MATTERS * abs(right.mean(axis=0)).max() + ERRORS * gaps.std(axis=0) / len(gaps) ** 0.5
    return not (abs(gaps.mean(axis=0)) <= allowed).all()
