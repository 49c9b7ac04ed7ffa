"""The variables of the contamination table: built in, from published files, or a user's own."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from affectcore._runtime.errors import InputError, examples, notify
from affectcore.features.base import FEWEST_WORDS
from affectcore.model.covariates import covariate_columns
from affectcore.ratings import as_word_table
from affectcore.words.items import Items
from affectcore.words.lexical import LOG_FREQUENCY, available_covariates

LEXICAL, BEHAVIOURAL, SEMANTIC, OTHER = KINDS = ("lexical", "behavioural", "semantic", "other")

_MOSTLY = 0.95

# The kind only groups the variables in the verdict. All are tested alike.
_KIND_BY_NAME = {
    BEHAVIOURAL: r"(?<![a-z])(rt|time|latency|accuracy|zscore)s?(?![a-z])",
    LEXICAL: r"freq|subtl|zipf|length|letters|syll|neighbo|ortho|phon|old20|^old$|coltheart",
    SEMANTIC: r"valence|arousal|dominance|concrete|imag|familiar|semantic",
}


@dataclass(frozen=True)
class Covariate:
    name: str
    kind: str
    values: "pd.Series[float]"


def _kind(name: str) -> str:
    kinds = (kind for kind, pattern in _KIND_BY_NAME.items() if re.search(pattern, name.lower()))
    return next(kinds, OTHER)


def columns_of(table: pd.DataFrame, kind: str | None = None) -> list[Covariate]:
    return [Covariate(name, kind or _kind(name), table[name]) for name in table.columns]


def built_in_covariates(words: Items) -> pd.DataFrame:
    """Frequency, length and neighbourhood size; length alone without a language's frequencies."""
    table = available_covariates(words.spellings, words.language)
    if LOG_FREQUENCY not in table:
        cause = "The words' language cannot be told (see --language)"
        cause = f"There are no word frequencies for {words.language!r}" if words.language else cause
        notify(f"{cause}, so the built-in frequency and neighbourhood size were not used.")
    return table


def given_covariates(tables: Any, words: Items, taken: set[str]) -> Iterator[Covariate]:
    """The numeric columns of a table, or a list of them, for `words`, under names not `taken`."""
    taken = set(taken)
    for source in tables if isinstance(tables, list | tuple) else [tables]:
        given = as_word_table(source)
        rows = words.rows_of(table := covariate_columns(given.values))
        # A table that marks names with a capital tells "Turkey" from the commoner "turkey".
        exact = table.index.get_indexer(words.index) >= 0
        if exact.sum() >= _MOSTLY * rows.notna().any(axis=1).sum():
            rows = rows[exact]
        if (shared := int(rows.notna().any(axis=1).sum())) < FEWEST_WORDS:
            raise InputError(
                f"The covariates ({given.name}) hold only {shared} of the {len(words):,} words; "
                f"at least {FEWEST_WORDS} are needed. Their words are {examples(table.index)}."
            )
        for covariate in columns_of(rows):
            name = covariate.name
            while name in taken:
                name = f"{name} ({given.name})"
            taken.add(name)
            yield Covariate(name, covariate.kind, covariate.values)
