"""ONNX exports, static models and sentence-transformers, and the cache of encoded words."""

import json
import pickle
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

from affectcore import InputError, Notice
from affectcore._runtime.resources import cache_folder
from affectcore.vectors import as_source

pytest.importorskip("onnxruntime")

TABLE = np.random.default_rng(0).normal(size=(8, 5)).astype(np.float32)
WORDS = {"joy": [4], "Joyful": [4, 5], "calm joyful": [6, 4, 5], "e\u0301": [7], "JOY": [4]}
WORDS["calm " * 20] = [6] * 6  # Cut at max_seq_length.
POOLINGS = {
    "mean_tokens": lambda rows: rows.mean(axis=0),
    "cls_token": lambda rows: rows[0],
    "max_tokens": lambda rows: rows.max(axis=0),
    "mean_sqrt_len_tokens": lambda rows: rows.sum(axis=0) / np.sqrt(len(rows)),
    "weightedmean_tokens": lambda rows: (w := np.arange(1, len(rows) + 1)) @ rows / w.sum(),
    "lasttoken": lambda rows: rows[-1],
}


def export(pooled=False):
    """Each token's vector has the sum of all tokens added, so that any padding would show."""
    outputs = {"last_hidden_state": ["b", "t", 5], "sentence_embedding": ["b", 5]}
    graph = helper.make_graph(
        [
            helper.make_node("Gather", ["table", "input_ids"], ["rows"]),
            helper.make_node("ReduceSum", ["rows"], ["total"], axes=[1]),
            helper.make_node("Add", ["rows", "total"], ["last_hidden_state"]),
            helper.make_node(
                "ReduceMax", ["last_hidden_state"], ["sentence_embedding"], axes=[1], keepdims=0
            ),
        ],
        "tiny",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, ["b", "t"])],
        [
            helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)
            for name, shape in [*outputs.items()][: 1 + pooled]
        ],
        [numpy_helper.from_array(TABLE, "table")],
    )
    model = helper.make_model(graph, ir_version=7, opset_imports=[helper.make_opsetid("", 11)])
    return {"onnx/model.onnx": model.SerializeToString()}


def reference(pooling="mean_tokens", unit=True):
    rows = [TABLE[[2, *ids, 3]] for ids in WORDS.values()]
    pooled = np.array([POOLINGS[pooling](part + part.sum(axis=0)) for part in rows])
    return pooled / np.linalg.norm(pooled, axis=1, keepdims=True) if unit else pooled


def assert_encodes(spec, expected):
    np.testing.assert_allclose(as_source(spec).embed(WORDS).matrix, expected, atol=1e-5)


@pytest.fixture
def folder(tmp_path, tiny):
    return tiny.write(tmp_path / "model", tiny.settings() | export())


@pytest.mark.parametrize("pooling", POOLINGS)
def test_pooling(tmp_path, tiny, pooling):
    tiny.write(tmp_path, tiny.settings(["Transformer", "Pooling"], pooling) | export())
    assert_encodes(tmp_path, reference(pooling, unit=False))


@pytest.mark.parametrize("steps", [[], ["Transformer", "Pooling", "LayerNorm"]])
def test_an_export_that_pools_by_itself(tmp_path, tiny, steps):
    tiny.write(tmp_path, tiny.settings(steps) | export(pooled=True))
    assert_encodes(tmp_path, reference("max_tokens", unit=False))


def test_an_export_pools_as_its_original_does(hub, tiny):
    hub.add("org/original", tiny.settings(pooling="cls_token"))
    files = tiny.settings() | export() | {"config.json": {"_name_or_path": "org/original"}}
    del files["modules.json"]
    folder = hub.add("other/export", files)
    as_source("hf:other/export").embed(["joy"])
    hub.requests.clear()
    assert_encodes("hf:other/export", reference("cls_token"))
    assert not hub.requests
    assert_encodes(folder, reference("mean_tokens"))
    hub.online = False
    shutil.rmtree(cache_folder("encoders"))
    assert_encodes("hf:other/export", reference("cls_token"))


def test_an_export_with_its_weights_in_another_file(hub, tiny):
    folder = hub.add("org/model", tiny.settings() | {"onnx/model_int8.onnx": b"not needed"})
    graph = onnx.load_from_string(export()["onnx/model.onnx"])
    external = {"save_as_external_data": True, "location": "weights[1].pb", "size_threshold": 0}
    onnx.save(graph, folder / "onnx/model.onnx", **external)
    assert_encodes("hf:org/model", reference())
    assert "onnx/model_int8.onnx" not in hub.served


def test_a_static_model(hub, tiny, monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    module = {"type": "models.StaticEmbedding", "path": "0_StaticEmbedding"}
    files = {
        "modules.json": [module],
        "0_StaticEmbedding/tokenizer.json": tiny.settings()["tokenizer.json"],
        "0_StaticEmbedding/model.safetensors": {"embedding.weight": TABLE},
    }
    for spec in hub.add("org/static", files), "hf:org/static":
        assert_encodes(spec, [TABLE[ids].mean(axis=0) for ids in WORDS.values()])
        assert as_source(spec).embed(["", "😭"]).missing == ["", "😭"]


def test_other_models_go_through_sentence_transformers(hub, tiny, monkeypatch):
    files = tiny.transformer(steps=["Transformer", "Pooling", "Dense"])
    hub.add("org/model", files | {"pytorch_model.bin": b"1", "2_Dense/pytorch_model.bin": b"2"})
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(InputError, match="pip install sentence-transformers"):
        as_source("hf:org/model").embed(["joy"])
    assert "model.safetensors" not in hub.served

    class Network:
        unk_token_id = 0

        def __init__(self, path, **_):
            for name in "model.safetensors", "2_Dense/pytorch_model.bin", "tokenizer.json":
                assert Path(path, name).exists()
            self.tokenizer = self

        def __call__(self, words, **_):
            return {"input_ids": [list(word.encode()) for word in words]}

        def encode(self, words, **_):
            return [[len(word)] for word in words]

    library = SimpleNamespace(SentenceTransformer=Network, __spec__=ModuleSpec("library", None))
    monkeypatch.setitem(sys.modules, "sentence_transformers", library)
    monkeypatch.setitem(sys.modules, "transformers.utils.logging", Mock())
    assert as_source("hf:org/model").embed(["calm", "joy"]).matrix.tolist() == [[4], [3]]
    assert "pytorch_model.bin" not in hub.served


def test_a_word_does_not_depend_on_its_batch(folder):
    source = as_source(folder)
    alone = [source.embed([word]).matrix[0] for word in WORDS]
    shutil.rmtree(cache_folder("encoders"))
    assert np.array_equal(source.embed(WORDS).matrix, alone)


def test_words_without_a_known_token_are_missing(folder):
    for _ in "cold", "warm":
        embedding = as_source(folder).embed(["😭", "joy 😭", "", "joy", "\ud800"])
        assert embedding.missing == ["😭", "", "\ud800"]
        assert embedding.matches == {"encoded": 2}
    assert as_source(folder).embed([]).matrix.shape == (0, 5)


def test_a_warm_cache_spares_loading_the_model(folder, monkeypatch):
    source = as_source(folder)
    source.embed(WORDS)
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    assert_encodes(pickle.loads(pickle.dumps(source)), reference())
    assert_encodes(source.location, reference())


def test_only_an_export_needs_onnxruntime(folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(InputError, match="ONNX export, which needs onnxruntime"):
        as_source(folder).embed(WORDS)


def test_a_changed_folder_is_encoded_afresh(folder):
    assert_encodes(folder, reference())
    (folder / "1_Pooling/config.json").write_text(json.dumps({"pooling_mode": "cls"}))
    assert_encodes(folder, reference("cls_token"))


def test_writers_share_the_cache(folder, no_notices):
    lists = [["joy " * a + "calm " * b for a in range(1, 40)] for b in range(6)] * 2
    with ThreadPoolExecutor(6) as pool:
        first = list(pool.map(lambda words: as_source(folder).embed(words).matrix, lists))
    assert np.array_equal(first, [as_source(folder).embed(words).matrix for words in lists])


def test_a_damaged_cache_is_rebuilt(folder, no_notices):
    assert_encodes(folder, reference())
    [file] = cache_folder("encoders").glob("*.sqlite")
    file.write_bytes(b"damaged" * 999)
    assert_encodes(folder, reference())
    assert file.read_bytes().startswith(b"SQLite")


def test_no_zeroed_sector_of_the_cache_changes_a_vector(tmp_path, tiny, no_notices):
    source = as_source(tiny.write(tmp_path, tiny.transformer()))
    words = ["joy " * a + "calm " * b for a in range(6) for b in range(1, 7)]
    expected = source.embed(words).matrix
    [file] = cache_folder("encoders").glob("*.sqlite")
    whole = file.read_bytes()
    for start in range(0, len(whole), 512):
        if any(whole[start : start + 512]):
            file.write_bytes(whole[:start] + bytes(512) + whole[start + 512 :])
            assert np.array_equal(source.embed(words).matrix, expected)


def test_a_locked_cache_is_passed_over(folder, no_notices):
    as_source(folder).embed(["joy"])
    [file] = cache_folder("encoders").glob("*.sqlite")
    with closing(sqlite3.connect(file)) as holder:
        holder.execute("BEGIN EXCLUSIVE")
        assert_encodes(folder, reference())
        assert holder.execute("SELECT word FROM words").fetchall() == [("joy",)]


def test_an_unwritable_cache_costs_only_a_notice(folder, write, monkeypatch):
    monkeypatch.setenv("AFFECTCORE_CACHE", str(write("a file")))
    with pytest.warns(Notice, match="AFFECTCORE_CACHE"):
        assert_encodes(folder, reference())


def test_faults_are_named(folder, tmp_path):
    with pytest.raises(InputError, match="holds no encoder"):
        as_source(tmp_path)
    with pytest.raises(InputError, match="no vocabulary"):
        as_source(folder).batches()
    with pytest.raises(InputError, match="Leave out #layers"):
        as_source(f"{folder}#layers=1").embed(["joy"])
    (folder / "onnx/model.onnx").write_bytes(b"cut")
    with pytest.raises(InputError, match="Cannot load the encoder"):
        as_source(folder).embed(["joy"])


def test_the_defaults_are_read_without_numpy():
    code = "import sys, affectcore.vectors.defaults; sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
