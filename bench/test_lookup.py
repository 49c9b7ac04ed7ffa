import numpy as np
import pandas as pd
import pytest

from affectcore import Vectors, fit
from affectcore.stimuli.lookup import lookup
from affectcore.words.frequencies import frequent_words
from affectcore.words.glosses import definitions
from bench.speed.lookup import classify, vocabulary


@pytest.fixture(scope="module")
def words():
    return frequent_words("en", 5000)


def test_kinds_and_scripts(benchmark):
    benchmark(classify, vocabulary(100_000))


def test_definitions(benchmark, words):
    assert sum(map(bool, benchmark(definitions, words))) > 4000


def test_lookup_of_known_words(benchmark, tmp_path, monkeypatch):
    monkeypatch.setenv("AFFECTCORE_CACHE", str(tmp_path))
    lookup("dog")
    assert len(benchmark(lookup, ["dog", "cat", "sad"])) == 3


@pytest.mark.filterwarnings("ignore::affectcore.Notice")
def test_lookup_of_new_words(benchmark, words):
    matrix = np.random.default_rng(0).normal(size=(len(words), 50)).astype(np.float32)
    model = fit(pd.DataFrame({"valence": matrix[::10, 0]}, words[::10]), Vectors(words, matrix))
    assert benchmark(lookup, words, model)["valence"].notna().mean() > 0.99
