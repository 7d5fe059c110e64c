"""The FTS5 index in `.warmstart/cache/search.db`, brought up to date before each search.

The file is never changed in place. It is copied into memory, updated there, and replaced whole, so
readers need no lock and a folder that cannot be written only costs time. Its `stat` is then sealed
in the ordinary cache: a file that this checkout did not write, or that was touched since, is never opened.
"""

from __future__ import annotations

import json
import os
import sqlite3

from warmstart.base import cache, files
from warmstart.base.errors import UserError
from warmstart.base.messages import say
from warmstart.base.text import checksum, fold
from warmstart.docs.catalog import id_key

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from warmstart.base.repo import Repo
    from warmstart.search.sources import Entry, Source
    from warmstart.search.words import Tokenizer

_NAME = "search"
_FILE = "search.db"
# `text` is null for a document: it may be retired tomorrow, so its snippet is read from its file.
_SCHEMA = """
CREATE TABLE sources (kind PRIMARY KEY, stamp, notes);
CREATE TABLE entries (id INTEGER PRIMARY KEY, kind, key, mark, name, title, type, status, past);
CREATE TABLE details (id INTEGER PRIMARY KEY, hit, text, has_secret);
CREATE INDEX names ON entries (name);
CREATE VIRTUAL TABLE words USING fts5(title, body, tokenize = ascii);
"""


def current(
    repo: Repo, sources: list[Source], *, anew: bool = False, progress: Callable[[int], None] | None = None
) -> sqlite3.Connection:
    """An index of the sources as they are now. The caller closes it."""
    saved = None if anew else _open(repo)
    try:
        stamps = dict(saved.execute("SELECT kind, stamp FROM sources")) if saved else {}
        stale = [each for each in sources if each.stamp is None or stamps.get(each.kind) != each.stamp]
        if saved and not stale:
            fresh, saved = saved, None
            return fresh
        index = sqlite3.connect(":memory:")
        if saved:
            saved.backup(index)
        else:
            _create(index)
    finally:
        if saved:
            saved.close()
    for source in stale:
        _update(index, source, progress)
    index.commit()
    _save(repo, index)
    return index


def _create(index: sqlite3.Connection) -> None:
    try:
        index.executescript(_SCHEMA)
    except sqlite3.OperationalError as error:
        raise UserError(say("search.no_fts", cause=error)) from error


def _open(repo: Repo) -> sqlite3.Connection | None:
    path = os.path.join(repo.root, ".warmstart", "cache", _FILE)
    try:
        if cache.load(repo, _NAME, "") != cache.signature(os.lstat(path)):
            return None
    except OSError:
        return None
    address = path.replace(os.sep, "/").replace("%", "%25").replace("?", "%3f").replace("#", "%23")
    return sqlite3.connect(f"file:///{address.lstrip('/')}?mode=ro&immutable=1", uri=True)


def _save(repo: Repo, index: sqlite3.Connection) -> None:
    if repo.cache_key is None:
        return
    try:
        folder = repo.private("cache")
        path, scratch = os.path.join(folder, _FILE), files.scratch_in(folder)
        try:
            copy = sqlite3.connect(scratch)
            try:
                copy.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
                index.backup(copy)
            finally:
                copy.close()
            os.replace(scratch, path)
        finally:
            files.remove(scratch)
        cache.store(repo, _NAME, "", cache.signature(os.lstat(path)))
    except (OSError, UserError, sqlite3.Error):
        pass  # a read-only or full disk makes us slower, not wrong


def _update(index: sqlite3.Connection, source: Source, progress: Callable[[int], None] | None) -> None:
    from warmstart.search.words import Tokenizer

    entries, notes = source.read()
    rows = index.execute("SELECT key, mark, id FROM entries WHERE kind = ?", [source.kind])
    unwanted = {(key, mark): row for key, mark, row in rows}
    new = []
    for entry in entries:
        mark = entry.mark and f"{entry.mark} {checksum(repr(entry.hit))}"
        if mark is None or unwanted.pop((_storable(entry.key), _storable(mark)), None) is None:
            new.append((entry, mark))
    for table in ("entries", "details", "words"):
        index.executemany(f"DELETE FROM {table} WHERE rowid = ?", [[row] for row in unwanted.values()])
    tokenizer = Tokenizer()
    for done, (entry, mark) in enumerate(new, 1):
        _add(index, tokenizer, entry, mark)
        if progress and done % 200 == 0:
            progress(done)
    index.execute("REPLACE INTO sources VALUES (?, ?, ?)", [source.kind, source.stamp, json.dumps(notes)])


def _add(index: sqlite3.Connection, tokenizer: Tokenizer, entry: Entry, mark: str | None) -> None:
    from warmstart.base.secrets import redact, secret_line

    text, secrets = redact(entry.text())
    hit = entry.hit
    if secret_line("\n".join(map(str, hit.values()))):
        hit = {name: redact(value)[0] if isinstance(value, str) else value for name, value in hit.items()}
    columns = [hit["kind"], entry.key, mark, id_key(hit["id"]), fold(hit["title"]), hit.get("type")]
    row = index.execute(
        "INSERT INTO entries VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
        [*(each and _storable(each) for each in columns), hit["status"], entry.past],
    ).lastrowid
    kept = None if hit["kind"] == "doc" else _storable(text)
    index.execute("INSERT INTO details VALUES (?, ?, ?, ?)", [row, json.dumps(hit), kept, secrets])
    title = hit["title"] if hit["id"] == hit["title"] else f"{hit['id']} {hit['title']}"
    index.execute(
        "INSERT INTO words (rowid, title, body) VALUES (?, ?, ?)",
        [row, tokenizer.tokens(title), tokenizer.tokens(text)],
    )


def _storable(text: str) -> str:
    """A file name that is not UTF-8 holds surrogates, which SQLite refuses."""
    return text.encode(errors="backslashreplace").decode()
