"""Scoring a million tweets, beside Polars and VADER; one short text; and growth with the input."""

import timeit
import warnings
from collections.abc import Iterator
from functools import partial

import polars as pl
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

import affectcore as ac
from bench import corpora
from bench.harness import WARRINER, Budget, Ratio, process_cost, scratch, seconds

VADER_SAMPLE = 50  # VADER scores one tweet in this many, and its time is scaled.
_POLARS_SCRIPT = """
import sys, polars as pl
norms = pl.scan_csv(sys.argv[1]).select("Word", "V.Mean.Sum", "A.Mean.Sum", "D.Mean.Sum")
texts = pl.scan_csv(sys.argv[2])
words = pl.col("text").str.to_lowercase().str.extract_all("[a-z']+")
matches = texts.select("id", Word=words).explode("Word").join(norms, "Word")
means = matches.group_by("id").agg(pl.exclude("Word").mean(), pl.len())
texts.join(means, "id", how="left", maintain_order="left").sink_csv(sys.stdout.buffer)
"""


def with_polars(texts: pl.LazyFrame, norms: pl.LazyFrame, engine: str) -> pl.DataFrame:
    """The least that gives mean valence: no phrases, addresses, Unicode or unscored rows."""
    words = pl.col("text").str.to_lowercase().str.extract_all("[a-z']+")
    matches = texts.with_row_index().select("index", word=words).explode("word").join(norms, "word")
    return matches.group_by("index").agg(pl.col("valence").mean()).collect(engine=engine)


def in_memory(tweets: list[str]) -> Iterator[Ratio | Budget]:
    norms = ac.read_ratings(WARRINER, "valence")
    with warnings.catch_warnings(action="ignore", category=ac.Notice):
        scorer = ac.TextScorer(norms)
    frame, table = pl.DataFrame({"text": tweets}), pl.from_pandas(norms.reset_index()).lazy()
    ours = seconds(lambda: scorer.score(frame["text"]), 5)
    queries = [partial(with_polars, frame.lazy(), table, e) for e in ("in-memory", "streaming")]
    polars = min(map(seconds, queries))
    yield Ratio("1M tweets in Arrow memory", ours, "Polars, its faster engine,", polars, 4)
    yield Ratio("1M tweets in a list", seconds(lambda: scorer.score(tweets)), "Polars", polars, 4)

    vader, sample = SentimentIntensityAnalyzer(), tweets[: len(tweets) // 10 : VADER_SAMPLE // 10]
    theirs = seconds(lambda: [vader.polarity_scores(tweet) for tweet in sample], 2)
    yield Ratio(
        "1M tweets", ours, f"VADER, scaled from {len(sample):,},", theirs * VADER_SAMPLE, 100
    )

    each = min(timeit.repeat(lambda: [scorer.score_one(t) for t in sample], number=1)) / len(sample)
    yield Budget("One tweet through score_one", each * 1e6, 20, "microseconds")
    tenfold = pl.concat([frame["text"]] * 10)
    yield Budget(
        "Time for 10M tweets", seconds(lambda: scorer.score(tenfold), 2) / ours, 11, "times 1M's"
    )


def from_files(tweets: list[str]) -> Iterator[Ratio | Budget]:
    costs = []
    for copies in (1, 10):
        path = scratch(f"tweets-{copies}m.csv")
        if not path.exists():
            frame = pl.concat([pl.DataFrame({"text": tweets})] * copies, rechunk=False)
            frame.with_row_index("id").write_csv(path)
        costs.append(process_cost("-m", "affectcore", "score", WARRINER, path))
    (time, peak), (tenfold_time, tenfold_peak) = costs
    work = f"`affectcore score` on 10M rows of CSV (1M: {time:.2f} s, {peak / 1e6:.0f} MB)"
    yield Budget(f"{work}, time", tenfold_time / time, 10, "times 1M's")
    yield Budget(f"{work}, memory", tenfold_peak / peak, 1.1, "times 1M's")
    theirs, peak = process_cost("-c", _POLARS_SCRIPT, WARRINER, path)
    yield Ratio("The same 10M rows", tenfold_time, f"a Polars script ({peak / 1e9:.1f} GB)", theirs)


def compare() -> Iterator[Ratio | Budget]:
    tweets = corpora.training_tweets().texts * 10
    yield from in_memory(tweets)
    yield from from_files(tweets)
