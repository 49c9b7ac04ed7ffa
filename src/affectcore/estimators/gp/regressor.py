"""The Gaussian process in scikit-learn's conventions."""

from collections.abc import Generator, Sequence
from contextlib import closing
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import MultiOutputMixin, clone
from sklearn.utils.validation import check_is_fitted

from affectcore._runtime.arrays import Floats, Indices, Mask
from affectcore._runtime.errors import InputError
from affectcore._runtime.progress import tracked
from affectcore._runtime.threads import serial_blas, threaded
from affectcore.estimators.base import Regressor, checked
from affectcore.estimators.gp.gram import Gram
from affectcore.estimators.gp.points import Points, standardisation
from affectcore.estimators.gp.posterior import Posterior, members_of, points_of, predict
from affectcore.estimators.gp.process import fit_process, rating_weights
from affectcore.estimators.gp.regions import region_of, split_regions
from affectcore.estimators.gp.tuning import tune


class GPRegressor(MultiOutputMixin, Regressor):  # type: ignore[misc]
    """A self-tuning Gaussian process on the directions of the rows of X, about their mean.

    Parameters
    ----------
    views : sequence of int, optional
        The widths of the blocks of X that are separate sets of vectors, each of which gets a
        weight. Any columns after them are evidence, with a linear effect. The default is one view
        of all columns.
    max_exact : int
        With more rows than this (over the root of the number of views), each region of the space
        gets its own process, so that time and memory grow linearly.
    random_state : int
        Seeds the sample that tuning uses.

    Attributes
    ----------
    gammas_ : ndarray of shape (n_views,)
        The weight of each view: the kernel is exp(sum of gamma (cosine - 1)).
    noise_ : ndarray of shape (n_norms,)
        Each norm's noise variance, relative to the kernel's.

    Examples
    --------
    >>> import numpy as np
    >>> X = np.random.default_rng(0).normal(size=(300, 5))
    >>> process = GPRegressor().fit(X[:200], X[:200, 0])
    >>> estimates, std = process.predict(X[200:], return_std=True)
    >>> bool(np.corrcoef(estimates, X[200:, 0])[0, 1] > 0.9)
    True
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
        gammas: Floats = np.mean([process["gammas"] for process in self.processes_], axis=0)
        return gammas

    @property
    def noise_(self) -> Floats:
        noise: Floats = np.mean([process["noise"] for process in self.processes_], axis=0)
        return noise

    def fit(self, X: ArrayLike, y: ArrayLike, raters: ArrayLike | None = None) -> Self:
        """Fit to one norm, or a column per norm with NaN in its empty cells.

        A rating from fewer `raters` counts for less.
        """
        self._fit(X, y, raters, None, whole=True)
        return self

    def predict(self, X: ArrayLike, return_std: bool = False) -> Any:
        """The estimates and, if asked, the SD of a human rating about each.

        The SD rises as a row gets further from the training rows. It is read off a curve fitted
        to the training rows' posterior variances, which costs far less than computing each anew.
        """
        check_is_fitted(self)
        rows = checked(self, X, reset=False, dtype=np.float32)
        return self._shaped(*predict(vars(self), rows, return_std), return_std)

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
        return model._shaped(*model._fit(X, y, raters, np.asarray(folds), whole=False), return_std)

    def fit_predict_held_out(
        self,
        X: ArrayLike,
        y: ArrayLike,
        folds: Indices,
        raters: ArrayLike | None = None,
        return_std: bool = False,
    ) -> Any:
        return self._shaped(*self._fit(X, y, raters, np.asarray(folds), whole=True), return_std)

    def _fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        raters: ArrayLike | None,
        folds: Indices | None,
        whole: bool,
    ) -> tuple[Floats, Floats]:
        """Fit to the `whole` if asked, and give the held-out estimates of any `folds`."""
        ratings, counts = self._take(X, y, raters)
        estimates, std = np.empty((2, *ratings.shape))
        points = Points(self.units_, self.evidence_, self.widths_)
        homes = region_of(points.units, self.region_centres_)
        self.processes_ = []
        for region, rows in enumerate(self.regions_):
            gram = Gram(members_of(vars(self), region), None if folds is None else folds[rows])
            held = [] if folds is None else [folds == f for f in np.unique(folds[homes == region])]
            held += [np.zeros(len(points), dtype=bool)] * whole
            fits = self._processes(gram, ratings[rows], counts[rows], [~h[rows] for h in held])
            with closing(fits):
                steps = zip(tracked(held, "Fitting the Gaussian process"), fits, strict=True)
                for out, (posterior, *others) in steps:
                    if not (asked := out & (homes == region)).any():
                        self.processes_.append(posterior.state())
                    elif len(rows) == len(points):
                        estimates[asked], std[asked] = others
                    else:  # A region need not hold all the words that it serves.
                        estimates[asked], std[asked] = posterior.predict(
                            gram.points, points[asked], True
                        )
        return estimates, std

    def rating_weights(self, row: ArrayLike, without: int | None = None) -> Floats:
        """How much each training rating's distance from the mean counts in one row's estimate.

        There is a column per norm. `without` is a training row to leave out.
        """
        check_is_fitted(self)
        rows = checked(self, np.atleast_2d(row), reset=False, dtype=np.float32)
        query = points_of(vars(self), rows)
        [region] = region_of(query.units, self.region_centres_)
        rows, posterior = self.regions_[region], Posterior(**self.processes_[region])
        gram = Gram(members_of(vars(self), region))
        weights = np.zeros((len(self.units_), len(posterior.mean)))
        weights[rows] = rating_weights(posterior, gram, query, rows != without)
        return weights

    def _take(self, X: ArrayLike, y: ArrayLike, raters: ArrayLike | None) -> tuple[Floats, Floats]:
        """Fit what needs no ratings, and give the ratings and raters a column per norm."""
        gaps = (
            np.isnan(y) if isinstance(y, np.ndarray) and y.ndim == 2 and y.dtype == float else None
        )
        y = y if gaps is None else np.where(gaps, 0, y)
        rows, given = checked(self, X, y, dtype=np.float32, multi_output=True, y_numeric=True)
        given = given if gaps is None else np.where(gaps, np.nan, given)
        self.flat_ = given.ndim == 1
        ratings = np.asarray(given, dtype=np.float64).reshape(len(rows), -1)
        counts = np.ones_like(ratings) if raters is None else np.asarray(raters, dtype=np.float64)
        if counts.shape not in (given.shape, ratings.shape) or not (counts > 0).all():
            raise InputError("raters must have the shape of y, and be above zero.")
        self.widths_ = [rows.shape[1]] if self.views is None else [int(w) for w in self.views]
        if min(self.widths_, default=0) < 1 or sum(self.widths_) > rows.shape[1]:
            raise InputError(f"views={self.views} does not fit the {rows.shape[1]} columns of X.")

        self.centre_, self.spread_ = standardisation(rows, self.widths_)
        points = points_of(vars(self), rows)
        self.units_, self.evidence_ = points.units, points.evidence
        most = max(int(self.max_exact / np.sqrt(len(self.widths_))), 100)
        self.region_centres_, self.regions_ = self.units_[:1], [np.arange(len(rows))]
        if len(rows) > most:
            split = split_regions(self.units_, most // 2, self.random_state)
            self.region_centres_, self.regions_ = split
        return ratings, counts.reshape(ratings.shape)

    def _processes(
        self, gram: Gram, ratings: Floats, raters: Floats, trainings: list[Mask]
    ) -> Generator[tuple[Posterior, Floats, Floats]]:
        """One for each set of training rows. Later ones are tuned while earlier ones are solved."""
        seed = self.random_state
        tuned = threaded(lambda rows: tune(gram.points, ratings, rows, seed), trainings)
        # BLAS's threads would spin between calls, taking cores from ours.
        with serial_blas(), closing(tuned):
            for rows, settings in zip(trainings, tuned, strict=True):
                yield fit_process(gram, ratings, raters, rows, settings, seed)

    def _shaped(self, estimates: Floats, std: Floats, with_std: bool) -> Any:
        if self.flat_:
            estimates, std = estimates[:, 0], std[:, 0]
        return (estimates, std) if with_std else estimates
