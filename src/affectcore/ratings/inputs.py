"""The two ways in: `read_ratings` for users, and `as_ratings` for whatever they pass us."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa

from affectcore._runtime.errors import InputError
from affectcore._runtime.outputs import PathLike
from affectcore.io.numbers import split_codes
from affectcore.ratings.catalogue import named_set
from affectcore.ratings.cleaning import Columns, wanted_columns
from affectcore.ratings.origin import remembering
from affectcore.ratings.ratings import Ratings
from affectcore.ratings.reading import Request, Scale, read_numbers, refuse_off_scale
from affectcore.ratings.sources import open_source
from affectcore.ratings.study import Study
from affectcore.words.languages import language_code, tell_language

RatingsLike: TypeAlias = (
    "Ratings | Study | pd.DataFrame | pd.Series[Any] | Mapping[str, Any] | PathLike"
)


def read_ratings(
    source: PathLike,
    columns: Columns = None,
    word_column: str | None = None,
    encoding: str | None = None,
    *,
    missing: Sequence[float | str] | None = None,
    absent_as_zero: bool = False,
) -> pd.DataFrame:
    """Read a rating table, or a published set by name.

    Parameters
    ----------
    source : path or str
        A CSV, TSV, workbook or Parquet file, compressed or not, or a name such as "glasgow".
    columns : str or list of str, optional
        The columns to take, by tidy or original name, in any case. By default a published set
        gives its norms under tidy names, and any other table all its columns of numbers.
    word_column : str, optional
        The column of words, by name or number, if the wrong one is chosen.
    encoding : str, optional
        Needed for anything but UTF-8, UTF-16 and Windows-1252.
    missing : list of numbers or str, optional
        Codes that mark a missing rating, such as ``[0, "x"]``.
    absent_as_zero : bool, default False
        Give 0 to a word that has no value for a norm, as sparse emotion lexicons intend.

    Returns
    -------
    DataFrame
        A row for each word. It remembers the scale, SDs and rater counts of each column for as
        long as that column's values are not changed.

    Examples
    --------
    >>> read_ratings("glasgow", columns=["valence", "arousal"]).loc["abbey"].tolist()
    [5.781, 3.125]
    """
    wanted = wanted_columns(columns)
    request = Request("all", wanted, word_column, missing=missing, absent_as_zero=absent_as_zero)
    return remembering(read_numbers(open_source(source, wanted, word_column, encoding), request))


def _checked(scale: Sequence[float]) -> Scale:
    if len(scale) != 2 or not -np.inf < scale[0] < scale[1] < np.inf:
        raise InputError(f"The scale must be its lowest and its highest value, not {scale!r}.")
    return float(scale[0]), float(scale[1])


def _adjusted(ratings: Ratings, request: Request) -> Ratings:
    """Ratings that were read before, under this call's options."""
    ratings = ratings.picked(request.columns) if request.columns else ratings
    if codes := split_codes(request.missing)[0]:
        ratings = replace(ratings, means=ratings.means.mask(ratings.means.isin(codes)))
    if request.absent_as_zero:
        ratings = replace(ratings, means=ratings.means.fillna(0))
    if request.scale is None:
        return ratings
    words = pa.array(ratings.means.index)
    for norm, column in ratings.means.items():
        refuse_off_scale(words, str(norm), column.to_numpy(), request.scale, ratings.name)
    return replace(ratings, scales=dict.fromkeys(ratings.means.columns, request.scale))


def _refuse_lone_norms(folder: PathLike, encoding: str | None) -> None:
    """A folder stands for raw ratings, which would make single answers of means and SDs."""
    from affectcore.ratings.trials.layouts import is_finished
    from affectcore.ratings.trials.reading import input_files

    if len(files := input_files(folder)) == 1:
        source = open_source(files[0], None, None, encoding)
        if source.known or is_finished(source.table):
            raise InputError(
                f"{folder} is a folder, which is read as raw ratings, but it holds finished "
                f"norms. Name the file instead: {files[0]}"
            )


def as_ratings(
    ratings: RatingsLike,
    columns: Columns = None,
    word_column: str | None = None,
    encoding: str | None = None,
    *,
    scale: tuple[float, float] | None = None,
    missing: Sequence[float | str] | None = None,
    absent_as_zero: bool = False,
    language: str | None = None,
    likely_language: str | None = None,
) -> Ratings:
    """Human ratings, with their scale and language settled. The options are `read_ratings`'s.

    Unless `columns` names them, only norms are taken. Raw trials are averaged by `aggregate`. A
    value off the `scale` is refused, and so is a wild one where no scale is known. The language is
    the given one, a published set's, or is told from the words; `likely_language` stands where
    they do not clearly say otherwise.
    """
    wanted, bounds = wanted_columns(columns), None if scale is None else _checked(scale)
    request = Request("norms", wanted, word_column, bounds, missing, absent_as_zero=absent_as_zero)
    if isinstance(ratings, str | os.PathLike) and Path(ratings).is_dir() and not named_set(ratings):
        from affectcore.ratings.aggregation import aggregate

        _refuse_lone_norms(ratings, encoding)
        given = aggregate(
            ratings,
            scale=bounds,
            missing=missing,
            word_column=word_column,
            columns=wanted,
            encoding=encoding,
        ).as_ratings()
    elif isinstance(ratings, Ratings | Study):
        given = _adjusted(ratings.as_ratings() if isinstance(ratings, Study) else ratings, request)
    else:
        source = open_source(ratings, wanted, word_column, encoding)
        raw = None
        if not source.known:  # Commands that read no ratings of the user's start sooner without it.
            from affectcore.ratings.aggregation import raw_ratings

            raw = raw_ratings(source.table, wanted, word_column, scale=bounds, missing=missing)
        given = raw or read_numbers(source, request)
    if language is None and given.language is None:
        likely = likely_language and language_code(likely_language)
        language = tell_language(given.means.index.tolist(), likely)
    return replace(given, language=language_code(language)) if language else given
