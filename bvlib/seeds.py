"""How much of a model's variance comes from the training set, and how much from its own seed?"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from bvlib._engine.arguments import one_of, whole
from bvlib._engine.display import Result, Table
from bvlib._engine.fits import Fitter, fitter_for
from bvlib._engine.simulation import Simulation, Source, estimator_for
from bvlib._engine.tails import with_tail
from bvlib.losses import loss_for
from bvlib.problem import Problem
from bvlib.results import Decomposition


@dataclass(frozen=True)
class DataAndSeed:
    data: float  # what is left after averaging over endless seeds
    seed: float  # the variance on one training set


@dataclass(frozen=True, repr=False, eq=False)
class VarianceSources(Result, DataAndSeed):
    stderr: DataAndSeed
    whole: Decomposition  # whose variance is data + seed

    def records(self) -> list[dict[str, Any]]:
        return [self.whole.records()[0] | self.figures(("data", "seed"))]

    def table(self) -> Table:
        table = self.whole.table()
        cells = self.with_errors({"data": "variance from the data", "seed": "from the seed"})
        return Table.of_one_row(table.title, cells | dict(zip(table.header, table.rows[0])), *table.notes)


class _Twice(Fitter):
    """Each training set is fitted with two seeds."""

    def __init__(self, fitter: Fitter) -> None:
        super().__init__(fitter.models * 2, fitter.query)
        self.fitter, self.runs_on = fitter, fitter.runs_on

    def __call__(self, samples: Any, seeds: np.ndarray) -> np.ndarray:
        return np.concatenate([self.fitter(samples, seeds), self.fitter(samples, seeds + 2**30)])


def variance_sources(
    model: Any,
    source: Source,
    rounds: int = 200,
    *,
    seed: Any = 0,
    loss: str | None = None,
    n_jobs: int | None = None,
) -> VarianceSources:
    """Split the variance under squared loss, or the Brier score, by fitting each training set twice.

    :returns: a `VarianceSources`, with `data`, `seed`, their `stderr`, and the `whole` decomposition.
        The arguments are those of `decompose`.
    """
    model = estimator_for(model, source, one_of("loss", loss, ["squared"]) if loss else None)
    squared = loss_for(model, "squared")
    simulation = Simulation(model, source, squared, whole("rounds", rounds, 3), seed)
    tally = simulation.tally()
    for first, second in simulation.fits(_Twice(fitter_for([model], None, simulation.query)), n_jobs):
        tally.add(first)
        tally.within.add(squared.excess(first, second) / 2)

    own = tally.estimate(tally.within.means())
    data = tally.estimate(tally.estimates().variance.rows - own.rows)
    (result,) = simulation.results([model], None, [tally])
    result = with_tail(result, model, source) if isinstance(source, Problem) else result
    if np.isinf(result.variance):
        return VarianceSources(np.inf, own.value, DataAndSeed(np.nan, tally.variance_stderr(own)), result)
    return VarianceSources(
        data.value, own.value, DataAndSeed(*map(tally.variance_stderr, (data, own))), result
    )
