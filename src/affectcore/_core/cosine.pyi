import numpy as np
from numpy.typing import NDArray

from affectcore._core import Run
from affectcore._runtime.arrays import Float32s, Indices

def similarity(a: Float32s, b: Float32s | None, run: Run, /) -> Float32s: ...
def directions(vectors: Float32s, centre: Float32s, run: Run, /) -> Float32s: ...
def nearest(
    queries: Float32s, corpus: Float32s | None, k: int, run: Run, /
) -> tuple[Indices, Float32s]: ...
def store_cosines(vectors: Float32s, run: Run, /) -> NDArray[np.int16]: ...
def kernel_product(
    views: list[tuple[NDArray[np.int16], float]],
    coordinates: Float32s,
    weights: Float32s,
    roles: NDArray[np.uint8],
    run: Run,
    /,
) -> Float32s: ...
def predict(
    queries: Float32s,
    offsets: Float32s,
    points: Float32s,
    gamma: float,
    first_weights: Float32s,
    coordinates: Float32s,
    second_weights: Float32s,
    members: Float32s,
    mass_power: float,
    run: Run,
    /,
) -> tuple[Float32s, Float32s]: ...
