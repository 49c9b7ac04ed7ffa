"""Twins are words with the very same vector, which no method can tell apart."""

from functools import cache

import numpy as np

from affectcore._runtime.arrays import Float32s, Indices
from affectcore.features.base import Block

_SIZE = 6
# Allows for rounding, which differs with a word's place in its batch.
_TOLERANCE = 2e-5


@cache
def _directions(dimension: int) -> Float32s:
    # Unlike Generator's, RandomState's numbers are the same in every release of NumPy.
    return np.random.RandomState(dimension).normal(size=(dimension, _SIZE)).astype(np.float32)


def signatures(blocks: list[Block]) -> Float32s:
    """A few fixed projections of each word's vectors, short enough for a model to keep."""
    parts = [block.values @ _directions(block.values.shape[1]) for block in blocks]
    total: Float32s = np.sum(parts, axis=0)
    return total


def find_twins(known: Float32s, asked: Float32s) -> Indices:
    """For each asked signature, the row of a known one that equals it, or -1."""
    order = np.argsort(known[:, 0], kind="stable")
    ordered = np.vstack([known[order], np.full((1, _SIZE), np.inf, np.float32)])
    slack = _TOLERANCE * np.sqrt(np.einsum("ij,ij->i", asked, asked))
    rows, pending = np.full(len(asked), -1), np.flatnonzero(slack > 0)
    places = np.searchsorted(ordered[:, 0], (asked[:, 0] - slack)[pending])
    while len(pending):
        near = ordered[places, 0] <= asked[pending, 0] + slack[pending]
        pending, places = pending[near], places[near]
        same = np.abs(ordered[places] - asked[pending]).max(axis=1) <= slack[pending]
        rows[pending[same]] = order[places[same]]
        pending, places = pending[~same], places[~same] + 1
    return rows
