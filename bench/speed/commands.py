"""Whole commands in fresh processes, and how soon Ctrl-C is obeyed."""

import os
import signal
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial
from unittest.mock import patch

import numpy as np

import affectcore as ac
from bench.harness import GOOGLE_NEWS, WARRINER, Budget, process_cost, scratch
from bench.speed.loading import google_news_sized


def _command(*arguments: object, repeat: int = 1) -> tuple[float, int]:
    return min(process_cost("-m", "affectcore", *arguments) for _ in range(repeat))


def _delay_of_interrupt(work: Callable[[], object], after: float) -> float:
    sent = time.perf_counter() + after
    threading.Timer(after, os.kill, (os.getpid(), signal.SIGINT)).start()
    try:
        work()
    except KeyboardInterrupt:
        return time.perf_counter() - sent
    raise RuntimeError("The work ended before it was interrupted.")


def compare() -> Iterator[Budget]:
    yield Budget("--help", _command("--help", repeat=5)[0], 0.3, "s")
    stepwise = ("--method", "stepwise", "--all", "-o", scratch("norms.csv"))
    elapsed, _ = _command("extend", WARRINER, "--vectors", GOOGLE_NEWS, *stepwise, repeat=3)
    yield Budget("extend Warriner to 44k words by stepwise", elapsed, 3, "s")
    elapsed, peak = _command(
        "extend", WARRINER, "--vectors", google_news_sized(), *stepwise, repeat=2
    )
    yield Budget("extend Warriner to 3M words by stepwise", elapsed, 15, "s")
    yield Budget("extend Warriner to 3M words by stepwise", peak / 1e9, 1, "GB")

    first = ("extend", "glasgow", "-o", scratch("norms.csv"), "--report", scratch("report.html"))
    with tempfile.TemporaryDirectory() as cache, patch.dict(os.environ, AFFECTCORE_CACHE=cache):
        yield Budget("the README's command, no words cached", _command(*first)[0], 60, "s")
        yield Budget("the README's command, repeated", _command(*first, repeat=2)[0], 15, "s")

    X = np.random.default_rng(0).random((200_000, 300), dtype=np.float32)
    small = X[:14_000], X[:14_000, 0]
    for name, work in {
        "nearest": partial(ac.nearest, X),
        "gp fit": partial(ac.GPRegressor().fit, X[:40_000], X[:40_000, 0]),
        "gp predict": partial(ac.GPRegressor().fit(*small).predict, X),
        "sncut": partial(ac.SignedSpectralRegressor().fit, *small),
    }.items():
        delay = max(_delay_of_interrupt(work, after) for after in (0.3, 0.9, 1.5))
        yield Budget(f"Ctrl-C in {name}", delay, 0.5, "s")
