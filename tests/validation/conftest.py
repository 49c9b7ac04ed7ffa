import numpy as np
import pandas as pd
import pytest

from affectcore import Vectors
from affectcore.words.frequencies import frequent_words


@pytest.fixture(scope="session")
def study():
    """Ratings of 400 English words, and vectors that predict them well."""
    random = np.random.default_rng(0)
    words = pd.Index(
        frequent_words("en", 12_000, lemmas=True, names=False)[150::29][:400], name="word"
    )
    matrix = random.normal(size=(400, 8)).astype(np.float32)
    values = 5 + matrix[:, :2] + 0.5 * random.normal(size=(400, 2))
    return pd.DataFrame(values, words, ["valence", "arousal"]), Vectors(words.tolist(), matrix)


@pytest.fixture
def human(study):
    return study[0].copy()


@pytest.fixture
def vectors(study):
    return study[1]


@pytest.fixture
def estimates(human, vectors):
    return pd.DataFrame(5.0 + vectors.matrix[:, :2], human.index, human.columns, dtype=float)
