import csv
import io
import random
import sys
from itertools import repeat
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest

from affectcore import InputError, read_ratings
from affectcore.io import check_table_path, write_table, writing
from affectcore.ratings import read_words

SUFFIXES = ["csv", "tsv", "txt", "csv.gz", "xlsx", "parquet"]
FORMULAS = ["=1+1", "-ish", "+cmd", "@sum", "\t=1", "\r=1", "＝1", "-", "-1+1"]
AWKWARD = [
    *FORMULAS,
    *["word", "null", "NA", "TRUE", "nan", "007", "1e5", "-5", "'", "''", "'=1", "'tis", "#N/A"],
    *['"', '"a"', 'a"b', "a,b", "a;b", "a|b", "a\tb", "a\nb", " ", " a", "a ", "' a'", "\xa0"],
    *["a\xa0b", "喜び", "😀", "<r>x</r>", "<b>", "_x0041_", "\x01", "http://a.b", "{=1}", "total"],
]


def frame_of(words):
    values = np.arange(len(words), dtype=np.float32) / 8 + np.float32(0.1)
    return pd.DataFrame({"=v": values.round(4)}, pd.Index(words, name="word"))


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("count", [0, 600])
def test_every_word_comes_back_exactly(tmp_path, suffix, count):
    draw = random.Random(0)
    drawn = ["".join(draw.choices("'\"=- ,;\t\xa0a1", k=draw.randint(1, 5))) for _ in range(count)]
    words = list(dict.fromkeys(drawn + AWKWARD))
    frame, path = frame_of(words), tmp_path / f"out.{suffix}"
    write_table([frame[:7], frame[7:7], frame[7:]], path)
    back = read_ratings(path)
    assert list(back.index) == read_words(path) == words
    np.testing.assert_array_equal(back["=v"].to_numpy(np.float32), frame["=v"])


def test_no_csv_cell_is_a_formula(tmp_path):
    write_table(frame_of(FORMULAS).assign(text=FORMULAS), tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(newline="", encoding="utf-8") as file:
        header, *rows = csv.reader(file)
    assert header == ["word", "'=v", "text"]
    assert [(word[0], text[0]) for word, _, text in rows] == [("'", "'")] * len(FORMULAS)


def test_xlsx_stores_text_as_text_and_numbers_as_they_print(tmp_path):
    write_table(frame_of(["=1+1", "-ish", "007"]).assign(id=2**60), tmp_path / "out.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert [cell.value for cell in sheet["A"]] == ["word", "=1+1", "-ish", "007"]
    assert {cell.data_type for cell in (*sheet["A"], sheet["B1"])} == {"s"}
    assert (sheet["B2"].value, sheet["C2"].value) == (0.1, str(2**60))


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("size", [1e-3, 9, 700, 1e5, 1e12])
@pytest.mark.parametrize("decimals", [0, 4, 7, 10, 12])
def test_numbers_take_their_shortest_exact_form(tmp_path, dtype, size, decimals):
    values = np.random.default_rng(0).uniform(-size, size, 9000).round(decimals).astype(dtype)
    values[::7] = np.nan
    write_table(pd.DataFrame({"row": range(len(values)), "v": values}), tmp_path / "out.csv")
    rows = [line.split(",") for line in (tmp_path / "out.csv").read_text().splitlines()[1:]]
    assert [int(row) for row, _ in rows] == list(range(len(values)))
    assert [float(cell) if cell else None for _, cell in rows] == [
        None if np.isnan(value) else float(str(value)) for value in values
    ]


def test_standard_output_and_other_kinds_of_column(capfd, monkeypatch):
    frame = pd.DataFrame(
        {
            "text": ["Need a hug ", None],
            "n": pd.array([-3, None], "Int64"),
            "x": [np.inf, -0.5],
            "mixed": ["a", 1],
            "tags": [["é", "b"], None],
            "group": pd.Categorical(["=g", "h"]),
            "seen": [True, False],
        }
    )
    expected = (
        "text,n,x,mixed,tags,group,seen\n"
        'Need a hug ,-3,inf,a,"[""é"", ""b""]",\'=g,true\n,,-0.5,1,,h,false\n'
    )
    write_table(frame, None)
    assert capfd.readouterr().out == expected
    monkeypatch.setattr(sys, "stdout", io.StringIO())
    write_table(frame, None)
    assert sys.stdout.getvalue() == expected


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
def test_a_failure_midway_leaves_the_old_file(tmp_path, suffix):
    def frames():
        yield frame_of(["joy"])
        raise InputError("cut short")

    (path := tmp_path / f"out.{suffix}").write_text("old")
    with pytest.raises(InputError, match="cut short"):
        write_table(frames(), path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no device that is always full")
@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
def test_a_full_disk_is_the_error_that_is_raised(tmp_path, suffix):
    (path := tmp_path / f"out.{suffix}").symlink_to("/dev/full")
    with pytest.raises(OSError, match="No space left"):
        write_table(frame_of(["joy"]), path)


def test_parquet_columns_may_start_empty(tmp_path):
    first = pd.DataFrame({"note": [None], "v": [np.nan]})
    write_table([first, pd.DataFrame({"note": ["a"], "v": [1.0]})], tmp_path / "out.parquet")
    back = pd.read_parquet(tmp_path / "out.parquet")
    assert back.isna().to_numpy().tolist() == [[True, True], [False, False]]


def test_what_cannot_be_written_is_refused(tmp_path, monkeypatch):
    with pytest.raises(InputError, match=r"\.csv.*\.parquet"):
        check_table_path("out.docx")
    check_table_path("OUT.CSV", rows=3_000_000)
    with pytest.raises(InputError, match="1,048,575 rows"):
        check_table_path("out.xlsx", rows=3_000_000)
    with pytest.raises(InputError, match="32,767 characters"):
        write_table(frame_of(["a" * 40_000]), tmp_path / "out.xlsx")
    monkeypatch.setitem(writing.XLSX_LIMITS, "rows", 3)
    with pytest.raises(InputError, match="3 rows"):
        write_table(repeat(frame_of(["a", "b"])), tmp_path / "out.xlsx")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("threads", ["1", "3"])
def test_every_short_number_is_spelled_exactly_and_in_order(tmp_path, monkeypatch, threads):
    monkeypatch.setenv("AFFECTCORE_THREADS", threads)
    values = np.concatenate([np.arange(-30_000, 90_000), [10_239_999, -10_239_999]]) / 1e4
    write_table(pd.DataFrame({"x": values}), tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_text().split()[1:] == [f"{x:.10g}" for x in values]


def test_signed_numbers_in_text_pass_through_unchanged(capfd):
    cells = ["-.5", "-1e-3", "+2", "-5.", "-12%"]
    write_table(pa.table({"z": cells}), None)
    assert capfd.readouterr().out.split() == ["z", *cells]
