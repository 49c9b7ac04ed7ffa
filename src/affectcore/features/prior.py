"""The estimates of a fit to other ratings, as evidence."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from affectcore._runtime.arrays import Float32s, Floats, Indices
from affectcore.estimators.joint import Estimators
from affectcore.features.base import Block, Feature
from affectcore.features.joining import Joiner
from affectcore.features.twins import find_twins, signatures
from affectcore.ratings import Ratings
from affectcore.words.items import Items

METHOD = "gp"


@dataclass(eq=False)
class Prior(Feature):
    """It is cross-fitted: its own words get their held-out estimates, and so look like any other.

    Otherwise it would seem better on the rated words that it shares than it is on new ones.
    """

    kind: ClassVar[str] = "prior"
    name: str
    citation: str | None
    #: The positions of the views that it reads.
    inputs: list[int]
    joiner: Joiner
    estimators: Estimators
    #: Its own words, their signatures and their held-out estimates.
    items: Items
    signatures: Float32s
    held_out: Floats

    def fit(self, ratings: Ratings, earlier: list[Block]) -> Block:
        # The prior knows a rated `dogs` too well if it has `dog`, whose held-out estimate serves.
        return self._block(ratings.items, earlier, self.items.relatives(ratings.items))

    def transform(self, items: Items, earlier: list[Block]) -> Block:
        return self._block(items, earlier, self.items.match(items))

    def _block(self, items: Items, earlier: list[Block], own: Indices) -> Block:
        blocks = [earlier[position] for position in self.inputs]
        own = np.where(own >= 0, own, find_twins(self.signatures, signatures(blocks)))
        values = np.vstack([self.held_out, np.full(self.estimators.width, np.nan)])[own]
        joined = self.joiner.join(blocks)
        new = np.isnan(values).any(axis=1) & joined.found
        estimated = self.estimators.predict(joined.only(new).rows).values
        values[new] = np.where(np.isnan(values[new]), estimated, values[new])
        return Block(np.nan_to_num(values).astype(np.float32), joined.found)

    def state(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "citation": self.citation,
            "inputs": self.inputs,
            "joiner": self.joiner.state(),
            "estimators": self.estimators.state(),
            "items": self.items.state(),
            "signatures": self.signatures,
            "held_out": self.held_out,
        }

    @classmethod
    def restored(cls, state: dict[str, Any]) -> Self:
        parts: dict[str, Any] = {
            "joiner": Joiner(**state["joiner"]),
            "estimators": Estimators.restored(state["estimators"], METHOD),
            "items": Items(**state["items"]),
        }
        return cls(**state | parts)
