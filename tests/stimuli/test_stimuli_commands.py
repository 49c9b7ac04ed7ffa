"""Tables as files, the two commands and the plot."""

import inspect
from io import StringIO

import numpy as np
import pandas as pd
import pytest

import affectcore as ac
from affectcore.cli import stimuli as commands
from affectcore.report.stimuli import plot_stimuli
from affectcore.stimuli.lists import split_lists
from affectcore.stimuli.selection import select

OUTER = {"valence": [(1, 3.5), (6.5, 9)]}


@pytest.fixture
def table(tmp_path, monkeypatch):
    random = np.random.default_rng(0)
    columns = {
        "valence": random.uniform(1, 9, 400).round(2),
        "length": random.integers(3, 10, 400),
        "zipf": random.normal(4, 0.8, 400).round(2),
        "pos": random.choice(["noun", "verb"], 400),
    }
    words = pd.Index(["null", "TRUE", *(f"wé{row}" for row in range(398))], name="word")
    monkeypatch.chdir(tmp_path)
    frame = pd.DataFrame(columns, words)
    frame.to_csv("norms.csv")
    return frame


@pytest.mark.parametrize(
    "save",
    [
        lambda table, path: table.to_csv(path),
        lambda table, path: table.to_csv(path, sep=";", decimal=",", encoding="utf-8-sig"),
        lambda table, path: table.to_csv(path, sep="\t", encoding="utf-16", lineterminator="\r\n"),
        lambda table, path: table.reset_index().to_excel(path, index=False, engine="openpyxl"),
        lambda table, path: table.reset_index().to_parquet(path),
    ],
)
def test_a_file_gives_what_its_frame_gives(table, tmp_path, save):
    with (tmp_path / "saved.table").open("wb") as file:
        save(table, file)
    expected = select(table, OUTER, ["zipf", "pos"], 10).items
    for source in (tmp_path / "saved.table", table.reset_index()):
        items = select(source, OUTER, ["zipf", "pos"], 10).items
        pd.testing.assert_frame_equal(items, expected, check_dtype=False, check_index_type=False)


def test_a_stray_cell_matters_only_in_a_column_that_is_used(table):
    stray = table.astype({"zipf": object}).assign(code="007")
    stray.loc["wé5", "zipf"] = "4..2"
    stray.to_csv("stray.csv")
    with pytest.raises(ac.InputError, match=r"line 9, column 'zipf'"):
        select("stray.csv", OUTER)
    with pytest.raises(ac.InputError, match=r"'4..2', for 'wé5'"):
        select(stray, OUTER)
    items = split_lists("stray.csv", 2, ["valence"]).items
    assert items.loc["wé5", ["zipf", "code"]].tolist() == ["4..2", "007"]


@pytest.mark.filterwarnings("ignore:.*summarise the table")
def test_units_totals_and_capitals_change_nothing(table, tmp_path):
    head, first, *rows = (tmp_path / "norms.csv").read_text(encoding="utf-8").splitlines()
    first = first.replace("noun", "Noun").replace("verb", "VERB")
    means = ",".join(f"{mean:.2f}" for mean in table.mean(numeric_only=True))
    lines = [head, ",,,,(tag)", first, *rows, f"Mean,{means},"]
    (tmp_path / "typed.csv").write_text("\n".join(lines), encoding="utf-8")
    clean, typed = split_lists("norms.csv"), split_lists("typed.csv")
    assert typed.items["list"].equals(clean.items["list"])
    assert typed.summary.equals(clean.summary)


def test_a_table_needs_no_words(table):
    table.to_csv("pictures.csv", index=False)
    assert list(split_lists("pictures.csv").items.columns) == ["list", *table.columns]
    assert "80 items" in select("pictures.csv", OUTER).methods


def test_select_writes_what_the_function_returns(table, command, tmp_path):
    wanted, *unwanted = table.query("valence < 3").index[:20]
    (tmp_path / "used.txt").write_text("\n".join(unwanted), encoding="utf-8")
    line = f"""select norms.csv --cells valence=bad:1-3.5,good:6.5.. --cells pos=noun,verb -n 10
        --tolerance length=1,zipf=0.5 --include {wanted} --exclude used.txt --seed 2 -o out.csv
        --plot p.svg --summary s.csv --gaps g.csv --methods m.txt"""
    result = command(*line.split())
    assert (result.returncode, result.stdout) == (0, ""), result.stderr
    cells = {"valence": {"bad": (1, 3.5), "good": (6.5, None)}, "pos": ["noun", "verb"]}
    options = {"tolerance": {"length": 1, "zipf": 0.5}, "exclude": "used.txt", "include": [wanted]}
    chosen = select(table, cells, n=10, seed=2, **options)
    written = pd.read_csv("out.csv", index_col=0, keep_default_na=False)
    pd.testing.assert_frame_equal(written, chosen.items, check_dtype=False)
    np.testing.assert_allclose(
        pd.read_csv("s.csv")["zipf_sd"], chosen.summary["zipf_sd"], atol=1e-4
    )
    np.testing.assert_allclose(pd.read_csv("g.csv")["gap"], chosen.gaps["gap"], atol=1e-4)
    assert (tmp_path / "m.txt").read_text() == chosen.methods + "\n"
    assert str(chosen) in result.stderr
    assert "<svg" in (tmp_path / "p.svg").read_text()


def test_split_lists_writes_every_row(table, command):
    result = command("split-lists", "norms.csv", "-k", 4, "--match", "zipf", "--match", "pos")
    written = pd.read_csv(StringIO(result.stdout), keep_default_na=False)
    assert written["word"].tolist() == table.index.tolist()
    assert written["list"].tolist() == split_lists(table, 4, ["zipf", "pos"]).items["list"].tolist()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "Give the design"),
        ("--cells valence", "--cells valence=1-3.5,6.5-9"),
        ("--cells valence=1:3,7:9", "Write a range as in 1-3.5"),
        ("--cells valence=1-3,7-9,pos=noun", "its own --cells"),
        ("--cells valence=1-3,7-9 --tolerance length", "length=1,zipf=0.4"),
        ("--cells valence=1-3,7-9 -n many", "whole number or 'all'"),
        ("--cells valence=1-3,7-9 --exclude absent.txt", "absent.txt"),
        ("--cells valence=1-3,7-9 --summary norms.csv", "also an input"),
    ],
)
@pytest.mark.usefixtures("table")
def test_mistakes_get_one_message(command, arguments, message):
    result = command("select", "norms.csv", *arguments.split())
    assert (result.returncode, result.stdout) == (1, "")
    assert message in result.stderr


@pytest.mark.parametrize("function", [select, split_lists])
def test_options_have_the_same_names_as_in_python(function):
    options = set(inspect.signature(getattr(commands, function.__name__)).parameters)
    files = {"output", "summary", "gaps", "plot", "methods"}
    assert options - files == set(inspect.signature(function).parameters)


def test_the_plot_shows_every_item_and_keeps_names_as_text(table):
    cells = {"valence": {r"$\bad$ <b>": (1, 3.5), "good": (6.5, 9)}}
    chosen = select(table, cells, ["zipf", "pos"], 10)
    figure = plot_stimuli(chosen)
    figure.draw_without_rendering()
    valence, zipf, pos = figure.axes
    assert sorted(zipf.collections[0].get_offsets()[:, 0]) == sorted(chosen.items["zipf"])
    assert valence.get_yticklabels()[1].get_text() == "good"
    assert sum(bar.get_width() for bar in pos.patches) == pytest.approx(200)
    assert "<b>" not in chosen._repr_html_()
    spread = plot_stimuli(select(table, spread="valence", match=["zipf", "pos"], n=30))
    assert spread.axes[1].get_title("left") == "zipf (r = 0.00)"
