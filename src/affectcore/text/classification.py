"""Texts in scikit-learn, and the sentiment classifier of Hollis et al. with its statistics."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import stats
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.validation import check_is_fitted

from affectcore._runtime.arrays import Floats, Mask
from affectcore._runtime.errors import InputError, check_level, examples
from affectcore.ratings import RatingsLike
from affectcore.text.batches import Texts
from affectcore.text.recipe import polar_norm
from affectcore.text.scorer import TextScorer
from affectcore.text.sources import NormsLike, as_norms
from affectcore.validation.statistics import proportion_interval


class _TextEstimator(BaseEstimator):  # type: ignore[misc]
    def __init__(
        self,
        norms: NormsLike,
        *,
        columns: str | Sequence[str] | None = None,
        negation: bool | Collection[str] = False,
        neutral: tuple[float, float] | None = None,
        parts_of_speech: Collection[str] | None = None,
        clean_tweets: bool = False,
        polarity: str | None = None,
        midpoint: float | None = None,
        language: str | None = None,
        lemmas: bool = True,
        all_words: bool = False,
        whole_text: bool | None = None,
    ) -> None:
        self.norms = norms
        self.columns = columns
        self.negation = negation
        self.neutral = neutral
        self.parts_of_speech = parts_of_speech
        self.clean_tweets = clean_tweets
        self.polarity = polarity
        self.midpoint = midpoint
        self.language = language
        self.lemmas = lemmas
        self.all_words = all_words
        self.whole_text = whole_text

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


class TextTransformer(TransformerMixin, _TextEstimator):  # type: ignore[misc]
    """Texts to a column per norm, NaN where no word is known.

    Parameters
    ----------
    norms
        As for `TextScorer`, whose other options it takes too.

    Examples
    --------
    >>> TextTransformer({"good": 8, "bad": 2}).fit_transform(["good", "good, bad"]).tolist()
    [[8.0], [5.0]]
    """

    def fit(self, X: Texts = None, y: object = None) -> Self:
        self.scorer_ = TextScorer(**self.get_params(deep=False))
        return self

    def transform(self, X: Texts) -> Floats:
        check_is_fitted(self)
        return self.scorer_.score(X)[self.scorer_.norms].to_numpy(copy=True)

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        return np.array(self.scorer_.norms, dtype=object)


def regression_on_means() -> Pipeline:
    """Logistic regression with only enough of a penalty to stay finite on separable texts."""
    regression = LogisticRegression(C=1e6, solver="newton-cholesky")
    return make_pipeline(SimpleImputer(), StandardScaler(), regression)


class SentimentClassifier(ClassifierMixin, _TextEstimator):  # type: ignore[misc]
    """Logistic regression on texts' mean valence.

    With `columns`, all those norms are predictors. A text with no known word is treated as the
    average training text, so every text is classified and counts toward the accuracy.

    Parameters
    ----------
    norms
        As for `TextScorer`, whose other options it takes too.

    Examples
    --------
    >>> classifier = SentimentClassifier({"good": 8, "fine": 7, "bad": 2})
    >>> classifier.fit(["good", "bad"], ["up", "down"]).predict(["fine"]).tolist()
    ['up']
    """

    def fit(self, X: Texts, y: ArrayLike) -> Self:
        self.scorer_ = TextScorer(**self.get_params(deep=False))
        self.predictors_ = self.scorer_.norms if self.columns else [self.scorer_.recipe.polarity]
        if not (self.columns or self.polarity or polar_norm(self.scorer_.norms)):
            raise InputError(
                f"None of {examples(self.scorer_.norms)} is plainly valence. "
                "Name the predictors with columns=."
            )
        means = self._means(X)
        if np.isnan(means).all(axis=0).any():
            raise InputError("No training text has a word of the norms.")
        self.regression_ = regression_on_means().fit(means, y)
        self.classes_ = self.regression_.classes_
        return self

    def _means(self, X: Texts) -> Floats:
        check_is_fitted(self)
        return self.scorer_.score(X)[self.predictors_].to_numpy()

    def predict(self, X: Texts) -> NDArray[Any]:
        means = self._means(X)
        return np.asarray(self.regression_.predict(means))

    def predict_proba(self, X: Texts) -> Floats:
        means = self._means(X)
        return np.asarray(self.regression_.predict_proba(means))


class Accuracy(NamedTuple):
    accuracy: float
    low: float
    high: float
    texts: int


class AccuracyComparison(NamedTuple):
    """`chi_squared` and `p_value` are the paper's test; `paired_p_value` is McNemar's."""

    difference: float
    chi_squared: float
    p_value: float
    paired_p_value: float


def _correct(labels: ArrayLike, predicted: ArrayLike) -> Mask:
    truth, guess = np.asarray(labels), np.asarray(predicted)
    if truth.shape != guess.shape or truth.ndim != 1 or not len(truth):
        raise InputError(f"There are {truth.size:,} labels and {guess.size:,} predictions.")
    return np.asarray(truth == guess)


def accuracy(labels: ArrayLike, predicted: ArrayLike, level: float = 0.95) -> Accuracy:
    """The share of right predictions, with Wilson's interval.

    Parameters
    ----------
    labels, predicted
        Each text's true and predicted class.
    level
        That of the interval.

    Returns
    -------
    Accuracy
        The `accuracy`, its interval from `low` to `high`, and the number of `texts`.

    Examples
    --------
    >>> accuracy([1, 1, 0, 0], [1, 1, 0, 1]).accuracy
    0.75
    """
    correct = _correct(labels, predicted)
    check_level(level)
    return Accuracy(*proportion_interval(int(correct.sum()), len(correct), level), len(correct))


def compare_accuracy(labels: ArrayLike, first: ArrayLike, second: ArrayLike) -> AccuracyComparison:
    """Whether two classifiers differ on the same texts.

    The paper's chi-squared test, with Yates's correction, takes the two as independent samples.
    McNemar's exact test uses the pairing and is the more powerful.

    Parameters
    ----------
    labels
        Each text's true class.
    first, second
        The two classifiers' predictions.

    Returns
    -------
    AccuracyComparison
        The first's accuracy minus the second's, and the two tests.

    Examples
    --------
    >>> compare_accuracy([1, 1, 0, 0], [1, 1, 0, 0], [1, 0, 0, 1]).paired_p_value
    0.5
    """
    ours, theirs = _correct(labels, first), _correct(labels, second)
    wins, losses = int((ours & ~theirs).sum()), int((theirs & ~ours).sum())
    if wins == losses:
        return AccuracyComparison(0.0, 0.0, 1.0, 1.0)
    test = stats.chi2_contingency([[right.sum(), (~right).sum()] for right in (ours, theirs)])
    paired = stats.binomtest(wins, wins + losses).pvalue
    return AccuracyComparison(
        (wins - losses) / len(ours), float(test.statistic), float(test.pvalue), float(paired)
    )


def shared_vocabulary(norm_sets: Mapping[str, RatingsLike]) -> dict[str, pd.DataFrame]:
    """Each table cut down to the words of all of them, to compare quality apart from coverage.

    Parameters
    ----------
    norm_sets
        Tables of norms, by any names.

    Returns
    -------
    dict
        The cut tables, by the same names.

    Examples
    --------
    >>> shared_vocabulary({"a": {"good": 8, "bad": 2}, "b": {"good": 7}})["a"].index.tolist()
    ['good']
    """
    tables = {name: as_norms(norms).table for name, norms in norm_sets.items()}
    keys = {name: table.index.str.casefold() for name, table in tables.items()}
    shared = set.intersection(*map(set, keys.values())) if keys else set()
    if not shared:
        raise InputError(f"The norm sets {examples(tables)} have no word in common.")
    return {name: table[keys[name].isin(shared)] for name, table in tables.items()}
