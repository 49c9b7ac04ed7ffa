"""Chooses the points whose ratings would teach a Gaussian process the most. Needs no ratings."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import linalg

from affectcore._runtime.arrays import Float32s, Floats, Indices, Mask
from affectcore._runtime.progress import tracked
from affectcore._runtime.threads import serial_blas
from affectcore.estimators.gp.points import Points
from affectcore.numerics.tall_products import in_bands

_LANDMARKS, _RANK = 1500, 500
_SHORTLIST = 1000
_GAMMA, _NOISE = 2.0, 0.3


@serial_blas()
def _features(points: Points, seed: int) -> Float32s:
    """Rows whose dot products approximate the kernel, along its leading eigenvectors."""
    landmarks = points[np.random.default_rng(seed).permutation(len(points))[:_LANDMARKS]]
    weighted = landmarks.weighted(np.full(len(points.widths), _GAMMA / len(points.widths)))
    among = np.exp(landmarks.units @ weighted.T - _GAMMA)
    values, vectors = linalg.eigh(among, driver="evd")
    kept = np.flatnonzero(values > 1e-4 * values[-1])[-_RANK:]
    projection = vectors[:, kept] / np.sqrt(values[kept])
    features = np.empty((len(points), len(kept)), np.float32)

    def fill(band: slice) -> None:
        np.matmul(np.exp(points.units[band] @ weighted.T - _GAMMA), projection, out=features[band])

    in_bands(len(points), fill)
    return features


class _Update(NamedTuple):
    """What one rating takes off the covariance, `step` times itself, and its other terms."""

    step: Float32s
    image: Float32s  # covariance @ population @ step
    size: float  # step @ population @ step


@dataclass(eq=False)
class _Candidates:
    """Rating one would remove `explained / variance` of the variance over all points."""

    features: Float32s
    explained: Floats
    variance: Floats

    def apply(self, updates: list[_Update]) -> None:
        steps, images, sizes = map(np.array, zip(*updates, strict=True))
        along, across = self.features @ steps.T, self.features @ images.T
        self.explained += np.sum(along * (along * sizes - 2 * across), axis=1)
        self.variance -= np.sum(along**2, axis=1)


def _choices(
    everyone: _Candidates, covariance: Floats, population: Floats
) -> Iterator[tuple[int, float]]:
    """The best point each time, and the variance that it removes.

    Gains seldom rise, so only a shortlist is kept up to date while it is ahead of the rest.
    """
    while True:
        gains = everyone.explained / everyone.variance
        rows = np.argsort(-gains, kind="stable")[:_SHORTLIST]
        listed = _Candidates(
            everyone.features[rows], everyone.explained[rows], everyone.variance[rows]
        )
        updates: list[_Update] = []
        while True:
            best = int(np.argmax(listed.explained / listed.variance))
            gain = listed.explained[best] / listed.variance[best]
            if updates and gain < gains[rows[-1]]:
                break
            yield int(rows[best]), gain
            listed.explained[best] = everyone.explained[rows[best]] = -np.inf
            step = covariance @ listed.features[best] / np.sqrt(listed.variance[best])
            pull = population @ step
            image = covariance @ pull
            updates.append(_Update(step.astype(np.float32), image.astype(np.float32), step @ pull))
            listed.apply(updates[-1:])
            covariance -= np.outer(step, step)
        everyone.apply(updates)


def most_informative(points: Points, rated: Mask, count: int, seed: int) -> tuple[Indices, Floats]:
    """Greedily, the unrated points that most reduce the variance over all points.

    Also gives the share of the starting variance that each removes.
    """
    features = _features(points, seed)
    # What the features leave out of a point's variance acts as noise.
    left_out = np.maximum(1 - np.einsum("ij,ij->i", features, features), 0)
    noise = _NOISE + left_out
    known = features[rated] / np.sqrt(noise[rated, None])
    covariance = np.linalg.inv((known.T @ known).astype(float) + np.eye(features.shape[1]))
    population = (features.T @ features).astype(float)
    total = np.vdot(covariance, population) + left_out.sum()

    unrated = np.flatnonzero(~rated)
    features = features[unrated]
    spread = features @ covariance.astype(np.float32)
    variance = np.einsum("ij,ij->i", spread, features).astype(float) + noise[unrated]
    explained = np.einsum("ij,ij->i", spread @ population.astype(np.float32), spread).astype(float)
    choices = _choices(_Candidates(features, explained, variance), covariance, population)
    chosen, gains = zip(
        *(next(choices) for _ in tracked(range(count), "Choosing words")), strict=True
    )
    return unrated[list(chosen)], np.array(gains) / total
