"""The assignments in JupyterLite, served from the book's own site. Nothing is read from solutions/."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from importlib.metadata import version
from pathlib import Path

import nbformat

from bvlib.checking import PRACTICE
from bvlib.course.book.runtime import lock_entry
from bvlib.course.errors import CourseError
from bvlib.course.layout import Course
from bvlib.course.storage import PACKAGE, digest, digest_files, library_digest, write_whole

IN_THE_BROWSER = ("bvlib.checking", "bvlib.experiment")  # with numpy and the standard library
HOW = (
    "**In this browser.** Python takes some seconds to start. Your work is saved as you type, in this browser only, so "
    "download it now and then. To hand it in, press **Download** in the toolbar. If a cell never ends, choose "
    "Kernel, then Restart Kernel: nothing that you typed is lost."
)
NO_LIBRARY = """def __getattr__(name):
    raise AttributeError(f"bvlib.{name} is not available in the browser, which has only the checker.")
"""
DOWNLOAD = {
    "name": "download",
    "label": "Download",
    "caption": "Download this notebook, to hand in or to keep",
    "command": "apputils:run-all-enabled",
    "args": {"commands": ["docmanager:save", "docmanager:download"]},
    "rank": 11,
}
# On a busy machine one save can begin before the last has ended, which JupyterLab takes for another window's.
ONE_SAVE_AT_A_TIME = """<script>
const waiting = setInterval(() => {
  const context = window.jupyterapp?.shell.currentWidget?.context;
  if (!context) return;
  clearInterval(waiting);
  const save = context.save.bind(context);
  let last = Promise.resolve();
  context.save = () => (last = last.then(save, save));
}, 100);
</script>"""
SETTINGS = {
    "@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": 1},
    "@jupyterlab/notebook-extension:panel": {"toolbar": [DOWNLOAD]},
}


def runs_in_a_browser(folder: Path) -> bool:
    """Of a folder in exercises/: do its notebook and its checks need numpy alone?"""
    cells = nbformat.read(folder / f"{folder.name}.ipynb", 4).cells
    code = [cell.source for cell in cells if cell.cell_type == "code"]
    inputs = (folder / PRACTICE).read_text("utf-8")  # some are code, in JSON's strings
    code.append(inputs.replace("\\n", "\n").replace('"', "\n"))
    imported = re.findall(r"(?m)^\s*(?:import|from) +([\w.]+)", "\n".join(code))
    return all(
        name in IN_THE_BROWSER or name.partition(".")[0] in (*sys.stdlib_module_names, "numpy")
        for name in imported
    )


def link(name: str) -> str:
    """From the top of the site."""
    return f"lite/notebooks/index.html?path={name}/{name}.ipynb"


def lite(course: Course, runtime: Path, cache: Path) -> Path:
    """The built app. It is built again only if something in it has changed."""
    folders = [path.parent for path in sorted(course.root.glob(f"exercises/*/{PRACTICE}"))]
    files = [path for folder in filter(runs_in_a_browser, folders) for path in sorted(folder.glob("[!.]*.*"))]
    contents = digest_files(files, course.root)
    site = cache / digest(contents, library_digest(), runtime.name, version("jupyterlite-core"))
    if not site.exists():
        shutil.rmtree(cache, ignore_errors=True)
        cache.mkdir(parents=True)
        with tempfile.TemporaryDirectory(dir=cache) as work:
            _lay_out(Path(work), files, runtime)
            _build(Path(work))
            Path(work, "site").rename(site)
    return site


def _lay_out(work: Path, files: list[Path], runtime: Path) -> None:
    for path in files:
        if path.name != PRACTICE:
            data = _notebook(path) if path.suffix == ".ipynb" else path.read_bytes()
            write_whole(work / "files" / path.parent.name / path.name, data)
    python = Path(shutil.copytree(runtime, work / "static" / "pyodide"))
    lock = json.loads((python / "pyodide-lock.json").read_bytes())
    checker = _checker(python, [path for path in files if path.name == PRACTICE])
    lock["packages"]["bvlib"] = lock_entry(checker, ["numpy", "leather"])
    (python / "pyodide-lock.json").write_text(json.dumps(lock))
    kernel = {"disablePyPIFallback": True, "loadPyodideOptions": {"packages": list(lock["packages"])}}
    options = {
        "appName": "The bias-variance tradeoff",
        "exposeAppInBrowser": True,
        "litePluginSettings": {"@jupyterlite/pyodide-kernel-extension:kernel": kernel},
    }
    config = {"jupyter-lite-schema-version": 0, "jupyter-config-data": options}
    write_whole(work / "jupyter-lite.json", json.dumps(config))
    write_whole(work / "overrides.json", json.dumps(SETTINGS))


def _notebook(path: Path) -> str:
    notebook = nbformat.read(path, 4)
    notebook.metadata.kernelspec = {"name": "python", "display_name": "Python", "language": "python"}
    # In the first cell, for grading would take a cell of its own for the student's.
    notebook.cells[0].source += f"\n\n{HOW}"
    return nbformat.writes(notebook)


def _checker(folder: Path, practice: list[Path]) -> Path:
    """A wheel of the checker and its practice files. A student's saved notebook then meets the newest of both."""
    code = [*PACKAGE.glob("checking/*.py"), PACKAGE / "experiment.py"]
    places = {path: path.relative_to(PACKAGE).as_posix() for path in code}
    places |= {path: f"materials/exercises/{path.parent.name}/{PRACTICE}" for path in practice}
    files = {f"bvlib/{place}": path.read_text("utf-8") for path, place in places.items()}
    name = f"bvlib-0+{digest(files)[:8]}"
    files["bvlib/__init__.py"] = NO_LIBRARY
    files[f"{name}.dist-info/METADATA"] = "Metadata-Version: 2.1\nName: bvlib\nVersion: 0\n"
    with zipfile.ZipFile(wheel := folder / f"{name}-py3-none-any.whl", "w", zipfile.ZIP_DEFLATED) as archive:
        for member, text in files.items():
            archive.writestr(member, text)
    return wheel


def _build(work: Path) -> None:
    # Of this environment's JupyterLab extensions, only the kernel belongs there.
    kernel = Path(sys.prefix, "share/jupyter/labextensions/@jupyterlite/pyodide-kernel-extension")
    command = [sys.executable, "-m", "jupyterlite_core", "build", "--output-dir=site"]
    command += ["--apps=notebooks", "--apps=tree"]
    command += ["--no-sourcemaps", "--no-unused-shared-packages", "--ignore-sys-prefix"]
    command += [f"--LiteBuildConfig.federated_extensions={kernel}"]
    built = subprocess.run(command, cwd=work, capture_output=True, text=True)
    if built.returncode:
        raise CourseError(f"JupyterLite did not build:\n{(built.stdout + built.stderr)[-2000:]}")
    page = work / "site" / "notebooks" / "index.html"
    write_whole(page, page.read_text("utf-8").replace("</body>", f"{ONE_SAVE_AT_A_TIME}</body>"))
