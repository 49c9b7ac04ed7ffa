"""Reading rating tables and writing estimates, against pandas and Polars."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd

from affectcore import read_ratings
from affectcore.io import write_table
from bench.harness import WARRINER, Budget, Ratio, scratch, seconds

BATCH_ROWS = 50_000


def estimates(rows: int, columns: int = 12) -> pd.DataFrame:
    """A frame like `extend`'s: four decimals on 1-9, and human ratings for a few words."""
    random = np.random.default_rng(0)
    values = random.uniform(1, 9, (rows, columns)).astype(np.float32).round(4)
    values[random.random(rows) < 0.9, 3::4] = np.nan
    words = pd.Index([f"word_{row:x}" for row in range(rows)], name="word")
    return pd.DataFrame(values, words, [f"norm{column}" for column in range(columns)])


def compare() -> Iterator[Ratio | Budget]:
    import polars as pl

    if WARRINER.exists():
        yield Budget("Read Warriner", seconds(lambda: read_ratings(WARRINER)), 0.1, "s")

    path = scratch("estimates.csv")
    usual = estimates(78_000)
    ours = seconds(lambda: write_table(usual, path))
    yield Ratio("Write 78k x 12 CSV", ours, "pandas", seconds(lambda: usual.to_csv(path)))
    yield Budget("Read 78k x 12 CSV", seconds(lambda: read_ratings(path)), 0.25, "s")

    large = estimates(3_000_000)
    batches = [large[start : start + BATCH_ROWS] for start in range(0, len(large), BATCH_ROWS)]
    ours = seconds(lambda: write_table(batches, path), repeat=2)
    yield Budget("Write 3M x 12 CSV in batches", ours, 3, "s")
    whole = pl.from_pandas(large.reset_index())
    writers = partial(write_table, large, path), partial(whole.write_csv, path)
    ours, theirs = map(seconds, writers)
    yield Ratio("Write 3M x 12 CSV over an old file", ours, "Polars", theirs)

    def afresh(write: Callable[[], None]) -> float:
        path.unlink()
        return seconds(write, 1)

    ours, theirs = (min(afresh(write) for _ in range(5)) for write in writers)
    yield Ratio("Write 3M x 12 CSV to a new file", ours, "Polars", theirs)
    path.unlink()
