"""The things that are rated or estimated, and the one rule for when two are the same word."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, repeat
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from affectcore._runtime.arrays import Indices
from affectcore.words.dictionary import lemmas_of
from affectcore.words.kinds import kinds_of, scripts_of
from affectcore.words.languages import same_language
from affectcore.words.spelling import TURKIC, FoldedIndex, lower, plain, split_sense, word_list

# The languages in which a capital makes another word: Sucht is a noun, and sucht a verb.
_CAPITAL_NOUNS = ("de", "lb")
_WORDS_IN_A_SENTENCE = 5


@dataclass(frozen=True, eq=False)
class Items:
    """Words, phrases or senses such as `toast (speech)`, in a language (None if it is unknown)."""

    spellings: list[str]
    language: str | None = None

    @classmethod
    def of(cls, words: Iterable[str], language: str | None = None) -> Self:
        return cls(word_list(words), language)

    def __len__(self) -> int:
        return len(self.spellings)

    def __getitem__(self, rows: NDArray[np.int64 | np.bool_] | slice) -> "Items":
        if isinstance(rows, slice):
            return Items(self.spellings[rows], self.language)
        chosen = np.arange(len(self))[rows].tolist()
        return Items([self.spellings[row] for row in chosen], self.language)

    def state(self) -> dict[str, object]:
        return {"spellings": self.spellings, "language": self.language}

    # What is cached holds hashes, which differ between platforms.
    __getstate__ = state

    @property
    def index(self) -> "pd.Index[str]":
        """For a table with a row per item."""
        return pd.Index(self.spellings, name="word")

    @cached_property
    def bases(self) -> list[str]:
        """The words themselves, without their senses and footnote marks."""
        return [s if s[-1:].isalnum() else split_sense(s)[0] for s in self.spellings]

    @cached_property
    def senses(self) -> dict[int, str]:
        """By row, for the items that name a sense."""
        named = ((row, split_sense(s)[1]) for row, s in enumerate(self.spellings) if ")" in s)
        return {row: sense for row, sense in named if sense}

    @cached_property
    def kinds(self) -> NDArray[np.int8]:
        """Each item's `Kind`. A sense has that of its word."""
        return kinds_of(self.bases, self.language)

    @cached_property
    def scripts(self) -> NDArray[np.object_]:
        return scripts_of(self.bases)

    @cached_property
    def are_sentences(self) -> bool:
        """Whether most of the items are longer than any ordinary phrase."""
        return 2 * sum(len(base.split()) >= _WORDS_IN_A_SENTENCE for base in self.bases) > len(self)

    @cached_property
    def families(self) -> Indices:
        """A number that a word shares with its inflections, senses and other spellings."""
        # Both cases are asked, as a dictionary may know only one.
        forms = [self.bases, [lower(base, self.language) for base in self.bases]]
        forms = forms[:1] if forms[0] == forms[1] else forms
        keys = [forms[0], *(lemmas_of(words, self.language) for words in forms)]
        letters = ["".join(filter(str.isalnum, k)) or k for k in map(self._key, chain(*keys))]
        rows = np.tile(np.arange(len(self)), len(keys))
        return linked_groups(len(self), rows, pd.factorize(np.array(letters, dtype=object))[0])

    def match(self, asked: "Items") -> Indices:
        """For each asked item, the row of the same word here, or -1.

        Accent forms, apostrophes and `_` for a space make no difference. Nor does case, unless
        these items hold two such spellings, or the language tells the two apart. No word is the
        same as one of another language, and a sense is not the same as its word.
        """
        rows = np.full(len(asked), -1, dtype=np.int64)
        if not same_language(self.language, asked.language):
            return rows
        words = asked.spellings
        alike = np.arange(len(words)) if self.language in TURKIC else self._folded.among(words)
        found = [words[at] for at in alike.tolist()]
        rows[alike] = np.fromiter(map(self._exact.get, found, repeat(-1)), np.int64, len(found))
        for at in alike[rows[alike] < 0].tolist():
            rows[at] = self._loose(words[at])
        return rows

    def relatives(self, asked: "Items") -> Indices:
        """As `match`, or else the row of a word of the same family."""
        rows = self.match(asked)
        if len(self) and same_language(self.language, asked.language) and (rows < 0).any():
            everyone = self.spellings + asked[rows < 0].spellings
            families = Items(everyone, self.language or asked.language).families
            members = np.full(len(families), -1)
            members[families[: len(self)]] = np.arange(len(self))
            rows[rows < 0] = members[families[len(self) :]]
        return rows

    def rows_of(self, table: pd.DataFrame, language: str | None = None) -> pd.DataFrame:
        """The row that a `table` indexed by word has for each item; missing if it has none."""
        rows = Items.of(table.index, language or self.language).match(self)
        return table.reset_index(drop=True).reindex(rows).set_axis(self.index)

    def _key(self, word: str) -> str:
        return plain(lower(word, self.language))

    @cached_property
    def _folded(self) -> FoldedIndex:
        return FoldedIndex(self.spellings)

    @cached_property
    def _exact(self) -> dict[str, int]:
        return dict(zip(reversed(self.spellings), reversed(range(len(self))), strict=True))

    @cached_property
    def _cases(self) -> dict[str, dict[str, int]]:
        """For each word in lower case, the rows of its spellings."""
        cases: dict[str, dict[str, int]] = {}
        for row, word in enumerate(self.spellings):
            cases.setdefault(self._key(word), {}).setdefault(plain(word), row)
        return cases

    @cached_property
    def _capitals_count(self) -> bool:
        """Not in a table whose nouns were put in lower case."""
        if self.language not in _CAPITAL_NOUNS:
            return False
        sample = self.spellings[:: max(len(self) // 200, 1)]
        is_lowered = all(map(str.islower, sample)) and any(
            lemma.istitle() for lemma in lemmas_of(sample, self.language)
        )
        return not is_lowered

    def _loose(self, word: str) -> int:
        spellings = self._cases.get(self._key(word), {})
        if plain(word) in spellings or len(spellings) != 1:
            return spellings.get(plain(word), -1)
        [(entry, row)] = spellings.items()
        if self._capitals_count and not (word.isupper() or entry.isupper()):
            ours, theirs = lemmas_of([entry, plain(word)], self.language)
            return row if ours == theirs else -1
        return row


def linked_groups(count: int, rows: Indices, keys: Indices) -> Indices:
    """Numbers `count` rows from 0, so that rows with a key in common have the same number."""
    groups = np.arange(count)
    while True:
        lowest = np.full(keys.max(initial=0) + 1, count)
        np.minimum.at(lowest, keys, groups[rows])
        joined = groups.copy()
        np.minimum.at(joined, rows, lowest[keys])
        if np.array_equal(joined, groups):
            return pd.factorize(groups)[0]
        groups = joined[joined]
