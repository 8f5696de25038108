"""Workers, memory, progress and interrupts."""

import signal
import subprocess
import sys
import time

import joblib
import numpy as np
import pytest
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import SGDRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import ExtraTreeRegressor

import bvlib as bv

PROBLEM = bv.Problem(lambda X: X.sum(axis=1), dims=3, n=40, noise_sd=0.3, test_points=50)
RANDOMISED = make_pipeline(StandardScaler(), SGDRegressor(random_state=0, max_iter=3, tol=None))


def figures(model, source=PROBLEM, **options):
    result = bv.decompose(model, source, 40, **options)
    return result.total, result.variance, result.stderr.variance, result.pointwise.variance.tolist()


def global_guesser():
    class Guess(RegressorMixin, BaseEstimator):
        def fit(self, X, y):
            self.value_ = np.random.normal()
            return self

        def predict(self, X):
            return np.full(len(X), self.value_)

    return Guess()


@pytest.mark.parametrize("model", [RANDOMISED, RandomForestRegressor(3, max_features=1), global_guesser()])
def test_the_seed_alone_decides(model):
    np.random.seed(1)
    assert figures(model, n_jobs=1) == figures(model, n_jobs=2) == figures(model, n_jobs=3) == figures(model)
    assert np.random.random() == np.random.RandomState(1).random()
    assert figures(model, seed=1) != figures(model)


def test_a_models_own_randomness_is_variance_even_with_a_fixed_state():
    one_training_set = bv.Problem(np.sin, n=20, design="grid")
    assert figures(ExtraTreeRegressor(max_depth=2, random_state=0), one_training_set)[1] > 1e-3


def test_a_dask_cluster_gives_the_same_result():
    from distributed import Client, get_task_stream

    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with Client(**options), get_task_stream() as stream, joblib.parallel_config(backend="dask"):
        on_cluster = figures(RANDOMISED)
    assert stream.data and on_cluster == figures(RANDOMISED, n_jobs=1)


@pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's /proc")
def test_memory_does_not_grow_with_rounds():
    code = """
import numpy as np, bvlib as bv
result = bv.decompose(bv.Polynomial(3), bv.Problem(np.sin, noise_sd=1, test_points=1000), 100_000)
print(len(result.x), open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""
    points, kilobytes = map(int, subprocess.check_output([sys.executable, "-c", code]).split())
    assert points == 1000 and kilobytes < 500_000


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
@pytest.mark.parametrize("model", ["SVR()", "RandomForestRegressor(5)"])
def test_a_long_job_shows_progress_and_stops_on_interrupt(model):
    code = f"""
import signal, numpy as np, bvlib as bv
from sklearn.svm import SVR
from sklearn.ensemble import RandomForestRegressor
signal.signal(signal.SIGINT, signal.default_int_handler)
bv.decompose({model}, bv.Problem(np.sin, n=200, noise_sd=1), 1_000_000)
"""
    with subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.PIPE) as job:
        shown, deadline = b"", time.monotonic() + 60
        while b"/1000000" not in shown and time.monotonic() < deadline and job.poll() is None:
            shown += job.stderr.read1()
        job.send_signal(signal.SIGINT)
        assert b"/1000000" in shown and b"KeyboardInterrupt" in job.communicate(timeout=60)[1]
