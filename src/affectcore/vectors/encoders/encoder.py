"""An encoder as a source of word vectors."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import cached_property
from itertools import repeat
from typing import Any
from unicodedata import normalize

import numpy as np

from affectcore._runtime.errors import InputError
from affectcore._runtime.progress import task
from affectcore.vectors.encoders.cache import WordCache
from affectcore.vectors.encoders.engines import Engine, load_engine
from affectcore.vectors.encoders.models import Model
from affectcore.vectors.memory import Vectors
from affectcore.vectors.source import Embedding, VectorSource
from affectcore.words.spelling import word_list

# An interrupted run loses no more than this.
_WORDS_PER_SAVE = 4096


class Encoder(VectorSource):
    """Gives any word the vector that sentence-transformers would. Each word is encoded once."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self.name, self.location = model.name, model.location

    def __repr__(self) -> str:
        return f"<Encoder {self.location!r}>"

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "_engine"}

    @property
    def revision(self) -> str:
        """The Hub's commit, or a digest of a folder's file sizes and dates."""
        return self._model.revision

    @cached_property
    def _engine(self) -> Engine:
        return load_engine(self._model)

    def embed(self, words: Iterable[str]) -> Embedding:
        asked = word_list(words)
        texts = [normalize("NFC", word.strip().encode(errors="ignore").decode()) for word in asked]
        distinct = list(dict.fromkeys(texts)) or [""]  # Even no words need the dimension.
        cache = WordCache(self.revision)
        vectors = cache.get(distinct)
        if new := [text for text in distinct if text not in vectors]:
            vectors |= self._encode(new, cache)
        values = np.frombuffer(bytearray().join(map(vectors.__getitem__, texts)), dtype=np.float32)
        matrix = values.reshape(len(texts), len(vectors[distinct[0]]) // 4)
        return Embedding.of(asked, matrix, repeat("encoded", len(asked)))

    def _encode(self, texts: list[str], cache: WordCache) -> dict[str, bytes]:
        vectors: dict[str, bytes] = {}
        unsaved: dict[str, bytes] = {}
        parts = self._engine.encode(texts)
        with closing(parts), task(f"Encoding {len(texts):,} words") as report:
            for words, matrix, done in parts:
                unsaved.update(zip(words, map(np.ndarray.tobytes, matrix), strict=True))
                if len(unsaved) >= _WORDS_PER_SAVE:
                    cache.put(unsaved)
                    vectors |= unsaved
                    unsaved = {}
                report(done)
        cache.put(unsaved)
        return vectors | unsaved

    def batches(self) -> Iterator[Vectors]:
        raise InputError(
            f"{self.name} is an encoder, which has no vocabulary to list. Say which words you "
            "want (--words or --top), or use a vector file."
        )
