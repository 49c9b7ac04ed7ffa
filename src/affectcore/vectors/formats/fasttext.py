"""fastText's .bin models, whose word vectors are means of word and n-gram rows."""

import struct
from collections.abc import Generator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from affectcore import _core
from affectcore._runtime.arrays import Float32s, Indices
from affectcore._runtime.errors import InputError
from affectcore._runtime.resources import require_memory
from affectcore.vectors.formats.base import Block, Format, checked_dimension
from affectcore.vectors.streams import Stream
from affectcore.vectors.subwords import Subwords, spellings
from affectcore.words.spelling import FoldedIndex

_MAGIC = b"\xba\x16\x4f\x2f"
_NEWEST_VERSION = 12
_SUPERVISED = 3
_SETTINGS = "<12id3iq"  # With the head of the dictionary.
_READ_BYTES = 4 << 20
_TRUNCATED = "it is a truncated fastText model. Download or copy it again."
_QUANTISED = "it is a quantised fastText model (.ftz). Use the .bin or .vec file instead."


class FastTextModel(Format):
    count: int

    @staticmethod
    def recognises(head: bytes) -> bool:
        if head.startswith(_MAGIC) or len(head) < struct.calcsize(_SETTINGS):
            return head.startswith(_MAGIC)
        # Early models have no signature.
        dimension, *_, loss, model, _, _, _, _, _, entries, words, labels, _ = struct.unpack_from(
            _SETTINGS, head
        )
        return bool(
            dimension > 0 and 1 <= loss <= 4 and 1 <= model <= 3 and entries == words + labels
        )

    def __init__(self, stream: Stream) -> None:
        super().__init__(stream)
        self._position = 0
        signed = stream.head.startswith(_MAGIC)
        version = self._unpack("<2i")[1] if signed else 0
        if version > _NEWEST_VERSION:
            raise InputError(f"it is a fastText model of version {version}, which is too new.")
        settings = self._unpack(_SETTINGS)
        self.dimension = checked_dimension(settings[0])
        model, self._buckets, shortest, longest = settings[7:11]
        entries, self.count = settings[13:15]
        if signed and self._unpack("<q")[0] >= 0:
            raise InputError(_QUANTISED)
        if not 0 <= self.count <= entries:
            raise InputError("it is a damaged fastText model: its word count is impossible.")
        if version == 11 and model == _SUPERVISED:
            longest = 0
        self._scheme = (shortest, longest, self._buckets, not signed)
        self._ngrams = _core.vectors.NgramScheme(*self._scheme)
        self._require_rows(self.count + self._buckets)
        require_memory(100 * entries + 9 * self._buckets, "its dictionary", "Is it damaged?")
        self._words = self._read_dictionary(entries)[: self.count]
        if signed and self._unpack("<?")[0]:
            raise InputError(_QUANTISED)
        rows, columns = self._unpack("<2q")
        if columns != self.dimension or rows != self.count + self._buckets:
            raise InputError("it is a damaged fastText model: its matrix has the wrong shape.")
        self._require_rows(rows)

    def _require_rows(self, rows: int) -> None:
        size = self.stream.size
        if size is not None and size < self._position + 4 * self.dimension * rows:
            raise InputError(_TRUNCATED)

    def _unpack(self, layout: str) -> tuple[int, ...]:
        data = self.stream.read(struct.calcsize(layout))
        if len(data) < struct.calcsize(layout):
            raise InputError(_TRUNCATED)
        self._position += len(data)
        return struct.unpack(layout, data)

    def _read_dictionary(self, entries: int) -> list[bytes]:
        words: list[bytes] = []
        rest = b""
        while len(words) < entries:
            if not (more := self.stream.read(_READ_BYTES)):
                raise InputError(_TRUNCATED)
            rest += more
            found, used = _core.vectors.dictionary_entries(rest, entries - len(words))
            words += found
            rest = rest[used:]
            self._position += used
        self.stream.seek(self._position)
        return words

    def _slabs(self, first: int, count: int) -> Generator[tuple[int, Float32s]]:
        """`count` rows of the input matrix from row `first`, in parts, each with its offset."""
        self.stream.seek(self._position + 4 * self.dimension * first)
        step = max(_READ_BYTES // (4 * self.dimension), 1)
        buffer = np.empty((step, self.dimension), dtype=np.float32)
        for start in range(0, count, step):
            slab = buffer[: count - start]
            if self.stream.read_into(slab.data.cast("B")) < slab.nbytes:
                raise InputError(_TRUNCATED)
            self.stream.measure()
            yield start, slab

    def _read_subwords(self, words: list[bytes] | None) -> Subwords:
        held = np.ones(self._buckets, bool) if words is None else self._ngrams.buckets_used(words)
        rows = np.count_nonzero(held)
        require_memory(4 * self.dimension * int(rows), "its n-gram table", "Use the .vec file.")
        table = np.empty((rows, self.dimension), dtype=np.float32)
        filled = 0
        for start, slab in self._slabs(self.count, self._buckets):
            part = slab if words is None else slab[held[start : start + len(slab)]]
            table[filled : filled + len(part)] = part
            filled += len(part)
        row_of_bucket = np.cumsum(held, dtype=np.int32) - 1
        row_of_bucket[~held] = -1
        return Subwords(self._scheme, table, row_of_bucket)

    def blocks(self, most: int, asked: list[str] | None) -> Generator[Block]:
        spelled = self._words[:most]
        needed = None
        if asked is not None:
            known = FoldedIndex(asked).among(_core.vectors.decode(spelled)[0])
            needed = [spelled[at] for at in known] + spellings(asked)
        subwords = self.subwords = self._read_subwords(needed)

        def read(
            start: int, slab: Float32s, chosen: Indices, matrix: Float32s
        ) -> NDArray[np.uint8]:
            matrix[:] = slab[chosen]
            subwords.average(
                [spelled[at] for at in (start + chosen).tolist()], matrix, own_rows=True
            )
            return _core.vectors.row_states(matrix)

        def place(start: int, at: int) -> str:
            return f"row {start + at + 1}"

        for start, slab in self._slabs(0, len(spelled)):
            words, undecodable = _core.vectors.decode(spelled[start : start + len(slab)])
            yield Block(words, undecodable, partial(read, start, slab), partial(place, start))
