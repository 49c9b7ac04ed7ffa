import pytest

from affectcore import read_ratings
from affectcore.io import read_table, write_table
from affectcore.ratings import as_ratings
from affectcore.text import Corpus
from bench.speed.tables import estimates, scored_texts, trials


@pytest.fixture(scope="module")
def usual():
    return estimates(78_000)


def test_read_estimates(benchmark, usual, tmp_path):
    write_table(usual, tmp_path / "norms.csv")
    assert benchmark(read_ratings, tmp_path / "norms.csv").shape == usual.shape


def test_split_trials(benchmark, tmp_path):
    write_table(trials(640_000), tmp_path / "trials.csv")
    assert len(benchmark(read_table, tmp_path / "trials.csv").lines) == 640_000


def test_ratings_from_a_frame(benchmark, usual):
    assert benchmark(as_ratings, usual, language="en").means.shape == usual.shape


def test_stream_texts(benchmark, tmp_path):
    write_table(scored_texts(200_000), path := tmp_path / "texts.csv")
    assert benchmark(lambda: sum(map(len, Corpus(path)))) == 200_000


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_write_estimates(benchmark, usual, tmp_path, suffix):
    benchmark(write_table, usual, tmp_path / f"norms.{suffix}")
    assert read_ratings(tmp_path / f"norms.{suffix}").shape == usual.shape


def test_write_scored_texts(benchmark, tmp_path):
    benchmark(write_table, scored_texts(200_000), tmp_path / "scores.csv")
    assert len(read_table(tmp_path / "scores.csv").lines) == 200_000
