"""The words of a list, or of a rating table."""

import pyarrow.compute as pc

from affectcore._runtime.outputs import PathLike
from affectcore.io import read_word_list
from affectcore.ratings.catalogue import recognise
from affectcore.ratings.shapes import stacked


def read_words(path: PathLike, encoding: str | None = None) -> list[str]:
    """The words of a list or a table, in order, repeats included.

    Parameters
    ----------
    path : path
        A word or phrase on each line, words between commas, or any table with a column of words.
    encoding : str, optional
        Needed for anything but UTF-8, UTF-16 and Windows-1252.

    Returns
    -------
    list of str

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = (path := pathlib.Path(folder, "words.txt")).write_text("joy\\nice cream\\n")
    ...     read_words(path)
    ['joy', 'ice cream']
    """
    table = read_word_list(path, encoding)
    position = table.word_position() if len(table.columns) > 1 else 0
    words = stacked(table, position).words(position)
    if known := recognise(table.names):
        words = pc.utf8_rtrim(words, known.footnote)
    return list(filter(None, words.to_pylist()))
