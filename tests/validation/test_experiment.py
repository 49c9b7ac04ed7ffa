import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit

from affectcore import InputError, StepwiseRegressor
from affectcore.model.fitting import prepare
from affectcore.model.settings import Settings
from affectcore.validation import combine_estimates, split_half
from affectcore.words.lexical import lexical_covariates


def test_the_protocol_equals_its_steps_in_statsmodels(human, vectors):
    result = split_half(human, vectors, scale=(-9, 19), seed=2)
    first = prepare(Settings().read(human), Settings(vectors)).folds(2, seed=2) == 0
    ratings = human.valence.to_numpy()
    support = StepwiseRegressor().fit(vectors.matrix[first], ratings[first]).support_
    kept = sm.add_constant(vectors.matrix[:, support].astype(float))
    trained, refitted, pooled = (sm.OLS(ratings[r], kept[r]).fit() for r in (first, ~first, ...))

    row = result.scores.loc["valence"]
    assert 0 < row.terms == support.sum() < 8
    assert [row.r_training, row.r_refit, row.r_pooled] == pytest.approx(
        np.sqrt([model.rsquared for model in (trained, refitted, pooled)])
    )
    held_out = trained.predict(kept[~first])
    assert row.r_validation == pytest.approx(np.corrcoef(held_out, ratings[~first])[0, 1])
    assert result.estimates.valence.to_numpy() == pytest.approx(pooled.fittedvalues)
    predicted = result.predict(["no such word", human.index[5]]).valence
    assert predicted.tolist() == pytest.approx([np.nan, pooled.fittedvalues[5]], nan_ok=True)
    assert "no sign of overfitting" in str(result).replace("\n  ", " ")


def test_the_logit_wins_where_ratings_saturate(human, vectors):
    human["valence"] = 1 + 8 * expit(2 * vectors.matrix[:, 0].astype(float))
    clamped, logit = (
        split_half(human.valence, vectors, scale=(1, 9), logit=each) for each in (False, True)
    )
    assert logit.scores.r_validation["valence"] > 0.999 > clamped.scores.r_validation["valence"]
    for result in (clamped, logit):
        assert result.estimates.valence.between(1, 9).all()


def test_lexical_predictors_are_used_when_they_help(human, vectors):
    human["valence"] += 0.5 * lexical_covariates(human.index)["length"]
    plain, lexical = (split_half(human, vectors, lexical=each) for each in (False, True))
    assert lexical.scores.r_validation["valence"] > plain.scores.r_validation["valence"] + 0.2
    assert np.allclose(lexical.predict(human.index[:3]), lexical.estimates[:3])


def test_combining_equals_statsmodels_nested_test(estimates, human):
    second = (human + np.random.default_rng(1).normal(size=(400, 2)))[:300]
    row = combine_estimates({"a": estimates, "b": second}, human).loc["arousal", "b"]
    columns = sm.add_constant(np.column_stack([estimates.arousal[:300], second.arousal]))
    small, large = (sm.OLS(human.arousal[:300], columns[:, :end]).fit() for end in (2, 3))
    assert (row.f, row.p, row.df_added) == pytest.approx(large.compare_f_test(small))
    assert (row.n, row.r_combined) == pytest.approx((300, np.sqrt(large.rsquared)))


def test_combining_needs_sets_that_overlap(estimates, human):
    with pytest.raises(InputError, match="two or more"):
        combine_estimates({"a": estimates}, human)
    with pytest.raises(InputError, match="Too few shared words"):
        combine_estimates({"a": estimates[:200], "b": estimates[200:]}, human)
    with pytest.raises(InputError, match="No norm is in two"):
        combine_estimates({"a": estimates.valence, "b": estimates.arousal}, human)
