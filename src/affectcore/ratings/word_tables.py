"""Numbers by word that are not human ratings: evidence, covariates, lexicons and estimates."""

from dataclasses import dataclass, field

import pandas as pd

from affectcore.ratings.cleaning import Columns
from affectcore.ratings.inputs import RatingsLike, read_any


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


def as_word_table(
    source: "RatingsLike | WordTable",
    columns: Columns = None,
    word_column: str | None = None,
    encoding: str | None = None,
) -> WordTable:
    """Every numeric column but SDs, rater counts and ids, or those in `columns`."""
    if isinstance(source, WordTable):
        return source
    read = read_any(source, columns, word_column, encoding)
    return WordTable(read.means, read.name, read.language, read.scales, read.citation)
