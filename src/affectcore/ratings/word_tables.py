"""Numbers by word that are not human ratings: evidence, covariates, lexicons and estimates."""

from dataclasses import dataclass, field

import pandas as pd

from affectcore.ratings.cleaning import Columns, wanted_columns
from affectcore.ratings.inputs import RatingsLike
from affectcore.ratings.ratings import Ratings
from affectcore.ratings.reading import Request, read_numbers
from affectcore.ratings.sources import open_source
from affectcore.ratings.study import Study


@dataclass(frozen=True, eq=False)
class WordTable:
    """`values` has float64 columns and an index of unique NFC words. Any number may stand in it.

    Only a published set has a language, scales and a citation.
    """

    values: pd.DataFrame
    name: str
    language: str | None = None
    scales: dict[str, tuple[float, float]] = field(default_factory=dict)
    citation: str | None = None
    roles: str = ""


def as_word_table(
    source: "RatingsLike | WordTable",
    columns: Columns = None,
    word_column: str | None = None,
    encoding: str | None = None,
    *,
    missing_codes: bool = False,
    absent_as_zero: bool = False,
) -> WordTable:
    """Every numeric column but SDs, rater counts and ids, or those in `columns`.

    An estimate keeps its interval and human rating beside it. With `missing_codes`, 99 and the
    like are missing where they lie far off a short scale, as they are among ratings.
    """
    if isinstance(source, WordTable):
        return source
    wanted = wanted_columns(columns)
    source = source.as_ratings() if isinstance(source, Study) else source
    if isinstance(source, Ratings):
        read = source.picked(wanted) if wanted else source
    else:
        request = Request(
            "variables",
            wanted,
            word_column,
            missing_codes=missing_codes,
            absent_as_zero=absent_as_zero,
        )
        read = read_numbers(open_source(source, wanted, word_column, encoding), request)
    return WordTable(read.means, read.name, read.language, read.scales, read.citation, read.roles)
