"""`aggregate` against pandas and Polars doing the same.

The peers read the trials, correlate each rater with the others, drop those under .1 and the fast
ones, and give means, SDs, counts, a one-way ICC and ten split halves. They screen in one round.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from affectcore.ratings.aggregation import aggregate
from bench.harness import DATA, Budget, Ratio, process_cost, scratch, seconds

EDWARDS = DATA / "trials/edwards-2024"
SPLITS = 10


def trials(count: int) -> pd.DataFrame:
    """Lists of 250 words with 25 raters each, of whom one guesses."""
    random = np.random.default_rng(0)
    rater = np.arange(count) // 250
    word = rater // 25 * 250 + np.arange(count) % 250
    values = random.normal(5, 1.3, word.max() + 1)[word] + random.normal(0, 1.5, count)
    values = np.where(rater % 25, values.round().clip(1, 9), random.integers(1, 10, count))
    return pd.DataFrame(
        {
            "participant": pd.Series(rater, dtype="category").cat.rename_categories("P{}".format),
            "word": pd.Series(word, dtype="category").cat.rename_categories("word{}".format),
            "rating": values.astype(np.int8),
            "rt": random.lognormal(7.3, 0.4, count).astype(np.int32),
        }
    )


def trials_file(count: int) -> Path:
    import polars as pl

    if not (path := scratch(f"trials-{count}.csv")).exists():
        pl.from_pandas(trials(count)).write_csv(path)
    return path


def with_pandas(source: Path) -> object:
    if source.is_dir():
        lists = {path.stem: pd.read_csv(path).stack().dropna() for path in source.iterdir()}
        table = pd.concat(lists, names=["list", "row", "word"]).rename("rating").reset_index()
        table["participant"] = table.groupby(["list", "row"]).ngroup()
    else:
        table = pd.read_csv(source, engine="pyarrow")
    table = table.astype({"word": "category", "participant": "category"})
    x, by_word = table["rating"], table.groupby("word", observed=True)["rating"]
    y = (by_word.transform("sum") - x) / (by_word.transform("count") - 1)
    terms = pd.DataFrame({"x": x, "y": y, "xx": x * x, "yy": y * y, "xy": x * y})
    m = terms.groupby(table["participant"], observed=True).mean()
    good = (m.xy - m.x * m.y) / np.sqrt((m.xx - m.x**2) * (m.yy - m.y**2)) > 0.1
    if "rt" in table:
        good &= table.groupby("participant", observed=True)["rt"].median() > 300
    table = table[good.to_numpy()[table["participant"].cat.codes]]
    norms = table.groupby("word", observed=True)["rating"].agg(["mean", "std", "count"])
    icc = 1 - (norms["std"] ** 2 / norms["count"]).mean() / norms["mean"].var()
    random, halves = np.random.default_rng(0), []
    for _ in range(SPLITS):
        side = random.integers(0, 2, len(good))[table["participant"].cat.codes]
        means = table.groupby(["word", side], observed=True)["rating"].mean().unstack()
        halves.append(means[0].corr(means[1]))
    return norms, icc, halves


def with_polars(source: Path) -> object:
    import polars as pl

    x, rater = pl.col("rating"), pl.col("participant")
    kinds = {"word": pl.Categorical, "participant": pl.Categorical}
    if source.is_dir():
        table = pl.concat(
            pl.read_csv(path, null_values="NA", infer_schema=False)
            .with_row_index("_row", 100 * number)
            .unpivot(index="_row", variable_name="_word", value_name="_rating")
            .rename({"_row": "participant", "_word": "word", "_rating": "rating"})
            for number, path in enumerate(source.iterdir())
        )
        table = table.drop_nulls().cast({"word": pl.Categorical, "rating": pl.Int8})
    else:
        table = pl.read_csv(source, schema_overrides=kinds)
    good = pl.corr(x, "others") > 0.1
    if "rt" in table.columns:
        good &= pl.col("rt").median() > 300
    others = (x.sum().over("word") - x) / (pl.len().over("word") - 1)
    raters = table.with_columns(others=others).group_by(rater).agg(good=good).filter("good")
    table = table.join(raters, "participant", how="semi")
    sides = [rater.to_physical().hash(seed) % 2 for seed in range(SPLITS)]
    norms = table.group_by("word").agg(
        *(
            x.filter(side == h).mean().alias(f"{n}-{h}")
            for n, side in enumerate(sides)
            for h in (0, 1)
        ),
        mean=x.mean(),
        sd=x.std(),
        n=pl.len(),
    )
    icc = 1 - (norms["sd"] ** 2 / norms["n"]).mean() / norms["mean"].var()
    return norms, icc, norms.select(pl.corr(f"{n}-0", f"{n}-1") for n in range(SPLITS))


def compare() -> Iterator[Ratio | Budget]:
    sources = {"10,000 trials": trials_file(10_000), "1M trials": trials_file(1_000_000)}
    sources["10M trials"] = trials_file(10_000_000)
    if EDWARDS.exists():
        sources["Edwards's 93 files"] = EDWARDS
    for name, source in sources.items():
        ours = seconds(partial(aggregate, source))
        yield Ratio(f"Aggregate {name}", ours, "pandas", seconds(partial(with_pandas, source), 2))
        yield Ratio(f"Aggregate {name}", ours, "Polars", seconds(partial(with_polars, source), 2))

    costs = {
        name: process_cost("-m", "affectcore", "aggregate", source, "-o", scratch("norms.csv"))
        for name, source in sources.items()
    }
    if EDWARDS.exists():
        yield Budget("The command on Edwards's files", costs["Edwards's 93 files"][0], 3, "s")
    (small, small_peak), (large, large_peak) = costs["1M trials"], costs["10M trials"]
    yield Budget(f"The command on 10M trials ({large:.1f} s), over 1M", large / small, 12, "times")
    yield Budget(
        f"Its memory ({large_peak / 1e9:.2f} GB), over 1M", large_peak / small_peak, 12, "times"
    )
