"""Any norms as one table, and for a model a way to estimate further words."""

import os
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias
from unicodedata import normalize

import numpy as np
import pandas as pd

from affectcore._runtime.arrays import Floats, Mask
from affectcore._runtime.errors import InputError
from affectcore.io.names import find_name
from affectcore.model.archive import is_archive
from affectcore.model.estimates import Estimates
from affectcore.model.model import NormModel, load_model
from affectcore.ratings import RatingsLike, as_word_table
from affectcore.ratings.cleaning import Columns, wanted_columns
from affectcore.text.categories import MEMBER, is_dictionary, read_dictionary
from affectcore.text.scales import Scale
from affectcore.words.dictionary import lemmas_of
from affectcore.words.items import Items
from affectcore.words.kinds import Kind
from affectcore.words.languages import language_code, same_language, tell_language
from affectcore.words.written import usual_spellings

NormsLike: TypeAlias = "RatingsLike | NormModel"

_ESTIMATING = threading.Lock()  # A model's cache of vectors is shared by all threads.


def _have_meaning(items: Items) -> Mask:
    """Whether an estimate is worth using. That for "his" or "Alice" shows only a corpus's bias."""
    return np.isin(items.kinds, [Kind.WORD, Kind.PHRASE])


@dataclass(frozen=True)
class Estimator:
    model: NormModel
    norms: list[str]
    all_words: bool
    lemmas: bool

    def means(self, items: list[str]) -> Floats:
        """The model's estimate for each word or sentence, whatever its kind."""
        if not items:
            return np.empty((0, len(self.norms)))
        with _ESTIMATING:
            found = self.model.estimate(items)
        return found.mean[:, list(map(found.norms.index, self.norms))]

    def __call__(self, tokens: list[str]) -> pd.DataFrame:
        """A row for each word as the tokeniser spells it; NaN for one that gets no estimate."""
        language = self.model.language
        words = Items([normalize("NFC", token) for token in tokens], language)
        asked = np.ones(len(words), dtype=bool) if self.all_words else _have_meaning(words)
        values = np.full((len(words), len(self.norms)), np.nan)
        written = Items(usual_spellings(words[asked].spellings, language), language)
        found = self.means(written.spellings)
        if self.lemmas and (lacking := np.isnan(found[:, 0])).any():
            found[lacking] = self.means(lemmas_of(written[lacking].spellings, language))
        values[asked] = found
        return pd.DataFrame(values, pd.Index(tokens, name="word"), self.norms)


@dataclass(frozen=True)
class Norms:
    """`table` lists first the entry that should win among those that read alike."""

    table: pd.DataFrame
    scales: dict[str, Scale]
    language: str | None
    estimate: Estimator | None = None
    are_categories: bool = False
    rates_sentences: bool = False


def _scales(table: pd.DataFrame, stated: dict[str, tuple[float, float]]) -> dict[str, Scale]:
    return {norm: Scale.of(table[norm].to_numpy(), stated.get(norm)) for norm in table.columns}


def _picked(names: Sequence[str], columns: Columns) -> list[str]:
    wanted = wanted_columns(columns) or names
    return [names[find_name(name, names, "The norm table")] for name in wanted]


def _by_precedence(table: pd.DataFrame, rated: Mask | bool = True) -> pd.DataFrame:
    """Rated before estimated, then lower case before other spellings; no rows without values."""
    capitalised = np.asarray(table.index != table.index.str.lower())
    order = np.argsort(2 * ~np.asarray(rated) + capitalised, kind="stable")
    return table.iloc[order].dropna(how="all")


def _unmarked(table: pd.DataFrame) -> pd.DataFrame:
    """Among ratings, the star of `word*` marks a footnote and is no wildcard."""
    return table.set_axis(table.index.str.replace(r"([^\s\d:;=^*()-])[*†‡]+$", r"\1", regex=True))


def _from_model(model: NormModel, columns: Columns, all_words: bool, lemmas: bool) -> Norms:
    ratings = model.ratings.picked(wanted) if (wanted := wanted_columns(columns)) else model.ratings
    estimate = Estimator(model, list(ratings.means.columns), all_words, lemmas)
    table = ratings.means if model.rates_own_language else ratings.means.iloc[:0]
    if incomplete := table.index[table.isna().any(axis=1)].tolist():
        table = table.fillna(estimate(incomplete))
    scales = _scales(ratings.means, ratings.scales)
    ordered = _by_precedence(_unmarked(table))
    of_sentences = ratings.items.are_sentences and model.reads_sentences
    return Norms(ordered, scales, model.language, estimate, rates_sentences=of_sentences)


def _from_table(
    norms: RatingsLike, columns: Columns, language: str | None, all_words: bool
) -> Norms:
    given = as_word_table(norms, columns, missing_codes=True)
    language = language or given.language or tell_language(given.values.index.tolist())
    found = Estimates.from_frame(given.values, language)
    if len(found.norms) == given.values.shape[1]:  # No intervals and no ratings beside them.
        return Norms(_by_precedence(given.values), _scales(given.values, given.scales), language)
    is_rated = ~np.isnan(found.rating)
    values = np.where(is_rated, found.rating, found.mean)
    scales = _scales(pd.DataFrame(values, columns=found.norms), given.scales)
    if not all_words:
        rows = np.flatnonzero(~is_rated.all(axis=1))
        rows = rows[~_have_meaning(found.items[rows])]
        values[rows] = found.rating[rows]
    table = _unmarked(pd.DataFrame(values, given.values.index, found.norms))
    return Norms(_by_precedence(table, np.asarray(is_rated.any(axis=1))), scales, language)


def as_norms(
    norms: NormsLike,
    columns: Columns = None,
    language: str | None = None,
    all_words: bool = False,
    lemmas: bool = True,
) -> Norms:
    language = language and language_code(language)
    if isinstance(norms, str | os.PathLike):
        if is_dictionary(norms):
            table = read_dictionary(norms)
            table = table[_picked(list(table.columns), columns)]
            scales = dict.fromkeys(table.columns, Scale(0, MEMBER, 0))
            language = language or tell_language(table.index.tolist())
            return Norms(_by_precedence(table), scales, language, are_categories=True)
        if is_archive(norms):
            norms = load_model(norms)
    if not isinstance(norms, NormModel):
        return _from_table(norms, columns, language, all_words)
    if not same_language(language, norms.language):
        raise InputError(
            f"The model estimates words in {norms.language!r}, not {language!r}. "
            "Give the language when you fit it."
        )
    return _from_model(norms, columns, all_words, lemmas)
