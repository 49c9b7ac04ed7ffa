"""Hollis et al.'s Experiment 1: the split-half protocol, and combining sets of estimates."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from affectcore._runtime.arrays import Floats, Mask
from affectcore._runtime.errors import InputError
from affectcore.estimators.ols import OLSRegressor
from affectcore.estimators.stepwise import StepwiseRegressor
from affectcore.features.base import FEWEST_WORDS
from affectcore.model.calibration import bounds_of
from affectcore.model.estimates import Estimates
from affectcore.model.fitting import prepare
from affectcore.model.settings import Settings
from affectcore.numerics.correlation import pearson
from affectcore.ratings import RatingsLike, as_ratings, as_word_table
from affectcore.validation import accuracy, statistics
from affectcore.validation.display import Finding, Result, correlation
from affectcore.validation.pairing import Columns, pair, paired_norms, require_variation
from affectcore.words.items import Items
from affectcore.words.lexical import lexical_covariates
from affectcore.words.spelling import word_list

# A rating at an end of the scale has no logit, so the scale is mapped to just inside 0 and 1.
_LOGIT_RANGE = (0.01, 0.99)


@dataclass(frozen=True)
class _Link:
    """Keeps a linear model's estimates on the scale: by clamping, or through the logit."""

    low: float
    high: float
    logit: bool

    def forth(self, ratings: Floats) -> Floats:
        if not self.logit:
            return ratings
        shares = np.interp(ratings, [self.low, self.high], _LOGIT_RANGE)
        return np.asarray(logit(shares))

    def back(self, values: Floats) -> Floats:
        if not self.logit:
            return values.clip(self.low, self.high)
        return np.asarray(np.interp(expit(values), _LOGIT_RANGE, [self.low, self.high]))


@dataclass(frozen=True, repr=False, eq=False)
class SplitHalf(Result):
    """The paper's Table 1, and its final models."""

    scores: pd.DataFrame
    #: The pooled models' estimates of the words that they were fitted on: not held out.
    estimates: pd.DataFrame
    _predict: Callable[[list[str]], pd.DataFrame] = field(kw_only=True)

    titles: ClassVar[dict[str, str]] = {"scores": "Split-half protocol"}

    def predict(self, words: Iterable[str]) -> pd.DataFrame:
        """The pooled models' estimates; missing for a word without a vector."""
        return self._predict(word_list(words))

    @property
    def verdict(self) -> list[Finding]:
        return [
            Finding(
                str(norm),
                f"r is {correlation(row['r_validation'])} on the held-out half, against "
                f"{correlation(row['r_training'])} in training. The paper's check finds "
                f"{'a' if row['overfits'] else 'no'} sign of overfitting. The pooled "
                f"{correlation(row['r_pooled'])} is in-sample.",
                bool(row["overfits"]),
            )
            for norm, row in self.scores.iterrows()
        ]


def _protocol(
    features: Floats, human: Floats, first: Mask, link: _Link
) -> tuple[accuracy.Row, Callable[[Floats], Floats]]:
    """One norm's row of Table 1, and its pooled model."""
    target, second = link.forth(human), ~first
    selection = StepwiseRegressor().fit(features[first], target[first])
    kept = features * selection.support_

    def r_of(model: Any, rows: Mask) -> float:
        return pearson(link.back(model.predict(kept[rows])), human[rows])

    trained, validated = r_of(selection, first), r_of(selection, second)
    refitted = r_of(OLSRegressor().fit(kept[second], target[second]), second)
    pooled = OLSRegressor().fit(kept, target)
    sizes = int(first.sum()), int(second.sum())
    drop = statistics.compare_independent(trained, sizes[0], validated, sizes[1])
    remaining = statistics.compare_independent(trained, sizes[0], refitted, sizes[1])
    row = {
        "terms": int(selection.support_.sum()),
        "n_training": sizes[0],
        "r_training": trained,
        "n_validation": sizes[1],
        "r_validation": validated,
        "z": drop.statistic,
        "p": drop.p,
        "r_refit": refitted,
        "z_refit": remaining.statistic,
        "p_refit": remaining.p,
        "overfits": remaining.statistic > 0 and remaining.p < statistics.ALPHA,
        "r_pooled": r_of(pooled, first | second),
    }
    return row, lambda rows: link.back(pooled.predict(rows * selection.support_))


def split_half(
    ratings: RatingsLike,
    vectors: object = None,
    *,
    logit: bool = False,
    lexical: bool = False,
    seed: int = 0,
    columns: str | Sequence[str] | None = None,
    language: str | None = None,
    scale: tuple[float, float] | None = None,
) -> SplitHalf:
    """Select terms stepwise on half the words, validate on the rest, then refit on all.

    Parameters
    ----------
    ratings, vectors, seed, columns, language, scale
        As in `fit`.
    logit : bool
        Fit the ratings' logits instead of clamping the estimates to the scale.
    lexical : bool
        Offer log frequency, length and neighbourhood size as predictors too.

    Returns
    -------
    SplitHalf
        Its `scores` are Hollis et al.'s Table 1, and its `predict` uses the final models.

    Examples
    --------
    >>> import affectcore as ac
    >>> ratings = ac.read_ratings("glasgow", ["valence", "arousal"])[:150]
    >>> others = ac.read_ratings("glasgow", ["dominance", "concreteness"])
    >>> ac.split_half(ratings, ac.Vectors(others.index, others)).scores.index.tolist()
    ['valence', 'arousal']
    """
    settings = replace(Settings.of(locals()), prior=None)
    training = prepare(settings.read(ratings), settings)
    rated_words = training.items.spellings

    def predictors(words: list[str], rows: Any) -> Floats:
        extra = [lexical_covariates(words, training.language).to_numpy()] if lexical else []
        return np.hstack([rows, *extra], dtype=np.float64)

    features = predictors(rated_words, training.problem.features)
    first = training.folds(2, seed) == 0
    scores, models = {}, {}
    for norm, human in zip(training.norms, training.problem.ratings.T, strict=True):
        rated = np.isfinite(human)
        link = _Link(*bounds_of(human[first], training.ratings.scales.get(norm)), logit)
        scores[norm], models[norm] = _protocol(features[rated], human[rated], first[rated], link)

    def estimates(words: list[str], rows: Floats) -> pd.DataFrame:
        values = {norm: model(rows) if words else np.empty(0) for norm, model in models.items()}
        return pd.DataFrame(values, Items(words).index, dtype=np.float64)

    def predict(words: list[str]) -> pd.DataFrame:
        distinct = list(dict.fromkeys(words))
        blocks = training.features.transform(Items(distinct, training.language))
        found, rows, _ = training.features.joiner.join(blocks)
        known = [word for word, has_vector in zip(distinct, found, strict=True) if has_vector]
        return estimates(known, predictors(known, rows)).reindex(Items(words).index)

    table = pd.DataFrame.from_dict(scores, orient="index").rename_axis("norm")
    return SplitHalf(table, estimates(rated_words, features), _predict=predict)


def combine_estimates(
    estimates: Mapping[str, RatingsLike], human: RatingsLike, columns: Columns = None
) -> pd.DataFrame:
    """Does each further set of estimates add to the sets before it? A nested F test for each.

    The ratings are regressed on the first set, then the first two, and so on, over the words
    that all have.

    Parameters
    ----------
    estimates : dict
        From a name to a table of estimates, which should be held-out ones.
    human
        The ratings.
    columns : list or dict, optional
        As in `validate`.

    Returns
    -------
    DataFrame
        A row per norm and set, with the multiple correlation once that set is in.

    Examples
    --------
    >>> import affectcore as ac
    >>> ratings = ac.read_ratings("glasgow", ["valence", "arousal"])[:150]
    >>> held = ac.cross_validate(ratings, "spelling", ["knn", "ridge"]).predictions
    >>> len(ac.combine_estimates({"knn": held["knn"], "ridge": held["ridge"]}, ratings))
    4
    """
    if not isinstance(estimates, Mapping) or len(estimates) < 2:
        raise InputError("Pass two or more sets of estimates, as a dict from a name to a table.")
    rated = as_ratings(human)
    by_norm: dict[str, dict[str, pd.Series[float]]] = {}
    for name, table in estimates.items():
        given = as_word_table(table)
        estimated = Estimates.from_frame(given.values, given.language)
        norms = paired_norms(estimated.norms, list(rated.means.columns), columns)
        for norm, pairs in pair(estimated, given.scales, rated, norms).items():
            by_norm.setdefault(norm, {})[name] = pairs["estimate"]

    rows = []
    for norm, sets in by_norm.items():
        if len(sets) < 2:
            continue
        shared = pd.DataFrame(sets).dropna()
        if len(shared) < FEWEST_WORDS + len(sets):
            raise InputError(f"Too few shared words: {len(shared)} are in every set for {norm!r}.")
        ratings = rated.means[norm][shared.index]
        require_variation(ratings, f"The human ratings of {norm!r}")
        target, values = ratings.to_numpy(), shared.to_numpy()
        fits = [statistics.least_squares(values[:, :end], target) for end in range(len(sets) + 1)]
        for place, name in enumerate(sets):
            test = statistics.nested_f(target, fits[place], fits[place + 1])
            rows.append(
                {"norm": norm, "added": name, "n": len(target)}
                | {"r_alone": pearson(values[:, place], target)}
                | {"r_combined": pearson(fits[place + 1][0], target)}
                | {"f": test.f, "df_added": test.added, "df_left": test.remaining, "p": test.p}
            )
    if not rows:
        raise InputError(f"No norm is in two of the sets. They estimate {', '.join(by_norm)}.")
    return pd.DataFrame(rows).set_index(["norm", "added"])
