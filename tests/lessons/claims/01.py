import numpy as np
from pytest import approx


def claims(L):
    residual = {d: np.mean((L.f_hat[d](L.x_train) - L.y_train) ** 2) for d in L.f_hat}
    assert min(residual, key=residual.get) == 10
    line, parabola, wiggly = L.exact
    assert line.variance < parabola.variance < wiggly.variance and line.noise == 4
    for degree, exact in zip((1, 2, 10), L.exact):
        assert L.at_5[degree].var() == approx(exact.variance, rel=0.13)
        L.zero(L.at_5[degree] - exact.mean_prediction[0])
    assert max(parabola.bias2, wiggly.bias2) < 1e-20
    L.says("−2.67", line.mean_prediction[0] - L.f(5))
    L.says("7.14", line.bias2)
    left, middle, right = L.best_line(L.places) - L.f(L.places)
    assert (left, right) == approx((5, 5), abs=0.01)
    L.says("2.5", -middle)
    for (degree, n), title in L.boards.items():
        darts = L.darts(degree, n)
        assert (np.hypot(*darts.mean(axis=0)) > 2) == ("high bias" in title)
        assert (darts.var(axis=0).sum() > 1) == ("high variance" in title)
    assert (np.diff(L.training[:3]) < 0).all() and L.training[10] < L.training[3] < 4 < L.training[1]
    assert L.test[2] < L.test.min() + 0.2 < L.test[10] and L.test.min() > 4
    assert L.outside[2].variance > 1000 * wiggly.variance and L.outside[2].bias2 < 1e-15
    assert L.outside[0].total < L.outside[2].total / 100
