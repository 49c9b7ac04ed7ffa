"""`fit` and `extend`: the main job."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from affectcore._runtime.arrays import Floats
from affectcore._runtime.errors import InputError, check_level
from affectcore.model import defaults
from affectcore.model.calibration import Policy, fewest_ratings
from affectcore.model.covariates import Covariates
from affectcore.model.estimation import Estimators
from affectcore.model.held_out import hold_out
from affectcore.model.methods import new_estimator
from affectcore.model.model import ESTIMATE_SUFFIXES, NormModel, lacking_variance
from affectcore.model.training import Training, language_for, prepare
from affectcore.model.word_table import word_index
from affectcore.ratings import RatingsLike, as_ratings
from affectcore.ratings.cleaning import Columns
from affectcore.ratings.columns import HUMAN
from affectcore.words.frequencies import frequent_words
from affectcore.words.spelling import word_list

_TRIAL_WORDS = 1000


def _lacking_variances(training: Training, estimators: Estimators) -> Floats:
    """How far the estimates move when each block in turn is hidden, as variances."""
    blocks = training.present.shape[1]
    if blocks == 1:
        return np.zeros((1, estimators.width))
    complete = np.flatnonzero(training.present.all(axis=1))
    rows = training.problem.features[complete[:: -(-len(complete) // _TRIAL_WORDS)]]
    whole = estimators.predict(rows).values
    hidden = [estimators.predict(training.features.without(b, rows)).values for b in range(blocks)]
    variances: Floats = np.mean((np.array(hidden) - whole) ** 2, axis=1)
    return variances


def _require_level(training: Training, level: float) -> None:
    fewest = int(np.isfinite(training.problem.ratings).sum(axis=0).min())
    if fewest < fewest_ratings(level):
        raise InputError(
            f"{level:.1%} intervals need at least {fewest_ratings(level):,} ratings, and there "
            f"are {fewest:,}. Lower the level."
        )


def fit(
    ratings: RatingsLike,
    vectors: object = None,
    *,
    method: str = defaults.METHOD,
    columns: Columns = None,
    language: str | None = None,
    scale: tuple[float, float] | None = None,
    evidence: "RatingsLike | None" = None,
    prior: "RatingsLike | Sequence[RatingsLike] | None" = None,
    level: float = defaults.LEVEL,
    decontaminate: bool = False,
    covariates: "RatingsLike | None" = None,
    match_spread: bool = False,
    folds: int = defaults.FOLDS,
    seed: int = 0,
) -> NormModel:
    """Fit a model of each norm in `ratings`, and measure it on held-out words.

    Args:
        ratings: A DataFrame, Series, dict, path, or a published set's name such as "glasgow".
        vectors: `Vectors`, a path, "hf:ORG/MODEL", gensim or spaCy vectors, "spelling", or a list
            of these. The default is a small English encoder.
        method: gp, stepwise, sncut, ncut, kmeans, knn, ols, ridge or mean.
        columns: The norms to fit. The default is all.
        language: That of the words to be estimated. The default is the ratings', or English.
        scale: The lowest and highest possible rating. Published sets know theirs; otherwise
            estimates stay within the range of the ratings.
        evidence: A table of further per-word numbers, an LLM's estimates say, to learn from.
        prior: Other ratings, or a list of sets, in any language that the vectors cover.
        level: The share of human ratings that the intervals should cover.
        decontaminate: Give the estimates the human correlations with frequency, length and
            neighbourhood size.
        covariates: Further variables to decontaminate against, such as the ELP's.
        match_spread: Give the estimates the spread of the human ratings.
        folds: The number of folds for the held-out estimates.
        seed: For the folds and for any method that draws at random.
    """
    if not isinstance(method, str):
        raise InputError("method must be a name. To fit an estimator, call its own fit.")
    new_estimator(method)
    check_level(level)
    policy = Policy(level, decontaminate or covariates is not None, match_spread)
    given = as_ratings(ratings, columns)
    training = prepare(
        given,
        vectors,
        language=language_for(given, language, matters=vectors is None or policy.decontaminate),
        scale=scale,
        evidence=evidence,
        prior=prior,
    )
    _require_level(training, level)
    variables = Covariates.of(covariates, training.words, training.rated_language)
    fold_of = training.folds(folds, seed)

    estimators = Estimators.fit(training.problem, method, seed)
    lacking_variances = _lacking_variances(training, estimators)
    held_out = hold_out(
        training,
        method,
        fold_of,
        seed,
        policy,
        variables.values(training.words, training.rated_language) if policy.decontaminate else None,
        lacking_variance(training.present, lacking_variances),
    )
    table = np.dstack([held_out.table, training.problem.ratings])

    names = [norm + suffix for norm in training.norms for suffix in (*ESTIMATE_SUFFIXES, HUMAN)]
    return NormModel(
        method=method,
        language=training.language,
        level=level,
        folds=int(fold_of.max()) + 1,
        seed=seed,
        decontaminate=policy.decontaminate,
        covariates=variables,
        match_spread=match_spread,
        ratings=training.ratings,
        held_out=pd.DataFrame(table.reshape(len(table), -1), word_index(training.words), names),
        matches=training.matches,
        unmatched=training.unmatched,
        features=training.features,
        estimators=estimators,
        difficulty=held_out.difficulty,
        calibrations=held_out.calibrations,
        lacking_variances=lacking_variances,
    )


def extend(
    ratings: RatingsLike,
    vectors: object = None,
    words: Iterable[str] | None = None,
    *,
    top: int = defaults.TOP_WORDS,
    **options: Any,
) -> pd.DataFrame:
    """Estimate every norm for `words`, or else for the language's `top` most frequent words.

    The table has, for each norm, the estimate, its interval (`_low`, `_high`) and the given rating
    (`_human`). A rated word's estimate is its held-out one. `options` are those of `fit`.
    """
    given = as_ratings(ratings, options.pop("columns", None))
    if words is None:
        options["language"] = language_for(given, options.get("language"), matters=True)
        words = frequent_words(options["language"], top)
    asked = word_list(words)
    return fit(given, vectors, **options).predict(asked, human=True)
