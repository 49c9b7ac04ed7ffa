"""A code for an unknown word is refused even where it lies next to the scale."""

import numpy as np
import pandas as pd
import pytest

import affectcore as ac


def simulated(seed, low, high, shift=0.0, noise=0.15):
    """Twenty raters' answers to 80 words, a row for each word."""
    rng = np.random.default_rng(seed)
    places = rng.normal(0.5 + shift, 0.2, (80, 1)) + rng.normal(0, noise, (80, 20))
    answers = np.rint(low + (high - low) * places).clip(low, high)
    words = pd.Index(ac.read_ratings("glasgow").index[100:180], name="word")
    return pd.DataFrame(answers, words, [f"P{rater}" for rater in range(20)])


@pytest.mark.parametrize(("high", "code"), [(9, 0), (5, 0), (7, 8), (5, 6)])
@pytest.mark.parametrize("unknown_words", [80, 12])
def test_a_code_beside_the_scale_is_refused_until_it_is_declared(high, code, unknown_words):
    clean = simulated(0, 1, high)
    is_unknown = np.random.default_rng(1).random(clean.shape) < 3 / unknown_words
    is_unknown[unknown_words:] = False
    export = clean.mask(is_unknown, code).reset_index()
    with pytest.raises(ac.InputError, match=rf"--missing {code}\)"):
        ac.aggregate(export)
    means = ac.aggregate(export, missing=[code], keep_all=True).ratings["rating"]
    np.testing.assert_allclose(means, clean.mask(is_unknown).mean(axis=1))
    assert len(ac.aggregate(export, scale=(min(code, 1), max(code, high))).ratings) == 80


@pytest.mark.parametrize(("low", "high"), [(0, 5), (0, 10), (1, 6), (1, 10)])
def test_the_true_end_of_a_scale_is_accepted(low, high):
    for seed, (shift, noise) in enumerate([(0, 0.15), (0.3, 0.15), (-0.3, 0.15), (0.2, 0.4)]):
        export = simulated(seed, low, high, shift, noise)
        export["P0"] = low + high - export["P0"]
        export["P1"] = np.random.default_rng(seed).integers(low, high + 1, 80)
        assert len(ac.aggregate(export.reset_index(), keep_all=True).ratings) == 80
