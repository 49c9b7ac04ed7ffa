"""The two ways to run an encoder. Words of one token count go together, so nothing is padded."""

from collections import defaultdict
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

import numpy as np

from affectcore._runtime.arrays import Float32s
from affectcore._runtime.errors import InputError, examples
from affectcore._runtime.resources import thread_count
from affectcore._runtime.threads import threaded
from affectcore.vectors.encoders.models import Model
from affectcore.vectors.encoders.recipe import Recipe

Tokens = tuple[int, ...]
# Enough rows for matrix products to run at full speed, and few enough to stay in the cache.
_BATCH_TOKENS = 768


@dataclass(frozen=True)
class Engine:
    """A loaded model."""

    tokenize: Callable[[list[str]], Sequence[Sequence[int]]]
    run: Callable[[list[str], list[Tokens]], Float32s]
    """The vectors of words with equally many tokens."""
    unknown_token: int | None
    most_threads: int | None = None

    def encode(self, words: list[str]) -> Generator[tuple[list[str], Float32s, float]]:
        """Some words, their vectors and the share of the work that is done, until all are."""
        spellings: dict[Tokens, list[str]] = defaultdict(list)
        for word, ids in zip(words, self.tokenize(words), strict=True):
            spellings[tuple(ids)].append(word)
        by_length: dict[int, list[Tokens]] = defaultdict(list)
        for tokens in spellings:
            by_length[len(tokens)].append(tokens)
        batches = [
            group[start : start + step]
            for length, group in by_length.items()
            for step in [max(_BATCH_TOKENS // max(length, 1), 1)]
            for start in range(0, len(group), step)
        ]
        # Words made only of unknown characters, such as most emoji, would all get one vector.
        empty = {*self.tokenize([""])[0], self.unknown_token}

        def run(batch: list[Tokens]) -> Float32s:
            spelled = [spellings[tokens][0] for tokens in batch]
            with _as_input_error(f"The encoder failed on {examples(spelled, 2)}"):
                matrix = self.run(spelled, batch)
            matrix[[empty.issuperset(tokens) for tokens in batch]] = 0
            return np.repeat(matrix, [len(spellings[tokens]) for tokens in batch], axis=0)

        done, total = 0, max(sum(map(len, spellings)), 1)
        with closing(threaded(run, batches, self.most_threads)) as matrices:
            for batch, matrix in zip(batches, matrices, strict=True):
                done += len(batch) * len(batch[0])
                yield [word for tokens in batch for word in spellings[tokens]], matrix, done / total


def load_engine(model: Model) -> Engine:
    """onnxruntime if the model has an export that it can run alone, else sentence-transformers."""
    with _as_input_error(f"Cannot load the encoder {model.location}"):
        export = model.export()
        return _onnx_engine(model.folder, *export) if export else _torch_engine(model)


@contextmanager
def _as_input_error(failure: str) -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:  # tokenizers and onnxruntime raise nothing more specific.
        raise InputError(f"{failure}: {error}") from error


def _onnx_engine(folder: Path, export: Path, recipe: Recipe) -> Engine:
    import onnxruntime
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(recipe.most_tokens)
    options = onnxruntime.SessionOptions()
    # A batch per thread scales better than threads within a batch, and leaves no pool to fork.
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    session = onnxruntime.InferenceSession(export, options, providers=["CPUExecutionProvider"])
    inputs = {
        item.name: np.int32 if "32" in item.type else np.int64 for item in session.get_inputs()
    }
    outputs = [item.name for item in session.get_outputs() if len(item.shape) in (0, 3)]
    known = {"input_ids", "attention_mask", "token_type_ids", "position_ids"}
    if not outputs or outputs[0] == "logits" or not known >= inputs.keys():
        raise InputError(f"{export} is not a text encoder: it does not turn tokens into vectors.")

    def tokenize(words: list[str]) -> list[list[int]]:
        # One at a time, as a batch would start a pool of threads that does not survive a fork.
        texts = map(str.lower, words) if recipe.lower_case else words
        return [tokenizer.encode(text).ids for text in texts]

    def run(_words: list[str], tokens: list[Tokens]) -> Float32s:
        # A word without tokens is given zeros afterwards; any token will do until then.
        ids = np.array([row or (0,) for row in tokens])
        given = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
            "position_ids": np.indices(ids.shape)[1],
        }
        feed = {name: given[name].astype(kind) for name, kind in inputs.items()}
        return recipe.pool(session.run(outputs[:1], feed)[0])

    unknown = tokenizer.token_to_id(getattr(tokenizer.model, "unk_token", None) or "<unk>")
    return Engine(tokenize, run, unknown)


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


def _torch_engine(model: Model) -> Engine:
    try:
        from sentence_transformers import SentenceTransformer
    except ImportError as error:
        raise InputError(
            f"{model.name} has no ONNX export that runs alone, so it needs sentence-transformers: "
            "pip install sentence-transformers"
        ) from error

    from threadpoolctl import ThreadpoolController

    model.fetch_weights()
    with _without_loading_bar():
        network = SentenceTransformer(str(model.folder), local_files_only=True)
    pools = ThreadpoolController()

    def tokenize(words: list[str]) -> list[list[int]]:
        if not callable(network.tokenizer):  # A static model has a bare tokenizers.Tokenizer.
            return [network.tokenizer.encode(word).ids for word in words]
        ids: list[list[int]] = network.tokenizer(words, truncation=True)["input_ids"]
        return ids

    def run(words: list[str], _tokens: list[Tokens]) -> Float32s:
        with pools.limit(limits=thread_count(), user_api="openmp"):
            matrix = network.encode(words, batch_size=len(words), show_progress_bar=False)
        return np.array(matrix, dtype=np.float32)

    return Engine(tokenize, run, getattr(network.tokenizer, "unk_token_id", None), most_threads=1)
