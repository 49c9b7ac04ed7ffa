"""Joins ratings to features, refuses what cannot be fitted, and cuts the words into folds."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from affectcore._runtime.arrays import Float32s, Floats, Indices, Mask
from affectcore._runtime.errors import InputError, examples, notify
from affectcore.estimators.joint import Problem
from affectcore.features.base import FEWEST_WORDS, Block, Feature, stacked
from affectcore.features.features import Features
from affectcore.features.vectors import View
from affectcore.model import defaults
from affectcore.ratings import Ratings
from affectcore.words.items import Items, linked_groups

# Squares of numbers beyond these do not fit in the 32 bits that features have.
_SMALLEST, _LARGEST = 1e-15, 1e15


def require_moderate(table: pd.DataFrame, name: str) -> None:
    for column, size in table.abs().max().items():
        if size > _LARGEST or 0 < size < _SMALLEST:
            raise InputError(
                f"The column {column!r} in {name} reaches {size:g}; its size must lie between "
                f"{_SMALLEST:g} and {_LARGEST:g}. Put it on another scale, or take its logarithm."
            )


def _require_enough(means: pd.DataFrame, name: str) -> None:
    for norm, column in means.items():
        if column.count() < FEWEST_WORDS:
            raise InputError(
                f"Too few ratings: {norm!r} in {name} has {column.count()} with a vector, and at "
                f"least {FEWEST_WORDS} are needed. Add ratings, or choose others with --columns."
            )
        if column.min() == column.max():
            raise InputError(
                f"The column {norm!r} in {name} is constant: every word with a vector has "
                f"{column.min():g}. Choose other norms with --columns."
            )


def _groups(families: Indices, blocks: list[Block]) -> Indices:
    """Words are linked by their family, and by the very same vector in any one view."""
    rows, keys = [np.arange(len(families))], [families]
    for values, present in blocks:
        rows.append(np.flatnonzero(present))
        hashes = np.array([hash(values[row].tobytes()) for row in rows[-1]], dtype=np.int64)
        keys.append(pd.factorize(hashes)[0] + len(keys) * len(families))
    return linked_groups(len(families), np.concatenate(rows), np.concatenate(keys))


@dataclass(frozen=True, eq=False)
class Training:
    """The words that have a vector: the rated ones, and then any that are only to be tested."""

    ratings: Ratings
    """All that were given, with or without a vector."""
    language: str | None
    """That of the words to be estimated."""
    features: Features
    found: Mask
    """Which of the rated words, and then of the test words, have a row in the other arrays."""
    problem: Problem
    present: Mask
    signatures: Float32s
    groups: Indices
    """Words with the same number are too alike for one to be tested on the other's rating."""

    @classmethod
    def of(
        cls,
        ratings: Ratings,
        parts: Sequence[Feature],
        language: str | None,
        tested: Items | None = None,
    ) -> Self:
        require_moderate(ratings.means, ratings.name)
        features, blocks = Features.fit(list(parts), ratings)
        families = ratings.items.families
        if tested is not None:
            blocks = stacked(blocks, features.transform(tested))
            kin = ratings.items.relatives(tested)
            families = np.append(families, np.where(kin < 0, len(families), families[kin]))
        found, rows, present = features.joiner.join(blocks)
        own = found[: len(ratings.means)]
        _require_enough(ratings.means[own], ratings.name)
        if len(unmatched := ratings.means.index[~own]):
            notify(
                f"{len(unmatched):,} of the {len(own):,} rated words have no vector and were left "
                f"out of the fit: {examples(unmatched)}."
            )

        def padded(table: pd.DataFrame, value: float) -> Floats:
            ends = ((0, len(found) - len(own)), (0, 0))
            return np.pad(table.to_numpy(float), ends, constant_values=value)[found]

        counts = ratings.counts.reindex(columns=ratings.means.columns)
        counts = counts.where(counts > 0)
        raters = padded(counts.fillna(counts[own].median()).fillna(1), 1)
        views = features.of_kind(View)
        widths = tuple(view.dimension for view in views)
        problem = Problem(rows, padded(ratings.means, np.nan), raters, widths)
        alike = [block for view, block in zip(views, blocks, strict=False) if view.is_semantic]
        groups = pd.factorize(_groups(families, alike)[found])[0]
        signatures = features.signatures(blocks)[found]
        return cls(ratings, language, features, found, problem, present, signatures, groups)

    @property
    def norms(self) -> list[str]:
        return list(self.ratings.means.columns)

    @property
    def items(self) -> Items:
        """The rated words that have a vector."""
        return self.ratings.items[self.found[: len(self.ratings.means)]]

    def folds(self, count: int = defaults.FOLDS, seed: int = 0) -> Indices:
        """Each word's fold, at random, but a group together. The ratings play no part."""
        places = np.random.default_rng(seed).permutation(self.groups.max() + 1)
        folds: Indices = places[self.groups] % count
        for norm, rated in zip(self.norms, np.isfinite(self.problem.ratings).T, strict=True):
            if len(np.unique(folds[rated])) < 2:
                raise InputError(
                    f"The words rated for {norm!r} have too few distinct vectors, or are all "
                    "forms of the same few words."
                )
        return folds
