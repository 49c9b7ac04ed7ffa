import hashlib
import json
import re
import threading
import warnings
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import unquote, urlsplit

import numpy as np
import pytest
from huggingface_hub import constants
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

from affectcore import Notice


@pytest.fixture
def write(tmp_path):
    """Saves bytes or text as a file, and gives its path."""

    def save(content, name="vectors"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def word2vec():
    """The bytes of a word2vec file, written without the package."""

    def spell(words, matrix, layout):
        matrix = np.asarray(matrix, dtype=np.float32)
        header = b"" if layout == "glove" else b"%d %d\n" % matrix.shape
        if layout.startswith("binary"):
            end = b"\n" if layout == "binary lines" else b""
            rows = [row.tobytes() + end for row in matrix]
        else:
            rows = [" ".join(map(str, row)).encode() + b"\n" for row in matrix]
        return header + b"".join(w.encode() + b" " + r for w, r in zip(words, rows, strict=True))

    return spell


@pytest.fixture
def no_notices():
    with warnings.catch_warnings():
        warnings.simplefilter("error", Notice)
        yield


TOKENS = ["[UNK]", "[PAD]", "[CLS]", "[SEP]", "joy", "##ful", "calm", "é"]


def write_files(folder, files):
    """Bytes as they are, arrays by name as safetensors, and anything else as JSON."""
    for name, content in files.items():
        if name.endswith(".safetensors") and isinstance(content, dict):
            header, data = {"__metadata__": {"format": "pt"}}, b""
            for key, array in content.items():
                kind = {"float32": "F32", "float16": "F16", "uint16": "BF16"}[array.dtype.name]
                span = [len(data), len(data) + array.nbytes]
                header[key] = {"dtype": kind, "shape": array.shape, "data_offsets": span}
                data += array.tobytes()
            text = json.dumps(header).encode()
            content = len(text).to_bytes(8, "little") + text + data
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        plain = isinstance(content, bytes)
        (folder / name).write_bytes(content if plain else json.dumps(content).encode())
    return folder


def settings(steps=("Transformer", "Pooling", "Normalize"), pooling="mean_tokens", most_tokens=8):
    """The files of a sentence encoder, but for its network."""
    tokenizer = Tokenizer(models.WordPiece({t: i for i, t in enumerate(TOKENS)}, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.Lowercase()
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    tokenizer.add_special_tokens(["[PAD]"])
    tokenizer.enable_padding(length=16)
    return {
        "config.json": {},
        "tokenizer.json": tokenizer.to_str().encode(),
        "tokenizer_config.json": {
            "tokenizer_class": "PreTrainedTokenizerFast",
            "pad_token": "[PAD]",
        },
        "sentence_bert_config.json": {"max_seq_length": most_tokens},
        "modules.json": [
            {"name": str(i), "type": f"sentence_transformers.models.{step}", "path": path}
            for i, step in enumerate(steps)
            for path in [f"{i}_{step}" if i else ""]
        ],
        "1_Pooling/config.json": {
            "word_embedding_dimension": 76,
            "pooling_mode_mean_tokens": False,
            f"pooling_mode_{pooling}": True,
        },
    }


def transformer(family="bert", **options):
    """The files of a seeded model. Its widths are no multiple of what the kernels work in."""
    rng, width, inner, tensors = np.random.default_rng(0), 76, 130, {}

    def add(name, *shape, bias=True):
        size = shape[1] ** -0.5 if bias and shape[1:] else 0.5
        tensors[f"{name}.weight"] = rng.normal(len(shape) == 1, size, shape).astype(np.float32)
        if bias:
            tensors[f"{name}.bias"] = rng.normal(0, 0.2, shape[0]).astype(np.float32)

    add("embeddings.word_embeddings", len(TOKENS), width, bias=False)
    add("embeddings.position_embeddings", 160, width, bias=False)
    add("embeddings.LayerNorm", width)
    if family == "mpnet":
        add("encoder.relative_attention_bias", 32, 4, bias=False)
        *linear, norm = "attn.q", "attn.k", "attn.v", "attn.o", "LayerNorm"
    else:
        add("embeddings.token_type_embeddings", 2, width, bias=False)
        *linear, norm = "self.query", "self.key", "self.value", "output.dense", "output.LayerNorm"
    for layer in (f"encoder.layer.{number}" for number in range(3)):
        for name in linear:
            add(f"{layer}.attention.{name}", width, width)
        add(f"{layer}.attention.{norm}", width)
        add(f"{layer}.intermediate.dense", inner, width)
        add(f"{layer}.output.dense", width, inner)
        add(f"{layer}.output.LayerNorm", width)
    config = {
        "model_type": family,
        "vocab_size": len(TOKENS),
        "pad_token_id": 1,
        "hidden_size": width,
        "intermediate_size": inner,
        "num_attention_heads": 4,
        "num_hidden_layers": 3,
        "max_position_embeddings": 160,
        "layer_norm_eps": 1e-5,
    }
    return settings(most_tokens=150, **options) | {
        "config.json": config,
        "model.safetensors": tensors,
    }


@pytest.fixture(scope="session")
def tiny():
    """Makes tiny encoders."""
    return SimpleNamespace(write=write_files, settings=settings, transformer=transformer)


class Hub(BaseHTTPRequestHandler):
    """As much of the Hub as huggingface_hub needs. A repository is a folder under `root`."""

    def do_GET(self):
        hub, path = self.server, unquote(urlsplit(self.path).path)
        hub.requests.append(path)
        if not hub.online:
            return None
        pattern = r"(?:/api/models)?/([^/]+/[^/]+)(?:/(revision|tree|resolve)/([^/]+)/?(.*))?"
        asked = re.fullmatch(pattern, path)
        if not asked or not (folder := hub.root / asked[1]).is_dir():
            return self.answer(404)
        if asked[3] not in (None, "main", "v1", commit := hub.commit(asked[1])):
            return self.answer(404)
        if asked[2] == "resolve":
            if self.command == "GET":
                hub.served.append(asked[4])
            return self.answer(200, (folder / asked[4]).read_bytes(), commit)
        files = [
            {
                "type": "file",
                "path": str(f.relative_to(folder)),
                "size": f.stat().st_size,
                "oid": "",
            }
            for f in folder.rglob("*")
            if f.is_file()
        ]
        content = files if asked[2] == "tree" else {"id": asked[1], "sha": commit}
        return self.answer(200, json.dumps(content).encode())

    do_HEAD = do_GET

    def answer(self, status, content=b"", commit=""):
        self.send_response(status)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("ETag", hashlib.sha1(content).hexdigest())
        self.send_header("X-Repo-Commit", commit)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(content)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """A Hub on this machine, which notes its `requests` and the files that it has `served`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        hub.root, hub.online, hub.requests, hub.served = tmp_path / "hub", True, [], []
        hub.commit = lambda name: hashlib.sha1(name.encode()).hexdigest()
        hub.add = lambda name, files: write_files(hub.root / name, files)
        hub.address = f"http://127.0.0.1:{hub.server_port}"
        for name, value in {
            "ENDPOINT": hub.address,
            "HUGGINGFACE_CO_URL_TEMPLATE": hub.address + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_CACHE": str(tmp_path / "downloads"),
            "HF_HUB_OFFLINE": False,
            "HF_HUB_DISABLE_IMPLICIT_TOKEN": True,
            "HF_HUB_DISABLE_TELEMETRY": True,
        }.items():
            monkeypatch.setattr(constants, name, value)
        threading.Thread(target=hub.serve_forever, args=[0.01], daemon=True).start()
        yield hub
        hub.shutdown()
