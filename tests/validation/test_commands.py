from io import StringIO

import pandas as pd
import pytest

from affectcore import cross_validate, validate


@pytest.fixture(autouse=True)
def files(estimates, human, vectors, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    human.to_csv("human.csv")
    estimates.add_prefix("llm_").to_csv("llm.csv")
    pd.DataFrame(vectors.matrix, vectors.words).to_csv("vectors.txt", sep=" ", header=False)


def test_validate_prints_a_verdict_and_writes_a_table_and_a_report(
    command, estimates, human, tmp_path
):
    arguments = [
        "validate",
        "llm.csv",
        "--against",
        "human.csv",
        "--columns",
        "llm_valence=valence",
    ]
    result = command(*arguments, "-o", "scores.csv", "--report", "report.html")
    expected = validate(estimates.valence, human)
    assert result.returncode == 0
    assert "follow the ratings closely" in result.stdout
    assert pd.read_csv("scores.csv").r[0] == pytest.approx(expected.scores.r["valence"], abs=1e-3)
    assert "llm.csv" in (tmp_path / "report.html").read_text(encoding="utf-8")

    table = pd.read_csv(StringIO(command(*arguments, "--table", "contamination").stdout))
    assert table.variable.tolist() == expected.contamination.loc["valence"].index.tolist()


def test_validate_takes_extends_table_alone(command):
    command(
        "extend",
        "human.csv",
        "--vectors",
        "vectors.txt",
        "--method",
        "ols",
        "--all",
        "-o",
        "norms.csv",
    )
    assert "The 90% intervals hold" in command("validate", "norms.csv").stdout


def test_evaluate_gives_the_functions_scores(command, human, vectors):
    arguments = [
        "evaluate",
        "human.csv",
        "--vectors",
        "vectors.txt",
        "--methods",
        "ols,knn",
        "--folds",
        4,
    ]
    result = command(
        *arguments, "--sizes", "50,100", "--columns", "valence, arousal", "-o", "scores.tsv"
    )
    expected = cross_validate(human, vectors, ["ols", "knn"], folds=4).scores
    assert "Learning curve" in result.stdout
    assert pd.read_csv("scores.tsv", sep="\t").r.tolist() == pytest.approx(
        expected.r.tolist(), abs=1e-3
    )
    header = command(*arguments, "--columns", "valence", "--table", "predictions").stdout.split()[0]
    assert header == "word,valence_human,valence_ols,valence_knn"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("validate llm.csv --against human.csv", "No norm has the same name"),
        ("validate llm.csv", "--against"),
        ("validate llm.csv --against human.csv --report human.csv", "also an input"),
        ("validate human.csv --against human.csv --table coverage", "no table 'coverage' here"),
        ("evaluate human.csv --vectors vectors.txt --table score", "Choose from scores"),
        ("evaluate human.csv --vectors vectors.txt --methods lasso", "no method 'lasso'"),
        ("evaluate human.csv --vectors vectors.txt --sizes few", "numbers of words"),
    ],
)
def test_bad_input_gets_one_message_and_changes_no_file(command, tmp_path, arguments, cause):
    (tmp_path / "out.csv").write_text("earlier")
    result = command(*arguments.split(), "-o", "out.csv")
    assert (result.returncode, result.stdout) == (1, "")
    assert cause in result.stderr
    assert (tmp_path / "out.csv").read_text() == "earlier"
