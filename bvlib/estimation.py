"""The mean squared error of an estimator of one number: MSE = bias² + variance."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from bvlib._engine.arguments import whole
from bvlib._engine.display import Result, Table
from bvlib._engine.reliability import doubt
from bvlib._engine.samples import Targets
from bvlib._engine.tally import Tally
from bvlib.losses import LOSSES

LABELS = {"bias": "bias", "bias2": "bias²", "variance": "variance", "mse": "MSE"}


@dataclass(frozen=True)
class ErrorParts:
    bias: float
    bias2: float
    variance: float
    mse: float


@dataclass(frozen=True, repr=False, eq=False)
class EstimatorError(Result, ErrorParts):
    stderr: ErrorParts
    method: str  # "exact" or "simulated"
    rounds: int = 0
    reliable: bool = True
    reason: str = ""

    def records(self) -> list[dict[str, Any]]:
        about = {"method": self.method, "rounds": self.rounds, "reliable": self.reliable}
        return [self.figures(LABELS) | about]

    def table(self) -> Table:
        how = f"{self.rounds:,} rounds" if self.rounds else "exact"
        return Table.of_one_row(f"Estimator error: {how}", self.with_errors(LABELS), self.reason)


def variance_estimator_error(
    n: int, divisor: float, variance: float = 1.0, kurtosis: float = 3.0
) -> EstimatorError:
    """The exact error of sum((x - mean(x))²) / divisor, as an estimate of the variance.

    :param kurtosis: E[(x - μ)⁴] / σ⁴, which is 3 for normal samples and 9 for exponential ones.
    :returns: an `EstimatorError`, with `bias`, `bias2`, `variance` and `mse`.
    """
    whole("n", n, 2)
    if not (divisor > 0 and variance > 0 and kurtosis >= 1):
        raise ValueError("divisor and variance must be positive, and kurtosis at least 1 (3 is normal).")
    scale = (n - 1) / divisor  # times the unbiased estimate
    bias = (scale - 1) * variance
    spread = scale**2 * variance**2 * (kurtosis - (n - 3) / (n - 1)) / n
    return EstimatorError(bias, bias**2, spread, bias**2 + spread, ErrorParts(0, 0, 0, 0), "exact")


def estimator_error(
    estimator: Callable[[np.ndarray], Any],
    draw: Callable[[np.random.Generator, tuple[int, int]], np.ndarray],
    truth: float,
    n: int,
    rounds: int = 100_000,
    *,
    seed: Any = 0,
) -> EstimatorError:
    """The simulated error of any estimator of `truth`, from samples of size n.

    :param estimator: takes a table with a sample in each row and gives an estimate a row, as
        `lambda x: x.mean(axis=1)` does.
    :param draw: takes a generator and a shape, as `lambda rng, shape: rng.normal(0, 5, shape)` does.
    :returns: an `EstimatorError`, with `bias`, `bias2`, `variance`, `mse` and their `stderr`.
    """
    rng, batch = np.random.default_rng(seed), max(1, min(20_000, 1_000_000 // whole("n", n, 1)))
    targets = Targets(None, np.ones(1), np.full((1, 1), float(truth)), None)
    tally = Tally(LOSSES["squared"], targets, whole("rounds", rounds, 3), paired=False)
    for start in range(0, rounds, batch):
        count = min(batch, rounds - start)
        estimates = np.asarray(estimator(draw(rng, (count, n))), dtype=float)
        if estimates.size != count:
            raise ValueError(
                f"estimator gave shape {estimates.shape} for {count} samples. Is axis=1 missing?"
            )
        if not np.isfinite(estimates).all():
            raise ValueError("estimator gave NaN or infinity for a sample.")
        tally.add(estimates.reshape(count, 1, 1))
    squared_bias, spread, _, total = tally.estimates()
    bias2, variance, mse = squared_bias.value, spread.value, total.value
    stderr = ErrorParts((variance / rounds) ** 0.5, squared_bias.stderr(), spread.stderr(), total.stderr())
    bias, reason = float(tally.central_prediction()[0, 0] - truth), doubt(tally.losses)
    return EstimatorError(bias, bias2, variance, mse, stderr, "simulated", rounds, not reason, reason)
