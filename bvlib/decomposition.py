"""`decompose` and `sweep`: exact where that is possible, simulated elsewhere, infinite where it is."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.base import is_classifier

from bvlib._engine.arguments import as_python, refuse_weights, whole
from bvlib._engine.exact import exact
from bvlib._engine.least_squares import as_polynomial, is_least_squares
from bvlib._engine.models import require_parameter, variants
from bvlib._engine.simulation import Simulation, Source, estimator_for, streams
from bvlib._engine.tails import FINITE_VARIANCE, tail_index, with_tail
from bvlib.dataset import Dataset
from bvlib.losses import loss_for
from bvlib.problem import Problem
from bvlib.results import Decomposition, Parts, Sweep, parts

ROUNDS = 200
POLYNOMIAL_ROUNDS = 4000  # they cost next to nothing


def decompose(
    model: Any,
    source: Source,
    rounds: int | None = None,
    *,
    seed: Any = 0,
    loss: str | None = None,
    n_jobs: int | None = None,
    sample_weight: None = None,
) -> Decomposition:
    """Split the expected loss of `model` into bias, variance and noise.

    :param model: a scikit-learn estimator or pipeline, or any object with `fit` and `predict`. It is not changed.
    :param source: a `Problem` (the truth is known) or a `Dataset` (it is not).
    :param rounds: the number of fits. Left out, the result is exact where that is possible.
    :param seed: the same seed gives the same result, for any `n_jobs`.
    :param loss: "squared", "zero_one" or "log". By default 0-1 for a classifier, else squared.
    :param n_jobs: the number of workers. By default all cores, once a job is long enough to gain.
    :returns: a `Decomposition`: each part, its `stderr`, and its curve over the test points.
    """
    refuse_weights(sample_weight)
    return decompose_all([model], None, source, rounds, seed, loss, n_jobs)[0]


def sweep(
    model: Any,
    source: Source,
    parameter: str,
    values: Iterable[Any],
    rounds: int | None = None,
    *,
    seed: Any = 0,
    loss: str | None = None,
    n_jobs: int | None = None,
) -> Sweep:
    """`decompose` for each value of one parameter of the model, or of "n", the training size.

    All values of a model's parameter meet the same training sets, so their differences are sharper
    than their standard errors suggest.

    :returns: a `Sweep`, with a `Decomposition` for each value. The other arguments are those of `decompose`.
    """
    model = estimator_for(model, source, loss)
    values, seed = as_python(values), _fixed(seed)
    if not values:
        raise ValueError(f"There are no values of {parameter!r} to sweep.")
    if parameter == "n":
        size: Any = "size" if isinstance(source, Dataset) else "n"
        sources = [replace(source, **{size: n}) for n in values]
        results = [decompose_all([model], None, each, rounds, seed, loss, n_jobs)[0] for each in sources]
    else:
        require_parameter(model, parameter)
        models = variants(model, parameter, values)
        results = decompose_all(models, parameter, source, rounds, seed, loss, n_jobs)
    return Sweep(parameter, values, tuple(results))


def _fixed(seed: Any) -> int:
    """One number, so that several simulations can meet the same training sets."""
    if seed is None or isinstance(seed, np.random.Generator):
        return int(np.random.default_rng(seed).integers(2**63))
    return whole("seed", seed, 0)


def default_rounds(models: list[Any], problem: Problem) -> int:
    return POLYNOMIAL_ROUNDS if all(as_polynomial(model, problem) for model in models) else ROUNDS


def decompose_all(
    models: list[Any],
    parameter: str | None,
    source: Source,
    rounds: int | None,
    seed: Any,
    loss_name: str | None,
    n_jobs: int | None,
) -> list[Decomposition]:
    """On shared draws. The models differ in `parameter` alone, or with None, in any way."""
    models, seed = [estimator_for(model, source, loss_name) for model in models], _fixed(seed)
    if len(set(map(is_classifier, models))) > 1:
        raise ValueError("The models must be all regressors or all classifiers.")
    loss, *_ = (loss_for(model, loss_name) for model in models)  # each must suit it
    if rounds is not None:
        whole("rounds", rounds, 3)
    if isinstance(source, Dataset):
        simulation = Simulation(models[0], source, loss, rounds or ROUNDS, seed)
        return simulation.decompose(models, parameter, n_jobs)
    count = rounds or default_rounds(models, source)

    def simulate(problem: Problem, which: list[int]) -> dict[int, Decomposition]:
        if not which:
            return {}
        simulation = Simulation(models[0], problem, loss, count, seed)
        return dict(zip(which, simulation.decompose([models[i] for i in which], parameter, n_jobs)))

    finite = [tail_index(model, source)[0] > FINITE_VARIANCE for model in models]
    known = {
        i: result
        for i, model in enumerate(models)
        if rounds is None and finite[i] and (result := exact(model, source, streams(seed)[0]))
    }
    results = simulate(source, [i for i in range(len(models)) if i not in known])
    # Least squares is linear in y, so noise leaves its mean fit alone, and would only blur the estimate.
    linear = [i for i in results if as_polynomial(models[i], source) or is_least_squares(models[i])]
    blurred = [i for i in linear if source.noise_sd and (rounds is None or not finite[i])]
    for i, clean in simulate(replace(source, noise_sd=0.0), blurred).items():
        results[i] = _with_bias_of(clean, results[i])
    return [known.get(i) or with_tail(results[i], model, source) for i, model in enumerate(models)]


def _with_bias_of(clean: Decomposition, noisy: Decomposition) -> Decomposition:
    def values(clean: Parts, noisy: Parts) -> Parts:
        return parts(clean.bias2, noisy.variance, noisy.variance, noisy.noise)

    def errors(clean: Parts, noisy: Parts) -> Parts:
        return replace(values(clean, noisy), total=(clean.bias2**2 + noisy.variance**2) ** 0.5)

    return replace(
        noisy,
        **vars(values(clean, noisy)),
        stderr=errors(clean.stderr, noisy.stderr),
        pointwise=values(clean.pointwise, noisy.pointwise),
        pointwise_stderr=errors(clean.pointwise_stderr, noisy.pointwise_stderr),
        mean_prediction=clean.mean_prediction,
        spread=None,
    )
