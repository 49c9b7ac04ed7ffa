"""The tile engine against faiss, scikit-learn and NumPy."""

from collections.abc import Iterator
from functools import partial

import faiss
import numpy as np
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.neighbors import KNeighborsRegressor

import affectcore as ac
from bench.harness import GLOVE, GOOGLE_NEWS, Ratio, seconds


def _unit(matrix: np.ndarray) -> np.ndarray:
    return matrix / np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-12)


def _by_cosine(query: np.ndarray, corpus: np.ndarray) -> np.ndarray:
    lengths = np.sqrt(np.einsum("ij,ij->i", corpus, corpus))
    return np.argpartition(corpus @ query / np.maximum(lengths, 1e-12), -10)[-10:]


def _against_faiss(
    work: str, queries: np.ndarray, corpus: np.ndarray | None, target: float
) -> Ratio:
    index = faiss.IndexFlatIP(queries.shape[1])
    index.add(queries if corpus is None else corpus)
    theirs = seconds(partial(index.search, queries, 10 + (corpus is None)), repeat=2)
    return Ratio(work, seconds(partial(ac.nearest, queries, corpus)), "faiss", theirs, target)


def compare() -> Iterator[Ratio]:
    # The peers get unit vectors for nothing.
    news = _unit(ac.load_vectors(GOOGLE_NEWS, limit=40_000).matrix)
    glove = _unit(ac.load_vectors(GLOVE, limit=205_000).matrix)
    queries, corpus = glove[200_000:], glove[:200_000]
    yield _against_faiss("nearest, 40k x 300 against itself", news, None, 4)
    yield _against_faiss("nearest, 5k against 200k", queries, corpus, 2)
    for count, dim in ((2_000, 300), (40_000, 50), (20_000, 768)):
        drawn = _unit(np.random.default_rng(0).normal(size=(count, dim)).astype(np.float32))
        yield _against_faiss(f"nearest, random {count:,} x {dim} against itself", drawn, None, 2)
    for size in (10_000, 200_000):
        part = corpus[:size]
        yield Ratio(
            f"nearest, one query against {size:,}",
            seconds(partial(ac.nearest, queries[0], part), repeat=30),
            "NumPy",
            seconds(lambda part=part: np.argpartition(part @ queries[0], -10)[-10:], repeat=30),
            1,
        )
        yield Ratio(
            f"nearest, one query against {size:,} of any length",
            seconds(partial(ac.nearest, queries[0], part), repeat=30),
            "NumPy",
            seconds(partial(_by_cosine, queries[0], part), repeat=30),
        )
    for work, pair in [("itself", (news[:10_000],)), ("5k", (news[:10_000], queries))]:
        yield Ratio(
            f"cosine_similarity, 10k against {work}",
            seconds(partial(ac.cosine_similarity, *pair)),
            "scikit-learn",
            seconds(partial(cosine_similarity, *pair)),
        )
    ratings = np.random.default_rng(0).normal(size=(14_000, 3))
    ours = ac.KNNRegressor().fit(corpus[:14_000], ratings)
    peer = KNeighborsRegressor(10).fit(corpus[:14_000], ratings)
    new = corpus[14_000:44_000]
    times = [seconds(partial(model.predict, new), repeat=2) for model in (ours, peer)]
    yield Ratio("knn, 30k words from 14k", times[0], "scikit-learn", times[1])
