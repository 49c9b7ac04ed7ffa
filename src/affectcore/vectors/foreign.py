"""gensim's and spaCy's vectors, known by their attributes so that neither is imported."""

from typing import Any

import numpy as np

from affectcore._runtime.errors import InputError
from affectcore.vectors.memory import Vectors
from affectcore.vectors.subwords import Subwords


def from_gensim(model: Any) -> Vectors | None:
    """From KeyedVectors, or a Word2Vec or FastText model."""
    keyed = getattr(model, "wv", model)
    if not hasattr(keyed, "index_to_key"):
        return None
    # KeyedVectors may have unused rows, whose key is None.
    rows = [row for row, key in enumerate(keyed.index_to_key) if key is not None]
    matrix = keyed.vectors if len(rows) == len(keyed.vectors) else keyed.vectors[rows]
    words = [str(keyed.index_to_key[row]) for row in rows]
    vectors = Vectors(words, matrix, name="gensim vectors")
    if getattr(keyed, "bucket", 0):
        vectors.subwords = Subwords(
            (keyed.min_n, keyed.max_n, keyed.bucket, True),
            np.ascontiguousarray(keyed.vectors_ngrams, dtype=np.float32),
            np.arange(keyed.bucket, dtype=np.int32),
        )
    return vectors


def from_spacy(pipeline: Any) -> Vectors | None:
    """From a Language or its Vocab."""
    vocabulary = getattr(pipeline, "vocab", pipeline)
    table = getattr(vocabulary, "vectors", vocabulary)
    if not hasattr(table, "key2row"):
        return None
    strings = vocabulary.strings
    rows = {strings[key]: row for key, row in table.key2row.items() if key in (strings or ())}
    if not rows:
        raise InputError(
            "This spaCy pipeline lists no word vectors. Use one that does, such as en_core_web_lg."
        )
    name = getattr(table, "name", None) or "spaCy vectors"
    return Vectors(rows, np.asarray(table.data)[list(rows.values())], name=name)
