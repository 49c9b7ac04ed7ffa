from collections.abc import Callable
from enum import Enum
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from affectcore._core import Run
from affectcore._runtime.arrays import Floats, Indices, Mask

MOST_FOLDED_BYTES: int

class Kind(Enum):
    other = 0
    stop = 1
    space = 2
    letter = 3
    mark = 4
    apostrophe = 5
    hyphen = 6
    symbol = 7
    invisible = 8

class ArrowLayout(Enum):
    string = 0
    large_string = 1
    string_view = 2

class Alphabet:
    def __init__(
        self, describe: Callable[[int], tuple[Kind, str, int, bool]], entities: dict[str, str], /
    ) -> None: ...
    def without_html(self, text: str, /) -> str: ...

class Batch:
    @overload
    def __init__(self, strings: tuple[object, ...], other: Callable[[object], str], /) -> None: ...
    @overload
    def __init__(self, layout: ArrowLayout, arrays: list[Any], /) -> None: ...
    def __len__(self) -> int: ...

class Scorer:
    def __init__(
        self,
        alphabet: Alphabet,
        entries: Batch,
        values: Floats,
        counted: Mask,
        forms: Batch,
        lemmas: Batch,
        blanks: Batch,
        negators: Batch,
        closers: Batch,
        reach: int,
        clean_tweets: bool,
        run: Run,
    ) -> None: ...
    def unreadable(self) -> list[int]: ...
    def shadowed(self) -> list[int]: ...
    def score(self, texts: Batch, run: Run, /) -> tuple[Floats, Indices, Indices]: ...
    def score_one(self, text: str, /) -> tuple[list[float], int, int]: ...
    def matches(
        self, texts: Batch, with_places: bool, run: Run, /
    ) -> tuple[NDArray[np.int32], Indices, Indices, Indices]: ...
    def new_words(self, texts: Batch, run: Run, /) -> list[str]: ...
