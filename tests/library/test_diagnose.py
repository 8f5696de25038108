import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, make_friedman1
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor

import bvlib as bv


@pytest.mark.parametrize("seed", range(3))
def test_verdicts_where_the_answer_is_known(seed):
    starved = bv.Problem.gaussian(np.ones(40), n=130, noise_sd=1).sample(seed)
    assert bv.diagnose(LinearRegression(), *starved).more_data == "yes"
    rigid = bv.Problem(lambda x: np.sin(2 * np.pi * x), n=600, noise_sd=0.3).sample(seed)
    assert bv.diagnose(LinearRegression(), *rigid).more_data == "no"
    tiny = bv.Problem(np.sin, n=30, noise_sd=1).sample(seed)
    assert bv.diagnose(DecisionTreeRegressor(), *tiny).more_data == "cannot tell"


def test_both_curves_and_the_evidence():
    result = bv.diagnose(KNeighborsRegressor(), *make_friedman1(300, 5, random_state=0))
    assert (
        result.validation_curve.parameter == "n_neighbors" and result.validation_curve.training[0].max() == 0
    )
    assert result.learning_curve.values[-1] == 240 and "From 120 to 240" in result.evidence
    assert result.validation_curve.validation[3] == pytest.approx(result.learning_curve.validation[-1])
    assert [ax.get_xlabel() for ax in result.plot()] == ["training size", "n_neighbors"]


def test_a_pipeline_on_sorted_string_labels():
    X, y = load_breast_cancer(return_X_y=True, as_frame=True)
    order = y.argsort()
    model = make_pipeline(StandardScaler(), LogisticRegression())
    result = bv.diagnose(
        model, X.iloc[order], np.array(["bad", "good"])[y.iloc[order]], "logisticregression__C", [0.1]
    )
    assert result.loss == "zero_one" and 0.01 < result.error < 0.04


def test_the_brier_score_takes_any_labels():
    X, y = bv.Problem(lambda x: x, n=60, labels=True).sample(0)
    words, numbers = (
        bv.diagnose(GaussianNB(), X, labels, loss="squared") for labels in (np.array(["a", "b"])[y], y)
    )
    assert 0.1 < words.error == numbers.error < 0.25


def test_a_model_without_a_dial_gets_the_learning_curve_alone():
    assert len(bv.diagnose(DummyRegressor(), *make_friedman1(50)).plot()) == 1


def test_too_few_rows():
    with pytest.raises(ValueError, match="at least 20"):
        bv.diagnose(DummyRegressor(), *make_friedman1(10))
