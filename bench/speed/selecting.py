"""Choosing stimuli and splitting lists.

The usual tools, anticlust and LexOPS, are R packages that neither Debian nor conda-forge builds, so
the peers are SciPy's exact solvers, which do a part of the job.
"""

import warnings
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

import affectcore as ac
from affectcore.stimuli.lists import split_lists
from affectcore.stimuli.selection import select
from bench.harness import WARRINER, Budget, Ratio, process_cost, scratch, seconds
from bench.stimuli import CELLS, MATCH, TOLERANCE, most_sets, pool, small_pool


def generated(count: int) -> pd.DataFrame:
    """Made-up words with norms that correlate about as real ones do."""
    random = np.random.default_rng(0)
    valence, concreteness = random.normal(5, 1.3, count).clip(1, 9), random.uniform(1, 5, count)
    zipf = random.normal(2.9, 0.8, count) + valence / 10
    columns = {
        "valence": valence,
        "concreteness": concreteness,
        "length": (random.normal(11, 2, count) - concreteness / 2 - zipf / 2).clip(2).round(),
        "zipf": zipf,
        "arousal": random.normal(4, 0.8, count) + abs(valence - 5) / 4,
        "aoa": random.normal(15, 2, count) - concreteness / 2 - zipf * 1.2,
    }
    letters = random.integers(97, 123, (count, 8), dtype=np.uint8).view("S8").ravel().astype(str)
    return pd.DataFrame(columns, pd.Index(letters, name="word")).round(2)


def _assigned_pairs(table: pd.DataFrame) -> None:
    scores = table[MATCH] / table[MATCH].std()
    sides = scores[table["concreteness"] <= 2.5], scores[table["concreteness"] >= 4]
    linear_sum_assignment(cdist(*sides, "cityblock"))


def _on_real_norms() -> Iterator[Ratio | Budget]:
    table = pool()
    for n in (40, 100):
        work = partial(select, table, CELLS, MATCH, n)
        yield Budget(f"Six cells, {n} sets", seconds(work), 0.1, "s")
    work = partial(select, table, CELLS, MATCH, "all", tolerance=TOLERANCE)
    count = work().items["set"].max()
    yield Budget(f"All sets within tolerances ({count})", seconds(work), 1, "s")
    work = partial(select, table, spread="valence", match=MATCH, n=200)
    yield Budget("An even spread of 200", seconds(work), 0.2, "s")
    work = partial(split_lists, table.sample(2000, random_state=0), 10, MATCH)
    yield Budget("2,000 words into 10 lists", seconds(work), 0.1, "s")

    ours = seconds(lambda: select(table, {"concreteness": CELLS["concreteness"]}, MATCH, "all"))
    theirs = seconds(lambda: _assigned_pairs(table), 1)
    yield Ratio("All pairs of two cells", ours, "linear_sum_assignment (no balance)", theirs)
    small = small_pool(3, 80, 0)
    ours = seconds(lambda: select(small, {"group": range(3)}, MATCH, "all", tolerance=TOLERANCE))
    theirs = seconds(lambda: most_sets(small, MATCH, TOLERANCE), 1)
    yield Ratio("All sets of 3 x 80 words", ours, "milp (exact, no balance)", theirs)


def _command(count: int, name: str, *options: object) -> tuple[float, int]:
    path = scratch(f"items-{count}.parquet")
    if not path.exists():
        ac.write_table(generated(count), path)
    common = ["--match", ",".join(MATCH), "-o", scratch("stimuli.parquet")]
    return process_cost("-m", "affectcore", name, path, *common, *options)


def compare() -> Iterator[Ratio | Budget]:
    warnings.simplefilter("ignore", ac.Notice)
    if WARRINER.exists():
        yield from _on_real_norms()
    work = partial(split_lists, generated(100_000), 20, MATCH)
    yield Budget("100,000 words into 20 lists", seconds(work), 5, "s")

    cells = [
        "--cells=valence=1-3.5,4.5-5.5,6.5-9",
        "--cells=concreteness=1-2.5,4-5",
        "--language=en",
    ]
    yield Budget("The command, 13,000 words", _command(13_000, "select", *cells)[0], 1.5, "s")
    yield Budget("The command, a million", _command(1_000_000, "select", *cells)[0], 5, "s")
    every = [*cells, "--n=all", "--tolerance=length=1,zipf=0.4,arousal=1,aoa=2"]
    _, quarter = _command(250_000, "select", *every)
    elapsed, whole = _command(1_000_000, "select", *every)
    yield Budget("All sets of a million", elapsed, 60, "s")
    yield Budget("Its peak memory (at most 4 x a quarter's)", whole / 1e6, 4 * quarter / 1e6, "MB")
