import numpy as np
from pytest import approx


def claims(L):
    L.says("0.245", L.bayes.mean())
    L.says("0.1", L.bayes.min())
    L.says("0.9", L.f(L.x).max())
    total = lambda parts: sum(map(np.mean, parts.values()))
    L.zero(((L.y - L.table) ** 2).mean(axis=1) - total(L.brier))
    L.zero(-np.log(np.where(L.y, L.table, 1 - L.table)).mean(axis=1) - total(L.log))
    assert min(part.min() for part in L.log.values()) >= 0
    errors = (L.votes != L.y).mean(axis=1)
    L.zero(errors - np.mean(L.bayes + abs(2 * L.f(L.x) - 1) * np.where(L.biased, 1 - L.v, L.v)))
    assert np.mean(L.biased + L.v + L.bayes) > errors.mean() + 0.03
    L.says("0.56", 0.6 * 0.8 + 0.4 * 0.2)  # the puzzle, counted directly
    L.says("60%", 0.6)
    L.held |= {"0.8", "0.6", "0.2"}
    biased, effect = L.rate.pointwise.bias2 > 0, L.rate.pointwise.variance_effect
    assert (
        (effect[biased] <= 0).all()
        and (effect[~biased] >= 0).all()
        and biased.mean() == approx(0.5, abs=0.06)
    )
    assert L.rate.variance == approx(0.25, abs=0.05) and L.rate.variance_effect < 0
    assert L.X.shape == (569, 30) and L.malignant.mean() < 0.5
    assert 100 < L.X[:, 3].mean() < 1000 and L.X[:, 4].mean() == approx(0.1, abs=0.01)
    training, validation = L.training.mean(axis=1), L.validation.mean(axis=1)
    assert (
        training[0] == 1
        and L.ks[validation.argmax()] <= 21
        and max(training[-1], validation[-1]) < validation[2] - 0.02
    )
    assert L.unscaled.mean(axis=1).max() < validation[2]
