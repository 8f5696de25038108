"""The parts that nbgrader_config.py plugs into nbgrader's generate_assignment."""

import json
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbformat import NotebookNode
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.preprocessors import NbGraderPreprocessor

from bvlib.checking import PRACTICE
from bvlib.course.authoring.publish import release
from bvlib.course.authoring.soundness import tested_keys
from bvlib.course.cells import checked_task
from bvlib.course.errors import CourseError
from bvlib.course.layout import Course
from bvlib.course.sandbox.supervisor import Sandbox


class PrepareExercise(NbGraderPreprocessor):
    """Refuse an unsound assignment; write its practice file; make the notebook fit for students."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        course = Course.at(self.config.CourseDirectory.root)
        assignment = course.assignment(resources["nbgrader"]["assignment"])
        keys = tested_keys(assignment, nb, self.config)
        limits = Sandbox(parent=self)
        for cell in nb.cells:
            if name := checked_task(cell):
                cell.metadata.nbgrader.grade_id = name  # whatever id Create Assignment gave it
                share = 1 / 2 if keys[name]["time"] == 1 else keys[name]["time"]  # see make_key
                keys[name]["points"] = cell.metadata.nbgrader.points
                keys[name]["limits"] = {"seconds": limits.seconds * share, "megabytes": limits.megabytes}
        practice = json.dumps({"source": assignment.source_digest(), "tasks": keys}, separators=(",", ":"))
        resources["outputs"] = {PRACTICE: practice.encode() + b"\n"}  # nbconvert writes these beside it

        nb.metadata.pop("jupytext", None)  # or JupyterLab would pair the student's copy too
        for cell in nb.cells:
            cell.id = cell.metadata.get("nbgrader", {}).get("grade_id", cell.id)
            if checked_task(cell):
                cell.metadata.tags = ["raises-exception"]  # so that Run All goes on past a failed check
            elif "nbgrader" not in cell.metadata and cell.cell_type == "markdown":
                cell.metadata.update(editable=False, deletable=False)
        return nb, resources


class ReleaseInstead(NotebookExporter):
    """Makes Formgrader's Generate a `release`. nbgrader would delete the old copy before it had a new one."""

    def __init__(self, parent: GenerateAssignment, **options: Any) -> None:
        super().__init__(parent=parent, **options)
        names, parent.assignments = [Path(folder).name for folder in parent.assignments], {}
        try:
            release(Course.at(parent.coursedir.root), names)
        except CourseError as error:
            parent.log.error(str(error))
            raise NbGraderException(str(error)) from None
