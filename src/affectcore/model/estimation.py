"""Runs any estimator over several norms, each on the rows that it has."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from sklearn.utils import get_tags

from affectcore._runtime.arrays import Float32s, Floats, Indices, Mask
from affectcore.estimators.base import Regressor
from affectcore.model.methods import new_estimator


class Estimates(NamedTuple):
    """A row per word and a column per norm. `std` is 1 where a method has no notion of it."""

    values: Floats
    std: Floats

    @classmethod
    def missing(cls, words: int, norms: int) -> "Estimates":
        return cls(np.full((words, norms), np.nan), np.ones((words, norms)))

    def put(self, rows: Mask | None, columns: list[int], result: Any) -> None:
        """Take in what an estimator returned, with or without its standard deviations."""
        given = result if isinstance(result, tuple) else (result,)
        for target, source in zip(self, given, strict=False):
            place = (
                np.s_[:, columns]
                if rows is None
                else np.ix_(np.flatnonzero(rows), np.array(columns))
            )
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
    estimator: Regressor
    rows: Mask
    columns: list[int]
    data: tuple[Float32s, Floats]
    options: dict[str, Any]


def _jobs(problem: Problem, method: str | Regressor, seed: int) -> Iterator[_Job]:
    """Norms with the same rated rows go to one estimator, if it can take several."""
    joint = get_tags(new_estimator(method)).target_tags.multi_output
    rated = np.isfinite(problem.ratings)
    groups: dict[object, list[int]] = {}
    for column in range(rated.shape[1]):
        groups.setdefault(rated[:, column].tobytes() if joint else column, []).append(column)
    for columns in groups.values():
        estimator = new_estimator(method)
        settings = {"random_state": seed, "views": problem.views}
        estimator.set_params(**{k: v for k, v in settings.items() if k in estimator.get_params()})
        rows = rated[:, columns[0]]
        part, chosen = problem.only(rows), columns if joint else columns[0]
        options = {"raters": part.raters[:, chosen]} if estimator.probabilistic else {}
        yield _Job(estimator, rows, columns, (part.features, part.ratings[:, chosen]), options)


def _with_std(estimator: Regressor) -> dict[str, Any]:
    return {"return_std": True} if estimator.probabilistic else {}


def held_out_estimates(
    problem: Problem, method: str | Regressor, folds: Indices, seed: int
) -> Estimates:
    """Each rating's estimate from the other folds alone, not yet clamped or corrected."""
    estimates = Estimates.missing(*problem.ratings.shape)
    for job in _jobs(problem, method, seed):
        options = job.options | _with_std(job.estimator)
        result = job.estimator.predict_held_out(*job.data, folds[job.rows], **options)
        estimates.put(job.rows, job.columns, result)
    return estimates


@dataclass(frozen=True, eq=False)
class Estimators:
    """Fitted estimators that cover all norms between them, each with its norms' positions."""

    parts: list[tuple[Regressor, list[int]]]

    @classmethod
    def fit(cls, problem: Problem, method: str | Regressor, seed: int) -> Self:
        jobs = _jobs(problem, method, seed)
        return cls([(job.estimator.fit(*job.data, **job.options), job.columns) for job in jobs])

    @property
    def width(self) -> int:
        return sum(len(columns) for _, columns in self.parts)

    def predict(self, features: Float32s) -> Estimates:
        estimates = Estimates.missing(len(features), self.width)
        for estimator, columns in self.parts if len(features) else []:
            estimates.put(None, columns, estimator.predict(features, **_with_std(estimator)))
        return estimates

    def state(self) -> list[dict[str, Any]]:
        return [
            {"settings": estimator.get_params(), "fitted": estimator.state(), "norms": columns}
            for estimator, columns in self.parts
        ]

    @classmethod
    def restored(cls, state: list[dict[str, Any]], method: str) -> Self:
        def estimator(part: dict[str, Any]) -> Regressor:
            fresh: Regressor = new_estimator(method).set_params(**part["settings"])
            return fresh.restored(part["fitted"])

        return cls([(estimator(part), part["norms"]) for part in state])
