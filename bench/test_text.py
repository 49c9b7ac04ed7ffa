import pyarrow as pa
import pytest

import affectcore as ac
from affectcore.text import score_file
from bench import corpora
from bench.harness import WARRINER

pytestmark = pytest.mark.filterwarnings("ignore::affectcore.Notice")


@pytest.fixture(scope="module")
def norms():
    return ac.read_ratings(WARRINER)


@pytest.fixture(scope="module")
def tweets():
    return corpora.training_tweets().texts


@pytest.mark.parametrize("container", [list, pa.array], ids=["list", "arrow"])
def test_tweets(benchmark, norms, tweets, container):
    scores = benchmark(ac.TextScorer(norms).score, container(tweets))
    assert scores["valence"].notna().mean() > 0.9


def test_reviews_with_negation(benchmark, norms):
    scores = benchmark(ac.TextScorer(norms, negation=True).score, corpora.reviews().texts)
    assert scores["valence"].notna().all()


def test_tweets_in_cyrillic(benchmark, norms, tweets):
    letters = {ord("a") + place: ord("а") + place for place in range(26)}
    scorer = ac.TextScorer(norms.rename(index=lambda word: word.translate(letters)))
    scores = benchmark(scorer.score, pa.array([t.lower().translate(letters) for t in tweets]))
    assert scores["valence"].notna().mean() > 0.9


def test_one_text(benchmark, norms):
    assert benchmark(ac.TextScorer(norms).score_one, "What a wonderful day!")["valence"] > 6


def test_building_a_scorer(benchmark, norms):
    assert benchmark(ac.TextScorer, norms).norms == list(norms)


def test_comparing_groups(benchmark, norms, tweets):
    sad, happy = tweets[: len(tweets) // 2], tweets[len(tweets) // 2 :]
    assert benchmark(ac.TextScorer(norms).compare, happy, sad).difference > 0


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet"])
def test_files(benchmark, norms, tweets, tmp_path, suffix):
    import polars as pl

    frame, path = pl.DataFrame({"text": tweets}).with_row_index("id"), tmp_path / f"in.{suffix}"
    getattr(frame, f"write_{suffix.replace('jsonl', 'ndjson')}")(path)
    totals = benchmark(score_file, ac.TextScorer(norms), path, tmp_path / "out.parquet")
    assert totals.texts == len(tweets)
