import math
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from pandas.testing import assert_frame_equal

import affectcore as ac
from affectcore._core import Run
from affectcore._core.text import ArrowLayout, Batch
from affectcore.text import batches

TEXTS = ["Good dog", None, "", "nothing known", "a rather long and bad text in a café", "bad"]


@pytest.mark.parametrize(
    ("text", "valence", "tokens", "matched"),
    [
        ("GOOD, bad!", 5, 2, 2),
        ("Ice cream", 8.5, 1, 1),
        ("ice-cream", 8.5, 1, 1),
        ("ice\ncream", 8.5, 1, 1),
        ("ice. Cream", 5, 2, 2),
        ("CAFE\u0301", 6.5, 1, 1),
        ("“the dog’s”", 7, 2, 1),
        ("'good'", 8, 1, 1),
        ("good https://x.org/bad www.bad.de bad.com bit.ly/bad @bad bad@dog.io", 8, 1, 1),
        ("good.bad", 5, 2, 2),
        ("#good &amp; :D 😀", 8, 1, 1),
        ("good\ud83d", 8, 1, 1),
        ("goodness 狗", math.nan, 2, 0),
    ],
)
def test_tokens(scorer, text, valence, tokens, matched):
    row = scorer.score_one(text)
    found = row["valence"], row["tokens"], row["matched"], row["coverage"]
    assert found == pytest.approx((valence, tokens, matched, matched / tokens), nan_ok=True)


def test_empty_and_missing_texts_keep_their_rows_and_have_no_score(scorer):
    scores = scorer.score(TEXTS)
    assert list(scores) == ["valence", "arousal", "tokens", "matched", "coverage"]
    assert scores["valence"].isna().tolist() == [False, True, True, True, False, False]
    assert scores["tokens"].tolist() == [2, 0, 0, 2, 9, 1]
    assert_frame_equal(pd.DataFrame(map(scorer.score_one, TEXTS)), scores)
    assert scorer.score([np.nan, pd.NA])["valence"].isna().all()
    assert list(scorer.score([])) == list(scorer.score(pa.array([], pa.string()))) == list(scores)


@pytest.mark.parametrize(
    "container",
    [
        tuple,
        iter,
        lambda texts: np.array(texts, dtype=object),
        lambda texts: np.array([text or "" for text in texts])[:, None],
        pd.Series,
        lambda texts: pd.Series(texts, dtype=object),
        lambda texts: pd.Series(texts, dtype="category"),
        lambda texts: pd.Series(texts, dtype=pd.ArrowDtype(pa.string())),
        lambda texts: pd.DataFrame({"only": texts}),
        pl.Series,
        lambda texts: pl.Series(texts, dtype=pl.Categorical),
        lambda texts: pl.DataFrame({"only": texts}),
        lambda texts: pa.array(["bad"] * 11 + texts)[11:],
        lambda texts: pa.array(["bad", *texts], pa.string_view())[1:],
        lambda texts: pa.chunked_array([texts[:2], [], texts[2:]], pa.large_string()),
    ],
)
def test_every_container_gives_the_same_scores(scorer, container, monkeypatch):
    expected = scorer.score(TEXTS)
    monkeypatch.setattr(batches, "_BATCH_ROWS", 3)
    monkeypatch.setattr(batches, "_LAZY_ROWS", 2)
    assert_frame_equal(scorer.score(container(TEXTS)), expected)


def test_labels_are_kept_and_a_string_is_one_text(scorer):
    assert scorer.score(pd.Series(["good"], index=["007"])).index.tolist() == ["007"]
    assert scorer.score({"a": "good"}).loc["a", "valence"] == 8
    assert scorer.score("good dog")["valence"].tolist() == [7.5]


@pytest.mark.parametrize(
    "texts", [[3], [["good"]], [b"good"], pa.array([1]), pd.DataFrame(columns=["a", "b"])]
)
def test_what_is_not_text_is_refused(scorer, texts):
    with pytest.raises(ac.InputError, match="text"):
        scorer.score(texts)


def test_offsets_past_an_arrow_buffer_are_refused():
    offsets = np.array([0, 4], np.int32)
    array = pa.Array.from_buffers(
        pa.string(), 1, [None, pa.py_buffer(offsets), pa.py_buffer(b"good")]
    )
    offsets[1] = 4000
    with pytest.raises(ac.InputError, match="damaged"):
        Batch(ArrowLayout.string, [array])


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pa.table, pa.record_batch])
def test_a_table_keeps_its_type_and_columns(scorer, make):
    table = make({"id": ["007", "008"], "valence": ["mine", "own"], "body": ["good", "?"]})
    scored = scorer.score_table(table, "body")
    assert type(scored) is type(table)
    columns = pa.table(scored).to_pydict()
    assert (columns["id"], columns["valence"]) == (["007", "008"], ["mine", "own"])
    assert columns["valence_score"] == [8, None]


def test_threads_change_nothing(scorer, monkeypatch):
    texts = [f"good {chr(0x400 + n % 3000)} bad " + "dog " * (n % 7) for n in range(60_000)]
    monkeypatch.setenv("AFFECTCORE_THREADS", "4")
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(scorer.score, [texts] * 3))
    monkeypatch.setenv("AFFECTCORE_THREADS", "1")
    for result in results:
        assert_frame_equal(result, scorer.score(texts), check_exact=True)


@pytest.mark.parametrize(
    ("unit", "tokens"), [("good bad dog fine,  ", 4), ("abcdefghijklmnopqrst", 0)]
)
def test_one_line_of_100_megabytes(scorer, unit, tokens):
    assert scorer.score_one(unit * 5_000_000)["tokens"] == max(tokens * 5_000_000, 1)


def test_one_long_text_can_be_interrupted_midway(scorer):
    def interrupt(done):
        raise KeyboardInterrupt(done)

    with pytest.raises(KeyboardInterrupt, match=r"^0\.0$"):
        scorer._reader.given.core.score(batches.batch_of(["a.b." * 10_000_000]), Run(1, interrupt))


@pytest.mark.parametrize(
    ("text", "valence"),
    [
        ("not good", 2),
        ("It isn’t very good", 2),
        ("dont good", 2),
        ("not bad, good", 7.25),
        ("not bad but good", 7.25),
        ("not one two three good", 8),
    ],
)
def test_negation_reflects_valence_alone(norms, text, valence):
    row = ac.TextScorer(norms, negation=True).score_one(text)
    assert (row["valence"], row["arousal"]) == (
        valence,
        ac.TextScorer(norms).score_one(text)["arousal"],
    )


def test_own_negators_and_other_scales():
    assert (
        ac.TextScorer({"bon": 6.5, "mal": 1.5}, negation=["pas"]).score_one("pas bon")["rating"]
        == 1.5
    )
    assert ac.TextScorer({"good": 3, "bad": -2}, negation=True).score_one("no good")["rating"] == -3
    assert ac.TextScorer({"good": 3}, negation=True, midpoint=2).score_one("no good")["rating"] == 1


def test_filters(norms):
    text = "sadly a fine dog #bad and good"
    assert ac.TextScorer(norms, neutral=(2, 8)).score_one(text)["valence"] == 5
    assert ac.TextScorer(norms, clean_tweets=True).score_one(text)["valence"] == 5.75
    modifiers = ac.TextScorer(norms, parts_of_speech=["adjective", "adverb"])
    assert set(modifiers.explain(text).index) == {"sadly", "fine", "bad", "good"}
    assert_frame_equal(pickle.loads(pickle.dumps(modifiers)).score(text), modifiers.score(text))


def test_a_neutral_phrase_is_left_out_whole():
    scorer = ac.TextScorer({"hot dog": 5, "hot": 7, "dog": 8}, neutral=(4, 6))
    assert scorer.score_one("hot dog")["matched"] == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"neutral": (6, 4)}, "low and high"),
        ({"neutral": 1}, "low and high"),
        ({"neutral": (0, 10)}, "leave no word"),
        ({"parts_of_speech": ["gerund"]}, "'gerund' is not a part"),
        ({"negation": ["no?!"]}, "negator"),
        ({"columns": ["joy"]}, "no column 'joy'"),
    ],
)
def test_bad_options_are_named(norms, options, message):
    with pytest.raises(ac.InputError, match=message):
        ac.TextScorer(norms, **options)


def test_negation_does_not_guess_the_polar_norm(norms):
    renamed = norms.rename(columns={"valence": "joy"})
    with pytest.raises(ac.InputError, match="polarity="):
        ac.TextScorer(renamed, negation=True)
    assert ac.TextScorer(renamed, negation=True, polarity="joy").score_one("no good")["joy"] == 2
