import numpy as np
from pytest import approx


def claims(L):
    assert L.beta @ L.beta == approx(1)
    L.says("40%", L.beta[:5] @ L.beta[:5])
    assert L.medians[80] < L.medians[5] < L.medians[40] / 10
    for p, errors in zip(L.tried[L.safe], L.errors[L.safe]):
        L.zero(errors - L.total[p - 1])
    assert (
        L.total[:39].argmin() == 4
        and L.total.argmin() == 79
        and list(L.ps[np.isinf(L.total)]) == [39, 40, 41]
    )
    L.says("0.73", L.total[4])
    L.says("0.58", L.total[79])
    assert L.smallest[40] < 0.2 < 1.5 < min(L.smallest[20], L.smallest[80])
    assert L.widths[L.bare.argmax()] == 60 and L.bare.max() > 10 * L.bare[-1]
    assert L.penalised.argmax() == 0 and L.penalised[L.widths >= 60].max() < L.bare[L.widths >= 60].min()
    assert L.fixed_bias2 + L.fixed_variance == approx(L.redrawn.bias2 + L.redrawn.variance, rel=0.04)
    assert L.fixed_bias2 == approx(2 * L.redrawn.bias2, rel=0.04) and L.fixed_variance < L.fixed_bias2 / 10
    L.says("0.42", L.totals[60])
    L.says("1.62", L.totals[77])
    assert L.totals[80] == np.inf
    assert L.descended == approx(np.linalg.pinv(L.inputs) @ L.targets)
    assert (np.diff(L.cured.column("total")) < 0).all() and L.bare[L.widths == 12] < min(L.bare[-1], 1)
