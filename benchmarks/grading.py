"""`bvlib grade` against stock nbgrader, on synthetic submissions of a real assignment.

    python benchmarks/grading.py [--students 40] [--large 400] [--name decomposition]

Stock nbgrader runs the same notebooks with their practice checks, then writes feedback. Both start from
a course that has never been graded. Memory is the peak, over all processes, of the proportional set size.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
from timing import header, prepare, row

# isort: split
from support import copy_course, grades, hand_in, points, worked

from bvlib.course.layout import activate

STOCK = """
c = get_config()
c.CourseDirectory.source_directory = "solutions"
c.CourseDirectory.ignore = ["*.py", "__pycache__"]
"""


def hand_in_class(folder: Path, name: str, size: int, nested: bool) -> None:
    """Each does a task with chance 0.8. Every 40 students repeat, so classes of any size are alike."""
    for number in range(size):
        rng = np.random.default_rng(number % 40)
        notebook = worked([task for task in points(name) if rng.random() < 0.8], name, written=True)
        hand_in(folder, f"s{number:03}/{name}" if nested else f"s{number:03}", notebook, f"{name}.ipynb")


def timed(course: Path, *command: object) -> tuple[float, float]:
    """Seconds, and peak megabytes."""
    start, peak = time.perf_counter(), 0
    job = psutil.Popen(
        [sys.executable, "-m", *map(str, command)],
        cwd=course,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    while job.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(p.memory_full_info().pss for p in (job, *job.children(recursive=True))))
        with suppress(psutil.TimeoutExpired):
            job.wait(0.5)
    return time.perf_counter() - start, peak / 2**20


def ours(top: Path, name: str, size: int) -> tuple[float, float, dict[str, float]]:
    course = copy_course(top / f"ours-{size}", [name])
    hand_in_class(course / "in", name, size, nested=False)
    seconds, peak = timed(course, "bvlib", "grade", name, "in")
    return (
        seconds,
        peak,
        {s: float(r["score"]) for s, r in grades(course / "grading" / name / "grades.csv").items()},
    )


def stock(top: Path, name: str, size: int) -> tuple[float, float, dict[str, float]]:
    course = copy_course(top / "stock", [name])
    (course / "nbgrader_config.py").write_text(STOCK)
    (course / "exercises" / name / "practice.json").rename(course / "solutions" / name / "practice.json")
    hand_in_class(course / "submitted", name, size, nested=True)
    timed(course, "nbgrader", "generate_assignment", name)
    steps = [timed(course, "nbgrader", step, name) for step in ("autograde", "generate_feedback")]
    timed(course, "nbgrader", "export")
    scores = {s: float(r["score"]) for s, r in grades(course / "grades.csv", "student_id").items()}
    return sum(seconds for seconds, _ in steps), max(peak for _, peak in steps), scores


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=40)
    parser.add_argument("--large", type=int, default=400)
    parser.add_argument("--name", default="decomposition")
    args = parser.parse_args()
    prepare("nbgrader")
    activate()
    header("grader", "students", "seconds", "a student", "peak MB")
    runs = []
    with tempfile.TemporaryDirectory() as folder:
        for grader, size in ((stock, args.students), (ours, args.students), (ours, args.large)):
            runs.append(grader(Path(folder), args.name, size))
            seconds, peak, _ = runs[-1]
            row(
                "bvlib grade" if grader is ours else "stock nbgrader",
                size,
                f"{seconds:.1f}",
                f"{seconds / size:.2f}",
                f"{peak:.0f}",
            )
    same = runs[0][2] == runs[1][2] and len(runs[0][2]) == args.students
    print(
        f"\n{runs[0][0] / runs[1][0]:.1f} times as fast. The scores are {'the same' if same else 'DIFFERENT'}."
    )
    sys.exit(not same)
