"""Scores that can be added up by eye: a task of 4 points and an essay of 6."""

from dataclasses import replace

import pytest

from bvlib.course.assessment.outcome import Outcome
from bvlib.course.grading.scoring import EXTRA, RUBRIC, SCORE, Entry, record_of, rubric_of, settle
from bvlib.course.intake.attempt import Owner

MAXIMA = {"task": 4, "essay": 6}


def result(kind="right", essay="Because.", content="first", **more):
    texts, verdicts = {"task": "return 1", "essay": essay}, {"task": {"kind": kind}}
    return Outcome(stamp="run", content=content, verdicts=verdicts, maxima=MAXIMA, texts=texts, **more)


def marked(score, **more):
    return settle(Entry(result(**more), {("essay", SCORE): score}), result(**more), MAXIMA)


def record(entry, maxima=MAXIMA, late=0):
    return record_of(Owner("ada"), entry, maxima, lambda total: late * total)


def test_the_score_is_points_and_marks_and_extra_credit_less_the_penalty():
    found = record(Entry(result(), {("essay", SCORE): 3, ("essay", EXTRA): 1}), late=0.25)
    assert (found.points, found.penalty, found.score, found.most) == ({"task": 4, "essay": 4}, 2, 6, 10)


def test_only_an_essay_that_was_written_waits_for_a_mark():
    assert record(Entry(result())).points == {"task": 4, "essay": None}
    assert record(Entry(result(blank=["essay"]))).points == {"task": 4, "essay": 0}


@pytest.mark.parametrize(("most", "points", "out_of"), [(5, 5, 9), (4, None, 8)])
def test_a_mark_stands_while_it_fits_a_lowered_maximum(most, points, out_of):
    maxima = MAXIMA | {"essay": most}
    found = record(settle(marked(5), replace(result(), maxima=maxima), maxima), maxima)
    assert (found.points["essay"], found.most) == (points, out_of)


@pytest.mark.parametrize(("allow_lower", "out_of"), [(False, 10), (True, 14)])
def test_full_marks_stay_full_when_the_maximum_is_raised(allow_lower, out_of):
    maxima = MAXIMA | {"essay": 10}
    found = record(settle(marked(6), replace(result(), maxima=maxima), maxima, allow_lower), maxima)
    assert (found.score, found.most) == (10, out_of)


def test_a_mark_leaves_and_returns_with_its_text():
    rewritten = settle(marked(5), result(essay="Otherwise.", content="second"), MAXIMA)
    assert record(rewritten).points["essay"] is None
    assert record(settle(rewritten, result(), MAXIMA)).points["essay"] == 5


def test_the_later_of_two_marks_for_one_text_counts():
    earlier = {"cell": "essay", "kind": SCORE, "value": 2, "text": "Because."}
    assert record(settle(replace(marked(5), held=[earlier]), result(), MAXIMA)).points["essay"] == 5


@pytest.mark.parametrize(("allow_lower", "points"), [(False, 4), (True, 0)])
def test_code_that_passed_keeps_its_points_unless_told(allow_lower, points):
    assert record(settle(marked(5), result("wrong"), MAXIMA, allow_lower)).points["task"] == points


def test_new_code_that_fails_keeps_nothing():
    broken = replace(result("wrong", content="second"), texts={"task": "return 2", "essay": "Because."})
    assert record(settle(marked(5), broken, MAXIMA)).points["task"] == 0


def test_an_unseen_question_is_excused_until_it_is_marked():
    excused, counted = record(Entry(result(unseen=["essay"]))), record(marked(5, unseen=["essay"]))
    assert (excused.score, excused.most, counted.score, counted.most) == (4, 4, 9, 10)


@pytest.mark.parametrize(("score", "lines"), [(2, [[2, "Clear", True]]), (3, [])])
def test_ticks_explain_only_their_own_score(score, lines):
    rubric = {"score": 2, "lines": [[2, "Clear", True]]}
    assert rubric_of(Entry(result(), {("essay", SCORE): score, ("essay", RUBRIC): rubric}), "essay") == lines
