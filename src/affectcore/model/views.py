"""The vectors that a model was fitted on, and how it recognises them again."""

import hashlib
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from affectcore._runtime.arrays import Float32s
from affectcore._runtime.errors import InputError
from affectcore.model import defaults
from affectcore.model.spelling import Spelling
from affectcore.vectors import Embedding, VectorFile, Vectors, VectorSource, as_source
from affectcore.words.languages import language_code

_PROBES = 48
# Allows for the digits that a text file drops, and for another processor's rounding.
_TOLERANCE = 2e-3


def open_sources(vectors: object, *languages: str | None) -> list[VectorSource]:
    """One source for each view in `vectors`. None is the default, if the `languages` allow it."""
    foreign = [code for code in languages if code and language_code(code) != "en"]
    if vectors is None and foreign:
        raise InputError(
            f"The default vectors are for English, not {foreign[0]!r}. Pass vectors for that "
            f"language, such as fastText's, or --vectors {defaults.MULTILINGUAL_VECTORS}"
        )
    given = defaults.VECTORS if vectors is None else vectors
    specs = list(given) if isinstance(given, list | tuple) else [given]
    if not specs:
        raise InputError("The list of vectors is empty.")
    return [
        Spelling() if isinstance(spec, str) and spec == defaults.SPELLING else as_source(spec)
        for spec in specs
    ]


def require_vocabulary(source: VectorSource) -> None:
    """Before fitting: a source that cannot list its words says so when asked for them."""
    if not isinstance(source, Vectors | VectorFile):
        next(source.batches(), None)


@dataclass(eq=False)
class View:
    """A set of vectors, known by a sample of them, so that a converted or cut copy still passes."""

    name: str
    location: str | None
    probe_words: list[str]
    probe_vectors: Float32s
    _source: VectorSource | None = None

    @classmethod
    def of(cls, source: VectorSource, words: list[str], embedding: Embedding) -> Self:
        found = np.flatnonzero(embedding.found)
        rows = found[:: -(-len(found) // _PROBES)]
        probes = [words[row] for row in rows]
        return cls(source.name, source.location, probes, embedding.matrix[rows], source)

    @property
    def dimension(self) -> int:
        return int(self.probe_vectors.shape[1])

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(self.probe_vectors.tobytes()).hexdigest()[:16]

    @property
    def source(self) -> VectorSource:
        """The vectors. A loaded model opens them, and checks them, at their first use."""
        if self._source is not None:
            return self._source
        advice = "Pass them as `vectors` (--vectors)."
        if self.location is None:
            raise InputError(f"The model was fitted on vectors that were not in a file. {advice}")
        try:
            [source] = open_sources(self.location)
        except InputError as error:
            raise InputError(
                f"The model's vectors are no longer at {self.location}. {advice}"
            ) from error
        return self.attach(source)

    def attach(self, source: VectorSource) -> VectorSource:
        """Use `source` from now on, if it holds this view's vectors."""
        self._check(source.name, source.embed(self.probe_words))
        self._source, self.location = source, source.location or self.location
        return source

    def _check(self, name: str, probes: Embedding) -> None:
        refusal = f"{name} is not the set of vectors that the model was fitted on ({self.name})"
        if probes.matrix.shape[1] != self.dimension:
            raise InputError(
                f"{refusal}: it has {probes.matrix.shape[1]} dimensions, not {self.dimension}."
            )
        if not probes.found.any():
            raise InputError(f"{refusal}, or it lacks the rated words by which they are known.")
        ours, theirs = self.probe_vectors[probes.found], probes.matrix[probes.found]
        same = np.linalg.norm(ours - theirs, axis=1) <= _TOLERANCE * np.linalg.norm(ours, axis=1)
        # In a cut copy, a word may now match one that differs in case.
        if same.sum() < probes.found.sum() - probes.matches.get("case", 0) or not same.any():
            raise InputError(f"{refusal}: the same words have other vectors.")

    def embed(self, words: list[str]) -> Embedding:
        return self.source.embed(words)

    def state(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_source"}
