"""From whatever a user gives as vectors to a source."""

import os
import re
from pathlib import Path

from affectcore._runtime.errors import InputError
from affectcore.vectors.encoders import Encoder, FolderModel, HubModel
from affectcore.vectors.files import open_file
from affectcore.vectors.foreign import from_gensim, from_spacy
from affectcore.vectors.hub import Repository
from affectcore.vectors.source import VectorSource

_LAYERS = re.compile(r"layers?=(\d{1,4})(?:[-–](\d{1,4}))?")


def as_source(spec: object) -> VectorSource:
    """Open anything that can serve as vectors. Nothing is read or downloaded until it is used.

    Parameters
    ----------
    spec : str, path, Vectors, gensim model or spaCy pipeline
        A string or path names a vector file, an encoder's folder, an encoder on the Hugging Face
        Hub (``hf:ORG/MODEL[@REVISION]``), a vector file there (``hf:ORG/REPO#file=NAME``),
        ``glove`` or ``fasttext:LANGUAGE``. An encoder may end in ``#layers=A-B`` or ``#layers=A``.

    Returns
    -------
    VectorSource
        Its `embed` gives the vectors of words.

    Examples
    --------
    >>> as_source("hf:sentence-transformers/all-mpnet-base-v2#layers=2-6").name
    'all-mpnet-base-v2 (layers 2-6)'
    """
    if isinstance(spec, VectorSource):
        return spec
    if isinstance(spec, str | os.PathLike):
        return _encoder(spec) or open_file(spec)
    for convert in (from_gensim, from_spacy):
        if (vectors := convert(spec)) is not None:
            return vectors
    raise InputError(
        f"Cannot use a {type(spec).__name__} as vectors. Give a path, 'hf:ORG/MODEL', "
        "Vectors(words, matrix), gensim KeyedVectors or a spaCy pipeline."
    )


def _encoder(spec: str | os.PathLike[str]) -> Encoder | None:
    if isinstance(spec, str) and spec.startswith("hf:"):
        name, mark, option = spec.removeprefix("hf:").partition("#")
        if "#file=" in spec:
            return None
        return Encoder(HubModel(Repository(name)), _layers(option) if mark else None)
    path = Path(spec).expanduser()
    if path.is_dir():
        return Encoder(FolderModel(path))
    folder, _, option = str(path).rpartition("#")
    if folder and Path(folder).is_dir() and not path.exists():
        return Encoder(FolderModel(Path(folder)), _layers(option))
    return None


def _layers(option: str) -> range:
    found = _LAYERS.fullmatch(option)
    if layers := found and range(int(found[1]), int(found[2] or found[1]) + 1):
        return layers
    raise InputError(
        f"Cannot understand #{option}. Name an encoder's layers from the lowest to the highest, as "
        "in #layers=2-6, or a single one, as in #layers=4."
    )
