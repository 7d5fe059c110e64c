"""A lock that waits, works on every system, and is freed when its holder dies."""

from __future__ import annotations

from warmstart.base.errors import UserError
from warmstart.base.messages import say

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sqlite3 import Connection

WAIT_SECONDS = 120

_held: set[str] = set()


class Lock:
    """An exclusive transaction on an empty SQLite file. A process may take one that it already holds."""

    def __init__(self, path: str, wait: float = WAIT_SECONDS) -> None:
        self._path = path
        self._wait = wait
        self._connection: Connection | None = None

    def __enter__(self) -> None:
        if self._path in _held:
            return
        import sqlite3

        try:
            self._connection = self._acquire()
        except sqlite3.Error as error:
            raise UserError(say("base.lock_failed", path=self._path, cause=error)) from error
        _held.add(self._path)

    def __exit__(self, *_: object) -> None:
        if self._connection is not None:
            _held.discard(self._path)
            self._connection.close()
            self._connection = None

    def _acquire(self) -> Connection:
        import sqlite3
        import time

        deadline = time.monotonic() + self._wait
        # SQLite backs off to 100 ms between tries, which would let newcomers starve a long waiter.
        connection = sqlite3.connect(self._path, timeout=0.02, isolation_level=None)
        while True:
            try:
                connection.execute("PRAGMA journal_mode=OFF")  # nothing is written, even on a full disk
                connection.execute("BEGIN IMMEDIATE")
                return connection
            except sqlite3.Error as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    connection.close()
                    raise
