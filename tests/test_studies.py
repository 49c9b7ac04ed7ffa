"""The manual's worked studies, run from their pages.

The default encoders are too slow for every run and need the Hub, so a vector file stands in for
them, and a sample for the Glasgow Norms. With AFFECTCORE_TEST_STUDIES=1 the commands run
exactly as written, and must print what the pages show.
"""

import os
import re
import shlex
import shutil
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import affectcore as ac
from affectcore.words.frequencies import frequent_words

AS_WRITTEN = os.environ.get("AFFECTCORE_TEST_STUDIES") == "1"
DOCS = Path(__file__).parents[1] / "docs"
USERS_CACHE = os.environ.get("AFFECTCORE_CACHE")
NORMS = ["valence", "arousal", "concreteness"]

pytestmark = pytest.mark.filterwarnings("always::affectcore.Notice")


def read(name):
    return pd.read_csv(name, index_col=0, keep_default_na=False, na_values=[""])


@pytest.fixture(scope="module")
def stand_ins(tmp_path_factory):
    """Vectors that hold a Glasgow word's ratings with noise, and a sample of those ratings."""
    folder, rng = tmp_path_factory.mktemp("stand-ins"), np.random.default_rng(0)
    if not AS_WRITTEN:
        glasgow = ac.read_ratings("glasgow", columns=NORMS)
        glasgow.sample(400, random_state=0).to_csv(folder / "sample.csv")
        others = [*frequent_words("en", 20_000), *frequent_words("de", 15_000), "glum"]
        words = pd.Index([*glasgow.index, *others]).unique()
        # Any other word is like some rated one.
        rows = np.r_[: len(glasgow), rng.integers(len(glasgow), size=len(words) - len(glasgow))]
        matrix = np.c_[glasgow.to_numpy()[rows] - 5, np.full(len(rows), 6)]
        ac.Vectors(words, matrix + rng.normal(0, 0.3, matrix.shape)).save(folder / "vectors.bin")
    return folder


def shortened(arguments, stand_ins):
    """The arguments of a command that runs without an encoder."""
    name, *rest = arguments
    sample = str(stand_ins / "sample.csv")
    if name == "lookup":
        rest += ["--norms", sample]
    if name == "extend":
        rest = [sample if argument == "glasgow" else argument for argument in rest]
    if name == "suggest":
        rest += ["--top", "1000"]
    if name in ("lookup", "extend", "audit", "suggest"):
        rest += ["--vectors", str(stand_ins / "vectors.bin")]
    return [name, *rest]


@pytest.fixture
def follow(command, stand_ins, tmp_path, monkeypatch):
    """Runs a page's commands in an empty folder, and gives all that they printed."""
    monkeypatch.chdir(tmp_path)
    for name in ("survey.csv", "days.csv"):
        shutil.copy(DOCS / name, name)
    # The pages show what `lookup` prints in a terminal.
    terminal = SimpleNamespace(stdout=SimpleNamespace(isatty=lambda: True))
    monkeypatch.setattr("affectcore.cli.lookup.sys", terminal)
    if AS_WRITTEN:  # The user's own cache spares encoding every word again.
        monkeypatch.delenv("AFFECTCORE_CACHE")
        if USERS_CACHE:
            monkeypatch.setenv("AFFECTCORE_CACHE", USERS_CACHE)

    def run(page, check=AS_WRITTEN):
        printed = ""
        text = (DOCS / page).read_text("utf-8").replace("\\\n", " ")
        for kind, block in re.findall(r"^```(\w+)\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
            for line in block.splitlines() if kind == "sh" else ():
                arguments = shlex.split(line)[1:]
                result = command(*(arguments if AS_WRITTEN else shortened(arguments, stand_ins)))
                assert result.returncode == 0, f"{line}\n{result.stderr}"
                printed += result.stdout + result.stderr
            if kind == "text" and check:
                assert " ".join(block.split()) in " ".join(printed.split()), printed
            if kind == "csv" and check:
                written = "".join(path.read_text("utf-8") for path in Path().glob("*.csv"))
                assert set(block.splitlines()) <= set(written.splitlines())
            if kind == "py" and AS_WRITTEN:
                exec(compile(block, page, "exec"), {})
        for picture in re.findall(r"--plot (\S+)", text):
            assert Path(picture).read_bytes().startswith(b"\x89PNG")
        return printed

    return run


def test_a_survey_becomes_extended_norms(follow):
    printed = follow("tutorial.md")
    assert re.findall(r"^  (R_\d+) ", printed, re.MULTILINE) == ["R_07", "R_18", "R_29"]
    assert "valence: split-half reliability .964" in printed

    means, norms = read("means.csv"), read("norms.csv")
    assert means["valence"].corr(ac.read_ratings("glasgow")["valence"]) > 0.97
    rated = norms.loc[means.index]
    np.testing.assert_allclose(rated["valence_human"], means["valence"])
    assert rated["valence"].corr(rated["valence_human"]) > 0.9
    is_inside = rated["valence_human"].between(rated["valence_low"], rated["valence_high"])
    assert 0.87 < is_inside.mean() < 0.94
    assert norms["valence"].count() > (30_000 if AS_WRITTEN else 9000)
    assert "closely for valence" in Path("report.html").read_text("utf-8")
    assert len(read("next.csv").index.difference(means.index)) == 100


def test_stimuli_in_english_and_german(follow):
    follow("study-stimuli.md")
    for words, table in (("stimuli.csv", "table.xlsx"), ("reize.csv", "tabelle.xlsx")):
        chosen = read(words)
        assert chosen["cell"].value_counts().tolist() == [20] * 6
        assert set(chosen["pos"]) == {"noun"}
        means = chosen.groupby("cell", sort=False)[[*NORMS, "zipf", "length"]].mean()
        np.testing.assert_allclose(pd.read_excel(table)["length_mean"][:6], means["length"])
        assert np.ptp(means[["length", "concreteness"]].to_numpy(), axis=0).max() < 0.11
        valence, zipf = (means[name].to_numpy().reshape(3, 2) for name in ("valence", "zipf"))
        assert np.ptp(valence, axis=1).max() < 0.1 < 1.5 < np.diff(valence, axis=0).min()
        assert np.ptp(zipf, axis=0).max() < 0.05 < 0.5 < np.diff(zipf, axis=1).min()
    assert all(word.istitle() for word in read("reize.csv").index)
    assert set(read("nomen.csv")["source"]) == {"estimated"}


def test_a_book_and_three_groups_of_texts(follow, request):
    try:
        is_alice = bool(
            shutil.copy(request.getfixturevalue("public_data") / "corpora/alice.txt", ".")
        )
    except pytest.skip.Exception:
        is_alice = False
        days = pd.read_csv("days.csv").groupby("day")["text"].agg(" ".join)
        Path("alice.txt").write_text("\n\n".join(days[["worst", "best"]]))
    printed = follow("study-texts.md", check=AS_WRITTEN and is_alice)

    arc = read("arc.csv")
    if not is_alice:
        assert arc["valence"][:0.4].mean() < arc["valence"][0.6:].mean() - 0.5
    elif AS_WRITTEN:
        assert 0.5 < arc["valence"].idxmax() < 0.6 < arc["arousal"].idxmax() < 0.7
    else:
        assert (len(arc), arc["end"].max() > 26_000) == (182, True)
    means = read("scores.csv").groupby("day")["valence"].mean()
    assert means["best"] > means["ordinary"] > means["worst"]
    assert float(re.search(r"best minus worst: (\S+)", printed)[1]) == pytest.approx(
        means["best"] - means["worst"], abs=0.001
    )
