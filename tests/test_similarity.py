import numpy as np
import pytest

import affectcore as ac
from affectcore.numerics.similarity import directions


def reference(a, b):
    a, b = (np.asarray(m, dtype=np.float64) for m in (a, b))
    return (a / np.linalg.norm(a, axis=1)[:, None]) @ (b / np.linalg.norm(b, axis=1)[:, None]).T


def awkward_vectors(rng, count, dim):
    """Plain, crowded, spiky, two-valued or wildly scaled rows: each strains the byte screen."""
    plain = rng.normal(size=(count, dim))
    kinds = [
        plain,
        1 + 0.01 * plain,
        plain**5,
        np.sign(plain),
        plain * 10.0 ** rng.integers(-30, 30, size=(count, 1)),
    ]
    return kinds[rng.integers(len(kinds))].astype(np.float32)


def random_case(seed):
    rng = np.random.default_rng(seed)
    dim = rng.choice([1, 3, 8, 17, 50, 131, 300])
    sizes = rng.choice([1, 4, 13, 97, 192, 193, 700], size=2)
    both = awkward_vectors(rng, sizes.sum(), dim)
    return both[: sizes[0]], both[sizes[0] :], int(rng.choice([1, 10, 40]))


def assert_best(found, expected, k):
    indices, similarities = found
    available = min(k, np.isfinite(expected[0]).sum())
    assert (indices[:, available:] == -1).all()
    assert np.isnan(similarities[:, available:]).all()
    indices, similarities = indices[:, :available], similarities[:, :available]
    np.testing.assert_allclose(similarities, -np.sort(-expected)[:, :available], atol=1e-6)
    np.testing.assert_allclose(similarities, np.take_along_axis(expected, indices, 1), atol=1e-6)
    assert all(len(set(row)) == available for row in indices)


@pytest.mark.parametrize("seed", range(60))
def test_results_match_a_float64_reference(seed):
    a, b, k = random_case(seed)
    across, within = reference(a, b), reference(a, a)
    np.testing.assert_allclose(ac.cosine_similarity(a, b), across, atol=5e-6)
    np.testing.assert_allclose(ac.cosine_similarity(a), within, atol=5e-6)
    assert_best(ac.nearest(a, b, k), across, k)
    np.fill_diagonal(within, -np.inf)
    assert_best(ac.nearest(a, k=k), within, k)


def test_every_instruction_set(rerun_on_lower_instruction_set):
    rerun_on_lower_instruction_set()


def test_ties_go_by_index_whatever_the_threads_or_the_batch(monkeypatch):
    rng = np.random.default_rng(0)
    corpus = np.tile(rng.normal(size=(150, 40)), (8, 1))
    for threads in "1", "2", "7":
        monkeypatch.setenv("AFFECTCORE_THREADS", threads)
        indices, similarities = ac.nearest(corpus[:150], corpus, k=5)
        assert (indices == np.arange(150)[:, None] + 150 * np.arange(5)).all()
        alone = ac.nearest(corpus[3], corpus, k=5)
        assert (alone[0] == indices[3]).all()
        assert (alone[1] == similarities[3]).all()


def test_zero_vectors_have_no_neighbours_and_are_none():
    vectors = np.array([[1, 0], [0, 0], [-1, 0.1]])
    assert ac.nearest(vectors, k=2)[0].tolist() == [[2, -1], [-1, -1], [0, -1]]
    assert ac.nearest(vectors, vectors, k=3)[0].tolist() == [[0, 2, -1], [-1] * 3, [2, 0, -1]]
    assert not ac.cosine_similarity(vectors)[1].any()


def test_empty_sets_give_empty_results():
    none, some = np.empty((0, 4)), np.ones((9, 4))
    assert ac.cosine_similarity(none, some).shape == (0, 9)
    assert ac.nearest(none, some)[0].shape == (0, 10)
    assert (ac.nearest(some, none)[0] == -1).all()


@pytest.mark.parametrize("function", [ac.nearest, ac.cosine_similarity])
@pytest.mark.parametrize("queries", [1, 50])
def test_bad_vectors_are_refused(function, queries):
    spoiled = np.ones((300, 4))
    spoiled[250, 2] = np.nan
    with pytest.raises(ac.InputError, match="NaN"):
        function(np.ones((queries, 4)), spoiled)
    with pytest.raises(ac.InputError, match="3 and 4 dimensions"):
        function(np.ones((queries, 3)), spoiled)
    with pytest.raises(ac.InputError, match="array of numbers"):
        function(["joy"])


def test_a_matrix_too_large_for_memory_is_refused_at_once():
    with pytest.raises(ac.InputError, match="GB of memory"):
        ac.cosine_similarity(np.ones((3_000_000, 1), dtype=np.float32))


@pytest.mark.parametrize("seed", range(8))
def test_large_sets_match_a_float64_reference(seed):
    """These reach past the opening tiles, and the last makes the queries the packed side."""
    rng = np.random.default_rng(seed)
    rows, k = awkward_vectors(rng, 2_200, rng.choice([5, 70])), int(rng.choice([1, 12, 250]))
    within = reference(rows, rows)
    assert_best(ac.nearest(rows[:400], rows, k), within[:400], k)
    assert_best(ac.nearest(rows[:20], rows, k), within[:20], k)
    np.fill_diagonal(within, -np.inf)
    assert_best(ac.nearest(rows, k=k), within, k)


def test_directions_are_unit_vectors_from_the_centre():
    rows = np.random.default_rng(0).normal(size=(5_000, 130)).astype(np.float32)
    found, offsets = directions(rows, rows[0]), (rows - rows[0])[1:]
    assert not found[0].any()
    np.testing.assert_allclose(found[1:].T, offsets.T / np.linalg.norm(offsets, axis=1), atol=1e-6)
