"""Encoded words on disk: one SQLite file per model revision, which processes can share."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from affectcore._runtime.errors import notify
from affectcore._runtime.resources import cache_folder

_WORDS_PER_QUERY = 900
_WAIT_SECONDS = 30


class WordCache:
    """A cache that cannot be used costs time, never the result."""

    def __init__(self, revision: str) -> None:
        self._path = cache_folder("encoders") / f"{revision}.sqlite"
        self._complained = False

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self._path, timeout=_WAIT_SECONDS)) as database, database:
            database.execute("PRAGMA page_size = 32768")
            database.execute(
                "CREATE TABLE IF NOT EXISTS words (word TEXT PRIMARY KEY, vector BLOB)"
            )
            yield database

    def get(self, words: list[str]) -> dict[str, bytes]:
        """The float32 bytes of those words that are held."""
        held: dict[str, bytes] = {}
        try:
            with self._open() as database:
                for start in range(0, len(words), _WORDS_PER_QUERY):
                    part = words[start : start + _WORDS_PER_QUERY]
                    marks = ",".join("?" * len(part))
                    held.update(
                        database.execute(f"SELECT * FROM words WHERE word IN ({marks})", part)
                    )
        except (OSError, sqlite3.OperationalError):
            pass  # Saving will fail in the same way, and say so.
        except sqlite3.DatabaseError:
            with suppress(OSError):
                self._path.unlink()
            return {}
        return held

    def put(self, vectors: dict[str, bytes]) -> None:
        if not vectors or self._complained:
            return
        try:
            with self._open() as database:
                database.executemany("INSERT OR IGNORE INTO words VALUES (?, ?)", vectors.items())
        except (OSError, sqlite3.Error) as error:
            self._complained = True
            notify(
                f"Encoded words cannot be kept for next time in {self._path.parent} ({error}). "
                "Set AFFECTCORE_CACHE to a folder that can be written."
            )
