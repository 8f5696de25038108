"""Several models on the same training sets, with an error on each difference."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Any

from bvlib._engine.display import Result, Table, with_error
from bvlib._engine.exact import exact
from bvlib._engine.simulation import Source, estimator_for, streams
from bvlib.decomposition import decompose_all, default_rounds
from bvlib.problem import Problem
from bvlib.results import Decomposition, Sweep, full_fit_figures


@dataclass(frozen=True, repr=False)
class Difference(Result):
    """One model's loss less another's."""

    total: float
    stderr: float
    full_fit: float | None = None  # for a Dataset: the same for the fits to all its rows
    full_fit_stderr: float | None = None

    def records(self) -> list[dict[str, Any]]:
        return [{"total": self.total, "total_stderr": self.stderr} | full_fit_figures(self)]

    def table(self) -> Table:
        cells = self.with_errors({"total": "total", "full_fit": "full fit"})
        return Table.of_one_row("The first model's loss less the second's", cells)


@dataclass(frozen=True, repr=False, eq=False)
class Comparison(Sweep):
    """A `Decomposition` for each model. Index it by name or by position."""

    def __getitem__(self, name: Any) -> Decomposition:
        if name not in self.values and not isinstance(name, Integral):
            raise KeyError(f"There is no model {name!r}. There are: {', '.join(map(repr, self.values))}.")
        return self.results[self.values.index(name) if name in self.values else name]

    def difference(self, first: Any, second: Any) -> Difference:
        """The first's loss less the second's. Luck that they share cancels, so its error is usually small."""
        a, b = self[first], self[second]
        if not (a.spread and b.spread):  # a figure is infinite, or has only the error of its quadrature
            stderr = 0.0 if a is b else math.hypot(a.stderr.total, b.stderr.total)
            return Difference(a.total - b.total, stderr)
        gaps = a.spread - b.spread
        if a.full_fit is None or b.full_fit is None:
            return Difference(a.total - b.total, gaps.stderr())
        return Difference(a.total - b.total, gaps.stderr(), a.full_fit - b.full_fit, gaps.full_fit_stderr())

    def behind(self) -> list[tuple[float, float]]:
        """How far each is behind the best, and the standard error of that. Fits to all the rows decide."""
        gaps = [self.difference(name, self.best) for name in self.values]
        return [
            (gap.total, gap.stderr) if gap.full_fit is None else (gap.full_fit, gap.full_fit_stderr or 0)
            for gap in gaps
        ]

    def records(self) -> list[dict[str, Any]]:
        return [
            row | {"behind": gap, "behind_stderr": stderr}
            for row, (gap, stderr) in zip(super().records(), self.behind())
        ]

    def table(self) -> Table:
        table = super().table()
        gaps = [
            "best" if name == self.best else with_error(*gap) for name, gap in zip(self.values, self.behind())
        ]
        rows = [[*row[:-1], gap, row[-1]] for row, gap in zip(table.rows, gaps)]
        heading = f"{len(self)} models, n = {self.results[0].n}, {self.results[0].loss} loss"
        return Table(heading, [*table.header[:-1], "behind the best", table.header[-1]], rows, table.notes)


def compare(
    models: Mapping[str, Any],
    source: Source,
    rounds: int | None = None,
    *,
    seed: Any = 0,
    loss: str | None = None,
    n_jobs: int | None = None,
) -> Comparison:
    """`decompose` for each named model, on the same training sets and test points.

    :param models: a dict from names to two models or more, all regressors or all classifiers.
    :returns: a `Comparison`. The other arguments are those of `decompose`.
    """
    if not isinstance(models, Mapping) or len(models) < 2:
        raise TypeError('Give two models or more in a dict, as in {"ridge": Ridge(), "lasso": Lasso()}.')
    estimators = list(models.values())
    # Luck cancels only between figures made in one way: all exact with no luck in them, or all from one run.
    if (
        rounds is None
        and isinstance(source, Problem)
        and not all(_is_free_of_luck(model, source, loss) for model in estimators)
    ):
        rounds = default_rounds(estimators, source)
    results = decompose_all(estimators, None, source, rounds, seed, loss, n_jobs)
    return Comparison("model", tuple(models), tuple(results))


def _is_free_of_luck(model: Any, problem: Problem, loss: str | None) -> bool:
    known = exact(estimator_for(model, problem, loss), problem, streams(0)[0])
    return known is not None and not (problem.draws_test_points and known.stderr.total)
