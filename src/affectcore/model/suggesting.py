"""Which words to have rated next."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from affectcore._runtime.errors import InputError, examples, notify, whole_number
from affectcore.estimators.gp.design import most_informative
from affectcore.estimators.gp.points import Points, standardisation
from affectcore.model import defaults
from affectcore.model.views import open_views
from affectcore.ratings import RatingsLike, as_ratings
from affectcore.words.frequencies import rateable_words
from affectcore.words.items import Items
from affectcore.words.languages import language_code, tell_language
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
    """Choose the unrated words whose ratings would most improve the estimates.

    Parameters
    ----------
    ratings : optional
        The ratings so far, as in `fit`. Only which words are rated matters.
    vectors, language, seed
        As in `fit`.
    n : int
        How many words to choose.
    words : list of str, optional
        The words to choose from, and for the sake of. The default is the language's frequent words
        that people can rate: no names, function words or inflected forms.

    Returns
    -------
    DataFrame
        A row per word, the best first. `gain` is the share of the remaining uncertainty that its
        rating is expected to remove.

    Examples
    --------
    >>> import affectcore as ac
    >>> ratings = ac.read_ratings("glasgow", ["valence", "arousal"])[:150]
    >>> len(ac.suggest(ratings, "spelling", n=2, words=["dog", "dogged", "cat", "zebra"]))
    2
    """
    n = whole_number("The number of words", n)
    language = language and language_code(language)
    pool = None if words is None else list(dict.fromkeys(word_list(words)))
    if ratings is None:
        rated = Items([], language or (tell_language(pool) if pool else "en"))
    else:
        given = as_ratings(ratings, likely_language=language)
        rated = given.items[given.means.notna().any(axis=1).to_numpy()]
    language = language or rated.language
    offered = Items(
        rateable_words(language, defaults.TOP_WORDS) if pool is None else pool, language
    )
    everyone = np.array(rated.spellings + offered[rated.match(offered) < 0].spellings, dtype=object)
    views = open_views(vectors, rated, language)
    blocks = [view.transform(Items.of(everyone, language), []) for view in views]
    found = np.logical_and.reduce([block.present for block in blocks])
    is_rated = np.arange(len(everyone)) < len(rated)
    if (available := int((found & ~is_rated).sum())) < n:
        raise InputError(
            f"Cannot suggest {n:,} words: only {available:,} unrated candidates have a vector."
        )
    if words is not None and len(missing := everyone[~found & ~is_rated]):
        notify(f"{len(missing):,} candidate words have no vector: {examples(missing)}.")

    rows = np.hstack([block.values[found] for block in blocks])
    widths = [block.values.shape[1] for block in blocks]
    points = Points.of(rows, widths, *standardisation(rows, widths))
    chosen, gains = most_informative(points, is_rated[found], n, seed)
    return pd.DataFrame({"gain": gains}, Items.of(everyone[found][chosen]).index)
