"""How often does value ± 1.96 standard errors cover the truth, among results marked reliable?

    python benchmarks/coverage_of_errors.py [--seeds 1000]

The truths are closed forms, quadrature, or independent runs of a million training sets.
"""

import argparse
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from scipy.special import entr
from scipy.stats import binom
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from timing import header, row

import bvlib as bv

wave = lambda x: np.sin(2 * np.pi * x)
FIRST = 10_000  # the standard errors were calibrated on the seeds below 1,000
GRID = bv.Problem(wave, n=30, noise_sd=0.3, design="grid")
COIN = bv.Problem(lambda x: 0.6, n=61, labels=True, design="grid", test_points=[0.013, 0.5013, 0.987])


def exact(model: Any, problem: bv.Problem) -> tuple[float, float]:
    result = bv.decompose(model, problem)
    return result.bias2, result.variance


def coin_under_log_loss(k: int) -> tuple[float, float]:
    """k-NN's probability is a binomial share."""
    share, chance = np.arange(1, k) / k, binom.pmf(np.arange(1, k), k, 0.6)
    logs = np.array([chance @ np.log(1 - share), chance @ np.log(share)])
    variance = -np.log(np.exp(logs).sum())
    return -logs @ [0.4, 0.6] - entr([0.4, 0.6]).sum() - variance, variance


# name: model, problem, rounds, loss, (bias², variance)
PROBLEMS = {
    "line, random inputs, n = 20": (bv.Polynomial(1), bv.Problem(wave, n=20, noise_sd=0.3), 500, None, (0.196363, 0.03494)),
    "cubic, random inputs, n = 30": (bv.Polynomial(3), bv.Problem(wave, n=30, noise_sd=0.3), 500, None, (0.0044989, 0.01681)),
    "cubic, grid": (bv.Polynomial(3), GRID, 200, None, (0.004768655, 0.011001916)),
    "quintic, grid": (bv.Polynomial(5), GRID, 200, None, (2.2054407e-05, 0.016007552)),
    "line through two points": (bv.Polynomial(1), bv.Problem(lambda x: wave(x / 2), (-1, 1), 2), 500, None, (0.20671684, 1.6762824)),
    "ridge, grid": (Ridge(1.0), GRID, 200, None, exact(Ridge(1.0), GRID)),
    "5-NN, grid": (KNeighborsRegressor(5), GRID, 100, None, exact(KNeighborsRegressor(5), GRID)),
    "least squares, 5 normal inputs": (LinearRegression(fit_intercept=False), bv.Problem.gaussian(np.ones(5), 30, 1), 200, None, (0, 5 / 24)),
    "9-NN, 0-1 loss": (KNeighborsClassifier(9), COIN, 200, "zero_one", (0, binom.cdf(4, 9, 0.6))),
    "19-NN, Brier score": (KNeighborsClassifier(19), COIN, 200, "squared", (0, 0.24 / 19)),
    "41-NN, log loss": (KNeighborsClassifier(41), COIN, 200, "log", coin_under_log_loss(41)),
}  # fmt: skip


def covered(name: str, seeds: range) -> list[list[bool]]:
    model, problem, rounds, loss, (bias2, variance) = PROBLEMS[name]
    found = []
    for seed in seeds:
        result = bv.decompose(model, problem, rounds, seed=seed, loss=loss)
        effect = 0.2 * variance if loss == "zero_one" else variance
        truth = {"bias2": bias2, "variance": variance, "total": bias2 + effect + result.noise}
        if result.reliable:
            found.append(
                [
                    abs(getattr(result, p) - v) <= 1.96 * getattr(result.stderr, p) + 1e-12
                    for p, v in truth.items()
                ]
            )
    return found


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=1000)
    seeds = parser.parse_args().seeds
    header("problem", "rounds", "marked reliable", "bias²", "variance", "total")
    for name, (_, _, rounds, _, (bias2, _)) in PROBLEMS.items():
        found = sum(
            Parallel(-1)(delayed(covered)(name, range(FIRST + i, FIRST + seeds, 2)) for i in range(2)), []
        )
        rates = [f"{rate:.1%}" for rate in np.mean(found, axis=0)]
        row(name, rounds, len(found), rates[0] + f" (truth {bias2:.1g})" * bool(bias2 < 1e-4), *rates[1:])
