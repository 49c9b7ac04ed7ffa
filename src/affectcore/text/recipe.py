"""The scorer's options, and what they do to a table of norms."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from affectcore._runtime.arrays import Floats, Mask
from affectcore._runtime.errors import InputError, examples
from affectcore.text import english

NEGATION_REACH = 3  # In tokens; chosen on Sentiment140's training tweets.

_USUAL_SCALES = ((0, 1), (1, 5), (1, 7), (1, 9), (0, 10), (0, 100))


def middle_of(values: "pd.Series[float]", scale: tuple[float, float] | None) -> float:
    """The middle of the scale, or else of the narrowest usual scale that holds the values."""
    low, high = scale or (values.min(), values.max())
    if scale is None and low < 0 < high:
        return 0.0
    holding = (ends for ends in _USUAL_SCALES if ends[0] <= low and high <= ends[1])
    return float(sum(scale or next(holding, (low, high))) / 2)


def polar_norm(norms: Collection[str]) -> str | None:
    """The norm that runs from bad to good, if that is plain."""
    named = [norm for norm in norms if "valence" in norm.lower()] if len(norms) > 1 else list(norms)
    return named[0] if len(named) == 1 else None


def negators_of(negation: bool | Collection[str]) -> tuple[str, ...]:
    if isinstance(negation, str):
        return (negation,)
    if isinstance(negation, Collection):
        return tuple(negation)
    return english.NEGATORS if negation else ()


def parts_of(parts_of_speech: Collection[str] | None) -> tuple[str, ...]:
    named = [parts_of_speech] if isinstance(parts_of_speech, str) else parts_of_speech or ()
    parts = tuple(part.strip().lower().removesuffix("s") for part in named)
    if unknown := [part for part in parts if part not in english.PARTS_OF_SPEECH]:
        raise InputError(
            f"{examples(unknown)} is not a part of speech. "
            f"Choose among {examples(english.PARTS_OF_SPEECH)}."
        )
    return parts


def band_of(neutral: tuple[float, float] | None) -> tuple[float, float] | None:
    if neutral is None:
        return None
    if np.shape(neutral) != (2,) or not neutral[0] < neutral[1]:
        raise InputError(f"The neutral band is {neutral}; give its low and high end, as in (4, 6).")
    return float(neutral[0]), float(neutral[1])


@dataclass(frozen=True)
class Recipe:
    """`negators` and `neutral` act through the norm `polarity`, whose scale has this `midpoint`."""

    polarity: str
    midpoint: float
    negators: tuple[str, ...]
    neutral: tuple[float, float] | None
    parts_of_speech: tuple[str, ...]
    clean_tweets: bool

    @property
    def closers(self) -> tuple[str, ...]:
        return english.CLOSERS if self.negators == english.NEGATORS else ()

    def counted(self, table: pd.DataFrame) -> Mask:
        """The entries that pass the filters."""
        counted = np.ones(len(table), dtype=bool)
        if self.neutral:
            counted &= ~table[self.polarity].between(*self.neutral, inclusive="neither").to_numpy()
        if self.parts_of_speech:
            words = table.index[counted].tolist()
            counted[counted] = english.has_part_of_speech(words, self.parts_of_speech)
        return counted

    def values(self, table: pd.DataFrame) -> Floats:
        """A row for each entry and then, with negation, a row for each negated entry."""
        plain = np.ascontiguousarray(table, dtype=np.float64)
        if not self.negators:
            return plain
        negated, column = plain.copy(), table.columns.get_loc(self.polarity)
        negated[:, column] = 2 * self.midpoint - plain[:, column]
        return np.concatenate([plain, negated])
