import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from affectcore import InputError, Notice, Vectors, cross_validate, fit
from affectcore.estimators.knn import KNNRegressor
from affectcore.estimators.methods import METHODS


def test_scores_equal_scikit_learns_on_the_same_folds(human, vectors):
    result = cross_validate(
        human, vectors, {"ours": "ols", "theirs": LinearRegression()}, 5, scale=(-9, 19)
    )
    folds = PredefinedSplit(result.folds)
    expected = cross_val_predict(LinearRegression(), vectors.matrix, human.valence, cv=folds)
    assert result.folds.value_counts().between(78, 82).all()
    for method in ("ours", "theirs"):
        assert result.predictions[method, "valence"].to_numpy() == pytest.approx(expected, abs=1e-4)
        r = stats.pearsonr(expected, human.valence)[0]
        assert result.scores.r[method, "valence"] == pytest.approx(r, abs=1e-6)


def test_the_estimates_and_intervals_are_those_of_fit(human, vectors):
    human.iloc[::3, 1] = np.nan
    result = cross_validate(human, vectors, "ridge", seed=3)
    model = fit(human, vectors, method="ridge", seed=3)
    assert np.array_equal(result.predictions["ridge"], model.held_out[model.norms], equal_nan=True)
    assert result.validation().coverage.coverage.tolist() == model.scores.coverage.tolist()


@pytest.mark.parametrize("method", METHODS)
def test_changing_held_out_ratings_leaves_their_predictions_unchanged(human, vectors, method):
    human = human[:90][["valence"]]
    before = cross_validate(human, vectors, method, folds=3)
    held = before.folds == 1
    human.loc[held] = 30 - 4 * human.loc[held]
    after = cross_validate(human, vectors, method, folds=3)
    change = (after.predictions[method] - before.predictions[method]).abs().valence
    # Closed-form held-out estimates subtract a fold's ratings out again, which leaves rounding.
    assert change[held].max() < 1e-3
    assert change[~held].max() > 0.5


def test_twins_stay_in_one_fold(human, vectors):
    """Each word comes three times with one rating, which a nearest neighbour would simply copy."""
    random = np.random.default_rng(0)
    words = human.index[:100]
    names = [*words, *words.str.upper(), *(words + "_again")]
    rows = vectors.matrix[:100]
    tripled = Vectors(names, np.vstack([rows, rows + np.float32(0.001), rows]))
    noise = pd.Series(np.tile(random.normal(size=100), 3), names)
    result = cross_validate(noise, tripled, KNNRegressor(1))
    assert (result.folds.to_numpy().reshape(3, 100) == result.folds[words].to_numpy()).all()
    assert result.scores.r.iloc[0] < 0.4


def test_paired_differences_rank_the_methods(human, vectors):
    result = cross_validate(human, vectors, {"1-NN": KNNRegressor(1), "ols": "ols", "again": "ols"})
    row = result.differences.loc["valence", "ols", "1-NN"]
    scores = result.scores.xs("valence", level="norm")
    assert row.r_difference == pytest.approx(scores.r["ols"] - scores.r["1-NN"])
    assert row.rmse_difference == pytest.approx(scores.rmse["ols"] - scores.rmse["1-NN"])
    assert row.differs
    assert result.best == "ols"
    assert "not reliably ahead of again" in result.verdict[0].text
    assert result.validation("1-NN").scores.r["valence"] == scores.r["1-NN"]


def test_a_test_set_and_its_twins_are_left_out_of_training(human, vectors):
    test = (human[300:] + np.resize([0.2, -0.2], (100, 1))).rename(index=str.upper)
    result = cross_validate(human[:350], vectors, ["ols", "mean"], test=test, scale=(-9, 19))
    model = LinearRegression().fit(vectors.matrix[:300], human[:300])
    assert result.predictions["ols"].to_numpy() == pytest.approx(
        model.predict(vectors.matrix[300:]), abs=1e-4
    )
    assert np.array_equal(result.predictions["human"], test)
    assert result.scores.r["mean"].tolist() == [0, 0]
    assert result.validation().agreement.n.tolist() == [50, 50]


def test_the_learning_curve_rises_to_the_whole_fit_and_skips_what_cannot_be_fitted(human):
    random = np.random.default_rng(1)
    matrix = np.column_stack([human + random.normal(size=(400, 2)), random.normal(size=(400, 20))])
    wide = Vectors(human.index.tolist(), matrix.astype(np.float32))
    with pytest.warns(Notice, match="stepwise has no point at 10 words"):
        result = cross_validate(human, wide, ["ridge", "stepwise"], 4, learning_curve=True)
    curves = result.learning_curve.r.xs("valence", level="norm")
    assert curves["ridge"].index.tolist() == [10, 30, 100, 300]
    assert curves["stepwise"].index.tolist() == [30, 100, 300]
    assert curves["ridge"][[10, 100, 300]].is_monotonic_increasing
    assert curves["ridge"].iloc[-1] == result.scores.r["ridge", "valence"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (lambda h: {"methods": ["ridge", "lasso"]}, "no method 'lasso'"),
        (lambda h: {"methods": []}, "at least one method"),
        (lambda h: {"folds": 1}, "number of folds"),
        (lambda h: {"learning_curve": [5000]}, "below the 360"),
        (lambda h: {"test": h}, "0 are left to learn from"),
        (lambda h: {"test": h[:4]}, "Too few shared words"),
        (lambda h: {"test": h[:40].assign(valence=2)}, "constant"),
        (lambda h: {"test": h[:40].add_prefix("x")}, "No norm has the same name"),
    ],
)
def test_bad_input_names_its_cause(human, vectors, options, cause):
    with pytest.raises(InputError, match=cause):
        cross_validate(human, vectors, **{"methods": "ridge"} | options(human))
