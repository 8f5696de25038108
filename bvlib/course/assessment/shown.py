"""What a graded notebook shows under its cells. It comes from a student's process, so only text and pictures pass."""

import re
from typing import Any

from nbformat import NotebookNode

from bvlib.course.cells import checked_task
from bvlib.course.intake.notebook import plain
from bvlib.course.sandbox.protocol import MOST_PICTURES, MOST_TEXT, PICTURES
from bvlib.course.storage import storable

MOST_OUTPUT = 4_000_000  # characters for a whole notebook
NOT_RERUN = "Not rerun: this cell failed in grading. Below is what it showed when the notebook was saved.\n"


def error_output(text: str) -> NotebookNode:
    return NotebookNode(output_type="error", ename="Error", evalue=text, traceback=[text])


def printed(text: str) -> NotebookNode:
    return NotebookNode(output_type="stream", name="stdout", text=text)


def safe_outputs(items: Any, room: int) -> list[NotebookNode]:
    outputs: list[NotebookNode] = []
    for item in items[:100] if isinstance(items, list) else []:
        match item:
            case [str(), str(text)] if len(text) > room:
                return [*outputs, printed("[further output is left out]\n")]
            case [str(kind), str(text)] if kind in PICTURES and _is_picture(text):
                # Within an img, the scripts of an SVG do not run.
                tag = f'<img alt="A figure drawn by this cell" src="data:{kind};base64,{text}">'
                data = {kind: text} if kind == "image/png" else {"text/html": tag}
                outputs.append(NotebookNode(output_type="display_data", data=data, metadata={}))
            case ["text" | "error" as kind, str(text)]:
                text = storable(text[: 2 * MOST_TEXT])
                outputs.append(error_output(text) if kind == "error" else printed(text))
            case _:
                continue
        room -= len(text)
    return outputs


def _is_picture(text: str) -> bool:
    return len(text) < 2 * MOST_PICTURES and bool(re.fullmatch(r"[A-Za-z0-9+/=\n]+", text))


def show_what_they_saw(notebook: NotebookNode, saved: dict[str, list[list[str]]]) -> None:
    """Under a cell that fails here and did not for the student, as one that reads their own file does."""
    room = MOST_OUTPUT
    for cell in notebook.cells:
        errors = [output for output in cell.get("outputs", []) if output.output_type == "error"]
        if errors and not checked_task(cell) and (items := saved.get(plain(cell.source))):
            cell.outputs = [errors[0], printed(NOT_RERUN), *safe_outputs(items, room)]
            room -= len(str(cell.outputs))
