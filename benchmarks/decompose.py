"""bvlib against mlxtend and a plain loop, for the same number of fits.

    python benchmarks/decompose.py [--scale 1 10] [--only WORD]

Scale 10 is ten times the rounds. Pipelines also run on ten times the rows, and on data with ties.
Each job runs in a fresh process, so starting workers is counted.
"""

import argparse
import warnings
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np
from mlxtend.evaluate import bias_variance_decomp
from sklearn.base import clone, is_classifier
from sklearn.datasets import load_breast_cancer, load_diabetes, load_digits
from sklearn.ensemble import GradientBoostingRegressor, RandomForestRegressor
from sklearn.linear_model import Lasso, LinearRegression, Ridge
from sklearn.model_selection import RepeatedKFold, learning_curve, train_test_split, validation_curve
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeRegressor
from timing import header, in_fresh_process, prepare, row, usual_seconds

from bvlib import Dataset, Polynomial, Problem, diagnose, sweep
from bvlib.diagnosis import DIALS

WAVE = Problem(lambda x: np.sin(2 * np.pi * x), n=40, noise_sd=0.3)
DEGREES = range(1, 16)
KS = (1, 2, 3, 5, 8, 12, 17, 23, 30, 40)
PLAIN, ROWS, TIES = "as it is", "ten times the rows", "ties"
Run = Callable[[int], object]  # given the number of rounds


def split(load: Callable[..., Any]) -> tuple[np.ndarray, ...]:
    X, X_test, y, y_test = train_test_split(*load(return_X_y=True), test_size=0.3, random_state=0)
    return X, y, X_test, y_test


def mlxtend(model: Any, data: tuple[np.ndarray, ...], parameter: str, values: Iterable[Any]) -> Run:
    models = [clone(model).set_params(**{parameter: value}) for value in values]
    loss = "0-1_loss" if is_classifier(model) else "mse"
    return lambda rounds: [bias_variance_decomp(each, *data, loss, rounds, 0) for each in models]


def ours(model: Any, data: tuple[np.ndarray, ...], parameter: str, values: Iterable[Any]) -> Run:
    return lambda rounds: sweep(model, Dataset(*data, "bootstrap"), parameter, values, rounds)


def both(model: Any, load: Callable[..., Any], parameter: str, values: Iterable[Any]) -> tuple[Run, Run]:
    return mlxtend(model, split(load), parameter, values), ours(model, split(load), parameter, values)


def polyfit_loop(rounds: int) -> None:
    rng, x_test = np.random.default_rng(0), np.linspace(0, 1, 200)
    fits = np.empty((len(DEGREES), rounds, len(x_test)))
    for r in range(rounds):
        x = rng.random(40)
        y = WAVE.f(x) + rng.normal(0, 0.3, 40)
        for degree in DEGREES:
            fits[degree - 1, r] = np.polyval(np.polyfit(x, y, degree), x_test)
    np.mean((fits.mean(axis=1) - WAVE.f(x_test)) ** 2, axis=1), fits.var(axis=1).mean(axis=1)


def shaped(load: Callable[..., Any], shape: str) -> Callable[..., Any]:
    """The data as it is; repeated ten times with a little noise; or with each feature cut to three levels."""
    X, y = load(return_X_y=True)
    if shape == ROWS:
        X, y = (
            np.tile(X, (10, 1))
            + 0.3 * X.std(axis=0) * np.random.default_rng(0).normal(size=(10 * len(X), X.shape[1])),
            np.tile(y, 10),
        )
    elif shape == TIES:
        X = np.clip(np.round(StandardScaler().fit_transform(X)), -1, 1)
    return lambda return_X_y: (X, y)


def two_curves(model: Any, load: Callable[..., Any], parameter: str, values: Any) -> tuple[Run, Run]:
    """scikit-learn's learning and validation curves, and `diagnose`, on as many splits and sizes."""
    X, y = load(return_X_y=True)
    options = {"cv": RepeatedKFold(n_repeats=4, random_state=0), "scoring": "neg_mean_squared_error"}

    def theirs(_: int) -> None:
        learning_curve(model, X, y, train_sizes=[1 / 8, 1 / 4, 1 / 2, 3 / 4, 1], **options)
        validation_curve(model, X, y, param_name=parameter, param_range=values, **options)

    return theirs, lambda _: diagnose(model, X, y, parameter, values)


def pipelines(shape: str) -> dict[str, tuple[str, int, Run, Run]]:
    diabetes, cancer = shaped(load_diabetes, shape), shaped(load_breast_cancer, shape)
    three = lambda return_X_y: (diabetes(True)[0][:, [2, 3, 8]], diabetes(True)[1])
    after = lambda step, model: Pipeline([("step", step), ("model", model)])
    ridge, knn = after(StandardScaler(), Ridge()), after(StandardScaler(), KNeighborsRegressor())
    few = 20 if shape == ROWS else 100
    found = {
        "a scaler, then ridge": ("20", 200, *both(ridge, diabetes, "model__alpha", [1.0])),
        "a scaler, then least squares": ("20", 200, *both(after(StandardScaler(), LinearRegression()), diabetes, "model__tol", [1e-6])),
        "quadratic features of 10, then ridge": ("20", 200, *both(after(PolynomialFeatures(), Ridge()), diabetes, "model__alpha", [1.0])),
        "quadratic features of 3, then least squares": ("20", 200, *both(after(PolynomialFeatures(), LinearRegression()), three, "model__tol", [1e-6])),
        "a scaler, then k-NN": ("4", 2 * few, *both(knn, diabetes, "model__n_neighbors", [5])),
        "a scaler, then a k-NN classifier": ("4", 2 * few, *both(after(StandardScaler(), KNeighborsClassifier()), cancer, "model__n_neighbors", [5])),
        "a scaler, then ten values of k": ("20", few // 2, *both(knn, diabetes, "model__n_neighbors", KS)),
        "ten depths of a tree": ("5", few, *both(DecisionTreeRegressor(), diabetes, "max_depth", range(1, 11))),
        "diagnose, a scaler then ridge": ("10", 20, *two_curves(ridge, diabetes, "model__alpha", DIALS["alpha"])),
        "diagnose, a scaler then k-NN": ("10", 20, *two_curves(knn, diabetes, "model__n_neighbors", DIALS["n_neighbors"])),
    }  # fmt: skip
    return {f"{name} [{shape}]": job for name, job in found.items()}


def jobs() -> dict[str, tuple[str, int, Run, Run]]:
    """By name: the target, the rounds, their way and ours."""
    x = np.linspace(0, 1, 200)[:, None]
    sample = (*WAVE.sample(0), x, WAVE.f(x[:, 0]))
    pipeline = make_pipeline(PolynomialFeatures(), LinearRegression())
    forest = RandomForestRegressor()
    return {
        "degrees 1 to 15, n = 40, against a loop of np.polyfit": (
            "20", 300, polyfit_loop, lambda rounds: sweep(Polynomial(), WAVE, "degree", DEGREES, rounds),
        ),
        "degrees 1 to 15, n = 40, against a pipeline": (
            "300", 300, mlxtend(pipeline, sample, "polynomialfeatures__degree", DEGREES),
            ours(Polynomial(), sample, "degree", DEGREES),
        ),
        "ridge, diabetes": ("25", 200, *both(Ridge(), load_diabetes, "alpha", [1.0])),
        "k-NN, ten values of k, diabetes": ("20", 200, *both(KNeighborsRegressor(), load_diabetes, "n_neighbors", KS)),
        "one tree, diabetes": ("2", 200, *both(DecisionTreeRegressor(), load_diabetes, "max_depth", [None])),
        "a forest of 100, diabetes": ("2", 20, *both(forest, load_diabetes, "n_estimators", [100])),
        "forests of 1, 2, 5, 10, 20, 50": ("3", 20, *both(forest, load_diabetes, "n_estimators", (1, 2, 5, 10, 20, 50))),
        "other: gradient boosting, diabetes": ("1.7", 150, *both(GradientBoostingRegressor(), load_diabetes, "max_depth", [3])),
        "other: SVC, digits": ("1.7", 300, *both(SVC(), load_digits, "C", [1.0])),
        "other: lasso, diabetes": ("1", 200, *both(Lasso(), load_diabetes, "alpha", [0.1])),
        "other: naive Bayes, breast cancer": ("1", 200, *both(GaussianNB(), load_breast_cancer, "priors", [None])),
    } | pipelines(PLAIN) | pipelines(ROWS) | pipelines(TIES)  # fmt: skip


def measure(name: str, scale: int) -> list[float]:
    warnings.simplefilter("ignore")
    _, rounds, *ways = jobs()[name]
    return [usual_seconds(partial(way, rounds * scale)) for way in ways]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=int, nargs="+", default=[1, 10])
    parser.add_argument("--only", nargs="+", default=[""])
    args = parser.parse_args()
    prepare("scikit-learn", "numpy", "mlxtend")
    header("work", "rounds", "theirs (s)", "bvlib (s)", "ratio", "target")
    for scale in args.scale:
        for name, (target, rounds, *_) in jobs().items():
            if any(word in name for word in args.only) and (scale == 1 or "[" not in name):
                theirs, mine = in_fresh_process("decompose", name, scale)
                row(
                    name,
                    rounds * scale,
                    f"{theirs:.3g}",
                    f"{mine:.3g}",
                    f"{theirs / mine:.3g}×",
                    f"{target}×",
                )
