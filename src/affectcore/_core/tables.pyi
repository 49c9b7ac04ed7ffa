from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

_Numbers: TypeAlias = NDArray[np.float32] | NDArray[np.float64] | NDArray[np.int64]

def format_rows(
    columns: list[_Numbers | tuple[NDArray[np.int64], NDArray[np.uint8], NDArray[np.bool_]]],
    rows: int,
    separator: str,
) -> memoryview: ...
