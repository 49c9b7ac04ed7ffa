"""Signed spectral clustering (Sedoc et al. 2017), of graphs and as a way to estimate ratings."""

from affectcore.estimators.spectral.clustering import SignedSpectralClustering
from affectcore.estimators.spectral.regressor import SignedSpectralRegressor

__all__ = ["SignedSpectralClustering", "SignedSpectralRegressor"]
