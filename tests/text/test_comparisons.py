import io

import numpy as np
import pytest
from scipy import stats

import affectcore as ac
from affectcore.report.texts import plot_accuracy, plot_comparison, plot_explanation
from affectcore.text import batches


def test_contributions_add_up_to_the_distance_from_the_midpoint(norms):
    scorer, text = ac.TextScorer(norms, negation=True), "Good, good ice cream; not good. Fine"
    words = scorer.explain(text)
    assert list(zip(words.index, words["negated"], words["count"], strict=True)) == [
        ("good", False, 2),
        ("ice cream", False, 1),
        ("good", True, 1),
        ("fine", False, 1),
    ]
    assert 5 + words["contribution"].sum() == pytest.approx(scorer.score_one(text)["valence"])
    assert scorer.explain("unknown").empty


@pytest.mark.parametrize("norm", ["valence", "arousal"])
def test_a_comparison_is_welchs_test_and_its_words_add_up(norms, norm, monkeypatch):
    norms.loc["dog", "arousal"] = np.nan
    scorer, rng = ac.TextScorer(norms, negation=True), np.random.default_rng(0)
    words = [*norms.index, "not", "unknown"]
    first = [" ".join(rng.choice(words[1:], rng.integers(5))) for _ in range(50)]
    second = [" ".join(rng.choice(words[:4], rng.integers(5))) for _ in range(30)]
    monkeypatch.setattr(batches, "_BATCH_ROWS", 7)
    result = scorer.compare(first, second, norm)
    means = [scorer.score(texts)[norm].dropna() for texts in (first, second)]
    welch = stats.ttest_ind(*means, equal_var=False)
    assert result.difference == pytest.approx(means[0].mean() - means[1].mean())
    assert result.words["contribution"].sum() == pytest.approx(result.difference)
    assert (*result.interval, result.p_value) == pytest.approx(
        (*welch.confidence_interval(), welch.pvalue)
    )
    assert result.groups["texts"].tolist() == [50, 30]


def test_groups_too_small_to_test_or_score(scorer):
    assert str(scorer.compare("good", "bad")).endswith("first minus second: +6.000")
    with pytest.raises(ac.InputError, match="texts of 'second'"):
        scorer.compare(["good"], ["unknown"])


def test_plots_show_words_and_names_as_they_are(scorer):
    comparison = scorer.compare(["good dog"], ["bad dog"], names=("$\\a$", "b"))
    figures = [
        plot_explanation(scorer.explain("good bad dog"), top=2),
        plot_comparison(comparison, top=2),
        plot_accuracy({"All": {"ANEW": (0.6, 0.5, 0.7, 100)}}),
    ]
    for figure, labels in zip(figures, [["bad", "good"], ["bad", "good"], ["60.0%"]], strict=True):
        figure.savefig(io.BytesIO(), format="svg")
        assert sorted(text.get_text() for text in figure.axes[0].texts) == labels
