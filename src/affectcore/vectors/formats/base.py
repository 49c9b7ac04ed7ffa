"""What the reader of a format provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from affectcore import _core
from affectcore._runtime.arrays import Float32s, Indices
from affectcore._runtime.errors import InputError
from affectcore.vectors.streams import Stream
from affectcore.vectors.subwords import Subwords

BLOCK_ROWS = 1 << 16


@dataclass(frozen=True)
class Block:
    """Consecutive rows of a file, valid until the next block is asked for."""

    words: list[str]
    undecodable: list[int]
    """The positions of the words that are not valid UTF-8."""
    read: Callable[[Indices, Float32s], NDArray[np.uint8]]
    """Writes the chosen rows' values into a matrix, and gives their `row_states`."""
    place: Callable[[int], str]
    """Where a row is in the file, such as "line 7"."""


class Format(ABC):
    """One open file of one format."""

    dimension: int
    count: int | None = None
    """The rows that the file's header promises."""
    subwords: Subwords | None = None

    def __init__(self, stream: Stream) -> None:
        self.stream = stream

    @staticmethod
    @abstractmethod
    def recognises(head: bytes) -> bool:
        """Whether a file that begins with these bytes is of this format."""

    @abstractmethod
    def blocks(self, most: int, asked: list[str] | None) -> Generator[Block]:
        """The first `most` rows. Only those that resemble an `asked` word will be read."""


def checked_dimension(dimension: int) -> int:
    if not 0 < dimension <= _core.vectors.MAX_DIMENSION:
        raise InputError(
            f"its vectors have {dimension:,} dimensions; "
            f"the limits are 1 and {_core.vectors.MAX_DIMENSION:,}."
        )
    return dimension
