"""The vector file formats, told apart by content. A new one is a `Format` and a line here."""

import re

from affectcore import _core
from affectcore._runtime.errors import InputError
from affectcore.io.mistaken_files import mistake
from affectcore.vectors.formats.base import Format
from affectcore.vectors.formats.fasttext import FastTextModel
from affectcore.vectors.formats.word2vec import TextRows, Word2VecBinary
from affectcore.vectors.streams import Stream

FORMATS: list[type[Format]] = [
    FastTextModel,
    Word2VecBinary,
    TextRows,
]

_UNREADABLE = {
    rb"\Z": "it is an empty file.",
    rb"\xff\xfe|\xfe\xff": "it is UTF-16 text. Save it as UTF-8.",
    rb"[^\n\r\0]+\r[^\n]+\Z": "its lines end in a bare carriage return. Save it with line feeds.",
}


def open_format(stream: Stream) -> Format:
    """The reader for this stream, with its header read."""
    if other := mistake(stream.head):
        raise InputError(other)
    for start, message in _UNREADABLE.items():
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
