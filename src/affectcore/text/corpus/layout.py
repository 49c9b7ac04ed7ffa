"""Where a table of texts has its header, and which column holds the texts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import chain
from statistics import fmean

import pyarrow as pa
import pyarrow.compute as pc

from affectcore._runtime.errors import InputError, examples, notify
from affectcore.io.escaping import unescape
from affectcore.io.names import distinct, find_column, plain
from affectcore.io.numbers import is_number
from affectcore.text.corpus.source import Source

SAMPLE_ROWS = 200

Cells = Sequence[str]

_TEXT_NAMES = (
    "text", "texts", "full_text", "tweet", "tweets", "review", "reviews", "comment", "comments",
    "body", "content", "message", "sentence", "sentences", "response", "answer", "essay", "post",
    "document", "utterance", "texto", "texte", "tekst", "testo",
)  # fmt: skip
_WORD = re.compile(r"(?<!\S)[^\W\d_]{2}")
_SENTENCE_END = re.compile(r"[.!]$")
_LONGEST_HEADING = 3  # In words, where nothing else tells a header from a text.


def names_texts(cell: str, source: Source | None = None) -> bool:
    """Whether this is the heading that the user named, or else a usual one for texts."""
    if source and source.column:
        return plain(cell) == plain(source.column)
    return plain(cell) in _TEXT_NAMES


@dataclass(frozen=True)
class Layout:
    names: list[str]
    first_row: int
    header: Cells = ()

    def table(self, columns: Sequence[pa.Array], *, formulas: bool = True) -> pa.Table:
        """These cells, without blank rows or the repeated headers of files that were joined."""
        table = pa.table(
            [unescape(c, formulas=True) if formulas else c for c in columns], self.names
        )
        if len(columns) == 1:  # Here a blank row is an empty text.
            return table
        for unwanted in filter(None, ([""] * len(columns), self.header)):
            same = reduce(pc.and_, map(pc.equal, table.columns, unwanted))
            if pc.any(same).as_py():
                table = table.filter(pc.invert(same))
        return table


def _filled(row: Cells) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _is_header(row: Cells, below: Sequence[Cells]) -> bool:
    """Whether a row is unlike those below it."""
    columns = [[r[p] for r in below if p < len(r) and r[p].strip()] for p in range(len(row))]
    pairs = [(cell, cells) for cell, cells in zip(row, columns, strict=True) if cells]
    numeric = [cell for cell, cells in pairs if all(is_number(c.strip()) for c in cells)]
    if numeric:
        return not all(is_number(cell.strip()) for cell in numeric)
    for cell, cells in pairs:
        if cell in cells or all(any(map(str.isdigit, c)) for c in (cell, *cells)):
            return False
    longest = _LONGEST_HEADING if len(row) > 1 else 1
    return all(len(c.split()) <= longest and not _SENTENCE_END.search(c) for c in row)


def _names(header: Cells, width: int) -> list[str]:
    """A column without a heading is named by its position."""
    headings = unescape(pa.array([*header, *[""] * (width - len(header))]), formulas=True)
    return distinct(name.strip() or f"col{n}" for n, name in enumerate(headings.to_pylist(), 1))


def _heads_texts(rows: Sequence[Cells], place: int, source: Source) -> bool:
    """Whether a row has the texts' heading, and only titles and notes above it."""
    row = rows[place]
    if not any(names_texts(cell, source) for cell in row):
        return False
    if not source.column and any(is_number(cell.strip()) for cell in row):
        return False  # Such as "1,comment,..."
    above = [_filled(other) for other in rows[:place]]
    return max(above, default=0) <= _filled(row) / 2 or (place < 4 and max(above) == 1)


def find_layout(rows: Sequence[Cells], source: Source) -> Layout:
    """From the first rows that are not blank. Those with a lone cell above a table are titles."""
    named = [place for place in range(len(rows[:20])) if _heads_texts(rows, place, source)]
    top = next(chain(named, (place for place, row in enumerate(rows) if _filled(row) > 1)), 0)
    has_header = source.header
    if has_header is None:
        has_header = bool(named) or _is_header(rows[top], rows[top + 1 :])
    if not has_header:
        top = next((place for place in range(top) if len(rows[place]) == len(rows[top])), top)
        return Layout(_names([], len(rows[top])), top)
    return Layout(_names(rows[top], len(rows[top])), top + 1, rows[top])


def _holds_strings(kind: pa.DataType) -> bool:
    kind = kind.value_type if pa.types.is_dictionary(kind) else kind
    return kind in (pa.string(), pa.large_string(), pa.string_view(), pa.null())


def _wordiness(cells: pa.ChunkedArray) -> float:
    texts = filter(None, cells[:SAMPLE_ROWS].to_pylist())
    return fmean([len(_WORD.findall(text[:2000])) for text in texts] or [0])


def text_column(table: pa.Table, source: Source) -> str:
    """The column that was named, the one called "text", or the one with much the most words."""
    names: list[str] = table.column_names
    strings: list[str] = [field.name for field in table.schema if _holds_strings(field.type)]
    if (wanted := source.column) is not None:
        name = names[find_column(wanted, names, str(source))]
        if name not in strings:
            raise InputError(f"{source}: column {name!r} holds {table[name].type}, not texts.")
        return name
    called_text = [name for name in strings if plain(name) == "text"]
    if len(called_text) == 1:
        return called_text[0]

    words = {name: _wordiness(table[name]) for name in strings}
    most = max(words.values(), default=0)
    likely = [name for name in strings if words[name] > most / 2] or strings
    likely = [name for name in likely if names_texts(name)] or likely
    if len(likely) != 1:
        raise InputError(
            f"{source}: cannot tell which of {examples(likely or names, 20)} holds the texts. "
            "Name it with column= (--column)."
        )
    if not names_texts(likely[0]):
        notify(
            f"{source}: the texts were taken from {likely[0]!r}; column= (--column) names another."
        )
    return likely[0]
