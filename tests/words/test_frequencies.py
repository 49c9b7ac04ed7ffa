import pytest

from affectcore import InputError, Notice
from affectcore.words.frequencies import filtered, frequent_words, rateable_words
from affectcore.words.written import usual_spellings


def test_frequent_words_are_real_words_in_order():
    words = frequent_words("en", 40_000)
    assert len(set(words)) == 40_000
    assert words[:2000] == frequent_words("en-GB", 2000)
    assert words[0] == "the"
    assert {"a", "I", "I'm", "don't", "London", "London's", "Monday", "bill", "us"} <= set(words)
    assert not {"1", "00", "2nd", "s", "°", "u.s", "😂", "μm", "i", "london", "Bill"} & set(words)


def test_german_words_are_as_they_are_written():
    words = set(frequent_words("de", 5000))
    wanted = "Straße groß größte Fuß Fluss dass außer Haus Frage Essen essen Masse Maße Berlin"
    assert set(wanted.split()) - words == set()
    unwanted = "strasse Strasse gross Fluß daß ausser haus land Gehen Und berlin"
    assert set(unwanted.split()) & words == set()


def test_german_has_no_sharp_s_after_a_short_vowel_or_a_prefix():
    right = "aussehen messen gemessen Flüsse Voraussetzung Misserfolg Straße draußen Soße Strauß"
    assert usual_spellings(right.casefold().split(), "de") == right.split()


def test_a_pool_of_german_nouns_has_no_names_english_words_or_adjectives():
    nouns = set(frequent_words("de", 2400, pos="noun", lemmas=True))
    wanted = "Hund Milch Gift Not Team Geduld Panik Ärger Wut Platte"
    assert set(wanted.split()) - nouns == set()
    doubtful = "München Syrien Hitler SPD USA Fun Best Beach Eigene Grosse Nötige"
    unwanted = set(doubtful.split())
    assert unwanted <= set(frequent_words("de", 12_000))
    assert unwanted & nouns == set()
    assert (
        unwanted & {*frequent_words("de", 5000, names=False), *rateable_words("de", 5000)} == set()
    )


def test_a_token_has_one_usual_spelling():
    german = {"maße": "Maße", "masse": "Masse", "gross": "groß", "liebe": "Liebe", "essen": "essen"}
    english = {"london": "London", "i'm": "I'm", "bill": "bill", "": ""}
    for language, usual in (("de", german | {"": ""}), ("en", english), (None, {"τησ": "της"})):
        assert usual_spellings(list(usual), language) == list(usual.values())


def test_words_of_other_scripts_keep_their_marks():
    assert "থেকে" in frequent_words("bn", 30)


def test_a_list_keeps_to_its_own_script():
    assert not any(word.isascii() for word in frequent_words("bn", 20_000))
    assert {"の", "日本", "テレビ"} <= set(frequent_words("ja", 2000))


def test_a_short_list_is_given_whole_with_a_notice():
    with pytest.warns(Notice, match="only"):
        assert 1000 < len(frequent_words("vi", 10**6)) < 10**6


def test_filters():
    words = ["dogs", "dog", "London", "went", "interesting", "bank (river)", "the"]
    assert filtered(words, "en", names=False) == [word for word in words if word != "London"]
    assert filtered(words, "en", lemmas=True, pos="noun") == ["dog", "bank (river)"]
    assert filtered(words, "en", pos=["verb", "Adjective"]) == ["went", "interesting"]
    assert len(frequent_words("en", 2500, pos="noun,verb", lemmas=True)) == 2500


@pytest.mark.parametrize(
    ("language", "options", "message"),
    [
        ("en", {"pos": "nouns"}, "Choose among: noun, verb"),
        ("es", {"pos": "noun"}, "Choose among: verb"),
        ("ja", {"lemmas": True}, "no dictionary"),
    ],
)
def test_a_filter_that_cannot_work_is_refused(language, options, message):
    with pytest.raises(InputError, match=message):
        filtered(["word"], language, **options)


def test_raters_are_offered_only_plain_words():
    words = set(rateable_words("en", 30_000))
    assert {"dog", "happy", "interesting", "Monday", "embroidery"} <= words
    assert not {"London", "London's", "london's", "kj", "dogs", "the", "mph", "NASA"} & words
