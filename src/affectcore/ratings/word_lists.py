"""The words of a list, or of a rating table."""

import pyarrow.compute as pc

from affectcore._runtime.outputs import PathLike
from affectcore.io import read_word_list
from affectcore.ratings.catalogue import recognise


def read_words(path: PathLike, encoding: str | None = None) -> list[str]:
    """The words of a list or a table, in order, repeats included."""
    table = read_word_list(path, encoding)
    words = table.words(table.word_position() if len(table.columns) > 1 else 0)
    if known := recognise(table.names):
        words = pc.utf8_rtrim(words, known.footnote)
    return list(filter(None, words.to_pylist()))
