"""Signed graphs: building them, their lowest eigenvectors and the clusters that those give."""

from affectcore.graph.clusters import Partition, partition
from affectcore.graph.eigen import Eigenpairs, lowest_eigenpairs
from affectcore.graph.signed import (
    as_graph,
    neighbour_graph,
    signed_cut,
    signed_laplacian,
    signed_weights,
)

__all__ = [
    "Eigenpairs",
    "Partition",
    "as_graph",
    "lowest_eigenpairs",
    "neighbour_graph",
    "partition",
    "signed_cut",
    "signed_laplacian",
    "signed_weights",
]
