import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

from affectcore.validation import statistics


@pytest.fixture
def random():
    return np.random.default_rng(0)


def test_correlation_and_its_interval_equal_scipys(random):
    x, noise = random.normal(size=(2, 40))
    expected = stats.pearsonr(x, x + noise)
    found = statistics.correlation_interval(statistics.pearson(x, x + noise), 40)
    assert found == pytest.approx((expected.statistic, *expected.confidence_interval()))


def test_a_constant_predicts_nothing():
    assert statistics.pearson(np.full(9, 0.1), np.arange(9.0)) == 0


def test_mean_and_rmse_intervals_equal_scipys(random):
    errors = random.normal(size=60)
    assert statistics.mean_interval(errors)[1:] == pytest.approx(
        tuple(stats.ttest_1samp(errors, 0).confidence_interval())
    )
    squared = stats.ttest_1samp(errors**2, 0).confidence_interval()
    assert statistics.rmse_interval(errors) == pytest.approx(
        np.sqrt([np.mean(errors**2), *squared])
    )


def test_the_paired_rmse_interval_agrees_with_scipys_bootstrap(random):
    first = random.normal(size=1000)
    second = 0.8 * first + 0.4 * random.normal(size=1000)

    def difference(a, b, axis):
        return np.sqrt(np.mean(a**2, axis)) - np.sqrt(np.mean(b**2, axis))

    expected = stats.bootstrap(
        (first, second), difference, paired=True, n_resamples=2000, random_state=random
    ).confidence_interval
    found = statistics.compare_rmse(first, second)
    assert found == pytest.approx((difference(first, second, 0), *expected), abs=0.003)


@pytest.mark.parametrize(("hits", "n"), [(0, 12), (45, 50), (50, 50)])
def test_the_coverage_interval_equals_statsmodels(hits, n):
    expected = proportion_confint(hits, n, method="wilson")
    assert statistics.proportion_interval(hits, n)[1:] == pytest.approx(expected, abs=1e-12)


def test_williams_t_gives_steigers_worked_example():
    # Steiger (1980), case A.
    result = statistics.compare_dependent(0.4, 0.5, 0.1, 103)
    assert result.statistic == pytest.approx(-0.8913, abs=1e-4)
    assert result.p == pytest.approx(2 * stats.t.sf(0.8913, 100), abs=1e-4)


def test_the_interval_gives_zous_worked_example():
    # Zou (2007), example 2.
    difference = statistics.compare_dependent(0.396, 0.179, 0.088, 66).difference
    assert difference == pytest.approx((0.217, -0.093, 0.517), abs=1e-3)


def test_fishers_z_gives_holliss_figure():
    result = statistics.compare_independent(0.799, 13_923, 0.765, 13_777)
    assert result.statistic == pytest.approx(7.30, abs=0.02)
    assert result.p == pytest.approx(2 * stats.norm.sf(result.statistic))


@pytest.mark.parametrize("correlations", [(0.3, 0.3, 1), (0.3, -0.3, -1), (0.8, 1, 0.8), (0, 0, 0)])
def test_degenerate_correlations_give_numbers(correlations):
    difference, statistic, p = statistics.compare_dependent(*correlations, 50)
    assert np.isfinite([*difference, statistic, p]).all()


@pytest.mark.parametrize("n", [30, 500])
@pytest.mark.parametrize("skewed", [False, True])
def test_the_dependent_test_holds_its_level(random, n, skewed):
    """Ratings and estimates relate equally to a covariate; Fisher's z, for its part, is too shy."""
    dependent, independent, excluded = [], [], []
    for _ in range(2000):
        covariate = random.exponential(size=n) if skewed else random.normal(size=n)
        both = 0.2 * covariate + random.normal(size=n) + 0.5 * random.normal(size=(2, n))
        r = np.corrcoef([*both, covariate])
        result = statistics.compare_dependent(r[0, 2], r[1, 2], r[0, 1], n)
        dependent.append(result.p < 0.05)
        excluded.append(not result.difference.low < 0 < result.difference.high)
        independent.append(statistics.compare_independent(r[0, 2], n, r[1, 2], n).p < 0.05)
    assert np.mean(dependent) == pytest.approx(0.05, abs=0.015)
    assert np.mean(excluded) == pytest.approx(0.05, abs=0.015)
    assert np.mean(independent) < 0.01


def test_holms_adjustment_equals_statsmodels(random):
    p = np.append(random.uniform(size=20) ** 4, [0.01, 0.01])
    assert statistics.holm(p) == pytest.approx(multipletests(p, method="holm")[1])


def test_reliability_equals_the_anova_intraclass_correlation(random):
    truth = random.normal(size=(2000, 1))
    ratings = truth + 2 * random.normal(size=(2000, 8))
    means = ratings.mean(axis=1)
    found = statistics.reliability(means, ratings.std(axis=1, ddof=1), np.full(2000, 8.0))
    assert found == pytest.approx(1 - 1 / stats.f_oneway(*ratings).statistic)
    assert found**0.5 == pytest.approx(statistics.pearson(truth[:, 0], means), abs=0.02)


def test_attainable_variance_follows_holliss_formula():
    assert statistics.attainable_share(0.872, 0.953) == pytest.approx(0.837, abs=5e-4)


def test_the_nested_f_test_equals_statsmodels(random):
    predictors = random.normal(size=(80, 3))
    target = predictors @ [1, 0.2, 0.1] + random.normal(size=80)
    small, large = (sm.OLS(target, sm.add_constant(predictors[:, :k])).fit() for k in (1, 3))
    fits = [statistics.least_squares(predictors[:, :k], target) for k in (1, 3)]
    found = statistics.nested_f(target, *fits)
    assert (found.f, found.p, found.added) == pytest.approx(large.compare_f_test(small))
    assert found.remaining == large.df_resid
    repeated = statistics.least_squares(predictors[:, [0, 0]], target)
    assert statistics.nested_f(target, fits[0], repeated).p == 1
