import numpy as np
import pandas as pd
import pytest

import affectcore as ac
from affectcore.features.base import Block
from affectcore.features.joining import Joiner
from affectcore.features.twins import find_twins, signatures

pytestmark = pytest.mark.filterwarnings("ignore::affectcore.Notice", "error::RuntimeWarning")


@pytest.mark.parametrize(
    "change",
    [
        lambda v: v,
        lambda v: 100 - 7 * v,
        np.exp,
        np.round,
        lambda v: v.rank(),
        lambda v: v[::4],
        lambda v: 3 * v.where(np.arange(len(v)) % 3 > 0, 5 + np.sin(np.arange(len(v)))),
    ],
)
def test_evidence_that_repeats_the_ratings_is_refused(change, invented):
    ratings, vectors = invented[0]["valence"][:200], invented[1]
    evidence = change(ratings).rename("llm").rename(index=str.upper)
    with pytest.raises(ac.InputError, match="'llm' repeats the ratings of 'valence'"):
        ac.fit(ratings, vectors, evidence=evidence)


def test_a_priors_own_words_look_like_any_other(invented):
    """Two studies of a norm that the vectors only half explain share all the first's words."""
    rng, vectors = np.random.default_rng(1), invented[1]
    truth = pd.Series(5 + 0.7 * (vectors.matrix[:, 0] + rng.normal(size=1500)), vectors.words)
    first, second = (truth + 0.1 * rng.normal(size=1500) for _ in range(2))
    model = ac.fit(first[:300].rename("v"), vectors, prior=second[:500], folds=4)
    table, new = model.predict(truth.index[500:]), first[500:]
    assert model.scores["r"].item() == pytest.approx(table["v"].corr(new), abs=0.08)
    assert new.between(table["v_low"], table["v_high"]).mean() > 0.86


def test_a_rating_does_not_reach_its_estimate_through_a_prior_that_repeats_it(invented):
    ratings, vectors = invented[0]["valence"][:400].copy(), invented[1]
    word, estimates = ratings.index[3], []
    for value in 2.0, 8.0:
        ratings[word] = value
        model = ac.fit(ratings[:100], vectors, prior=ratings, folds=3)
        estimates.append(model.held_out.loc[word, "valence"])
    assert estimates[0] == estimates[1]
    with pytest.warns(ac.Notice, match="too few words beyond the rated ones"):
        assert not ac.fit(ratings, vectors, prior=ratings, folds=2).priors


def test_glosses_are_a_view_that_is_saved(invented, tmp_path):
    ratings, vectors = invented
    blurred = vectors.matrix[:700] + 3 * np.random.default_rng(0).normal(size=(700, 16))
    words, synonyms = vectors.words[:700], vectors.words[700:1400]
    own = ac.Vectors(words + synonyms, np.vstack([blurred, 6 * vectors.matrix[:700]]))
    glosses = dict(zip(words[:600], synonyms, strict=False))
    ac.fit(ratings["valence"][:300], own, glosses=glosses, folds=3).save(tmp_path / "m")
    table, new = ac.load_model(tmp_path / "m", own).predict(words[300:]), ratings["valence"]
    assert table["valence"][:300].corr(new) > 0.75 > 0.6 > table["valence"][300:].corr(new)
    assert (
        new[600:700].between(table["valence_low"][300:], table["valence_high"][300:]).mean() > 0.8
    )


def test_a_sense_lies_between_its_word_and_its_gloss(invented):
    ratings, vectors = invented
    new = ratings["valence"][400:].sort_values().index
    word, sad, happy = new[500], new[0], new[-1]
    model = ac.fit(ratings[:400], vectors, method="ridge")
    table = model.predict([f"{word} ({sad})", word, f"{word} ({happy})", f"{word} (qqq)"])
    assert table["valence"][:3].diff().min() > 0.5
    assert table["valence"].iloc[3] == table["valence"].iloc[1]


def test_empty_cells_do_not_split_the_model_or_harm_it(invented):
    rng, vectors = np.random.default_rng(0), invented[1]
    values = vectors.matrix @ rng.normal(size=(16, 8)) / 4 + 0.4 * rng.normal(size=(1500, 8))
    table = pd.DataFrame(values, vectors.words, list("abcdefgh"))
    gappy = table[:500].mask(rng.random((500, 8)) < 0.3)
    model = ac.fit(gappy, vectors, folds=3)
    assert len(model.predictor.estimators.parts) == 1
    assert model.scores["n"].tolist() == gappy.count().tolist()
    alone = ac.fit(gappy["a"].dropna(), vectors, folds=3).predict(table.index[500:])["a"]
    joint = model.predict(table.index[500:])["a"]
    assert np.std(joint - table["a"]) < 1.05 * np.std(alone - table["a"])


def test_a_small_model_with_a_spelling_view_is_small(invented, tmp_path):
    ac.fit(invented[0][:120], [invented[1], "spelling"], folds=2).save(tmp_path / "m")
    assert (tmp_path / "m").stat().st_size < 3e6


@pytest.mark.parametrize("count", [12, 300])
def test_a_lacking_block_is_its_conditional_mean(count):
    rng = np.random.default_rng(count)
    values = (rng.normal(size=(count, 5)) @ rng.normal(size=(5, 22))).astype(np.float32)
    blocks = [Block(part, np.ones(count, bool)) for part in np.split(values, [20], axis=1)]
    joiner = Joiner.fit(blocks, views=1)
    rows = joiner.join(blocks).rows
    covariance = np.cov(rows.T, bias=True)
    covariance += np.diag(covariance.diagonal()) * (22 / count + (0.01 if count > 22 else 0.005))
    expected = (rows - rows.mean(0))[:, :20] @ np.linalg.solve(
        covariance[:20, :20], covariance[:20, 20:]
    )
    filled = joiner.filled(rows.copy(), np.tile([True, False], (count, 1)))
    np.testing.assert_allclose(filled[:, 20:], expected, atol=1e-3)


def test_twins_are_found_among_many_near_misses():
    rng = np.random.default_rng(0)
    known = rng.normal(size=(20_000, 8)).astype(np.float32)
    asked = np.vstack([known[::7], known[:500] + 0.002, np.zeros((1, 8), np.float32)])
    found = find_twins(*(signatures([Block(rows, None)]) for rows in (known, asked)))
    assert found.tolist() == [*range(0, 20_000, 7), *[-1] * 501]
