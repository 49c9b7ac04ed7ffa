"""Every option of a fit, checked once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Self, TypeAlias

from affectcore._runtime.errors import InputError, check_level, notify, whole_number
from affectcore.estimators.methods import METHODS
from affectcore.model import defaults
from affectcore.ratings import Ratings, RatingsLike, as_ratings
from affectcore.words.glosses import GlossesLike
from affectcore.words.languages import language_code, language_name

Columns: TypeAlias = str | Sequence[str] | None
Codes: TypeAlias = Sequence[float | str] | None
Priors: TypeAlias = "RatingsLike | Sequence[RatingsLike] | None"


@dataclass(frozen=True, eq=False)
class Settings:
    """`fit` describes them."""

    vectors: object = None
    method: str = defaults.METHOD
    columns: Columns = None
    language: str | None = None
    ratings_language: str | None = None
    scale: tuple[float, float] | None = None
    evidence: "RatingsLike | None" = None
    prior: Priors = defaults.PRIOR
    glosses: "GlossesLike | None" = None
    level: float = defaults.LEVEL
    decontaminate: bool = False
    covariates: "RatingsLike | None" = None
    match_spread: bool = False
    folds: int = defaults.FOLDS
    seed: int = 0
    word_column: str | None = None
    encoding: str | None = None
    missing: Codes = None
    absent_as_zero: bool = False

    @classmethod
    def of(cls, arguments: Mapping[str, Any]) -> Self:
        """From those of an entry function's `arguments` that are settings."""
        return cls(**{f.name: arguments[f.name] for f in fields(cls) if f.name in arguments})

    def __post_init__(self) -> None:
        if not isinstance(self.method, str):
            raise InputError("method must be a name. To fit an estimator, call its own fit.")
        if self.method not in METHODS:
            raise InputError(
                f"There is no method {self.method!r}. Choose from {', '.join(METHODS)}."
            )
        check_level(self.level)
        whole_number("The number of folds", self.folds, least=2)
        whole_number("The seed", self.seed, least=0)
        object.__setattr__(self, "decontaminate", self.decontaminate or self.covariates is not None)
        object.__setattr__(self, "language", self.language and language_code(self.language))

    @property
    def is_default(self) -> bool:
        values = [(getattr(self, field.name), field.default) for field in fields(self)]
        return all(type(value) is type(usual) and value == usual for value, usual in values)

    def state(self) -> dict[str, Any]:
        """Those that a model keeps. It holds what it made of the others."""
        names = ("method", "language", "level", "folds", "seed", "decontaminate", "match_spread")
        return {name: getattr(self, name) for name in names}

    def read(self, ratings: RatingsLike) -> Ratings:
        """The ratings, with their norms, scale and language settled."""
        return as_ratings(
            ratings,
            self.columns,
            self.word_column,
            self.encoding,
            scale=self.scale,
            missing=self.missing,
            absent_as_zero=self.absent_as_zero,
            language=self.ratings_language,
            likely_language=self.language,
        )


def announce_language(ratings: Ratings, option: str) -> None:
    """A language other than English that was told from the words deserves a notice."""
    if not ratings.citation and ratings.language not in ("en", None):
        notify(
            f"The rated words were taken to be in {ratings.language!r} "
            f"({language_name(ratings.language)}); {option} overrides that."
        )
