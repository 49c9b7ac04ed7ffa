"""Named columns of cells, read as words or as numbers on request."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from affectcore._runtime.arrays import Floats, Indices, Mask
from affectcore._runtime.errors import InputError, examples, notify
from affectcore.io import names, numbers
from affectcore.io.cells import buffers, composed, first_bytes, matches, unescape

MAX_WORD_LENGTH = 10_000
_SAMPLE = 200
_GROUP = r"(-?\d{1,3}|-?[1-9]\d{0,2}\.\d{3})?"
_NUMBER_START = np.isin(np.arange(256), list("0123456789+-.,−".encode()))

Kind = Literal["text", "workbook", "parquet"]  # A frame's cells are as exact as Parquet's.
Codes = Sequence[float | str] | None


def _holds(cells: pa.Array, sign: str) -> bool:
    bounds, text = buffers(cells)
    return bool((text[bounds[0] : bounds[-1]] == ord(sign)).any())


@dataclass(frozen=True)
class Table:
    """The data rows of a file. A column that has no heading has the name ""."""

    source: str
    names: list[str]
    columns: list[pa.Array]
    lines: Indices
    kind: Kind
    separator: str = ""
    questions: list[str] = field(default_factory=list)  # Under the names of a Qualtrics export.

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
        """What the columns of numbers show; a comma in a column of notes says nothing."""
        if self.separator == "," and not any(_holds(c, ",") for c in self.columns):
            return "."
        samples = [c[:_SAMPLE].cast(pa.string()).fill_null("") for c in self.columns]
        shown = numbers.decimal_mark(samples, least=0.5)
        # Elsewhere only cells stored as text have commas, and the others must keep their points.
        return shown if self.kind == "text" else shown and "."

    def _parse(self, cells: pa.Array, codes: list[str]) -> numbers.Parsed:
        if (plain := numbers.parse_plain(cells)) is None:
            mark = self._decimal_mark if _holds(cells, ",") or _holds(cells, ".") else None
            return numbers.parse(cells, mark or ("," if self.separator == ";" else None), codes)
        if self.kind != "text" or not re.fullmatch(
            f"({_GROUP};)*", ";".join([*cells[:9].to_pylist(), ""])
        ):
            return plain
        pointed = _holds(cells, ".") and self._decimal_mark != "."
        if not pointed or not matches(cells, f"^{_GROUP}$").all():
            return plain
        # Every point stands before three digits, and so may group thousands.
        commas, counts = self._decimal_mark == ",", numbers.has_counts(cells)
        if commas and (counts or self.separator == ";"):
            return numbers.parse(cells, ",")
        doubtful = commas or (counts and self.separator != ",")
        return numbers.Parsed(plain.values, matches(cells, r"\."), True) if doubtful else plain

    def _mention_if_numberlike(self, position: int, bad: Mask, good: int) -> None:
        """Say so when a column of cells such as "5.2 (1.1)", or with many numbers, is left out."""
        texts = self.columns[position].filter(bad).cast(pa.string())
        if 4 * (good + matches(texts, r"^-?\d*[.,]?\d+\s*[(±*/a-z]").sum()) > good + len(texts):
            notify(
                f"{self.place(int(bad.argmax()), position)}: the column was left out, as most "
                f"cells, like {texts[0].as_py()[:60]!r}, are not numbers."
            )

    def _is_text(self, position: int) -> bool:
        """Whether no cell even begins like a number, which spares parsing a column of text."""
        cells = self.columns[position]
        return cells.type != pa.float64() and not _NUMBER_START[first_bytes(cells)].any()

    def numbers(
        self, position: int, *, required: bool = True, missing: Codes = None
    ) -> Floats | None:
        """A column's numbers, NaN where missing. Unless `required`, None if it is mostly text."""
        codes, texts = numbers.split_codes(missing)
        if not required and self._is_text(position):
            return None
        values, bad, ambiguous = self._parse(self.columns[position], texts)
        good = int(np.count_nonzero(~np.isnan(values)))
        if not required and not ambiguous and good < max(int(bad.sum()), 1):
            self._mention_if_numberlike(position, bad, good)
            return None
        if bad.any():
            cell = examples([str(self.columns[position][row := int(bad.argmax())].as_py())[:60]])
            fault = (
                f"the mark in {cell} may set off decimals or thousands. Save the table as xlsx, "
                "or with decimal points and no grouping"
                if ambiguous
                else f"{cell} is not a number. Correct or empty the cell, declare it with "
                "missing= (--missing)"
            )
            others = "or choose other columns with columns= (--columns)"
            raise InputError(f"{self.place(row, position)}: {fault}, {others}.")
        return np.where(np.isin(values, codes), np.nan, values) if codes else values
