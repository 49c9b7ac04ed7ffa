"""Parquet, which keeps names, types and text as they are."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

import numpy as np
import pyarrow as pa

from affectcore._runtime.errors import InputError
from affectcore.io.cells import as_text, nan_as_null
from affectcore.io.table import Table

MAGIC = b"PAR1"


@contextmanager
def reporting_damage(source: str) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{source} is a truncated or damaged Parquet file: {error}") from error


def read(content: bytes, source: str) -> Table:
    import pyarrow.parquet as pq

    with reporting_damage(source):
        table = pq.ParquetFile(pa.BufferReader(content)).read()
    names = ["" if name.startswith("__index_level_") else name for name in table.column_names]
    columns = [
        column if pa.types.is_float64(column.type) else as_text(column).fill_null("")
        for column in (chunks.combine_chunks() for chunks in table.columns)
    ]
    return Table(source, names, columns, np.arange(1, len(table) + 1), kind="parquet")


def write(pieces: Iterator[pa.Table], path: Path) -> None:
    import pyarrow.parquet as pq

    first = next(pieces, pa.table({}))
    # A column with no value yet has no type, and text can hold whatever comes.
    schema = pa.schema(
        field.with_type(pa.large_string()) if pa.types.is_null(field.type) else field
        for field in first.schema
    )
    with pq.ParquetWriter(path, schema, use_dictionary=False) as writer:
        for piece in chain([first], pieces):
            try:
                columns = list(map(nan_as_null, piece.columns))
                writer.write_table(pa.table(columns, piece.column_names).cast(schema))
            except (pa.ArrowInvalid, pa.ArrowNotImplementedError) as error:
                raise InputError(
                    f"A column changes its type midway, which Parquet cannot hold ({error}). "
                    "Write .csv instead."
                ) from error
