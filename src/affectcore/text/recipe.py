"""The scorer's options, and what they do to a table of norms."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from affectcore._runtime.arrays import Floats, Mask
from affectcore._runtime.errors import InputError, examples
from affectcore.text import english
from affectcore.text.scales import Scale
from affectcore.words.dictionary import forms_of, parts_of_speech

NEGATION_REACH = 3  # In tokens; chosen on Sentiment140's training tweets.

_PARTS_OF_SPEECH = ("adjective", "adverb", "noun", "verb")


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


def parts_of(parts: Collection[str] | None) -> tuple[str, ...]:
    named = [parts] if isinstance(parts, str) else parts or ()
    tidy = tuple(part.strip().lower().removesuffix("s") for part in named)
    if unknown := [part for part in tidy if part not in _PARTS_OF_SPEECH]:
        raise InputError(
            f"{examples(unknown)} is not a part of speech. "
            f"Choose among {examples(_PARTS_OF_SPEECH)}."
        )
    return tidy


def band_of(neutral: tuple[float, float] | None) -> tuple[float, float] | None:
    if neutral is None:
        return None
    if np.shape(neutral) != (2,) or not neutral[0] < neutral[1]:
        raise InputError(f"The neutral band is {neutral}; give its low and high end, as in (4, 6).")
    return float(neutral[0]), float(neutral[1])


@dataclass(frozen=True)
class Recipe:
    """`negators` and `neutral` act through the norm `polarity`, which is on this `scale`.

    With `are_categories`, the norms are a dictionary's, and a score is a share of all tokens.
    """

    polarity: str
    scale: Scale
    language: str | None
    negators: tuple[str, ...]
    neutral: tuple[float, float] | None
    parts_of_speech: tuple[str, ...]
    clean_tweets: bool
    lemmas: bool
    are_categories: bool

    @property
    def closers(self) -> tuple[str, ...]:
        return english.CLOSERS if self.negators == english.NEGATORS else ()

    def counted(self, table: pd.DataFrame) -> Mask:
        """The entries that pass the filters."""
        counted = np.ones(len(table), dtype=bool)
        if self.neutral:
            counted &= ~table[self.polarity].between(*self.neutral, inclusive="neither").to_numpy()
        if self.parts_of_speech:
            parts = parts_of_speech(table.index[counted].tolist(), self.language or "en")
            counted[counted] = [part in self.parts_of_speech for part in parts]
        return counted

    def forms(self, table: pd.DataFrame) -> dict[str, str]:
        """Further spellings, each with the entry that stands in for it."""
        words = table.index.tolist()
        # A dictionary of categories lists the forms that it means.
        forms = forms_of(words, self.language) if self.lemmas and not self.are_categories else {}
        # Capitals and Swiss spelling have no sharp s.
        sharp = {word: word for word in words if "ß" in word}
        sharp |= {form: word for form, word in forms.items() if "ß" in form}
        return forms | {form.replace("ß", "ss"): word for form, word in sharp.items()}

    def values(self, table: pd.DataFrame) -> Floats:
        """A row for each entry and then, with negation, a row for each negated entry."""
        plain = np.ascontiguousarray(table, dtype=np.float64)
        if not self.negators:
            return plain
        if self.are_categories:
            return np.concatenate([plain, np.zeros_like(plain)])
        negated, column = plain.copy(), table.columns.get_loc(self.polarity)
        negated[:, column] = self.scale.negated(plain[:, column])
        return np.concatenate([plain, negated])
