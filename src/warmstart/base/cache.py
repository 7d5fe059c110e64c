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
    from collections.abc import Callable, Iterable, Sequence
    from typing import Any, TypeVar

    from warmstart.base.repo import Repo

    T = TypeVar("T")

MANY = 200  # files, from which it pays to read on several cores
_SMALL_BYTES = 20_000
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


def stamp(listing: files.Listing, last_change: int | None = None) -> str | None:
    """One key for the state of many files; None while any of them has only just changed."""
    if (last_change is None or last_change > time.time_ns() - 2 * _SECOND) and _unsettled(listing):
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
            store(repo, name, key, value, may_lapse=True)
    return value


def records(repo: Repo, name: str, listing: files.Listing, parse: Callable[[str], T]) -> dict[str, T]:
    """`parse(path)` for each listed file, in path order, called again only for files that changed."""
    return refreshed(repo, name, listing, lambda stale: parse_all(repo, stale, parse))


def refreshed(
    repo: Repo,
    name: str,
    listing: files.Listing,
    make: Callable[[files.Listing], dict[str, T]],
    slack: int = 0,
) -> dict[str, T]:
    """A value for each listed file, in path order. `make` gives those of the changed files that still exist.

    Up to `slack` edited files are not worth saving all the others for, and are made again next time.
    """
    # Three columns are much quicker to load and to compare than an entry for each file.
    paths, marks, kept = load(repo, name, "records") or ([], [], [])
    values: dict[str, T] = dict(zip(paths, kept, strict=True))
    before = dict(zip(paths, marks, strict=True))
    now: dict[str, int | None] = dict(zip(listing, map(hash, listing.values()), strict=True))
    stale = {path: listing[path] for path, mark in now.items() if before.get(path) != mark}
    if not stale and len(now) == len(before):
        return values
    unsettled = _unsettled(stale)
    parsed = make(stale)
    values.update(parsed)
    for path in stale:
        if path not in parsed:
            del now[path]
        elif path in unsettled:
            now[path] = None
    if not len(values) == len(now) == len(before):
        values = {path: values[path] for path in sorted(now)}
    elif len(stale) <= slack or now == before:
        return values
    sure = {**values, **dict.fromkeys(unsettled & now.keys())} if unsettled else values
    columns = [list(sure), list(map(now.get, sure)), list(sure.values())]
    store(repo, name, "records", columns, may_lapse=len(sure) < MANY)
    return values


def parse_all(repo: Repo, listing: files.Listing, parse: Callable[[str], T]) -> dict[str, T]:
    """`parse_each`, in any order. For many files, `parse` may run in another process."""
    if len(listing) < MANY:
        return parse_each(listing, parse)
    from warmstart.base.parallel import spread

    def parse_part(paths: Sequence[str]) -> dict[str, T]:
        # System calls slow the code that follows them, so taking turns with each file costs a fifth more.
        repo.read_ahead([path for path in paths if files.size_of(listing[path]) < _SMALL_BYTES])
        try:
            return parse_each(paths, parse)
        finally:
            repo.read_ahead(())

    return spread(parse_part, list(listing))


def parse_each(paths: Iterable[str], parse: Callable[[str], T]) -> dict[str, T]:
    """`parse(path)` for those that still exist."""
    parsed = {}
    for path in paths:
        try:
            parsed[path] = parse(path)
        except FileNotFoundError:
            continue  # deleted since it was listed
    return parsed


def load(repo: Repo, name: str, key: str) -> Any:
    """The value stored under this key, or None."""
    body = load_bytes(repo, f"{name}.json", key)
    try:
        return json.loads(body) if body else None
    except ValueError:
        return None


def store(repo: Repo, name: str, key: str, value: object, *, may_lapse: bool = False) -> None:
    """What `may_lapse` is stored sooner, but another window may miss it and have to build it too."""
    if repo.cache_key is not None:
        body = json.dumps(value, separators=(",", ":"), check_circular=False)
        store_bytes(repo, f"{name}.json", key, body.encode(), may_lapse=may_lapse)


def load_bytes(repo: Repo, file_name: str, key: str) -> bytes | None:
    if repo.cache_key is None:
        return None
    expected = _header(repo, file_name, key)
    try:
        with open(os.path.join(repo.root, ".warmstart", "cache", file_name), "rb") as file:
            if file.read(len(expected)) != expected:
                return None
            check, body = file.readline(16), file.read()
        return body if int(check) == zlib.crc32(body) else None
    except (OSError, ValueError):
        return None


def store_bytes(repo: Repo, file_name: str, key: str, body: bytes, *, may_lapse: bool = False) -> None:
    if repo.cache_key is None:
        return
    head = b"%b%d\n" % (_header(repo, file_name, key), zlib.crc32(body))
    try:
        files.write_derived(os.path.join(repo.private("cache"), file_name), head, body, may_lapse=may_lapse)
    except (OSError, UserError):
        pass  # a read-only or full disk makes us slower, not wrong


def _header(repo: Repo, file_name: str, key: str) -> bytes:
    return json.dumps([repo.cache_key, file_name.partition(".")[0], key]).encode() + b"\n"
