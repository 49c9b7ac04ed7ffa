"""What every source of information about words offers."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from affectcore._runtime.arrays import Float32s, Mask
from affectcore.ratings import Ratings
from affectcore.words.items import Items

#: No norm is fitted, and no correlation is reported, for fewer words.
FEWEST_WORDS = 10


class Block(NamedTuple):
    """One feature's values for some items, with a row for each, whether `present` or not."""

    values: Float32s
    present: Mask


def stacked(first: list[Block], second: list[Block]) -> list[Block]:
    """The blocks of two sets of items, as those of one."""
    pairs = zip(first, second, strict=True)
    return [
        Block(np.vstack([a.values, b.values]), np.append(a.present, b.present)) for a, b in pairs
    ]


class Feature(ABC):
    """`earlier` holds the same items' blocks from the features before this one."""

    #: Its name in a model file.
    kind: ClassVar[str]
    #: For people to read.
    name: str

    def fit(self, ratings: Ratings, earlier: list[Block]) -> Block:
        """The rated words' block. A feature may check the ratings, but learns nothing from them."""
        return self.transform(ratings.items, earlier)

    @abstractmethod
    def transform(self, items: Items, earlier: list[Block]) -> Block: ...

    @abstractmethod
    def state(self) -> dict[str, Any]:
        """JSON values and arrays, as docs/model-file.md lists them."""

    @classmethod
    @abstractmethod
    def restored(cls, state: dict[str, Any]) -> Self: ...
