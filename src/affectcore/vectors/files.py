"""Vectors in a file: loaded whole, or streamed for just the words that are needed."""

import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

import numpy as np

from affectcore._runtime.errors import InputError, notify, whole_number
from affectcore._runtime.outputs import PathLike
from affectcore._runtime.progress import task
from affectcore.vectors.formats import open_format
from affectcore.vectors.memory import BATCH_VALUES, Vectors
from affectcore.vectors.reading import Reading
from affectcore.vectors.source import Embedding, VectorSource
from affectcore.vectors.streams import open_stream
from affectcore.words.spelling import word_list

_OPTION = re.compile(r"(.+)#(member|language)=([^#]+)", re.DOTALL)
# A file this small is kept in memory after its first use.
_SMALL_FILE = 64 << 20


class VectorFile(VectorSource):
    """A vector file that is read when it is used, in memory that follows the words asked for."""

    def __init__(
        self, path: PathLike, *, member: str | None = None, language: str | None = None
    ) -> None:
        options = {"member": member, "language": language}
        self.path = Path(path).expanduser()
        while not self.path.exists() and (option := _OPTION.fullmatch(str(self.path))):
            self.path = Path(option[1])
            options[option[2]] = options[option[2]] or option[3]
        if not self.path.exists():
            raise InputError(
                f"Cannot read {self.path}: there is no such file. Give the path of a vector file, "
                "or an encoder as hf:ORG/MODEL."
            )
        self._member, self._language = options["member"], options["language"]
        suffix = "".join(f"#{key}={value}" for key, value in options.items() if value)
        self.name = Path(self._member or self.path).name
        self.location = f"{self.path.absolute()}{suffix}" if self.path.is_file() else None
        # The vectors last read, and the words that they were read for (None for all).
        self._held: tuple[Vectors, frozenset[str] | None] | None = None
        self._said: set[str] = set()

    def __repr__(self) -> str:
        return f"<VectorFile {self.location or self.name!r}>"

    def __getstate__(self) -> dict[str, object]:
        # Rows that can be read again need not travel to every task of a cluster.
        return vars(self) | {"_held": None if self.location else self._held}

    def load(self, words: list[str] | None = None, limit: int | None = None) -> Vectors:
        """The file's first `limit` rows, or those among them that could match `words`."""
        [vectors] = self._read(words, limit, whole=True)
        return vectors

    def embed(self, words: Iterable[str]) -> Embedding:
        asked = word_list(words)
        held = self._held
        if held is None or not (held[1] is None or held[1].issuperset(asked)):
            # A pipe can be read only once.
            if not self.path.is_file() or self.path.stat().st_size <= _SMALL_FILE:
                held = self._held = self.load(), None
            else:
                held = self._held = self.load(asked), frozenset(asked)
        return held[0].embed(asked)

    def batches(self) -> Iterator[Vectors]:
        if self._held and self._held[1] is None:
            return self._held[0].batches()
        return self._read(None, None, whole=False)

    def _read(self, words: list[str] | None, limit: int | None, whole: bool) -> Iterator[Vectors]:
        with open_stream(self.path, self._member) as stream, task(f"Reading {self.name}") as report:
            file = open_format(stream)
            reading = Reading(file, words, limit, self._language)
            size = None if whole else max(BATCH_VALUES // max(file.dimension, 32), 1)
            with closing(reading.parts(size, report)) as parts:
                for kept, matrix in parts:
                    vectors = Vectors.unchecked(kept, matrix, self.name)
                    if whole:
                        vectors.location, vectors.subwords = self.location, file.subwords
                    yield vectors
        for notice in reading.notices(self.name):
            if notice not in self._said:
                self._said.add(notice)
                notify(notice)


def load_vectors(
    path: PathLike,
    *,
    words: Iterable[str] | None = None,
    limit: int | None = None,
    member: str | None = None,
    language: str | None = None,
) -> Vectors:
    """Load a word2vec, GloVe or fastText file, plain or packed as gz, bz2, xz, zst or zip.

    Args:
        path: The file. Its format is told from its content.
        words: Keep only the rows that these words could match, by case and phrase too. A fastText
            model adds a row for each word outside its vocabulary.
        limit: Read only this many rows, which in most files are the most frequent words.
        member: The file to read, in a zip archive that holds several.
        language: Keep the keys with this ConceptNet prefix (`/c/en/` for "en"), and remove it.
    """
    limit = None if limit is None else whole_number("limit", limit, least=0)
    if str(path).startswith("hf:"):
        raise InputError(f"{path} is an encoder, not a file. Pass it as it is to fit or extend.")
    asked = None if words is None else word_list(words)
    vectors = VectorFile(path, member=member, language=language).load(asked, limit)
    return _with_unknown_words(vectors, asked) if asked and vectors.subwords else vectors


def _with_unknown_words(vectors: Vectors, asked: list[str]) -> Vectors:
    known = Vectors.unchecked(vectors.words, vectors.matrix, vectors.name)
    listed = set(known.words)
    unknown = [word for word in dict.fromkeys(known.embed(asked).missing) if word not in listed]
    composed = vectors.embed(unknown)
    words = known.words + [unknown[at] for at in np.flatnonzero(composed.found)]
    matrix = np.concatenate([known.matrix, composed.matrix[composed.found]])
    return Vectors.unchecked(words, matrix, vectors.name, vectors.location)
