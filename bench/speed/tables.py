"""Reading rating tables and writing estimates, against pandas, Polars and Arrow."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from affectcore import Notice, read_ratings
from affectcore.io import read_table, write_table
from affectcore.text import Corpus
from bench.harness import BRYSBAERT, WARRINER, Budget, Ratio, scratch, seconds


def estimates(rows: int, columns: int = 12) -> pd.DataFrame:
    """A frame like `extend`'s: four decimals on 1-9, and human ratings for a few words."""
    random = np.random.default_rng(0)
    values = random.uniform(1, 9, (rows, columns)).astype(np.float32).round(4)
    values[random.random(rows) < 0.9, 3::4] = np.nan
    words = pd.Index([f"word_{row:x}" for row in range(rows)], name="word")
    return pd.DataFrame(values, words, [f"norm{column}" for column in range(columns)])


def trials(rows: int) -> pd.DataFrame:
    """Raw ratings, with a row for each trial."""
    random = np.random.default_rng(0)
    words = pd.Categorical.from_codes(random.integers(20_000, size=rows), estimates(20_000).index)
    answers = {"rating": random.integers(1, 10, rows), "rt": random.integers(300, 4000, rows)}
    return pd.DataFrame({"participant": np.arange(rows) // 300, "word": words, **answers})


def scored_texts(rows: int) -> pa.Table:
    """A table like `score`'s: texts, some with commas, quotes or an @, and unrounded means."""
    random = np.random.default_rng(0)
    tokens = ["a", "fine", "day", "it", "was", "not,", "@you", '"so"', "café", "today", "again"]
    texts = pa.array([" ".join(random.choice(tokens, 14)) for _ in range(1000)])
    means = {norm: random.uniform(1, 9, rows) for norm in ("valence", "arousal", "dominance")}
    return pa.table({"id": np.arange(rows), "text": texts.take(np.arange(rows) % 1000), **means})


def _beside_pandas(work: str, path: Path, separator: str = ",") -> Budget:
    with warnings.catch_warnings(action="ignore", category=Notice):
        ours = seconds(lambda: read_ratings(path), 7)
    theirs = seconds(lambda: pd.read_csv(path, sep=separator, index_col=0), 7)
    return Budget(
        f"`read_ratings`, {work} ({ours * 1e3:.3g} ms)", ours / theirs, 2, "times pandas'"
    )


def _reading(path: Path) -> Iterator[Ratio | Budget]:
    for rows, columns in (1000, 3), (10_000, 3), (100_000, 3), (78_000, 12):
        write_table(estimates(rows, columns), path)
        yield _beside_pandas(f"{rows:,} x {columns}", path)
    for published, separator in (WARRINER, ","), (BRYSBAERT, "\t"):
        if published.exists():
            yield _beside_pandas(published.name, published, separator)
    write_table(trials(10_000_000), path)
    ours, theirs = seconds(lambda: read_table(path), 2), seconds(lambda: pd.read_csv(path), 2)
    yield Budget(f"`read_table`, 10M trials ({ours:.3g} s)", ours / theirs, 2, "times pandas'")
    write_table(scored_texts(2_000_000).select(["id", "text"]), path)
    ours, theirs = seconds(lambda: sum(map(len, Corpus(path)))), seconds(lambda: pd.read_csv(path))
    yield Ratio("Stream 2M texts", ours, "pandas", theirs)


def _writing(path: Path) -> Iterator[Ratio]:
    import polars as pl

    def afresh(write: Callable[[Path], object]) -> float:
        path.unlink(missing_ok=True)
        return seconds(partial(write, path), 1)

    large = pa.Table.from_pandas(estimates(3_000_000).reset_index())
    for work, table in ("3M x 12 estimates", large), ("2M scored texts", scored_texts(2_000_000)):
        writers = {
            "ours": partial(write_table, table),
            "Polars": pl.DataFrame(table).write_csv,
            "Arrow": partial(pyarrow.csv.write_csv, table),
        }
        times = {name: min(afresh(write) for _ in range(3)) for name, write in writers.items()}
        for peer in "Polars", "Arrow":
            yield Ratio(f"Write {work} as CSV", times["ours"], peer, times[peer])


def compare() -> Iterator[Ratio | Budget]:
    path = scratch("table.csv")
    yield from _reading(path)
    yield from _writing(path)
    path.unlink()
