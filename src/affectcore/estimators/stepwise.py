"""Stepwise regression, as Hollis, Westbury and Lefsrud (2017) used it and as R's step() does it."""

from typing import Any, ClassVar, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from affectcore import _core
from affectcore._runtime.arrays import Floats, Mask
from affectcore._runtime.errors import InputError, not_negative, notify
from affectcore._runtime.resources import new_run
from affectcore.estimators.least_squares import Sample
from affectcore.estimators.linear import LinearRegressor, through_means


class Step(NamedTuple):
    """One line of a search: what was done, to which column of X, and the criterion after it."""

    action: Literal["start", "drop", "add"]
    term: int | None
    aic: float


class StepwiseRegressor(LinearRegressor):
    """Least squares on the dimensions that a greedy search by AIC keeps.

    Parameters
    ----------
    direction
        "backward" drops terms from the full model, and "both" may also add them back. "forward"
        adds terms to the intercept. "backward-forward" is Hollis's procedure: backward, then
        forward over the survivors.
    k
        The penalty per coefficient in n ln(RSS / n) + k rank: 2 is AIC, and ln(n) is BIC.
    scale
        The lowest and highest possible rating, to which estimates are clamped.

    Attributes
    ----------
    support_, coef_
        For each column of X, whether it was kept, and its coefficient (zero if it was not).
    intercept_, aic_
        The final model's.
    path_
        The list of steps. With a 2-D y, each attribute has one such entry per norm.

    Examples
    --------
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> X = rng.normal(size=(200, 4))
    >>> model = StepwiseRegressor(k=10).fit(X, X[:, 1] + rng.normal(size=200))
    >>> model.support_.tolist()
    [False, True, False, False]
    """

    saved: ClassVar[tuple[str, ...]] = (*LinearRegressor.saved, "support_", "aic_", "scale")
    support_: Mask
    aic_: Floats | float
    path_: list[Step] | list[list[Step]]

    def __init__(
        self,
        direction: Literal["backward-forward", "backward", "forward", "both"] = "backward-forward",
        k: float = 2.0,
        scale: tuple[float, float] | None = None,
    ) -> None:
        self.direction = direction
        self.k = k
        self.scale = scale

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Select and fit. Weights are precisions, as in R's lm(): n stays the number of rows."""
        self._fit(X, y, sample_weight)
        rows = np.shape(np.asarray(y))[0]
        if rows > 1 and np.max(self.support_.sum(axis=-1)) + 1 >= rows:
            notify(
                f"The search went on until it fitted all {rows:,} ratings exactly, so it will "
                "predict new words badly. Raise the penalty k, or use the method 'gp'."
            )
        return self

    def _require_rows(self, sample: Sample, held_out: int = 0) -> None:
        rows, least = len(sample.rows), sample.terms + 2
        if self.direction == "forward" or rows - held_out >= least:
            return
        have = "only 1 sample is given" if rows == 1 else f"there are {rows:,}"
        if rows >= least:
            have = f"holding out a fold leaves {rows - held_out:,} of the {rows:,}"
        raise InputError(
            f"Too few ratings for stepwise regression: on {sample.terms:,} dimensions it needs at "
            f"least {least:,} rated words, and {have}, so the full model that it starts from is "
            "saturated. Use the method 'gp', or StepwiseRegressor(direction='forward')."
        )

    def _solve(self, sample: Sample) -> dict[str, Any]:
        self._check_settings()
        problem = sample.reduced()
        centred = np.einsum("ij,ij->j", problem.x, problem.x)
        norms = np.sqrt(centred + problem.weight * problem.means[: sample.terms] ** 2)
        # R counts rows of weight zero too.
        observations = len(sample.rows) + np.count_nonzero(sample.weights == 0)
        selections = _core.stepwise.select(
            new_run(),
            problem.x,
            problem.y.T,
            problem.leftover,
            norms,
            str(self.direction),
            float(observations),
            float(self.k),
        )
        support = np.zeros((len(selections), sample.terms), dtype=bool)
        for kept, selection in zip(support, selections, strict=True):
            kept[selection.terms] = True
        paths = [[Step(*step) for step in selection.path] for selection in selections]
        return {
            **through_means(np.array([one.coefficients for one in selections]), problem.means),
            "support_": support,
            "aic_": np.array([path[-1].aic for path in paths]),
            "path_": paths,
        }

    def _check_settings(self) -> None:
        not_negative("k", self.k)
        if self.scale is not None and not (
            np.shape(self.scale) == (2,) and self.scale[0] < self.scale[1]
        ):
            raise InputError(f"scale is {self.scale!r}; it must be (lowest, highest).")
