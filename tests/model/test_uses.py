import numpy as np
import pytest

import affectcore as ac


@pytest.fixture(scope="module")
def model(invented):
    return ac.fit(invented[0][:300], invented[1], folds=3)


def test_suggestions_are_new_distinct_and_best_first(invented):
    ratings, vectors = invented
    pool = vectors.words[:400]
    table = ac.suggest(ratings[:100], vectors, 30, words=pool)
    assert len(set(table.index) & set(pool[100:])) == 30
    assert table["gain"].iloc[0] > table["gain"].iloc[-1] > 0
    assert len(ac.suggest(None, vectors, 30, words=pool)) == 30
    with pytest.raises(ac.InputError, match="only 300 unrated"):
        ac.suggest(ratings[:100], vectors, 301, words=pool)


def test_audit_puts_reversed_ratings_first(invented):
    ratings = invented[0][:400].copy()
    flipped = ratings.index[(ratings["valence"] - 5).abs() > 2.5][:4]
    ratings.loc[flipped, "valence"] = 10 - ratings.loc[flipped, "valence"]
    top = ac.audit(ratings, invented[1], folds=4)[:4]
    assert set(top.index) == set(flipped)
    assert (top["norm"] == "valence").all()
    assert (top["surprise"] > 2).all()


def test_explained_weights_rebuild_the_estimate(invented, model):
    word = invented[0].index[900]
    table = ac.explain(model, word, k=300)
    mean = table["valence"].mean()
    rebuilt = mean + table["valence_weight"] @ (table["valence"] - mean)
    assert rebuilt == pytest.approx(model.predict([word])["valence"].item(), abs=0.1)
    assert table["similarity"][:5].min() > table["similarity"].median()


def test_a_rated_word_is_not_explained_by_itself(invented, model):
    ratings, vectors = invented
    word = ratings.index[0]
    assert word not in ac.explain(model, word, k=300).index
    plain = ac.explain(ac.fit(ratings[:300], vectors, method="knn"), word)
    expected = ac.nearest(vectors.matrix[:300])[0][0]
    assert np.array_equal(plain.index, ratings.index[expected])
    with pytest.raises(ac.InputError, match="no vector"):
        ac.explain(model, "qqq")
