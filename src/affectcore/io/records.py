"""JSON and JSON Lines as tables. A key may first appear, or change its type, on any line."""

import json
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any

import pyarrow as pa

from affectcore._runtime.errors import InputError
from affectcore.io.decoding import check_text_size, count_lines
from affectcore.io.grids import check_size

Record = dict[str, Any]
_DECODER = json.JSONDecoder(strict=False)
_TYPES: list[tuple[set[type], Any]] = [
    ({bool}, pa.bool_()),
    ({int}, pa.int64()),
    ({int, float}, pa.float64()),
]


def _records(text: str, source: str, line: int) -> Iterator[Record]:
    """The values that follow each other in a text, whether or not each has a line to itself."""
    skip = json.decoder.WHITESPACE.match  # type: ignore[attr-defined]
    start = skip(text).end()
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


def read_records(blocks: Iterator[bytes], source: str) -> Iterator[list[Record]]:
    """The records of each block. A file whose first line is no whole record is read whole."""
    first, line = next(blocks, b""), 1
    if not first.lstrip().partition(b"\n")[0].rstrip().endswith((b"}", b'"')):
        for block in blocks:
            check_text_size(len(first := first + block), f"{source}, which is one JSON value,")
    for block in chain([first], blocks):
        yield list(_records(block.decode(), source, line))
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


def with_text(records: Iterable[Any], path: str, name: str) -> Iterator[Record]:
    """Records with the text at a dotted path under `name`. A list on the way gives its records."""
    for record in filter(lambda record: isinstance(record, dict), records):
        value, rest = record, path
        while isinstance(value, dict) and rest not in value and "." in rest:
            key, rest = rest.split(".", 1)
            value = value.get(key)
        if isinstance(value, list):
            yield from with_text(value, rest, name)
            continue
        text = value.get(rest) if isinstance(value, dict) else None
        if name == "text" and isinstance(tweet := record.get("extended_tweet"), dict):
            text = tweet.get("full_text", text)  # Twitter cut long tweets, and kept the whole here.
        record[name] = text if isinstance(text, str) else _plain_text(text)
        yield record


def _cell(value: Any) -> bytes | None:
    text = value if isinstance(value, str | None) else json.dumps(value, ensure_ascii=False)
    return None if text is None else text.encode(errors="replace")  # For half a surrogate pair.


def as_tables(batches: Callable[[], Iterable[list[Record]]], source: str) -> Iterator[pa.Table]:
    """A column for every key, found in a first pass. Nested, mixed and huge values are text."""
    seen: dict[str, set[type]] = {}
    largest: dict[str, int] = {}
    for records in batches():
        keys = dict.fromkeys(chain.from_iterable(records))
        check_size(len(keys | seen), len(records), source)
        for key in keys:
            values = [value for record in records if (value := record.get(key)) is not None]
            seen.setdefault(key, set()).update(map(type, values))
            largest[key] = max([largest.get(key, 0), *(abs(v) for v in values if type(v) is int)])
    types = {}
    for key, kinds in seen.items():
        exact = kinds and largest[key] < 1 << (53 if float in kinds else 63)
        types[key] = next((kind for held, kind in _TYPES if exact and kinds <= held), None)
    for records in batches():
        cells = (([record.get(key) for record in records], kind) for key, kind in types.items())
        columns = [pa.array(c if kind else map(_cell, c), kind or pa.string()) for c, kind in cells]
        yield pa.table(columns, list(map(_cell, types)))
