"""Parquet, a batch of rows at a time, with its types as they are."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import IO

import pyarrow as pa

from affectcore.io.parquet import reporting_damage
from affectcore.io.unpacking import unpacked
from affectcore.text.corpus.source import BLOCK_BYTES, Source

_MOST_ROWS = 1 << 16


def _seekable(source: Source, stack: ExitStack) -> IO[bytes]:
    if source.path.is_file() and source.path.suffix.lower() == source.suffix:
        return stack.enter_context(source.path.open("rb"))
    copy = stack.enter_context(TemporaryFile())  # noqa: SIM115
    with unpacked(source.path) as content:
        shutil.copyfileobj(content.data, copy)
    return copy


def read(source: Source) -> Iterator[pa.Table]:
    import pyarrow.parquet as pq

    with ExitStack() as stack, reporting_damage(str(source)):
        file = pq.ParquetFile(_seekable(source, stack), buffer_size=1 << 20, pre_buffer=False)
        if not file.metadata.num_rows:
            yield file.schema_arrow.empty_table()
        for group in range(file.num_row_groups):
            facts = file.metadata.row_group(group)
            rows = facts.num_rows * BLOCK_BYTES // max(facts.total_byte_size, 1)
            for batch in file.iter_batches(min(max(rows, 1), _MOST_ROWS), [group]):
                yield pa.Table.from_batches([batch])
