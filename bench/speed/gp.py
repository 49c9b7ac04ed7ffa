"""The Gaussian process against scikit-learn's kernel ridge, and at scale."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from sklearn.kernel_ridge import KernelRidge
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.preprocessing import normalize

import affectcore as ac
from bench.harness import GLOVE, WARRINER, Budget, Ratio, process_cost, seconds

# Real vectors with invented ratings, as no norm set is this large.
AT_SCALE = """
import sys, numpy as np, affectcore as ac
vectors = ac.load_vectors(sys.argv[1], limit=int(sys.argv[2]))
rng = np.random.default_rng(0)
ratings = np.tanh(vectors.matrix @ rng.normal(size=300).astype("f") / 6)
ratings += 0.3 * rng.normal(size=len(ratings))
"""
WITH_FOLDS = "ac.fit(dict(zip(vectors.words, ratings)), vectors)"
ALONE = "ac.GPRegressor().fit(vectors.matrix, ratings)"


def compare() -> Iterator[Ratio | Budget]:
    ratings = ac.read_ratings(WARRINER)
    vectors = ac.load_vectors(GLOVE, words=ratings.index)
    embedding = vectors.embed(ratings.index)
    ratings, X = ratings[embedding.found], embedding.matrix[embedding.found]
    # float32 throughout is the peer's fastest.
    centre = X.mean(axis=0)
    units, y = normalize(X - centre), (ratings - ratings.mean()).to_numpy(np.float32)
    peer = KernelRidge(alpha=0.2, kernel="rbf", gamma=1.0)
    yield Ratio(
        "tuning, fitting and 10 folds, Warriner on GloVe",
        seconds(partial(ac.fit, ratings, vectors), repeat=1),
        "untuned KernelRidge",
        seconds(partial(cross_val_predict, peer, units, y, cv=KFold(10)), repeat=1),
        4,
    )

    new = ac.load_vectors(GLOVE, limit=20_000).matrix
    model = ac.GPRegressor().fit(X, ratings)
    plain = seconds(partial(model.predict, new))
    theirs = seconds(partial(peer.fit(units, y).predict, normalize(new - centre)), repeat=2)
    yield Ratio("predicting 20k words", plain, "KernelRidge", theirs)
    with_std = seconds(partial(model.predict, new, return_std=True))
    yield Budget("cost with intervals", with_std / plain, 2, "x")

    elapsed, peak = process_cost("-c", AT_SCALE + WITH_FOLDS, GLOVE, 40_000)
    yield Budget("40,000 ratings with 10 folds", elapsed, 120, "s")
    yield Budget("40,000 ratings with 10 folds", peak / 1e9, 4, "GB")
    small, large = (process_cost("-c", AT_SCALE + ALONE, GLOVE, n) for n in (100_000, 400_000))
    for name, a, b, unit in zip(("time", "memory"), small, large, (1, 1e9), strict=True):
        work = f"{name} from 100,000 to 400,000 ratings ({a / unit:.3g} to {b / unit:.3g})"
        yield Budget(work, b / a, 5, "x")
