import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import affectcore as ac
from affectcore.text import score_file
from affectcore.text.sentences import sentences_of
from affectcore.words.frequencies import frequent_words

pytestmark = pytest.mark.filterwarnings("ignore::affectcore.Notice")


@pytest.fixture(scope="module")
def words():
    return frequent_words("en", 30_000)


@pytest.fixture(scope="module")
def norms(words):
    rated = pd.Index(words[:28_000:2], name="word")
    values = np.random.default_rng(0).uniform(1, 9, (len(rated), 3))
    return pd.DataFrame(values, rated, ["valence", "arousal", "dominance"])


@pytest.fixture(scope="module")
def tweets(words):
    """Fourteen words each by Zipf's law, with a few stops, mentions, entities and emoticons."""
    rng, weights = np.random.default_rng(0), 1 / np.arange(3, len(words) + 3)
    drawn = rng.choice(np.array(words, dtype=object), (100_000, 14), p=weights / weights.sum())
    gaps = np.array([" "] * 120 + [", ", ". ", "! "] * 4 + [" @", " &amp; ", " :) "], dtype=object)
    return list(map("".join, drawn + rng.choice(gaps, drawn.shape)))


@pytest.mark.parametrize("container", [list, pa.array], ids=["list", "arrow"])
def test_tweets(benchmark, norms, tweets, container):
    scores = benchmark(ac.TextScorer(norms).score, container(tweets))
    assert scores["valence"].notna().mean() > 0.9


def test_long_texts_with_negation(benchmark, norms, tweets):
    texts = ["\n".join(tweets[start : start + 50]) for start in range(0, len(tweets), 50)]
    assert benchmark(ac.TextScorer(norms, negation=True).score, texts)["valence"].notna().all()


def test_tweets_in_cyrillic(benchmark, norms, tweets):
    letters = {ord("a") + place: ord("а") + place for place in range(26)}
    scorer = ac.TextScorer(norms.rename(index=lambda word: word.lower().translate(letters)))
    scores = benchmark(scorer.score, pa.array([t.lower().translate(letters) for t in tweets]))
    assert scores["valence"].notna().mean() > 0.9


def test_wildcards(benchmark, norms, tweets):
    scorer = ac.TextScorer(norms.rename(index=lambda word: word + "*" * (len(word) > 5)))
    assert benchmark(scorer.score, pa.array(tweets))["valence"].notna().mean() > 0.9


def test_one_text(benchmark, norms, tweets):
    assert benchmark(ac.TextScorer(norms).score_one, tweets[0])["tokens"] > 10


def test_building_a_scorer(benchmark, norms):
    assert benchmark(ac.TextScorer, norms).norms == list(norms)


def test_comparing_groups(benchmark, norms, tweets):
    groups = np.arange(len(tweets)) % 3
    assert len(benchmark(ac.TextScorer(norms).compare, tweets, by=groups).pairs) == 3


def test_scores_by_month(benchmark, norms, tweets):
    times = pd.date_range("2020", "2020-12-31", len(tweets)).astype(str)
    assert len(benchmark(ac.TextScorer(norms).score_groups, tweets, times)) == 12


def test_sentences(benchmark, tweets):
    assert len(benchmark(sentences_of, " ".join(tweets[:10_000]))) > 1000


def test_an_arc(benchmark, norms, tweets):
    assert len(benchmark(ac.TextScorer(norms).arc, " ".join(tweets[:10_000]))) > 100


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet"])
def test_files(benchmark, norms, tweets, tmp_path, suffix):
    import polars as pl

    frame, path = pl.DataFrame({"text": tweets}).with_row_index("id"), tmp_path / f"in.{suffix}"
    getattr(frame, f"write_{suffix.replace('jsonl', 'ndjson')}")(path)
    totals = benchmark(score_file, ac.TextScorer(norms), path, tmp_path / "out.parquet")
    assert totals.texts == len(tweets)
