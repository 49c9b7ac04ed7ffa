"""What `validate` and `cross_validate` return: plain tables, and where they came from."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import ClassVar, Self

import pandas as pd

from affectcore._runtime.errors import InputError, examples
from affectcore.features.evidence import Evidence
from affectcore.features.features import Features
from affectcore.features.prior import Prior
from affectcore.features.vectors import View
from affectcore.model.settings import Settings
from affectcore.ratings import Ratings
from affectcore.validation import verdict
from affectcore.validation.display import Finding, Result


@dataclass(frozen=True, eq=False)
class Fitting:
    """How estimates were made, when this package made them."""

    label: str
    description: str
    settings: Settings
    ratings: Ratings
    #: Without the vectors themselves.
    views: list[View]
    evidence: list[str]
    #: Each prior's name, and its citation if it has one.
    priors: dict[str, str | None]
    #: The given variables that were corrected for, beside the built-in ones.
    covariates: list[str]
    #: Whether the words come from a separate test set, and not from folds.
    is_test_set: bool = False
    #: Says so if the estimates are for another language than they were tested on.
    language_note: str = ""

    @classmethod
    def of(
        cls,
        label: str,
        description: str,
        settings: Settings,
        ratings: Ratings,
        features: Features,
        covariates: list[str],
    ) -> Self:
        views = [replace(view, _source=None) for view in features.of_kind(View)]
        evidence = [column.name for column in features.of_kind(Evidence)]
        priors = {prior.name: prior.citation for prior in features.of_kind(Prior)}
        plain = Settings(**settings.state())
        return cls(label, description, plain, ratings, views, evidence, priors, covariates)

    @property
    def title(self) -> str:
        return f"{self.label} on {' + '.join(view.name for view in self.views)}"


@dataclass(frozen=True)
class Provenance:
    """What a methods section must state."""

    estimates: str
    human: str
    language: str | None
    test: str = "dependent"
    #: The intervals' nominal coverage.
    level: float = 0.9
    citations: tuple[str, ...] = ()
    independent: str | None = None
    #: Whether the lexical variables are the built-in ones.
    built_in_covariates: bool = True
    fitting: Fitting | None = None
    #: Whether the estimates were mapped from their own scale to the ratings'.
    rescaled: bool = False
    #: Whether the ratings stood beside the estimates, as `extend` writes them.
    from_extend: bool = False
    #: Which words got estimates, if that is known, as in "the 500 words in stimuli.txt".
    estimated_words: str | None = None
    #: Whether the intervals were sized on the ratings that they are compared with.
    is_calibration_set: bool = False


@dataclass(frozen=True, repr=False, eq=False)
class Validation(Result):
    """What `validate` gives. It prints as tables and a verdict, and `write_report` draws it.

    Attributes
    ----------
    scores, agreement, contamination, intercorrelations, extremes : DataFrame
    by_frequency, coverage, calibration, misses : DataFrame
        A table that the input does not allow is empty.
    pairs : dict of DataFrame
        For each norm, the words behind the tables.
    unmatched : list of str
        The rated words that have no estimate.

    Examples
    --------
    >>> import affectcore as ac
    >>> ratings = ac.read_ratings("glasgow", ["valence", "arousal"])[:150]
    >>> result = ac.validate(ac.fit(ratings, "spelling", method="ridge"))
    >>> result.verdict[0].topic
    'In short'
    """

    pairs: dict[str, pd.DataFrame]
    scores: pd.DataFrame
    agreement: pd.DataFrame
    extremes: pd.DataFrame
    by_frequency: pd.DataFrame
    calibration: pd.DataFrame
    coverage: pd.DataFrame
    contamination: pd.DataFrame
    intercorrelations: pd.DataFrame
    misses: pd.DataFrame
    unmatched: list[str]
    provenance: Provenance

    titles: ClassVar[dict[str, str]] = {
        "scores": "Accuracy",
        "agreement": "Agreement with an independent norm set",
        "contamination": "Contamination: correlations with other variables",
        "intercorrelations": "Correlations between norms, among ratings and among estimates",
        "extremes": "Spread, and mean error in the outer tenths",
        "by_frequency": "Error by frequency band (Zipf), rarest first",
        "coverage": "Intervals",
        "calibration": "Calibration by band of the estimates",
        "misses": "Largest misses",
    }
    unprinted: ClassVar[tuple[str, ...]] = ("calibration", "misses")

    @cached_property
    def on_other_scales(self) -> list[str]:
        """The norms whose estimates seem not to be on the ratings' scale."""
        return [
            norm
            for norm, pairs in self.pairs.items()
            if abs((pairs["estimate"] - pairs["human"]).mean()) > pairs["human"].std()
            or pairs["estimate"].std() > 2 * pairs["human"].std()
        ]

    @property
    def verdict(self) -> list[Finding]:
        return verdict.on_validation(self)


@dataclass(frozen=True, repr=False, eq=False)
class Evaluation(Result):
    """What `cross_validate` gives: methods compared on the same held-out words.

    Attributes
    ----------
    scores : DataFrame
        A row per method and norm: n, r and RMSE with their intervals.
    predictions : DataFrame
        A row per word and a column per method and norm; `human` holds the ratings.
    differences : DataFrame
        A row per norm and pair of methods, paired by word.
    learning_curve : DataFrame
        A row per method, norm and number of training words; empty unless asked for.
    folds : Series
        Each word's fold; empty for a separate test set.

    Examples
    --------
    >>> import affectcore as ac
    >>> ratings = ac.read_ratings("glasgow", ["valence", "arousal"])[:150]
    >>> ac.cross_validate(ratings, "spelling", ["ridge", "mean"]).scores.shape
    (4, 7)
    """

    scores: pd.DataFrame
    predictions: pd.DataFrame
    differences: pd.DataFrame
    learning_curve: pd.DataFrame
    folds: "pd.Series[int]"
    #: What each method's label stands for.
    descriptions: dict[str, str]
    #: Says so if the estimates would be for another language than they were tested on.
    language_note: str
    _validate: Callable[[str], Validation] = field(kw_only=True)

    titles: ClassVar[dict[str, str]] = {
        "scores": "Accuracy on held-out words",
        "differences": "Paired differences",
        "learning_curve": "Learning curve",
        "predictions": "Held-out estimates",
    }
    unprinted: ClassVar[tuple[str, ...]] = ("predictions",)

    def table(self, name: str) -> pd.DataFrame:
        table = super().table(name)
        if name != "predictions":
            return table
        return table.set_axis(
            [f"{norm}_{method}" for method, norm in table.columns.to_numpy()], axis=1
        )

    @property
    def best(self) -> str:
        """The method with the highest mean r over the norms."""
        return str(self.scores["r"].groupby("method", sort=False).mean().idxmax())

    def validation(self, method: str | None = None) -> Validation:
        """`validate`'s checks of one method's held-out estimates, by default the best one's."""
        if method is not None and method not in self.descriptions:
            raise InputError(f"{method!r} was not evaluated, only {examples(self.descriptions)}.")
        return self._best_validation if method in (None, self.best) else self._validate(str(method))

    @cached_property
    def _best_validation(self) -> Validation:
        return self._validate(self.best)

    @property
    def verdict(self) -> list[Finding]:
        return verdict.on_evaluation(self)
