"""Reading a table in any format, told by its content."""

import re
from collections.abc import Callable

from affectcore._runtime.errors import InputError
from affectcore._runtime.outputs import PathLike
from affectcore.io import delimited, parquet, workbooks
from affectcore.io.decoding import as_utf8, read_chunks
from affectcore.io.layout import arrange
from affectcore.io.mistaken_files import mistake
from affectcore.io.table import Table

# The binary formats, by their first bytes. Anything else is delimited text.
_READERS: dict[bytes | tuple[bytes, ...], Callable[[bytes, str], Table]] = {
    workbooks.MAGIC: workbooks.read,
    parquet.MAGIC: parquet.read,
}
_JSON = re.compile(rb'\s*(\[\s*)?\{\s*"')


def read_content(path: PathLike, encoding: str | None) -> Table | bytes:
    """The table in a binary format, or else the file's text in UTF-8, with Unix line ends."""
    chunks = read_chunks(path)
    start = chunks[0] if chunks else b""
    for magic, read in _READERS.items():
        if start.startswith(magic):
            return read(b"".join(chunks), str(path))
    if _JSON.match(start):
        raise InputError(f"Cannot read {path}: it is JSON, not a table. Save it as CSV.")
    if other := mistake(start):
        raise InputError(f"Cannot read {path}: {other}")
    text = delimited.unix_lines(b"".join(as_utf8(iter(chunks), path, encoding)))
    if text.startswith(b"```") and text.endswith(b"\n```\n"):  # Pasted with its code fence.
        return text[text.index(b"\n") : -len(b"```\n")]
    return text


def read_table(path: PathLike, encoding: str | None = None) -> Table:
    """The table in a delimited text file, a workbook or a Parquet file, compressed or not."""
    content = read_content(path, encoding)
    if isinstance(content, Table):
        return content
    return arrange(delimited.read(content, str(path)))
