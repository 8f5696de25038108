import numpy as np
from pytest import approx

import bvlib as bv


def claims(L):
    for text, divisor in (("312.5", 4), ("225", 5), ("208.3", 6)):
        L.says(text, L.exact[divisor].mse)
        L.zero((L.S / divisor - 25) ** 2 - L.exact[divisor].mse)
    assert L.exact[6].bias == approx(-25 / 3) and np.median(L.S / 4) < 25
    assert bv.variance_estimator_error(5, 12, 25).mse == approx(312.5)  # the explorer's question
    L.says("1.7", L.mu[L.risk["c = 0.5"] <= 1].max())
    L.says("0.212", L.c)
    L.says("0.265", L.grand)
    L.says("0.075", ((L.early - L.later) ** 2).sum())
    L.says("0.021", ((L.shrunk - L.later) ** 2).sum())
    L.says("0.40", L.early[0])
    L.says("0.16", L.early[-1])
    assert (abs(L.shrunk - L.later) < abs(L.early - L.later)).sum() == 16
    rng = np.random.default_rng(L.SEED)
    for spread in (0, 1, 3):  # James and Stein win whatever the means
        means = spread * np.linspace(-1, 1, 18)
        z = rng.normal(means, 1, (5000, 18))
        d = z - z.mean(axis=1, keepdims=True)
        assert (((z - 15 * d / (d**2).sum(axis=1, keepdims=True)) - means) ** 2).sum(axis=1).mean() < 17
    best = {name: L.divisors[values.argmin()] for name, values in L.mse.items()}
    assert (best["uniform"], best["normal"]) == approx((5, 6), abs=0.05)
    L.says("8.4", best["Laplace"])
    L.says("10.8", best["exponential"])
    L.zero((5 * L.skewed.var(axis=1) / 10.8 - 25) ** 2 - L.mse["exponential"].min())
    L.zero(L.skewed.var(axis=1, ddof=1) - 25)
