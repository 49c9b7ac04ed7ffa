"""Downloads, from a Hub on this machine."""

import io
import pickle
import shutil
import threading
import zipfile
from contextlib import nullcontext
from types import SimpleNamespace

import numpy as np
import pytest
from huggingface_hub import snapshot_download

from affectcore import InputError, load_vectors
from affectcore._runtime.progress import listening
from affectcore._runtime.resources import cache_folder
from affectcore.vectors import as_source

ROWS = b"joy 1 2\ncalm 3 4\n"


@pytest.fixture
def model(hub, tiny):
    extras = ["README.md", "pytorch_model.bin", "onnx/model.onnx", "data_config.json"]
    return hub.add("org/model", tiny.transformer() | dict.fromkeys(extras, b"not needed"))


def test_only_what_is_needed_is_fetched_and_only_once(hub, tiny, model):
    for spec in "hf:org/model#layers=1-2", "hf:org/model", "hf:org/model@v1":
        as_source(spec).embed(["joy"])
    assert sorted(hub.served) == sorted(tiny.transformer())


def test_name_location_and_revision(hub, model):
    source, commit = as_source("hf:org/model@v1#layers=1-2"), hub.commit("org/model")
    assert source.name == "model (layers 1-2)"
    assert not hub.requests
    assert source.revision == commit
    assert source.location == f"hf:org/model@{commit}#layers=1-2"
    local = as_source(f"{model}#layers=1-2")
    assert (local.name, local.revision) == (source.name, None)
    for again in source.location, local.location:
        assert np.array_equal(as_source(again).embed(["joy"]).matrix, source.embed(["joy"]).matrix)


def test_a_downloaded_model_asks_no_network(hub, model):
    source = as_source("hf:org/model#layers=2")
    source.embed(["joy"])
    hub.requests.clear()
    for again in "hf:org/model", source.location, pickle.loads(pickle.dumps(source)):
        shutil.rmtree(cache_folder("encoders"))
        assert as_source(again).embed(["calm"]).found.all()
    assert not hub.requests


def test_a_model_stays_at_the_commit_that_was_downloaded(hub, model):
    first = as_source("hf:org/model")
    first.embed(["joy"])
    hub.commit = lambda name: "f" * 40
    assert as_source("hf:org/model").revision == first.revision


def test_a_part_that_another_program_fetched_is_completed(hub, tiny):
    folder = hub.add("org/model", tiny.transformer(pooling="cls_token"))
    snapshot_download("org/model", ignore_patterns=["modules.json", "1_Pooling/*"])
    found, expected = (as_source(spec).embed(["joy"]).matrix for spec in ("hf:org/model", folder))
    assert np.array_equal(found, expected)


def test_a_large_download_states_its_size_and_shows_progress(hub, capsys):
    hub.add("org/repo", {"large.txt": ROWS + b"\n" * 25_000_000})
    tasks = {}
    with listening(lambda label: nullcontext(tasks.setdefault(label, []).append)):
        for _ in "first", "second":
            assert load_vectors("hf:org/repo#file=large.txt", limit=1).words == ["joy"]
    assert capsys.readouterr().err.count("Downloading org/repo (25 MB)") == 1
    shares = tasks["Downloading org/repo (25 MB)"]
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_a_slow_download_says_how_far_it_has_come(hub, monkeypatch, capsys):
    def half_way(*_, tqdm_class, **__):
        tqdm_class(unit="B").update(9)
        assert reported.wait(10)
        raise ConnectionError

    hub.add("org/repo", {"vectors.txt": ROWS + b"\n"})
    monkeypatch.setattr("huggingface_hub.snapshot_download", half_way)
    monkeypatch.setattr("affectcore.vectors.hub._SECONDS_PER_LINE", 0)
    reported = threading.Event()
    listener = listening(lambda _: nullcontext(lambda share: share and reported.set()))
    with listener, pytest.raises(InputError, match="Cannot download hf:org/repo"):
        load_vectors("hf:org/repo#file=vectors.txt")
    assert capsys.readouterr().err == "Downloading org/repo (1 MB): 50%\n"


def test_a_download_that_cannot_fit_is_refused(hub, monkeypatch):
    hub.add("org/repo", {"vectors.txt": ROWS})
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=5))
    with pytest.raises(InputError, match="HF_HOME"):
        load_vectors("hf:org/repo#file=vectors.txt")
    assert not hub.served


def test_vector_files(hub, tmp_path, monkeypatch):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as members:
        members.writestr("glove.840B.300d.txt", ROWS)
    hub.add("stanfordnlp/glove", {"glove.840B.300d.zip": archive.getvalue(), "glove.6B.zip": b"1"})
    hub.add("facebook/fasttext-es-vectors", {"model.bin": ROWS})
    hub.add("org/repo", {"a/b.txt": b"/c/en/joy 1 2\n/c/es/joy 5 6\n"})
    names = {
        "glove": "glove.840B.300d.zip",
        "fasttext:es": "fasttext-es-vectors",
        "hf:org/repo@v1#file=a/b.txt#language=en": "b.txt",
    }
    sources = [as_source(spec) for spec in names]
    assert [source.name for source in sources] == [*names.values()]
    assert not hub.requests
    for source in sources:
        assert source.embed(["joy"]).matrix.tolist() == [[1, 2]]
        assert f"@{source.revision}#file=" in source.location
    assert "glove.6B.zip" not in hub.served
    hub.requests.clear()
    shutil.rmtree(cache_folder("encoders"))
    for spec in [*names, *(source.location for source in sources)]:
        assert load_vectors(spec)["joy"].tolist() == [1, 2]
    assert not hub.requests

    monkeypatch.chdir(tmp_path)
    (tmp_path / "glove").write_text("joy 7 8\n")
    assert load_vectors("glove")["joy"].tolist() == [7, 8]


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("hf:org/absent", "no such model"),
        ("hf:org/absent@v1", "no such model"),
        ("hf:org/model@v2", "has no revision 'v2'"),
        (f"hf:org/model@{'0' * 40}#layers=1", "has no revision '0000"),
        ("hf:org/model@v2#file=README.md", "has no revision 'v2'"),
        ("hf:org/model#file=absent.txt", "no file 'absent.txt'. It has 'model.safetensors'"),
        ("hf:org/repo", "#file=NAME"),
        ("hf:a/b/c", "hf:ORG/MODEL"),
        ("fasttext:Spanish", "not a language code"),
    ],
)
def test_faults_are_named(hub, model, spec, message):
    hub.add("org/repo", {"vectors.txt": ROWS})
    with pytest.raises(InputError, match=message):
        as_source(spec).embed(["joy"])


def test_offline_without_the_weights(hub, model):
    snapshot_download("org/model", allow_patterns="config.json")
    hub.online = False
    for spec in "hf:org/model", "hf:org/other":
        with pytest.raises(InputError, match="Go online once"):
            as_source(spec).embed(["joy"])
