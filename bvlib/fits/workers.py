"""Run a fitter for many rounds, on as many cores as pay off, and hand back the fits in order."""

import time
import warnings
from collections.abc import Generator, Iterator
from contextlib import closing
from functools import cache

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs
from joblib.parallel import LokyBackend, get_active_backend
from threadpoolctl import ThreadpoolController

from bvlib.fits.base import Fitter, RoundError
from bvlib.samples import Sampler, Samples

BATCH_VALUES = 2_000_000  # numbers held by one batch of fits
TASK_SECONDS = 0.1  # long enough to hide a task's overhead, short enough to stop soon on interrupt
# Seconds of work left at which workers are worth starting. Processes must import scikit-learn.
worth_it = {"threads": 0.03, "processes": 4.0}

_thread_pools = cache(ThreadpoolController)


def run(
    fitter: Fitter, draw: Sampler, rng: np.random.Generator, rounds: int, step: int, n_jobs: int | None
) -> Generator[np.ndarray]:
    """Batches of fits, each a multiple of `step` rounds, and the same for any number of workers."""
    query = fitter.query
    a_round = len(fitter.models) * np.prod(query.shape) + query.n * (1 + np.prod(query.X.shape[1:]))
    most = step * max(1, int(BATCH_VALUES / a_round / step))
    done = 0

    def take(count: int) -> tuple[Fitter, Samples, np.ndarray, int]:
        nonlocal done
        count = min(count, most, rounds - done)
        done += count
        return fitter, draw(count), rng.integers(2**30, size=count), done - count

    def tasks(seconds: float, workers: int) -> Iterator[tuple[Fitter, Samples, np.ndarray, int]]:
        while done < rounds:  # smaller tasks near the end, so that the workers finish together
            count = min(TASK_SECONDS / seconds, (rounds - done) / (2 * workers))
            yield take(step * max(1, int(count / step)))

    if fitter.runs_on == "batch":
        while done < rounds:
            yield _fit(*take(most))
        return

    backend, configured = get_active_backend()
    asked = n_jobs or configured
    workers = effective_n_jobs(asked or -1)
    eager = bool(asked) or not isinstance(backend, LokyBackend)
    count, seconds = step, 0.0
    while done < rounds:  # here first, to learn what a round costs
        task, start = take(count), time.perf_counter()
        fits = _fit(*task)
        seconds = (time.perf_counter() - start) / len(task[1])
        yield from _split(fits, step)
        warm = done > step or seconds > 0.1  # a first round also pays for imports
        if workers > 1 and (eager or (warm and seconds * (rounds - done) > worth_it[fitter.runs_on])):
            break
        count = step * max(1, min(2 * count // step, int(TASK_SECONDS / seconds / step)))
    if done < rounds:
        if fitter.runs_on == "processes":
            worth_it["processes"] = 0.3  # joblib keeps its processes for the next call
        pool = Parallel(asked or -1, prefer=fitter.runs_on, return_as="generator", batch_size=1)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="joblib")  # about tasks left over after an interrupt
            with closing(pool(delayed(_fit)(*task) for task in tasks(seconds, workers))) as results:
                for fits in results:
                    yield from _split(fits, step)


def _split(fits: np.ndarray, step: int) -> Iterator[np.ndarray]:
    """Task sizes follow the clock. Summing `step` rounds at a time keeps that out of the last digit."""
    return (fits[:, r : r + step] for r in range(0, fits.shape[1], step))


def _fit(fitter: Fitter, samples: Samples, seeds: np.ndarray, first: int) -> np.ndarray:
    try:
        if fitter.runs_on == "processes":
            with _thread_pools().limit(limits=1):  # sums round differently on several threads
                fits = fitter(samples, seeds)
        else:
            fits = fitter(samples, seeds)
        if not np.isfinite(fits).all():
            model, r = np.argwhere(~np.isfinite(fits))[0, :2]
            raise RoundError(r, fitter.models[model], "it predicted NaN or infinity")
    except RoundError as error:
        r, model, cause = error.args
        raise ValueError(
            f"{type(model).__name__} failed in round {first + r + 1} ({cause}). No round is dropped, "
            "because leaving out the hard training sets would understate the error."
        ) from error.__cause__
    return fits
