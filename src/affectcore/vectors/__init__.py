"""From words to rows: vectors in memory, in files and from encoders, behind one interface."""

from affectcore.vectors.encoders import Encoder
from affectcore.vectors.files import VectorFile, load_vectors
from affectcore.vectors.memory import Vectors
from affectcore.vectors.source import Embedding, VectorSource
from affectcore.vectors.specs import as_source

__all__ = [
    "Embedding",
    "Encoder",
    "VectorFile",
    "VectorSource",
    "Vectors",
    "as_source",
    "load_vectors",
]
