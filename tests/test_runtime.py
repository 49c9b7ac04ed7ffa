"""The core under signals, forks, threads and awkward arrays."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import affectcore as ac

RNG = np.random.default_rng(0)
X, Y = RNG.normal(size=(400, 20)).astype(np.float32), RNG.normal(size=400)
WORK = {
    "nearest": lambda x: ac.nearest(x)[1],
    "cosine": ac.cosine_similarity,
    "stepwise": lambda x: ac.StepwiseRegressor().fit(x, Y).predict(x),
    "gp": lambda x: ac.GPRegressor().fit(x, Y).predict(x),
    "sncut": lambda x: ac.SignedSpectralRegressor().fit(x, Y).predict(x),
}
each_kernel = pytest.mark.parametrize("work", WORK.values(), ids=WORK)


@each_kernel
def test_read_only_strided_and_float64_arrays_give_the_same(work):
    frozen = X.copy()
    frozen.flags.writeable = False
    expected = work(X)
    for form in frozen, np.asfortranarray(X), X.repeat(2, axis=1)[:, ::2], X.astype(np.float64):
        np.testing.assert_allclose(work(form), expected, atol=1e-6)


@each_kernel
def test_calls_from_several_threads_agree(work):
    with ThreadPoolExecutor(3) as pool:
        for result in pool.map(work, [X] * 3):
            np.testing.assert_allclose(result, work(X), atol=1e-6)


@each_kernel
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_use_after_fork(work):
    expected = work(X)
    if (child := os.fork()) == 0:
        code = 1
        try:
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.alarm(60)
            code = int(not np.allclose(work(X), expected, atol=1e-6))
        finally:
            os._exit(code)
    assert os.waitpid(child, 0)[1] == 0


INTERRUPTED = """
import os, signal, numpy as np, affectcore as ac
from contextlib import nullcontext
from affectcore._runtime import progress
vectors = np.random.default_rng(0).random((300_000, 16), dtype=np.float32)
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job inherits it as ignored.
shares = []
def report(done):
    shares.append(done)
    os.kill(os.getpid(), signal.SIGINT)
try:
    with progress.listening(lambda label: nullcontext(report)):
        ac.nearest(vectors)
except KeyboardInterrupt:
    print(len(shares), shares[0] < 1)
"""


def test_ctrl_c_stops_a_kernel_at_its_next_poll():
    assert subprocess.check_output([sys.executable, "-c", INTERRUPTED], text=True) == "1 True\n"


@pytest.mark.parametrize("value", ["0", "many"])
def test_a_bad_thread_count_is_named(monkeypatch, value):
    monkeypatch.setenv("AFFECTCORE_THREADS", value)
    with pytest.raises(ac.InputError, match="AFFECTCORE_THREADS"):
        ac.nearest(X)
