"""The ways to run an encoder: by our own core, onnxruntime or sentence-transformers."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from pathlib import PurePosixPath

import numpy as np

from affectcore._runtime.arrays import Float32s, Indices
from affectcore._runtime.errors import InputError
from affectcore._runtime.resources import thread_count
from affectcore.vectors.encoders.models import Model
from affectcore.vectors.encoders.recipe import ACTIVATIONS, POOLINGS, read_json
from affectcore.vectors.encoders.transformer import Transformer, is_supported
from affectcore.vectors.encoders.weights import read_tensors

# SentencePiece puts this before every word, known or not.
_WORD_START = "▁"


@dataclass(frozen=True)
class Engine:
    """A loaded model."""

    tokenize: Callable[[list[str]], Sequence[Sequence[int]]]
    run: Callable[[list[str], Indices], Float32s]
    """The vectors of words with equally many tokens, given those tokens."""
    blank_tokens: set[int | None]
    """Those that say nothing about a word."""
    most_threads: int | None = None


def load_engine(model: Model, layers: range | None) -> Engine:
    """The first engine that can run the model. Only the files that it needs are fetched."""
    recipe = model.recipe
    config = read_json(model.folder / recipe.root / "config.json")
    readable = _tokenizer_file(model) and model.safetensors(recipe.root)
    if layers:
        if not (readable and is_supported(config)) or recipe.static:
            raise InputError(
                f"Cannot take layers from {model.name}. That needs a BERT, MPNet, RoBERTa or XLM-R "
                "model with model.safetensors and tokenizer.json. Leave out #layers to use its "
                "output."
            )
        return _layers_engine(model, config, layers)
    known = recipe.poolings and all(map(model.safetensors, recipe.dense))
    exported = _tokenizer_file(model) and model.export
    # An export that an earlier run fetched spares a second download.
    if exported and model.holds([exported]) and not model.holds(model.safetensors(recipe.root)):
        readable = None
    if known and readable and recipe.static:
        return _static_engine(model)
    if known and readable and is_supported(config):
        return _transformer_engine(model, config)
    has_library = model.weights(recipe.root) and find_spec("sentence_transformers")
    if exported and (known or not has_library):
        return _onnx_engine(model, exported, bool(known))
    return _library_engine(model)


def _tokenizer_file(model: Model) -> str | None:
    root = PurePosixPath(model.recipe.root)
    is_bert = read_json(model.folder / root / "config.json").get("model_type") == "bert"
    names = [str(root / name) for name in ["tokenizer.json", *["vocab.txt"] * is_bert]]
    return next((name for name in names if name in model.files), None)


def _engine(model: Model, run: Callable[[Indices], Float32s], most_tokens: int) -> Engine:
    """With the model's own tokenizer."""
    from tokenizers import BertWordPieceTokenizer, Tokenizer

    recipe, file = model.recipe, model.folder / str(_tokenizer_file(model))
    if file.suffix == ".json":
        tokenizer = Tokenizer.from_file(str(file))
    else:
        settings = read_json(file.with_name("tokenizer_config.json"))
        lower, strip = settings.get("do_lower_case", True), settings.get("strip_accents")
        tokenizer = BertWordPieceTokenizer(str(file), lowercase=lower, strip_accents=strip)
    tokenizer.no_padding()
    if not recipe.static:
        tokenizer.enable_truncation(min(most_tokens, recipe.most_tokens))

    def tokenize(words: list[str]) -> list[list[int]]:
        texts = (recipe.prompt + word for word in words)
        # One at a time, as a batch would start a pool of threads that does not survive a fork.
        return [
            tokenizer.encode(text, add_special_tokens=not recipe.static).ids
            for text in (map(str.lower, texts) if recipe.lower_case else texts)
        ]

    unknown = getattr(tokenizer.model, "unk_token", None) or "<unk>"
    blanks = {tokenizer.token_to_id(token) for token in (unknown, _WORD_START)}
    return Engine(tokenize, lambda _words, ids: run(ids), blanks)


def _fetch(model: Model, names: list[str], whole: bool) -> None:
    """These files and the tokenizer; for the `whole` model, also what follows its pooling."""
    dense = [name for module in model.recipe.dense for name in model.safetensors(module)]
    model.fetch([str(_tokenizer_file(model)), *names, *(dense if whole else [])])


def _unit(vectors: Float32s) -> Float32s:
    scaled: Float32s = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
    return scaled


def _pooler(model: Model) -> Callable[[Float32s], Float32s]:
    """From the vectors of tokens to those of words."""
    recipe, dense = model.recipe, []
    for module, activation in recipe.dense.items():
        tensors = {name: t.read() for name, t in read_tensors(model.folder / module).items()}
        dense.append((tensors["linear.weight"], tensors.get("linear.bias", 0), activation))

    def pool(tokens: Float32s) -> Float32s:
        parts = [POOLINGS[name](tokens) for name in recipe.poolings]
        pooled: Float32s = np.concatenate(parts, axis=1, dtype=np.float32)
        for weight, bias, activation in dense:
            # Unlike BLAS, einsum rounds alike for any number of words.
            pooled = ACTIVATIONS[activation](np.einsum("wi,oi->wo", pooled, weight) + bias)
        return _unit(pooled) if recipe.unit_length else pooled

    return pool


def _layers_engine(model: Model, config: dict[str, int], layers: range) -> Engine:
    if layers[-1] > (depth := config["num_hidden_layers"]):
        raise InputError(
            f"{model.name} has no layer {layers[-1]}. Its layers are 1 to {depth}, and 0 is the "
            "embeddings."
        )
    _fetch(model, model.safetensors(model.recipe.root), whole=False)
    network = Transformer(model.folder / model.recipe.root, config, layers[-1], in_bytes=True)

    def run(ids: Indices) -> Float32s:
        mean: Float32s = _unit(network.hidden_states(ids, layers[0]).mean(axis=2)).mean(axis=0)
        return mean

    return _engine(model, run, network.most_tokens)


def _transformer_engine(model: Model, config: dict[str, int]) -> Engine:
    _fetch(model, model.safetensors(model.recipe.root), whole=True)
    depth, pool = config["num_hidden_layers"], _pooler(model)
    network = Transformer(model.folder / model.recipe.root, config, depth, in_bytes=False)
    return _engine(
        model, lambda ids: pool(network.hidden_states(ids, depth)[0]), network.most_tokens
    )


def _static_engine(model: Model) -> Engine:
    _fetch(model, model.safetensors(model.recipe.root), whole=True)
    tensors, pool = read_tensors(model.folder / model.recipe.root), _pooler(model)
    if len(tensors) > 1:  # Model2Vec can share rows among tokens, and weight them.
        return _library_engine(model)
    [table] = tensors.values()
    return _engine(model, lambda ids: pool(table.rows(ids)), model.recipe.most_tokens)


def _onnx_engine(model: Model, export: str, can_pool: bool) -> Engine:
    try:
        import onnxruntime
    except ImportError as error:
        raise InputError(
            f"{model.name} is an ONNX export, which needs onnxruntime. Install that (pip install "
            "onnxruntime) or, if it has no release for this Python and computer, use a model "
            "with model.safetensors, as the default ones are."
        ) from error

    _fetch(model, [export], whole=can_pool)
    options = onnxruntime.SessionOptions()
    # A batch per thread scales better than threads within a batch, and leaves no pool to fork.
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    session = onnxruntime.InferenceSession(
        model.folder / export, options, providers=["CPUExecutionProvider"]
    )
    inputs = {
        item.name: np.int32 if "32" in item.type else np.int64 for item in session.get_inputs()
    }
    pooled = [item.name for item in session.get_outputs() if item.name == "sentence_embedding"]
    outputs = pooled or [item.name for item in session.get_outputs() if len(item.shape) in (0, 3)]
    known = {"input_ids", "attention_mask", "token_type_ids", "position_ids"}
    if not outputs or outputs[0] == "logits" or not known >= inputs.keys():
        raise InputError(
            f"{model.name} is not a text encoder: it does not turn tokens into vectors."
        )
    if not pooled and not can_pool:
        return _library_engine(model)
    pool = np.asarray if pooled else _pooler(model)

    def run(ids: Indices) -> Float32s:
        given = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
            "position_ids": np.indices(ids.shape)[1],
        }
        feed = {name: given[name].astype(kind) for name, kind in inputs.items()}
        return pool(session.run(outputs[:1], feed)[0]).astype(np.float32)

    return _engine(model, run, model.recipe.most_tokens)


@contextmanager
def _without_loading_bar() -> Iterator[None]:
    logging = import_module("transformers.utils.logging")
    shown = logging.is_progress_bar_enabled()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        if shown:
            logging.enable_progress_bar()


def _library_engine(model: Model) -> Engine:
    if not model.weights(model.recipe.root):
        raise InputError(
            f"{model.name} has no encoder's weights that can be run. If it holds a vector file, "
            "name that file, as in hf:ORG/REPO#file=NAME."
        )
    try:
        from sentence_transformers import SentenceTransformer
    except ImportError as error:
        raise InputError(
            f"{model.name} runs only with sentence-transformers: pip install sentence-transformers"
        ) from error

    from threadpoolctl import ThreadpoolController

    modules = {"", *(module["path"] for module in read_json(model.folder / "modules.json"))}
    small = re.compile(r".*\.(json|txt|model)")
    model.fetch(
        name
        for module in modules
        for name in [*filter(small.fullmatch, model.files_in(module)), *model.weights(module)]
    )
    with _without_loading_bar():
        network = SentenceTransformer(str(model.folder), local_files_only=True)
    pools = ThreadpoolController()

    def tokenize(words: list[str]) -> list[list[int]]:
        if not callable(network.tokenizer):  # A static model has a bare tokenizers.Tokenizer.
            return [network.tokenizer.encode(word).ids for word in words]
        ids: list[list[int]] = network.tokenizer(words, truncation=True)["input_ids"]
        return ids

    def run(words: list[str], _ids: Indices) -> Float32s:
        with pools.limit(limits=thread_count(), user_api="openmp"):
            matrix = network.encode(words, batch_size=len(words), show_progress_bar=False)
        return np.array(matrix, dtype=np.float32)

    return Engine(tokenize, run, {getattr(network.tokenizer, "unk_token_id", None)}, most_threads=1)
