import pytest

from affectcore import read_ratings
from affectcore.io import write_table
from affectcore.ratings import as_ratings
from bench.harness import WARRINER
from bench.speed.tables import estimates


@pytest.fixture(scope="module")
def usual():
    return estimates(78_000)


@pytest.mark.skipif(not WARRINER.exists(), reason="the published data sets are absent")
def test_read_warriner(benchmark):
    assert len(benchmark(read_ratings, WARRINER)) == 13_915


def test_read_estimates(benchmark, usual, tmp_path):
    write_table(usual, tmp_path / "norms.csv")
    assert benchmark(read_ratings, tmp_path / "norms.csv").shape == usual.shape


def test_ratings_from_a_frame(benchmark, usual):
    assert benchmark(as_ratings, usual).means.shape == usual.shape


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_write_estimates(benchmark, usual, tmp_path, suffix):
    benchmark(write_table, usual, tmp_path / f"norms.{suffix}")
    assert read_ratings(tmp_path / f"norms.{suffix}").shape == usual.shape
