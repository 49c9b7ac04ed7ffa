"""The Gaussian process, and the whole way from ratings to estimates."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import affectcore as ac
from affectcore.words.frequencies import frequent_words

pytestmark = pytest.mark.filterwarnings("ignore::affectcore.Notice")

RATED, WORDS = 3_000, 20_000
FOLDS = np.arange(RATED) % 10


@pytest.fixture(scope="module")
def vectors():
    """300 numbers for each word, which hold 20 meanings and noise."""
    random = np.random.default_rng(0)
    meanings = random.normal(size=(WORDS, 20)) @ random.normal(size=(20, 300))
    return ac.Vectors(frequent_words("en", WORDS), meanings + random.normal(size=(WORDS, 300)))


def rate(vectors, norms, count=RATED):
    noise = np.random.default_rng(1).normal(size=(count, norms)) / 2
    values = 5 + 2 * np.tanh(vectors.matrix[:count, :norms] / 5) + noise
    words = pd.Index(vectors.words[:count], name="word")
    return pd.DataFrame(values, words, [f"norm{number}" for number in range(norms)])


@pytest.fixture(scope="module")
def ratings(vectors):
    return rate(vectors, 3)


@pytest.fixture(scope="module")
def model(ratings, vectors):
    return ac.fit(ratings, vectors)


@pytest.mark.parametrize("views", [None, [200, 100]], ids=["one view", "two views"])
def test_gp_with_folds(benchmark, vectors, ratings, views):
    fit = ac.GPRegressor(views).fit_predict_held_out
    held_out = benchmark(fit, vectors.matrix[:RATED], ratings, FOLDS)
    assert np.corrcoef(held_out[:, 0], ratings["norm0"])[0, 1] > 0.8


def test_fit(benchmark, vectors, ratings):
    assert len(benchmark(ac.fit, ratings, vectors).held_out) == RATED


@pytest.mark.parametrize("empty_share", [0, 0.2], ids=["whole", "gaps"])
def test_fit_50_norms(benchmark, vectors, empty_share):
    ratings = rate(vectors, 50, 1_500)
    ratings = ratings.mask(np.random.default_rng(2).random(ratings.shape) < empty_share)
    assert len(benchmark.pedantic(ac.fit, [ratings, vectors], rounds=2).norms) == 50


@pytest.mark.parametrize("count", [1, WORDS])
def test_predict(benchmark, model, vectors, count):
    assert benchmark(model.predict, vectors.words[-count:])["norm0_high"].notna().all()


def test_load_model(benchmark, model, vectors, tmp_path):
    model.save(tmp_path / "norms.model")
    assert benchmark(ac.load_model, tmp_path / "norms.model", vectors).norms == model.norms


@pytest.mark.parametrize(
    "line",
    ["predict norms.model --words words.txt", "score glasgow words.txt", "lookup dog cat"],
    ids=lambda line: line.split()[0],
)
def test_start_of_a_command(benchmark, vectors, tmp_path, line):
    ac.Vectors(vectors.words[:500], vectors.matrix[:500]).save(tmp_path / "vectors.bin")
    ac.fit(rate(vectors, 1, 300), tmp_path / "vectors.bin").save(tmp_path / "norms.model")
    (tmp_path / "words.txt").write_text("\n".join(vectors.words[490:500]))
    command = [sys.executable, "-m", "affectcore", *line.split()]
    assert benchmark(subprocess.check_output, command, cwd=tmp_path)
