"""A text on each line."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from affectcore.text.corpus.source import Source


def read(source: Source) -> Iterator[pa.Table]:
    line = 1
    for block in iter(source.block, b""):
        ends = np.flatnonzero(np.frombuffer(block, np.uint8) == ord("\n")) + 1
        starts = pa.py_buffer(np.concatenate([[0], ends]))
        texts = pa.LargeStringArray.from_buffers(len(ends), starts, pa.py_buffer(block))
        numbers = np.arange(line, line + len(ends))
        yield pa.table({"line": numbers, "text": pc.ascii_rtrim(texts, "\r\n")})
        line += len(ends)
