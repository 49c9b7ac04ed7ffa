"""Scoring by words: a table of norms compiled for the C++ core, which a model extends."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from affectcore._core.text import Batch, Scorer
from affectcore._runtime.arrays import Mask
from affectcore._runtime.errors import InputError, examples, notify
from affectcore._runtime.resources import new_run
from affectcore.text.batches import Texts, batch_of, batches, one_batch
from affectcore.text.characters import alphabet
from affectcore.text.matches import Matches, Scores
from affectcore.text.recipe import NEGATION_REACH, Recipe
from affectcore.text.sources import Estimator
from affectcore.words.spelling import TURKIC

# Beyond this many words, a model's estimates are forgotten, so that memory stays bounded.
_MOST_REMEMBERED = 1_000_000


class Lexicon:
    """Never changes, so threads may share it. Of entries that read alike, the first is used.

    `forms` are further spellings of entries, and `blanks` are words known to have no values.
    """

    def __init__(
        self,
        table: pd.DataFrame,
        recipe: Recipe,
        counted: Mask,
        forms: dict[str, str],
        blanks: Sequence[str] = (),
    ) -> None:
        self.table, self.recipe, self.counted = table, recipe, counted
        self.forms, self.blanks = forms, blanks
        self.values = recipe.values(table)
        self.core = Scorer(
            alphabet(recipe.language in TURKIC),
            entries=one_batch(table.index),
            values=self.values,
            counted=counted,
            forms=batch_of(forms),
            lemmas=batch_of(forms.values()),
            blanks=batch_of(blanks),
            negators=batch_of(recipe.negators),
            closers=batch_of(recipe.closers),
            reach=NEGATION_REACH if recipe.negators else 0,
            clean_tweets=recipe.clean_tweets,
            run=new_run(),
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return Lexicon, (self.table, self.recipe, self.counted, self.forms, self.blanks)

    def extended(self, estimates: pd.DataFrame) -> "Lexicon":
        """With more words, of which those with no value become blanks."""
        blank = estimates.isna().all(axis=1).to_numpy()
        added = estimates[~blank]
        return Lexicon(
            pd.concat([self.table, added]),
            self.recipe,
            np.concatenate([self.counted, self.recipe.counted(added)]),
            self.forms,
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


class WordCounter:
    """Looks up the words of texts, and has a model estimate those that it has not met."""

    def __init__(self, table: pd.DataFrame, recipe: Recipe, estimate: Estimator | None) -> None:
        self.estimate = estimate
        self.given = Lexicon(table, recipe, recipe.counted(table), recipe.forms(table))
        self._latest = self.given
        if len(table) or not estimate:
            self.given.check()

    def __getstate__(self) -> dict[str, Any]:
        # Without remembered estimates, a scorer pickles alike before and after use.
        return {**vars(self), "_latest": self.given}

    def _prepared(self, texts: Texts) -> Iterator[tuple[Lexicon, Batch]]:
        """Each batch of the texts, with a lexicon that has met all its words."""
        for batch in batches(texts):
            lexicon = self._latest
            if self.estimate:
                if len(lexicon.table) + len(lexicon.blanks) > _MOST_REMEMBERED:
                    lexicon = self.given
                if words := lexicon.core.new_words(batch, new_run()):
                    self._latest = lexicon = lexicon.extended(self.estimate(words))
            yield lexicon, batch

    def scores(self, texts: Texts) -> Iterator[Scores]:
        for lexicon, batch in self._prepared(texts):
            means, tokens, matched = lexicon.core.score(batch, new_run())
            if lexicon.recipe.are_categories:
                means = np.nan_to_num(means) * matched / np.where(tokens > 0, tokens, np.nan)
            yield Scores(means, tokens, matched)

    def score_one(self, text: str) -> tuple[list[float], int, int]:
        if self.estimate or self.given.recipe.are_categories:
            return next(self.scores([text])).first()
        return self.given.core.score_one(text)

    def matches(self, texts: Texts, places: bool = False) -> Iterator[Matches]:
        for lexicon, batch in self._prepared(texts):
            found = lexicon.core.matches(batch, places, new_run())
            yield Matches(
                lexicon.table.index, lexicon.values, *found, lexicon.recipe.are_categories
            )
