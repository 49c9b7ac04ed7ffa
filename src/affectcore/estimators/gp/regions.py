"""Too many ratings for one process are shared among several, each over a region of the space."""

import numpy as np

from affectcore._runtime.arrays import Float32s, Indices
from affectcore.numerics.similarity import cosine_similarity, nearest

# Each region takes in this many times its own share of the words, so that its edge is well served.
_OVERLAP = 2
_WORDS_PER_CENTRE = 300


def split_regions(units: Float32s, size: int, seed: int) -> tuple[Float32s, list[Indices]]:
    """Each region's centre, and the `size` rows that are nearest to being its own."""
    from sklearn.cluster import KMeans

    count = -(-_OVERLAP * len(units) // size)
    sample = units[np.random.default_rng(seed).permutation(len(units))[: count * _WORDS_PER_CENTRE]]
    centres: Float32s = KMeans(count, max_iter=20, random_state=0).fit(sample).cluster_centers_
    best = np.nan_to_num(nearest(units, centres, k=1)[1][:, 0])
    regions = []
    for centre in centres:
        similarity = cosine_similarity(units, centre)[:, 0]
        # A region's own rows all fall short by nothing; the small term orders them.
        shortfall = best - similarity * np.float32(1.001)
        regions.append(np.sort(np.argpartition(shortfall, size)[:size]))
    return centres, regions


def region_of(units: Float32s, centres: Float32s) -> Indices:
    if len(centres) == 1:
        return np.zeros(len(units), dtype=np.int64)
    return np.maximum(nearest(units, centres, k=1)[0][:, 0], 0)
