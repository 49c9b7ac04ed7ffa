"""The R page's examples run, and its reader gives back every word as it was."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from affectcore.io import write_table

pytestmark = pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")

DOCS = Path(__file__).parents[1] / "docs"
PAGE = (DOCS / "r.md").read_text("utf-8")
BLOCKS = re.findall(r"^```r\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE)
FUNCTIONS = "".join(block for block in BLOCKS if "<- function" in block)
WORDS = [
    "NA",
    "null",
    "TRUE",
    "NaN",
    "007",
    "-ish",
    "=1+1",
    "@a",
    "'tis",
    "'-x",
    "-1",
    "Größe",
    'a,"b',
]


@pytest.fixture
def run_r(tmp_path):
    def run(code):
        (tmp_path / "script.R").write_text(FUNCTIONS + code, "utf-8")
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        env = os.environ | {"PATH": path, "LC_ALL": "C.UTF-8"}
        result = subprocess.run(
            ["Rscript", "script.R"], cwd=tmp_path, env=env, capture_output=True, encoding="utf-8"
        )
        assert result.returncode == 0, result.stderr
        return result.stdout

    return run


def test_the_examples_print_what_the_page_shows(run_r, tmp_path):
    shutil.copy(DOCS / "survey.csv", tmp_path)
    printed = run_r("".join(b for b in BLOCKS if "::" not in b and "<- function" not in b))
    assert printed == "".join(re.findall(r"^```text\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE))


def test_a_failed_command_stops_the_script(run_r):
    assert "failed" in run_r('cat(try(affectcore("aggregate", "no such file.csv")))')


@pytest.mark.parametrize("words", [WORDS, ["TRUE", "FALSE"], ["007", "1e3"]])
def test_the_reader_keeps_every_word(run_r, tmp_path, words):
    values = [None, *[-0.5] * (len(words) - 1)]
    write_table(pd.DataFrame({"valence": values}, pd.Index(words, name="word")), tmp_path / "t.csv")
    printed = run_r("""
        table <- read_affectcore("t.csv")
        stopifnot(!anyNA(table$word), is.na(table$valence[1]), table$valence[-1] == -0.5)
        writeLines(table$word)
    """)
    assert printed.splitlines() == words


def test_the_parquet_example(run_r):
    if run_r('cat(requireNamespace("nanoparquet", quietly = TRUE))') != "TRUE":
        pytest.skip("R has no nanoparquet")
    (block,) = (block for block in BLOCKS if "nanoparquet::" in block)
    run_r(f'{block}stopifnot(words$word == c("dog", "sad"), words$valence[1] == 7.067)')
