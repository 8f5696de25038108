"""Small pieces of Python's syntax tree: reading them, and making changed copies that share the unchanged parts."""

import ast
from collections.abc import Iterator
from itertools import combinations
from typing import Any

MODULES = ("np", "numpy", "linalg", "math", "statistics")
RANKS: dict[type, int] = {
    ast.Add: 0,
    ast.Sub: 0,
    ast.Mult: 1,
    ast.Div: 1,
    ast.FloorDiv: 1,
    ast.MatMult: 1,
    ast.Pow: 2,
}
LONGEST_CHAIN = 24  # of operands and operators; a longer one has too many groupings to try
ALONG_AN_AXIS = set(
    "mean sum var std average median min max argmin argmax argsort sort any all prod cumsum nanmean nansum "
    "nanvar nanstd count_nonzero".split()
)


def changed(node: Any, **fields: Any) -> Any:
    return type(node)(**dict(ast.iter_fields(node)) | fields)


def operation(left: Any, operator: type[ast.operator], right: Any) -> ast.BinOp:
    return ast.BinOp(left, operator(), right if isinstance(right, ast.expr) else ast.Constant(right))


def is_operation(node: Any, *operators: type[ast.operator]) -> bool:
    return isinstance(node, ast.BinOp) and isinstance(node.op, operators)


def swaps(node: ast.Tuple) -> Iterator[ast.Tuple]:
    """The tuple with each two of its items in each other's places."""
    for i, k in combinations(range(len(node.elts)), 2):
        items = list(node.elts)
        items[i], items[k] = items[k], items[i]
        yield changed(node, elts=items)


def called(node: Any) -> str:
    """The last name of the function or method, if this is a call."""
    return getattr(node.func, "attr", getattr(node.func, "id", "")) if isinstance(node, ast.Call) else ""


def is_method(call: ast.Call) -> bool:
    """As in table.mean(), and not np.mean(table)."""
    return isinstance(call.func, ast.Attribute) and ast.unparse(call.func.value).split(".")[-1] not in MODULES


def subject(call: Any) -> Any:
    """What a call works on."""
    return call.func.value if is_method(call) else next(iter(call.args), None)


def with_subject(call: Any, new: Any) -> ast.Call:
    if is_method(call):
        return changed(call, func=changed(call.func, value=new))
    return changed(call, args=[new, *call.args[1:]])


def numpy_call(name: str, *arguments: Any) -> ast.Call:
    module = ast.Call(ast.Name("__import__", ast.Load()), [ast.Constant("numpy")], [])
    return ast.Call(ast.Attribute(module, name, ast.Load()), list(arguments), [])


def renamed(call: ast.Call, name: str) -> ast.Call:
    if isinstance(call.func, ast.Attribute):
        return changed(call, func=changed(call.func, attr=name))
    return changed(call, func=ast.Name(name, ast.Load()) if name in ("min", "max") else numpy_call(name).func)


def number(node: Any) -> Any:
    """Its value, if it is a number written out."""
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub) and number(node.operand) is not None:
        return -number(node.operand)
    return node.value if isinstance(node, ast.Constant) and type(node.value) in (int, float) else None


def keyword(call: ast.Call, name: str) -> Any:
    return next((each.value for each in call.keywords if each.arg == name), None)


def with_keyword(call: ast.Call, name: str, value: Any) -> ast.Call:
    """None leaves it out."""
    others = [each for each in call.keywords if each.arg != name]
    new = [] if value is None else [ast.keyword(name, ast.Constant(value))]
    return changed(call, keywords=others + new)


def takes_an_axis(node: Any) -> bool:
    return (
        called(node) in ALONG_AN_AXIS and isinstance(node.func, ast.Attribute) and subject(node) is not None
    )


def axis_of(call: ast.Call) -> Any:
    """The node that gives it; None if there is none."""
    return keyword(call, "axis") or next(iter(call.args[0 if is_method(call) else 1 :]), None)


def with_axis(call: ast.Call, axis: int | None) -> ast.Call:
    return with_keyword(changed(call, args=call.args[: 0 if is_method(call) else 1]), "axis", axis)


def is_bracketed(node: Any, parent: Any) -> bool:
    """Does this operation need brackets within that one?"""
    if not (is_operation(node, *RANKS) and is_operation(parent, *RANKS)):
        return False
    inner, outer = RANKS[type(node.op)], RANKS[type(parent.op)]
    done_first = parent.right if is_operation(parent, ast.Pow) else parent.left  # among equals
    return inner < outer or (inner == outer and node is not done_first)


def starts_a_chain(node: Any, parent: Any) -> bool:
    return is_operation(node, *RANKS) and (not isinstance(parent, ast.BinOp) or is_bracketed(node, parent))


def chain(node: Any, opened: Any = None) -> list[Any]:
    """Operands and operators in turn, as they are written. What is in brackets, unless `opened`, is one operand."""

    def items(side: Any) -> list[Any]:
        is_open = is_operation(side, *RANKS) and (side is opened or not is_bracketed(side, node))
        return chain(side, opened) if is_open else [side]

    return [*items(node.left), node.op, *items(node.right)]


def regroupings(node: Any) -> Iterator[Any]:
    """What else a chain could mean, with a pair of brackets fewer, or one or two more."""
    if len(items := chain(node)) >= LONGEST_CHAIN:
        return
    fewer = [chain(node, item) for item in items if isinstance(item, ast.BinOp)]
    more = bracketings(items, pairs=2 if len(items) < LONGEST_CHAIN // 2 else 1)
    seen = {ast.dump(node)}
    for new in map(unbracketed, [*fewer, *more]):
        if (shape := ast.dump(new)) not in seen:
            seen.add(shape)
            yield new


def unbracketed(items: list[Any]) -> Any:
    """The tree that Python makes of a chain."""
    if len(items) == 1:
        return items[0]
    last = min(range(len(items) - 2, 0, -2), key=lambda i: RANKS[type(items[i])])
    return ast.BinOp(unbracketed(items[:last]), items[last], unbracketed(items[last + 1 :]))


def bracketings(items: list[Any], pairs: int, start: int = 0) -> Iterator[list[Any]]:
    """The chain with one to `pairs` pairs of brackets, side by side. None opens an exponent."""
    for first in range(start, len(items) - 2, 2):
        for last in range(first + 2, len(items), 2):
            if last - first < len(items) - 1 and not (first and isinstance(items[first - 1], ast.Pow)):
                yield (grouped := [*items[:first], unbracketed(items[first : last + 1]), *items[last + 1 :]])
                if pairs > 1:
                    yield from bracketings(grouped, pairs - 1, first + 2)
