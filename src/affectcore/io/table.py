"""Named columns of cells, read as words or as numbers on request."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from affectcore._runtime.errors import InputError, examples, notify
from affectcore.io import names, numbers
from affectcore.io.cells import composed
from affectcore.io.escaping import unescape
from affectcore.io.grid import Kind

MAX_WORD_LENGTH = 10_000
_SAMPLE = 200


@dataclass(frozen=True)
class Table:
    """The data rows of a file. A column that has no heading has the name ""."""

    source: str
    names: list[str]
    columns: list[pa.Array]
    lines: NDArray[np.int64]
    kind: Kind
    separator: str = ""

    def place(self, row: int, position: int) -> str:
        """Where a cell is, for a message."""
        unit = "line" if self.kind == "text" else "row"
        column = repr(self.names[position]) if self.names[position] else position + 1
        return f"{self.source}, {unit} {self.lines[row]}, column {column}"

    def word_position(self, name: str | None = None) -> int:
        """The column with this name or number, or else the one that most plainly holds words."""
        if name is not None:
            return names.find_column(name, self.names, self.source)
        for position, heading in enumerate(self.names):
            if heading.lower() == "word":
                return position
        samples = [
            [cell or "" for cell in column[:_SAMPLE].cast(pa.string()).to_pylist()]
            for column in self.columns
        ]
        found = names.word_columns(self.names, samples)
        if not found:
            raise InputError(
                f"{self.source} has no column of words: every column holds numbers. If the words "
                "are numerals, name their column with word_column= (--word-column)."
            )
        passed_over = [name for name in self.names if names.is_called_word(name)]
        if passed_over and not names.names_words(self.names[found[0]]):
            raise InputError(
                f"{self.source}: the column {passed_over[0]!r} holds no words. Correct the header, "
                "or name the column of words with word_column= (--word-column)."
            )
        if len(found) > 1 and not names.is_called_word(self.names[found[0]]) and any(self.names):
            notify(
                f"{self.source}: the words were taken from {self.names[found[0]]!r}, not from "
                f"{examples(self.names[p] for p in found[1:])}; word_column= overrides that."
            )
        return found[0]

    def words(self, position: int) -> pa.Array:
        """A column as text in NFC, with "" for an empty cell."""
        cells = self.columns[position].cast(pa.large_string()).fill_null("")
        lengths = pc.utf8_length(cells).to_numpy()
        if lengths.max(initial=0) > MAX_WORD_LENGTH:
            raise InputError(
                f"{self.place(int(lengths.argmax()), position)}: a word of {lengths.max():,} "
                f"characters; the limit is {MAX_WORD_LENGTH:,}."
            )
        if self.kind != "parquet":
            cells = unescape(cells, formulas=self.kind == "text", spaces=True)
        return composed(cells)

    @cached_property
    def _decimal_mark(self) -> str | None:
        shown = numbers.decimal_mark(column[:_SAMPLE] for column in self.columns)
        if self.kind != "text" and shown == ",":
            return "."  # Only cells stored as text have commas; the others must keep their points.
        return shown

    def _parse(self, position: int) -> numbers.Parsed:
        cells, mark = self.columns[position], self._decimal_mark
        if mark != "," and (parsed := numbers.parse_plain(cells)):
            return parsed
        return numbers.parse(cells, mark or ("," if self.separator == ";" else None))

    def _mention_if_numberlike(self, position: int, bad: NDArray[np.bool_], good: int) -> None:
        """Say so when a column of cells such as "5.2 (1.1)", or with many numbers, is left out."""
        texts = self.columns[position].filter(bad).cast(pa.string())
        near = pc.sum(pc.match_substring_regex(texts, r"^-?\d*[.,]?\d+\s*[(±*/a-z]")).as_py() or 0
        if 4 * (good + near) > good + len(texts):
            place = self.place(int(bad.argmax()), position)
            notify(
                f"{place}: the column was left out, as most cells, "
                f"like {texts[0].as_py()[:60]!r}, are not numbers."
            )

    def numbers(self, position: int, *, required: bool = True) -> NDArray[np.float64] | None:
        """A column's numbers, NaN where missing. Unless `required`, None if it is mostly text."""
        values, bad, ambiguous = self._parse(position)
        good = int(np.count_nonzero(~np.isnan(values)))
        if not required and not ambiguous and good < max(int(bad.sum()), 1):
            self._mention_if_numberlike(position, bad, good)
            return None
        if bad.any():
            row = int(bad.argmax())
            cell = examples([str(self.columns[position][row].as_py())[:60]])
            if ambiguous:
                raise InputError(
                    f"{self.place(row, position)}: the comma in {cell} may mark decimals or "
                    "thousands. Save the numbers with decimal points and no grouping."
                )
            raise InputError(
                f"{self.place(row, position)}: {cell} is not a number. Correct or empty the "
                "cell, or choose other columns with columns= (--columns)."
            )
        return values
