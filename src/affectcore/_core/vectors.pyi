from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from affectcore._runtime.arrays import Float32s, Indices, Mask

from . import Run

MAX_DIMENSION: int
MAX_WORD_BYTES: int
MAX_ROW_BYTES: int
USABLE: int
ZERO: int
NOT_FINITE: int
BIAS_MARGIN: int

class Parser:
    def split(self, chunk: memoryview, last: bool, most: int, run: Run) -> int: ...
    def words(self) -> tuple[list[str], list[int]]: ...
    def place(self, record: int, /) -> int: ...
    def read(self, chosen: Indices, matrix: Float32s, run: Run) -> NDArray[np.uint8]: ...

class BinaryParser(Parser):
    def __init__(self, dimension: int, /) -> None: ...

class TextParser(Parser):
    def __init__(self, dimension: int, lines_before: int, /) -> None: ...

class WordSet:
    def add(self, words: list[str], /) -> Mask: ...

class NgramScheme:
    def __init__(
        self, shortest: int, longest: int, buckets: int, cuts_sentence_end: bool, /
    ) -> None: ...
    def buckets_used(self, words: list[bytes], /) -> Mask: ...
    def average(
        self,
        words: list[bytes],
        table: Float32s,
        row_of_bucket: NDArray[np.int32],
        own_rows: bool,
        matrix: Float32s,
        run: Run,
    ) -> None: ...

class Transformer:
    def __init__(
        self,
        width: int,
        inner_width: int,
        heads: int,
        epsilon: float,
        norm: tuple[Float32s, Float32s],
        in_bytes: bool,
    ) -> None: ...
    def add_layer(self, modules: list[tuple[Float32s, Float32s]], /) -> None: ...
    def hidden_states(
        self, embedded: Float32s, position_bias: Float32s | None, first: int
    ) -> Float32s: ...

def decode(words: list[bytes], /) -> tuple[list[str], list[int]]: ...
def dictionary_entries(chunk: bytes, most: int, /) -> tuple[list[bytes], int]: ...
def folded_hashes(words: list[str], fold: Callable[[str], str], /) -> NDArray[np.uint64]: ...
def row_states(matrix: Float32s, /) -> NDArray[np.uint8]: ...
