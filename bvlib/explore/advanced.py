"""The explorers of lessons 7 to 11."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache
from itertools import combinations, product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from scipy.special import expit
from sklearn.linear_model import Ridge
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import SplineTransformer
from sklearn.tree import DecisionTreeRegressor

from bvlib.decomposition import decompose, sweep
from bvlib.explore.explorer import Control, Explorer
from bvlib.explore.pieces import add_columns, curve_of, key, stage_columns, stage_fits, summary
from bvlib.plots.pictures import add_fits
from bvlib.plots.style import NOISE, ORANGE, TOTAL, TRUTH, VARIANCE, WINE, style, styles, tidy
from bvlib.polynomial import Polynomial
from bvlib.predictions import refit
from bvlib.problem import Problem
from bvlib.results import Sweep

# The model, its parameter, how to name a setting, and the settings from rigid to flexible.
DIALS: dict[str, tuple[Any, str, str, list[float]]] = {
    "k-NN": (KNeighborsRegressor(), "n_neighbors", "k =", [25, 18, 12, 8, 5, 3, 2, 1]),
    "tree": (DecisionTreeRegressor(), "max_depth", "depth", [1, 2, 3, 4, 5, 6, 7, 8]),
    "ridge": (
        make_pipeline(SplineTransformer(n_knots=18), Ridge(fit_intercept=False)),
        "ridge__alpha", "penalty", [3, 1.5, 0.8, 0.4, 0.2, 0.05, 0.01, 0.001],
    ),
}  # fmt: skip


def dials(problem: Problem) -> Explorer:
    """The number of neighbours, a tree's depth and a ridge penalty, each from rigid to flexible."""
    x, f, ylim = curve_of(problem, 161)
    steps = range(1, 9)

    @cache
    def swept(name: str) -> Sweep:
        model, parameter, _, values = DIALS[name]
        return sweep(model, problem, parameter, values)

    def stage(figure: Figure) -> Any:
        left, right = figure.subplots(1, 2)
        stage_fits(left, x, f, ylim)
        top = 1.05 * max(swept(name).column("total").max() for name in DIALS)
        tidy(
            right, xlabel="flexibility", ylabel="expected error", xlim=(0.7, 8.3), ylim=(0, top), xticks=steps
        )
        key(figure, ["truth", "fits", "average fit, bias²", "variance", "total"])
        return left, right

    @cache
    def fitted(name: str, step: int) -> np.ndarray:
        return refit(swept(name)[step - 1].model, replace(problem, test_points=x), 8)

    def draw(left: Axes, right: Axes, name: str, step: int) -> str:
        curve, (*_, word, values) = swept(name), DIALS[name]
        result = curve[step - 1]
        add_fits(left, x, fitted(name, step), np.interp(x, result.x[:, 0], result.mean_prediction))
        for part, label in (("bias2", "bias²"), ("variance", "variance"), ("total", "total")):
            right.plot(steps, curve.column(part), marker="o", markevery=[step - 1], **style(label))
        return f"{name}, {word} {values[step - 1]}: {summary(result)}."

    name, step = Control("model", list(DIALS), "k-NN"), Control("flexibility", steps, 4)
    return Explorer(stage, draw, name=name, step=step)


def learning_curves(problem: Problem) -> Explorer:
    """Expected training and test error of a polynomial on a grid, as the grid fills."""
    sizes = (12, 16, 24, 35, 50, 80, 120, 200)

    @cache
    def errors(degree: int, noise_sd: float) -> tuple[np.ndarray, np.ndarray]:
        model, grids = Polynomial(degree), [replace(problem, n=n, noise_sd=noise_sd) for n in sizes]
        at_inputs = [decompose(model, replace(grid, test_points=grid.fixed_inputs)) for grid in grids]
        test = np.array([decompose(model, grid).total for grid in grids])
        return test, np.array([each.total - 2 * each.variance for each in at_inputs])

    def stage(figure: Figure) -> Any:
        ax = figure.subplots()
        axes = {"xlim": (11, 210), "ylim": (0.003, 1), "xscale": "log", "yscale": "log"}
        tidy(ax, xlabel="training size", ylabel="expected squared error", **axes)
        key(figure, ["test error", "training error", "noise"])
        return [ax]

    def draw(ax: Axes, degree: int, noise_sd: float) -> str:
        (test, training), noise = errors(degree, noise_sd), noise_sd**2
        ax.plot(sizes, test, **style("test error"))
        ax.plot(sizes, training, **style("training error"))
        ax.plot(sizes, np.full(len(sizes), noise), **style("noise"))
        return (
            f"Degree {degree}, σ = {noise_sd:g}: from {sizes[0]} to {sizes[-1]} points the test error goes from "
            f"{test[0]:.3f} to {test[-1]:.3f}, and the training error from {training[0]:.3f} to {training[-1]:.3f}. "
            f"The noise is {noise:.2f}."
        )

    degree, noise = Control("degree", (0, 1, 3, 5, 7, 9), 7), Control("noise σ", (0.1, 0.3, 0.5), 0.3)
    return Explorer(stage, draw, degree=degree, noise_sd=noise)


def boundary(n: int = 150) -> Explorer:
    """The decision boundary of k-NN on one training set after another."""
    edge = lambda x: 0.5 + 0.25 * np.sin(2 * np.pi * x)
    problem = Problem(lambda X: expit(10 * (X[:, 1] - edge(X[:, 0]))), dims=2, n=n, labels=True)
    side = (np.arange(70) + 0.5) / 70
    grid = np.stack(np.meshgrid(side, side), axis=-1).reshape(-1, 2)
    chances = problem.truth(grid)
    colours, markers, samples = (WINE, ORANGE), "o^", range(1, 6)

    @cache
    def votes(sample: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """A training set, and the running count of class 1 among each pixel's neighbours."""
        X, y = problem.sample(sample)
        nearest = KNeighborsClassifier().fit(X, y).kneighbors(grid, n, return_distance=False)
        return X, y, y[nearest].cumsum(axis=1)

    def stage(figure: Figure) -> Any:
        ax = figure.subplots()
        tidy(ax, xlabel="first feature", ylabel="second feature", xlim=(0, 1), ylim=(0, 1))
        looks = {f"class {c}": {"color": colours[c], "marker": markers[c], "linestyle": ""} for c in (0, 1)}
        key(figure, ["truth: the best boundary", *looks], looks)
        return [ax]

    def draw(ax: Axes, k: int, sample: int) -> str:
        X, y, counts = votes(sample)
        predicted = 2 * counts[:, k - 1] > k
        edges, tints = np.linspace(0, 1, len(side) + 1), ListedColormap(["#ecd5e1", "#fcefd0"])
        ax.pcolormesh(edges, edges, predicted.reshape(len(side), -1), cmap=tints, vmin=0, vmax=1)
        ax.plot(side, edge(side), color=TRUTH, linewidth=2)
        for c in (0, 1):
            ax.plot(*X[y == c].T, markers[c], color=colours[c], markersize=4)
        error = np.where(predicted, chances[:, 0], chances[:, 1]).mean()
        bayes = chances.min(axis=1).mean()
        regions = [2 * votes(other)[2][:, k - 1] > k for other in samples]
        changed = np.mean([a != b for a, b in combinations(regions, 2)])
        return (
            f"k = {k}, training set {sample}: error rate {error:.3f}, against a Bayes error of {bayes:.3f}. "
            f"Between two of these sets, {changed:.0%} of the square changes class."
        )

    k = Control("neighbours k", (1, 3, 7, 15, 31, 61), 1)
    return Explorer(stage, draw, k=k, sample=Control("training set", samples, 1))


def double_descent(coef: np.ndarray, n: int, noise_sd: float) -> Explorer:
    """Ridge on the first p features of a linear truth with standard normal inputs."""
    penalties, rounds = (0, 0.1, 1, 3, 10, 30), 101
    widths = sorted({1, *range(5, len(coef) + 1, 5), n - 2, n, n + 2})

    @cache
    def fitted() -> tuple[np.ndarray, np.ndarray]:
        """Each fit's coefficients and test error, indexed [p, penalty, round]."""
        samples = Problem.gaussian(coef, n, noise_sd).sampler(np.random.default_rng(0))(rounds)
        X, y = samples.X[samples.rows], samples.y[samples.rows]
        fits = np.zeros((len(widths), len(penalties), rounds, len(coef)))
        for row, p in zip(fits, widths):
            U, d, Vt = np.linalg.svd(X[..., :p], full_matrices=False)
            shrunk = d / (d**2 + np.reshape(penalties, (-1, 1, 1))) * np.einsum("rnk,rn->rk", U, y)
            row[..., :p] = np.einsum("lrk,rkp->lrp", shrunk, Vt)
        return fits, ((fits - coef) ** 2).sum(axis=-1) + noise_sd**2

    def stage(figure: Figure) -> Any:
        left, right = figure.subplots(1, 2)
        stage_fits(left, np.arange(1, len(coef) + 1), coef, (-1.5, 1.5))
        left.set(xlabel="feature", ylabel="coefficient")
        right.axvline(n, color=NOISE, linewidth=1)
        axes = {"yscale": "log", "xlim": (0, len(coef) + 2), "ylim": (0.4, 60)}
        tidy(right, xlabel="features p", ylabel="median test error", **axes)
        key(figure, ["truth", "one fit", "test error"], {"one fit": {"color": VARIANCE}})
        return left, right

    def draw(left: Axes, right: Axes, p: int, penalty: float) -> str:
        (fits, errors), i, j = fitted(), widths.index(p), penalties.index(penalty)
        add_fits(left, np.arange(1, len(coef) + 1), fits[i, j, :1], None)
        right.plot(widths, np.median(errors[:, j], axis=1), marker="o", markevery=[i], **style("test"))
        low, middle, high = np.quantile(errors[i, j], [0.25, 0.5, 0.75])
        return (
            f"p = {p}, penalty {penalty:g}: the median test error of {rounds} fits is {middle:.2f}, "
            f"and the middle half lie between {low:.2f} and {high:.2f}."
        )

    p, penalty = Control("features p", widths, n), Control("penalty λ", penalties, 0)
    return Explorer(stage, draw, p=p, penalty=penalty)


def free_lunch(
    learners: Mapping[str, Callable[[np.ndarray], Any]], seen: np.ndarray, unseen: np.ndarray
) -> Explorer:
    """Each learner's error on unseen inputs, over the targets whose label changes only so often."""
    targets = np.array(list(product([0, 1], repeat=len(seen) + len(unseen))))
    changes = (np.diff(targets) != 0).sum(axis=1)
    errors = np.array(
        [[np.mean(learn(t[seen]) != t[unseen]) for t in targets] for learn in learners.values()]
    )

    def stage(figure: Figure) -> Any:
        left, right = figure.subplots(1, 2, width_ratios=(2, 3))
        left.bar(*np.unique(changes, return_counts=True), color="#dddddd")
        tidy(left, xlabel="changes of label", ylabel="truths", title="black: included")
        stage_columns(right, list(learners), ylabel="error rate, unseen", ylim=(0, 1))
        return left, right

    def draw(left: Axes, right: Axes, most: int) -> str:
        allowed = changes <= most
        left.vlines(range(most + 1), 0, np.bincount(changes[allowed]), color=TOTAL, linewidth=14)
        means = errors[:, allowed].mean(axis=1)
        add_columns(right, list(means), [look["color"] for look in styles(learners)])
        right.axhline(0.5, **style("noise"))
        scores = ", ".join(f"{name} {mean:.3f}" for name, mean in zip(learners, means))
        return f"Over the {allowed.sum():,} truths with at most {most} changes, the errors are: {scores}."

    return Explorer(stage, draw, most=Control("changes", range(changes.max() + 1), changes.max()))
