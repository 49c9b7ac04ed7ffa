"""Reliability against published values and plain references; screening; best-worst scores."""

import numpy as np
import pandas as pd
import pytest

from affectcore import InputError
from affectcore.ratings.aggregation import aggregate

# Table 2 of Shrout and Fleiss (1979): six targets by four judges.
JUDGES = [[9, 2, 5, 8], [6, 1, 3, 2], [8, 4, 6, 8], [7, 1, 2, 6], [10, 5, 6, 9], [6, 2, 4, 7]]
# From ICC(judges, lmer = FALSE) in R's psych 2.2.9.
PSYCH = {
    "ICC1": (0.16574177, -0.132932325, 0.72256006),
    "ICC2": (0.28976378, 0.018786513, 0.76108437),
    "ICC3": (0.71484071, 0.342464765, 0.94585826),
    "ICC1k": (0.44279713, -0.884442155, 0.91241542),
    "ICC2k": (0.62005055, 0.071136815, 0.92723204),
    "ICC3k": (0.90931554, 0.675674714, 0.98589168),
}


def words(count):
    return [f"w{number}x" for number in range(count)]


def thinned(table, share, seed=0):
    return table.where(np.random.default_rng(seed).random(table.shape) < share)


def test_iccs_are_those_of_psych():
    study = aggregate(
        pd.DataFrame(JUDGES, pd.Index(list("abcdef"), name="word")).add_prefix("judge")
    )
    np.testing.assert_allclose(
        study.icc.loc["rating"].loc[list(PSYCH)], list(PSYCH.values()), atol=1e-7
    )
    row = study.reliability.loc["rating"]
    np.testing.assert_allclose(row[["icc", "icc_low", "icc_high"]], PSYCH["ICC2k"], atol=1e-7)
    # 22 raters give .8998, and 23 give .9037.
    assert (row["raters_needed"], row["more_raters"]) == (23, 19)
    assert "ICC(2,k) was .62, 95% CI [.07, .93]" in study.paragraph


def test_split_half_is_the_mean_over_splits(simulate):
    table, random = simulate(0, words(80), 10, noise=2), np.random.default_rng(0)
    halves = (np.split(table.to_numpy()[:, random.permutation(10)], 2, 1) for _ in range(500))
    r = np.mean([np.corrcoef(a.mean(axis=1), b.mean(axis=1))[0, 1] for a, b in halves])
    row = aggregate(table, keep_all=True).reliability.loc["rating"]
    assert row["split_half"] == pytest.approx(2 * r / (1 + r), abs=0.005)
    assert row["split_half_low"] < row["split_half"] < row["split_half_high"]


def test_reliability_when_raters_see_part_of_the_list():
    random = np.random.default_rng(0)
    truth = random.normal(size=(3000, 1))
    values = truth + random.normal(0, 0.7, 300) + random.normal(0, 1.2, (3000, 300))
    table = thinned(pd.DataFrame(values, pd.Index(words(3000), name="word")).add_prefix("P"), 0.04)
    study = aggregate(table, keep_all=True)
    row = study.reliability.loc["rating"]
    assert row["icc_single_low"] < 1 / (1 + 0.7**2 + 1.2**2) < row["icc_single_high"]
    real = study.ratings["rating"].corr(pd.Series(truth[:, 0], table.index)) ** 2
    assert row[["icc", "split_half"]].tolist() == pytest.approx([real, real], abs=0.025)


def test_r_is_with_the_mean_of_the_other_kept_raters(simulate):
    table = thinned(simulate(0, words(200), 12), 0.5)
    table["P00"] = 10 - table["P00"]
    raters = aggregate(table).raters
    kept = table.drop(columns="P00")
    assert list(raters.index[raters["excluded"]]) == ["P00"]
    plain = [table[r].corr(kept.drop(columns=r, errors="ignore").mean(axis=1)) for r in table]
    np.testing.assert_allclose(raters["r"], plain)


@pytest.mark.parametrize("share", [1, 0.4])
def test_each_kind_of_bad_rater_is_found(simulate, check, share):
    table, random = simulate(3, words(150), 25, noise=1.4), np.random.default_rng(0)
    table["P00"], table["P01"], table["P02"] = random.integers(1, 10, 150), 5, 10 - table["P02"]
    table = thinned(table, share)
    trials = table.stack().dropna().rename("rating").reset_index()
    pace = trials["participant"].map(dict(zip(table, random.lognormal(7.3, 0.3, 25), strict=True)))
    trials["rt"] = pace.mask(trials["participant"] == "P03", 220) * random.lognormal(
        0, 0.4, len(pace)
    )
    study = aggregate(trials)
    assert study.raters["reason"][study.raters["excluded"]].to_dict() == {
        "P00": "answered largely at random",
        "P01": "gave nearly always the same answer",
        "P02": "reversed the scale",
        "P03": "answered too fast",
    }
    check(study, rating=table.iloc[:, 4:])
    assert "P02 reversed the scale: r = -." in str(study)
    assert "leaving 21" in study.paragraph

    everyone = aggregate(trials, keep_all=True, exclude="P09")
    check(everyone, rating=table.drop(columns="P09"))
    assert everyone.raters.loc["P00", ["excluded", "suspect"]].tolist() == [
        False,
        "answered largely at random",
    ]


def test_good_raters_are_kept(simulate):
    studies = (aggregate(thinned(simulate(s, words(100), 25, 1.6), 0.5, s)) for s in range(20))
    assert np.mean([study.raters["excluded"].mean() for study in studies]) < 0.01


def test_nobody_is_judged_where_nobody_agrees(simulate):
    study = aggregate(simulate(0, words(100), 25, noise=100))
    assert not study.raters["excluded"].any()
    assert "too few answers agree" in str(study)


def test_one_answer_throughout_is_right_for_a_rare_property(simulate):
    table = (simulate(0, words(60), 12) > 8).astype(int)
    table["P00"] = 0
    assert not aggregate(table).raters["excluded"].any()


def test_a_reversal_of_one_norm_is_named(valence, arousal):
    arousal["P05"] = 10 - arousal["P05"]
    raters = aggregate(valence.add_prefix("valence_").join(arousal.add_prefix("arousal_"))).raters
    assert raters["reason"][raters["excluded"]].to_dict() == {"P05": "reversed the scale (arousal)"}


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("seed", range(25))
def test_tiny_and_degenerate_studies(seed):
    random = np.random.default_rng(seed)
    shape = random.integers(1, 8), random.integers(2, 7)
    values = [np.full(shape, 3.0), random.integers(1, 3, shape), np.indices(shape)[seed % 2]][
        seed % 3
    ]
    table = pd.DataFrame(values, pd.Index(words(shape[0]), name="word")).add_prefix("rater")
    study = aggregate(table, keep_all=True)
    np.testing.assert_allclose(study.ratings["rating"], table.mean(axis=1))
    assert "nan" not in f"{study} {study.paragraph}"


@pytest.fixture
def best_worst():
    """True values, and trials with the four words shown and the places of the two chosen."""
    random = np.random.default_rng(0)
    truth = pd.Series(random.normal(size=200), words(200))
    shown = np.concatenate([random.permutation(200).reshape(-1, 4) for _ in range(12)])
    felt = truth.to_numpy()[shown] + random.normal(0, 0.5, shown.shape)
    felt[:50] *= -1
    table = pd.DataFrame(truth.index.to_numpy()[shown], columns=[f"Item{n}" for n in range(1, 5)])
    rater = np.repeat(np.arange(12), 50)
    return truth, table.assign(
        rater=rater, best=felt.argmax(axis=1) + 1, worst=felt.argmin(axis=1) + 1
    )


def test_best_worst_scores_beat_counting(best_worst):
    truth, trials = best_worst
    study = aggregate(trials)
    assert study.raters["reason"][study.raters["excluded"]].to_dict() == {"0": "reversed the scale"}
    for end in ("best", "worst"):
        trials[end] = trials.to_numpy()[np.arange(len(trials)), trials[end] - 1]
    pd.testing.assert_frame_equal(aggregate(trials).ratings, study.ratings, check_like=True)
    good = trials[50:]
    counts = good["best"].value_counts().sub(good["worst"].value_counts(), fill_value=0)
    counts = counts.reindex(truth.index, fill_value=0)
    assert study.ratings["rating"].corr(truth) > counts.corr(truth) + 0.01
    assert (study.ratings["rating_n"] == 11).all()

    trials.loc[7, "best"] = "elsewhere"
    with pytest.raises(InputError, match="'elsewhere' is not among"):
        aggregate(trials)


def test_random_choices_are_not_reliable(best_worst):
    _, trials = best_worst
    study = aggregate(trials.assign(best=1, worst=2))
    assert study.reliability.loc["rating", "icc_low"] < 0
