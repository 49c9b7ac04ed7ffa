import numpy as np
import pytest
import wordfreq

from affectcore import InputError, Notice
from affectcore.words.frequencies import frequent_words
from affectcore.words.languages import frequency_code
from affectcore.words.lexical import LEXICON_SIZE, lexical_covariates


def test_frequent_words_are_real_words_in_order():
    words = frequent_words("en", 30_000)
    assert len(set(words)) == 30_000
    assert words[0] == "the"
    assert {"a", "i", "don't"} <= set(words)
    assert not {"1", "00", "2nd", "s", "°", "u.s", "😂"} & set(words)


def test_words_of_other_scripts_keep_their_marks_and_final_forms():
    assert "में" in frequent_words("hi", 10)
    assert "της" in frequent_words("el", 20)


def test_a_short_list_is_given_whole_with_a_notice():
    with pytest.warns(Notice, match="only"):
        assert 1000 < len(frequent_words("vi", 10**6)) < 10**6


@pytest.mark.parametrize("language", ["cy", "english", "", "xx-YY"])
def test_an_unknown_language_is_refused(language):
    with pytest.raises(InputError, match="Use one of these codes: ar, "):
        lexical_covariates(["word"], language)


def test_regional_codes_find_their_list():
    assert [frequency_code(code) for code in ("pt-BR", "EN_gb", "hr")] == ["pt", "en", "sh"]


def test_frequency_equals_wordfreqs():
    words = ["the", "Glum", "ice cream", "well-being", "don’t", "café"]
    expected = [wordfreq.zipf_frequency(word, "en") for word in words]
    assert lexical_covariates(words)["log frequency"].tolist() == pytest.approx(expected, abs=0.011)


def test_neighbourhood_size_equals_a_plain_count():
    lexicon = frequent_words("en", LEXICON_SIZE)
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


def test_korean_needs_no_tokeniser():
    common, rare = lexical_covariates(["사람", "뷁뷁"], "ko")["log frequency"]
    assert common > rare + 2
