"""Encoded words on disk: one SQLite file per encoder, which processes can share."""

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from affectcore._runtime.errors import notify
from affectcore._runtime.resources import cache_folder

_WORDS_PER_QUERY = 900
# Far longer than another run needs to save its words.
_WAIT_SECONDS = 1.0


def _checksum(word: str, vector: bytes) -> int:
    # A zeroed sector must not hold a valid checksum, as an empty word and vector would.
    return zlib.crc32(vector, zlib.crc32(word.encode(), 1))


class WordCache:
    """A cache that is damaged, locked or cannot be written costs time, never the result."""

    def __init__(self, key: str) -> None:
        self._path = cache_folder("encoders") / f"{key}.sqlite"
        self._wait = _WAIT_SECONDS
        self._writable = True

    def get(self, words: list[str]) -> dict[str, bytes]:
        """The float32 bytes of those words that are held."""
        held: dict[str, bytes] = {}
        # If this fails, saving will fail in the same way, and say so.
        with suppress(OSError, sqlite3.Error), self._open() as database:
            for start in range(0, len(words), _WORDS_PER_QUERY):
                part = words[start : start + _WORDS_PER_QUERY]
                rows = database.execute(
                    "SELECT word, checksum, vector FROM words "
                    f"WHERE word IN ({','.join('?' * len(part))}) AND typeof(vector) = 'blob'",
                    part,
                )
                held |= {word: row for word, check, row in rows if check == _checksum(word, row)}
        return held

    def put(self, vectors: dict[str, bytes]) -> None:
        if not vectors or not self._writable:
            return
        rows = ((word, _checksum(word, vector), vector) for word, vector in vectors.items())
        try:
            with self._open() as database:
                database.executemany("INSERT OR REPLACE INTO words VALUES (?, ?, ?)", rows)
        except (OSError, sqlite3.OperationalError) as error:
            if not _is_locked(error):
                self._writable = False
                notify(
                    f"Encoded words cannot be kept for next time in {self._path.parent} ({error}). "
                    "Set AFFECTCORE_CACHE to a folder that can be written."
                )
        except sqlite3.DatabaseError:
            pass  # The damaged file is gone, and the next words start a new one.

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with closing(sqlite3.connect(self._path, timeout=self._wait)) as database, database:
                database.execute("PRAGMA page_size = 32768")
                # What a power cut leaves half written fails its checksum.
                database.execute("PRAGMA synchronous = OFF")
                database.execute(
                    "CREATE TABLE IF NOT EXISTS words "
                    "(word TEXT PRIMARY KEY, checksum INTEGER, vector BLOB)"
                )
                yield database
        except sqlite3.OperationalError as error:
            if _is_locked(error):
                self._wait = _WAIT_SECONDS / 20
            raise
        except sqlite3.DatabaseError:
            self._path.unlink(missing_ok=True)
            raise


def _is_locked(error: Exception) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY")
