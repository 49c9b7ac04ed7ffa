import random
import unicodedata

import numpy as np
import pytest
import wordfreq

from affectcore.words import cache
from affectcore.words.dictionary import (
    are_known,
    closed_classes,
    dictionary_of,
    forms_of,
    lemmas_of,
    parts_of_speech,
)
from affectcore.words.kinds import Kind, kinds_of, scripts_of
from affectcore.words.letters import Letters
from affectcore.words.vocabulary import Vocabulary

ENGLISH = {
    Kind.WORD: "good bill Bill HAPPY lol brb Monday Americans DNA well-being dog's 24-hour "
    "unfriendliest doomscrolling halocline café cafe\u0301 God",
    Kind.FUNCTION_WORD: "his her HER don't DON’T the I he'd've",
    Kind.NAME: "london London london's Obama obama john Zelensky",
    Kind.PHRASE: "ice_cream New_York",
    Kind.MADE_UP_WORD: "qgqtjlz kj blicket florp x und good-qgqtjlz",
    Kind.NUMBER: "43933 2nd 3.5 -4 $5 10% 1990s ½",
    Kind.SYMBOL: "# :D :-) <3 </s> ❤️ ... _",
}
GERMAN = {
    Kind.WORD: "gut Haus haus Straße strasse Mann Berg Zucker Zeitungsstapel",
    Kind.FUNCTION_WORD: "sein Sein konnten daß",
    Kind.NAME: "Berlin berlin Merkel",
    Kind.MADE_UP_WORD: "qgqtjlz",
}


@pytest.mark.parametrize(("language", "cases"), [("en", ENGLISH), ("de", GERMAN)])
def test_kinds(language, cases):
    expected = {word: kind for kind, words in cases.items() for word in words.split()}
    found = map(Kind, kinds_of(list(expected), language))
    assert dict(zip(expected, found, strict=True)) == expected


def test_without_a_dictionary_nothing_is_called_made_up():
    words = ["qgqtjlz", "Obama", "ice cream", "12", "", "の", "猫"]
    usual = [Kind.WORD, Kind.WORD, Kind.PHRASE, Kind.NUMBER, Kind.SYMBOL]
    assert kinds_of(words, None).tolist() == [*usual, Kind.WORD, Kind.WORD]
    assert kinds_of(words, "ja").tolist() == [*usual, Kind.FUNCTION_WORD, Kind.WORD]


def test_every_language_with_frequencies_has_function_words():
    lists = closed_classes()
    assert len(lists) == len(wordfreq.available_languages())
    assert min(map(len, lists.values())) > 50
    assert {"el", "su"} <= set(lists["es"])
    assert "bueno" not in lists["es"]


def test_a_kind_does_not_depend_on_the_other_words():
    rng = random.Random(0)
    pieces = ["dog", "s", "'", "-", "2", " ", "\n", "\0", "London", "é", "\u0301", "\ud800", "😀"]
    words = ["".join(rng.choices(pieces, k=rng.randrange(5))) for _ in range(300)]
    alone = [kinds_of([word], "en")[0] for word in words]
    assert kinds_of(words * 30, "en").tolist() == alone * 30
    assert scripts_of(words).tolist() == [scripts_of([word])[0] for word in words]
    assert len(kinds_of([], "en")) == len(scripts_of([])) == 0
    assert kinds_of(["ab" * 50_000], "en") == Kind.MADE_UP_WORD
    assert len(lemmas_of(words, "en")) == len(are_known(words, "en")) == len(words)


def test_the_hash_table_equals_a_dict():
    rng = random.Random(1)
    words = sorted({"".join(rng.choices("abcé", k=rng.randrange(1, 9))) for _ in range(9000)})
    roles = {word: rng.randrange(1, 256) for word in words[::2]}
    known, asked = Letters(list(roles)), Letters([word.upper() for word in words])
    hashes = known.hashes(known.starts, known.ends) >> np.uint64(8) << np.uint64(8)
    table = Vocabulary.of([hashes | np.array(list(roles.values()), np.uint64)])
    assert table.roles(asked, asked.starts, asked.ends).tolist() == [roles.get(w, 0) for w in words]


def test_scripts():
    words = [
        "dog",
        "Ｄog",
        "'tis",
        "ʻokina",
        "собака",
        "猫",
        "ねこ",
        "ネコ",
        "ｶﾅ",
        "고양이",
        "12",
        "",
    ]
    expected = [*["LATIN"] * 4, "CYRILLIC", *["CJK"] * 4, "HANGUL", "", ""]
    assert scripts_of(words).tolist() == expected


def test_the_dictionary_is_simplemmas():
    import simplemma

    words = [unicodedata.normalize("NFD", word) for word in wordfreq.top_n_list("lv", 3000)]
    assert lemmas_of(words, "lv") == [simplemma.lemmatize(word, "lv") for word in words]
    assert are_known(words, "lv") == [simplemma.is_known(word, "lv") for word in words]
    assert dictionary_of("ja") is None


def test_english_lemmas_are_words():
    forms = {"playing": "play", "developed": "develop", "travelling": "travel", "gone": "go"}
    assert lemmas_of([*forms, "greed"], "en") == [*forms.values(), "greed"]
    found = forms_of(["PLAY", "be", "go"], "en")
    assert (found["playing"], found["went"]) == ("PLAY", "go")
    assert "was" not in found
    assert forms_of(["go"], None) == {}


def test_parts_of_speech():
    english = {
        **{"Dogs": "noun", "went": "verb", "running": "verb", "interesting": "adjective"},
        **{"sadly": "adverb", "London": "name", "her": "function word", "qgqtjlz": None},
    }
    german = {"Essen": "noun", "essen": "verb", "ging": "verb", "große": "adjective"}
    for language, parts in (("en", english), ("de", german), (None, {"dog": None})):
        assert parts_of_speech(list(parts), language) == list(parts.values())
    assert parts_of_speech([], "en") == []


def test_a_damaged_or_unwritable_cache_costs_only_time(tmp_path, monkeypatch):
    monkeypatch.setenv("AFFECTCORE_CACHE", str(tmp_path))
    assert cache.cached("table", lambda: b"first") == b"first"
    assert cache.cached("table", lambda: b"not made") == b"first"
    [file] = (tmp_path / "words").iterdir()
    for damaged in (file.read_bytes()[:-1] + b"?", b"", bytes(8)):
        file.write_bytes(damaged)
        assert cache.cached("table", lambda: b"again") == b"again"
    monkeypatch.setenv("AFFECTCORE_CACHE", str(file))
    assert cache.cached("table", lambda: b"unkept") == b"unkept"
