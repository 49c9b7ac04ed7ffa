"""A model's safetensors files, read a tensor or a few rows at a time.

The safetensors library maps its files, and a mapped file that shrinks kills the process.
"""

import json
import math
from pathlib import Path

import numpy as np

from affectcore._runtime.arrays import Float32s, Indices
from affectcore._runtime.errors import InputError

# A bfloat16 is the upper half of a float32.
_TYPES = {"F32": "<f4", "F16": "<f2", "BF16": "<u2", "F64": "<f8"}
_SHARDS = "model.safetensors.index.json"


class Tensor:
    """An array in a file."""

    def __init__(self, path: Path, start: int, kind: str, shape: list[int]) -> None:
        self._path, self._start, self._kind, self.shape = path, start, kind, shape

    def read(self) -> Float32s:
        return self._read([0], self.shape).reshape(self.shape)

    def rows(self, numbers: Indices) -> Float32s:
        """`self.read()[numbers]`, for a table too large to read whole."""
        distinct, places = np.unique(numbers.ravel(), return_inverse=True)
        if distinct[-1] >= self.shape[0]:
            raise InputError(f"{self._path} has no row for token {distinct[-1]:,}.")
        return self._read(distinct.tolist(), self.shape[1:])[places.reshape(numbers.shape)]

    def _read(self, numbers: list[int], shape: list[int]) -> Float32s:
        if self._kind not in _TYPES:
            raise InputError(f"{self._path} has weights of type {self._kind}, not floats.")
        parts = np.empty((len(numbers), math.prod(shape)), _TYPES[self._kind])
        with self._path.open("rb") as file:
            for number, part in zip(numbers, parts, strict=True):
                file.seek(self._start + number * part.nbytes)
                if file.readinto(part.data) < part.nbytes:
                    raise InputError(f"{self._path} is cut short. Delete it and get it again.")
        values = (parts.astype(np.uint32) << 16).view(np.float32) if self._kind == "BF16" else parts
        return values.astype(np.float32, copy=False).reshape(-1, *shape)


def read_tensors(folder: Path) -> dict[str, Tensor]:
    """The tensors of model.safetensors, or of its shards, by name."""
    names = {"model.safetensors"}
    if not (folder / "model.safetensors").exists():
        names = set(json.loads((folder / _SHARDS).read_bytes())["weight_map"].values())
    tensors = {}
    for path in ((folder / name).resolve() for name in names):
        with path.open("rb") as file:
            size = int.from_bytes(file.read(8), "little")
            if not 0 < size < path.stat().st_size:
                raise InputError(f"{path} is not a safetensors file. Delete it and get it again.")
            header = json.loads(file.read(size))
        header.pop("__metadata__", None)
        for name, entry in header.items():
            start = 8 + size + entry["data_offsets"][0]
            tensors[name] = Tensor(path, start, entry["dtype"], entry["shape"])
    return tensors
