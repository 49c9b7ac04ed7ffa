"""One pass over a vector file of any format: which rows are kept, and what is said of the rest."""

import sys
from collections import Counter, defaultdict
from collections.abc import Generator
from contextlib import closing
from itertools import compress

import numpy as np

from affectcore import _core
from affectcore._runtime.arrays import Float32s, Indices
from affectcore._runtime.errors import InputError
from affectcore._runtime.progress import Report
from affectcore._runtime.resources import require_memory
from affectcore.vectors.formats.base import Block, Format
from affectcore.vectors.streams import LOAD_LESS
from affectcore.words.spelling import FoldedIndex

_NOTICES = {
    "undecodable": "{} word(s) with invalid UTF-8 have their bad bytes spelled \\xNN: {}",
    "duplicate": "{} duplicate word(s) were left out, keeping each one's first vector: {}",
    "not finite": "{} non-finite vector(s), with NaN or infinity, were left out: {}",
    "zero": "{} word(s) have a zero vector, and count as having none: {}",
    "extra": "{} row(s) beyond its header's count were read too: {}",
}
_EXAMPLES = 3
_WORD_BYTES = 100  # What a word costs beside its vector.


class Rows:
    """Words and a matrix that grows in place."""

    def __init__(self, dimension: int) -> None:
        self.words: list[str] = []
        self._matrix = np.empty((0, dimension), dtype=np.float32)

    def reserve(self, rows: int) -> None:
        held, dimension = self._matrix.shape
        if rows <= held:
            return
        require_memory(
            (rows - held) * (4 * dimension + _WORD_BYTES),
            f"holding {rows:,} vectors of {dimension:,} dimensions",
            LOAD_LESS,
        )
        if self.words:
            self._matrix.resize((rows, dimension), refcheck=False)
        else:
            self._matrix = np.empty((rows, dimension), dtype=np.float32)

    def space(self, count: int) -> Float32s:
        """Where the next rows go; valid until the next call."""
        stop = len(self.words) + count
        if stop > len(self._matrix):
            self.reserve(stop + len(self.words) // 16)
        return self._matrix[len(self.words) : stop]

    def filled(self) -> tuple[list[str], Float32s]:
        return self.words, self._matrix[: len(self.words)]


class Reading:
    """Keeps the rows that are asked for, finite and not repeated."""

    def __init__(
        self, file: Format, asked: list[str] | None, limit: int | None, language: str | None
    ) -> None:
        self._file, self._asked = file, asked
        self._wanted = None if asked is None else FoldedIndex(asked)
        self._limit = sys.maxsize if limit is None else min(limit, sys.maxsize)
        self._prefix = None if language is None else f"/c/{language}/"
        self._seen = _core.vectors.WordSet()
        self._rows_passed = self._rows_offered = 0
        self._has_prefixes = False
        self._counts: Counter[str] = Counter()
        self._examples: dict[str, list[str]] = defaultdict(list)

    def parts(self, size: int | None, report: Report) -> Generator[tuple[list[str], Float32s]]:
        """The kept rows, in parts of about `size`; or all of them in exactly one."""
        rows = Rows(self._file.dimension)
        most = sys.maxsize if self._prefix else self._limit
        with closing(self._file.blocks(most, self._asked)) as blocks:
            for block in blocks:
                if not rows.words and self._wanted is None and not self._prefix:
                    rows.reserve(min(self._expected_rows(block), (size or most) + len(block.words)))
                self._keep(block, rows)
                report(self._file.stream.share_read)
                if size and len(rows.words) >= size:
                    yield rows.filled()
                    rows = Rows(self._file.dimension)
                if self._rows_offered >= self._limit:
                    break
        if self._limit and not self._rows_offered:
            prefixed = f" whose key begins with {self._prefix}" if self._prefix else ""
            raise InputError(f"it holds no vector{prefixed}.")
        if rows.words or size is None:
            yield rows.filled()

    def _expected_rows(self, first: Block) -> int:
        file = self._file
        if file.count is None:
            share = file.stream.share_read
            return int(1.02 * len(first.words) / share) if share else 0
        # A header is believed only as far as the file could hold its rows.
        room = sys.maxsize if file.stream.size is None else file.stream.size // (2 * file.dimension)
        return min(file.count + 1, room)

    def _choose(self, block: Block) -> tuple[list[str], Indices]:
        words, chosen = block.words, np.arange(len(block.words))
        if self._prefix:
            chosen = np.flatnonzero([word.startswith(self._prefix) for word in words])
            chosen = chosen[: self._limit - self._rows_offered]
            words = [words[at].removeprefix(self._prefix) for at in chosen.tolist()]
        elif words and not self._rows_passed:
            self._has_prefixes = all(word.startswith("/c/") for word in words)
        self._rows_offered += len(words)
        if self._wanted is None:
            return words, chosen
        wanted = self._wanted.among(words)
        return [words[at] for at in wanted.tolist()], chosen[wanted]

    def _keep(self, block: Block, rows: Rows) -> None:
        words, chosen = self._choose(block)
        if not (fresh := self._seen.add(words)).all():
            self._note("duplicate", block, chosen[~fresh])
            words, chosen = list(compress(words, fresh.tolist())), chosen[fresh]
        matrix = rows.space(len(words))
        states = block.read(chosen, matrix)
        if not (finite := states != _core.vectors.NOT_FINITE).all():
            self._note("not finite", block, chosen[~finite])
            words = list(compress(words, finite.tolist()))
            matrix[: len(words)] = matrix[finite]
        rows.words += words

        self._note("zero", block, chosen[states == _core.vectors.ZERO])
        if block.undecodable:
            self._note("undecodable", block, np.intersect1d(chosen, block.undecodable))
        if self._file.count is not None:
            beyond = max(self._file.count - self._rows_passed, 0)
            # GloVe adds this row without counting it.
            if beyond < len(block.words) and block.words[beyond:] != ["<unk>"]:
                self._note("extra", block, chosen[chosen >= beyond])
        self._rows_passed += len(block.words)

    def _note(self, kind: str, block: Block, positions: Indices) -> None:
        self._counts[kind] += len(positions)
        shown = self._examples[kind]
        for at in positions[: _EXAMPLES - len(shown)].tolist():
            shown.append(f"'{block.words[at][:60]}' on {block.place(at)}")

    def notices(self, name: str) -> list[str]:
        """What the user should know of the rows read so far."""
        said = []
        for kind, count in (+self._counts).items():
            shown = ", ".join(self._examples[kind] + ["..."] * (count > _EXAMPLES))
            said.append(f"In {name}, {_NOTICES[kind].format(f'{count:,}', shown)}.")
        if self._has_prefixes:
            said.append(
                f"The keys of {name} have a ConceptNet prefix, such as /c/en/, so plain words will "
                "not match. Choose a language with language='en', or by adding #language=en to "
                "the path."
            )
        return said
