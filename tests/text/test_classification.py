import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV

import affectcore as ac
from affectcore.text import (
    SentimentClassifier,
    TextTransformer,
    accuracy,
    compare_accuracy,
    shared_vocabulary,
)

TEXTS = ["good", "not bad", "good dog", "bad", "not good", "sadly bad"] * 3
LABELS = (["up"] * 3 + ["down"] * 3) * 3


def test_the_transformer_works_on_a_column_of_a_frame(norms):
    frame = pd.DataFrame({"text": ["good", "?"], "other": [1, 2]}, index=[7, 9])
    for column in ("text", ["text"]):
        steps = make_column_transformer(
            (TextTransformer(norms), column), verbose_feature_names_out=False
        )
        found = steps.set_output(transform="pandas").fit_transform(frame)
        assert found.fillna(0).to_dict() == {"valence": {7: 8, 9: 0}, "arousal": {7: 4, 9: 0}}


def test_the_classifier_can_be_tuned_and_pickled(norms):
    search = GridSearchCV(SentimentClassifier(norms), {"negation": [False, True]}, cv=3)
    best = pickle.loads(pickle.dumps(search.fit(TEXTS, LABELS).best_estimator_))
    assert (best.negation, best.predictors_, search.best_score_) == (True, ["valence"], 1)
    assert best.predict(["ice cream", "no dog"]).tolist() == ["up", "down"]


def test_the_regression_is_plain_maximum_likelihood(scorer, norms):
    from statsmodels.discrete.discrete_model import Logit

    design = scorer.score(TEXTS)[["valence"]].assign(intercept=1)
    expected = Logit(np.array(LABELS) == "up", design).fit(disp=False).predict()
    found = SentimentClassifier(norms).fit(TEXTS, LABELS).predict_proba([*TEXTS, None])[:, 1]
    np.testing.assert_allclose(found[:-1], expected, atol=1e-3)
    assert found[-1] == pytest.approx(0.5, abs=0.02)


def test_what_cannot_be_fitted_is_refused(norms):
    with pytest.raises(NotFittedError):
        SentimentClassifier(norms).predict(TEXTS)
    with pytest.raises(ac.InputError, match="No training text"):
        SentimentClassifier(norms).fit(["x", "y"], [0, 1])


def test_accuracy_has_wilsons_interval():
    # Newcombe (1998), example 1: 81 of 263.
    found = accuracy(np.ones(263), np.arange(263) < 81)
    assert found == pytest.approx((81 / 263, 0.2553, 0.3662, 263), abs=1e-4)


@pytest.mark.parametrize(
    ("texts", "first", "second", "chi_squared", "p_value"),
    [(2000, 0.6770, 0.6505, 3.03, 0.08), (359, 0.5292, 0.4930, 0.80, 0.37)],
)
def test_chi_squared_reproduces_the_papers(texts, first, second, chi_squared, p_value):
    right = [np.arange(texts) < round(share * texts) for share in (first, second)]
    test = compare_accuracy(np.ones(texts), *right)
    assert (test.chi_squared, test.p_value) == pytest.approx((chi_squared, p_value), abs=0.005)
    assert test.paired_p_value == pytest.approx(2 * 0.5 ** (right[0].sum() - right[1].sum()))
    assert compare_accuracy([1], [1], [1]).p_value == 1


def test_shared_vocabulary(norms):
    shared = shared_vocabulary({"ours": norms, "theirs": {"Good": 7, "cat": 6}})
    assert {name: table.index.tolist() for name, table in shared.items()} == {
        "ours": ["good"],
        "theirs": ["Good"],
    }
    with pytest.raises(ac.InputError, match="no word in common"):
        shared_vocabulary({"ours": norms, "theirs": {"cat": 6}})
