"""The results of `decompose` and `sweep`."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

import numpy as np

from bvlib._engine.display import Result, Table, setting
from bvlib._engine.models import title
from bvlib._engine.spread import Spread
from bvlib.losses import LOSSES

T = TypeVar("T", float, np.ndarray)


@dataclass(frozen=True)
class Parts(Generic[T]):
    """The parts of an expected loss: total = bias_plus_noise + variance_effect."""

    total: T
    variance: T
    variance_effect: T
    bias_plus_noise: T
    _split: tuple[T, T] | None  # (bias², noise), where the truth is known

    def __post_init__(self) -> None:
        for value in (*vars(self).values(), *(self._split or ())):
            if isinstance(value, np.ndarray):
                value.flags.writeable = False

    @property
    def bias2(self) -> T:
        return self._known("bias2")[0]

    @property
    def noise(self) -> T:
        return self._known("noise")[1]

    def _known(self, name: str) -> tuple[T, T]:
        if self._split is None:
            raise AttributeError(f"A Dataset has no {name}: real data gives only the sum, bias_plus_noise.")
        return self._split


def parts(bias: Any, variance: Any, effect: Any, noise: Any) -> Parts:
    """Parts that add up. With `noise` None, the truth is unknown and `bias` holds the noise."""
    both = bias if noise is None else bias + noise
    total = effect if np.all(np.isinf(effect)) else both + effect
    return Parts(total, variance, effect, both, None if noise is None else (bias, noise))


def full_fit_figures(result: Any) -> dict[str, float]:
    """For a record. Only a result on a Dataset has them."""
    if result.full_fit is None:
        return {}
    return {"full_fit": result.full_fit, "full_fit_stderr": result.full_fit_stderr}


@dataclass(frozen=True, repr=False, eq=False)
class Decomposition(Result, Parts[float]):
    """One model's expected loss, in parts, averaged over the test points."""

    stderr: Parts[float]  # the error of simulation or quadrature, and for a Dataset of having these rows
    pointwise: Parts[np.ndarray]  # each part at each test point
    pointwise_stderr: Parts[np.ndarray]
    x: Any  # the test points
    mean_prediction: np.ndarray  # the central prediction at each of them
    model: Any
    loss: str
    n: int  # the size of each training set
    method: str  # "exact" or "simulated"
    rounds: int  # fits made; 0 when exact
    typical: float | None  # the median over training sets of the total loss; None when exact
    reliable: bool = True  # False when the standard errors cannot be trusted
    reason: str = ""  # why not
    notes: tuple[str, ...] = ()
    full_fit: float | None = None  # for a Dataset: the loss of the model fitted to all its training rows
    full_fit_stderr: float | None = None
    spread: Spread | None = None  # what the error of a difference in total is worked out from

    def labels(self) -> dict[str, str]:
        """The parts worth showing for this loss and source, with their names in print."""
        bias = "bias²" if self.loss == "squared" else "bias"
        shown = {"bias2": bias} if self._split else {"bias_plus_noise": f"{bias} + noise"}
        shown["variance"] = "variance"
        if not LOSSES[self.loss].additive:
            shown["variance_effect"] = "variance effect"
        return shown | ({"noise": "noise"} if self._split else {}) | {"total": "total"}

    def cells(self) -> dict[str, str]:
        return self.with_errors(self.labels() | {"full_fit": "full fit"})

    def records(self) -> list[dict[str, Any]]:
        about = {name: getattr(self, name) for name in ("typical", "n", "method", "rounds", "reliable")}
        return [self.figures(self.labels()) | full_fit_figures(self) | about]

    def how(self) -> str:
        how = "exact" if self.method == "exact" else f"{self.rounds:,} rounds"
        return how if self.reliable else f"{how}, unreliable"

    def table(self) -> Table:
        cells = self.cells()
        if not self.reliable and self.typical is not None:
            cells["median total"] = f"{self.typical:.3g}"
        subject = "Predictions" if self.model is None else f"{title(self.model, settings=True)}, n = {self.n}"
        heading = f"{subject}, {self.loss} loss: {self.how()}"
        return Table.of_one_row(heading, cells, self.reason, *self.notes)

    def doubted(self, reason: str) -> "Decomposition":
        return replace(self, reliable=False, reason=reason)


@dataclass(frozen=True, repr=False, eq=False)
class Sweep(Result):
    """A `Decomposition` for each value of one parameter. Index it by position."""

    parameter: str
    values: tuple[Any, ...]
    results: tuple[Decomposition, ...]

    def __len__(self) -> int:
        return len(self.results)

    def __iter__(self) -> Iterator[Decomposition]:
        return iter(self.results)

    def __getitem__(self, index: int) -> Decomposition:
        return self.results[index]

    def column(self, part: str) -> np.ndarray:
        """One part, such as "variance", for every value."""
        return np.array([getattr(result, part) for result in self])

    @property
    def best(self) -> Any:
        """The value with the lowest total; for a Dataset, the lowest loss when fitted to all the rows."""
        if self.results[0].full_fit is None:
            return self.values[int(self.column("total").argmin())]
        if self.parameter == "n":  # the full fit is the same for all, and it has the most rows
            return max(self.values)
        return self.values[int(self.column("full_fit").argmin())]

    def records(self) -> list[dict[str, Any]]:
        rows = [result.records()[0] for result in self]
        name = f"param_{self.parameter}" if self.parameter in rows[0].keys() - {"n"} else self.parameter
        return [{name: value} | row for value, row in zip(self.values, rows)]

    def table(self) -> Table:
        doubtful = [result for result in self if not result.reliable]
        header = [self.parameter, *self.results[0].cells(), *(["median total"] if doubtful else []), "method"]
        rows = []
        for value, result in zip(self.values, self):
            median = ["" if result.typical is None else f"{result.typical:.3g}"] if doubtful else []
            rows.append([setting(value), *result.cells().values(), *median, result.how()])
        # The first sentence of a reason names its kind; the rest is particular to one row.
        kinds = [result.reason.split(". ")[0] + "." for result in doubtful]
        notes = dict.fromkeys([*kinds, *(note for result in self for note in result.notes)])
        size = "" if self.parameter == "n" else f", n = {self.results[0].n}"
        heading = f"{title(self.results[0].model)} by {self.parameter}{size}, {self.results[0].loss} loss"
        return Table(heading, header, rows, tuple(notes))
