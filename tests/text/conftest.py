import warnings

import numpy as np
import pandas as pd
import pytest

import affectcore as ac

_NORMS = {
    "good": (8, 4),
    "bad": (2, 6),
    "fine": (5.5, 2),
    "dog": (7, 3),
    "ice": (4, 3),
    "cream": (6, 2),
    "ice cream": (8.5, 5),
    "café": (6.5, 3),
    "sadly": (2.5, 4),
}


@pytest.fixture(autouse=True)
def guessed_midpoints():
    warnings.filterwarnings("ignore", "Negation takes", ac.Notice)


@pytest.fixture
def norms():
    return pd.DataFrame.from_dict(_NORMS, "index", float, ["valence", "arousal"])


@pytest.fixture
def scorer(norms):
    return ac.TextScorer(norms)


@pytest.fixture(scope="session")
def word_vectors():
    words = [f"w{number}" for number in range(400)] + ["café", "λόγος", "dog"]
    return ac.Vectors(words, np.random.default_rng(0).normal(size=(len(words), 6)))


@pytest.fixture(scope="session")
def model(word_vectors):
    """Of w0 to w199, and of one word that has no vector."""
    noise = np.random.default_rng(1).normal(scale=0.3, size=200)
    ratings = dict(zip(word_vectors.words, 5 + word_vectors.matrix[:200, 0] + noise, strict=False))
    with warnings.catch_warnings(action="ignore", category=ac.Notice):
        return ac.fit({"valence": {**ratings, "vectorless": 2.0}}, word_vectors, method="ridge")
