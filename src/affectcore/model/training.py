"""Joins ratings to vectors, refuses what cannot be fitted, and cuts the words into folds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import cast

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from affectcore._runtime.arrays import Floats, Indices, Mask
from affectcore._runtime.errors import InputError, examples, notify, whole_number
from affectcore.model import defaults
from affectcore.model.estimation import Estimators, Problem
from affectcore.model.features import FEWEST_WORDS, PRIOR_METHOD, Block, Features, Prior
from affectcore.model.spelling import Spelling
from affectcore.model.views import View, open_sources
from affectcore.ratings import Ratings, RatingsLike, as_ratings
from affectcore.ratings.cleaning import Columns
from affectcore.ratings.columns import norm_columns
from affectcore.vectors import Embedding, VectorSource
from affectcore.words.languages import tell_language
from affectcore.words.spelling import fold


@dataclass(frozen=True, eq=False)
class Training:
    """The rated words that have a vector. `problem`, `present` and `twins` have a row for each."""

    ratings: Ratings
    """All that were given, with or without a vector."""
    language: str
    """That of the words to be estimated."""
    words: list[str]
    problem: Problem
    features: Features
    present: Mask
    twins: Indices
    """Words with the same number share a vector or differ only by case."""
    matches: list[dict[str, int]]
    """For each view, how many rated words matched in each way."""
    unmatched: list[str]

    @property
    def norms(self) -> list[str]:
        return list(self.ratings.means.columns)

    @property
    def rated_language(self) -> str:
        return self.ratings.language or self.language

    def folds(self, count: int = defaults.FOLDS, seed: int = 0) -> Indices:
        """Each word's fold, at random, but twins together. The ratings play no part."""
        count = whole_number("The number of folds", count, least=2)
        seed = whole_number("The seed", seed, least=0)
        places = np.random.default_rng(seed).permutation(self.twins.max() + 1)
        folds: Indices = places[self.twins] % count
        for norm, rated in zip(self.norms, np.isfinite(self.problem.ratings).T, strict=True):
            if len(np.unique(folds[rated])) < 2:
                raise InputError(f"The words rated for {norm!r} have too few distinct vectors.")
        return folds


def _twins(words: list[str], embeddings: list[Embedding]) -> Indices:
    """The connected groups of words that are alike in their letters or in any one view."""
    everyone = np.arange(len(words))
    members, groups = [everyone], [pd.factorize(np.array(list(map(fold, words)), dtype=object))[0]]
    for embedding in embeddings:
        members.append(everyone[embedding.found])
        hashes = [hash(embedding.matrix[row].tobytes()) for row in members[-1]]
        groups.append(pd.factorize(np.array(hashes))[0] + len(groups) * len(words))
    ends = np.concatenate(members), np.concatenate(groups) + len(words)
    size = (len(groups) + 1) * len(words)
    links = sparse.coo_array((np.ones(len(ends[0])), ends), shape=(size, size))
    labels: Indices = connected_components(links, directed=False)[1][: len(words)]
    return labels


def _require_enough(means: pd.DataFrame, name: str) -> None:
    for norm, column in means.items():
        if column.count() < FEWEST_WORDS:
            raise InputError(
                f"Too few ratings: {norm!r} in {name} has {column.count()} with a vector, and at "
                f"least {FEWEST_WORDS} are needed. Add ratings, or choose others with --columns."
            )
        if column.min() == column.max():
            raise InputError(
                f"The column {norm!r} in {name} is constant: every word with a vector has "
                f"{column.min():g}. Choose other norms with --columns."
            )


def _raters(ratings: Ratings, rows: Mask) -> Floats:
    counts = ratings.counts.reindex(columns=ratings.means.columns)[rows]
    counts = counts.where(counts > 0)
    return counts.fillna(counts.median()).fillna(1).to_numpy(float)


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


def _norms_of(ratings: RatingsLike, columns: Columns = None) -> Ratings:
    given = as_ratings(ratings, columns)
    return given.only(norm_columns(given.means))


def _embedded(ratings: Ratings, words: list[str], source: VectorSource) -> Embedding:
    embedding = source.embed(words)
    if not embedding.found.any():
        raise InputError(
            f"{ratings.name} and {source.name} have no word in common (rated: {examples(words)}). "
            "Check the word column and the vectors' language."
        )
    return embedding


def _prior(ratings: RatingsLike, views: list[View]) -> Prior:
    # Spelling does not carry meaning from one language to another.
    shared = [view for view in views if not isinstance(view.source, Spelling)]
    training = prepare(ratings, [view.source for view in shared])
    estimators = Estimators.fit(training.problem, PRIOR_METHOD, seed=0)
    return Prior(training.ratings.name, replace(training.features, views=shared), estimators)


def language_for(ratings: Ratings | None, asked: str | None, matters: bool) -> str:
    """The language of the words to be estimated: as asked, or else that of the ratings.

    Telling it from the rated words takes a moment, so that is done only where it `matters`.
    """
    if asked or ratings is None:
        return asked or defaults.LANGUAGE
    if ratings.language or not matters:
        return ratings.language or defaults.LANGUAGE
    return tell_language(ratings.means.index.tolist(), defaults.LANGUAGE)


def prepare(
    ratings: RatingsLike,
    vectors: object = None,
    *,
    columns: Columns = None,
    language: str | None = None,
    scale: tuple[float, float] | None = None,
    evidence: "RatingsLike | None" = None,
    prior: "RatingsLike | Sequence[RatingsLike] | None" = None,
) -> Training:
    """Everything that a method needs to be fitted or cross-validated. See `fit` for the options."""
    given = _norms_of(ratings, columns)
    given = given if scale is None else _with_scale(given, scale)
    language = language_for(given, language, matters=vectors is None)
    sources = open_sources(vectors, language, given.language)
    extra = None if evidence is None else _norms_of(evidence).means

    words: list[str] = given.means.index.tolist()
    embeddings = [_embedded(given, words, source) for source in sources]
    views = [View.of(s, words, e) for s, e in zip(sources, embeddings, strict=True)]
    several = isinstance(prior, Sequence) and not isinstance(prior, str)
    priors = cast("Sequence[RatingsLike | None]", prior if several else [prior])
    features = Features(views, extra, [_prior(p, views) for p in priors if p is not None])
    found, rows, present = features.learn(words, [Block(e.matrix, e.found) for e in embeddings])

    means = given.means[found]
    _require_enough(means, given.name)
    unmatched = given.means.index[~found].tolist()
    if unmatched:
        notify(
            f"{len(unmatched):,} of the {len(words):,} rated words have no vector and were left "
            f"out of the fit: {examples(unmatched)}."
        )
    widths = tuple(view.dimension for view in views)
    return Training(
        ratings=given,
        language=language,
        words=means.index.tolist(),
        problem=Problem(rows, means.to_numpy(float), _raters(given, found), widths),
        features=features,
        present=present,
        twins=pd.factorize(_twins(words, embeddings)[found])[0],
        matches=[embedding.matches for embedding in embeddings],
        unmatched=unmatched,
    )
