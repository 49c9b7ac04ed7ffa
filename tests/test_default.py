"""The README's first command, on the real default encoder."""

import re
import shlex
from pathlib import Path

import pandas as pd
import pytest

import affectcore as ac

README = Path(__file__).parents[1] / "README.md"
FLOORS = {"valence": 0.91, "arousal": 0.80, "concreteness": 0.92}


def test_the_readme_command_gives_accurate_norms(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    arguments = re.search(r"&& affectcore (extend .*)", README.read_text())[1]
    result = command(*shlex.split(arguments))
    if "Go online once" in result.stderr:
        pytest.skip("huggingface.co cannot be reached")
    assert result.returncode == 0, result.stderr

    norms = pd.read_csv("norms.csv", index_col="word", keep_default_na=False, na_values=[""])
    assert len(norms) > 30_000
    assert norms["valence_human"].count() == len(ac.read_ratings("glasgow"))
    for norm, floor in FLOORS.items():
        # A rated word's estimate is held out, so a near-perfect r would be a leak.
        assert floor < norms[norm].corr(norms[f"{norm}_human"]) < 0.96
    assert norms.loc["harmless", "valence"] > 5 > norms.loc["gloomy", "valence"]
    assert "all-mpnet-base-v2" in Path("report.html").read_text()
