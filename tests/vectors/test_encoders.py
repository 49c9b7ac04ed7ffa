"""A tiny ONNX model, in a folder and behind a stand-in for the Hub."""

import json
import pickle
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import huggingface_hub
import numpy as np
import pytest
from onnx import TensorProto, helper, numpy_helper
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

from affectcore import InputError, Notice
from affectcore._runtime.resources import cache_folder
from affectcore.vectors import as_source

TOKENS = ["[UNK]", "[CLS]", "[SEP]", "joy", "##ful", "calm", "é"]
TABLE = np.random.default_rng(0).normal(size=(len(TOKENS), 5)).astype(np.float32)
WORDS = {"joy": [3], "Joyful": [3, 4], "calm joyful": [5, 3, 4], "e\u0301": [6], "JOY": [3]}
WORDS["calm " * 20] = [5] * 6  # Cut at max_seq_length.
POOLINGS = {
    "mean_tokens": lambda rows: rows.mean(axis=0),
    "cls_token": lambda rows: rows[0],
    "max_tokens": lambda rows: rows.max(axis=0),
    "mean_sqrt_len_tokens": lambda rows: rows.sum(axis=0) / np.sqrt(len(rows)),
    "weightedmean_tokens": lambda rows: (w := np.arange(1, len(rows) + 1)) @ rows / w.sum(),
    "lasttoken": lambda rows: rows[-1],
}


def write_model(folder, pooling="mean_tokens", steps=("Transformer", "Pooling", "Normalize")):
    """Each token's vector has the sum of all tokens added, so that any padding would show."""
    (folder / "onnx").mkdir(parents=True)
    graph = helper.make_graph(
        [
            helper.make_node("Gather", ["table", "input_ids"], ["rows"]),
            helper.make_node("ReduceSum", ["rows"], ["total"], axes=[1]),
            helper.make_node("Add", ["rows", "total"], ["last_hidden_state"]),
        ],
        "tiny",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, ["b", "t"])],
        [helper.make_tensor_value_info("last_hidden_state", TensorProto.FLOAT, ["b", "t", 5])],
        [numpy_helper.from_array(TABLE, "table")],
    )
    model = helper.make_model(graph, ir_version=7, opset_imports=[helper.make_opsetid("", 11)])
    (folder / "onnx/model.onnx").write_bytes(model.SerializeToString())
    tokenizer = Tokenizer(models.WordPiece({t: i for i, t in enumerate(TOKENS)}, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.Lowercase()
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    tokenizer.enable_padding(length=16)
    tokenizer.save(str(folder / "tokenizer.json"))
    for name, content in {
        "config.json": {},
        "sentence_bert_config.json": {"max_seq_length": 8},
        "modules.json": [{"type": f"models.{s}", "path": f"{i}_{s}"} for i, s in enumerate(steps)],
        "1_Pooling/config.json": {f"pooling_mode_{pooling}": True},
    }.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(json.dumps(content))
    return folder


def reference(pooling="mean_tokens", unit=True):
    rows = [TABLE[[1, *ids, 2]] for ids in WORDS.values()]
    pooled = np.array([POOLINGS[pooling](part + part.sum(axis=0)) for part in rows])
    return pooled / np.linalg.norm(pooled, axis=1, keepdims=True) if unit else pooled


def assert_encodes(spec, expected):
    np.testing.assert_allclose(as_source(spec).embed(WORDS).matrix, expected, atol=1e-5)


@pytest.fixture
def folder(tmp_path):
    return write_model(tmp_path / "model")


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """Serves the folders under `root`, except for the file names in `unserved`."""
    hub = SimpleNamespace(root=tmp_path / "hub", online=True, unserved=set())

    def snapshot(repository):
        return tmp_path / "downloads" / repository.replace("/", "-")

    def ask(repository, name=""):
        if not hub.online:
            raise ConnectionError
        if name in hub.unserved or not (hub.root / repository / name).exists():
            error = OSError()
            error.response = SimpleNamespace(status_code=404)
            raise error
        return hub.root / repository / name

    def model_info(repository, **_):
        files = [f.relative_to(ask(repository)) for f in ask(repository).rglob("*") if f.is_file()]
        return SimpleNamespace(siblings=[SimpleNamespace(rfilename=str(file)) for file in files])

    def download(repository, name, **_):
        source, target = ask(repository, name), snapshot(repository) / name
        target.parent.mkdir(parents=True, exist_ok=True)
        return str(shutil.copy(source, target))

    def cached(repository, name, **_):
        return str(path) if (path := snapshot(repository) / name).exists() else None

    monkeypatch.setattr(huggingface_hub, "model_info", model_info)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", cached)
    return hub


@pytest.mark.parametrize("pooling", POOLINGS)
def test_pooling(tmp_path, pooling):
    model = write_model(tmp_path, pooling, steps=["Transformer", "Pooling"])
    assert_encodes(model, reference(pooling, unit=False))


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


def test_a_warm_cache_needs_neither_the_model_nor_the_network(hub, monkeypatch):
    write_model(hub.root / "org/model")
    source = as_source("hf:org/model")
    source.embed(["joy"])
    hub.online = False
    assert_encodes("hf:org/model", reference())
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    assert_encodes(pickle.loads(pickle.dumps(source)), reference())
    assert_encodes(source.location, reference())


def test_a_changed_folder_is_encoded_afresh(folder):
    assert_encodes(folder, reference())
    (folder / "1_Pooling/config.json").write_text('{"pooling_mode": "cls"}')
    assert_encodes(folder, reference("cls_token"))


def test_an_export_pools_as_its_original_does(hub):
    write_model(hub.root / "org/original", "cls_token")
    export = write_model(hub.root / "other/export")
    (export / "modules.json").unlink()
    (export / "config.json").write_text('{"_name_or_path": "org/original"}')
    as_source("hf:other/export").embed(["joy"])
    hub.online = False
    assert_encodes("hf:other/export", reference("cls_token"))
    assert_encodes(export, reference("mean_tokens"))


@pytest.mark.parametrize("reason", ["unserved export", "dense layer"])
def test_other_models_go_through_sentence_transformers(hub, monkeypatch, reason):
    steps = ["Transformer", "Pooling", "Dense" if reason == "dense layer" else "Normalize"]
    (write_model(hub.root / "org/model", steps=steps) / "model.safetensors").touch()
    hub.unserved = {"onnx/model.onnx"} if reason == "unserved export" else set()
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(InputError, match="pip install sentence-transformers"):
        as_source("hf:org/model").embed(["joy"])

    class Network:
        unk_token_id = 0

        def __init__(self, path, **_):
            assert Path(path, "model.safetensors").exists()
            self.tokenizer = self

        def __call__(self, words, **_):
            return {"input_ids": [list(word.encode()) for word in words]}

        def encode(self, words, **_):
            return [[len(word)] for word in words]

    library = SimpleNamespace(SentenceTransformer=Network)
    monkeypatch.setitem(sys.modules, "sentence_transformers", library)
    monkeypatch.setitem(sys.modules, "transformers.utils.logging", Mock())
    assert as_source("hf:org/model").embed(["calm", "joy"]).matrix.tolist() == [[4], [3]]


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


def test_an_unwritable_cache_costs_only_a_notice(folder, write, monkeypatch):
    monkeypatch.setenv("AFFECTCORE_CACHE", str(write("a file")))
    with pytest.warns(Notice, match="AFFECTCORE_CACHE"):
        assert_encodes(folder, reference())


def test_faults_are_named(hub, folder, tmp_path):
    with pytest.raises(InputError, match="no such model"):
        as_source("hf:org/absent").embed(["joy"])
    hub.online = False
    with pytest.raises(InputError, match="Go online once"):
        as_source("hf:org/model").embed(["joy"])
    with pytest.raises(InputError, match="hf:ORG/MODEL"):
        as_source("hf:a/b/c")
    with pytest.raises(InputError, match="holds no encoder"):
        as_source(tmp_path)
    with pytest.raises(InputError, match="no vocabulary"):
        as_source(folder).batches()
    (folder / "onnx/model.onnx").write_bytes(b"cut")
    with pytest.raises(InputError, match="Cannot load the encoder"):
        as_source(folder).embed(["joy"])
