import numpy as np
from pytest import approx


def claims(L):
    L.about("0.015", L.tree.variance)
    L.says("63%", L.distinct.mean(), within=1)
    assert L.measured == approx(L.formula, rel=0.06)
    L.says("0.4", L.split.rho)
    L.about("0.008", L.split.floor)
    L.says("0.02", L.split.member_variance)
    assert L.split.variance_at(50) > L.tree.variance / 2 and L.split.member_variance > L.tree.variance
    L.about("0.0001", L.tree.bias2)
    L.says("0.0004", L.split.ensemble.bias2, within=1.5)
    one, bagged, x = L.tree.pointwise, L.split.ensemble.pointwise, L.tree.x[:, 0]
    assert one.variance[x < -3].mean() == approx(0.01, rel=0.1) and 2.3 < x[one.variance.argmax()] < 3.3
    assert (bagged.variance < one.variance).mean() > 0.95 and abs(x[bagged.bias2.argmax()] - 2) < 0.4
    assert 0.2 + 0.8 / 10 < 0.4 + 0.6 / 100  # the explorer's question
    for part in ("rho", "floor"):
        assert (np.diff([getattr(forest, part) for forest in L.forests.values()]) < 0).all()
    for part in ("bias2", "total"):
        assert (np.diff([getattr(forest.ensemble, part) for forest in L.forests.values()]) > 0).all()
    assert L.forests[3].ensemble.variance < L.forests[10].ensemble.variance
    assert (np.diff(L.boosted.column("bias2")) < 0).all() and L.boosted.column("variance").max() < 0.02
    assert L.bagged.bias2 == approx(L.plain.bias2, rel=0.01) and L.plain.bias2 > L.plain.total / 2
    assert L.plain.variance < L.bagged.variance < 1.4 * L.plain.variance
