"""The manual's examples run, its commands parse, and its links and list of names are whole."""

import re
import shlex
from pathlib import Path

import pandas as pd
import pytest
import typer

import affectcore as ac
from affectcore.cli import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@pytest.fixture
def example_files(invented, tmp_path, monkeypatch):
    ratings, vectors = invented
    monkeypatch.chdir(tmp_path)
    ratings[:600].to_csv("ratings.csv")
    vectors.save("vectors.bin")
    texts = [" ".join(ratings.index[start : start + 12]) for start in range(0, 800, 20)]
    table = pd.DataFrame({"group": ["a", "b"] * 20, "text": texts})
    table.to_csv("texts.csv", index_label="id")


@each_page
@pytest.mark.usefixtures("example_files")
@pytest.mark.filterwarnings("ignore::affectcore.Notice")
def test_python_examples_run(page):
    namespace = {}
    for block in re.findall(r"^```python\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE):
        exec(compile(block, page.name, "exec"), namespace)


@each_page
def test_commands_parse(page):
    commands = typer.main.get_command(app).commands
    text = page.read_text().replace("\\\n", " ")
    for line in re.findall(
        r"(?:^|&& )affectcore ([a-z]+ [^\n]*--?[a-z][^\n]*)", text, re.MULTILINE
    ):
        name, *arguments = shlex.split(line, comments=True)
        assert commands[name].make_context(name, arguments).params


@each_page
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]


def test_the_reference_has_every_public_name_and_command():
    reference = (ROOT / "docs/reference.md").read_text()
    for name in [*ac.__all__, *typer.main.get_command(app).commands]:
        assert re.search(rf"`(ac\.)?{name}\b", reference), name
    assert all(getattr(ac, name) for name in ac.__all__)
