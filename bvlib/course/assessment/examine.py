"""Run a notebook in the sandbox and judge its answers out here, where the keys are."""

from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from bvlib.checking.tolerance import Key
from bvlib.checking.verdict import Verdict, judge
from bvlib.course.assessment.shown import MOST_OUTPUT, error_output, printed, safe_outputs
from bvlib.course.cells import checked_task, needed
from bvlib.course.sandbox.supervisor import Logged, Sandbox
from bvlib.course.storage import storable

PROBLEMS = ("undefined", "unanswered", "limit", "error", "borrowed", "form")


def examine(
    notebook: NotebookNode,
    keys: dict[str, Key],
    practice: dict[str, Key] | None,
    sandbox: Sandbox,
    folder: Path,
) -> tuple[dict[str, Verdict], list[str]]:
    """The verdict on each task, and the limits that were met. The cells get outputs that nbgrader reads alike.

    Each task is checked where its check cell stands, and once more at the end in case the student ran
    cells out of order. `folder` holds the files that come with the assignment.
    """
    cells = [
        cell for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip() != "progress()"
    ]
    checks = {name: cell for cell in cells if (name := checked_task(cell))}
    steps = [_asking(name, keys) if (name := checked_task(cell)) else {"cell": cell.source} for cell in cells]
    steps += [_asking(name, keys) | {"again": True} for name in keys]
    log = sandbox.run(steps, folder)

    room, limits = MOST_OUTPUT, []
    for number, cell in enumerate(cells):
        if "cell" in steps[number]:
            cell.outputs, cell.execution_count = safe_outputs(log[number].get("outputs"), room), number + 1
            room -= len(str(cell.outputs))
            if limit := _limit(log[number]):
                limits.append(f"A cell {limit}.")
                cell.outputs.append(error_output(f"This cell {limit}."))

    verdicts = {}
    for name in checks:
        tries = [log[number] for number, step in enumerate(steps) if step.get("task") == name]
        found = [_verdict(keys[name], each, practice and practice[name]) for each in tries]
        latest = found[1] if tries[1].get("answers") else found[0]
        verdicts[name] = _with_cause(next((each for each in found if each.passed), latest), name, cells)
    if practice:
        verdicts |= _explained(verdicts, [step["cell"] for step in steps if "cell" in step], sandbox, folder)
    for name, verdict in verdicts.items():
        said = (
            printed(f"✓ {name} is right.\n") if verdict.passed else error_output(f"✗ {name}: {verdict.text}")
        )
        checks[name].outputs = [said]
        if verdict.kind == "limit":
            limits.append(f"{name}: {verdict.text}")
    return verdicts, list(dict.fromkeys(limits))


def _asking(name: str, keys: dict[str, Key]) -> dict[str, Any]:
    key = keys[name]
    inputs = [case["inputs"] for case in key["cases"]]
    return {"task": name, "inputs": inputs, "returns": key["returns"], "time": key["time"], "again": False}


def _explained(
    verdicts: dict[str, Verdict], code: list[str], sandbox: Sandbox, folder: Path
) -> dict[str, Verdict]:
    """Look for the slips that no hint has named. This is a run of its own, so it can change no grade."""
    tasks = [name for name, verdict in verdicts.items() if verdict.kind == "wrong"]
    steps: list[dict[str, Any]] = [{"cell": source} for source in needed(code, set(tasks))]
    log = sandbox.run([*steps, *({"explain": name} for name in tasks)], folder) if tasks else {}
    hints = {name: log[number].get("hint") for number, name in enumerate(tasks, len(steps))}
    return {
        name: Verdict("slip", storable(hint[:1500]))
        for name, hint in hints.items()
        if isinstance(hint, str) and hint
    }


def _limit(logged: Logged) -> str:
    return logged.get("limit") or ("ran out of memory" if logged.get("out_of_memory") else "")


def _verdict(key: Key, logged: Logged, practice: Key | None) -> Verdict:
    if "limit" in logged:
        return Verdict("limit", f"Your function {logged['limit']}.")
    try:  # the log comes from the student's process, so it may be anything
        for answer in logged["answers"]:
            if "problem" in answer and answer["problem"] in PROBLEMS:
                return Verdict(answer["problem"], storable(answer["text"][:600]))
        return judge(key, [{"parts": answer["parts"]} for answer in logged["answers"]], practice)
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError):
        return Verdict("error", "Your function gave no usable answer.")


def _with_cause(verdict: Verdict, name: str, cells: list[NotebookNode]) -> Verdict:
    """A function may be missing because its cell failed. Then that failure is the thing to tell."""
    if verdict.kind == "undefined":
        for cell in cells:
            if f"def {name}" in cell.source:
                for output in reversed(cell.outputs):
                    if output.output_type == "error":
                        return Verdict("error", f"The cell that defines it failed. {output.evalue}")
        return Verdict("undefined", "Your notebook defines no function of this name.")
    return verdict
