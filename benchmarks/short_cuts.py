"""What does each short cut in `_engine/fits/` buy? A job is timed with it and without it, each in a fresh process.

python benchmarks/short_cuts.py [WORD ...]
"""

import sys
from collections.abc import Callable
from functools import partial

import numpy as np
from sklearn.datasets import load_breast_cancer, load_diabetes
from sklearn.ensemble import GradientBoostingRegressor, RandomForestRegressor
from sklearn.linear_model import Lasso, Ridge
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.tree import DecisionTreeRegressor
from timing import header, in_fresh_process, prepare, row, usual_seconds

from bvlib import Dataset, Polynomial, Problem, decompose, sweep
from bvlib._engine import fits
from bvlib._engine.fits import linear, neighbours, parallel, rescaled

WAVE = Problem(lambda x: np.sin(2 * np.pi * x), n=40, noise_sd=0.3)
DIABETES, CANCER = (
    Dataset(X[:300], y[:300], X[300:], y[300:], "bootstrap")
    for X, y in (load_diabetes(return_X_y=True), load_breast_cancer(return_X_y=True))
)


def unlist(*kinds: type) -> Callable[[], None]:
    return partial(setattr, fits, "SHORT_CUTS", [each for each in fits.SHORT_CUTS if each not in kinds])


def replace(owner: object, name: str, value: object) -> Callable[[], None]:
    return partial(setattr, owner, name, value)


scaled = partial(make_pipeline, StandardScaler())
degrees = partial(sweep, Polynomial(), WAVE, "degree", range(1, 16), 300)
ridge = partial(decompose, Ridge(), DIABETES, 200)
quadratic_ridge = partial(decompose, make_pipeline(PolynomialFeatures(), Ridge()), DIABETES, 200)
knn = partial(decompose, KNeighborsRegressor(), DIABETES, 200)
scaled_ridge = partial(decompose, scaled(Ridge()), DIABETES, 200)
scaled_knn = partial(decompose, scaled(KNeighborsRegressor()), DIABETES, 200)
forest = partial(decompose, RandomForestRegressor(), DIABETES, 20)
use_joblib = replace(
    parallel, "_with_helpers", lambda job, workers, eager: parallel._on_backend(job, workers)
)

# By name: a job that it serves, and how to turn it off.
SHORT_CUTS = {
    "Polynomials": (degrees, unlist(fits.Polynomials)),
    "Polynomials: knots": (partial(decompose, Polynomial(3), WAVE), replace(linear, "FEWEST_FOR_KNOTS", np.inf)),
    "Ridges": (ridge, unlist(fits.Ridges)),
    "Ridges: weighted products": (quadratic_ridge, replace(linear, "MOST_PRODUCTS", 0)),
    "Ridges: scaled sums": (scaled_ridge, replace(fits.Ridges, "can_scale", lambda *_: False)),
    "Neighbours": (knn, unlist(fits.Neighbours)),
    "Neighbours: one ranking": (knn, replace(fits.Neighbours, "_from_ranking", lambda *_: None)),
    "Neighbours: distances by products": (
        partial(decompose, scaled(KNeighborsClassifier()), CANCER, 200),
        replace(neighbours, "_by_products", lambda *_: None),
    ),
    "Steps": (scaled_ridge, unlist(fits.Steps)),
    "Steps: short lists": (scaled_knn, replace(rescaled, "MOST_VALUES", 0)),
    "Tree": (partial(decompose, DecisionTreeRegressor(), DIABETES, 200), unlist(fits.Tree, fits.Depths)),
    "Depths": (partial(sweep, DecisionTreeRegressor(), DIABETES, "max_depth", range(1, 11), 100), unlist(fits.Depths)),
    "Forest": (forest, unlist(fits.Forest)),
    "SharedEnsemble": (
        partial(sweep, GradientBoostingRegressor(), DIABETES, "n_estimators", (1, 2, 5, 10, 20, 50), 20),
        unlist(fits.SharedEnsemble),
    ),
    "the pool, for a lasso": (partial(decompose, Lasso(0.1), DIABETES, 200), use_joblib),
    "the pool, for gradient boosting": (partial(decompose, GradientBoostingRegressor(), DIABETES, 30), use_joblib),
}  # fmt: skip


def measure(name: str, without: bool) -> float:
    job, turn_off = SHORT_CUTS[name]
    if without:
        turn_off()
    return usual_seconds(job)


if __name__ == "__main__":
    prepare("scikit-learn", "joblib")
    header("short cut", "without (s)", "with (s)", "ratio")
    for name in SHORT_CUTS:
        if any(word in name for word in sys.argv[1:] or [""]):
            without, ours = (in_fresh_process("short_cuts", name, off) for off in (True, False))
            row(name, f"{without:.3g}", f"{ours:.3g}", f"{without / ours:.1f}×")
