"""docs/contributing.md leads to files that exist, and its recipe for a loss works."""

import re

import numpy as np
import pytest
from pytest import approx
from sklearn.datasets import load_iris
from sklearn.linear_model import Ridge
from sklearn.naive_bayes import GaussianNB
from support import ROOT

import bvlib as bv
from bvlib.losses import LOSSES, Loss


def test_every_file_that_it_names_exists():
    page = (ROOT / "docs/contributing.md").read_text("utf-8")
    named = set(re.findall(r"`([\w/]+\.(?:pyi?|html))`", page)) - {"tests/lessons/claims/NN.py"}
    folders = ("bvlib", "tests", "benchmarks")
    paths = [path.as_posix() for folder in folders for path in (ROOT / folder).rglob("*.*")]
    assert len(named) > 50
    assert [name for name in named if not any(path.endswith(f"/{name}") for path in paths)] == []


class TripleBrier(Loss):
    name, title, on_halves = "triple", "three times the Brier score", ""

    def excess(self, code, truth):
        return 3 * LOSSES["squared"].excess(code, truth)

    def noise(self, chances):
        return 3 * LOSSES["squared"].noise(chances)


def test_a_new_loss_needs_only_its_class(monkeypatch):
    monkeypatch.setitem(LOSSES, "triple", TripleBrier())
    X, y = load_iris(return_X_y=True)
    data = bv.Dataset(X[::2], y[::2], X[1::2], y[1::2])
    chances = np.random.default_rng(0).random((8, 4))
    for measure in (
        lambda loss: bv.decompose(GaussianNB(), data, 20, loss=loss),
        lambda loss: bv.decompose_predictions(np.stack([1 - chances, chances], -1), [0, 1, 1, 0], loss=loss),
    ):
        new, brier = measure("triple"), measure("squared")
        assert (new.total, new.variance) == approx((3 * brier.total, 3 * brier.variance))
    with pytest.raises(ValueError, match="needs a classifier"):
        bv.decompose(Ridge(), bv.Problem(np.sin, design="grid"), loss="triple")
