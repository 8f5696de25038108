"""`bvlib grade`: take the course's lock, start the sandboxes, and grade."""

from filelock import Timeout
from joblib import cpu_count

from bvlib.course.errors import CourseError
from bvlib.course.grading.options import Options
from bvlib.course.layout import Assignment
from bvlib.course.sandbox.supervisor import Sandbox
from bvlib.course.sandbox.workers import Workers


def grade(assignment: Assignment, options: Options) -> str:
    """Grade, write every output, and return a summary for the terminal."""
    course, config = assignment.course, assignment.course.config()
    folder = (options.out or course.grading).resolve() / assignment.name
    if options.unconfined:
        config.Sandbox.confined = False
    private = [str(path) for path in (options.source, options.roster, folder) if path]
    config.Sandbox.hidden = [*Sandbox(config=config).hidden, *private]
    if options.source and folder.is_relative_to(options.source.resolve()):
        raise CourseError(f"The results would go to {folder}, among the submissions. Choose another --out.")
    try:
        jobs = options.jobs or min(cpu_count(), 8)
        with course.lock(timeout=0), Workers(config, jobs) as workers:
            # nbgrader is slow to import, and meanwhile the sandboxes can load on other cores.
            from bvlib.course.grading.whole_class import grade_class

            return grade_class(assignment, options, workers, folder)
    except Timeout:
        raise CourseError("Another `bvlib grade` is running in this course. Wait for it to finish.") from None
