"""Tallies and standard errors of a few fixed predictions, against textbook formulas."""

import numpy as np
import pytest
from pytest import approx
from scipy.stats import sem

from bvlib._engine.jackknife import GroupSums
from bvlib._engine.samples import Targets
from bvlib._engine.spread import Spread
from bvlib._engine.tally import Tally
from bvlib.losses import LOSSES


def targets(truth, classes=None, drawn=False):
    return Targets(None, np.full(len(truth), 1 / len(truth)), np.array(truth, float), classes, drawn)


def tallied(predictions, truth, loss="squared", paired=False, noise=None, drawn=False):
    classes = None if loss == "squared" else np.arange(len(truth[0]))
    tally = Tally(LOSSES[loss], targets(truth, classes, drawn), len(predictions), paired)
    tally.add(np.array(predictions, float).reshape(len(predictions), len(truth), -1))
    return tally.result(None, 10, noise, ())


def spread(by_round, contrast, paired, share=0.5):
    return Spread(np.array(by_round), np.array(contrast)[:, None], np.zeros(1), targets([[0]]), paired, share)


def test_independent_rounds_give_the_sample_variance_and_the_usual_error():
    result = tallied([1, 2, 3, 6], [[0]], noise=np.array([0.25]))
    assert (result.variance, result.bias2, result.total) == approx((14 / 3, 9 - 14 / 12, 12.75))
    assert result.stderr.total == approx(sem([1, 4, 9, 36]))
    assert result.typical == approx((4 + 9) / 2 + 0.25)


def test_paired_rounds_give_half_the_mean_squared_difference():
    assert tallied([1, 3, 2, 6], [[0]], paired=True).variance == approx((4 + 16) / 2 / 2)


@pytest.mark.parametrize("rounds", [5, 64, 65, 150])
def test_uneven_groups_give_the_plain_mean(rounds):
    sums = GroupSums(rounds)
    for part in np.array_split(np.arange(rounds), 3):
        sums.add(part)
    assert sums.means()[0] == approx((rounds - 1) / 2)


def test_the_variance_of_a_vote_counts_every_losing_class():
    result = tallied(np.eye(3)[[0, 0, 0, 1, 1, 2]], [[0, 1, 0]], "zero_one")
    assert (result.variance, result.bias_plus_noise, result.total) == approx((3 / 6, 1, 4 / 6))


@pytest.mark.parametrize(("truth", "infinite"), [([1, 0], False), ([0, 1], True)])
def test_a_zero_probability_matters_only_for_a_class_that_occurs(truth, infinite):
    assert ("probability 0" in tallied([[1, 0]] * 4, [truth], "log").reason) == infinite


def test_drawn_points_add_the_error_of_their_loss_with_its_noise():
    result = tallied([[1, 2, 3]] * 4, [[0]] * 3, noise=np.array([5.0, 0, 1]), drawn=True)
    assert result.stderr.total == approx(sem([1 + 5, 4 + 0, 9 + 1]))


@pytest.mark.parametrize(("paired", "scatter"), [(True, 5 - 0.25), (False, 14 / 3 - 0.25)])
def test_the_luck_of_the_training_rows_leaves_out_that_of_the_test_rows(paired, scatter):
    assert spread([1, 3, 2, 6], [0, 1, 0, 0], paired).from_training_rows() == approx((0.5 * scatter) ** 0.5)


def test_a_pair_counts_as_one_round_in_the_error():
    assert spread([1, 3, 2, 6], [0] * 4, True, share=0).stderr() == approx(sem([2, 4]))


def test_luck_that_two_models_share_cancels_in_their_difference():
    difference = spread([2, 4, 3, 7], [0, 1, 0, 0], True) - spread([1, 1, 1, 1], [0, 1, 0, 0], True)
    assert difference.stderr() == approx((sem([2, 4]) ** 2 + 0.5 * 5) ** 0.5)
