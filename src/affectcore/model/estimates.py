"""Estimates as arrays, and the only two places that know the names of their columns."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from affectcore._runtime.arrays import Floats
from affectcore.ratings.columns import HIGH, HUMAN, LOW
from affectcore.words.items import Items


@dataclass(frozen=True, eq=False)
class Estimates:
    """Arrays with a row per item and a column per norm, and NaN for what is not known."""

    items: Items
    norms: list[str]
    mean: Floats
    low: Floats
    high: Floats
    rating: Floats

    def to_frame(self, human: bool = False) -> pd.DataFrame:
        """For each norm: `NORM`, `NORM_low`, `NORM_high` and, if asked, `NORM_human`."""
        parts = {"": self.mean, LOW: self.low, HIGH: self.high, HUMAN: self.rating}
        suffixes = list(parts)[: 3 + human]
        values = np.stack([parts[suffix].T for suffix in suffixes], axis=1)
        columns = [norm + suffix for norm in self.norms for suffix in suffixes]
        flat = values.reshape(len(columns), len(self.items))
        return pd.DataFrame(flat.T, self.items.index, columns, copy=False)

    @classmethod
    def from_frame(cls, table: pd.DataFrame, language: str | None = None) -> Self:
        """From numeric columns indexed by word. Any that accompanies no other is a norm."""
        names = [str(name) for name in table.columns]
        companions = {name + suffix for name in names for suffix in (LOW, HIGH, HUMAN)}
        norms = [name for name in names if name not in companions]
        parts = [
            table.reindex(columns=[norm + suffix for norm in norms]).to_numpy(np.float64)
            for suffix in ("", LOW, HIGH, HUMAN)
        ]
        return cls(Items.of(table.index, language), norms, *parts)
