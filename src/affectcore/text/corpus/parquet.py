"""Parquet, a batch of rows at a time, with its types as they are."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import IO

import pyarrow as pa

from affectcore.errors import InputError
from affectcore.tables import open_bytes
from affectcore.text.corpus.source import BLOCK_BYTES, Source

_MOST_ROWS = 1 << 16


def _seekable(source: Source, stack: ExitStack) -> IO[bytes]:
    if source.path.is_file() and source.path.suffix.lower() == source.suffix:
        return stack.enter_context(source.path.open("rb"))
    copy = stack.enter_context(TemporaryFile())  # noqa: SIM115
    with open_bytes(source.path) as stream:
        shutil.copyfileobj(stream, copy)
    return copy


def read(source: Source) -> Iterator[pa.Table]:
    import pyarrow.parquet as pq

    with ExitStack() as stack:
        try:
            file = pq.ParquetFile(_seekable(source, stack), buffer_size=1 << 20, pre_buffer=False)
            if not file.metadata.num_rows:
                yield file.schema_arrow.empty_table()
            for group in range(file.num_row_groups):
                facts = file.metadata.row_group(group)
                rows = facts.num_rows * BLOCK_BYTES // max(facts.total_byte_size, 1)
                for batch in file.iter_batches(min(max(rows, 1), _MOST_ROWS), [group]):
                    yield pa.Table.from_batches([batch])
        except (pa.ArrowException, OSError) as error:
            raise InputError(f"{source} is a truncated or damaged Parquet file: {error}") from error
