"""What the embedded extract of WordNet says of English words."""

from functools import cache
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

FILE = Path(__file__).with_name("data") / "wordnet.parquet"


@cache
def column(name: str) -> pa.Array:
    """One of `word`, `capitals`, `is_name`, `definition` or a part of speech's weight.

    `word` is in lower case, and `capitals` is its commonest sense's spelling where that differs.
    """
    return pq.ParquetFile(FILE).read([name], use_threads=False)[name].combine_chunks()


def rows_of(words: list[str]) -> pa.Array:
    """Each word's row, whatever its case, or null."""
    keys = [word.lower().replace("_", " ").replace("’", "'") for word in words]
    encoded = pa.array([key.encode(errors="replace") for key in keys], pa.binary())
    return pc.index_in(encoded, column("word").cast(pa.binary()))
