import numpy as np
import pandas as pd
import pytest
from scipy import stats

from affectcore import InputError, Notice, Vectors, fit, read_ratings, validate
from affectcore.ratings import Ratings
from affectcore.words.frequencies import frequent_words
from affectcore.words.lexical import lexical_covariates


def finding(result, topic):
    return next(each for each in result.verdict if each.topic == topic)


def test_scores_equal_scipys(estimates, human):
    row = validate(estimates.sample(frac=1, random_state=0), human).scores.loc["arousal"]
    expected = stats.pearsonr(estimates.arousal, human.arousal)
    errors = estimates.arousal - human.arousal
    assert (row.r, row.r_low, row.r_high) == pytest.approx(
        (expected[0], *expected.confidence_interval())
    )
    assert row.spearman == pytest.approx(stats.spearmanr(estimates.arousal, human.arousal)[0])
    assert (row.n, row.bias, row.rmse) == pytest.approx(
        (400, errors.mean(), np.sqrt((errors**2).mean()))
    )


def test_sds_and_rater_counts_give_the_ceiling(estimates, human):
    rated = human.assign(valence_sd=2.0, valence_n=16, arousal_sd=1.0)
    scores = validate(estimates, rated).scores
    assert scores.ceiling["valence"] == pytest.approx(np.sqrt(1 - 0.25 / human.valence.var()))
    assert np.isnan(scores.ceiling["arousal"])


def test_shrinkage_shows_in_the_spread_and_at_the_extremes(human):
    result = validate(5 + (human - 5) / 2, human)
    row = result.extremes.loc["valence"]
    assert row.spread == pytest.approx(0.5)
    assert row.bias_highest_rated == pytest.approx((5 - human.valence.nlargest(40).mean()) / 2)
    assert row.bias_lowest_estimated == pytest.approx((5 - human.valence.nsmallest(40).mean()) / 2)
    assert "50%" in finding(result, "Spread").text


def test_error_in_rare_words_shows_by_frequency_band(human):
    errors = np.resize([1, -1], 400) * np.repeat([0.1, 1], [320, 80])
    result = validate(human.add(errors, axis=0), human)
    assert result.by_frequency.rmse["valence"].tolist() == pytest.approx([1] + [0.1] * 4, abs=0.1)
    assert finding(result, "Rare words").caution


@pytest.mark.parametrize(
    ("reach", "phrase"), [(0.82, "in line"), (0.4, "too narrow"), (3, "wider")]
)
def test_coverage_is_counted_and_judged(estimates, human, reach, phrase):
    centre = estimates.valence
    table = estimates.assign(valence_low=centre - reach, valence_high=centre + reach)
    result = validate(table, human)
    assert result.coverage.coverage.to_dict() == {
        "valence": ((centre - human.valence).abs() <= reach).mean()
    }
    assert phrase in finding(result, "Intervals").text


def test_the_largest_miss_and_the_unmatched_words_are_named(estimates, human):
    estimates.iloc[7, 0] += 9
    result = validate(estimates[2:], human)
    assert result.misses.loc["valence"].index[0] == human.index[7]
    assert result.unmatched == human.index[:2].tolist()


def test_agreement_with_an_independent_set(estimates, human):
    second = (estimates + np.random.default_rng(1).normal(size=(400, 2)))[:100]
    r, r_human = (table.valence.corr(second.valence) for table in (estimates, human))
    row = validate(estimates, human, independent=second).agreement.loc["valence"]
    assert (row.n, row.r, row.r_human, row.share) == pytest.approx(
        (100, r, r_human, (r / r_human) ** 2)
    )

    # extend's table knows its own ratings, so other ones are independent of them.
    table = estimates.join(human.add_suffix("_human"))
    assert validate(table, second).agreement.loc["valence"].tolist() == pytest.approx(row.tolist())
    assert validate(table, human).agreement.empty


def test_a_model_and_its_table_are_judged_on_held_out_estimates(human, vectors):
    model = fit(human, vectors, method="ridge")
    table = model.predict(human.index, human=True)
    for result in (validate(model), validate(table), validate(model, human)):
        assert result.scores.r.tolist() == pytest.approx(model.scores.r.tolist())
        assert result.coverage.coverage.tolist() == pytest.approx(model.scores.coverage.tolist())
        assert "too high" not in finding(result, "Limits").text
    assert "too high" in finding(validate(table[["valence"]], human), "Limits").text


def test_a_model_for_another_language_is_not_vouched_for(human, vectors):
    model = fit(Ratings(human, language="en"), vectors, method="ols", language="es")
    assert finding(validate(model), "Language and limits").caution


def test_planted_frequency_contamination_is_found_and_a_clean_norm_passes():
    random = np.random.default_rng(0)
    words = frequent_words("en", 30_000)[::15]
    zipf = lexical_covariates(words)["log frequency"]
    meaning = pd.DataFrame(random.normal(size=(2000, 2)), words, ["planted", "clean"])
    human, estimates = (meaning + 0.4 * random.normal(size=(2000, 2)) for _ in range(2))
    estimates["planted"] += 0.15 * stats.zscore(zipf)

    result = validate(estimates, human)
    table = result.contamination
    assert table.differs["planted", "log frequency"]
    assert not table.differs["clean"].any()
    assert table.estimate["planted", "log frequency"] == pytest.approx(estimates.planted.corr(zipf))
    assert "Present" in finding(result, "Lexical contamination").text
    assert "lexical contamination" in result.verdict[0].text
    assert (
        "None found"
        in finding(validate(estimates, human, columns="clean"), "Lexical contamination").text
    )
    assert validate(estimates, human, test="fisher").contamination.p.min() > table.p.min()


def test_few_words_do_not_clear_the_estimates(estimates, human):
    assert "Too few words" in finding(validate(estimates[:20], human), "Lexical contamination").text


def test_noise_alone_is_not_called_contamination(human):
    noise = np.random.default_rng(1).normal(size=(400, 2))
    covariates = (human.valence + noise[:, 0]).rename("frequency")
    result = validate(human.valence + 1.5 * noise[:, 1], human, covariates)
    assert finding(result, "Lexical contamination").text.startswith("Possible")


@pytest.mark.parametrize(
    ("sign", "phrase"), [(-1, "run against"), (0, "no reliable link"), (1, "closely")]
)
def test_the_verdict_follows_the_correlation(human, sign, phrase):
    estimates = 5 + sign * (human.valence - 5) + np.resize([0.1, -0.1], 400)
    assert phrase in validate(estimates, human).verdict[0].text


def test_own_covariates_replace_the_built_in_ones(estimates, human):
    times = pd.DataFrame({"rt": np.arange(300.0) % 7}, human.index[:300].str.upper())
    others = pd.DataFrame({"rt": np.arange(400.0) % 5, "flat": 1.0}, human.index)
    with pytest.warns(Notice, match="'flat' is constant"):
        table = validate(estimates, human, [times, others]).contamination.loc["valence"]
    assert table.n.tolist() == [300, 400, 400]
    assert table.kind.tolist() == ["behavioural", "behavioural", "semantic"]


def test_the_language_is_told_from_the_words(human):
    human.index = frequent_words("fi", 4000)[::10]
    with pytest.warns(Notice, match="taken to be in 'fi'"):
        guessed = validate(human**2 / 5, human)
    assert guessed.contamination.equals(validate(human**2 / 5, human, language="fi").contamination)


def test_a_language_named_for_the_fit_is_not_overruled(human, vectors):
    matrix = vectors.embed(human.index).matrix
    human.index = frequent_words("pt", 4000)[::10]
    model = fit(human, Vectors(human.index, matrix), method="ols", language="gl")
    with pytest.warns(Notice, match="no word frequencies for 'gl'"):
        assert validate(model).provenance.language == "gl"


def test_words_of_no_known_language_are_not_given_english_frequencies(human):
    human.index = [word + "qx" for word in human.index]
    with pytest.warns(Notice, match="--language"):
        guessed = validate(human**2 / 5, human)
    assert "log frequency" not in guessed.contamination.loc["valence"].index
    assert finding(guessed, "Word frequency").caution


def test_known_scales_are_converted_and_unknown_ones_are_noticed(human):
    percent = (human - 1) * 12.5
    unscaled = validate(percent, human)
    assert finding(unscaled, "Scale").caution
    assert {"Spread", "Rare words"}.isdisjoint(each.topic for each in unscaled.verdict)
    result = validate(
        Ratings(percent, scales=dict.fromkeys(human, (0, 100))),
        Ratings(human, scales=dict.fromkeys(human, (1, 9))),
    )
    assert result.scores.rmse.max() < 1e-12


def test_norms_pair_by_name_in_any_case_or_as_told(estimates, human):
    expected = validate(estimates, human).scores.r["valence"]
    two = pd.DataFrame({"first": estimates.valence, "second": estimates.arousal})
    assert validate(estimates.rename(columns=str.upper), human).scores.r["valence"] == expected
    assert validate(estimates.valence.to_dict(), human.valence).scores.r["valence"] == expected
    assert validate(two, human, columns=dict.fromkeys(two, "valence")).scores.r["first"] == expected


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda e, h: validate(e[:3], h), "Too few shared words: 3"),
        (lambda e, h: validate(e[:200], h[200:]), "Too few shared words: 0"),
        (lambda e, h: validate(e.assign(arousal=4.2), h), "estimates of 'arousal' are constant"),
        (lambda e, h: validate(e, h.assign(valence=1)), "ratings of 'valence' are constant"),
        (lambda e, h: validate(e.add_prefix("my_"), h), "'my_valence=valence'"),
        (lambda e, h: validate(e.valence, h.arousal), "No norm has the same name"),
        (lambda e, h: validate(e, h, columns="size"), "no norm 'size'"),
        (lambda e, h: validate(e), "--against"),
        (lambda e, h: validate(e, h, {"zebra": 1, "yak": 2}), "covariates .* only 0"),
        (lambda e, h: validate(e, h, independent=h[:4]), "fewer than 10 words"),
        (lambda e, h: validate(e, h, test="sign"), "no test 'sign'"),
        (lambda e, h: validate(e, h, language="Klingon"), "not a language code"),
        (lambda e, h: validate(e, h, level=90), "between 0 and 1"),
    ],
)
def test_bad_input_names_its_cause(estimates, human, call, cause):
    with pytest.raises(InputError, match=cause):
        call(estimates, human)


@pytest.mark.parametrize("count", [10, 400])
def test_no_table_holds_nan_even_for_perfect_estimates(human, count):
    result = validate(human[:count], human)
    assert not any(getattr(result, name).isna().any(axis=None) for name in result.titles)
    assert not result.contamination.differs.any()


def test_a_result_prints_in_a_terminal_and_a_notebook(estimates, human):
    result = validate(*(table.rename(columns={"arousal": "<b>"}) for table in (estimates, human)))
    assert "r [95% CI]" in str(result)
    assert max(map(len, str(result).splitlines())) <= 120
    assert "&lt;b&gt;" in result._repr_html_()
    assert "<b></b>" not in result._repr_html_()


@pytest.mark.filterwarnings("ignore::affectcore.Notice")
def test_warriner_gives_the_published_human_figures(public_data):
    warriner = read_ratings(public_data / "norms/warriner-2013.csv")
    result = validate(
        warriner**2,
        warriner,
        public_data / "lexical/elp-items.csv.gz",
        independent=public_data / "norms/anew-1999.txt",
    )
    published = [
        [0.188, -0.029, 0.015, -0.176, -0.122],
        [0.031, 0.109, -0.094, 0.047, 0.053],
        [0.170, -0.040, 0.034, -0.179, -0.134],
    ]
    found = result.contamination.query("kind != 'semantic'").human
    assert found.tolist() == pytest.approx(np.ravel(published), abs=0.001)
    assert result.agreement.r_human["valence"] == pytest.approx(0.953, abs=0.001)
    # Warriner et al.'s split-half reliabilities.
    assert result.scores.reliability.tolist() == pytest.approx([0.914, 0.689, 0.770], abs=0.015)
