"""The variables that decontamination corrects for: the built-in ones, and any that are given."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from affectcore._runtime.arrays import Floats
from affectcore._runtime.errors import InputError, examples
from affectcore.model.word_table import WordRows, restored_table, table_state
from affectcore.ratings import RatingsLike, as_ratings
from affectcore.words.lexical import lexical_covariates

_FEWEST_KNOWN = 10

# Of the English Lexicon Project's sixty columns, the five that Hollis et al. use.
ELP_LEXICAL = {
    "LgSUBTLWF": "ELP log frequency",
    "Length": "ELP length",
    "Ortho_N": "ELP neighbourhood size",
}
ELP = ELP_LEXICAL | {"I_Mean_RT": "ELP decision time", "I_NMG_Mean_RT": "ELP naming time"}


def covariate_columns(table: pd.DataFrame, of_elp: dict[str, str] = ELP) -> pd.DataFrame:
    """Every column of a user's table, but only those named in `of_elp` of the whole ELP."""
    return table[list(of_elp)].rename(columns=of_elp) if set(ELP) < set(table.columns) else table


def _with_intercept(values: Floats) -> Floats:
    return np.column_stack([np.ones(len(values)), values])


@dataclass(frozen=True, eq=False)
class Covariates:
    """Frequency counts differ by corpus, so matching one's correlations leaves gaps in another's.

    A word that the `table` lacks gets the values that its built-in variables suggest.
    """

    table: pd.DataFrame | None = None
    #: From the built-in variables to the table's, a column for each.
    guesses: Floats | None = None

    @classmethod
    def of(cls, source: "RatingsLike | None", rated: list[str], language: str) -> Self:
        if source is None:
            return cls()
        given = as_ratings(source)
        table = covariate_columns(given.means, ELP_LEXICAL)
        built_in = _with_intercept(lexical_covariates(rated, language).to_numpy())
        guesses = []
        for name, values in zip(table.columns, cls(table)._listed(rated).T, strict=True):
            known = np.isfinite(values)
            if known.sum() < _FEWEST_KNOWN:
                raise InputError(
                    f"The covariate {name!r} in {given.name} is known for only {known.sum()} rated "
                    f"words; at least {_FEWEST_KNOWN} are needed. It has {examples(table.index)}."
                )
            guesses.append(np.linalg.lstsq(built_in[known], values[known], rcond=None)[0])
        return cls(table, np.transpose(guesses))

    @property
    def names(self) -> list[str]:
        """Those of the given variables."""
        return [] if self.table is None else list(self.table.columns)

    @cached_property
    def _rows(self) -> WordRows:
        return WordRows([] if self.table is None else self.table.index.tolist())

    def _listed(self, words: list[str]) -> Floats:
        assert self.table is not None
        rows = self._rows(words)
        return np.where(rows[:, None] >= 0, self.table.to_numpy(np.float64)[rows], np.nan)

    def values(self, words: list[str], language: str) -> Floats:
        """A row for each word, with nothing missing."""
        built_in = lexical_covariates(words, language).to_numpy()
        if self.guesses is None:
            return built_in
        listed, guessed = self._listed(words), _with_intercept(built_in) @ self.guesses
        return np.hstack([built_in, np.where(np.isnan(listed), guessed, listed)])

    def state(self) -> dict[str, Any] | None:
        if self.table is None:
            return None
        return {"table": table_state(self.table), "guesses": self.guesses}

    @classmethod
    def restored(cls, state: dict[str, Any] | None) -> Self:
        return cls(restored_table(state["table"]), state["guesses"]) if state else cls()
