"""A view of words by their spelling: hashed character n-grams."""

from collections.abc import Iterable, Iterator

import numpy as np

from affectcore._runtime.errors import InputError
from affectcore.model.defaults import SPELLING
from affectcore.vectors import Embedding, Vectors, VectorSource
from affectcore.words.spelling import fold, word_list

_DIMENSION = 2048


class Spelling(VectorSource):
    """Each word's runs of three to five characters, its edges included."""

    name = "character n-grams"
    location = SPELLING

    def embed(self, words: Iterable[str]) -> Embedding:
        from sklearn.feature_extraction.text import HashingVectorizer

        asked = word_list(words)
        hashing = HashingVectorizer(
            analyzer="char_wb",
            ngram_range=(3, 5),
            preprocessor=fold,
            n_features=_DIMENSION,
            dtype=np.float32,
        )
        matrix = hashing.transform(asked).toarray() if asked else np.empty((0, _DIMENSION), "f4")
        return Embedding.of(asked, matrix, ["spelled"] * len(asked))

    def batches(self) -> Iterator[Vectors]:
        raise InputError("Spelling has no vocabulary of its own. Give a vector file first.")
