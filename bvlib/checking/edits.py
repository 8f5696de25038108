"""The usual slips, declared once for all tasks: the edits that would undo each, and what to ask about it."""

import ast
from collections.abc import Iterator
from typing import Any

from bvlib.checking import syntax
from bvlib.checking.program import Edit, Program, Site
from bvlib.checking.syntax import called, changed, is_operation, number, operation, renamed, subject

# The likeliest come first.
QUESTIONS = {
    "no axis": "With no `axis`, numpy pools every entry of a table into one number. "
    "Which dimension should be left here?",
    "axis": "Along which axis does this go? Say what the rows and the columns stand for, and which should be left.",
    "spread": "Is this meant to be a variance or a standard deviation?",
    "total": "Should this be a sum or an average, and of how many terms?",
    "square": "What should be squared here, and what should not? Check the units of each term.",
    "order": "Are the values returned in the order that the task gives?",
    "brackets": "In what order does Python do these operations? Compare its reading with your formula.",
    "sign": "Which way round does this go? Check the sign of each term.",
    "loop": "What happens here in the second round of the loop, and what is left after the last?",
    "comparison": "Which cases does this pick out? Try one by hand.",
    "shape": "What shape has each array here, and what does numpy make of the two together?",
    "operator": "Is each operation here the one in your formula?",
    "count": "Is a count or a constant here a little out? Try the smallest case by hand.",
    "variable": "Is each variable here the one that you mean?",
    "resampled": "Does each round get fresh data, or a resample of one data set, as in a bootstrap? "
    "Here the truth is known.",
}
COMMON = list(QUESTIONS)[:5]

SWAPS = {
    "spread": [("std", "var"), ("nanstd", "nanvar"), ("stdev", "variance"), ("pstdev", "pvariance")],
    "total": [("sum", "mean"), ("nansum", "nanmean"), ("median", "mean")],
    "comparison": [("min", "max"), ("argmin", "argmax"), ("minimum", "maximum"), ("any", "all")],
}
OPERATORS: dict[type, list[tuple[type, str]]] = {
    ast.Add: [(ast.Sub, "sign"), (ast.Mult, "operator")],
    ast.Sub: [(ast.Add, "sign")],
    ast.Mult: [(ast.Div, "operator"), (ast.MatMult, "operator"), (ast.Add, "operator")],
    ast.Div: [(ast.Mult, "operator")],
    ast.FloorDiv: [(ast.Div, "operator")],
    ast.MatMult: [(ast.Mult, "operator")],
}
COMPARISONS = [(ast.Lt, ast.LtE, ast.Gt, ast.GtE), (ast.Eq, ast.NotEq)]

Change = tuple[Any, ...]  # the new node, the kind of slip, and perhaps its habit


def edits_of(program: Program, counts: set[str]) -> list[Edit]:
    sites = list(program.sites())
    variables = {name: _variables(function, counts) for name, function in program.functions.items()}
    found = [
        Edit(site, *change)
        for site in sites
        for make in (_of_call, _of_arithmetic, _of_index, _of_logic, _of_statement)
        for change in make(site)
    ]
    found += [Edit(site, *change) for site in sites for change in _of_value(site, variables[site.function])]
    return sorted(found, key=lambda edit: list(QUESTIONS).index(edit.kind))


def resampling(program: Program) -> list[tuple[str, int]]:
    """The lines that draw from rows which are there already."""
    draws, seeds = (
        ("choice", "choices", "integers", "randint", "resample"),
        ("default_rng", "seed", "RandomState"),
    )
    return [
        site.line
        for site in program.sites()
        if called(site.node) in draws and called(site.parent) not in seeds
    ]


def _of_call(site: Site) -> Iterator[Change]:
    call, name = site.node, called(site.node)
    if not name or subject(call) is None:
        return
    for kind, pairs in SWAPS.items():
        for old, new in (*pairs, *(pair[::-1] for pair in pairs)):
            if name == old:
                yield renamed(call, new), kind, new
    if syntax.takes_an_axis(call):
        yield from _of_axis(call)
    if name in ("var", "std", "cov"):
        divides_by_one_less = name == "cov" or number(syntax.keyword(call, "ddof"))
        yield syntax.with_keyword(call, "ddof", 0 if divides_by_one_less else 1), "count"
    if name in ("sqrt", "square", "abs"):
        yield subject(call), "sign" if name == "abs" else "square"
    if name == "abs":
        yield operation(subject(call), ast.Pow, 2), "square", "abs"
    if name in ("mean", "sum") and is_operation(inner := subject(call), ast.Pow):
        yield changed(inner, left=syntax.with_subject(call, inner.left)), "square"
    if name == "len":
        yield ast.Subscript(syntax.numpy_call("shape", subject(call)), ast.Constant(-1), ast.Load()), "axis"


def _of_axis(call: ast.Call) -> Iterator[Change]:
    if (given := syntax.axis_of(call)) is None:
        yield from ((syntax.with_axis(call, axis), "no axis", f"axis {axis}") for axis in (0, 1, 2))
        return
    flipped = 0 if number(given) else 1
    for axis in (flipped, None, *{0, 1, 2} - {flipped, number(given)}):
        yield syntax.with_axis(call, axis), "axis", "flip" if axis == flipped else ""
    yield syntax.with_keyword(call, "keepdims", None if syntax.keyword(call, "keepdims") else True), "shape"


def _of_arithmetic(site: Site) -> Iterator[Change]:
    node = site.node
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        yield node.operand, "sign"
    if isinstance(node, ast.BinOp | ast.AugAssign):
        yield from ((changed(node, op=new()), kind) for new, kind in OPERATORS.get(type(node.op), []))
    if not isinstance(node, ast.BinOp):
        return
    if isinstance(node.op, ast.Sub | ast.Div):
        kind = "sign" if isinstance(node.op, ast.Sub) else "operator"
        yield changed(node, left=node.right, right=node.left), kind
    if isinstance(node.op, ast.Pow):
        yield node.left, "square"
        if called(node.left) in ("mean", "sum") and subject(node.left):
            yield syntax.with_subject(node.left, changed(node, left=subject(node.left))), "square"
    if isinstance(node.op, ast.Mult | ast.BitXor) and number(node.right) == 2:
        yield changed(node, op=ast.Pow()), "square", "power"
    if isinstance(node.op, ast.Div | ast.Mult):
        yield node.left, "total"
    if isinstance(node.op, ast.Add | ast.Sub) and number(node.right) is not None:
        yield node.left, "count"
    if syntax.starts_a_chain(node, site.parent) and not site.counting:
        yield from ((new, "brackets") for new in syntax.regroupings(node))


def _of_index(site: Site) -> Iterator[Change]:
    node, everything = site.node, ast.Slice()
    if isinstance(node, ast.Attribute) and node.attr == "T":
        yield node.value, "axis"
    if not isinstance(node, ast.Subscript):
        return
    if getattr(node.value, "attr", "") == "shape":
        others = {0, 1} - {number(node.slice)}
        yield from ((changed(node, slice=ast.Constant(axis)), "axis") for axis in others)
    elif isinstance(node.slice, ast.Tuple):
        yield from ((changed(node, slice=new), "axis", "transposed") for new in syntax.swaps(node.slice))
    elif isinstance(node.value, ast.Subscript):
        inner = changed(node.value, slice=node.slice)
        yield changed(node, value=inner, slice=node.value.slice), "axis", "transposed"
    elif isinstance(node.slice, ast.Name):
        yield changed(node, slice=ast.Tuple([everything, node.slice], ast.Load())), "axis", "transposed"


def _of_logic(site: Site) -> Iterator[Change]:
    node = site.node
    if isinstance(node, ast.Compare) and len(node.ops) == 1:
        given = type(node.ops[0])
        others = [new for family in COMPARISONS if given in family for new in family if new is not given]
        yield from ((changed(node, ops=[new()]), "comparison") for new in others)
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Invert | ast.Not):
        yield node.operand, "comparison"
    if isinstance(node, ast.Constant) and isinstance(node.value, bool):
        yield ast.Constant(not node.value), "comparison"


def _of_statement(site: Site) -> Iterator[Change]:
    node = site.node
    if isinstance(node, ast.Return) and isinstance(node.value, ast.Tuple):
        yield from ((ast.Return(new), "order") for new in syntax.swaps(node.value))
    sets_a_name = isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name)
    if sets_a_name and isinstance(site.parent, ast.For):
        yield ast.AugAssign(node.targets[0], ast.Add(), node.value), "loop", "running total"
    if isinstance(node, ast.For) and isinstance(node.body[-1], ast.Return) and not node.orelse:
        yield changed(node, body=node.body[:-1], orelse=node.body[-1:]), "loop"


def _of_value(site: Site, variables: dict[str, bool]) -> Iterator[Change]:
    """The wrong value, or something left out around it. `variables` says which names hold counts."""
    node, parent = site.node, site.parent
    is_axis = isinstance(parent, ast.keyword) and parent.arg == "axis"
    if isinstance(node, ast.Constant) and type(number(node)) is int and not is_axis:
        yield from ((ast.Constant(number(node) + step), "count") for step in (1, -1))
    is_variable = isinstance(node, ast.Name) and node.id in variables
    is_unread = site.field == "func" or _is_stored(node) or isinstance(parent, ast.Expr)
    if is_unread or not (is_variable or isinstance(node, ast.BinOp | ast.Call | ast.Subscript)):
        return
    is_count = (is_variable and variables[node.id]) or _is_count(node)
    if is_variable:
        others = [name for name, counts in variables.items() if counts == is_count and name != node.id]
        yield from ((ast.Name(name, ast.Load()), "variable") for name in others)
    is_container = isinstance(parent, ast.Subscript | ast.For | ast.comprehension) or called(parent) == "len"
    if is_count:
        yield from ((operation(node, step, 1), "count") for step in (ast.Add, ast.Sub))
        if is_operation(parent, ast.Div):
            yield operation(node, ast.Pow, 0.5), "square"
    elif not (site.counting or is_container or getattr(parent, "attr", "") in ("append", "shape")):
        yield from _of_amount(site, is_variable, [name for name, counts in variables.items() if counts])


def _of_amount(site: Site, is_variable: bool, counts: list[str]) -> Iterator[Change]:
    node, parent = site.node, site.parent
    yield operation(node, ast.Pow, 2), "square", f"square {node.id}" if is_variable else ""
    is_result = (
        isinstance(parent, ast.Assign | ast.AugAssign | ast.Tuple | ast.Return) or called(parent) == "append"
    )
    if is_result:
        yield ast.UnaryOp(ast.USub(), node), "sign"
    if is_result or (not is_variable and is_operation(parent, ast.Add, ast.Sub)):
        yield from ((operation(node, ast.Div, ast.Name(name, ast.Load())), "total") for name in counts)
    if is_variable:
        yield syntax.numpy_call("sqrt", node), "square"
    if is_operation(node, ast.Sub):
        yield syntax.numpy_call("abs", node), "sign"
    if is_variable and isinstance(parent, ast.BinOp):
        yield syntax.numpy_call("ravel", node), "shape"
        yield syntax.numpy_call("transpose", node), "shape"


def _variables(function: ast.FunctionDef, counts: set[str]) -> dict[str, bool]:
    """Each name that the function binds, and whether it holds a count: in a run, or by the look of it."""
    nodes = list(ast.walk(function))
    arguments = [node.arg for node in nodes if isinstance(node, ast.arg)]
    stored = [node.id for node in nodes if isinstance(node, ast.Name) and _is_stored(node)]
    found = {name: name in counts for name in arguments + stored if name != "_"}
    for node in nodes:
        if isinstance(node, ast.Assign) and _is_count(node.value):
            found |= {name.id: True for name in ast.walk(node.targets[0]) if isinstance(name, ast.Name)}
        elif isinstance(node, ast.For | ast.comprehension) and called(node.iter) == "range":
            counter = ast.unparse(node.target)
            if counter in found:
                found[counter] = True
    return found


def _is_stored(node: Any) -> bool:
    return isinstance(getattr(node, "ctx", None), ast.Store)


def _is_count(node: Any) -> bool:
    sized = node.value if isinstance(node, ast.Subscript) else node
    return (
        called(node) == "len"
        or getattr(sized, "attr", "") in ("shape", "size")
        or (type(number(node)) is int and number(node) > 1)
    )
