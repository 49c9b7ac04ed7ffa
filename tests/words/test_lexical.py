from itertools import islice

import numpy as np
import pytest
import wordfreq

from affectcore import InputError
from affectcore.words.languages import frequency_code
from affectcore.words.lexical import LEXICON_SIZE, available_covariates, lexical_covariates
from affectcore.words.tokens import real_words


@pytest.mark.parametrize("language", ["cy", "english", "", "xx-YY"])
def test_an_unknown_language_is_refused(language):
    with pytest.raises(InputError, match="Use one of these codes: ar, "):
        lexical_covariates(["word"], language)


def test_regional_codes_find_their_list():
    assert [frequency_code(code) for code in ("pt-BR", "EN_gb", "hr")] == ["pt", "en", "sh"]


def test_frequency_equals_wordfreqs():
    words = ["the", "Glum", "ice cream", "well-being", "don’t", "café", "U.S.", "2nd", "1990"]
    expected = [wordfreq.zipf_frequency(word, "en") for word in words]
    assert lexical_covariates(words)["log frequency"].tolist() == pytest.approx(expected, abs=0.011)


def test_neighbourhood_size_equals_a_plain_count():
    lexicon = list(islice(real_words("en"), LEXICON_SIZE))
    words = ["a", "cat", "cet", "stone", "exuberant", "", "x" * 500]
    expected = [
        sum(
            len(other) == len(word) and sum(a != b for a, b in zip(word, other, strict=True)) == 1
            for other in lexicon
        )
        for word in words
    ]
    assert expected[1] > 10
    assert lexical_covariates(words)["neighbourhood size"].tolist() == expected


def test_values_depend_on_the_word_alone():
    words = ["cat", "CAT", "cafe\u0301", "café", "zzqqx", "_", "cat"]
    together = lexical_covariates(words).to_numpy()
    assert np.isfinite(together).all()
    assert np.array_equal(together, np.vstack([lexical_covariates([word]) for word in words]))
    assert np.array_equal(together[[0, 2]], together[[1, 3]])
    assert lexical_covariates([]).shape == (0, 3)


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("ko", {"사람": 6.29, "먹다": 5.82, "사랑하다": 5.81, "학교에서": 5.63}),
        ("zh", {"快樂": 5.11, "圖書館": 4.66, "非常高興": 3.39}),
    ],
)
def test_frequency_equals_that_with_wordfreqs_optional_tokenisers(language, expected):
    found = lexical_covariates(expected, language)["log frequency"]
    assert found.to_dict() == pytest.approx(expected, abs=0.011)


def test_an_unlisted_word_ties_with_the_rarest():
    rarest = wordfreq.top_n_list("en", 10**6)[-1]
    found = lexical_covariates([rarest, "qgqtjlz", "good qgqtjlz"])["log frequency"]
    assert found.nunique() == 1


def test_a_sense_has_its_words_values():
    values = lexical_covariates(["toast", "toast (speech)", "toast*"]).to_numpy()
    assert (values == values[0]).all()


@pytest.mark.parametrize("language", [None, "cy"])
def test_without_frequencies_there_is_length_alone(language):
    assert available_covariates(["ci (anifail)"], language).to_dict("list") == {"length": [2]}
    assert available_covariates(["dog"], "en").shape == (1, 3)
