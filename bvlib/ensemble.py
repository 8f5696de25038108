"""What averaging can and cannot remove: an ensemble's variance is ρσ² + (1 − ρ)σ²/B."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import is_classifier

from bvlib._engine.arguments import whole
from bvlib._engine.display import Result, Table
from bvlib._engine.fits import Forest, SharedEnsemble, fitter_for
from bvlib._engine.simulation import Simulation, Source, estimator_for
from bvlib.losses import LOSSES
from bvlib.results import Decomposition

LABELS = {"member_variance": "one member", "rho": "ρ", "floor": "floor", "removable": "removable"}


@dataclass(frozen=True)
class Shares:
    member_variance: float  # σ², of one member
    rho: float  # the correlation between two members fitted to the same training set
    floor: float  # ρσ², which stays however many are averaged
    removable: float  # (1 − ρ)σ², which averaging B members divides by B


@dataclass(frozen=True, repr=False, eq=False)
class EnsembleSplit(Result, Shares):
    stderr: Shares
    size: int
    ensemble: Decomposition  # bias, variance and noise of the whole ensemble

    def variance_at(self, size: Any) -> Any:
        """The variance of an ensemble of that many members."""
        return self.floor + self.removable / np.asarray(size)

    def records(self) -> list[dict[str, Any]]:
        return [self.ensemble.records()[0] | self.figures(LABELS) | {"size": self.size}]

    def table(self) -> Table:
        whole = self.ensemble.table()
        rows = [[*row] for row in (*zip(whole.header, whole.rows[0]), *self.with_errors(LABELS).items())]
        note = f"variance = floor + removable / {self.size}; floor = ρ × the variance of one member."
        return Table(f"{self.size} members of {whole.title}", ["part", "value"], rows, (note, *whole.notes))


def ensemble_split(
    model: Any, source: Source, rounds: int = 200, *, seed: Any = 0, n_jobs: int | None = None
) -> EnsembleSplit:
    """Split the variance of a bagged regressor, random forest or extra trees, under squared loss.

    :returns: an `EnsembleSplit`, with `rho`, `floor`, `removable`, `member_variance`, their `stderr`, and the
        `ensemble`'s own decomposition. The arguments are those of `decompose`.
    """
    model = estimator_for(model, source, "squared")
    simulation = Simulation(model, source, LOSSES["squared"], whole("rounds", rounds, 3), seed)
    fitter = fitter_for([model], None, simulation.query)
    is_boosted = hasattr(model, "loss")
    if not isinstance(fitter, Forest | SharedEnsemble) or is_classifier(model) or is_boosted:
        raise ValueError(
            "ensemble_split needs a regressor that averages its members (BaggingRegressor, "
            f"RandomForestRegressor or ExtraTreesRegressor), not {type(model).__name__}."
        )
    size = whole("n_estimators", model.n_estimators, 2)
    fitter.models, fitter.members = [model] * size, [slice(b, b + 1) for b in range(size)]
    tally = simulation.tally()
    for members in simulation.fits(fitter, n_jobs):
        tally.add(members.mean(axis=0))
        # Given the training set, members are independent, so their scatter is (1 − ρ)σ².
        tally.within.add(members[..., 0].var(axis=0, ddof=1))

    removable = tally.estimate(tally.within.means())
    floor = tally.estimate(tally.estimates().variance.rows - removable.rows / size)
    member = tally.estimate(floor.rows + removable.rows)
    scale = member.value or np.nan  # members that never vary have no correlation
    rho = floor.value / scale
    # ρ is a ratio; to first order it errs as (floor − ρ × member) / member does.
    as_rho = tally.estimate((floor.rows - rho * member.rows) / scale)
    stderr = Shares(*map(tally.variance_stderr, (member, as_rho, floor, removable)))
    (ensemble,) = simulation.results([model], None, [tally])
    return EnsembleSplit(member.value, rho, floor.value, removable.value, stderr, size, ensemble)
