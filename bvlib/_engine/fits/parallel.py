"""Run a fitter for many rounds, on as many cores as pay off, and hand back the fits in order."""

import signal
import time
import warnings
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import closing, nullcontext
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from typing import Any

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs
from joblib.externals.loky import ProcessPoolExecutor
from joblib.parallel import LokyBackend, MultiprocessingBackend, ThreadingBackend, get_active_backend
from threadpoolctl import ThreadpoolController

from bvlib._engine.fits.base import Fitter, RoundError
from bvlib._engine.models import title
from bvlib._engine.samples import Sampler, Samples

BATCH_VALUES = 1_000_000  # numbers held by one batch of fits
CHUNK_SECONDS = 0.1  # long enough to hide a chunk's overhead, short enough to stop soon on interrupt
WORTH_HELP = {"threads": 0.02, "processes": 1.5}  # seconds of work left; a process must import scikit-learn

Chunk = tuple[Fitter, Samples, np.ndarray, int]  # with the seeds, and the number of rounds before it


class Job:
    """The rounds still to do, handed out as chunks whose size follows the measured cost of a round."""

    def __init__(
        self, fitter: Fitter, draw: Sampler, rng: np.random.Generator, rounds: int, step: int
    ) -> None:
        self.fitter, self.draw, self.rng, self.rounds, self.step = fitter, draw, rng, rounds, step
        query = fitter.query
        a_round = len(fitter.models) * np.prod(query.shape) + query.n * fitter.row_cost
        self.batch = step * max(1, int(BATCH_VALUES / a_round / step))
        self.done, self.seconds = 0, 0.0

    @classmethod
    def on(cls, fitter: Fitter, sets: Samples, seed: Any) -> "Job":
        """For training sets that are chosen already."""
        rows = iter(sets.rows)
        draw = lambda count: replace(sets, rows=np.array(list(islice(rows, count))))
        return cls(fitter, draw, np.random.default_rng(seed), len(sets), 1)

    @property
    def left(self) -> int:
        return self.rounds - self.done

    def chunk(self, workers: int) -> Chunk:
        count = float(self.batch)
        if self.fitter.runs_on != "batch":  # small at first, and near the end so that all finish together
            count = min(count, 4 * self.done, CHUNK_SECONDS / (self.seconds or 1), self.left / (2 * workers))
        size = min(self.left, self.step * max(1, int(count / self.step)))
        self.done += size
        return self.fitter, self.draw(size), self.rng.integers(2**30, size=size), self.done - size

    def do(self, workers: int) -> np.ndarray:
        chunk, start = self.chunk(workers), time.perf_counter()
        fits = _fit(*chunk)
        self.seconds = (time.perf_counter() - start) / len(chunk[1])
        return fits


def run(job: Job, n_jobs: int | None) -> Generator[np.ndarray]:
    """Batches of fits. They are the same, to the last digit, for any number of workers."""
    if job.fitter.runs_on == "batch":
        while job.left:
            yield job.do(1)
        return
    backend, configured = get_active_backend()
    workers = effective_n_jobs(n_jobs or configured or -1)
    # joblib's threads would share numpy's global seed, and its multiprocessing cannot stream: ours stand in.
    if isinstance(backend, LokyBackend | MultiprocessingBackend | ThreadingBackend) or workers == 1:
        workers = 1 if backend.nesting_level else workers
        results = _with_helpers(job, workers, eager=bool(n_jobs or configured))
    else:
        results = _on_backend(job, workers)
    # Chunk sizes follow the clock. Regrouping keeps that out of the order in which numbers are summed.
    with closing(results):
        rounds = (each for fits in results for each in fits.swapaxes(0, 1))
        while held := list(islice(rounds, min(job.batch, 8))):
            yield np.stack(held, axis=1)


def _on_backend(job: Job, workers: int) -> Generator[np.ndarray]:
    """The caller chose a joblib backend, such as a Dask cluster."""

    def chunks() -> Iterator[Chunk]:
        while job.left:
            yield job.chunk(workers)

    yield job.do(workers)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="joblib")  # about chunks left over after an interrupt
        pool = Parallel(workers, return_as="generator", batch_size=1)
        yield from pool(delayed(_fit)(*chunk) for chunk in chunks())


def _with_helpers(job: Job, workers: int, eager: bool) -> Generator[np.ndarray]:
    """This process is one of the workers, and never waits for the others to start. joblib's would sit idle."""
    kind, helpers = job.fitter.runs_on, workers - 1
    queue: deque[Future[np.ndarray]] = deque()
    ready: Future[None] | None = None
    has_room = lambda: job.left and len(queue) < 8 * workers
    try:
        while job.left or queue:
            if helpers and not ready and (eager or _is_worth_help(job, helpers)):
                ready = _start_helpers(job.fitter, helpers)
            # A model that cannot be sent to another process is simply fitted here.
            if ready and (eager or ready.done()) and not ready.exception():
                while has_room() and sum(not chunk.done() for chunk in queue) < 2 * helpers:
                    queue.append(_pool(kind, helpers).submit(_fit, *job.chunk(workers)))
            if has_room():
                queue.append(Future())
                queue[-1].set_result(job.do(workers))
            elif queue:
                queue[0].result()
            while queue and queue[0].done():
                yield queue.popleft().result()
    except BrokenExecutor:
        del _started[kind, helpers]
        raise
    finally:
        for chunk in queue:
            chunk.cancel()


_started: dict[tuple[str, int], Executor] = {}  # kept for the next call


def _pool(kind: str, helpers: int) -> Executor:
    if (kind, helpers) not in _started:
        deaf = {"initializer": signal.signal, "initargs": (signal.SIGINT, signal.SIG_IGN)}  # to Ctrl+C
        pool = ThreadPoolExecutor if kind == "threads" else partial(ProcessPoolExecutor, timeout=120, **deaf)
        _started[kind, helpers] = pool(helpers)
    return _started[kind, helpers]


def _is_worth_help(job: Job, helpers: int) -> bool:
    timed = job.done > job.step or job.seconds > 0.2  # a first round also pays for imports
    kind = job.fitter.runs_on
    return timed and job.seconds * job.left > WORTH_HELP["threads" if (kind, helpers) in _started else kind]


def _start_helpers(fitter: Fitter, helpers: int) -> Future[None]:
    try:
        return _pool(fitter.runs_on, helpers).submit(_load, fitter)
    except BrokenExecutor:  # by an earlier model, which its workers could not import
        del _started[fitter.runs_on, helpers]
        return _pool(fitter.runs_on, helpers).submit(_load, fitter)


def _load(fitter: Fitter) -> None:
    """Receiving the fitter makes a new process import what it needs."""


_thread_pools = cache(ThreadpoolController)


def _fit(fitter: Fitter, samples: Samples, seeds: np.ndarray, first: int) -> np.ndarray:
    try:
        # One BLAS thread a worker: sums round differently on several.
        with _thread_pools().limit(limits=1) if fitter.runs_on == "processes" else nullcontext():
            fits = fitter(samples, seeds)
        if not np.isfinite(fits.sum()) and len(where := np.argwhere(~np.isfinite(fits))):
            raise RoundError(where[0, 1], fitter.models[where[0, 0]], "it predicted NaN or infinity")
    except RoundError as error:
        r, model, cause = error.args
        raise ValueError(
            f"{title(model)} failed in round {first + r + 1} ({cause}). No round is dropped, "
            "because leaving out the hard training sets would understate the error."
        ) from error.__cause__
    return fits
