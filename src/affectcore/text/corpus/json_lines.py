"""JSON Lines. It is read twice, as a key may first appear, or change its type, on any line."""

import json
import re
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

import pyarrow as pa

from affectcore._runtime.errors import InputError
from affectcore.io.grid import check_width
from affectcore.text.corpus.source import Source, check_text_size

Record = dict[str, Any]
Types = dict[str, pa.DataType]

_PLAIN = {type(None): pa.null(), bool: pa.bool_(), int: pa.int64(), float: pa.float64()}
_EXACT_FLOATS = 1 << 53


def starts_with_record(head: bytes) -> bool:
    return re.match(rb'\s*\{\s*"[^"\n]*"\s*:', head) is not None


def _parse(content: bytes, source: Source, line: int) -> Any:
    try:
        return json.loads(content, strict=False)
    except (ValueError, RecursionError) as error:
        line += getattr(error, "lineno", 1) - 1
        cause = getattr(error, "msg", "nested too deeply, or too long a number")
        raise InputError(f"{source}, line {line}: not valid JSON ({cause}).") from error


def _record(value: Any, source: Source, line: int) -> Record:
    if isinstance(value, str):
        return {source.column or "text": value}
    if not isinstance(value, dict):
        raise InputError(f'{source}, line {line}: expected a record, as in {{"text": "..."}}.')
    return value


def _records(block: bytes, source: Source, first_line: int) -> list[Record]:
    lines = enumerate(block.split(b"\n"), first_line)
    return [_record(_parse(line, source, n), source, n) for n, line in lines if line.strip()]


def _widen(types: Types, records: list[Record], source: Source) -> None:
    """A column of nested or mixed values, or of huge numbers, is text."""
    for record in records:
        for key, value in record.items():
            kind, earlier = _PLAIN.get(type(value), pa.string()), types.get(key, pa.null())
            if type(value) is int and not -(1 << 63) <= value < 1 << 63:
                kind = pa.string()
            if earlier is kind or earlier == pa.null():
                types[key] = kind
            elif value is not None:
                numbers = {kind, earlier} == {pa.int64(), pa.float64()}
                types[key] = pa.float64() if numbers and abs(value) < _EXACT_FLOATS else pa.string()
        check_width(len(types), str(source))


def _as_text(value: Any) -> bytes | None:
    if value is None:
        return None
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text.encode(errors="replace")  # JSON can hold half of a surrogate pair.


def _table(records: list[Record], types: Types) -> pa.Table:
    def column(key: str, kind: pa.DataType) -> pa.Array:
        values = [record.get(key) for record in records]
        if kind == pa.float64():
            return pa.array([value if value is None else float(value) for value in values], kind)
        return pa.array(map(_as_text, values) if kind == pa.string() else values, kind)

    return pa.table([column(*item) for item in types.items()], [_as_text(key) for key in types])


def _read_fast(block: bytes, types: Types) -> pa.Table | None:
    """Arrow's much faster reading, if the block has just these keys and types."""
    from pyarrow import json as arrow_json

    try:
        table = arrow_json.read_json(
            pa.BufferReader(block),
            arrow_json.ReadOptions(use_threads=False, block_size=len(block) + 1),
            arrow_json.ParseOptions(pa.schema(types), unexpected_field_behavior="error"),
        )
    except (pa.ArrowException, UnicodeError):
        return None
    return table


def _blocks(source: Source) -> Iterator[tuple[bytes, int]]:
    line = 1
    for block in iter(source.block, b""):
        yield block, line
        line += block.count(b"\n")


def _read_array(source: Source) -> pa.Table:
    content = bytearray()
    for block in iter(source.block, b""):
        content += block
        check_text_size(len(content), f"{source}, which is one JSON array,")
    records = [_record(value, source, 1) for value in _parse(bytes(content), source, 1)]
    types: Types = {}
    _widen(types, records, source)
    return _table(records, types)


def read(source: Source) -> Iterator[pa.Table]:
    if source.head.lstrip().startswith(b"["):
        yield _read_array(source)
        return
    with ExitStack() as stack:
        copy = None if source.path.is_file() else stack.enter_context(NamedTemporaryFile())
        types: Types = {}
        for block, line in _blocks(source):
            if not types:
                _widen(types, _records(block[: block.index(b"\n")], source, line), source)
            if not types or _read_fast(block, types) is None:
                _widen(types, _records(block, source, line), source)
            if copy:
                copy.write(block)
                copy.flush()
        again = Source(Path(copy.name), encoding="utf-8") if copy else replace(source)
        for block, line in _blocks(again) if types else ():
            table = _read_fast(block, types)
            yield _table(_records(block, source, line), types) if table is None else table
