from dataclasses import replace

import numpy as np
from pytest import approx

import bvlib as bv


def claims(L):
    spread = L.fits["degree 15"].var(axis=0)
    assert min(L.x[spread.argmax()], 1 - L.x[spread.argmax()]) < 0.05
    assert (L.bias2, L.variance) == approx((L.curve[2].bias2, L.curve[2].variance), rel=1e-4)
    assert L.curve.best == 3 and (np.diff(L.curve.column("variance")) > 0).all()
    L.says("0.1058", L.curve[2].total)
    L.says("0.1060", L.curve[4].total)
    L.says("0.199", L.curve[0].bias2)
    assert L.curve[1].bias2 == approx(L.curve[0].bias2)
    assert L.sine_bias2 < 1e-20 and L.sine_variance < L.curve[0].variance
    L.says("0.057", L.curve[14].variance)
    L.says("0.048", 0.09 * np.mean((L.H**2).sum(axis=1)))
    L.says("0.042", L.training[-1])
    noisy = L.f(L.x_train) + np.random.default_rng(L.SEED).normal(0, 0.3, (4000, 30))
    L.zero(((noisy - noisy @ L.H.T) ** 2).mean(axis=1) - L.training[-1])
    assert L.training.argmin() == 14
    assert (
        L.rescue[4].n == 100
        and L.rescue[4].total < L.curve[2].total
        and L.rescue.column("bias2").max() < 1e-3
    )
    L.says("1.8", L.twenty[0].variance)
    L.says("0.018", L.twenty[1].variance)
    L.says("0.09", L.twenty[1].noise)
    for change in ({"noise_sd": 0.1}, {"n": 100}):  # the explorer's questions
        assert bv.sweep(bv.Polynomial(), replace(L.problem, **change), "degree", range(1, 16)).best > 3
    assert np.linalg.cond(L.powers) > 1e14 and np.linalg.cond(L.legendre) < 10
    assert min(L.estimates) > 1e6 and max(L.estimates) > 30 * min(L.estimates)
    assert L.wild[-1].variance == np.inf and [r.reliable for r in L.wild][2:] == [False] * 3
    L.says("0.011", L.curve[2].variance)
    L.about("0.017", L.wild[1].variance)
