"""What `validate` and `cross_validate` return: plain tables, and where they came from."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, Self

import pandas as pd

from affectcore._runtime.errors import InputError, examples
from affectcore.validation import verdict
from affectcore.validation.display import Finding, Result

if TYPE_CHECKING:
    from affectcore.model.features import Features


@dataclass(frozen=True)
class Inputs:
    """What a method was given to go by."""

    #: Each view's name and dimension.
    vectors: list[tuple[str, int]]
    evidence: list[str]
    priors: list[str]

    @classmethod
    def of(cls, features: "Features") -> Self:
        return cls(
            [(view.name, view.dimension) for view in features.views],
            [] if features.evidence is None else list(features.evidence.columns),
            [prior.name for prior in features.priors],
        )


@dataclass(frozen=True)
class Fitting:
    """How estimates were made, when this package made them."""

    method: str
    description: str
    inputs: Inputs
    seed: int
    #: None when the words come from a separate test set.
    folds: int | None
    #: The name of the ratings that were learned from.
    ratings: str
    decontaminated: bool = False
    #: The given variables that were corrected for, beside the built-in ones.
    covariates: tuple[str, ...] = ()
    spread_matched: bool = False
    #: The language that the model estimates, if it was tested on words of another.
    other_language: str | None = None

    @property
    def title(self) -> str:
        return f"{self.method} on {' + '.join(name for name, _ in self.inputs.vectors)}"


@dataclass(frozen=True)
class Provenance:
    """What a methods section must state."""

    estimates: str
    human: str
    language: str = "en"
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


@dataclass(frozen=True, repr=False, eq=False)
class Validation(Result):
    """Estimates against human ratings. A table that the input does not allow is empty."""

    #: For each norm, a row per word: `estimate`, `human`, and what else is known of it.
    pairs: dict[str, pd.DataFrame]
    scores: pd.DataFrame
    agreement: pd.DataFrame
    extremes: pd.DataFrame
    by_frequency: pd.DataFrame
    calibration: pd.DataFrame
    coverage: pd.DataFrame
    contamination: pd.DataFrame
    misses: pd.DataFrame
    #: Rated words that have no estimate.
    unmatched: list[str]
    provenance: Provenance

    titles: ClassVar[dict[str, str]] = {
        "scores": "Accuracy",
        "agreement": "Agreement with an independent norm set",
        "contamination": "Contamination: correlations with other variables",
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
    """Methods compared on the same held-out words."""

    #: A row per method and norm: n, r and RMSE with their intervals.
    scores: pd.DataFrame
    #: A row per word, a column per method and norm; `human` holds the ratings.
    predictions: pd.DataFrame
    #: A row per norm and pair of methods, paired by word.
    differences: pd.DataFrame
    #: A row per method, norm and number of training words; empty unless asked for.
    learning_curve: pd.DataFrame
    #: Each word's fold; empty for a separate test set.
    folds: "pd.Series[int]"
    #: What each method's label stands for.
    descriptions: dict[str, str]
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
