"""Tables that take seconds to make are kept in the cache folder. Damage costs only that time."""

import hashlib
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

from affectcore._runtime.errors import InputError
from affectcore._runtime.outputs import replacing
from affectcore._runtime.resources import cache_folder

_CHECKSUM_SIZE = 8  # Keeps the content aligned for arrays.
# A table is made afresh when any of these has changed.
_RECIPES = (
    "data/*",
    "dictionary.py",
    "german.py",
    "letters.py",
    "vocabulary.py",
    "wordnet.py",
    "written.py",
)


@cache
def _versions() -> list[object]:
    from importlib.metadata import version

    files = sorted(path for pattern in _RECIPES for path in Path(__file__).parent.glob(pattern))
    return [version("simplemma"), version("wordfreq"), *(zlib.crc32(f.read_bytes()) for f in files)]


def cache_path(folder: str, name: str, *key: object) -> Path:
    """The place for what follows from `key` with these versions of the word lists."""
    digest = hashlib.sha256(ascii([*key, *_versions()]).encode()).hexdigest()
    return cache_folder(folder) / f"{name}-{digest[:24]}"


def _checksum(content: bytes | memoryview) -> bytes:
    return zlib.crc32(content).to_bytes(_CHECKSUM_SIZE)


def recall(path: Path) -> memoryview | None:
    """What `keep` wrote, or None if it is absent or damaged."""
    try:
        data = memoryview(path.read_bytes())
    except OSError:
        return None
    content = data[_CHECKSUM_SIZE:]
    return content if content and data[:_CHECKSUM_SIZE] == _checksum(content) else None


def keep(path: Path, content: bytes) -> None:
    """Write whole or not at all. A cache that cannot be written is done without."""
    with suppress(OSError, InputError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as temporary:
            temporary.write_bytes(_checksum(content) + content)


def cached(name: str, make: Callable[[], bytes]) -> bytes | memoryview:
    """What `make` gives, made only once."""
    path = cache_path("words", name)
    if (kept := recall(path)) is not None:
        return kept
    keep(path, content := make())
    return content
