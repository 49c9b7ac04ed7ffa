"""Any norms as one table, and for a model a way to estimate further words."""

import os
import threading
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias
from unicodedata import normalize

import numpy as np
import pandas as pd

from affectcore._runtime.errors import Notice
from affectcore.io import read_table
from affectcore.io.names import plain
from affectcore.model.archive import is_archive
from affectcore.ratings import Ratings, RatingsLike, as_ratings
from affectcore.ratings.columns import HUMAN, norm_columns
from affectcore.text.recipe import middle_of
from affectcore.words.frequencies import with_final_sigma

if TYPE_CHECKING:
    from affectcore.model import NormModel

NormsLike: TypeAlias = "RatingsLike | NormModel"

# The filter of warnings is shared by all threads, and so is a model's cache of vectors.
_ESTIMATING = threading.Lock()


@dataclass(frozen=True)
class Estimator:
    model: "NormModel"
    norms: list[str]

    def __call__(self, words: list[str]) -> pd.DataFrame:
        """A row for each word as the tokeniser spells it; NaN for one without a vector."""
        usual = [normalize("NFC", with_final_sigma(word)) for word in words]
        with _ESTIMATING, warnings.catch_warnings(action="ignore", category=Notice):
            estimates = self.model.predict(usual)
        return estimates[self.norms].set_axis(pd.Index(words, name="word"))


@dataclass(frozen=True)
class Norms:
    """`table` lists first the entry that should win among those that read alike."""

    table: pd.DataFrame
    midpoints: dict[str, float]
    language: str | None
    estimate: Estimator | None = None


def _midpoints(ratings: Ratings, table: pd.DataFrame) -> dict[str, float]:
    return {norm: middle_of(table[norm], ratings.scales.get(norm)) for norm in table.columns}


def _by_precedence(table: pd.DataFrame, rated: "pd.Series[bool] | bool" = True) -> pd.DataFrame:
    """Rated before estimated, then lower case before other spellings; no rows without values."""
    capitalised = np.asarray(table.index != table.index.str.lower())
    order = np.argsort(2 * ~np.asarray(rated) + capitalised, kind="stable")
    return table.iloc[order].dropna(how="all")


def _from_model(model: "NormModel", columns: str | Sequence[str] | None) -> Norms:
    ratings = as_ratings(model.ratings, columns)
    estimate = Estimator(model, list(ratings.means.columns))
    table = ratings.means if model.rates_own_language else ratings.means.iloc[:0]
    if incomplete := table.index[table.isna().any(axis=1)].tolist():
        table = table.fillna(estimate(incomplete))
    return Norms(
        _by_precedence(table), _midpoints(ratings, ratings.means), model.language, estimate
    )


def _headings(norms: Any) -> list[str]:
    if isinstance(norms, str | os.PathLike) and os.path.isfile(norms):  # noqa: PTH113
        with warnings.catch_warnings(action="ignore", category=Notice):  # It will be read again.
            return read_table(norms).names
    table = norms.means if isinstance(norms, Ratings) else norms
    return list(map(str, getattr(table, "column_names", getattr(table, "columns", []))))


def _from_table(norms: RatingsLike, columns: str | Sequence[str] | None) -> Norms:
    if columns is not None:
        columns = [columns] if isinstance(columns, str) else list(columns)
        humans = {plain(name + HUMAN) for name in columns}
        columns += [name for name in _headings(norms) if plain(name) in humans]
    ratings = as_ratings(norms, columns)
    given = ratings.means
    table = given[norm_columns(given)]
    human = given.reindex(columns=table.columns + HUMAN).set_axis(table.columns, axis=1)
    table = human.fillna(table)
    ordered = _by_precedence(table, human.notna().any(axis=1))
    return Norms(ordered, _midpoints(ratings, table), ratings.language)


def as_norms(norms: Any, columns: str | Sequence[str] | None) -> Norms:
    if isinstance(norms, str | os.PathLike) and is_archive(norms):
        from affectcore.model import load_model

        norms = load_model(norms)
    is_model = hasattr(type(norms), "predict")
    return _from_model(norms, columns) if is_model else _from_table(norms, columns)
