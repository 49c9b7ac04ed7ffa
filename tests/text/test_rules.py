"""How real texts are read: markup, negation, entries with signs, word forms and dictionaries."""

import io
import math
import unicodedata
from pathlib import Path

import pandas as pd
import pytest

import affectcore as ac

FAULTS = Path(__file__).parent / "faults"
LEXICON = {"tasty": 3, "awful": -3, "enjoy": 2, "soup": 0, "doubt": -1, "strong": 1, "table": 1}

pytestmark = pytest.mark.filterwarnings("ignore::affectcore.Notice")


def scores(norms, texts, **options):
    return ac.TextScorer(norms, **options).score(texts).iloc[:, 0].tolist()


@pytest.mark.parametrize(
    ("norms", "texts", "expected"),
    [
        ("lex.csv", "entity_apostrophe.txt", [-2, -2, -2, -2, 3]),
        ("lex.csv", "negated_emoticon.txt", [-2, -3, -2.5, 2]),
        ("lex.csv", "negation_scope.txt", [3, 3, 2, -3, -3, -2]),
        ("lex.csv", "negation_newline.jsonl", [-3]),
        ("lex.csv", "word_forms.txt", [3, 2]),
        ("scale_1_to_3.csv", "not_tasty.txt", [1, 2.5]),
        ("turkish.csv", "turkish.txt", [3, 2, 1, 3]),
        ("hashtag_entries.tsv", "hashtags.txt", [3, -3]),
        ("emoticon_entries.tsv", "emoticons.txt", [3, 1, 2, -1]),
        ("wildcards.tsv", "tastes.txt", [0]),
    ],
)
def test_sample_files(command, norms, texts, expected):
    result = command("score", FAULTS / norms, FAULTS / texts, "--negation")
    assert pd.read_csv(io.StringIO(result.stdout)).iloc[:, -4].tolist() == expected


@pytest.mark.parametrize(
    ("text", "tokens", "score"),
    [
        ("<p><strong>awful</strong></p>", 1, -3),
        ("<table><tr><td>awful</td></tr></table>", 1, -3),
        ('<a href="x" title="tasty">awful</a><!-- tasty --><style>table {}</style>', 1, -3),
        ("not <b>tas</b>ty", 2, -3),
        ("<li>no</li><li>tasty</li>", 2, 3),
        ("no&lt;br /&gt;tasty", 2, 3),
        ("don&amp;#39;t enjoy&nbsp;it", 3, -2),
        ("don&#146;t enjoy", 2, -2),
        ("soup <tasty and awful> soup", 5, 0),
        ("soup&tasty; &#99999999;", 3, 1.5),
    ],
)
def test_html(text, tokens, score):
    row = ac.TextScorer(LEXICON, negation=True).score_one(text)
    assert (row["tokens"], row["rating"]) == (tokens, score)


@pytest.mark.parametrize("unit", ["<!--", "<script>", "<a b", "&amp;amp", ":\u200b", "\n "])
def test_markup_that_never_ends_is_read_in_one_pass(unit):
    assert scores({":)": 1, "tasty": 3}, unit * 300_000 + " tasty") == [3]


@pytest.mark.parametrize(
    ("text", "score"),
    [
        ("not\ntasty", -3),
        ("no\r\nTasty", 3),
        ("no\n \ntasty", 3),
        ("no -- tasty", 3),
        ("no | tasty", 3),
        ('not "tasty"', -3),
        ("no doubt tasty", 3),
        ("could not stop tasty", 3),
        ("never felt such tasty", 3),
        ("not just tasty", 3),
        ("never not tasty", 3),
        ("no no no tasty", -3),
        ("not tasty not tasty", -3),
        ("don't enjoy no soup", -1),
        ("not awful", 1.5),
    ],
)
def test_the_scope_of_negation(text, score):
    assert scores(LEXICON, text, negation=True) == [score]


def test_not_terrible_is_above_neutral_and_below_good():
    texts = ["not good", "not terrible", "good"]
    low, middling, high = scores("glasgow", texts, negation=True, columns="valence")
    assert low < 5 < middling < high


def test_a_negated_value_stays_on_the_scale():
    assert scores({"good": 9, "bad": 1}, "not good", negation=True, midpoint=3) == [1]


@pytest.mark.parametrize(
    ("low", "high", "midpoint"),
    [
        (1, 3, 2),
        (1.2, 4.8, 3),
        (1, 6, 3.5),
        (1.3, 6.6, 4),
        (1.3, 8.5, 5),
        (-1, 4, 0),
        (0.1, 1, 0.5),
    ],
)
def test_a_guessed_midpoint_is_printed(low, high, midpoint):
    with pytest.warns(ac.Notice, match=f"takes {midpoint} as the midpoint"):
        ac.TextScorer({"good": high, "bad": low}, negation=True)


@pytest.mark.parametrize(("low", "high"), [(5.5, 8.5), (12, 31), (200, 700), (-4, -1), (3, 3)])
def test_a_doubtful_midpoint_is_refused(low, high):
    with pytest.raises(ac.InputError, match="--midpoint"):
        ac.TextScorer({"good": high, "bad": low}, negation=True)
    assert scores({"good": high, "bad": low}, "good") == [high]


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_turkish_has_two_letters_i(form):
    norms = {"kır": 1, "kir": 2, "İyi": 3, "millî": 4, "ankara": 5}
    texts = [unicodedata.normalize(form, t) for t in ("KIR", "KİR", "iyi", "MİLLÎ", "Ankara'da")]
    assert scores(norms, texts, language="tr", lemmas=False) == [1, 2, 3, 4, 5]
    assert scores({"kir": 2}, "KIR", language="en") == [2]


def test_a_sharp_s_tells_words_apart_but_may_be_written_ss():
    norms = {"Maße": 1, "Masse": 2, "groß": 3, "strasse": 4}
    texts = ["Maße", "MASSE", "GROSS", "Straße", "grossen"]
    assert scores(norms, texts, language="de") == [1, 2, 3, 4, 3]


@pytest.mark.parametrize(
    ("text", "score"),
    [
        ("fine 8)", 1),
        ("(see page 18) or (8) and (note): x", math.nan),
        ("fine:)))) x", 3),
        ("#Café!", 4),
        ("#cafés #café_noir", math.nan),
        ('"f*ck"', -4),
        ("U.S. x", 5),
        ("👍🏽x", 6),
        ("👍🏿", 7),
    ],
)
def test_entries_with_signs_match_as_they_are_written(text, score):
    norms = {"8)": 1, "):": -1, ":)": 2, ":)))": 3, "#café": 4, "f*ck": -4, "u.s.": 5}
    found = scores(norms | {"👍🏽": 6, "👍": 7}, text, language="en")
    assert found == pytest.approx([score], nan_ok=True)


def test_the_longest_wildcard_wins_and_an_exact_entry_beats_it():
    norms = {"tast*": 1, "tastel*": 2, "tasty": 3, "fall* apart": 4, "falls": 5, "cafe*": 6}
    texts = ["Tast", "tasteless", "tasty", "falls apart", "falls", "cafes", "tas café falling"]
    assert scores(norms, texts, language="en") == pytest.approx(
        [1, 2, 3, 4, 5, 6, math.nan], nan_ok=True
    )


def test_an_unmatched_word_falls_back_on_its_lemma():
    norms = {"good": 8, "god": 6, "mouse": 4, "love": 9, "loved": 7, "play": 5, "be": 1, "10": 1}
    texts = ["gooood", "mice", "loves", "loooved", "playing", "was", "1000"]
    assert scores(norms, texts) == pytest.approx([8, 4, 9, 7, 5, math.nan, math.nan], nan_ok=True)
    assert math.isnan(scores(norms, "mice", lemmas=False)[0])


def test_a_dictionary_gives_each_category_as_a_percentage_of_tokens():
    scorer = ac.TextScorer(FAULTS / "liwc_style.dic", negation=True)
    texts = ["Breads and broth today", "nothing", "", "no tea, coffee"]
    found = scorer.score(texts)[["food", "drink"]].fillna(-1).to_numpy().ravel()
    assert found == pytest.approx([50, 25, 0, 0, -1, -1, 0, 100 / 3])
    assert scorer.score_one(texts[0])["food"] == scorer.explain(texts[0])["contribution"].sum()
    comparison = scorer.compare(texts[:2], texts[3:], "drink")
    assert comparison.difference == pytest.approx(12.5 - 100 / 3)
    assert comparison.words["contribution"].sum() == pytest.approx(comparison.difference)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.dic", "%\r01\tfood (Things to eat)\r\t2\tdrink\r%\rhot soup\t01\t\rtea\t(1 2)1/2\r"),
        ("a.DIC", "\ufeff%\r\n1 food\r\n2 drink\r\n%\r\n\r\nhot soup 1\r\ntea 2\r\n"),
        ("a.dicx", "DicTerm,food,drink\nhot soup,X,\ntea,,X\n"),
    ],
)
def test_dictionaries_as_people_save_them(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode())
    row = ac.TextScorer(tmp_path / name).score_one("hot soup, tea and tea")
    assert (row["food"], row["drink"]) == (25, 50)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("%\n1\tfood\n%\nsoup\t3\n", "line 4: no category is numbered 3"),
        ("%\n1\tfood\nsoup\t1\n", "line 3: expected a number"),
        ("2\nsoup/S\ntea\n", "not a LIWC-style"),
    ],
)
def test_a_faulty_dictionary_is_refused_with_the_place(tmp_path, content, message):
    (tmp_path / "a.dic").write_text(content)
    with pytest.raises(ac.InputError, match=message):
        ac.TextScorer(tmp_path / "a.dic")
