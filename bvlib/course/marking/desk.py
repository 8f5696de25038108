"""What the marker sees and does. Each act changes one thing in the gradebook, so windows can share it."""

import math
from collections import Counter
from typing import Any

import nbformat
from nbgrader import utils

from bvlib.course.cells import is_written
from bvlib.course.errors import CourseError
from bvlib.course.grading.grader import Grader
from bvlib.course.grading.scoring import COMMENT, RUBRIC, SCORE, Entry, earlier_marks, rubric_of
from bvlib.course.history import present, release_id
from bvlib.course.marking.question import Question, question_in
from bvlib.course.reports.markup import inline, markdown, render
from bvlib.course.storage import digest

View = dict[str, Any]
PARAGRAPH = "\n\n"  # between the comments on one answer


class Desk:
    def __init__(self, grader: Grader, cell: str | None = None) -> None:
        self.grader, self.assignment = grader, grader.assignment
        entries = {student: grader.gradebook.entry(student) for student in grader.gradebook.students()}
        self.cell = self._choose(cell, list(entries.values()))
        self.most = grader.maxima[self.cell]
        # In an order that says nothing of their names.
        self.students = sorted(filter(lambda s: _answered(entries[s], self.cell), entries), key=digest)
        if not self.students:
            raise CourseError(
                f"No graded submission of {self.assignment.name} has a written answer. Run `bvlib grade` first."
            )
        if any(entries[student].outcome.maxima != grader.maxima for student in self.students):
            raise CourseError(f"{self.assignment.name}'s points have changed. Run `bvlib grade` first.")
        self.left = {student for student in self.students if _unmarked(entries[student], self.cell)}
        used = Counter(text for entry in entries.values() for text in self._comments(entry))
        self.comments = [text for text, _ in used.most_common()]
        solution = nbformat.read(self.assignment.solution / self.assignment.notebook, 4)
        sources = {cell.metadata.get("nbgrader", {}).get("grade_id"): cell.source for cell in solution.cells}
        self.model = sources[self.cell]

    def _choose(self, cell: str | None, entries: list[Entry]) -> str:
        """By default, the first question that has answers left to mark."""
        cells = [c.id for c in self.grader.assessor.released.cells if is_written(c) and utils.is_grade(c)]
        if not cells or (cell and cell not in cells):
            raise CourseError(
                f"The written questions of {self.assignment.name} are: {', '.join(cells) or 'none'}."
            )
        return cell or max(cells, key=lambda cell: any(_unmarked(entry, cell) for entry in entries))

    def handle(self, request: dict[str, Any]) -> View:
        """A request has an `act`, and the `place`, `text` and `score` of the view in which it was made."""
        place, act = request.get("place", -1), request["act"]
        with self.assignment.course.lock(timeout=3):
            if release_id(present(self.assignment)) != self.grader.assessor.release:
                raise CourseError(
                    "The assignment was released anew. Run `bvlib grade`, then `bvlib mark` again."
                )
            if act == "onward":
                return self._view(self._next_unmarked(place))
            if act == "step":
                return self._view((place + request["by"]) % len(self.students))
            try:
                self._mark(self.students[place], request)
            except CourseError as error:
                return self._view(place) | {"refusal": str(error)}
            return self._view(place)

    def _next_unmarked(self, place: int) -> int:
        for step in range(1, len(self.students) + 1):
            student = self.students[found := (place + step) % len(self.students)]
            if student in self.left and _unmarked(self._entry(student), self.cell):
                return found
        return max(place, 0)

    def _entry(self, student: str) -> Entry:
        """As it is now. Another window, or Formgrader, may have marked it."""
        entry = self.grader.gradebook.entry(student)
        self.left.discard(student)
        if _unmarked(entry, self.cell):
            self.left.add(student)
        self.comments += [text for text in self._comments(entry) if text not in self.comments]
        return entry

    def _comments(self, entry: Entry) -> list[str]:
        paragraphs = entry.marks.get((self.cell, COMMENT), "").split(PARAGRAPH)
        return list(dict.fromkeys(filter(None, map(str.strip, paragraphs))))

    def _question(self, student: str) -> Question:
        graded = self.grader.graded_notebook(student)
        notebook = nbformat.v4.to_notebook(graded or {"cells": [], "metadata": {}})
        if self.cell not in (cell.id for cell in notebook.cells):
            raise CourseError("A submission has changed. Run `bvlib grade`, then `bvlib mark` again.")
        return question_in(notebook, self.cell)

    def _ticks(self, entry: Entry, question: Question) -> list[bool]:
        earned = [text for _, text, ticked in rubric_of(entry, self.cell) if ticked]
        return [text in earned for _, text in question.rubric]

    def _mark(self, student: str, request: dict[str, Any]) -> None:
        entry, question = self._entry(student), self._question(student)
        if request["text"] != entry.outcome.texts.get(self.cell):
            raise CourseError("That was not saved, for the student has handed in other words. Here they are.")
        if request["act"] == "comment":
            text = request["comment"].strip()
            others = [other for other in self._comments(entry) if other != text]
            marks = {COMMENT: PARAGRAPH.join([*others, text] if request["on"] else others)}
        elif request["score"] == entry.marks.get((self.cell, SCORE)):
            marks = self._scored(request, question, self._ticks(entry, question))
        else:
            raise CourseError(
                "That was not saved, for this answer has just been marked elsewhere. Here it is."
            )
        self.grader.mark(student, self.cell, marks)

    def _scored(self, request: dict[str, Any], question: Question, ticks: list[bool]) -> dict[str, Any]:
        is_tick = request["act"] == "tick"
        if is_tick:
            ticks = [request["on"] if i in request["lines"] else old for i, old in enumerate(ticks)]
        score = self._share(question, ticks) if is_tick else self._points(request["points"])
        lines = [[*line, ticked] for line, ticked in zip(question.rubric, ticks)]
        explains = lines and (is_tick or any(ticks))
        return {SCORE: score, RUBRIC: {"score": score, "lines": lines} if explains else None}

    def _share(self, question: Question, ticks: list[bool]) -> float:
        """An earlier release's rubric may add up to another total."""
        total = sum(points for points, _ in question.rubric)
        earned = sum(points for (points, _), ticked in zip(question.rubric, ticks) if ticked)
        return round(self.most * earned / total, 2) if total else 0

    def _points(self, text: str) -> float | None:
        """Nothing at all takes the mark away."""
        if not text.strip():
            return None
        try:
            points = float(text.replace(",", "."))
        except ValueError:
            points = math.nan
        if not 0 <= points <= self.most:
            raise CourseError(f"That was not saved: {text!r} is not a number from 0 to {self.most:g}.")
        return points

    def _view(self, place: int) -> View:
        entry, question = self._entry(student := self.students[place]), self._question(student)
        earlier, chosen = earlier_marks(entry).get(self.cell), self._comments(entry)
        return {
            "place": place,
            "count": len(self.students),
            "left": len(self.left),
            "text": entry.outcome.texts.get(self.cell),
            "question": markdown(question.text),
            "model": markdown(self.model),
            "answer": render("answer.html", question=question),
            "rubric": [
                {"label": f"{inline(text)} <b>({points:g})</b>", "on": ticked}
                for (points, text), ticked in zip(question.rubric, self._ticks(entry, question))
            ],
            "comments": [
                {"text": text, "label": inline(text), "on": text in chosen} for text in self.comments
            ],
            "score": entry.marks.get((self.cell, SCORE)),
            "most": self.most,
            "earlier": earlier and earlier["value"],
        }


def _answered(entry: Entry, cell: str) -> bool:
    return bool(entry.outcome.stamp) and cell in entry.outcome.texts and cell not in entry.outcome.blank


def _unmarked(entry: Entry, cell: str) -> bool:
    return _answered(entry, cell) and (cell, SCORE) not in entry.marks
