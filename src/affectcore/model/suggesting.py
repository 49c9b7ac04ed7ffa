"""Which words to have rated next."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from affectcore._runtime.errors import InputError, examples, notify, whole_number
from affectcore.estimators.gp.design import most_informative
from affectcore.estimators.gp.points import Points, standardisation
from affectcore.model import defaults
from affectcore.model.training import language_for
from affectcore.model.views import open_sources
from affectcore.model.word_table import WordRows, word_index
from affectcore.ratings import RatingsLike, as_ratings
from affectcore.words.frequencies import frequent_words
from affectcore.words.spelling import word_list


def suggest(
    ratings: "RatingsLike | None" = None,
    vectors: object = None,
    n: int = defaults.SUGGESTIONS,
    *,
    words: Iterable[str] | None = None,
    language: str | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """The `n` unrated words whose ratings would most improve the estimates, best first.

    They are chosen from, and for the sake of, `words` or else the language's most frequent words.
    Only which words are rated matters, so `ratings` may be None. `gain` is the share of the
    remaining uncertainty that each word's rating is expected to remove.
    """
    n = whole_number("The number of words", n)
    given = None if ratings is None else as_ratings(ratings)
    rated: list[str] = [] if given is None else given.means.dropna(how="all").index.tolist()
    language = language_for(given, language, matters=vectors is None or words is None)
    sources = open_sources(vectors, language)
    pool = frequent_words(language, defaults.TOP_WORDS) if words is None else word_list(words)
    pool = list(dict.fromkeys(pool))
    candidates = [word for word, row in zip(pool, WordRows(rated)(pool), strict=True) if row < 0]

    everyone = np.array([*rated, *candidates], dtype=object)
    embeddings = [source.embed(everyone) for source in sources]
    found = np.logical_and.reduce([embedding.found for embedding in embeddings])
    is_rated = np.arange(len(everyone)) < len(rated)
    if (available := int((found & ~is_rated).sum())) < n:
        raise InputError(
            f"Cannot suggest {n:,} words: only {available:,} unrated candidates have a vector."
        )
    if words is not None and len(missing := everyone[~found & ~is_rated]):
        notify(f"{len(missing):,} candidate words have no vector: {examples(missing)}.")

    rows = np.hstack([embedding.matrix[found] for embedding in embeddings])
    widths = [embedding.matrix.shape[1] for embedding in embeddings]
    points = Points.of(rows, widths, *standardisation(rows, widths))
    chosen, gains = most_informative(points, is_rated[found], n, seed)
    return pd.DataFrame({"gain": gains}, word_index(everyone[found][chosen].tolist()))
