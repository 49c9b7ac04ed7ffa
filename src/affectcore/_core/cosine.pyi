from affectcore._core import Run
from affectcore.arrays import Float32s, Indices

def similarity(a: Float32s, b: Float32s | None, run: Run, /) -> Float32s: ...
def nearest(
    queries: Float32s, corpus: Float32s | None, k: int, run: Run, /
) -> tuple[Indices, Float32s]: ...
