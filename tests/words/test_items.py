import pickle

import numpy as np
import pytest
import wordfreq
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from affectcore.words import languages
from affectcore.words.frequencies import frequent_words
from affectcore.words.items import Items, linked_groups
from affectcore.words.languages import tell_language


@pytest.mark.parametrize(
    ("language", "table", "asked", "rows"),
    [
        ("en", ["happy", "ice cream"], ["HAPPY", "Happy", "ice_cream", "happier"], [0, 0, 1, -1]),
        ("en", ["café", "don't"], ["cafe\u0301", "CAFÉ", "cafe", "don’t"], [0, 0, -1, 1]),
        ("en", ["Bill", "bill"], ["bill", "Bill", "BILL"], [1, 0, -1]),
        ("en", ["toast", "toast (speech)"], ["Toast (speech)", "toast (bread)"], [1, -1]),
        ("de", ["Sucht", "glücklich"], ["sucht", "SUCHT", "Glücklich"], [-1, 0, 1]),
        ("de", ["Maße"], ["Masse"], [-1]),
        ("de", ["sucht", "blume", "fenster"], ["Sucht", "Blume"], [0, 1]),
        ("tr", ["sık", "iyi"], ["SIK", "İYİ", "sik"], [0, 1, -1]),
        ("en", [], ["any"], [-1]),
    ],
)
def test_the_same_word(language, table, asked, rows):
    items = pickle.loads(pickle.dumps(Items(table, language)))
    assert items.match(Items(asked, language)).tolist() == rows


def test_no_word_is_one_of_another_language():
    assert Items(["fame"], "en").match(Items(["fame"], "it")).tolist() == [-1]


def test_a_family_holds_inflections_senses_and_marked_spellings():
    words = ["dog", "Dogs", "dog (pet)", "dog*", "run", "ran", "ice cream", "ice-cream", "cat"]
    assert Items(words, "en").families.tolist() == [0, 0, 0, 0, 1, 1, 2, 2, 3]
    assert Items(["cat", "dog"], "en").relatives(Items(["dogs", "cow"], "en")).tolist() == [1, -1]


@pytest.mark.parametrize("seed", range(5))
def test_linked_groups_are_connected_components(seed):
    rows, keys = np.random.default_rng(seed).integers(200, size=(2, 260))
    links = coo_array((np.ones(260), (rows, keys + 200)), shape=(400, 400))
    expected = connected_components(links, directed=False)[1][:200]
    groups = linked_groups(200, rows, keys)
    assert np.array_equal(groups[:, None] == groups, expected[:, None] == expected)


@pytest.mark.parametrize("language", ["en", "fr", "it", "nl", "ru"])
def test_a_language_is_told_from_its_words_whatever_is_expected(language):
    words = frequent_words(language, 500)
    assert [tell_language(words, likely) for likely in (None, "en", "es")] == [language] * 3


def test_invented_words_have_no_language_but_the_expected_one():
    words = [f"qx{number}z" for number in range(50)]
    assert (tell_language(words), tell_language(words, "sw")) == (None, "sw")


def test_the_named_languages_are_those_that_wordfreq_has():
    assert list(languages._NAMES) == sorted(wordfreq.available_languages("small"))
    assert set(languages._NAMES) == set(wordfreq.available_languages())
