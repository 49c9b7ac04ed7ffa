"""Tables as people save them give the same ratings as a clean one, or a message."""

import bz2
import gzip
import json
import lzma
import unicodedata
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from affectcore import InputError, Notice, read_ratings

pytestmark = pytest.mark.filterwarnings("ignore::affectcore.Notice")

CASES = Path(__file__).with_name("cases")
EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))
HEADER = "word,valence,arousal\n"
ROWS = "joy,8.25,5.5\nnull,4.5,2.125\ncafé,6.5,3\nice cream,7.75,4.2\n"
WORDS = ["joy", "null", "café", "ice cream"]
CLEAN = {"valence": [8.25, 4.5, 6.5, 7.75], "arousal": [5.5, 2.125, 3, 4.2]}


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "ratings.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_ratings(path, **options)

    return read


def assert_ratings(frame, words, columns):
    assert list(frame.index) == words
    assert frame.index.name == "word"
    assert list(frame.columns) == list(columns)
    np.testing.assert_array_equal(frame.to_numpy().T, np.array(list(columns.values()), float))


def each_line(text, form):
    return "".join(form(line.split(",")) + "\n" for line in text.splitlines())


def quoted(cells):
    return [f'"{cell}"' for cell in cells]


def numbered(text, form):
    return "".join(form(n, line) + "\n" for n, line in enumerate(text.splitlines()))


SAVED = {
    "clean": lambda t: t,
    "semicolons": lambda t: t.replace(",", ";"),
    "tabs": lambda t: t.replace(",", "\t"),
    "pipes": lambda t: t.replace(",", "|"),
    "spaces": lambda t: each_line(t, lambda c: f'  "{c[0]}"   {c[1]} {c[2]} '),
    "decimal commas": lambda t: t.replace(",", ";").replace(".", ","),
    "decimal commas and tabs": lambda t: t.replace(",", "\t").replace(".", ","),
    "quoted decimal commas": lambda t: each_line(t, lambda c: ",".join(quoted(c))).replace(
        ".", ","
    ),
    "space after separator": lambda t: each_line(t, lambda c: ", ".join(quoted(c))),
    "padded cells": lambda t: t.replace(",", " ,\t"),
    "no-break spaces": lambda t: t.replace(" ", "\xa0").replace(",", "\xa0,"),
    "decomposed": lambda t: unicodedata.normalize("NFD", t),
    "crlf": lambda t: t.replace("\n", "\r\n"),
    "cr": lambda t: t.replace("\n", "\r"),
    "cr cr lf": lambda t: t.replace("\n", "\r\r\n"),
    "no last line end": lambda t: t[:-1],
    "blank rows": lambda t: "\n" + t.replace("\n", "\n\n"),
    "rows of separators": lambda t: t.replace("\n", "\n,,\n"),
    "trailing separator": lambda t: t.replace("\n", ",\n"),
    "trailing separator in rows": lambda t: t.replace("\n", ",\n").replace(",\n", "\n", 1),
    "margin": lambda t: each_line(t, lambda c: ",," + ",".join(c)),
    "sep line": lambda t: "sep=;\n" + t.replace(",", ";"),
    "title": lambda t: "Norms, second wave\n\n" + t,
    "padded title": lambda t: "Norms,,\n" + t,
    "details": lambda t: "Description,Second wave,\nRaters,40,\nYear,2020,\n" + t,
    "details above other names": lambda t: "Raters,40\n\n" + t.replace("word,", "Begriff,", 1),
    "comments": lambda t: "# Exported: 2020-12-25\n# 40 raters\n" + t,
    "group names": lambda t: "Details,Values,\n" + t,
    "units": lambda t: t.replace("\n", "\n,(1-9),(1-9)\n", 1),
    "footnote": lambda t: t + "\nNote. Ratings by students,,\n",
    "repeated header": lambda t: t.replace("café", HEADER + "café"),
    "code fence": lambda t: f"```csv\n{t}```\n",
    "markdown": lambda t: each_line(t, lambda c: f"| {' | '.join(c)} |").replace(
        "\n", "\n|---|---:|---|\n", 1
    ),
    "words last": lambda t: each_line(t, lambda c: ",".join([*c[1:], c[0]])),
    "unnamed words": lambda t: t.removeprefix("word"),
    "notes": lambda t: t.replace("\n", ",note\n", 1).replace("2.125", '2.125,"odd, and\nlong"'),
    "row numbers": lambda t: numbered(t, lambda n, line: f"{n or ''},{line}"),
    "R's row names": lambda t: numbered(t, lambda n, line: f'"{n}",{line}' if n else line),
    "R's words as row names": lambda t: t.removeprefix("word,").replace(",", "\t"),
    "codes first": lambda t: numbered(
        t, lambda n, line: f"w{n}," + line.replace("word,", "Begriff,")
    ),
    "bom": lambda t: t.encode("utf-8-sig"),
    "utf-16": lambda t: t.replace(",", "\t").encode("utf-16"),
    "utf-16 big-endian": lambda t: ("\ufeff" + t).encode("utf-16-be"),
    "windows-1252": lambda t: t.encode("cp1252"),
    "gz": lambda t: gzip.compress(t.encode()),
    "bz2": lambda t: bz2.compress(t.encode()),
    "xz": lambda t: lzma.compress(t.encode()),
}


# Separators and headers are told from the first rows, which are all of a short table.
@pytest.mark.parametrize("more", [0, 250])
@pytest.mark.parametrize("form", SAVED)
def test_a_saved_table_equals_a_clean_one(read, form, more):
    filler = ["w" + "".join(chr(97 + int(digit)) for digit in str(n)) for n in range(more)]
    frame = read(SAVED[form](HEADER + "".join(f"{word},1.5,2\n" for word in filler) + ROWS))
    assert_ratings(
        frame,
        filler + WORDS,
        {"valence": [1.5] * more + CLEAN["valence"], "arousal": [2] * more + CLEAN["arousal"]},
    )


@pytest.mark.parametrize("name", EXPECTED)
def test_case(name, recwarn):
    case = EXPECTED[name]
    if "error" in case:
        with pytest.raises(InputError, match=f"line {case['line']}.*{case['error']}") as error:
            read_ratings(CASES / name)
        assert case.get("column", "") in str(error.value)
        return
    assert_ratings(read_ratings(CASES / name), case["words"], case["columns"])
    assert [case["warn"] in str(w.message) for w in recwarn] == [True] * ("warn" in case)


@pytest.mark.parametrize("name", ["clean.xls", "clean.ods"])
def test_older_workbooks(name):
    assert_ratings(read_ratings(CASES / name), WORDS, CLEAN)


def test_a_workbook_with_notes_a_title_and_numbers_stored_as_text(tmp_path):
    book = openpyxl.Workbook()
    for line in range(20):
        book.active.append([f"Note {line}", "on the method"])
    sheet = book.create_sheet("Data")
    sheet["B2"] = "Ratings"
    for row in (HEADER + ROWS).splitlines():
        word, valence, arousal = row.split(",")
        number = arousal if word == "word" else float(arousal)
        sheet.append([None, word, valence.replace(".", ","), number])
    book.save(tmp_path / "r.xlsx")
    with pytest.warns(Notice, match="'Data' was read"):
        assert_ratings(read_ratings(tmp_path / "r.xlsx"), WORDS, CLEAN)


def test_a_zip_of_one_table(tmp_path):
    with zipfile.ZipFile(tmp_path / "r.zip", "w") as archive:
        archive.writestr("README.txt", "About")
        archive.writestr("__MACOSX/._r.csv", "")
        archive.writestr("r.csv", HEADER + ROWS)
    assert_ratings(read_ratings(tmp_path / "r.zip"), WORDS, CLEAN)


def test_pandas_parquet(tmp_path):
    pd.DataFrame(CLEAN, WORDS).to_parquet(tmp_path / "r.parquet")
    assert_ratings(read_ratings(tmp_path / "r.parquet"), WORDS, CLEAN)


@pytest.mark.parametrize(
    ("text", "words", "columns"),
    [
        ("word\t5.5\njoy\t8\n", ["word", "joy"], {"col1": [5.5, 8]}),
        (
            "Freude;2,75;3,5\nTod;1,5;4,25\n",
            ["Freude", "Tod"],
            {"col1": [2.75, 1.5], "col2": [3.5, 4.25]},
        ),
        ("word,1,2\njoy,8,9\nsad,2,1\n", ["joy", "sad"], {"1": [8, 2], "2": [9, 1]}),
        ("word,NA\njoy,1\nsad,4\n", ["joy", "sad"], {"NA": [1, 4]}),
        (",0\njoy,8\nsad,2\n", ["joy", "sad"], {"0": [8, 2]}),
        ("word,v,v\njoy,1,2\n", ["joy"], {"v": [1], "v_2": [2]}),
        ("word,v,pos\njoy,,noun\nsad,2,adj\n", ["joy", "sad"], {"v": [None, 2]}),
        ("word,v\n911,1\n007,2\n1.50,3\n", ["911", "007", "1.50"], {"v": [1, 2, 3]}),
        ("word,v\nTRUE,−1.5\nFALSE,+2e0\n", ["TRUE", "FALSE"], {"v": [-1.5, 2]}),
        ("word,known\na,85%\nb,100%\n", ["a", "b"], {"known": [85, 100]}),
        ('word,f\na,"1,234"\nb,523\nc,#\n', ["a", "b", "c"], {"f": [1234, 523, None]}),
        ("word;v;f\na;1,5;1.234\nb;2,5;12\n", ["a", "b"], {"v": [1.5, 2.5], "f": [1234, 12]}),
        ("word;v\na;4,200\nb;3,125\n", ["a", "b"], {"v": [4.2, 3.125]}),
        ("word,V,\nEnglish,M,SD\na,1,2\n", ["a"], {"V_M": [1], "V_SD": [2]}),
        ("word,V,\n,M,SD,Note\na,1,2,x\n", ["a"], {"V_M": [1], "V_SD": [2]}),
        (",V,V\nword,M,SD\na,1,2\n", ["a"], {"V_M": [1], "V_SD": [2]}),
        (
            ",v,v\n,mean,std\nword,,\na,1,2\nb,3,4\n",
            ["a", "b"],
            {"v_mean": [1, 3], "v_std": [2, 4]},
        ),
        (",V,V,\nword,M,SD,Length\na,1,2,3\n", ["a"], {"V_M": [1], "V_SD": [2], "Length": [3]}),
        ("word,v\na,1\nb,2.5\nTotal,3.5\nMean,1.75\n", ["a", "b"], {"v": [1, 2.5]}),
        ("word,v\na,1\nb,2.5\nmean,2.4\n", ["a", "b", "mean"], {"v": [1, 2.5, 2.4]}),
        ("word,v\n\nNouns\na,1\n\nVerbs\nb,2\n", ["a", "b"], {"v": [1, 2]}),
        ("word,v\n\nAll\na,1\nb,2\n\nMen\na,3\nb,4\n", ["a", "b"], {"v": [1, 2]}),
        ("word,v\n\nRater 1\na,1\nb,2\n\nRater 2\na,3\nb,4\n", ["a", "b"], {"v": [2, 3]}),
        ("word,v,,\na,1,,2.5\nb,2,,\nc,3,,\n", ["a", "b", "c"], {"v": [1, 2, 3]}),
        ("rater,Begriff,v\nann,a,1\nbob,a,2\nann,b,5\n", ["a", "b"], {"v": [1.5, 5]}),
        (
            "word,dimension,rating\na,valence,1\na,arousal,5\nb,valence,2\n",
            ["a", "b"],
            {"valence": [1, 2], "arousal": [5, None]},
        ),
        (
            "a\tanger\t0\na\tfear\t1\nb\tanger\t1\nb\tfear\t0\n",
            ["a", "b"],
            {"anger": [0, 1], "fear": [1, 0]},
        ),
    ],
)
def test_layouts(read, text, words, columns):
    assert_ratings(read(text), words, columns)


def test_a_code_for_missing_is_no_rating(read):
    rows = "".join(f"{chr(97 + n)},{n % 9 + 1},{n * 11}\n" for n in range(12))
    with pytest.warns(Notice, match="-999"):
        frame = read(f"word,valence,frequency\n{rows}joy,-999,999\n")
    assert frame.loc["joy"].isna().tolist() == [True, False]


def test_a_column_that_is_almost_numbers_is_mentioned(read):
    with pytest.warns(Notice, match=r"'a'.*left out.*5.2 \(1.1\)"):
        assert list(read("word,v,a\njoy,1,5.2 (1.1)\nsad,2,3.0 (0.5)\n")) == ["v"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (HEADER, "no rows"),
        ("word\njoy\n", "no column of numbers"),
        ("valence,arousal\n1,2\n", "no column of words"),
        (HEADER + ROWS + "calm,7", "line 6: wrong number of fields"),
        (HEADER + "calm\n" + ROWS, "line 2: wrong number of fields"),
        ("word,valence\njoy,8,25\nsad,1,5\n", "line 2: wrong number of fields"),
        ("Begriff,Valenz\nFreude,8,25\nTod,1,5\n", "line 2: wrong number of fields"),
        (HEADER + "a,1,2\n" * 300 + "\nb,1,2,3\n", "line 303: wrong number of fields"),
        (HEADER + "a,1,2\n" * 300 + "\nb,1,x\n", "line 303, column 'arousal': 'x' is not"),
        ("word,valence\njoy,high\nsad,2\ncalm,7\n", "line 2, column 'valence'"),
        (HEADER + ROWS + "calm,inf,1\n", "line 6, column 'valence': 'inf'"),
        (HEADER + ROWS + "calm,4.5²,1\n", "line 6, column 'valence'"),
        (HEADER + ROWS + 'calm,"3,5",1\n', "line 6, column 'valence'"),
        ("word\tv\na\t4,200\nb\t3,125\n", "line 2.*decimals or thousands"),
        ("Words,v\n1,joy\n2,sad\n", "'Words' holds no words"),
        ("<!DOCTYPE html><html>", "HTML"),
        ("version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        ('{"joy": 8}', "JSON"),
        (gzip.compress((HEADER + ROWS).encode())[:-12], "truncated"),
        ((CASES / "typed_cells.xlsx").read_bytes()[:-200], "damaged"),
        ((CASES / "clean.xls").read_bytes()[:2000], "damaged"),
        (b"PAR1 and no more", "damaged"),
        (bytes(range(256)) * 4, "not text"),
        ("слово,оценка\nрадость,8\nгоре,1\n".encode("cp1251"), "encoding="),
        ((HEADER + "joy,1,2\n").encode("utf-16-le"), "encoding="),
        (HEADER + "w" * 10_001 + ",1,2\n", "line 2.*limit is 10,000"),
        ("word" + ",v" * 20_000 + "\na" + ",1" * 20_000, "limit is 16,384"),
        (gzip.compress(b"a" * (21 << 20), 1), "line or text of over 16 MB"),
    ],
    ids=lambda value: ascii(value[:24]) if isinstance(value, str) else "bytes",
)
def test_refusals_name_the_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_options(read):
    text = "pl,en,valence,arousal\nżal,grief,1.5,x\nsłońce,sun,8,3\n"
    frame = read(text.encode("cp1250"), columns="Valence", encoding="cp1250")
    assert_ratings(frame, ["żal", "słońce"], {"valence": [1.5, 8]})
    assert list(read(text, columns=["valence"], word_column="en").index) == ["grief", "sun"]
    assert list(read("żal,grief,1\nsłońce,sun,8\n", word_column="2").index) == ["grief", "sun"]
    with pytest.raises(InputError, match=r"no column 'valance'.*'valence'"):
        read(HEADER + ROWS, columns=["valance"])
    with pytest.raises(InputError, match="not an encoding"):
        read(text, encoding="klingon")


def test_paths_that_are_no_table(tmp_path):
    with pytest.raises(InputError, match="No such file"):
        read_ratings(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="directory"):
        read_ratings(tmp_path)
    with pytest.raises(InputError, match=r"neither a file nor.*'warriner'"):
        read_ratings("wariner")
