import json

import numpy as np
import pytest

from affectcore.model.corrections import Correction


def contaminated(seed, count=20_000):
    random = np.random.default_rng(seed)
    covariates = random.normal(size=(count, 3)) @ [[1, -0.4, 0.3], [0, 1, -0.6], [0, 0, 1]] + 4
    meaning = random.normal(size=count)
    human = 5 + meaning + 0.1 * covariates[:, 0] + 0.6 * random.normal(size=count)
    return 5 + 0.7 * meaning + 0.2 * covariates[:, 0] - 0.05 * covariates[:, 2], human, covariates


def gaps(estimates, human, covariates):
    correlations = np.corrcoef(np.column_stack([estimates, human, covariates]).T)
    return np.abs(correlations[0, 2:] - correlations[1, 2:])


@pytest.mark.parametrize("match_spread", [False, True])
def test_decontamination_is_exact_in_training_and_carries_to_new_words(match_spread):
    training, new = contaminated(0), contaminated(1)
    correction = Correction.fit(*training, match_spread, binary=False)
    assert gaps(*new).max() > 0.1
    assert gaps(correction.apply(training[0], training[2]), *training[1:]).max() < 1e-10
    assert gaps(correction.apply(new[0], new[2]), *new[1:]).max() < 0.015


@pytest.mark.parametrize("decontaminate", [False, True])
def test_matching_the_spread_gives_the_human_mean_and_sd(decontaminate):
    estimates, human, covariates = contaminated(0)
    covariates = covariates if decontaminate else covariates[:, :0]
    correction = Correction.fit(estimates, human, covariates, match_spread=True, binary=False)
    corrected = correction.apply(estimates, covariates)
    assert (corrected.mean(), corrected.std()) == pytest.approx((human.mean(), human.std()))


def test_a_correction_survives_json_and_does_not_extrapolate():
    estimates, human, covariates = contaminated(0)
    fitted = Correction.fit(estimates, human, covariates, match_spread=True, binary=False)
    restored = Correction(**json.loads(json.dumps(fitted.state())))
    far = np.array([covariates.max(axis=0), [1e3, 1e3, 1e3], [4, 4, 4]])
    edge, beyond, missing = restored.apply(np.array([5, 5, np.nan]), far)
    assert restored == fitted
    assert edge == pytest.approx(beyond)
    assert np.isnan(missing)


def test_constant_estimates_and_covariates_are_left_alone():
    _, human, covariates = contaminated(0, 50)
    covariates[:, 1] = 3
    flat = np.full(50, 5.1)
    correction = Correction.fit(flat, human, covariates, match_spread=True, binary=False)
    assert correction.apply(flat, covariates) == pytest.approx(flat)
