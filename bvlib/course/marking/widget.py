"""The desk as a Jupyter widget. widget.js draws each view, and sends each key back as a request."""

from pathlib import Path
from typing import Any

from anywidget import AnyWidget
from filelock import Timeout

from bvlib.course.errors import CourseError
from bvlib.course.grading.grader import Grader
from bvlib.course.layout import Course
from bvlib.course.marking.desk import Desk


class Marking(AnyWidget):
    _esm, _css = (Path(__file__).with_suffix(suffix).read_text("utf-8") for suffix in (".js", ".css"))

    def __init__(self, root: str, name: str, question: str | None = None) -> None:
        super().__init__()
        course = Course.at(root)
        with course.lock():  # the gradebook stays open for as long as the kernel runs
            self._desk = Desk(Grader(course.assignment(name), course.config()).__enter__(), question)
        self.on_msg(self._reply)

    def _reply(self, _: Any, request: dict[str, Any], buffers: Any) -> None:
        try:
            view = self._desk.handle(request)
        except Timeout:
            view = {"refusal": "That was not saved, for `bvlib grade` is running. Wait for it to finish."}
        except Exception as error:  # a widget's errors would go unseen, and the marker would carry on
            cause = error if isinstance(error, CourseError) else repr(error)
            view = {"refusal": f"That was not saved. {cause}"}
        self.send({"id": request["id"], "view": view})
