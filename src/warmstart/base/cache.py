"""Values derived from files, kept as JSON under `.warmstart/cache` and checked by `stat` on every use.

Every key holds the inode and ctime of the config, which no commit or archive can carry. So a cache
that this checkout did not make is never believed. Whatever goes wrong, the value is simply rebuilt.
"""

from __future__ import annotations

import json
import os
import time
import zlib

from warmstart import __version__
from warmstart.base import files
from warmstart.base.errors import UserError
from warmstart.base.messages import PACKAGE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar

    from warmstart.base.repo import Repo

    T = TypeVar("T")

_SECOND = 1_000_000_000
_TICK = 20_000_000


def signature(status: os.stat_result) -> int:
    return hash(files.status_of(status))


def settled(status: files.Status, now: int) -> bool:
    """False while a second edit could still get the same timestamp, and so go unnoticed."""
    _, _, mtime, ctime = status
    margin = _TICK if ctime % _SECOND else 2 * _SECOND
    return not (now - margin < ctime < now + _SECOND or now - margin < mtime < now + _SECOND)


def checkout_key(config_path: str) -> str | None:
    """What all cached values depend on: the config, and the installed code."""
    status = os.stat(config_path)
    if not settled(files.status_of(status), time.time_ns()):
        return None
    return f"{__version__}:{os.stat(PACKAGE).st_mtime_ns}:{signature(status)}"


def stamp(listing: files.Listing) -> str | None:
    """One key for the state of many files; None while any of them has only just changed."""
    if _unsettled(listing):
        return None
    names = zlib.crc32("\0".join(listing).encode(errors="replace"))
    return f"{names}:{hash(tuple(listing.values()))}"


def _unsettled(listing: files.Listing) -> set[str]:
    now = time.time_ns()
    return {
        path for path in files.changed_since(listing, now - 2 * _SECOND) if not settled(listing[path], now)
    }


def view(repo: Repo, name: str, key: str | None, build: Callable[[], T]) -> T:
    """`build()`, remembered while `key` stays the same. It must be JSON; with no key nothing is kept."""
    value: T | None = None if key is None else load(repo, name, key)
    if value is None:
        value = build()
        if key is not None:
            store(repo, name, key, value)
    return value


def records(repo: Repo, name: str, listing: files.Listing, parse: Callable[[str], T]) -> dict[str, T]:
    """`parse(path)` for each listed file, in path order, called again only for files that changed."""
    unsettled = _unsettled(listing)
    # Three columns are much quicker to load and to compare than an entry for each file.
    paths, marks, kept = load(repo, name, "records") or ([], [], [])
    values: dict[str, T] = dict(zip(paths, kept, strict=True))
    before = dict(zip(paths, marks, strict=True))
    now: dict[str, int | None] = dict(zip(listing, map(hash, listing.values()), strict=True))
    if now == before:
        return values
    for path in sorted(path for path, mark in now.items() if before.get(path) != mark):
        try:
            values[path] = parse(path)
        except FileNotFoundError:
            del now[path]  # deleted since it was listed
        else:
            now[path] = None if path in unsettled else now[path]
    if now.keys() != before.keys():
        values = {path: values[path] for path in sorted(now)}
    if now != before:
        sure = {**values, **dict.fromkeys(unsettled & now.keys())} if unsettled else values
        store(repo, name, "records", [list(sure), list(map(now.get, sure)), list(sure.values())])
    return values


def load(repo: Repo, name: str, key: str) -> Any:
    """The value stored under this key, or None."""
    if repo.cache_key is None:
        return None
    expected = _header(repo, name, key)
    try:
        with open(os.path.join(repo.root, ".warmstart", "cache", f"{name}.json"), "rb") as file:
            if file.read(len(expected)) != expected.encode():
                return None
            check, body = file.readline(16), file.read()
        return json.loads(body) if int(check) == zlib.crc32(body) else None
    except (OSError, ValueError):
        return None


def store(repo: Repo, name: str, key: str, value: object) -> None:
    if repo.cache_key is None:
        return
    body = json.dumps(value, separators=(",", ":"), check_circular=False)
    try:
        text = f"{_header(repo, name, key)}{zlib.crc32(body.encode())}\n{body}"
        path = os.path.join(repo.private("cache"), f"{name}.json")
        if os.path.islink(path):
            os.unlink(path)
        files.write_text(path, text, durable=False)
    except (OSError, UserError):
        pass  # a read-only or full disk makes us slower, not wrong


def _header(repo: Repo, name: str, key: str) -> str:
    return json.dumps([repo.cache_key, name, key]) + "\n"
