import pickle

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import affectcore as ac
from affectcore.text import files, lexicon

EXTENDED = pd.DataFrame(
    {
        "valence": [7, 3, np.nan, np.nan],
        "valence_low": [6, 2, np.nan, np.nan],
        "valence_high": [8, 4, np.nan, np.nan],
        "valence_human": [8.5, np.nan, 2, np.nan],
    },
    index=pd.Index(["good", "bad", "vectorless", "good good"], name="word"),
)


@pytest.mark.parametrize("columns", [None, "valence"])
@pytest.mark.parametrize("saved", [False, True])
def test_extended_norms_use_human_ratings_and_no_intervals(tmp_path, columns, saved):
    EXTENDED.to_csv(path := tmp_path / "norms.csv")
    scorer = ac.TextScorer(path if saved else EXTENDED, columns=columns)
    assert scorer.norms == ["valence"]
    assert scorer.score(["good good", "bad", "vectorless"])["valence"].tolist() == [8.5, 3, 2]


def test_each_norm_uses_the_words_that_have_it():
    scorer = ac.TextScorer({"valence": {"good": 8, "bad": 2}, "arousal": {"bad": 6}})
    assert scorer.score_one("good bad")["arousal"] == 6
    assert np.isnan(scorer.score_one("good")["arousal"])


def test_entries_that_cannot_match_are_counted_and_steal_nothing():
    norms = {"Turkey": 5, "turkey": 6, "address (postal)": 1, "-ish": 1, ":))": 1, ":)": 8, "d:": 1}
    with pytest.warns(ac.Notice, match="1 that hold punctuation.*1 that differ.*Turkey"):
        scorer = ac.TextScorer(norms)
    scores = scorer.score(["Turkey", ":)", "address postal ish d"])
    assert scores["rating"].fillna(0).tolist() == [6, 8, 0]


def test_a_norm_may_not_hide_a_count():
    with pytest.raises(ac.InputError, match="'coverage'"):
        ac.TextScorer({"coverage": {"good": 1}})


def test_a_model_estimates_the_words_of_the_texts(model, recwarn):
    texts = ["W300", "CAFE\u0301", "ΛΌΓΟΣ", "dog's", "w0", "vectorless", "unknown"]
    estimates = model.predict(["w300", "café", "λόγος", "dog"])["valence"]
    recwarn.clear()
    expected = [*estimates, model.ratings.means.loc["w0", "valence"], 2, np.nan]
    np.testing.assert_allclose(ac.TextScorer(model).score(texts)["valence"], expected, atol=1e-5)
    assert not recwarn.list


def test_a_model_scores_alike_however_texts_are_batched(model, monkeypatch):
    rng = np.random.default_rng(0)
    texts = [" ".join(f"w{n}" for n in rng.integers(450, size=6)) + " no dog's" for _ in range(30)]
    scorer = ac.TextScorer(model, negation=True, neutral=(4.8, 5.2))
    fresh = pickle.dumps(scorer)
    whole = scorer.score(texts)
    monkeypatch.setattr(lexicon, "_MOST_REMEMBERED", 230)
    for other in (pickle.loads(fresh), pickle.loads(pickle.dumps(scorer))):
        assert_frame_equal(pd.DataFrame(map(other.score_one, texts)), whole, atol=1e-5)


def test_a_saved_model_is_known_by_its_content(model, word_vectors, tmp_path, command):
    model.save(path := tmp_path / "saved.bin")
    with pytest.raises(ac.InputError, match="vectors"):
        ac.TextScorer(path).score(["w300"])
    rows = zip(word_vectors.words, word_vectors.matrix, strict=True)
    (tmp_path / "v.txt").write_text("".join(f"{w} {' '.join(map(str, v))}\n" for w, v in rows))
    result = command("breakdown", path, "w300", "--vectors", tmp_path / "v.txt")
    assert f"{model.predict(['w300'])['valence'].iloc[0]:.3f}" in result.stderr


@pytest.mark.parametrize("batch_bytes", [40, 1 << 20])
def test_a_model_scores_a_file_as_it_scores_a_list(model, tmp_path, monkeypatch, batch_bytes):
    texts = [f"w{n} w{n + 200}" for n in range(7)]
    (tmp_path / "in.txt").write_text("\n".join(texts))
    monkeypatch.setattr("affectcore.io.decoding.BLOCK_BYTES", 8)
    monkeypatch.setattr(files, "_MODEL_BATCH_BYTES", batch_bytes)
    files.score_file(ac.TextScorer(model), tmp_path / "in.txt", tmp_path / "out.csv")
    found = pd.read_csv(tmp_path / "out.csv")["valence"]
    np.testing.assert_allclose(found, ac.TextScorer(model).score(texts)["valence"], atol=1e-5)


WORDS = ["keys", "took", "his", "her", "she", "london", "qgqtjlz", "2nd", "walk", "casa"]


@pytest.fixture(scope="module")
def english(invented):
    """A model with a vector for each of `WORDS`, of which only "she" is rated."""
    ratings, _ = invented
    rated = ratings.drop([*WORDS, "London", "he", "walked", "key"], errors="ignore")[:300]
    rated.loc["she"] = 6.0
    rows = np.random.default_rng(0).normal(size=(len(rated) + len(WORDS), 16))
    spellings = list(dict.fromkeys([*rated.index, *WORDS]))
    return ac.fit(rated, ac.Vectors(spellings, rows[: len(spellings)]), method="ridge", prior=None)


@pytest.mark.parametrize("as_table", [False, True])
def test_no_estimate_is_used_for_a_function_word_a_name_or_a_non_word(english, as_table):
    norms = english.predict(WORDS, human=True) if as_table else english
    scorer, text = ac.TextScorer(norms, language="en"), "She took her keys, London 2nd qgqtjlz"
    assert scorer.score_one("took his keys") == scorer.score_one("took her keys")
    assert scorer.explain(text)["value"].to_dict().keys() == {"she", "took", "keys"}
    assert scorer.score_one("she")["valence"] == 6
    assert ac.TextScorer(norms, language="en", all_words=True).score_one(text)["matched"] == 6


def test_a_word_without_a_vector_gets_its_lemmas_estimate(english):
    walk, walked = ac.TextScorer(english).score(["walk", "walked"])["valence"]
    assert walk == pytest.approx(walked)


def test_a_model_is_asked_for_words_as_they_are_written(word_vectors):
    words = ["groß", "gross", "Maße", "Masse", "Hund", *word_vectors.words[:60]]
    vectors = ac.Vectors(words, word_vectors.matrix[:65])
    ratings = dict(zip(words[5:], vectors.matrix[5:, 0], strict=True))
    model = ac.fit(ratings, vectors, method="ridge", language="de", ratings_language="de")
    asked = ["groß", "Maße", "Masse", "Hund"]
    found = ac.TextScorer(model).score(asked)["rating"]
    np.testing.assert_allclose(found, model.predict(asked)["rating"], atol=1e-5)
