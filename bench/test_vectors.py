"""The hot paths of reading vectors and looking words up."""

import numpy as np
import pytest

from affectcore import Vectors, load_vectors


@pytest.fixture(scope="module")
def vectors():
    matrix = np.random.default_rng(0).normal(scale=0.3, size=(20_000, 300)).round(6)
    return Vectors([f"word_{row}" for row in range(len(matrix))], matrix)


@pytest.mark.parametrize("name", ["vectors.bin", "vectors.bin.gz", "vectors.txt"])
def test_load(benchmark, vectors, tmp_path, name):
    vectors.save(tmp_path / name)
    assert len(benchmark(load_vectors, tmp_path / name)) == len(vectors)


def test_load_some_words(benchmark, vectors, tmp_path):
    vectors.save(tmp_path / "vectors.txt")
    assert len(benchmark(load_vectors, tmp_path / "vectors.txt", words=vectors.words[::100])) == 200


@pytest.mark.parametrize("spelling", ["word_{}", "Word {}"])
def test_embed(benchmark, vectors, spelling):
    words = [spelling.format(row) for row in range(len(vectors))]
    assert benchmark(vectors.embed, words).found.all()


@pytest.mark.parametrize("name", ["vectors.bin", "vectors.txt"])
def test_save(benchmark, vectors, tmp_path, name):
    benchmark(vectors.save, tmp_path / name)
    assert load_vectors(tmp_path / name, limit=1).words == vectors.words[:1]
