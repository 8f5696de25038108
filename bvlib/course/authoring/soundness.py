"""Test an assignment before students get it."""

import contextlib
from copy import deepcopy
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode
from nbgrader import utils
from nbgrader.preprocessors import ClearSolutions
from threadpoolctl import threadpool_limits
from traitlets.config import Config

from bvlib.checking.answers import ask
from bvlib.checking.edits import resampling
from bvlib.checking.program import Program
from bvlib.checking.tolerance import Key, is_simulated
from bvlib.checking.verdict import judge
from bvlib.course.assessment.examine import examine
from bvlib.course.authoring.slips import accepted_slip, defined
from bvlib.course.cells import checked_task, needed
from bvlib.course.errors import CourseError
from bvlib.course.keys import PRACTICE_SEED, admits_a_constant, load_tasks, make_key
from bvlib.course.layout import Assignment
from bvlib.course.sandbox.confine import obstacle
from bvlib.course.sandbox.supervisor import Sandbox
from bvlib.course.tasks import Task


def tested_keys(assignment: Assignment, nb: NotebookNode, config: Config) -> dict[str, Key]:
    """The practice keys, in the notebook's order. An unsound assignment is refused."""
    tasks = {task.name: task for task in load_tasks(assignment)}
    order = [name for cell in nb.cells if (name := checked_task(cell))]
    if sorted(order) != sorted(tasks):
        raise CourseError(
            f'{assignment.name}: each task needs one graded cell, check("name"). tasks.py declares '
            f"{sorted(tasks)}, and the notebook checks {sorted(order)}."
        )
    if any(map(utils.is_task, nb.cells)):
        raise CourseError(
            f'{assignment.name}: a "Manually graded task" cell has no place for an answer to mark. '
            'Put the question in a plain cell, and a "Manually graded answer" cell below it.'
        )
    keys = {name: make_key(tasks[name], PRACTICE_SEED) for name in order}
    for name, key in keys.items():
        _test_declared_answers(tasks[name], key)
    _test_notebook(assignment, nb, keys, config)
    _test_slips(assignment, nb, tasks, keys)
    return keys


def _test_notebook(assignment: Assignment, nb: NotebookNode, keys: dict[str, Key], config: Config) -> None:
    blank, _ = ClearSolutions(config=config).preprocess(deepcopy(nb), {})
    for cell in blank.cells:
        if cell.cell_type == "code" and not checked_task(cell) and utils.is_grade(cell):
            raise CourseError(f"{assignment.name}: the graded cell {cell.id} must be one call to check.")
    answers = "\n".join(cell.source for cell in blank.cells if utils.is_solution(cell))
    if exposed := sorted(name for name in keys if f"def {name}(" not in answers):
        raise CourseError(
            f"{assignment.name}: {exposed[0]} must be defined in a cell marked as a solution, with "
            "its `def` line above ### BEGIN SOLUTION."
        )
    with Sandbox(config=config, confined=not obstacle()) as sandbox:
        verdicts, _ = examine(deepcopy(nb), keys, None, sandbox, assignment.solution)
    for name, verdict in verdicts.items():
        if not verdict.passed:
            raise CourseError(f"Task {name} is refused: the solution notebook fails it. {verdict.text}")


def _test_declared_answers(task: Task, key: Key) -> None:
    def verdict(function: Any) -> Any:
        return judge(key, [ask(function, case["inputs"], task.returns) for case in key["cases"]])

    for function in task.rights:
        if not (found := verdict(function)).passed:
            raise CourseError(f"Task {task.name} is refused: an answer declared right fails. {found.text}")
    for hint, function in task.mistakes:
        if (found := verdict(function)).text != hint:
            raise CourseError(f'Task {task.name} is refused: the mistake "{hint}" is told "{found.text}"')


def _test_slips(
    assignment: Assignment, nb: NotebookNode, tasks: dict[str, Task], keys: dict[str, Key]
) -> None:
    transform = TransformerManager().transform_cell  # a notebook may hold magics
    code = [
        transform(cell.source) for cell in nb.cells if cell.cell_type == "code" and not checked_task(cell)
    ]
    with contextlib.chdir(assignment.solution), threadpool_limits(1):
        for name, key in keys.items():
            if admits_a_constant(key):
                raise CourseError(f"Task {name} is refused: a constant would pass. Let its inputs vary more.")
            is_quick = key["time"] == 1
            others = make_key(tasks[name], PRACTICE_SEED + 1, graded=True)["cases"] if is_quick else []
            function = defined(needed(code, {name})).get(name)
            key["fresh"] = is_simulated(key["cases"][0]) and not resampling(Program(function))
            if slip := accepted_slip(function, key, others):
                raise CourseError(
                    f"Task {name} is refused: its solution still passes with {slip}\n"
                    "That changes the result. Draw inputs on which the two differ widely."
                )
