"""The variables of the contamination table: built in, from published files, or a user's own."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from affectcore._runtime.errors import InputError, examples, notify
from affectcore.model.covariates import covariate_columns
from affectcore.ratings import as_ratings
from affectcore.validation.matching import FEWEST_WORDS, among, rows_for
from affectcore.words.lexical import LENGTH, LOG_FREQUENCY, lexical_covariates, rarest_log_frequency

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


def built_in_covariates(words: pd.Index, language: str, is_certain: bool) -> pd.DataFrame:
    """Frequency, length and neighbourhood size; length alone if the language was a wrong guess."""
    try:
        table = lexical_covariates(words.tolist(), language)
    except InputError:
        if is_certain:
            raise
        cause = f"There are no word frequencies for the language {language!r}"
    else:
        listed = (table[LOG_FREQUENCY] > rarest_log_frequency(language)).mean()
        if is_certain or listed >= 0.5:
            return table
        cause = f"Only {listed:.0%} of the words are known in {language!r} (see --language)"
    notify(f"{cause}, so the built-in frequency and neighbourhood size were not used.")
    return pd.DataFrame({LENGTH: words.str.len()}, index=words, dtype=float)


def given_covariates(tables: Any, words: pd.Index, taken: set[str]) -> Iterator[Covariate]:
    """The numeric columns of a table, or a list of them, for `words`, under names not `taken`."""
    taken = set(taken)
    for source in tables if isinstance(tables, list | tuple) else [tables]:
        given = as_ratings(source)
        table = covariate_columns(given.means)
        rows = rows_for(words, table)
        # "Turkey" is rarer than "turkey", so case is ignored only if the tables' habits differ.
        exact = among(words, table.index)
        if exact.sum() >= _MOSTLY * rows.notna().any(axis=1).sum():
            rows = table.reindex(words)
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
