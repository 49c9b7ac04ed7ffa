"""Further numbers about words, such as a language model's estimates."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from affectcore._runtime.arrays import Floats
from affectcore._runtime.errors import InputError
from affectcore.features.base import FEWEST_WORDS, Block, Feature
from affectcore.numerics.correlation import pearson
from affectcore.ratings import Ratings
from affectcore.words.items import Items

_SAME = 0.998
_FEWEST_STEPS = 5
_COPIED_SHARE = 0.45


def _commonest(values: Floats) -> float:
    distinct, counts = np.unique(values, return_counts=True)
    return float(distinct[counts.argmax()])


def _repeats(values: Floats, ratings: Floats) -> bool:
    """Whether the values are the ratings: on another scale, ranked, rounded, or for many words."""
    both = np.isfinite(values) & np.isfinite(ratings)
    if both.sum() < FEWEST_WORDS or not (np.ptp(values[both]) and np.ptp(ratings[both])):
        return False
    values, ratings = (x[both] / np.ptp(x[both]) for x in (values, ratings))
    ranks = pd.DataFrame({"values": values, "ratings": ratings}).rank().to_numpy()
    if max(abs(pearson(values, ratings)), abs(r := pearson(*ranks.T))) > _SAME:
        return True
    if abs(r) < 0.2 or min(len(np.unique(values)), len(np.unique(ratings))) < _FEWEST_STEPS:
        return False
    if both.sum() < 3 * FEWEST_WORDS:  # So few words can fall into line by chance.
        return False
    if (np.diff(np.sign(r) * values[np.lexsort((np.sign(r) * values, ratings))]) >= 0).all():
        return True
    if len(np.unique(ratings)) < 2 * FEWEST_WORDS:
        return False
    moved = np.diff(ratings) != 0
    slopes = (np.diff(values)[moved] / np.diff(ratings)[moved]).round(6)
    if not (slope := _commonest(slopes)):
        return False
    offsets = (values - slope * ratings).round(4)
    return bool(np.mean(np.abs(offsets - _commonest(offsets)) < 2e-4) > _COPIED_SHARE)


def repeated_norm(table: pd.DataFrame, language: str | None, ratings: Ratings) -> str | None:
    """A norm whose ratings stand in some column of a table of numbers by word."""
    columns = ratings.items.rows_of(table, language).to_numpy().T
    for norm, human in ratings.means.items():
        if any(_repeats(column, human.to_numpy()) for column in columns):
            return str(norm)
    return None


@dataclass(eq=False)
class Evidence(Feature):
    """One column of a table, as any word may lack any column."""

    kind: ClassVar[str] = "evidence"
    name: str
    items: Items
    values: Floats

    def check(self, ratings: Ratings) -> None:
        table = pd.DataFrame({self.name: self.values}, self.items.index)
        if norm := repeated_norm(table, self.items.language, ratings):
            raise InputError(
                f"The evidence {self.name!r} repeats the ratings of {norm!r}, so the accuracy "
                "would be measured on words whose ratings it was given. Leave that column out."
            )

    def fit(self, ratings: Ratings, earlier: list[Block]) -> Block:
        self.check(ratings)
        return self.transform(ratings.items, earlier)

    def transform(self, items: Items, earlier: list[Block]) -> Block:
        column = np.append(self.values, np.nan)[self.items.match(items)].astype(np.float32)
        return Block(column[:, None], np.isfinite(column))

    def state(self) -> dict[str, Any]:
        return {"name": self.name, "items": self.items.state(), "values": self.values}

    @classmethod
    def restored(cls, state: dict[str, Any]) -> Self:
        return cls(state["name"], Items(**state["items"]), state["values"])
