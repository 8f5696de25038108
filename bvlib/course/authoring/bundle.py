"""The zip that students install from."""

import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from bvlib.course.errors import CourseError
from bvlib.course.layout import Course
from bvlib.course.storage import digest_files

CONTENT = ("bvlib/**/*.py", "notebooks/*.ipynb", "exercises/*/*")
COMMANDS = """On macOS or Linux:

    python3 -m venv .venv && .venv/bin/pip install -r install.txt && .venv/bin/bvlib start

On Windows, in the Command Prompt:

    py -m venv .venv && .venv\\Scripts\\pip install -r install.txt && .venv\\Scripts\\bvlib start
"""
README = f"""The bias-variance tradeoff

With Python 3.11 or newer, run this in the folder that holds this file.

{COMMANDS}
The lessons and assignments are copied to my-course/ and JupyterLab opens. Next time, the last of those
commands is enough. It never touches your work.

If you are given a newer zip, unzip it into this folder and run the whole line again. Files that you have
not touched are updated. If you have worked on one, the new version is put beside it.
"""


def bundle(course: Course, target: Path) -> None:
    """A zip of all that a student needs: a wheel, which holds the lessons and exercises, and how to start."""
    # pip skips a wheel whose version it has already, so each content gets a version of its own.
    files = [path for pattern in CONTENT for path in course.root.glob(pattern)]
    env = os.environ | {"BVLIB_LABEL": digest_files(files, course.root)[:8]}
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder]
        built = subprocess.run(command, cwd=course.root, env=env, capture_output=True, text=True)
        if built.returncode:
            raise CourseError(f"The wheel could not be built:\n{built.stderr[-2000:]}")
        wheel = next(Path(folder).glob("*.whl"))
        target.parent.mkdir(parents=True, exist_ok=True)
        with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.write(wheel, wheel.name)
            archive.writestr("install.txt", f"./{wheel.name}\n")
            archive.writestr("README.txt", README)
