from typing import Literal

from affectcore._core import Run
from affectcore._runtime.arrays import Float32s, Floats, Indices

class Selection:
    @property
    def terms(self) -> list[int]: ...
    @property
    def coefficients(self) -> list[float]: ...
    @property
    def path(self) -> list[tuple[Literal["start", "drop", "add"], int | None, float]]: ...

def cross_products(
    run: Run,
    blas: object,
    x: Float32s | Floats,
    y: Floats,
    weights: Floats,
    shift: Floats,
    chosen: Indices,
    /,
) -> Floats: ...
def householder_triangle(
    run: Run,
    blas: object,
    x: Float32s | Floats,
    y: Floats,
    weights: Floats,
    shift: Floats,
    chosen: Indices,
    /,
) -> Floats: ...
def select(
    run: Run,
    x: Floats,
    targets: Floats,
    leftovers: Floats,
    norms: Floats,
    direction: str,
    observations: float,
    penalty: float,
    /,
) -> list[Selection]: ...
def estimate(
    run: Run, x: Float32s | Floats, coefficients: Floats, intercepts: Floats, /
) -> Floats: ...
