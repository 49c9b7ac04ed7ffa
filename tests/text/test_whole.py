"""Whole-text estimates, on an encoder that adds up a random vector for each word."""

import zlib

import numpy as np
import pandas as pd
import pytest

import affectcore as ac
from affectcore.vectors.encoders.encoder import Encoder
from affectcore.vectors.source import Embedding

SENTENCES = ["The day was very good.", "Then the dog was lost!", "It was found again at home."]


class BagOfWords(Encoder):
    name, location, revision = "bag of words", None, None

    def __init__(self):
        pass

    def embed(self, words):
        def vector(word):
            return np.random.default_rng(zlib.crc32(word.encode())).normal(size=8)

        rows = [np.mean([vector(word) for word in text.lower().split(" ")], 0) for text in words]
        matrix = np.array(rows, np.float32).reshape(len(words), 8)
        return Embedding.of(list(words), matrix, ["encoded"] * len(words))


def fitted(items):
    values = 5 + BagOfWords().embed(items).matrix[:, :2]
    ratings = pd.DataFrame(values, pd.Index(items, name="word"), ["valence", "arousal"])
    return ac.fit(ratings, BagOfWords(), method="ridge", prior=None, language="en")


@pytest.fixture(scope="module")
def word_model(invented):
    return fitted(invented[0].index[:200].tolist())


def test_a_long_text_has_the_mean_of_its_sentences_and_a_short_one_is_read_whole(word_model):
    scorer, short = ac.TextScorer(word_model, whole_text=True), " ".join(SENTENCES)
    long = f"<p>{short} https://example.org @someone</p>" * 5
    estimates = word_model.predict([*SENTENCES, short])["valence"].to_numpy()
    scores = scorer.score([long, short, None, "... 42"])
    expected = [estimates[:3].mean(), estimates[3], np.nan, np.nan]
    np.testing.assert_allclose(scores["valence"], expected, atol=1e-5)
    assert scores["matched"].tolist() == [80, 16, 0, 0]
    assert set(scorer.explain(long).index) == set(SENTENCES)
    arc = scorer.arc(short, window=5, step=5)["valence"]
    np.testing.assert_allclose(arc.iloc[:3], estimates[:3], atol=1e-5)
    comparison = scorer.compare([long], [short])
    assert comparison.difference == pytest.approx(expected[0] - expected[1], abs=1e-5)
    assert scorer.score([]).empty


def test_a_model_of_sentences_reads_sentences_by_default(invented):
    words = invented[0].index
    model = fitted([" ".join(words[start : start + 7]) for start in range(0, 700, 7)])
    found = ac.TextScorer(model).score_one(SENTENCES[0])["valence"]
    assert found == pytest.approx(model.predict(SENTENCES[:1])["valence"].iloc[0], abs=1e-5)


def test_what_cannot_read_sentences_is_refused(model, norms, word_model):
    for source in (model, norms):
        with pytest.raises(ac.InputError, match="encoder"):
            ac.TextScorer(source, whole_text=True)
    with pytest.raises(ac.InputError, match="Leave out negation"):
        ac.TextScorer(word_model, whole_text=True, negation=True)
