"""Chooses the points whose ratings would teach a Gaussian process the most. Needs no ratings."""

import numpy as np
from scipy import linalg

from affectcore.arrays import Float32s, Floats, Indices, Mask
from affectcore.estimators.gp.points import Points
from affectcore.progress import tracked

_LANDMARKS, _RANK = 1500, 500
_GAMMA, _NOISE = 2.0, 0.3


def _features(points: Points, seed: int) -> Float32s:
    """Rows whose dot products approximate the kernel, along its leading eigenvectors."""
    landmarks = points[np.random.default_rng(seed).permutation(len(points))[:_LANDMARKS]]
    weighted = landmarks.weighted(np.full(len(points.widths), _GAMMA / len(points.widths)))
    among = np.exp(landmarks.units @ weighted.T - _GAMMA)
    values, vectors = linalg.eigh(among, driver="evd")
    kept = np.flatnonzero(values > 1e-4 * values[-1])[-_RANK:]
    projection = vectors[:, kept] / np.sqrt(values[kept])
    blocks = np.array_split(points.units, -(-len(points) // 8192))
    return np.vstack([np.exp(block @ weighted.T - _GAMMA) @ projection for block in blocks])


def most_informative(points: Points, rated: Mask, count: int, seed: int) -> tuple[Indices, Floats]:
    """Greedily, the unrated points that most reduce the variance over all points.

    Also gives the share of the starting variance that each removes.
    """
    features = _features(points, seed)
    # What the features leave out of a point's variance acts as noise.
    left_out = np.maximum(1 - np.sum(features**2, axis=1), 0)
    noise = _NOISE + left_out
    known = features[rated] / np.sqrt(noise[rated, None])
    covariance = linalg.inv((known.T @ known).astype(float) + np.eye(features.shape[1]))
    population = (features.T @ features).astype(float)
    total = np.vdot(covariance, population) + left_out.sum()
    spread = features @ covariance.astype(np.float32)
    variance = np.sum(spread * features, axis=1, dtype=float) + noise
    reach = np.sum(spread @ population.astype(np.float32) * spread, axis=1, dtype=float)

    taken, chosen, gains = rated.copy(), [], []
    for _ in tracked(range(count), "Choosing words"):
        best = int(np.argmax(np.where(taken, -np.inf, reach / variance)))
        taken[best] = True
        chosen.append(best)
        gains.append(reach[best] / variance[best] / total)
        step = covariance @ features[best] / np.sqrt(variance[best])
        pull = population @ step
        along, across = (features @ v.astype(np.float32) for v in (step, covariance @ pull))
        reach += along * (along * (step @ pull) - 2 * across)
        variance -= along**2
        covariance -= np.outer(step, step)
    return np.array(chosen, dtype=np.int64), np.array(gains)
