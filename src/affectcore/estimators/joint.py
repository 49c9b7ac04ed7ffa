"""Runs any method over several norms, together where it can take them so."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from affectcore._runtime.arrays import Float32s, Floats, Indices, Mask
from affectcore.estimators import prediction
from affectcore.estimators.methods import METHODS, new_estimator

if TYPE_CHECKING:
    from affectcore.estimators.base import Regressor

# A norm that is rated for fewer of the words than this is a small problem of its own.
_LEAST_JOINT_SHARE = 0.2


class Prediction(NamedTuple):
    """A row per word and a column per norm. `std` is 1 where a method has no notion of it."""

    values: Floats
    std: Floats

    @classmethod
    def missing(cls, words: int, norms: int) -> "Prediction":
        return cls(np.full((words, norms), np.nan), np.ones((words, norms)))

    def put(self, rows: Mask | None, columns: list[int], result: Any) -> None:
        """Take in what an estimator returned, with or without its standard deviations."""
        place = np.s_[:, columns] if rows is None else np.ix_(rows, np.array(columns))
        given = result if isinstance(result, tuple) else (result,)
        for target, source in zip(self, given, strict=False):
            target[place] = source.reshape(-1, len(columns))


@dataclass(frozen=True, eq=False)
class Problem:
    """Rated words as arrays. `ratings` has a column per norm and NaN in its missing cells."""

    features: Float32s
    ratings: Floats
    #: How many raters gave each rating; 1 throughout if that is not known.
    raters: Floats
    #: The widths of the views in `features`. Any further columns are evidence.
    views: tuple[int, ...]

    def only(self, rows: Mask) -> "Problem":
        if rows.all():
            return self
        return Problem(self.features[rows], self.ratings[rows], self.raters[rows], self.views)


class _Job(NamedTuple):
    estimator: "Regressor"
    rows: Mask
    columns: list[int]
    data: tuple[Float32s, Floats]
    options: dict[str, Any]


def _jobs(problem: Problem, method: "str | Regressor", seed: int) -> Iterator[_Job]:
    """Norms go to one estimator if it takes several, and either takes gaps or they have none."""
    prototype, rated = new_estimator(method), np.isfinite(problem.ratings)
    joint = prototype.__sklearn_tags__().target_tags.multi_output
    groups: dict[object, list[int]] = {}
    for column, rows in enumerate(rated.T):
        with_gaps = prototype.probabilistic and rows.mean() >= _LEAST_JOINT_SHARE
        groups.setdefault(with_gaps or (rows.tobytes() if joint else str(column)), []).append(
            column
        )
    for columns in groups.values():
        estimator = new_estimator(method)
        settings = {"random_state": seed, "views": problem.views}
        estimator.set_params(**{k: v for k, v in settings.items() if k in estimator.get_params()})
        rows = np.asarray(rated[:, columns].any(axis=1))
        part, chosen = problem.only(rows), columns if joint else columns[0]
        options = {"raters": part.raters[:, chosen]} if estimator.probabilistic else {}
        yield _Job(estimator, rows, columns, (part.features, part.ratings[:, chosen]), options)


class Part(NamedTuple):
    """A fitted estimator, and the positions of its norms."""

    columns: list[int]
    state: dict[str, Any]
    predict: Callable[[Float32s], Any]


@dataclass(frozen=True, eq=False)
class Estimators:
    """Fitted estimators that cover all norms between them."""

    parts: list[Part]

    @classmethod
    def fit(
        cls,
        problem: Problem,
        method: "str | Regressor",
        seed: int,
        folds: Indices | None = None,
        whole: bool = True,
    ) -> tuple[Self, Prediction]:
        """Fit to the `whole` problem, estimate each of the `folds` from the others, or both."""
        held_out, parts = Prediction.missing(*problem.ratings.shape), []
        for estimator, rows, columns, (X, y), options in _jobs(problem, method, seed):
            with_std: dict[str, Any] = {"return_std": True} if estimator.probabilistic else {}
            if folds is None:
                estimator.fit(X, y, **options)
            else:
                run = estimator.fit_predict_held_out if whole else estimator.predict_held_out
                held_out.put(rows, columns, run(X, y, folds[rows], **options, **with_std))
            if whole and isinstance(method, str):
                parts.append(_part(method, columns, estimator.state()))
            elif whole:
                parts.append(Part(columns, {}, partial(estimator.predict, **with_std)))
        return cls(parts), held_out

    @property
    def width(self) -> int:
        return sum(len(part.columns) for part in self.parts)

    def predict(self, features: Float32s) -> Prediction:
        result = Prediction.missing(len(features), self.width)
        for part in self.parts if len(features) else []:
            result.put(None, part.columns, part.predict(np.ascontiguousarray(features)))
        return result

    def state(self) -> list[dict[str, Any]]:
        return [{"columns": part.columns, "fitted": part.state} for part in self.parts]

    @classmethod
    def restored(cls, state: list[dict[str, Any]], method: str) -> Self:
        return cls([_part(method, part["columns"], part["fitted"]) for part in state])


def _part(method: str, columns: list[int], state: dict[str, Any]) -> Part:
    return Part(columns, state, partial(getattr(prediction, METHODS[method].predictor), state))
