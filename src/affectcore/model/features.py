"""From words to the rows that estimators see: views side by side, then evidence."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from affectcore._runtime.arrays import Float32s, Mask
from affectcore._runtime.errors import InputError
from affectcore.model.estimation import Estimators
from affectcore.model.imputation import Imputer
from affectcore.model.views import View
from affectcore.model.word_table import WordRows, restored_table, table_state
from affectcore.numerics.similarity import directions

FEWEST_WORDS = 10
PRIOR_METHOD = "gp"


class Block(NamedTuple):
    """One view, one column of evidence, or a prior's estimates, for some words."""

    values: Float32s
    present: Mask


class Encoded(NamedTuple):
    found: Mask
    """Which of the words have anything to go by. The other two have a row for each that has."""
    features: Float32s
    present: Mask
    """A column per block."""


@dataclass(frozen=True, eq=False)
class Prior:
    """A fit to other ratings, in another language perhaps, whose estimates serve as evidence."""

    name: str
    features: "Features"
    estimators: Estimators

    def block(self, words: list[str]) -> Block:
        encoded = self.features.encode(words)
        values = np.zeros((len(words), self.estimators.width), np.float32)
        values[encoded.found] = self.estimators.predict(encoded.features).values
        return Block(values, encoded.found)


@dataclass(eq=False)
class Features:
    """A single view passes as it is stored. Several blocks are put on a common scale."""

    views: list[View]
    evidence: pd.DataFrame | None = None
    priors: list[Prior] = field(default_factory=list)
    centres: list[Float32s] = field(default_factory=list)
    spreads: list[Float32s] = field(default_factory=list)
    imputer: Imputer | None = None

    @property
    def widths(self) -> list[int]:
        return [len(centre) for centre in self.centres]

    def learn(self, words: list[str], embedded: list[Block]) -> Encoded:
        """Learn the scales and the imputation from the rated words, without their ratings."""
        blocks = self._blocks(words, embedded)
        if len(blocks) > 1:
            complete = np.logical_and.reduce([block.present for block in blocks])
            if complete.sum() < FEWEST_WORDS:
                raise InputError(
                    f"Only {complete.sum()} rated words are in all the vectors and evidence; "
                    f"at least {FEWEST_WORDS} must be. Leave out the one that has the fewest."
                )
            self.centres = [values[present].mean(axis=0) for values, present in blocks]
            extra = blocks[len(self.views) :]
            self.spreads = [values[present].std(axis=0) for values, present in extra]
            self.imputer = Imputer.fit(self._joined(blocks, complete))
        return self._encoded(blocks)

    def encode(self, words: list[str], first_view: Block | None = None) -> Encoded:
        """The rows for `words`. A caller that holds the first view's vectors may pass them."""
        embedded = [] if first_view is None else [first_view]
        for view in self.views[len(embedded) :]:
            embedding = view.embed(words)
            embedded.append(Block(embedding.matrix, embedding.found))
        return self._encoded(self._blocks(words, embedded))

    def without(self, block: int, features: Float32s) -> Float32s:
        """The rows as they would be if their words lacked one block."""
        assert self.imputer is not None
        present = np.ones((len(features), len(self.widths)), dtype=bool)
        present[:, block] = False
        self.imputer.fill(filled := features.copy(), present, self.widths)
        return filled

    @cached_property
    def _evidence_rows(self) -> WordRows:
        return WordRows([] if self.evidence is None else self.evidence.index.tolist())

    def _blocks(self, words: list[str], embedded: list[Block]) -> list[Block]:
        blocks = list(embedded)
        if self.evidence is not None:
            rows = self._evidence_rows(words)
            for column in self.evidence.to_numpy()[rows].astype(np.float32).T:
                blocks.append(Block(column[:, None], (rows >= 0) & np.isfinite(column)))
        return blocks + [prior.block(words) for prior in self.priors]

    def _joined(self, blocks: list[Block], rows: Mask) -> Float32s:
        parts = [b.values[rows] - centre for b, centre in zip(blocks, self.centres, strict=True)]
        views, extras = parts[: len(self.views)], parts[len(self.views) :]
        scaled = [x / np.where(s > 0, s, 1) for x, s in zip(extras, self.spreads, strict=True)]
        return np.hstack([*map(directions, views), *scaled])

    def _encoded(self, blocks: list[Block]) -> Encoded:
        present = np.column_stack([block.present for block in blocks])
        found = np.asarray(present.any(axis=1))
        if self.imputer is None:
            values = blocks[0].values
            return Encoded(found, values if found.all() else values[found], present[found])
        features = self._joined(blocks, found)
        self.imputer.fill(features, present[found], self.widths)
        return Encoded(found, features, present[found])

    def state(self) -> dict[str, Any]:
        priors = [
            {
                "name": prior.name,
                "views": [self.views.index(view) for view in prior.features.views],
                "features": prior.features.state(),
                "estimators": prior.estimators.state(),
            }
            for prior in self.priors
        ]
        return {
            "evidence": None if self.evidence is None else table_state(self.evidence),
            "priors": priors,
            "centres": self.centres,
            "spreads": self.spreads,
            "imputer": self.imputer and vars(self.imputer),
        }

    @classmethod
    def restored(cls, state: dict[str, Any], views: list[View]) -> Self:
        priors = [
            Prior(
                prior["name"],
                cls.restored(prior["features"], [views[at] for at in prior["views"]]),
                Estimators.restored(prior["estimators"], PRIOR_METHOD),
            )
            for prior in state["priors"]
        ]
        evidence = state["evidence"] and restored_table(state["evidence"])
        imputer = state["imputer"] and Imputer(**state["imputer"])
        return cls(views, evidence, priors, state["centres"], state["spreads"], imputer)
