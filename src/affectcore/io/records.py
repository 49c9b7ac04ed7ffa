"""JSON and JSON Lines as tables. A key may first appear, or change its type, on any line."""

import json
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any

import pyarrow as pa
import pyarrow.json

from affectcore._runtime.errors import InputError
from affectcore.io.decoding import check_text_size, count_lines
from affectcore.io.grids import check_size

Record = dict[str, Any]
_DECODER = json.JSONDecoder(strict=False)
_TYPES: list[tuple[set[type], Any]] = [(set(), pa.null()), ({bool}, pa.bool_())]
_TYPES += [({int}, pa.int64()), ({int, float}, pa.float64())]


def records(block: bytes, line: int, source: str) -> Iterator[Record]:
    """The values that follow each other in a block, whether or not each has a line to itself."""
    skip = json.decoder.WHITESPACE.match  # type: ignore[attr-defined]
    start = skip(text := block.decode()).end()
    while start < len(text):
        try:
            value, end = _DECODER.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            line += text.count("\n", 0, min(getattr(error, "pos", start), len(text.rstrip())))
            cause = getattr(error, "msg", "nested too deeply, or too long a number")
            raise InputError(f"{source}, line {line}: not valid JSON ({cause}).") from error
        for item in value if isinstance(value, list) else [value]:
            if not isinstance(item, dict | str):
                line += text.count("\n", 0, start)
                raise InputError(f"{source}, line {line}: expected a record in braces, or a text.")
            yield item if isinstance(item, dict) else {"text": item}
        start = skip(text, end).end()


def json_blocks(blocks: Iterator[bytes], source: str) -> Iterator[tuple[bytes, int]]:
    """Each block with its first line's number; all as one if the first line is no whole record."""
    first, line = next(blocks, b""), 1
    if not first.lstrip().partition(b"\n")[0].rstrip().endswith((b"}", b'"')):
        for block in blocks:
            check_text_size(len(first := first + block), f"{source}, which is one JSON value,")
    for block in chain([first], blocks):
        yield block, line
        line += count_lines(block)


def text_paths(value: Any, path: str = "", depth: int = 8) -> Iterator[tuple[str, str]]:
    """The texts in records, each with its dotted path."""
    if isinstance(value, str):
        yield path[1:], value
    elif isinstance(value, dict | list) and depth:
        for key in value if isinstance(value, dict) else range(min(len(value), 1000)):
            yield from text_paths(
                value[key], f"{path}.{key}" if isinstance(key, str) else path, depth - 1
            )


def _plain_text(value: Any) -> str | None:
    """Chat exports hold formatted text as a list of strings and of records with a "text"."""
    if isinstance(value, list):
        parts = (_plain_text(p.get("text") if isinstance(p, dict) else p) or "" for p in value)
        return ("" if any(isinstance(part, dict) for part in value) else " ").join(parts)
    return None if value is None or isinstance(value, dict) else str(value)


def _with_text(values: Iterable[Any], path: str, name: str) -> Iterator[Record]:
    """Records with the text at a dotted path under `name`. A list on the way gives its records."""
    for record in filter(lambda record: isinstance(record, dict), values):
        value, rest = record, path
        while isinstance(value, dict) and rest not in value and "." in rest:
            key, rest = rest.split(".", 1)
            value = value.get(key)
        if isinstance(value, list):
            yield from _with_text(value, rest, name)
            continue
        text = value.get(rest) if isinstance(value, dict) else None
        if name == "text" and isinstance(tweet := record.get("extended_tweet"), dict):
            text = tweet.get("full_text", text)  # Twitter cut long tweets, and kept the whole here.
        record[name] = text if isinstance(text, str) else _plain_text(text)
        yield record


def _cell(value: Any) -> bytes | None:
    text = value if isinstance(value, str | None) else json.dumps(value, ensure_ascii=False)
    return None if text is None else text.encode(errors="replace")  # For half a surrogate pair.


def _flat(block: bytes, types: dict[str, Any]) -> pa.Table | None:
    """By Arrow, which is several times as fast, if the block has just these keys and types."""
    reading = pyarrow.json.ReadOptions(use_threads=False, block_size=len(block) + 1)
    try:
        parsing = pyarrow.json.ParseOptions(pa.schema(types), unexpected_field_behavior="error")
        return pyarrow.json.read_json(pa.BufferReader(block), reading, parsing) if types else None
    except (pa.ArrowException, UnicodeError):
        return None


def as_tables(
    read: Callable[[], Iterable[tuple[bytes, int]]], path: str, source: str
) -> Iterator[pa.Table]:
    """A column for the texts at `path` and for each key. Nested, mixed or huge values are text."""
    seen: dict[str, set[type]] = {}
    largest: dict[str, int] = {}
    types: dict[str, Any] = {}
    for block, line in read():
        if _flat(block, types) is not None:
            continue
        rows = list(_with_text(records(block, line, source), path, path))
        keys = dict.fromkeys(chain.from_iterable(rows))
        check_size(len(keys | seen), len(rows), source)
        for key in keys:
            values = [value for row in rows if (value := row.get(key)) is not None]
            (kinds := seen.setdefault(key, set())).update(map(type, values))
            largest[key] = max([largest.get(key, 0), *(abs(v) for v in values if type(v) is int)])
            exact = largest[key] < 1 << (53 if float in kinds else 63)
            types[key] = next((t for held, t in _TYPES if exact and kinds <= held), pa.string())
    for block, line in read():
        if (table := _flat(block, types)) is None:
            rows = list(_with_text(records(block, line, source), path, path))
            cells = (([row.get(key) for row in rows], kind) for key, kind in types.items())
            columns = [pa.array(map(_cell, c) if t == pa.string() else c, t) for c, t in cells]
            table = pa.table(columns, list(map(_cell, types)))
        yield table
