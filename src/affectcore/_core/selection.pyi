import numpy as np
from numpy.typing import ArrayLike, NDArray

from affectcore._core import Run

class Candidates:
    def __init__(
        self, values: ArrayLike, costs: ArrayLike, families: ArrayLike, forced: ArrayLike, /
    ) -> None: ...

def pack_sets(
    run: Run,
    words: Candidates,
    starts: ArrayLike,
    tolerances: ArrayLike,
    matched: int,
    seed: int,
    wanted: int,
    patience: float,
    /,
) -> NDArray[np.int32]: ...
def match_sets(
    run: Run,
    words: Candidates,
    starts: ArrayLike,
    tolerances: ArrayLike,
    matched: int,
    seed: int,
    sets: ArrayLike,
    mean_gap: float,
    sd_gap: float,
    /,
) -> NDArray[np.int32]: ...
def spread_evenly(
    run: Run, words: Candidates, targets: ArrayLike, seed: int, /
) -> NDArray[np.int32]: ...
def split_lists(
    run: Run,
    values: ArrayLike,
    levels: ArrayLike,
    level_count: int,
    lists: int,
    gap: float,
    seed: int,
    /,
) -> NDArray[np.int32]: ...
