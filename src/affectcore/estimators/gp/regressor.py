"""The Gaussian process in scikit-learn's conventions."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import MultiOutputMixin, clone
from sklearn.utils.validation import check_is_fitted

from affectcore._runtime.arrays import Float32s, Floats, Indices, Mask
from affectcore._runtime.errors import InputError
from affectcore._runtime.progress import tracked
from affectcore._runtime.threads import serial_blas, threaded
from affectcore.estimators.base import Regressor, checked
from affectcore.estimators.gp.gram import Gram
from affectcore.estimators.gp.points import Points, standardisation
from affectcore.estimators.gp.process import Process
from affectcore.estimators.gp.regions import region_of, split_regions
from affectcore.estimators.gp.tuning import tune

_BATCH = 16_384


class GPRegressor(MultiOutputMixin, Regressor):  # type: ignore[misc]
    """A self-tuning Gaussian process on the directions of the rows of X, about their mean.

    Args:
        views: The widths of the blocks of X that are separate sets of vectors, each of which gets
            a weight. Any columns after them are evidence, with a linear effect. The default is one
            view of all columns.
        max_exact: With more rows than this (over the root of the number of views), each region of
            the space gets its own process, so that time and memory grow linearly.
        random_state: Seeds the sample that tuning uses.
    """

    saved: ClassVar[tuple[str, ...]] = (
        *("widths_", "centre_", "spread_", "units_", "evidence_"),
        *("region_centres_", "regions_", "processes_", "flat_"),
    )
    probabilistic: ClassVar[bool] = True

    def __init__(
        self, views: Sequence[int] | None = None, max_exact: int = 46_000, random_state: int = 0
    ) -> None:
        self.views = views
        self.max_exact = max_exact
        self.random_state = random_state

    @property
    def gammas_(self) -> Floats:
        """The weight of each view: the kernel is exp(sum of gamma (cosine - 1))."""
        gammas: Floats = np.mean([process["gammas"] for process in self.processes_], axis=0)
        return gammas

    @property
    def noise_(self) -> Floats:
        """Each norm's noise variance, relative to the kernel's."""
        noise: Floats = np.mean([process["noise"] for process in self.processes_], axis=0)
        return noise

    def fit(self, X: ArrayLike, y: ArrayLike, raters: ArrayLike | None = None) -> Self:
        """Fit to one norm, or a column per norm. A rating from fewer `raters` counts for less."""
        ratings, counts = self._take(X, y, raters)
        self.processes_ = []
        for rows, gram in self._grams():
            everyone = [np.ones(len(rows), dtype=bool)]
            [process] = self._processes(gram, ratings[rows], counts[rows], everyone)
            self.processes_.append(dict(vars(process)))
        return self

    def predict(self, X: ArrayLike, return_std: bool = False) -> Any:
        """The estimates and, if asked, the SD of a human rating about each.

        The SD rises as a row gets further from the training rows. It is read off a curve fitted
        to the training rows' posterior variances, which costs far less than computing each anew.
        """
        check_is_fitted(self)
        rows = checked(self, X, reset=False, dtype=np.float32)
        estimates, std = np.empty((2, len(rows), len(self.processes_[0]["mean"])))
        for start in tracked(range(0, len(rows), _BATCH), "Estimating"):
            queries = self._points(rows[start : start + _BATCH])
            homes = region_of(queries.units, self.region_centres_)
            for region in np.unique(homes):
                asked = np.flatnonzero(homes == region)
                process = Process(**self.processes_[region])
                result = process.predict(self._members(region), queries[asked], return_std)
                estimates[start + asked] = result[0]
                if return_std:
                    std[start + asked] = result[1]
        return self._shaped(estimates, std, return_std)

    def predict_held_out(
        self,
        X: ArrayLike,
        y: ArrayLike,
        folds: Indices,
        raters: ArrayLike | None = None,
        return_std: bool = False,
    ) -> Any:
        """Predict each fold from the others, tuning included, over one set of stored cosines."""
        model = clone(self)
        ratings, counts = model._take(X, y, raters)
        folds = np.asarray(folds)
        estimates, std = np.empty((2, *ratings.shape))
        points = Points(model.units_, model.evidence_, model.widths_)
        homes = region_of(points.units, model.region_centres_)
        for region, (rows, gram) in enumerate(model._grams()):
            present = np.unique(folds[homes == region]).tolist()
            trainings = [folds[rows] != fold for fold in present]
            processes = self._processes(gram, ratings[rows], counts[rows], trainings)
            with closing(processes):
                for fold, process in zip(
                    tracked(present, "Holding out folds"), processes, strict=True
                ):
                    asked = (folds == fold) & (homes == region)
                    estimates[asked], std[asked] = process.predict(gram.points, points[asked], True)
        return model._shaped(estimates, std, return_std)

    def rating_weights(self, row: ArrayLike, without: int | None = None) -> Floats:
        """How much each training rating's distance from the mean counts in one row's estimate.

        There is a column per norm. `without` is a training row to leave out.
        """
        check_is_fitted(self)
        query = self._points(checked(self, np.atleast_2d(row), reset=False, dtype=np.float32))
        [region] = region_of(query.units, self.region_centres_)
        rows, process = self.regions_[region], Process(**self.processes_[region])
        weights = np.zeros((len(self.units_), len(process.mean)))
        weights[rows] = process.rating_weights(Gram(self._members(region)), query, rows != without)
        return weights

    def _take(self, X: ArrayLike, y: ArrayLike, raters: ArrayLike | None) -> tuple[Floats, Floats]:
        """Fit what needs no ratings, and give the ratings and raters a column per norm."""
        rows, given = checked(self, X, y, dtype=np.float32, multi_output=True, y_numeric=True)
        self.flat_ = given.ndim == 1
        ratings = np.asarray(given, dtype=np.float64).reshape(len(rows), -1)
        counts = np.ones_like(ratings) if raters is None else np.asarray(raters, dtype=np.float64)
        if counts.shape not in (given.shape, ratings.shape) or not (counts > 0).all():
            raise InputError("raters must have the shape of y, and be above zero.")
        self.widths_ = [rows.shape[1]] if self.views is None else [int(w) for w in self.views]
        if min(self.widths_, default=0) < 1 or sum(self.widths_) > rows.shape[1]:
            raise InputError(f"views={self.views} does not fit the {rows.shape[1]} columns of X.")

        self.centre_, self.spread_ = standardisation(rows, self.widths_)
        points = self._points(rows)
        self.units_, self.evidence_ = points.units, points.evidence
        most = max(int(self.max_exact / np.sqrt(len(self.widths_))), 100)
        self.region_centres_, self.regions_ = self.units_[:1], [np.arange(len(rows))]
        if len(rows) > most:
            split = split_regions(self.units_, most // 2, self.random_state)
            self.region_centres_, self.regions_ = split
        return ratings, counts.reshape(ratings.shape)

    def _processes(
        self, gram: Gram, ratings: Floats, raters: Floats, trainings: list[Mask]
    ) -> Generator[Process]:
        """One for each set of training rows. Later ones are tuned while earlier ones are solved."""
        seed = self.random_state
        tuned = threaded(lambda rows: tune(gram.points, ratings, rows, seed), trainings)
        # BLAS's threads would spin between calls, taking cores from ours.
        with serial_blas(), closing(tuned):
            for rows, settings in zip(trainings, tuned, strict=True):
                yield Process.fit(gram, ratings, raters, rows, settings, seed)

    def _points(self, rows: Float32s) -> Points:
        return Points.of(rows, self.widths_, self.centre_, self.spread_)

    def _members(self, region: int) -> Points:
        points = Points(self.units_, self.evidence_, self.widths_)
        return points if len(self.regions_) == 1 else points[self.regions_[region]]

    def _grams(self) -> Iterator[tuple[Indices, Gram]]:
        for region in tracked(range(len(self.regions_)), "Fitting the Gaussian process"):
            yield self.regions_[region], Gram(self._members(region))

    def _shaped(self, estimates: Floats, std: Floats, with_std: bool) -> Any:
        if self.flat_:
            estimates, std = estimates[:, 0], std[:, 0]
        return (estimates, std) if with_std else estimates
