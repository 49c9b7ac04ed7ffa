"""Where `lookup` gets its values: ratings and their cached fit, a model, or ready estimates."""

import hashlib
import os
import re
import warnings
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from statistics import NormalDist
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from affectcore._runtime.arrays import Floats, Mask
from affectcore._runtime.errors import InputError
from affectcore._runtime.version import __version__
from affectcore.model.archive import is_archive
from affectcore.model.defaults import LEVEL
from affectcore.model.estimates import Estimates
from affectcore.model.settings import Settings
from affectcore.ratings import Ratings, as_word_table
from affectcore.ratings.catalogue import named_set
from affectcore.words.cache import cache_path
from affectcore.words.items import Items
from affectcore.words.languages import same_language, tell_language

if TYPE_CHECKING:
    from affectcore.model import NormModel

_FITS_KEPT = 20


class Values(NamedTuple):
    """A row per item and a column per norm."""

    best: Floats
    low: Floats
    high: Floats
    #: The standard error of an estimate, and NaN for a rated word.
    error: Floats
    is_rated: Mask
    is_pooled: Mask


def _z(level: float) -> float:
    return NormalDist().inv_cdf((1 + level) / 2)


def _file(spec: object) -> Path | None:
    is_path = isinstance(spec, str | os.PathLike)
    return Path(path) if is_path and os.path.isfile(path := os.path.expanduser(str(spec))) else None  # noqa: PTH111, PTH113


def _stamp(spec: object) -> object:
    """A large file is known by its place, size and time of change."""
    if (path := _file(spec) or _file(str(spec).partition("#")[0])) is None:
        return str(spec)
    return str(spec), str(path.resolve()), path.stat().st_size, path.stat().st_mtime_ns


def _estimated(estimates: Estimates, usual: Estimates) -> Values:
    """`usual` has the intervals at the default level, from which standard errors are taken."""
    error = (usual.high - usual.low) / (2 * _z(LEVEL))
    no = np.zeros(error.shape, dtype=bool)
    return Values(estimates.mean, estimates.low, estimates.high, error, no, no)


class Source:
    """Ratings, which are fitted only when a word needs it, or a model. Nothing is read early."""

    def __init__(self, norms: Any, settings: Settings, model: "NormModel | None" = None) -> None:
        self._norms, self._settings, self._given = norms, settings, model
        self.is_model = model is not None or bool(_file(norms) and is_archive(norms))

    def _content(self) -> object:
        if self.is_model:
            return _stamp(self._norms)
        if known := named_set(self._norms):
            return known.title
        if path := _file(self._norms):
            with path.open("rb") as file:
                return path.name, hashlib.file_digest(file, "sha256").hexdigest()
        ratings = self._read
        tables = [ratings.means, ratings.sds, ratings.counts]
        rows = b"".join(pd.util.hash_pandas_object(table).to_numpy().tobytes() for table in tables)
        names = [list(table.columns) for table in tables]
        return hashlib.sha256(rows).hexdigest(), names, ratings.scales, ratings.language

    @cached_property
    def key(self) -> list[object] | None:
        """All that the values depend on. Objects in memory have none, and are not cached."""
        options = dict(vars(self._settings))
        vectors = options.pop("vectors")
        specs = vectors if isinstance(vectors, list | tuple) else [vectors]
        if self._given or not all(isinstance(spec, str | os.PathLike | None) for spec in specs):
            return None
        return [__version__, self._content(), list(map(_stamp, specs)), options]

    @cached_property
    def _read(self) -> Ratings:
        return self._settings.read(self._norms)

    @cached_property
    def _fit_path(self) -> Path | None:
        return cache_path("lookup", "fit", self.key) if self.key else None

    @cached_property
    def _ready_model(self) -> "NormModel | None":
        from affectcore.model import load_model

        if self.is_model:
            return self._given or load_model(self._norms, self._settings.vectors)
        with suppress(InputError):  # It is absent or damaged.
            return load_model(self._fit_path) if self._fit_path else None
        return None

    @cached_property
    def _model(self) -> "NormModel":
        if self._ready_model:
            return self._ready_model
        from affectcore.model.fitting import fit_model
        from affectcore.model.novelty import language_note

        with warnings.catch_warnings():
            # That note is about the fit's scores, which a lookup does not show.
            if note := language_note(self._read.language, self.language):
                warnings.filterwarnings("ignore", re.escape(note))
            model = fit_model(self._read, self._settings)
        if path := self._fit_path:
            with suppress(OSError, InputError):  # A cache that cannot be written is done without.
                path.parent.mkdir(parents=True, exist_ok=True)
                model.save(path)
                for kind in ("fit-*", "rows-*"):
                    for old in sorted(path.parent.glob(kind), key=os.path.getmtime)[:-_FITS_KEPT]:
                        old.unlink()
        return model

    @cached_property
    def _table(self) -> Estimates | None:
        """A table with intervals holds estimates already, which must not pass for ratings."""
        if self._ready_model or not (_file(self._norms) or isinstance(self._norms, pd.DataFrame)):
            return None
        given = self._settings
        with suppress(InputError), warnings.catch_warnings(action="ignore"):
            table = as_word_table(self._norms, given.columns, given.word_column, given.encoding)
            if np.isfinite(Estimates.from_frame(table.values).low).any():
                language = given.language or tell_language(table.values.index.tolist())
                return Estimates.from_frame(table.values, language)
        return None

    @cached_property
    def ratings(self) -> Ratings:
        if table := self._table:
            means = pd.DataFrame(table.rating, table.items.index, table.norms)
            return Ratings(means, language=table.items.language)
        return self._ready_model.ratings if self._ready_model else self._read

    @property
    def language(self) -> str | None:
        """That of the words to look up."""
        ready = self._ready_model
        return ready.language if ready else self._settings.language or self.ratings.language

    @property
    def own_words(self) -> Items:
        """The rated words, if they are in the language of those to look up."""
        is_same = same_language(self.ratings.language, self.language)
        return self.ratings.items if is_same else Items([], self.language)

    def _estimates(self, items: Items, level: float) -> Values:
        if table := self._table:
            if level != LEVEL:
                raise InputError(
                    "A table of estimates has only its own intervals. Leave out level."
                )
            found = Estimates.from_frame(items.rows_of(table.to_frame()))
            return _estimated(found, found)
        usual = self._model.estimate(items, LEVEL)
        return _estimated(usual if level == LEVEL else self._model.estimate(items, level), usual)

    def values(self, items: Items, level: float) -> Values:
        """The pooled value or the rating where there is one, and elsewhere the estimate."""
        rows = self.ratings.items.match(items)

        def of_items(table: pd.DataFrame) -> Floats:
            return np.vstack([table.to_numpy(float), np.full(table.shape[1], np.nan)])[rows]

        best = of_items(self.ratings.means)
        low, high, error, margin = np.full((4, *best.shape), np.nan)
        if (rows >= 0).any() and set(self.ratings.sds) & set(self.ratings.counts):
            best, margin = of_items(self._model.pooled), _z(level) * of_items(self._model.pooled_se)
            ends = np.transpose(list(self._model.scales.values()))
            low, high = np.clip([best - margin, best + margin], *ends)
        is_rated = np.isfinite(best)
        if len(new := np.flatnonzero(~is_rated.all(axis=1))):
            estimated = self._estimates(items[new], level)
            for whole, part in zip((best, low, high, error), estimated[:4], strict=True):
                whole[new] = np.where(is_rated[new], whole[new], part)
        return Values(best, low, high, error, is_rated, np.isfinite(margin))
