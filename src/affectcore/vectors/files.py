"""Vectors in a file: loaded whole, or streamed for just the words that are needed."""

import platform
import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import cached_property
from pathlib import Path, PurePosixPath

import numpy as np

from affectcore._runtime.errors import InputError, examples, notify, whole_number
from affectcore._runtime.outputs import PathLike
from affectcore._runtime.progress import task
from affectcore.vectors.formats import open_format
from affectcore.vectors.hub import Repository
from affectcore.vectors.memory import BATCH_VALUES, Vectors
from affectcore.vectors.reading import Reading
from affectcore.vectors.source import Embedding, VectorSource
from affectcore.vectors.streams import open_stream
from affectcore.words.languages import language_code
from affectcore.words.spelling import word_list

_OPTION = re.compile(r"(.+)#(member|language)=([^#]+)", re.DOTALL)
_GLOVE = "hf:stanfordnlp/glove#file=glove.840B.300d.zip"
_FASTTEXT = "hf:facebook/fasttext-{}-vectors#file=model.bin"
# A file this small is kept in memory after its first use.
_SMALL_FILE = 64 << 20


class VectorFile(VectorSource):
    """A vector file that is read when it is used, in memory that follows the words asked for.

    Get one from `as_source`. It refuses to go on if the file changes after its first use.
    """

    def __init__(
        self, path: PathLike, member: str | None = None, language: str | None = None
    ) -> None:
        self._path = Path(path).expanduser().absolute()
        self._member, self._language = member, language
        self.name = Path(member or path).name
        options = {"member": member, "language": language}
        self._suffix = "".join(f"#{key}={value}" for key, value in options.items() if value)
        # The vectors last read, and the words that they were read for (None for all).
        self._held: tuple[Vectors, frozenset[str] | None] | None = None
        self._said: set[str] = set()
        # By machine, as each in a cluster may have its own copy.
        self._stamps: dict[str, tuple[int, int, int]] = {}

    @property
    def path(self) -> Path:
        return self._path

    @cached_property
    def location(self) -> str | None:  # type: ignore[override]
        return f"{self._path}{self._suffix}" if self._path.is_file() else None

    def __repr__(self) -> str:
        return f"<VectorFile {self.name!r}>"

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
        self._require_unchanged()
        with open_stream(self.path, self._member) as stream, task(f"Reading {self.name}") as report:
            file = open_format(stream)
            reading = Reading(file, words, limit, self._language)
            size = None if whole else max(BATCH_VALUES // max(file.dimension, 32), 1)
            with closing(reading.parts(size, report)) as parts:
                for kept, matrix in parts:
                    vectors = Vectors.unchecked(kept, matrix, self.name)
                    if whole:
                        vectors.location, vectors.subwords = self.location, file.subwords
                        vectors.revision = self.revision
                    yield vectors
        self._require_unchanged()
        for notice in reading.notices(self.name):
            if notice not in self._said:
                self._said.add(notice)
                notify(notice)

    def _require_unchanged(self) -> None:
        if self.path.is_file():
            status = self.path.stat()
            stamp = status.st_size, status.st_mtime_ns, status.st_ino
            if self._stamps.setdefault(platform.node(), stamp) != stamp:
                raise InputError(
                    f"{self.path} has changed since it was first read, so its vectors may no "
                    "longer be the same. Load or fit the model again."
                )


class HubFile(VectorFile):
    """A vector file on the Hugging Face Hub, which is downloaded at its first use."""

    def __init__(self, spec: str, member: str | None, language: str | None) -> None:
        repository, _, self._file = spec.removeprefix("hf:").partition("#file=")
        self._repository = Repository(repository)
        super().__init__(self._file, member, language)
        if PurePosixPath(self.name).stem in ("model", "vectors"):
            self.name = self._repository.name.rpartition("/")[2]

    @property
    def path(self) -> Path:
        repository = self._repository
        path = repository.folder / self._file
        if not path.is_file() and self._file not in repository.files:
            largest = sorted(repository.files, key=repository.files.__getitem__, reverse=True)
            raise InputError(
                f"hf:{repository.name} has no file {self._file!r}. It has {examples(largest)}."
            )
        repository.fetch([self._file])
        return path

    @cached_property
    def location(self) -> str:  # type: ignore[override]
        return f"{self._repository.location}#file={self._file}{self._suffix}"

    @property
    def revision(self) -> str:  # type: ignore[override]
        return self._repository.commit


def open_file(spec: PathLike, member: str | None = None, language: str | None = None) -> VectorFile:
    """From a path, a file on the Hub or its short name, with any #member= and #language=."""
    options = {"member": member, "language": language}
    name = spec if isinstance(spec, str) else str(Path(spec))
    while not (path := Path(name).expanduser()).exists() and (option := _OPTION.fullmatch(name)):
        name = option[1]
        options[option[2]] = options[option[2]] or option[3]
    if path.exists():
        return VectorFile(path, **options)
    if name == "glove":
        name = _GLOVE
    elif name.startswith("fasttext:"):
        name = _FASTTEXT.format(language_code(name.removeprefix("fasttext:")))
    if not name.startswith("hf:"):
        raise InputError(
            f"Cannot read {path}: there is no such file. Give the path of a vector file, "
            "or an encoder as hf:ORG/MODEL."
        )
    if "#file=" not in name:
        raise InputError(f"{name} is an encoder, not a file. Pass it as it is to fit or extend.")
    return HubFile(name, **options)


def load_vectors(
    path: PathLike,
    *,
    words: Iterable[str] | None = None,
    limit: int | None = None,
    member: str | None = None,
    language: str | None = None,
) -> Vectors:
    """Load a word2vec, GloVe or fastText file, plain or packed as gz, bz2, xz, zst or zip.

    Parameters
    ----------
    path : str or path
        The file, whose format is told from its content. It may be on the Hugging Face Hub:
        ``hf:ORG/REPO#file=NAME``, ``glove`` or ``fasttext:LANGUAGE``.
    words : iterable of str, optional
        Keep only the rows that these words could match, by case and phrase too. A fastText model
        adds a row for each word outside its vocabulary.
    limit : int, optional
        Read only this many rows, which in most files are the most frequent words.
    member : str, optional
        The file to read, in a zip archive that holds several.
    language : str, optional
        Keep the keys with this ConceptNet prefix (``/c/en/`` for "en"), and remove it.

    Returns
    -------
    Vectors
        The words and their matrix, in memory.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> file = pathlib.Path(tempfile.mkdtemp(), "vectors.txt")
    >>> _ = file.write_text("joy 1 0\\ngrief 0 1\\ntable 1 1\\n")
    >>> load_vectors(file, words=["Joy", "grief"]).words
    ['joy', 'grief']
    """
    limit = None if limit is None else whole_number("limit", limit, least=0)
    asked = None if words is None else word_list(words)
    vectors = open_file(path, member, language).load(asked, limit)
    return _with_unknown_words(vectors, asked) if asked and vectors.subwords else vectors


def _with_unknown_words(vectors: Vectors, asked: list[str]) -> Vectors:
    known = Vectors.unchecked(vectors.words, vectors.matrix, vectors.name)
    listed = set(known.words)
    unknown = [word for word in dict.fromkeys(known.embed(asked).missing) if word not in listed]
    composed = vectors.embed(unknown)
    words = known.words + [unknown[at] for at in np.flatnonzero(composed.found)]
    matrix = np.concatenate([known.matrix, composed.matrix[composed.found]])
    return Vectors.unchecked(words, matrix, vectors.name, vectors.location)
