import numpy as np
import pandas as pd
import pytest

import affectcore as ac
from affectcore.estimators.methods import METHODS
from affectcore.model.fitting import prepare
from affectcore.model.settings import Settings
from affectcore.words.frequencies import frequent_words

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.fixture
def ratings(invented):
    return invented[0][:400].copy()


@pytest.fixture
def unseen(invented):
    return invented[0][400:]


@pytest.fixture
def vectors(invented):
    return invented[1]


def coverage(table, human):
    return human.between(table[f"{human.name}_low"], table[f"{human.name}_high"]).mean()


def test_extend_keeps_every_asked_word_in_order(ratings, unseen, vectors):
    asked = [unseen.index[0], "qqq", ratings.index[0], "qqq"]
    with pytest.warns(ac.Notice, match="2 of the 4 words have no vector") as notices:
        table = ac.extend(ratings, vectors, asked)
    assert len(notices) == 1
    assert table.index.tolist() == asked
    assert table.columns[:4].tolist() == ["valence", "valence_low", "valence_high", "valence_human"]
    assert table["valence"].notna().tolist() == [True, False, True, False]
    assert table["valence_human"].dropna().tolist() == [ratings.iloc[0, 0]]


def test_the_default_words_include_every_rated_one(ratings, vectors):
    rare = ratings.rename(index={ratings.index[0]: "gormless"})
    table = ac.extend(rare, vectors, method="ridge")
    assert table.index[30_000:].tolist() == ["gormless"]
    assert table["valence_human"].count() == 400


def test_the_top_words_are_the_most_frequent(ratings, vectors):
    assert ac.extend(ratings, vectors, top=3, method="ridge").index.tolist() == ["the", "to", "and"]


@pytest.mark.parametrize("method", ["gp", "stepwise", "knn", "mean"])
def test_intervals_cover_unseen_words(method, ratings, unseen, vectors):
    table = ac.fit(ratings, vectors, method=method, folds=4).predict(unseen.index)
    assert 0.86 < coverage(table, unseen["valence"]) < 0.94
    assert method == "mean" or table["valence"].corr(unseen["valence"]) > 0.8


def test_the_level_and_the_scale_are_kept(ratings, unseen, vectors):
    table = ac.extend(ratings, vectors, unseen.index, method="ols", level=0.5, scale=(1, 9))
    assert 0.44 < coverage(table, unseen["arousal"]) < 0.56
    assert (table.min().min(), table.max().max()) == (1, 9)


@pytest.mark.parametrize("options", [{}, {"decontaminate": True, "match_spread": True}])
@pytest.mark.parametrize("method", ["gp", "stepwise"])
def test_a_rated_words_estimate_owes_nothing_to_its_rating(method, options, ratings, vectors):
    ratings = ratings[:120].copy()
    word = ratings.index[5]
    before = ac.extend(ratings, vectors, [word], method=method, folds=3, **options)
    ratings.loc[word] = 11
    after = ac.extend(ratings, vectors, [word], method=method, folds=3, **options)
    assert before[["valence", "arousal"]].equals(after[["valence", "arousal"]])


@pytest.mark.parametrize("method", METHODS)
def test_twenty_ratings_with_duplicate_vectors_are_enough(method, ratings, vectors):
    few = ac.Vectors(vectors.words[:30], vectors.matrix[np.arange(30) % 14, :4])
    table = ac.extend(ratings[:20], few, few.words, method=method)
    assert np.isfinite(table.drop(columns=["valence_human", "arousal_human"])).all().all()


def test_a_norm_with_missing_cells_uses_the_rows_that_it_has(ratings, vectors):
    ratings.iloc[:150, 1] = np.nan
    model = ac.fit(ratings, vectors, folds=3)
    assert model.scores["n"].tolist() == [400, 250]
    table = model.predict(ratings.index[:150], human=True)
    assert table["arousal"].notna().all()
    assert table["arousal_human"].isna().all()


def test_twins_share_a_fold(ratings, vectors):
    words = [*vectors.words[:100], *(word.upper() for word in vectors.words[:50])]
    matrix = vectors.matrix[:150].copy()
    matrix[50:75] = matrix[75:100]
    settings = Settings(ac.Vectors(words, matrix))
    folds = prepare(settings.read(ratings[:150].set_axis(words)), settings).folds()
    assert (folds[:50] == folds[100:]).all()
    assert (folds[50:75] == folds[75:100]).all()
    assert len(set(folds)) == 10


@pytest.mark.parametrize("method", ["gp", "ridge"])
def test_a_word_that_lacks_one_view_is_estimated_from_the_other(method, ratings, unseen, vectors):
    blurred = vectors.matrix + np.random.default_rng(1).normal(size=vectors.matrix.shape)
    views = [ac.Vectors(vectors.words[:900], vectors.matrix[:900]), ac.Vectors(vectors, blurred)]
    table = ac.fit(ratings, views, method=method, folds=4).predict(unseen.index)
    both, one = table[:500], table[500:]
    assert both["valence"].corr(unseen["valence"]) > 0.85
    assert one["valence"].corr(unseen["valence"]) > 0.55
    assert coverage(one, unseen["valence"][500:]) > 0.85


def test_evidence_is_calibrated_where_it_exists(invented, ratings, unseen, vectors):
    rng = np.random.default_rng(2)
    guesses = (100 - 7 * (invented[0]["valence"] + 0.2 * rng.normal(size=1500))).rename("llm")
    table = ac.extend(ratings["valence"], vectors, unseen.index, evidence=guesses[:1000], folds=4)
    errors = (table["valence"] - unseen["valence"]).abs()
    assert errors[:600].mean() < 0.25 < errors[600:].mean() < 0.6
    assert coverage(table[600:], unseen["valence"][600:]) > 0.85


def test_a_prior_helps_a_few_ratings(invented, vectors):
    everything = invented[0]["valence"]
    few, abroad, rest = everything[:15], everything[400:900] / 2, everything[900:]
    alone = ac.extend(few, vectors, rest.index, folds=3)["valence"]
    helped = ac.extend(few, vectors, rest.index, folds=3, prior=abroad)["valence"]
    assert helped.corr(rest) > max(0.85, alone.corr(rest) + 0.1)


def test_spelling_is_a_view(invented):
    words = invented[0].index
    marked = pd.Series(words.str.endswith("ing") * 4.0 + 1, words, name="progressive")
    table = ac.extend(marked[:600], "spelling", ["zorbling", "zorbled"], method="ridge", folds=2)
    assert table["progressive"].iloc[0] > table["progressive"].iloc[1] + 1


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda r: r.rename(index=lambda word: word + "qq"), {}, "no word in common"),
        (lambda r: r[:5], {}, "Too few ratings"),
        (lambda r: r.assign(arousal=3.0), {}, "'arousal' .* is constant"),
        (lambda r: r[:17], {"method": "stepwise"}, "forward"),
        (lambda r: r, {"method": "svm"}, "Choose from gp"),
        (lambda r: r, {"level": 90}, "between 0 and 1"),
        (lambda r: r, {"level": 0.999}, "at least 999"),
        (lambda r: r, {"folds": 1}, "folds"),
        (lambda r: r, {"seed": -1}, "seed"),
        (lambda r: r, {"scale": (1, 5)}, "outside the scale"),
    ],
)
def test_bad_input_is_named(change, options, message, ratings, vectors):
    with pytest.raises(ac.InputError, match=message):
        ac.fit(change(ratings), vectors, **options)


def test_intervals_widen_where_the_ratings_are_noisier(invented, vectors):
    spread = np.exp(0.4 * vectors.matrix[:, 5])
    noisy = invented[0]["valence"] + spread * np.random.default_rng(3).normal(size=1500)
    table = ac.extend(noisy[:1000], vectors, noisy.index[1000:], method="ols")
    assert np.corrcoef(table["valence_high"] - table["valence_low"], spread[1000:])[0, 1] > 0.6


def test_a_table_in_another_language_is_noticed(ratings, vectors):
    spanish = frequent_words("es", 6000)[-400:]
    ratings = ratings.set_axis(spanish)
    own = ac.Vectors(["de", *spanish], vectors.matrix[:401])
    with pytest.warns(ac.Notice, match="'es'"):
        assert ac.extend(ratings, own, top=1, method="ridge").index.tolist() == ["de"]


def test_no_words_give_an_empty_table(ratings, vectors):
    assert ac.extend(ratings, vectors, [], method="ridge").shape == (0, 8)
