"""word2vec's binary format, and the text that word2vec, fastText and GloVe write."""

import re
from codecs import BOM_UTF8, getincrementaldecoder
from collections.abc import Generator
from contextlib import closing
from functools import partial
from itertools import takewhile
from statistics import mode

from affectcore import _core
from affectcore._runtime.errors import InputError
from affectcore._runtime.resources import new_run
from affectcore.vectors.formats.base import BLOCK_ROWS, Block, Format, checked_dimension
from affectcore.vectors.streams import Stream

_HEADER = re.compile(rb"(?:\xef\xbb\xbf)?\s*(\d{1,30})[ \t]+(\d{1,30})[ \t\r]*(?:\n|\Z)")
# Loose, so that the parser gets to name a decimal comma and its line.
_VALUE = re.compile(rb"[-+]?([\d.][\d.,]*(e[-+]?\d*)?|nan|inf|infinity)", re.IGNORECASE)


def _lines(text: bytes) -> list[bytes]:
    """The first few lines that are not blank, and not cut by the end of `text`."""
    lines = text.lstrip(b"\r\n").split(b"\n", 9)
    return [line for line in lines[:-1] or lines if line.strip()]


def _width(line: bytes) -> int:
    """How many values end the line."""
    fields = line.rsplit(None, 2 * _core.vectors.MAX_DIMENSION)
    values = fields if line[:1].isspace() else fields[1:]
    return sum(1 for _ in takewhile(_VALUE.fullmatch, reversed(values)))


def _is_text(data: bytes) -> bool:
    try:
        getincrementaldecoder("utf-8")().decode(data)
    except UnicodeDecodeError:
        return False
    return not re.search(rb"[\0-\x08\x0e-\x1f]", data)


class _Records(Format):
    """A word and its values, again and again."""

    parser: _core.vectors.Parser
    unit: str

    def blocks(self, most: int, asked: list[str] | None) -> Generator[Block]:
        parser, run, rows = self.parser, new_run(), 0

        def split(chunk: memoryview, last: bool) -> int:
            return parser.split(chunk, last, min(most - rows, BLOCK_ROWS), run)

        read = partial(parser.read, run=run)
        with closing(self.stream.split_by(split)) as pauses:
            for _ in pauses:
                words, undecodable = parser.words()
                yield Block(words, undecodable, read, lambda at: f"{self.unit} {parser.place(at)}")
                if (rows := rows + len(words)) >= most:
                    return
        if self.count and rows < min(self.count, most):
            raise InputError(
                f"its header promises {self.count:,} vectors, but it holds only {rows:,}. "
                "It is truncated, or the header is wrong."
            )


class Word2VecBinary(_Records):
    unit = "row"

    @staticmethod
    def recognises(head: bytes) -> bool:
        if not (header := _HEADER.match(head)):
            return False
        body = head[header.end() :]
        return not _is_text(body) and all(_width(line) < int(header[2]) for line in _lines(body))

    def __init__(self, stream: Stream) -> None:
        super().__init__(stream)
        header = _HEADER.match(stream.head)
        assert header
        self.count, self.dimension = int(header[1]), checked_dimension(int(header[2]))
        stream.read(header.end())
        self.parser = _core.vectors.BinaryParser(self.dimension)


class TextRows(_Records):
    unit = "line"

    @staticmethod
    def recognises(head: bytes) -> bool:
        widths = map(_width, _lines(head))
        return bool(_HEADER.match(head)) or (b"\0" not in head[:1024] and any(widths))

    def __init__(self, stream: Stream) -> None:
        super().__init__(stream)
        header = _HEADER.match(stream.head)
        start = header.end() if header else len(BOM_UTF8) * stream.head.startswith(BOM_UTF8)
        lines_before = stream.read(start).count(b"\n")
        width = mode([width for width in map(_width, _lines(stream.head[start:])) if width] or [0])
        if header:
            self.count, stated = int(header[1]), int(header[2])
            # GloVe can write word and context vectors side by side, under the same header.
            width = width if width in (2 * stated, 2 * stated + 2) else stated
        self.dimension = checked_dimension(width)
        self.parser = _core.vectors.TextParser(self.dimension, lines_before)
