import numpy as np
from pytest import approx

import bvlib as bv


def claims(L):
    constant, line = L.results.values()
    for text, value in {
        "0.5": constant.bias2,
        "0.25": constant.variance,
        "0.75": constant.total,
        "1.88": line.total,
    }.items():
        L.says(text, value)
    L.says("0.2067", L.bias2)
    L.says("1.6763", L.variance)
    assert (L.bias2, L.variance) == approx((line.bias2, line.variance), abs=1e-9)
    L.says("0.21", L.bias2)
    L.says("1.69", L.variance, within=1.5)  # the textbook's figure: close, and not exact
    assert list(L.line.column("total") < L.constant.column("total")) == [False, False, True, True]
    L.says("0.41", L.line[3].total)
    L.says("0.60", L.constant[3].total)
    L.says("0.6", L.constant[3].total)
    L.says("0.776", L.E(L.a))
    L.says("0.955", L.best_slope)
    L.says("0.196", L.best_error)
    assert L.best_slope == approx(3 / np.pi) and abs(L.a).max() <= np.pi
    assert L.line.column("bias2").min() > L.best_error and np.ptp(L.line.column("bias2")) > 0.005
    L.says("0.271", L.origin.bias2)
    L.says("0.237", L.origin.variance)
    assert L.origin.bias2 < constant.bias2 and L.origin.variance < constant.variance
    steps = np.diff(list(L.refined.values()))
    assert steps == approx(steps[-1], rel=0.03) and steps[-1] > 4
    assert L.noisy_line.total == np.inf
    assert L.noisy_line.typical == approx(bv.decompose(L.H1, L.problem, 4000).typical, rel=0.5)
    L.says("0.765", bv.decompose(L.H0, L.noisy).total)
