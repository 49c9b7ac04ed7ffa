"""From whatever a user gives as vectors to a source."""

import os
from pathlib import Path

from affectcore._runtime.errors import InputError
from affectcore.vectors.encoders import Encoder, FolderModel, HubModel
from affectcore.vectors.files import VectorFile
from affectcore.vectors.foreign import from_gensim, from_spacy
from affectcore.vectors.source import VectorSource


def as_source(spec: object) -> VectorSource:
    """From Vectors, a path, "hf:ORG/MODEL", an encoder's folder, or a gensim or spaCy model.

    Nothing is read or downloaded until the source is used.
    """
    if isinstance(spec, VectorSource):
        return spec
    if isinstance(spec, str) and spec.startswith("hf:"):
        return Encoder(HubModel(spec.removeprefix("hf:")))
    if isinstance(spec, str | os.PathLike):
        path = Path(spec).expanduser()
        return Encoder(FolderModel(path)) if path.is_dir() else VectorFile(path)
    for convert in (from_gensim, from_spacy):
        if (vectors := convert(spec)) is not None:
            return vectors
    raise InputError(
        f"Cannot use a {type(spec).__name__} as vectors. Give a path, 'hf:ORG/MODEL', "
        "Vectors(words, matrix), gensim KeyedVectors or a spaCy pipeline."
    )
