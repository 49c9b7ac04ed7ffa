import gzip
from string import ascii_lowercase, ascii_uppercase, digits

import pandas as pd
import pytest

from affectcore import InputError
from affectcore.words import wordnet
from affectcore.words.glosses import definitions, read_glosses

DIGITS = ascii_uppercase + ascii_lowercase + digits + "+/"


def dictd(folder, title, *entries):
    data, index = b"", ""
    for number, entry in enumerate([title, *entries]):
        text = entry.encode() + b"\n"
        place = "\t".join(DIGITS[n // 64] + DIGITS[n % 64] for n in (len(data), len(text)))
        index += f"{entry.split()[0].lower() if number else '00databaseshort'}\t{place}\n"
        data += text
    (folder / "words.dict.dz").write_bytes(gzip.compress(data))
    (folder / "words.index").write_text(index, "utf-8")
    return folder / "words.index"


def test_definitions_are_the_most_frequent_senses_without_examples():
    happy, capitals, went, go, sense, toast = definitions(
        ["happy", "HAPPY", "went", "go", "toast (speech)", "toast"]
    )
    assert happy.split("; ")[:2] == [
        "enjoying or showing or marked by joy or pleasure",
        "marked by good fortune",
    ]
    assert happy.count(";") == 2
    assert (capitals, went, sense) == (happy, go, toast)
    assert go.startswith("change location")  # The verb, though WordNet lists its nouns first.
    assert wordnet.FILE.stat().st_size < 4e6


def test_absent_and_function_words_have_no_definition():
    assert definitions(["qgqtjlz", "", "he", "in", "\ud800"]) == [None] * 5
    assert definitions([]) == []


def test_every_kind_of_table_gives_the_same_glosses(tmp_path):
    frame = pd.DataFrame(
        {
            "Dutch": ["hond", "kat", "hond", "de"],
            "count": [1, 2, 3, 4],
            "English": ["dog", "cat", "hound", None],
            "note": ["a remark that is longer than the translation"] * 4,
        }
    )
    frame.to_csv(tmp_path / "words.tsv", sep="\t", index=False)
    indexed = frame.set_index("Dutch")
    sources = [tmp_path / "words.tsv", frame, indexed, indexed["English"]]
    for source in [*sources, {"hond": ["dog", "hound"], "kat": " cat "}]:
        assert read_glosses(source) == {"hond": "dog; hound", "kat": "cat"}


@pytest.mark.parametrize(
    "text",
    [
        "hond\tdog\nkat\tcat\n",
        "translation,woord\ndog,hond\ncat,kat\n",
        ",woord,en\n,hond,dog\n,kat,cat\n",
    ],
)
def test_a_missing_header_or_another_order_makes_no_difference(tmp_path, text):
    (tmp_path / "words.txt").write_text(text)
    assert read_glosses(tmp_path / "words.txt") == {"hond": "dog", "kat": "cat"}


@pytest.mark.parametrize("source", [{}, {"dog": 3.5}, pd.DataFrame({"word": ["a"], "n": [1]}), 7])
def test_a_source_without_glosses_is_refused(source):
    with pytest.raises(InputError, match=r"definition|Glosses must be"):
        read_glosses(source)


def test_definitions_in_the_headwords_language_are_not_translations(tmp_path):
    index = dictd(
        tmp_path,
        "język polski-English FreeDict+WikDict dictionary",
        "dom /dɔm/ /ˈdɔmɨ/ <n>\n1. house, home 2.\n(architektura) budynek\n 3.\n2. z rodów\n"
        "2. home, (old) abode\nmiejsce",
        "azyl /ˈazɨl/ <n>\nasylum 2.\nmiejsce ucieczki\n 3.\nschronienie",
        "Azja /ˈazʲja/ <pn>\nAsia\nkontynent",
    )
    assert read_glosses(index) == {"dom": "house; home; abode", "azyl": "asylum", "Azja": "Asia"}


def test_words_that_an_old_dictionary_ran_together_are_parted(tmp_path):
    index = dictd(
        tmp_path,
        "Dutch-English Freedict Dictionary",
        "vrĳ /vrɛi/\n1. free\n2. good‐hearted, bebored",
        "vrĳ /vrɛi/\ngoodness",
    )
    assert read_glosses(index) == {"vrij": "free; good-hearted; be bored; goodness"}


def test_a_damaged_dictionary_is_named(tmp_path):
    index = dictd(tmp_path, "title", "kat /kat/\ncat")
    entries = tmp_path / "words.dict.dz"
    for content, message in [(b"no gzip", "Cannot read"), (gzip.compress(b"t"), "cut off")]:
        entries.write_bytes(content)
        with pytest.raises(InputError, match=message):
            read_glosses(index)
    index.write_text("kat,cat\n")
    with pytest.raises(InputError, match="line 1"):
        read_glosses(index)
    entries.unlink()
    with pytest.raises(InputError, match="needs both"):
        read_glosses(index)
