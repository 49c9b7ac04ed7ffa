"""Views of words by their vectors or their spelling, and how a model recognises them again."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

import numpy as np

from affectcore._runtime.arrays import Float32s
from affectcore._runtime.errors import InputError, examples
from affectcore.features.base import Block, Feature
from affectcore.ratings import Ratings
from affectcore.vectors import Embedding, Encoder, Vectors, VectorSource, as_source
from affectcore.words.items import Items
from affectcore.words.spelling import fold, word_list

_PROBES = 48
_SPELLING_DIMENSION = 2048


class Spelling(VectorSource):
    """Each word's runs of three to five characters, its edges included."""

    name, location, revision = "character n-grams", "spelling", None

    def embed(self, words: Iterable[str]) -> Embedding:
        from sklearn.feature_extraction.text import HashingVectorizer

        asked = word_list(words)
        hashing = HashingVectorizer(
            analyzer="char_wb",
            ngram_range=(3, 5),
            preprocessor=fold,
            n_features=_SPELLING_DIMENSION,
            dtype=np.float32,
        )
        matrix = hashing.transform(asked or [""]).toarray()[: len(asked)]
        return Embedding.of(asked, matrix, ["spelled"] * len(asked))

    def batches(self) -> Iterator[Vectors]:
        raise InputError("Spelling has no vocabulary of its own. Give a vector file first.")


def open_source(spec: object) -> VectorSource:
    return Spelling() if isinstance(spec, str) and spec == Spelling.location else as_source(spec)


def embed_texts(source: VectorSource, texts: list[str], beside: list[str]) -> Embedding:
    """The vectors of the words `beside`, then of `texts`, in one pass over the source.

    A file has no vector for a whole text, which gets the mean of its words'.
    """
    if isinstance(source, Encoder) or not texts:
        return source.embed(beside + texts)
    split = [[word.strip(".,;:()") for word in text.split()] for text in texts]
    found = source.embed([*beside, *(word for words in split for word in words)])
    owners = np.repeat(np.arange(len(texts)), list(map(len, split)))
    sums = np.zeros((len(texts), found.matrix.shape[1]), np.float32)
    np.add.at(sums, owners, found.matrix[len(beside) :])
    sums /= np.maximum(np.bincount(owners, found.found[len(beside) :], len(texts)), 1)[:, None]
    own = found.found[: len(beside)]
    matrix = np.vstack([found.matrix[: len(beside)], sums])
    return replace(found, matrix=matrix, found=np.append(own, sums.any(axis=1)))


@dataclass(eq=False)
class View(Feature):
    """A set of vectors, known by a sample of them, so that a converted or cut copy still passes."""

    kind: ClassVar[str] = "vectors"
    name: str
    location: str | None
    revision: str | None = None
    #: How many rated words matched in each way.
    matches: dict[str, int] = field(default_factory=dict)
    probe_words: list[str] = field(default_factory=list)
    probe_vectors: Float32s = field(default_factory=lambda: np.empty((0, 0), np.float32))
    _source: VectorSource | None = None

    @classmethod
    def of(cls, source: VectorSource) -> Self:
        location = Spelling.location if isinstance(source, Spelling) else None
        return cls(source.name, location, _source=source)

    @property
    def dimension(self) -> int:
        return int(self.probe_vectors.shape[1])

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(self.probe_vectors.tobytes()).hexdigest()[:16]

    @property
    def is_semantic(self) -> bool:
        """Whether it gives the meaning of the words themselves."""
        return self.kind == View.kind and self.location != Spelling.location

    @property
    def source(self) -> VectorSource:
        """The vectors. A loaded model opens them, and checks them, at their first use."""
        if self._source is not None:
            return self._source
        advice = "Pass them as `vectors` (--vectors)."
        if self.location is None:
            raise InputError(f"The model was fitted on vectors that were not in a file. {advice}")
        try:
            source = open_source(self.location)
        except InputError as error:
            raise InputError(
                f"The model's vectors are no longer at {self.location}. {advice}"
            ) from error
        return self.attach(source)

    def _embed(self, items: Items, source: VectorSource) -> Embedding:
        """An encoder reads a sense as it is written. In a file, it is between its two parts."""
        words, senses = items.bases, items.senses
        if words == items.spellings:
            return source.embed(words)
        if isinstance(source, Encoder):
            return source.embed(
                [items.spellings[r] if r in senses else w for r, w in enumerate(words)]
            )
        rows, count = np.array(list(senses), dtype=np.int64), len(words)
        marked = np.flatnonzero(np.not_equal(words, items.spellings))
        listed = [items.spellings[row] for row in marked]
        both = embed_texts(source, list(senses.values()), words + listed)
        matrix, found = both.matrix[:count], both.found[:count]
        glossed = found[rows] & both.found[count + len(listed) :]
        matrix[rows[glossed]] += both.matrix[count + len(listed) :][glossed]
        matrix[rows[glossed]] /= 2
        # A file may list such a spelling itself.
        own = both.found[count : count + len(listed)] & (getattr(source, "subwords", None) is None)
        matrix[marked[own]] = both.matrix[count : count + len(listed)][own]
        ways = ("sense" if row in senses else "exact" for row in range(count))
        return Embedding.of(items.spellings, matrix, ways)

    def fit(self, ratings: Ratings, earlier: list[Block]) -> Block:
        source, words = self.source, ratings.items.spellings
        embedding = self._embed(ratings.items, source)
        if not len(found := np.flatnonzero(embedding.found)):
            raise InputError(
                f"{ratings.name} and {self.name} have no word in common (rated: "
                f"{examples(words)}). Check the word column and the vectors' language."
            )
        rows = found[:: -(-len(found) // _PROBES)]
        self.probe_words, self.probe_vectors = [words[row] for row in rows], embedding.matrix[rows]
        self.location, self.revision = source.location, source.revision
        self.matches = embedding.matches
        return Block(embedding.matrix, embedding.found)

    def transform(self, items: Items, earlier: list[Block]) -> Block:
        embedding = self._embed(items, self.source)
        return Block(embedding.matrix, embedding.found)

    def attach(self, source: VectorSource) -> VectorSource:
        """Use `source` from now on, if it holds this view's vectors."""
        probes = self._embed(Items(self.probe_words), source)
        refusal = (
            f"{source.name} is not the set of vectors that the model was fitted on ({self.name})"
        )
        if probes.matrix.shape[1] != self.dimension:
            raise InputError(
                f"{refusal}: it has {probes.matrix.shape[1]} dimensions, not {self.dimension}."
            )
        if not probes.found.any():
            raise InputError(f"{refusal}, or it lacks the rated words by which they are known.")
        ours, theirs = self.probe_vectors[probes.found], probes.matrix[probes.found]
        same = np.linalg.norm(ours - theirs, axis=1) <= source.tolerance * np.linalg.norm(
            ours, axis=1
        )
        # In a cut copy, a word may now match one that differs in case, and a sense may lose a part.
        loose = probes.matches.get("case", 0) + sum(not w[-1:].isalpha() for w in self.probe_words)
        if same.sum() < probes.found.sum() - loose or not same.any():
            raise InputError(f"{refusal}: the same words have other vectors.")
        self._source, self.location = source, source.location or self.location
        return source

    def state(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "location": self.location,
            "revision": self.revision,
            "matches": self.matches,
            "probe_words": self.probe_words,
            "probe_vectors": self.probe_vectors,
        }

    @classmethod
    def restored(cls, state: dict[str, Any]) -> Self:
        return cls(**state)
