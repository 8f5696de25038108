import numpy as np
from pytest import approx


def claims(L):
    assert L.neighbours.column("variance") == approx(0.09 / np.arange(1, 21)) and 3 < L.neighbours.best < 9
    assert (np.diff(L.denser.column("bias2")) < 0).all() and L.denser[0].bias2 > 100 * L.denser[2].bias2
    assert L.grown[0].bias2 > 10 * L.grown[1].bias2 and L.grown.column("variance") == approx(0.09, rel=0.08)
    dials = {
        L.kernel_matrix: (0.01, 0.04, 0.16),
        L.stopping_matrix: (125, 25, 5),
        L.dropout_matrix: (0.02, 0.1, 0.5),
    }
    for matrix, values in dials.items():
        bias2, variance = np.transpose([L.parts(matrix(value)) for value in values])
        assert (np.diff(bias2) > 0).all() and (np.diff(variance) < 0).all()
    assert L.eta * L.d.max() ** 2 < 1
    assert L.depths[2].bias2 < L.depths[1].bias2 and L.depths[2].variance < L.depths[1].variance
    assert L.Phi.shape == (40, 20)
    assert L.ridge_matrix(1) == approx(L.Phi @ np.linalg.solve(L.Phi.T @ L.Phi + np.eye(20), L.Phi.T))
    crossings = (np.diff(np.sign(L.U), axis=0) != 0).sum(axis=0)  # the hard patterns are the wiggly ones
    assert crossings[-5:].min() > crossings[:5].max()
    assert (np.diff(L.ridge.column("variance")) < 0).all() and 0.01 < L.ridge.best < 1
    assert L.best["lasso, 3 matter"].total < L.best["ridge, 3 matter"].total
    assert L.best["ridge, all matter"].total < L.best["lasso, all matter"].total
    assert L.Phi @ L.beta == approx(L.stopping_matrix(25) @ L.y)
    L.zero(L.losses - L.penalised)
    assert np.trace(L.knn_matrix(5)) == approx(40 / 5)
    for df, error in L.paths.values():
        assert 7 <= df[error.argmin()] <= 15 and 0 < error.argmin() < len(df) - 1
    at_five = {name: np.interp(5, *path[:, path[0].argsort()]) for name, path in L.paths.items()}
    assert at_five["kernel"] < at_five["ridge"]
    assert L.cp == approx(L.test, rel=0.025) and (np.diff(L.training) > 0).all()
    assert L.followed.mean() > 8
    assert (
        L.depths.best == 3 and L.depths[3].bias2 < 0.003 and L.depths[-1].variance == approx(0.09, rel=0.05)
    )
    assert L.ridge.values[12] == 1 and L.ridge[12].variance < L.neighbours[4].variance < L.depths[1].variance
