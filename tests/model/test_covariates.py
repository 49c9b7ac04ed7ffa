import numpy as np
import pandas as pd
import pytest

from affectcore import InputError
from affectcore.model.covariates import ELP, Covariates
from affectcore.model.settings import Settings
from affectcore.words.frequencies import frequent_words
from affectcore.words.items import Items
from affectcore.words.lexical import lexical_covariates


@pytest.fixture(scope="module")
def words():
    return frequent_words("en", 2000)[::10]


def covariates_for(table, words):
    fitted = Covariates.of(Settings(covariates=table, decontaminate=True), Items(words, "en"), "en")
    restored = Covariates.restored(fitted.state())
    return restored.names, restored.values(Items(words, "en"), np.ones(len(words), bool))


def test_without_a_table_they_are_the_built_in_ones(words):
    assert np.array_equal(covariates_for(None, words)[1], lexical_covariates(words))


def test_a_word_that_the_table_lacks_is_guessed_from_its_built_in_variables(words):
    spoken = (2 * lexical_covariates(words)["log frequency"] - 1).rename("spoken")
    names, values = covariates_for(spoken[::2], words)
    assert names == ["spoken"]
    assert values[:, 3] == pytest.approx(spoken.to_numpy())


def test_only_the_elps_lexical_columns_are_corrected_for(words):
    elp = pd.DataFrame(np.random.default_rng(0).random((len(words), 6)), words, [*ELP, "OLD"])
    names, values = covariates_for(elp, words)
    assert names == ["ELP log frequency", "ELP length", "ELP neighbourhood size"]
    assert np.array_equal(values[:, 3:], elp.iloc[:, :3])


def test_a_table_of_other_words_is_refused(words):
    with pytest.raises(InputError, match="known for only 0 rated words"):
        covariates_for({"zebra": 1.0, "yak": 2.0}, words)
