"""The explorers that the lessons show, without running the whole of each lesson."""

import ast


def explorer_scripts(lesson):
    """For each explorer, a script that ends with the lesson's own call and holds only what that needs."""
    statements = ast.parse(lesson.read_text("utf-8")).body
    for end, call in enumerate(statements):
        if ast.unparse(call).startswith("bv.explore."):
            kept, needed = [call], _names(call, ast.Load)
            for statement in reversed(statements[:end]):
                if isinstance(statement, ast.FunctionDef):
                    defines = {statement.name}
                else:
                    targets = statement.targets if isinstance(statement, ast.Assign) else []
                    defines = set().union(*(_names(target, ast.Store) for target in targets))
                if isinstance(statement, ast.Import | ast.ImportFrom) or defines & needed:
                    kept.insert(0, statement)
                    needed = needed - defines | _names(statement, ast.Load)
            yield "\n".join(map(ast.unparse, kept))


def _names(node, context):
    found = {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, context)}
    return found - {n.arg for n in ast.walk(node) if isinstance(n, ast.arg)}
