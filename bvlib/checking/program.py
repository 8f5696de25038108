"""A student's function with the helpers that it calls, as syntax that can be edited and run again."""

import ast
import dis
import inspect
import textwrap
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from types import CodeType, FunctionType
from typing import Any

from bvlib.checking import syntax

TICK, EDITED = "__tick__", "<edited>"
# Code that mentions these draws, waits or writes, so it is not for running hundreds of times.
OUTWARD = {"plt", "pyplot", "plot", "display", "input", "sleep", "open", "os", "save", "savetxt", "to_csv"}
SOLVERS = {"linalg", "polyfit", "legfit", "Polynomial", "lstsq", "pinv", "svd", "solve", "inv"}
TAKE_COUNTS = {"range", "zeros", "ones", "empty", "eye", "reshape"}


class OutOfTime(BaseException):
    """An edit has made a loop endless, or nearly."""


@dataclass(frozen=True)
class Site:
    """A node's place in the syntax tree."""

    node: Any
    parent: Any
    field: str
    depth: int
    function: str
    counting: bool = False  # within an index, a shape or a range

    @property
    def line(self) -> tuple[str, int]:
        return self.function, self.node.lineno


@dataclass(frozen=True, eq=False)
class Edit:
    site: Site
    new: Any
    kind: str
    habit: str = ""  # edits with the same habit are one change, made in several places

    @property
    def line(self) -> tuple[str, int]:
        return self.site.line


def used_globals(function: Any) -> dict[str, Any]:
    """The notebook's values that a function reads, itself or through its helpers."""
    found: dict[str, Any] = {}
    waiting = [function] if isinstance(function, FunctionType) else []
    while waiting:
        for name in _global_names(waiting.pop().__code__):
            if name in function.__globals__ and name not in found:
                found[name] = value = function.__globals__[name]
                if isinstance(value, FunctionType) and value.__globals__ is function.__globals__:
                    waiting.append(value)
    return found


def _global_names(code: CodeType) -> Iterator[str]:
    yield from (step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL")
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _global_names(inner)


def definition(function: Any) -> tuple[ast.FunctionDef, dict[int, str]] | None:
    """Its syntax and its lines, numbered as in its cell. None if they are not to be had."""
    if not isinstance(function, FunctionType) or function.__closure__:
        return None
    try:
        lines, first = inspect.getsourcelines(function)
        node = ast.parse("\n" * (first - 1) + textwrap.dedent("".join(lines))).body[0]
    except (OSError, SyntaxError, IndexError, ValueError):
        return None
    plain = isinstance(node, ast.FunctionDef) and node.name == function.__name__ and not node.decorator_list
    return (node, dict(enumerate(lines, first))) if plain else None  # type: ignore[return-value]


class Program:
    def __init__(self, function: Any) -> None:
        self.name, self.namespace = getattr(function, "__name__", ""), getattr(function, "__globals__", {})
        helpers = [
            value for name, value in used_globals(function).items() if getattr(value, "__name__", "") == name
        ]
        own = [each for each in (function, *helpers) if getattr(each, "__globals__", None) is self.namespace]
        found = {each.__name__: known for each in own if (known := definition(each))}
        self.lines = {name: lines for name, (_, lines) in found.items()}
        self.functions = {name: node for name, (node, _) in found.items()}
        self.tree = ast.Module(list(self.functions.values()), [])
        mentioned = {getattr(node, "id", None) or getattr(node, "attr", None) for node in ast.walk(self.tree)}
        self.solves = bool(mentioned & SOLVERS)
        self.usable = self.name in found and not mentioned & OUTWARD
        for loop in [node for node in ast.walk(self.tree) if isinstance(node, ast.For | ast.While)]:
            loop.body.insert(0, ast.increment_lineno(ast.parse(f"{TICK}()").body[0], loop.lineno - 1))

    def quote(self, function: str, number: int) -> str:
        where = "" if function == self.name else f", in {function}"
        return f"line {number}{where}: {self.lines[function][number].strip()[:120]}"

    def sites(self) -> Iterator[Site]:
        for name, function in self.functions.items():
            yield from _sites(function, name, False, 0)

    @contextmanager
    def applied(self, edits: Iterable[Edit]) -> Iterator[None]:
        """The tree has those edits within the block. The outer ones go first, for they keep the inner nodes."""
        undo: list[tuple[Any, Any, Any]] = []
        try:
            for edit in sorted(edits, key=lambda edit: edit.site.depth):
                old, new = edit.site.node, _placed(edit.new, edit.site.node)
                for parent in ast.walk(self.tree) if undo else [edit.site.parent]:
                    if _swap(parent, old, new):
                        undo.append((parent, new, old))
                        break
            yield
        finally:
            for step in reversed(undo):
                _swap(*step)

    def edited(self, edits: Iterable[Edit], seconds: float) -> Callable[..., Any]:
        """The function with those edits, in a copy of its namespace. Its loops stop after `seconds`."""
        with self.applied(edits):
            code = compile(self.tree, EDITED, "exec")
        deadline = time.perf_counter() + seconds

        def tick() -> None:
            if time.perf_counter() > deadline:
                raise OutOfTime

        exec(code, names := self.namespace | {TICK: tick})
        return names[self.name]


def _sites(parent: ast.AST, function: str, counting: bool, depth: int) -> Iterator[Site]:
    for field, value in ast.iter_fields(parent):
        if isinstance(parent, ast.FunctionDef | ast.Lambda) and field != "body":
            continue
        counts = counting or field == "slice" or (field != "func" and syntax.called(parent) in TAKE_COUNTS)
        counts |= isinstance(parent, ast.keyword) and parent.arg in ("size", "axis", "shape", "ddof")
        for node in value if isinstance(value, list) else [value]:
            is_tick = isinstance(node, ast.Expr) and syntax.called(node.value) == TICK
            if isinstance(node, ast.AST) and not is_tick:
                if isinstance(node, ast.expr | ast.stmt):
                    yield Site(node, parent, field, depth, function, counts)
                yield from _sites(node, function, counts, depth + 1)


def _swap(parent: ast.AST, old: Any, new: Any) -> bool:
    for field, value in ast.iter_fields(parent):
        if value is old:
            setattr(parent, field, new)
            return True
        if isinstance(value, list) and old in value:
            value[value.index(old)] = new
            return True
    return False


def _placed(new: Any, old: Any) -> Any:
    """With the positions that the compiler wants. Parts that were taken from the old node have theirs."""
    if "lineno" in new._attributes and not hasattr(new, "lineno"):
        ast.copy_location(new, old)
        for child in ast.iter_child_nodes(new):
            _placed(child, old)
    return new
