"""The variables that decontamination corrects for: the built-in ones, and any that are given."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from affectcore._runtime.arrays import Floats, Mask
from affectcore._runtime.errors import InputError, examples
from affectcore.features.base import FEWEST_WORDS
from affectcore.model.settings import Settings
from affectcore.ratings import as_word_table
from affectcore.words.items import Items
from affectcore.words.languages import frequency_code, same_language
from affectcore.words.lexical import available_covariates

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


def _built_in(items: Items) -> Floats:
    """With an intercept."""
    values = available_covariates(items.spellings, items.language).to_numpy()
    return np.column_stack([np.ones(len(values)), values])


@dataclass(frozen=True, eq=False)
class Covariates:
    """Frequency counts differ by corpus, so matching one's correlations leaves gaps in another's.

    A word that the `table` lacks gets the values that its built-in variables suggest.
    """

    is_used: bool
    #: The given table's words, variables and values.
    items: Items
    names: list[str]
    table: Floats
    #: From the built-in variables to the table's, a column for each.
    guesses: Floats

    @classmethod
    def of(cls, settings: Settings, rated: Items, language: str | None) -> Self:
        if settings.decontaminate and not same_language(rated.language, language):
            (
                frequency_code(rated.language),
                frequency_code(language),
            )  # Both need the same variables.
        if settings.covariates is None:
            return cls(settings.decontaminate, Items([]), [], np.empty((0, 0)), np.empty((0, 0)))
        given = as_word_table(settings.covariates)
        table, built_in, guesses = (
            covariate_columns(given.values, ELP_LEXICAL),
            _built_in(rated),
            [],
        )
        for name, values in rated.rows_of(table).items():
            known = values.notna().to_numpy()
            if known.sum() < FEWEST_WORDS:
                raise InputError(
                    f"The covariate {name!r} in {given.name} is known for only {known.sum()} rated "
                    f"words; at least {FEWEST_WORDS} are needed. It has {examples(table.index)}."
                )
            guesses.append(np.linalg.lstsq(built_in[known], values[known], rcond=None)[0])
        items = Items.of(table.index, rated.language)
        return cls(True, items, list(table.columns), table.to_numpy(float), np.transpose(guesses))

    def values(self, items: Items, rows: Mask) -> Floats:
        """For those `rows` of the items, with nothing missing; no columns if none is used."""
        if not self.is_used:
            return np.empty((rows.sum(), 0))
        built_in = _built_in(items := items[rows])
        if not self.names:
            return built_in[:, 1:]
        listed = np.vstack([self.table, [np.nan] * len(self.names)])[self.items.match(items)]
        return np.hstack(
            [built_in[:, 1:], np.where(np.isnan(listed), built_in @ self.guesses, listed)]
        )

    def state(self) -> dict[str, Any]:
        plain = {name: getattr(self, name) for name in ("is_used", "names", "table", "guesses")}
        return plain | {"items": self.items.state()}

    @classmethod
    def restored(cls, state: dict[str, Any]) -> Self:
        return replace(cls(**state), items=Items(**state["items"]))
