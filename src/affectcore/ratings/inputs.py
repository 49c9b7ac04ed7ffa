"""The two ways in: `read_ratings` for users, and `as_ratings` for whatever they pass us."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from affectcore._runtime.errors import InputError, examples, notify
from affectcore._runtime.outputs import PathLike
from affectcore.ratings.cleaning import Columns, wanted_columns
from affectcore.ratings.columns import column_roles
from affectcore.ratings.files import from_file
from affectcore.ratings.frames import as_frame, numeric_frame
from affectcore.ratings.origin import origin_of, remembering, restored, unchanged_columns
from affectcore.ratings.ratings import Ratings
from affectcore.words.languages import language_code, tell_language

RatingsLike: TypeAlias = "Ratings | pd.DataFrame | pd.Series[Any] | Mapping[str, Any] | PathLike"


def read_ratings(
    source: PathLike,
    columns: Columns = None,
    word_column: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read a rating table, or a published set by name ("glasgow", "warriner"), indexed by word.

    A published file gives its norms under tidy names, and any other table its numeric columns.
    `columns` picks some, by tidy or original name. `word_column` and `encoding` override what
    is detected. The frame remembers the scale, SDs and rater counts of each column for as long
    as its values are not changed.
    """
    return remembering(from_file(source, wanted_columns(columns), word_column, encoding))


def _norms_only(ratings: Ratings) -> Ratings:
    others = column_roles(ratings.means).not_norms
    if not others:
        return ratings
    notify(
        f"Columns of SDs, rater counts or ids were not taken as norms ({len(others):,}): "
        f"{examples(others)}. To use one, name it in columns= (--columns)."
    )
    return ratings.only([name for name in ratings.means.columns if name not in others])


def _from_frame(frame: pd.DataFrame, columns: list[str] | None, word_column: str | None) -> Ratings:
    origin = origin_of(frame)
    if columns and origin:
        columns = [name if name in frame else origin.tidy_name(name) for name in columns]
    table = numeric_frame(frame, columns, word_column)
    roles = column_roles(table)
    unchanged = unchanged_columns(table, origin) if origin else {}
    # SDs that came from the file do not describe means that have been changed since.
    read = set(origin.means.columns) | set(unchanged) if origin else set()
    sds = {norm: table[sd] for norm, sd in roles.sds.items() if norm in unchanged or sd not in read}
    counts = {norm: table[count] for norm, count in roles.counts.items()}
    ratings = Ratings(table, pd.DataFrame(sds), pd.DataFrame(counts))
    return restored(ratings, table, origin, unchanged) if origin else ratings


def read_any(
    ratings: RatingsLike,
    columns: Columns = None,
    word_column: str | None = None,
    encoding: str | None = None,
) -> Ratings:
    """Ratings from a frame, a Series, a dict, a path or a published set's name.

    Unless `columns` names them, columns of SDs, rater counts and ids are not among the norms.
    """
    wanted = wanted_columns(columns)
    if isinstance(ratings, Ratings):
        return ratings.picked(wanted) if wanted else ratings
    if isinstance(ratings, str | os.PathLike):
        read = from_file(ratings, wanted, word_column, encoding)
        return read if wanted else _norms_only(read)
    given = _from_frame(as_frame(ratings), wanted, word_column)
    return given.picked(wanted) if wanted else _norms_only(given)


def _with_scale(ratings: Ratings, scale: tuple[float, float]) -> Ratings:
    if len(scale) != 2 or not -np.inf < scale[0] < scale[1] < np.inf:
        raise InputError(f"The scale must be its lowest and its highest value, not {scale!r}.")
    for norm, column in ratings.means.items():
        if len(outside := column[(column < scale[0]) | (column > scale[1])]):
            raise InputError(
                f"{outside.index[0]!r} has {norm} {outside.iloc[0]:g}, outside the scale "
                f"{scale[0]:g} to {scale[1]:g}."
            )
    bounds = float(scale[0]), float(scale[1])
    return replace(ratings, scales=dict.fromkeys(ratings.means.columns, bounds))


def as_ratings(
    ratings: RatingsLike,
    columns: Columns = None,
    word_column: str | None = None,
    encoding: str | None = None,
    *,
    scale: tuple[float, float] | None = None,
    missing: Sequence[float | str] | None = None,
    language: str | None = None,
    likely_language: str | None = None,
) -> Ratings:
    """Human ratings, with their scale and language settled.

    The language is the given one, a published set's, or is told from the words; `likely_language`
    stands where they do not clearly say otherwise.
    """
    given = read_any(ratings, columns, word_column, encoding)
    given = given if scale is None else _with_scale(given, scale)
    if language is None and given.language is None:
        likely = likely_language and language_code(likely_language)
        language = tell_language(given.means.index.tolist(), likely)
    return replace(given, language=language_code(language)) if language else given
