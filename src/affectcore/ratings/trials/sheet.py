"""One or several tables as columns of numbered cells.

An export repeats a few thousand words, raters and answers over millions of rows, so each distinct
cell is read once, and the rows hold only its number.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa

from affectcore._runtime.arrays import Floats, Indices, Mask
from affectcore._runtime.threads import threaded
from affectcore.io import Table, numbers
from affectcore.io.cells import as_text
from affectcore.io.names import distinct, find_column

_SAMPLE = 2000


@dataclass(frozen=True)
class Column:
    """Row `i` holds `cells[codes[i]]`. An empty cell is ""."""

    cells: pa.Array
    codes: Indices
    decimal_mark: str | None = None

    @classmethod
    def of(cls, pieces: Sequence[pa.Array], decimal_mark: str | None = None) -> Self:
        if len({piece.type for piece in pieces}) > 1:
            pieces = [as_text(piece) for piece in pieces]
        joined = pieces[0] if len(pieces) == 1 else pa.concat_arrays(pieces)
        encoded = joined.dictionary_encode(null_encoding="encode")
        cells = as_text(encoded.dictionary).fill_null("")
        return cls(cells, encoded.indices.to_numpy(), decimal_mark)

    @classmethod
    def labelled(cls, labels: Iterable[str], codes: Indices) -> Self:
        """Equal labels become one."""
        same = cls.of([pa.array(labels, pa.large_string())])
        return replace(same, codes=same.codes[codes])

    @cached_property
    def labels(self) -> list[str]:
        return list(self.cells.to_pylist())

    @cached_property
    def counts(self) -> Indices:
        """How many rows have each cell."""
        return np.bincount(self.codes, minlength=len(self.cells))

    @cached_property
    def parsed(self) -> numbers.Parsed:
        plain = None if self.decimal_mark else numbers.parse_plain(self.cells)
        return plain or numbers.parse(self.cells, self.decimal_mark)

    @property
    def numeric_share(self) -> float:
        """Of the rows that are not empty."""
        numeric = self.counts[~np.isnan(self.parsed.values)].sum()
        return float(numeric / max(numeric + self.counts[self.parsed.bad].sum(), 1))

    @property
    def present(self) -> list[str]:
        """The cells that some row has, but for the empty one."""
        return [cell for cell, n in zip(self.labels, self.counts, strict=True) if n and cell]

    def rows_with(self, test: Callable[[str], object]) -> Mask:
        return np.array([bool(test(cell)) for cell in self.labels], bool)[self.codes]

    def changed(self, change: Callable[[str], str]) -> "Column":
        labels = list(map(change, self.labels))
        if labels == self.labels:
            return self
        return replace(Column.labelled(labels, self.codes), decimal_mark=self.decimal_mark)

    def recoded(self, codes: Indices) -> "Column":
        """Other rows with the same cells, which need not be read again."""
        column = replace(self, codes=codes)
        vars(column).update({k: v for k, v in vars(self).items() if k in ("labels", "parsed")})
        return column

    def take(self, rows: Indices | Mask) -> "Column":
        return self.recoded(self.codes[rows])

    def compact(self) -> "Column":
        """Without the cells that no row has."""
        used = self.counts > 0
        if used.all():
            return self
        return Column(self.cells.filter(used), (np.cumsum(used) - 1)[self.codes], self.decimal_mark)

    def as_words(self, like: Table) -> "Column":
        """With each cell as the table's reader gives a word."""
        lines = like.lines[:1].repeat(len(self.cells))
        words = replace(like, names=[""], columns=[self.cells], lines=lines).words(0)
        return self if words.equals(self.cells) else Column.labelled(words.to_pylist(), self.codes)


def decimal_mark(table: Table) -> str | None:
    return "," if table.separator == ";" else None


def follows(column: Column, groups: Column) -> bool:
    """Whether the rows of a group nearly all have the same cell, as a rater's have one age."""
    one = np.zeros(len(groups.cells), column.codes.dtype)
    one[groups.codes] = column.codes
    repeats = len(groups.codes) - np.count_nonzero(groups.counts)
    return bool(repeats and np.count_nonzero(one[groups.codes] != column.codes) <= 0.01 * repeats)


def pairs(first: Column, second: Column) -> Indices:
    """A number for each row, which rows share if they agree in both columns."""
    return first.codes.astype(np.int64) * len(second.cells) + second.codes


def repeat_share(keys: Indices) -> float:
    """The share of rows whose key an earlier row has."""
    return 1 - len(pd.unique(keys)) / max(len(keys), 1)


@dataclass(frozen=True)
class Sheet:
    """The rows of tables, end to end, with columns of the same name joined."""

    tables: Sequence[Table]
    source: str
    rows: Indices | None = None  # Those that are left, if some were dropped.
    _columns: dict[str, Column] = field(default_factory=dict)

    @cached_property
    def _positions(self) -> list[dict[str, int]]:
        return [
            dict(zip(names if len(set(names)) == len(names) else distinct(names), count()))
            for names in (table.names for table in self.tables)
        ]

    @cached_property
    def _starts(self) -> Indices:
        return np.cumsum([0, *(len(table.lines) for table in self.tables)])

    @cached_property
    def names(self) -> list[str]:
        own = (name for positions in self._positions for name in positions)
        return list(dict.fromkeys([*own, *self._columns]))

    def __len__(self) -> int:
        return int(self._starts[-1]) if self.rows is None else len(self.rows)

    def find(self, name: str) -> str:
        """The column that a user means."""
        return self.names[find_column(name, self.names, self.source)]

    def _pieces(self, name: str) -> list[pa.Array]:
        return [
            table.columns[at[name]] if name in at else pa.nulls(len(table.lines), pa.string())
            for table, at in zip(self.tables, self._positions, strict=True)
        ]

    def __getitem__(self, name: str) -> Column:
        if name not in self._columns:
            whole = Column.of(self._pieces(name), decimal_mark(self.tables[0]))
            self._columns[name] = whole if self.rows is None else whole.take(self.rows)
        return self._columns[name]

    def prepare(self, names: Iterable[str]) -> None:
        """Number these columns' cells side by side."""
        list(threaded(self.__getitem__, list(dict.fromkeys(names))))

    def sample(self, name: str) -> Column:
        """Enough of a column to tell what it holds."""
        if name in self._columns or len(self) <= _SAMPLE:
            return self[name]
        rows = self._origins(np.linspace(0, len(self) - 1, _SAMPLE).astype(np.int64))
        # Runs of four, as every nth row of a log may be a fixation cross.
        rows = np.minimum(rows[::4, None] + np.arange(4), self._starts[-1] - 1).ravel()
        pieces = self._pieces(name)
        if len({piece.type for piece in pieces}) > 1:
            return self[name]
        cells = pieces[0] if len(pieces) == 1 else pa.concat_arrays(pieces)
        return Column.of([cells.take(rows)], decimal_mark(self.tables[0]))

    def numbers(self, name: str) -> Floats:
        """A column in which nearly every cell may differ. NaN where there is no number."""
        plain = [] if name in self._columns else list(map(numbers.parse_plain, self._pieces(name)))
        if not plain or not all(plain):
            return self[name].parsed.values[self[name].codes]
        values = np.concatenate([piece.values for piece in plain if piece])
        return values if self.rows is None else values[self.rows]

    def _origins(self, rows: Indices) -> Indices:
        return rows if self.rows is None else self.rows[rows]

    def by_table(self, labels: Sequence[str]) -> Column:
        """A column that gives each row the label of its table."""
        tables = np.repeat(np.arange(len(labels)), np.diff(self._starts))
        return Column.labelled(labels, tables if self.rows is None else tables[self.rows])

    def take(self, rows: Indices) -> "Sheet":
        columns = {name: column.take(rows) for name, column in self._columns.items()}
        return Sheet(self.tables, self.source, self._origins(rows), columns)

    def only(self, kept: Mask) -> "Sheet":
        return self if kept.all() else self.take(np.flatnonzero(kept))

    def having(self, name: str, column: Column) -> "Sheet":
        return Sheet(self.tables, self.source, self.rows, self._columns | {name: column})

    def place(self, row: int, name: str) -> str:
        """Where a cell is, for a message."""
        origin = int(self._origins(np.array([row]))[0])
        at = int(np.searchsorted(self._starts, origin, "right")) - 1
        position = self._positions[at].get(name, 0)
        return self.tables[at].place(origin - int(self._starts[at]), position)
