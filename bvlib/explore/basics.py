"""The explorers of lessons 1 to 6."""

from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.stats import chi2, norm

from bvlib.decomposition import decompose
from bvlib.estimation import variance_estimator_error
from bvlib.explore.explorer import Control, Explorer
from bvlib.explore.pieces import add_columns, curve_of, key, stage_fits, stage_fits_and_parts, summary
from bvlib.plots.pictures import add_board, add_darts, add_fits
from bvlib.plots.style import BIAS, FONT, LEGEND, NOISE, ORANGE, TOTAL, VARIANCE, WINE, style, tidy
from bvlib.polynomial import Polynomial
from bvlib.predictions import refit
from bvlib.problem import Problem
from bvlib.results import Decomposition


def dartboard(problem: Problem, at: tuple[float, float] = (5, 9)) -> Explorer:
    """Polynomial fits, and their errors at two inputs as darts."""
    x, f, ylim = curve_of(problem, margin=0.35)
    aim = problem.truth(np.array(at, float)[:, None])[:, 0]

    def stage(figure: Figure) -> Any:
        left, right = figure.subplots(1, 2, width_ratios=(3, 2))
        stage_fits(left, x, f, ylim)
        left.vlines(at, *ylim, color="#cccccc", linewidth=1)
        add_board(right, 3 * problem.noise_sd)
        right.set(xlabel=f"error at x = {at[0]}", ylabel=f"error at x = {at[1]}")
        key(figure, ["truth", "fits", "average fit"])
        return left, right

    def draw(left: Axes, right: Axes, degree: int, n: int) -> str:
        if n <= degree:
            return f"Degree {degree} needs at least {degree + 1} points."
        fits = refit(Polynomial(degree), replace(problem, n=n, test_points=np.r_[x, at]), 400)
        darts = fits[:, -2:] - aim
        add_fits(left, x, fits[:, :-2], fits[:, :-2].mean(axis=0), shown=20)
        add_darts(right, darts)
        return (
            f"Degree {degree}, {n} points: the darts centre {np.hypot(*darts.mean(axis=0)):.1f} from the "
            f"bullseye, and scatter by {darts.var(axis=0).sum() ** 0.5:.1f} around their own centre."
        )

    degree, n = Control("degree", (0, 1, 2, 3, 5, 7, 10), 1), Control("points", (6, 15, 30, 100, 300), 30)
    return Explorer(stage, draw, degree=degree, n=n)


def pointwise(problem: Problem) -> Explorer:
    """The decomposition at one input, which the reader moves."""
    x, _, ylim = curve_of(problem)
    on_curve = replace(problem, test_points=x)

    @cache
    def fitted(degree: int) -> tuple[np.ndarray, Decomposition]:
        return refit(Polynomial(degree), on_curve, 20), decompose(Polynomial(degree), on_curve)

    def stage(figure: Figure) -> Any:
        return stage_fits_and_parts(figure, problem, ylim=(0, 1.1 * fitted(1)[1].pointwise.total.max()))

    def draw(left: Axes, right: Axes, degree: int, at: float) -> str:
        fits, result = fitted(degree)
        i, here = np.abs(x - at).argmin(), result.pointwise
        add_fits(left, x, fits, result.mean_prediction)
        left.plot([at, at], ylim, color=TOTAL, linewidth=1, clip_on=False)
        heights = [here.bias2[i], here.variance[i], here.noise[i], here.total[i]]
        add_columns(right, heights)
        return "Degree {} at x = {:g}: bias² {:.3f} + variance {:.3f} + noise {:.3f} = {:.3f}.".format(
            degree, at, *heights
        )

    places = [round(float(place), 6) for place in x[::10]]
    return Explorer(stage, draw, at=Control("x", places, places[2]), degree=Control("degree", (1, 3, 9), 1))


def polynomials(problem: Problem) -> Explorer:
    """Fits, their mean and the parts of the error, by degree, training size and noise."""
    x, _, _ = curve_of(problem)
    stage = partial(stage_fits_and_parts, problem=problem, yscale="log", ylim=(1e-4, 10))

    def draw(left: Axes, right: Axes, degree: int, n: int, noise_sd: float) -> str:
        model, chosen = Polynomial(degree), replace(problem, n=n, noise_sd=noise_sd)
        result = decompose(model, chosen)
        mean = np.interp(x, result.x[:, 0], result.mean_prediction)
        add_fits(left, x, refit(model, replace(chosen, test_points=x), 20), mean)
        add_columns(right, [result.bias2, result.variance, result.noise, result.total])
        return f"Degree {degree}, n = {n}, σ = {noise_sd:g}: {summary(result)}."

    return Explorer(
        stage,
        draw,
        degree=Control("degree", (1, 2, 3, 5, 7, 10, 12, 15), 3),
        n=Control("points", (20, 30, 100), 20),
        noise_sd=Control("noise σ", (0.1, 0.3, 0.6), 0.3),
    )


def divisor(n: int = 5, variance: float = 25) -> Explorer:
    """The sum of squares of n normal values, divided by a number that the reader chooses."""
    estimates, divisors = np.linspace(0, 3.2 * variance, 200), np.linspace(n - 2, n + 9, 100)
    density = lambda d: chi2.pdf(estimates * d / variance, n - 1) * d / variance

    def stage(figure: Figure) -> Any:
        left, right = figure.subplots(1, 2)
        left.axvline(variance, **style("truth"))
        top = 1.05 * density(n + 9).max()
        tidy(left, xlabel="estimate", ylabel="density", xlim=(0, estimates[-1]), ylim=(0, top))
        errors = [variance_estimator_error(n, d, variance) for d in divisors]
        for label, name in (("bias²", "bias2"), ("variance", "variance"), ("MSE", "mse")):
            right.plot(divisors, [getattr(error, name) for error in errors], **style(label))
        tidy(right, xlabel="divisor", ylabel="squared error", ylim=(0, None))
        key(figure, ["truth", "bias²", "variance", "MSE"])
        return left, right

    def draw(left: Axes, right: Axes, divisor: float) -> str:
        error = variance_estimator_error(n, divisor, variance)
        left.fill_between(estimates, density(divisor), color=VARIANCE, alpha=0.35, linewidth=0)
        arrow: Any = {"textcoords": "offset points", "fontsize": FONT, "arrowprops": {"arrowstyle": "->"}}
        left.annotate("its mean", (variance + error.bias, 0), (45, 70), **arrow)
        heights = [error.bias2, error.variance, error.mse]
        right.scatter([divisor] * 3, heights, c=[BIAS, VARIANCE, TOTAL], s=60)
        return (
            f"Dividing by {divisor:g}, the average estimate of {variance:g} is {variance + error.bias:.1f}. "
            f"Bias² {error.bias2:.1f} + variance {error.variance:.1f} = MSE {error.mse:.1f}."
        )

    choices = range(n - 2, n + 10)
    return Explorer(stage, draw, divisor=Control("divisor", choices, n - 1))


def two_points(problem: Problem) -> Explorer:
    """The constant against the line, as the training set grows."""
    x, f, ylim = curve_of(problem, 41)

    @cache
    def result(degree: int, n: int) -> Decomposition:
        chosen = replace(problem, n=n)
        return decompose(Polynomial(degree), chosen, rounds=50_000 if degree and n > 5 else None)

    sizes = (2, 3, 4, 5, 7, 10, 20)

    def stage(figure: Figure) -> Any:
        axes = figure.subplots(1, 3)
        stage_fits(axes[0], x, f, ylim, "H0: constant")
        stage_fits(axes[1], x, f, ylim, "H1: line")
        for degree, colour, dashes in ((0, WINE, "-"), (1, ORANGE, "--")):
            totals = [result(degree, n).total for n in sizes]
            axes[2].plot(sizes, totals, color=colour, linestyle=dashes, label=f"H{degree}")
        axes[2].legend(**LEGEND)
        tidy(axes[2], xlabel="N", title="expected error", ylim=(0, None), xticks=(2, 10, 20))
        key(figure, ["truth", "fits", "average fit"])
        return axes

    def draw(*axes: Axes, n: int) -> str:
        both = result(0, n), result(1, n)
        for degree, each in enumerate(both):
            fits = refit(Polynomial(degree), replace(problem, n=n, test_points=x[[0, -1]]), 30)
            ends = np.polyval(np.polyfit(each.x[:, 0], each.mean_prediction, 1), x[[0, -1]])
            add_fits(axes[degree], x[[0, -1]], fits, ends)
        axes[2].plot([n, n], [each.total for each in both], "o", color=TOTAL)
        winner = 1 if both[1].total < both[0].total else 0
        return f"At N = {n}, H{winner} wins. H0: {summary(both[0])}. H1: {summary(both[1])}."

    return Explorer(stage, draw, n=Control("points N", sizes, 2))


def ensemble() -> Explorer:
    """The average of B members, each of variance 1, with correlation ρ between any two."""
    sizes, errors = np.arange(1, 101), np.linspace(-3, 3, 241)

    def stage(figure: Figure) -> Any:
        left, right = figure.subplots(1, 2)
        left.plot(errors, norm.pdf(errors), **style("one member"))
        tidy(left, xlabel="prediction less its mean", ylabel="density", xlim=(-3, 3), ylim=(0, 1.5))
        tidy(right, xlabel="members B", ylabel="variance", xscale="log", xlim=(0.9, 110), ylim=(-0.02, 1.05))
        right.set(xticks=(ticks := (1, 3, 10, 30, 100)), xticklabels=ticks)
        floor = {"floor ρ": {"color": NOISE, "linewidth": 1}}
        key(figure, ["one member", "variance of the average", *floor], floor)
        return left, right

    def draw(left: Axes, right: Axes, size: int, rho: float) -> str:
        variance = rho + (1 - rho) / sizes
        density = norm.pdf(errors, scale=variance[size - 1] ** 0.5)
        left.fill_between(errors, density, color=VARIANCE, alpha=0.4)
        right.plot(sizes, variance, **style("variance"))
        right.axhline(rho, color=NOISE, linewidth=1)
        right.plot(size, variance[size - 1], "o", color=VARIANCE, markersize=8)
        return (
            f"B = {size}, ρ = {rho:g}: the average keeps {variance[size - 1]:.0%} of one member's variance. "
            f"No number of members takes it below {rho:.0%}."
        )

    size, rho = Control("members B", (1, 2, 5, 10, 20, 50, 100), 10), (0.0, 0.1, 0.2, 0.4, 0.6, 0.8, 0.95)
    return Explorer(stage, draw, size=size, rho=Control("correlation ρ", rho, 0.4))
