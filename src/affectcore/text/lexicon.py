"""A table of norms, compiled for the C++ core."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from affectcore._core.text import Scorer
from affectcore._runtime.arrays import Mask
from affectcore._runtime.errors import InputError, examples, notify
from affectcore._runtime.resources import new_run
from affectcore.text.batches import batch_of, one_batch
from affectcore.text.characters import alphabet
from affectcore.text.recipe import NEGATION_REACH, Recipe


class Lexicon:
    """Never changes, so threads may share it. Of entries that read alike, the first is used.

    `blanks` are words that are known to have no values.
    """

    def __init__(
        self,
        table: pd.DataFrame,
        recipe: Recipe,
        counted: Mask | None = None,
        blanks: Sequence[str] = (),
    ) -> None:
        self.table, self.recipe, self.blanks = table, recipe, blanks
        self.counted = recipe.counted(table) if counted is None else counted
        self.values = recipe.values(table)
        self.core = Scorer(
            alphabet(),
            entries=one_batch(table.index),
            values=self.values,
            counted=self.counted,
            blanks=batch_of(blanks),
            negators=batch_of(recipe.negators),
            closers=batch_of(recipe.closers),
            reach=NEGATION_REACH if recipe.negators else 0,
            clean_tweets=recipe.clean_tweets,
            run=new_run(),
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return Lexicon, (self.table, self.recipe, self.counted, self.blanks)

    def extended(self, estimates: pd.DataFrame) -> "Lexicon":
        """With more words, of which those with no value become blanks."""
        blank = estimates.isna().all(axis=1).to_numpy()
        added = estimates[~blank]
        return Lexicon(
            pd.concat([self.table, added]),
            self.recipe,
            np.concatenate([self.counted, self.recipe.counted(added)]),
            [*self.blanks, *estimates.index[blank].tolist()],
        )

    def check(self) -> None:
        """Tell of entries that will never be matched."""
        words = self.table.index
        unreadable, shadowed = words[self.core.unreadable()], words[self.core.shadowed()]
        if len(unreadable) == len(words):
            raise InputError(f"No entry of the norms is a word or phrase: {examples(words)}.")
        if not self.counted.any():
            raise InputError(
                "The neutral band and the parts of speech leave no word of the norms. "
                f"{self.recipe.polarity!r} runs from {self.table[self.recipe.polarity].min():g} "
                f"to {self.table[self.recipe.polarity].max():g}."
            )
        reasons = {
            "hold punctuation or are too long": unreadable,
            "differ from another only in case or spacing": shadowed,
        }
        unused = [
            f"{len(entries):,} that {reason} ({examples(entries, 3)})"
            for reason, entries in reasons.items()
            if len(entries)
        ]
        if unused:
            notify(f"Some entries of the norms are not used: {' and '.join(unused)}.")
