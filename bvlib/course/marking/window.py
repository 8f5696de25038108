"""`bvlib mark`: write a notebook of one cell, for JupyterLab to open."""

import json
from pathlib import Path

from nbformat import v4, writes

from bvlib.course.grading.grader import Grader
from bvlib.course.layout import Assignment
from bvlib.course.marking.desk import Desk
from bvlib.course.storage import write_whole

CELL = """\
# Press Shift+Enter to mark. Each mark is saved as you give it.
from bvlib.course.marking.widget import Marking; Marking({!r}, {!r}, {!r})"""
SETTINGS = {
    "@jupyterlab/docmanager-extension:plugin": {"autosave": False},  # two windows would quarrel over the file
    "@jupyterlab/apputils-extension:notification": {"fetchNews": "false", "checkForUpdates": False},
}


def marking_notebook(assignment: Assignment, question: str | None) -> Path:
    """Its folder also holds JupyterLab's settings. A fault is told here, before any window opens."""
    course = assignment.course
    with course.lock(), Grader(assignment, course.config()) as grader:
        desk = Desk(grader, question)
    print(f"{len(desk.left)} of {len(desk.students)} answers to {desk.cell!r} are left to mark.", flush=True)
    cell = v4.new_code_cell(CELL.format(str(course.root), assignment.name, desk.cell))
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    path = course.grading / "marking" / assignment.notebook
    write_whole(path, writes(v4.new_notebook(cells=[cell], metadata={"kernelspec": kernel})))
    write_whole(path.parent / "labconfig/default_setting_overrides.json", json.dumps(SETTINGS))
    return path
