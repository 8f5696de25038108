"""`bvlib release`: make exercises/ from solutions/, for the assignments that have changed."""

import glob
import json
import shutil
import tempfile
from importlib.metadata import version
from pathlib import Path

import nbformat
from nbconvert.exporters import NotebookExporter
from nbformat import NotebookNode
from nbgrader import utils
from nbgrader.converters import GenerateAssignment
from nbgrader.coursedir import CourseDirectory

from bvlib.course.authoring import pairs
from bvlib.course.authoring.converter import run_converter
from bvlib.course.errors import CourseError
from bvlib.course.history import remember
from bvlib.course.layout import Assignment, Course
from bvlib.course.register import register, require_marks_kept
from bvlib.course.storage import digest, digest_files, is_hidden, library_digest, read_json, write_whole

RELEASED = "released.json"  # in grading/: the state of each assignment after its last release


def generate(assignment: Assignment, folder: Path) -> None:
    """Write the student's copy to folder/NAME, and change nothing else."""
    config = assignment.course.config()
    config.CourseDirectory.release_directory = str(folder)
    config.CourseDirectory.assignment_id = config.CourseDirectory.notebook_id = assignment.name
    config.RegisterCells.record = False
    config.GenerateAssignment.exporter_class = NotebookExporter
    directory = CourseDirectory(config=config)
    run_converter(GenerateAssignment(directory, config=config, force=True, no_database=True))
    path = folder / assignment.name / assignment.notebook
    write_whole(path, nbformat.writes(nbformat.read(path, 4)) + "\n")


def release(course: Course, names: list[str]) -> list[str]:
    """Regenerate the named assignments, or all. If one is refused, none is changed."""
    if odd := [part for part in course.root.parts if glob.has_magic(part)]:
        raise CourseError(
            f"nbgrader cannot find files under a name with [ ] * or ?. Rename the folder {odd[0]!r}."
        )
    assignments = [course.assignment(name) for name in names or course.names()]
    for script in course.root.glob("notebooks/*.py"):
        pairs.sync(script, course, keep_outputs=False)
    for assignment in assignments:
        pairs.sync(assignment.solution / f"{assignment.name}.py", course, keep_outputs=True)
    db_url, done = course.config().CourseDirectory.db_url, read_json(course.grading / RELEASED)
    sources = {a.name: _sources(a) for a in assignments}  # now, since one may be saved while we work
    state = lambda a: [sources[a.name], digest_files(a.exercise.rglob("*"), course.root)]
    changed = [assignment for assignment in assignments if done.get(assignment.name) != state(assignment)]
    with tempfile.TemporaryDirectory() as folder:
        for assignment in changed:
            generate(assignment, Path(folder))
            fresh = nbformat.read(Path(folder, assignment.name, assignment.notebook), 4)
            require_marks_kept(assignment, fresh, db_url)
        for assignment in changed:
            _set_aside(assignment, Path(folder) / assignment.name)
            shutil.copytree(Path(folder) / assignment.name, assignment.exercise, dirs_exist_ok=True)
            done[assignment.name] = state(assignment)
    for assignment in assignments:
        register(assignment, db_url)
    write_whole(course.grading / RELEASED, json.dumps(done))
    return [assignment.name for assignment in assignments]


def _sources(assignment: Assignment) -> str:
    """A digest of all that its release is made from."""
    course, folder = assignment.course, assignment.solution
    own = [path for path in folder.rglob("*") if not is_hidden(path, folder)]
    files = [course.root / "nbgrader_config.py", *folder.parent.glob("*"), *own]
    libraries = [version(name) for name in ("numpy", "scipy", "scikit-learn", "nbgrader")]
    return digest(digest_files(files, course.root), library_digest(), libraries)


def _set_aside(assignment: Assignment, fresh: Path) -> None:
    """What does not belong in exercises/ must not reach students, and may be someone's work: keep it."""
    for path in [path for path in assignment.exercise.rglob("*") if path.is_file()]:
        name = path.relative_to(assignment.exercise)
        cells = nbformat.read(path, 4).cells if name == Path(assignment.notebook) else []
        answers = [cell for cell in cells if utils.is_solution(cell)]
        worked = any(c.metadata.nbgrader.get("checksum") != utils.compute_checksum(c) for c in answers)
        if cells and not worked:  # students have it, and it may be from before releases were remembered
            remember(assignment, NotebookNode(cells=cells))
        if worked or not (fresh / name).exists():
            print(f"{path} was not as released. It is kept as {assignment.course.keep_copy(path)}.")
            path.unlink()
