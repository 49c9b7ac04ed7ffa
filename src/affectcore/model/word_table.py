"""Per-word values that a model keeps: its ratings, their estimates, and evidence."""

from functools import cached_property
from typing import Any
from unicodedata import is_normalized, normalize

import numpy as np
import pandas as pd

from affectcore._runtime.arrays import Indices


def word_index(words: list[str]) -> "pd.Index[str]":
    return pd.Index(words, name="word")


class WordRows:
    """Finds words among a table's. "ice_cream" finds "ice cream", and "paris" finds "Paris".

    The reverse does not hold: "Bill" and "WHO" are other words than the rated "bill" and "who".
    """

    def __init__(self, words: list[str]) -> None:
        self._words = words

    @cached_property
    def _rows(self) -> dict[str, int]:
        rows = {word: row for row, word in enumerate(self._words)}
        for row, word in enumerate(self._words):
            for form in (word, word.lower()):
                rows.setdefault(form, row)
                rows.setdefault(form.replace(" ", "_"), row)
                if not is_normalized("NFD", form):
                    rows.setdefault(normalize("NFD", form), row)
        return rows

    def __call__(self, words: list[str]) -> Indices:
        """Each word's row, or -1."""
        find = self._rows.get
        return np.array([find(word, -1) for word in words], dtype=np.int64)


def table_state(table: pd.DataFrame) -> dict[str, Any]:
    return {"words": table.index.tolist(), "columns": list(table), "values": table.to_numpy(float)}


def restored_table(state: dict[str, Any]) -> pd.DataFrame:
    return pd.DataFrame(state["values"], word_index(state["words"]), state["columns"])
