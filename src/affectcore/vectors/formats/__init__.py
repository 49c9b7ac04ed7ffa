"""The vector file formats, told apart by content. A new one is a `Format` and a line here."""

import re

from affectcore import _core
from affectcore.errors import InputError
from affectcore.vectors.formats.base import Format
from affectcore.vectors.formats.fasttext import FastTextModel
from affectcore.vectors.formats.word2vec import TextRows, Word2VecBinary
from affectcore.vectors.streams import Stream

FORMATS: list[type[Format]] = [
    FastTextModel,
    Word2VecBinary,
    TextRows,
]

# What people have in hand when they think that they have vectors.
_MISTAKES = {
    rb"\Z": "it is an empty file.",
    rb"version https://git-lfs": "it is a Git LFS pointer. Fetch the file with `git lfs pull`.",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|head|\?xml)[ >]\s*[^-\d\s]": (
        "it is an HTML page, probably saved in place of the download. Download the file again."
    ),
    rb"\x80[\x02-\x05]": (
        "it is a Python pickle, which could run code when opened. If gensim saved it and you "
        "trust it, load it with gensim and pass the object."
    ),
    rb"\x93NUMPY": "it is a NumPy array, which has no words. Use Vectors(words, matrix).",
    rb"\xff\xfe|\xfe\xff": "it is UTF-16 text. Save it as UTF-8.",
    rb"[^\n\r\0]+\r[^\n]+\Z": "its lines end in a bare carriage return. Save it with line feeds.",
    rb"(?s).{257}ustar[\0 ]": "it is a tar archive. Unpack it first.",
    rb"\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a": "it is a zstd, 7z or RAR archive. Unpack it first.",
}


def open_format(stream: Stream) -> Format:
    """The reader for this stream, with its header read."""
    for start, message in _MISTAKES.items():
        if re.match(start, stream.head):
            raise InputError(message)
    for format_ in FORMATS:
        if format_.recognises(stream.head):
            return format_(stream)
    if len(stream.head) > (limit := _core.vectors.MAX_ROW_BYTES):
        raise InputError(f"its first row is longer than the limit of {limit >> 20} MiB.")
    raise InputError(
        "it is not a word2vec, GloVe or fastText file. In a text file, each line is a word and "
        "then its values, with spaces between. (Of GloVe's own output, use the .txt file.)"
    )
