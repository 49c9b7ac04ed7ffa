"""A thousand clusters of Warriner's words on GloVe against scikit-learn, and one whole `sncut` fit.

scikit-learn takes several minutes here.
"""

import warnings
from collections.abc import Iterator
from functools import cache

from scipy import sparse
from sklearn.cluster import SpectralClustering

import affectcore as ac
from affectcore.graph import neighbour_graph, signed_cut
from affectcore.vectors import as_source
from bench.harness import GLOVE, WARRINER, Budget, Ratio, process_cost, scratch, seconds

CLUSTERS = 1000
_CLUSTER_SAVED_GRAPH = f"""
import sys, affectcore, scipy.sparse
affectcore.SignedSpectralClustering({CLUSTERS}).fit(scipy.sparse.load_npz(sys.argv[1]))
"""


@cache
def rated_vectors() -> ac.Vectors:
    words = ac.read_ratings(WARRINER).index
    embedding = as_source(GLOVE).embed(words.tolist())
    return ac.Vectors(words[embedding.found].tolist(), embedding.matrix[embedding.found])


def peers(count: int) -> Iterator[SpectralClustering]:
    """scikit-learn at its fastest: a tolerance like ours, and labels by QR.

    On a quarter of the words, ARPACK or the default tolerance took two to four times as long.
    """
    for solver in ("lobpcg", "amg"):
        yield SpectralClustering(
            count,
            affinity="precomputed",
            eigen_solver=solver,
            eigen_tol=0.01,
            assign_labels="cluster_qr",
            random_state=0,
        )


def compare() -> Iterator[Ratio | Budget]:
    # Unsigned, as scikit-learn takes no negative weight.
    graph = neighbour_graph(rated_vectors().matrix)
    work = f"{CLUSTERS:,} clusters of {graph.shape[0]:,} words"
    ours = ac.SignedSpectralClustering(CLUSTERS)
    our_time = seconds(lambda: ours.fit(graph))
    for peer in peers(CLUSTERS):
        with warnings.catch_warnings(action="ignore"):
            their_time = seconds(lambda peer=peer: peer.fit(graph), repeat=1)
        name = f"scikit-learn ({peer.eigen_solver})"
        yield Ratio(work, our_time, name, their_time, target=20)
        yield Budget(
            f"our cut, against that of {name}", ours.cut_, signed_cut(graph, peer.labels_), ""
        )

    sparse.save_npz(path := scratch("warriner-graph.npz"), graph)
    yield Budget(f"{work}, peak", process_cost("-c", _CLUSTER_SAVED_GRAPH, path)[1] / 1e9, 1, "GB")

    valence = ac.read_ratings(WARRINER)["valence"]
    with warnings.catch_warnings(action="ignore", category=ac.Notice):
        elapsed = seconds(lambda: ac.fit(valence, rated_vectors(), method="sncut"), repeat=1)
    yield Budget("sncut for one norm: 10 folds and the final fit, each tuned", elapsed, 120, "s")
