"""Run a notebook in the sandbox and judge its answers out here, where the keys are."""

import re
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbgrader import utils

from bvlib.checking.tolerance import Key
from bvlib.checking.verdict import Verdict, judge
from bvlib.course.cells import checked_task, defined_names, needed
from bvlib.course.intake.notebook import plain
from bvlib.course.sandbox.protocol import MOST_PICTURES, MOST_TEXT, PICTURES
from bvlib.course.sandbox.supervisor import Result, Sandbox

PROBLEMS = ("undefined", "unanswered", "limit", "error", "borrowed", "form")
MOST_OUTPUT = 4_000_000  # characters for a whole notebook
NOT_RERUN = "Not rerun: this cell failed in grading. Below is what it showed when the notebook was saved.\n"


def examine(
    notebook: NotebookNode,
    keys: dict[str, Key],
    practice: dict[str, Key] | None,
    sandbox: Sandbox,
    folder: Path,
) -> dict[str, Verdict]:
    """The verdict on each task. The cells get outputs from which nbgrader reads the same verdicts.

    Each task is checked where its check cell stands, and once more at the end in case the student ran
    cells out of order. `folder` holds the files that come with the assignment.
    """

    def asking(name: str, again: bool) -> dict[str, Any]:
        inputs = [case["inputs"] for case in keys[name]["cases"]]
        return {"task": name, "inputs": inputs, "again": again} | {
            part: keys[name][part] for part in ("returns", "time")
        }

    cells = [
        cell for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip() != "progress()"
    ]
    steps = [asking(name, False) if (name := checked_task(cell)) else {"cell": cell.source} for cell in cells]
    steps += [asking(name, True) for name in keys]
    results = sandbox.run(steps, folder)

    room, limits = MOST_OUTPUT, []
    for number, cell in enumerate(cells):
        if "cell" in steps[number]:
            cell.outputs, cell.execution_count = _outputs(results[number], room), number + 1
            room -= len(str(cell.outputs))
            if limit := _limit(results[number]):
                limits.append(f"A cell {limit}.")
                cell.outputs.append(_error(f"This cell {limit}."))
    verdicts = {}
    for cell in cells:
        if name := checked_task(cell):
            tries = [results[number] for number, step in enumerate(steps) if step.get("task") == name]
            found = [_verdict(keys[name], result, practice and practice[name]) for result in tries]
            verdict = next(
                (v for v in found if v.passed), found[0] if not tries[1].get("answers") else found[1]
            )
            verdicts[name] = _with_cause(verdict, name, cells)
    if practice:
        verdicts |= _explained(verdicts, [step["cell"] for step in steps if "cell" in step], sandbox, folder)
    for cell in cells:
        if name := checked_task(cell):
            verdict = verdicts[name]
            passed = _printed(f"✓ {name} is right.\n")
            cell.outputs = [passed if verdict.passed else _error(f"✗ {name}: {verdict.text}")]
            if verdict.kind == "limit":
                limits.append(f"{name}: {verdict.text}")
    notebook.metadata.setdefault("bvlib", {})["limits"] = list(dict.fromkeys(limits))
    return verdicts


def _explained(
    verdicts: dict[str, Verdict], code: list[str], sandbox: Sandbox, folder: Path
) -> dict[str, Verdict]:
    """Look for the slips that no hint has named. This is a run of its own, so it can change no grade."""
    tasks = [name for name, verdict in verdicts.items() if verdict.kind == "wrong"]
    steps: list[dict[str, Any]] = [{"cell": source} for source in needed(code, set(tasks))]
    results = sandbox.run([*steps, *({"explain": name} for name in tasks)], folder) if tasks else {}
    hints = {name: results[number].get("hint") for number, name in enumerate(tasks, len(steps))}
    return {
        name: Verdict("slip", hint[:1500].encode("utf-8", "replace").decode())
        for name, hint in hints.items()
        if isinstance(hint, str) and hint
    }


def _limit(result: Result) -> str:
    return result.get("limit") or ("ran out of memory" if result.get("out_of_memory") else "")


def _verdict(key: Key, result: Result, practice: Key | None) -> Verdict:
    if "limit" in result:
        return Verdict("limit", f"Your function {result['limit']}.")
    try:  # the result comes from the student's process, so it may be anything
        for answer in result["answers"]:
            if "problem" in answer and answer["problem"] in PROBLEMS:
                return Verdict(answer["problem"], answer["text"][:600].encode("utf-8", "replace").decode())
        return judge(key, [{"parts": answer["parts"]} for answer in result["answers"]], practice)
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError):
        return Verdict("error", "Your function gave no usable answer.")


def _with_cause(verdict: Verdict, name: str, cells: list[NotebookNode]) -> Verdict:
    """A function may be missing because its cell failed. Then that failure is the thing to tell."""
    if verdict.kind == "undefined":
        for cell in cells:
            if utils.is_solution(cell) and name in defined_names(cell.source) or f"def {name}" in cell.source:
                for output in reversed(cell.outputs):
                    if output.output_type == "error":
                        return Verdict("error", f"The cell that defines it failed. {output.evalue}")
        return Verdict("undefined", "Your notebook defines no function of this name.")
    return verdict


def _error(text: str) -> NotebookNode:
    return NotebookNode(output_type="error", ename="Error", evalue=text, traceback=[text])


def _printed(text: str) -> NotebookNode:
    return NotebookNode(output_type="stream", name="stdout", text=text)


def _is_picture(text: str) -> bool:
    return len(text) < 2 * MOST_PICTURES and bool(re.fullmatch(r"[A-Za-z0-9+/=\n]+", text))


def show_what_they_saw(notebook: NotebookNode, saved: dict[str, list[list[str]]]) -> None:
    """Under a cell that fails here and did not for the student, as one that reads their own file does."""
    room = MOST_OUTPUT
    for cell in notebook.cells:
        failed = any(output.output_type == "error" for output in cell.get("outputs", []))
        if failed and not checked_task(cell) and (items := saved.get(plain(cell.source))):
            error = next(output for output in cell.outputs if output.output_type == "error")
            cell.outputs = [error, _printed(NOT_RERUN), *_outputs({"outputs": items}, room)]
            room -= len(str(cell.outputs))


def _outputs(result: Result, room: int) -> list[NotebookNode]:
    outputs: list[NotebookNode] = []
    items = result.get("outputs")
    for item in items[:100] if isinstance(items, list) else []:
        match item:
            case [str(), str(text)] if len(text) > room:
                return [*outputs, _printed("[further output is left out]\n")]
            case [str(kind), str(text)] if kind in PICTURES and _is_picture(text):
                # Within an img, the scripts of an SVG do not run.
                tag = f'<img alt="A figure drawn by this cell" src="data:{kind};base64,{text}">'
                data = {kind: text} if kind == "image/png" else {"text/html": tag}
                outputs.append(NotebookNode(output_type="display_data", data=data, metadata={}))
            case ["text" | "error" as kind, str(text)]:
                text = text[: 2 * MOST_TEXT].encode("utf-8", "replace").decode()
                outputs.append(_error(text) if kind == "error" else _printed(text))
            case _:
                continue
        room -= len(text)
    return outputs
