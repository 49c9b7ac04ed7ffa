"""The methods by name. To add one, write its estimator and give it a line here."""

from dataclasses import dataclass, field
from importlib import import_module
from typing import TYPE_CHECKING, Any

from affectcore._runtime.errors import InputError

if TYPE_CHECKING:
    from affectcore.estimators.base import Regressor


@dataclass(frozen=True)
class Method:
    estimator: str  # Its module in `estimators` and its class, imported when it is used.
    predictor: str  # Its function in `prediction`.
    description: str
    settings: dict[str, Any] = field(default_factory=dict)
    source: str = ""  # As the report cites it.


METHODS = {
    "gp": Method(
        "gp.regressor.GPRegressor",
        "process",
        "two-stage Gaussian-process regression",
        source="Rasmussen & Williams, 2006",
    ),
    "stepwise": Method(
        "stepwise.StepwiseRegressor",
        "linear",
        "stepwise linear regression by AIC",
        source="Hollis et al., 2017",
    ),
    "sncut": Method(
        "spectral.regressor.SignedSpectralRegressor",
        "signed_clusters",
        "signed spectral clustering",
        source="after Sedoc et al., 2017",
    ),
    "ncut": Method(
        "spectral.regressor.SignedSpectralRegressor",
        "signed_clusters",
        "spectral clustering by normalised cuts",
        {"beta_plus": 0, "beta_minus": 0},
    ),
    "kmeans": Method(
        "kmeans.KMeansRegressor", "centroids", "the mean rating of the word's k-means cluster"
    ),
    "knn": Method(
        "knn.KNNRegressor", "neighbours", "the mean rating of the ten nearest rated words"
    ),
    "ols": Method("ols.OLSRegressor", "linear", "ordinary least-squares regression"),
    "ridge": Method("ridge.RidgeRegressor", "linear", "ridge regression"),
    "mean": Method("mean.MeanRegressor", "linear", "the mean of the ratings"),
}
LINEAR = [name for name, method in METHODS.items() if method.predictor == "linear"]


def new_estimator(method: "str | Regressor") -> "Regressor":
    """An unfitted estimator, from a method's name or as a copy of another."""
    from sklearn.base import clone

    from affectcore.estimators.base import Regressor

    estimator: Regressor
    if isinstance(method, Regressor):
        estimator = clone(method)
    elif isinstance(method, str) and method in METHODS:
        module, name = METHODS[method].estimator.rsplit(".", 1)
        kind = getattr(import_module(f"affectcore.estimators.{module}"), name)
        estimator = kind(**METHODS[method].settings)
    else:
        raise InputError(f"There is no method {method!r}. Choose from {', '.join(METHODS)}.")
    return estimator
