"""An encoder as a source of word vectors."""

import hashlib
from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from itertools import repeat
from typing import Any
from unicodedata import normalize

import numpy as np

from affectcore._runtime.arrays import Float32s
from affectcore._runtime.errors import InputError, examples
from affectcore._runtime.progress import task
from affectcore._runtime.threads import threaded
from affectcore.vectors.encoders.cache import WordCache
from affectcore.vectors.encoders.engines import Engine, load_engine
from affectcore.vectors.encoders.models import Model
from affectcore.vectors.memory import Vectors
from affectcore.vectors.source import Embedding, VectorSource
from affectcore.words.spelling import word_list

Tokens = tuple[int, ...]
# Raise this whenever a change gives words other vectors, so that cached ones are not used.
_ARITHMETIC = 1
# An interrupted run loses no more than this.
_WORDS_PER_SAVE = 2048
# Enough rows for matrix products to run at full speed, and few enough to stay in the cache.
_BATCH_TOKENS = 384


class Encoder(VectorSource):
    """A language model that gives any word, phrase or sentence a vector. Each is encoded once.

    Get one from `as_source`. Without `layers`, a vector is what sentence-transformers gives. With
    them, it is the mean over those layers of the tokens' mean, each layer's at unit length.
    """

    def __init__(self, model: Model, layers: range | None = None) -> None:
        self._model, self._layers = model, layers
        self.name, self._suffix = model.name, ""
        if layers:
            span = f"{layers[0]}-{layers[-1]}" if len(layers) > 1 else str(layers[0])
            self.name += f" ({'layers' if len(layers) > 1 else 'layer'} {span})"
            self._suffix = f"#layers={span}"
            # Where processors round a float differently, a byte may flip, and then others do.
            self.tolerance = 0.1

    def __repr__(self) -> str:
        return f"<Encoder {self.name!r}>"

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key not in ("_engine", "_cache")}

    @property
    def location(self) -> str:  # type: ignore[override]
        """Names the commit too, so it opens exactly this model again."""
        return self._model.location + self._suffix

    @property
    def revision(self) -> str | None:  # type: ignore[override]
        """The Hub's commit; None for a folder."""
        return self._model.revision

    @cached_property
    def _engine(self) -> Engine:
        with _as_input_error(f"Cannot load the encoder {self.name}"):
            return load_engine(self._model, self._layers)

    @cached_property
    def _cache(self) -> WordCache:
        with _as_input_error(f"Cannot load the encoder {self.name}"):
            facts = _ARITHMETIC, self._model.identity, self._model.recipe, self._layers
        return WordCache(hashlib.sha256(repr(facts).encode()).hexdigest()[:32])

    def embed(self, words: Iterable[str]) -> Embedding:
        asked = word_list(words)
        texts = [normalize("NFC", word.strip().encode(errors="ignore").decode()) for word in asked]
        distinct = list(dict.fromkeys(texts)) or [""]  # Even no words need the dimension.
        vectors = self._cache.get(distinct)
        if new := [text for text in distinct if text not in vectors]:
            vectors |= self._encode(new)
        values = np.frombuffer(bytearray().join(map(vectors.__getitem__, texts)), dtype=np.float32)
        matrix = values.reshape(len(texts), len(vectors[distinct[0]]) // 4)
        return Embedding.of(asked, matrix, repeat("encoded", len(asked)))

    def _encode(self, texts: list[str]) -> dict[str, bytes]:
        vectors: dict[str, bytes] = {}
        unsaved: dict[str, bytes] = {}
        parts = _encoded(self._engine, texts)
        with closing(parts), task(f"Encoding {len(texts):,} words") as report:
            for words, matrix, done in parts:
                unsaved.update(zip(words, map(np.ndarray.tobytes, matrix), strict=True))
                if len(unsaved) >= _WORDS_PER_SAVE:
                    self._cache.put(unsaved)
                    vectors |= unsaved
                    unsaved = {}
                report(done)
        self._cache.put(unsaved)
        return vectors | unsaved

    def batches(self) -> Iterator[Vectors]:
        raise InputError(
            f"{self.name} is an encoder, which has no vocabulary to list. Say which words you "
            "want (--words or --top), or use a vector file."
        )


def _encoded(engine: Engine, words: list[str]) -> Generator[tuple[list[str], Float32s, float]]:
    """Some words, their vectors and the share of the work that is done, until all are."""
    spellings: dict[Tokens, list[str]] = defaultdict(list)
    with _as_input_error("The encoder cannot split the words into tokens"):
        for word, ids in zip(words, engine.tokenize(words), strict=True):
            spellings[tuple(ids)].append(word)
    # Words of one token count go together, so nothing is padded.
    by_length: dict[int, list[Tokens]] = defaultdict(list)
    for tokens in spellings:
        by_length[len(tokens)].append(tokens)
    batches = [
        group[start : start + step]
        for length, group in by_length.items()
        for step in [max(_BATCH_TOKENS // max(length, 1), 1)]
        for start in range(0, len(group), step)
    ]

    def telling(tokens: Iterable[int]) -> list[int]:
        return [token for token in tokens if token not in engine.blank_tokens]

    nothing = telling(engine.tokenize([""])[0])

    def run(batch: list[Tokens]) -> Float32s:
        spelled = [spellings[tokens][0] for tokens in batch]
        with _as_input_error(f"The encoder failed on {examples(spelled, 2)}"):
            # A word without tokens is given zeros below; any token will do until then.
            matrix = engine.run(spelled, np.array([tokens or (0,) for tokens in batch]))
        # Words made only of unknown characters, such as most emoji, would all get one vector.
        matrix[[telling(tokens) == nothing for tokens in batch]] = 0
        return np.repeat(matrix, [len(spellings[tokens]) for tokens in batch], axis=0)

    done, total = 0, max(sum(map(len, spellings)), 1)
    with closing(threaded(run, batches, engine.most_threads)) as matrices:
        for batch, matrix in zip(batches, matrices, strict=True):
            done += len(batch) * len(batch[0])
            yield [word for tokens in batch for word in spellings[tokens]], matrix, done / total


@contextmanager
def _as_input_error(failure: str) -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError):
        raise
    except KeyError as error:
        raise InputError(f"{failure}: its files lack {error}.") from error
    except Exception as error:  # tokenizers and onnxruntime raise nothing more specific.
        raise InputError(f"{failure}: {error}") from error
