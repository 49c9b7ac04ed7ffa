"""Signed spectral clustering (Sedoc et al. 2017), of graphs and as a way to estimate ratings."""
