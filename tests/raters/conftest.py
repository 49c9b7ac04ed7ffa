from pathlib import Path

import numpy as np
import pandas as pd
import pytest

# Several of these are also usual headings, or look like labels of trials or like missing values.
WORDS = [
    "apple", "age", "война", "subject", "practice", "null", "word", "ice-cream", "best", "time",
    "worst", "mean", "response", "café", "rating", "table", "break", "id", "none", "sun", "group",
    "river", "knife", "honey", "storm", "cloud", "anger", "velvet", "ice cream", "give up",
]  # fmt: skip


@pytest.fixture
def cases():
    return Path(__file__).parent / "cases"


def _ratings(seed, words=WORDS, raters=8, noise=1.0):
    random = np.random.default_rng(seed)
    truth = random.normal(5, 1.6, (len(words), 1))
    values = truth + random.normal(0, 0.4, raters) + random.normal(0, noise, (len(words), raters))
    names = pd.Index([f"P{rater:02}" for rater in range(raters)], name="participant")
    return pd.DataFrame(values.round().clip(1, 9).astype(int), pd.Index(words, name="word"), names)


@pytest.fixture
def simulate():
    """Makes a table of words by attentive raters, on 1-9."""
    return _ratings


@pytest.fixture
def valence():
    return _ratings(1)


@pytest.fixture
def arousal():
    return _ratings(2)


@pytest.fixture
def trials(valence):
    """`valence` with a row for each trial: participant, word, rating."""
    return valence.T.stack().rename("rating").reset_index()


@pytest.fixture
def check():
    """Asserts that a study has just these norms, each given as a table of words by raters."""

    def same(study, **norms):
        assert list(study.ratings) == [n + end for n in norms for end in ("", "_sd", "_n")]
        for norm, table in norms.items():
            assert sorted(study.ratings.index) == sorted(table.index)
            found = study.ratings.loc[table.index, [norm, f"{norm}_sd", f"{norm}_n"]]
            expected = np.column_stack([table.mean(axis=1), table.std(axis=1), table.count(axis=1)])
            np.testing.assert_allclose(found, expected, atol=1e-12)
            assert len(study.raters) >= table.shape[1]

    return same
