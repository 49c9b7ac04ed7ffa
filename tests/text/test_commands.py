import gzip
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from affectcore.io import decoding

TEXTS = "id,group,valence,text\n007,a,1.50,good dog\n1e3,b,,not good\nNA,a,x,\n4,b,2,=bad \n"


@pytest.fixture(autouse=True)
def files(norms, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    norms[["valence"]].rename_axis("word").to_csv("norms.csv")
    Path("texts.csv").write_text(TEXTS)


def test_columns_are_carried_through_unchanged(command):
    result = command("score", "norms.csv", "texts.csv", "--negation")
    assert result.stdout.splitlines() == [
        "id,group,valence,text,valence_score,tokens,matched,coverage",
        "007,a,1.50,good dog,7.5,2,2,1",
        "1e3,b,,not good,2,2,1,0.5",
        "NA,a,x,,,0,0,0",
        "4,b,2,'=bad ,2,1,1,1",
    ]
    assert "Scored 3 of 4 texts; 4 of 5 tokens" in result.stderr


def test_lines_from_a_pipe():
    arguments = [sys.executable, "-m", "affectcore", "score", "norms.csv", "-"]
    result = subprocess.run(arguments, input=b"good\n\nbad", capture_output=True, check=True)
    assert (
        result.stdout == b"line,valence,tokens,matched,coverage\n1,8,1,1,1\n2,,0,0,0\n3,2,1,1,1\n"
    )


def test_a_file_with_one_line_of_100_megabytes(command):
    Path("long.txt").write_text("good bad dog fine,  " * 5_000_000)
    assert command("score", "norms.csv", "long.txt").stdout.endswith(
        "1,5.625,20000000,20000000,1\n"
    )


@pytest.mark.parametrize("name", ["ragged.csv", "cut.txt.gz"])
def test_a_failure_midway_leaves_the_output_as_it_was(command, monkeypatch, name):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 1 << 16)
    Path("ragged.csv").write_text("id,text\n" + "1,good\n" * 20_000 + "2,well, no\n")
    Path("cut.txt.gz").write_bytes(gzip.compress((b"good " * 20 + b"\n") * 30_000)[:-20])
    Path("out.csv").write_text("earlier")
    before = sorted(Path().iterdir())
    result = command("score", "norms.csv", name, "-o", "out.csv")
    assert (result.returncode, Path("out.csv").read_text()) == (1, "earlier")
    assert "line 20002" in result.stderr or "truncated" in result.stderr
    assert sorted(Path().iterdir()) == before


@pytest.mark.parametrize(("texts", "output"), [("texts.csv", "norms.csv"), ("in", "in/a.txt")])
def test_an_input_is_never_overwritten(command, texts, output):
    Path("in").mkdir()
    Path("in/a.txt").write_text("good")
    assert "also an input" in command("score", "norms.csv", texts, "-o", output).stderr


def test_compare_groups_in_a_column(command, monkeypatch):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 30)
    options = "--by", "group", "--groups", "b,a", "-o", "words.csv", "--plot", "words.svg"
    assert "b minus a: -2.500" in command("compare", "norms.csv", "texts.csv", *options).stdout
    assert pd.read_csv("words.csv")["contribution"].sum() == pytest.approx(-2.5)
    assert "<svg" in Path("words.svg").read_text()


def test_long_file_names_are_cut_to_what_differs(command):
    Path("survey-2020-before.txt").write_text("good\n")
    Path("survey-2020-after.txt").write_text("bad\n")
    result = command("compare", "norms.csv", "survey-2020-before.txt", "survey-2020-after.txt")
    assert "before minus after" in result.stdout


def test_groups_may_be_named_by_their_column_number(command):
    Path("bare.csv").write_text("1,a good dog here\n0,a bad dog there\n" * 3)
    assert "1 minus 0: +" in command("compare", "norms.csv", "bare.csv", "--by", "1").stdout


def test_compare_two_files(command):
    Path("glad.txt").write_text("good\ndog\n")
    assert (
        "glad.txt minus texts.csv: +1.667"
        in command("compare", "norms.csv", "glad.txt", "texts.csv").stdout
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ((), "second set of texts"),
        (("--by", "id"), "texts of 'NA' has a known word"),
        (("--by", "group", "--groups", "a,c"), "only 'a', 'b'"),
        (("--by", "group", "--plot", "words.bmp"), ".png"),
    ],
)
def test_compare_refuses(command, options, message):
    result = command("compare", "norms.csv", "texts.csv", *options)
    assert result.returncode == 1
    assert message in result.stderr


def test_breakdown(command):
    result = command(
        "breakdown", "norms.csv", "pas good dog", "--negators", "pas", "--neutral", 4, 7.5
    )
    assert result.stdout == "word,negated,value,count,contribution\ngood,true,2,1,-3\n"


def test_scoring_imports_no_library_that_is_slow_to_load():
    arguments = ["-X", "importtime", "-m", "affectcore", "score", "norms.csv", "texts.csv"]
    result = subprocess.run(
        [sys.executable, *arguments], capture_output=True, text=True, check=True
    )
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "pandas" in imported
    assert not imported & {"sklearn", "matplotlib", "onnxruntime", "scipy.stats"}
