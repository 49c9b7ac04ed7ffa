import io
import subprocess
import sys

import pandas as pd
import pytest

import affectcore as ac

QUICK = ("--vectors", "vectors.bin", "--method", "stepwise")


@pytest.fixture(autouse=True)
def files(invented, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    invented[0][:200].to_csv("ratings.csv")
    invented[1].save("vectors.bin")
    (tmp_path / "words.txt").write_text("the\nqqq\n=1+1\n")


def test_extend_then_predict(command, invented):
    fitted = command("extend", "ratings.csv", *QUICK, "--all", "-o", "a.csv", "--save-model", "m")
    assert (fitted.returncode, fitted.stdout) == (0, "")
    assert "Matched 200 of 200 rated words" in fitted.stderr
    assert "held-out r" in fitted.stderr
    table = ac.read_ratings("a.csv")
    expected = ac.extend("ratings.csv", invented[1], invented[1].words, method="stepwise")
    pd.testing.assert_frame_equal(table, expected, atol=1e-4, check_index_type=False)

    assert command("predict", "m", "--all", "-o", "b.csv").returncode == 0
    assert ac.read_ratings("b.csv").equals(table)


def test_a_word_list_keeps_its_rows_on_standard_output(command):
    result = command("extend", "ratings.csv", "--vectors", "vectors.bin", "--words", "words.txt")
    assert pd.read_csv(io.StringIO(result.stdout))["valence"].notna().tolist() == [1, 0, 0]
    assert result.stderr.count("have no vector") == 1
    assert "Fitted gp" in result.stderr


def test_the_report_is_written(command, tmp_path):
    assert (
        command("extend", "ratings.csv", *QUICK, "--top", 5, "--report", "r.html").returncode == 0
    )
    page = (tmp_path / "r.html").read_text()
    assert "The words estimated were the 5 most frequent" in page
    assert "right by construction" in page
    assert "match-spread" not in page


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["ratings.csv", "--vectors", "cut.bin"], "truncated"),
        (["absent.csv", *QUICK], "absent.csv"),
        (["ratings.csv", *QUICK, "--all", "--top", "5"], "Choose one"),
        (["ratings.csv", *QUICK, "--columns", "size"], "size"),
        (["ratings.csv", *QUICK, "--language", "german"], "not a language code"),
        (["ratings.csv", "--vectors", "spelling", "--all"], "no vocabulary"),
        (["ratings.csv", *QUICK, "--save-model", "vectors.bin"], "also an input"),
        (["ratings.csv", *QUICK, "--report", "absent/r.html"], "Cannot write"),
        (["out.csv", *QUICK], "also an input"),
    ],
)
def test_bad_input_is_one_message_and_leaves_the_output(command, tmp_path, arguments, message):
    (tmp_path / "cut.bin").write_bytes((tmp_path / "vectors.bin").read_bytes()[:-9])
    (tmp_path / "out.csv").write_text("precious")
    result = command("extend", *arguments, "-o", "out.csv")
    assert result.returncode == 1
    [line] = result.stderr.splitlines()
    assert message in line
    assert (tmp_path / "out.csv").read_text() == "precious"


def test_suggest_audit_and_explain(command, invented):
    suggested = command("suggest", "ratings.csv", "-n", 7, "--vectors", "vectors.bin", "--top", 300)
    assert len(suggested.stdout.splitlines()) == 8
    audited = command("audit", "ratings.csv", *QUICK)
    assert audited.stdout.startswith("word,norm,human,estimate,low,high,surprise\n")
    assert len(audited.stdout.splitlines()) == 9
    ac.fit("ratings.csv", "vectors.bin", folds=2).save("m")
    explained = command("explain", "m", invented[0].index[900], "-n", 3)
    assert "valence_weight" in explained.stdout
    assert len(explained.stdout.splitlines()) == 4


@pytest.mark.parametrize("module", ["affectcore", "affectcore.cli"])
def test_starting_loads_nothing_heavy(module):
    code = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "pandas", "sklearn", "matplotlib"} & set(loaded)


def test_columns_are_chosen_and_ordered(command):
    result = command("extend", "ratings.csv", *QUICK, "--top", 1, "--columns", "arousal, valence")
    assert result.stdout.split(",")[1:6:4] == ["arousal", "valence"]


def test_the_version_is_printed(command):
    assert command("--version").stdout == f"affectcore {ac.__version__}\n"


@pytest.mark.parametrize("method", ["gp", "ridge", "kmeans", "sncut"])
def test_predicting_does_not_import_scikit_learn(method):
    ac.fit("ratings.csv", "vectors.bin", method=method, folds=2, columns="valence").save("m")
    code = "import sys, affectcore as ac; ac.load_model('m').predict(['the']); print(*sys.modules)"
    assert "sklearn" not in subprocess.check_output([sys.executable, "-c", code], text=True).split()
