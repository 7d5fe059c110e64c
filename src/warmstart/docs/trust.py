"""How far a live document can be trusted: its status, its tests, and the code that changed since."""

from __future__ import annotations

import os

from warmstart.base import git, globs
from warmstart.base.messages import say
from warmstart.base.text import checksum, one_line, shell_word
from warmstart.docs import premises
from warmstart.docs.changes import Changes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any

    from warmstart.docs.catalog import Catalog
    from warmstart.docs.model import Doc

_CODE = "governs"  # the name of the governed code's checksum in `confirmed_with`
_NAMED = 5


class GovernedCode:
    """The files that documents govern. git is asked each question once, for all of `docs`."""

    def __init__(self, catalog: Catalog, docs: Sequence[Doc]) -> None:
        self._catalog = catalog
        self._root = catalog.repo.root
        self._docs = docs
        self._dirty = Changes.since(catalog.repo.root)
        self._blobs: dict[str, str] | None = None
        self._commits: dict[str, str] | None = None
        self._since: dict[str, list[str]] = {}

    def mark(self, doc: Doc) -> str:
        """Of the contents, which a rebase or a squash leaves alone."""
        if self._blobs is None:
            rows = (row.partition("\t") for row in git.paths(self._root, "ls-files", "-z", "--stage"))
            self._blobs = {
                path: entry.split()[1] for entry, _, path in rows if path not in self._dirty.deleted
            }
            written = {path for each in self._docs for path in self._governed(each, self._dirty.written)}
            plain = [path for path in written if "\n" not in path and self._is_plain_file(path)]
            ids = git.run(self._root, "hash-object", "--stdin-paths", feed="\n".join(plain)) if plain else ""
            self._blobs.update(zip(plain, ids.split(), strict=True))
        return checksum("".join(f"{path}{self._blobs[path]}" for path in self._governed(doc, self._blobs)))

    def changed(self, doc: Doc) -> list[str] | None:
        """None if the code is as it was when `doc` was confirmed; else the files known to differ."""
        recorded = premises.recorded(doc).get(_CODE)
        if recorded and recorded == self.mark(doc):
            return None
        commit = self._last_commit(doc)
        if commit and commit not in self._since:
            self._since[commit] = git.paths(
                self._root, "diff", "--name-only", "-z", "--no-renames", commit, "HEAD", "--"
            )
        later = [*self._since[commit], *self._dirty.written, *self._dirty.deleted] if commit else []
        return self._governed(doc, later) or ([] if recorded else None)

    def _last_commit(self, doc: Doc) -> str | None:
        if self._commits is None:
            self._commits, commit = {}, ""
            paths = [git.literal(each.path) for each in self._docs]
            log = git.ask(
                self._root, "log", "-z", "--format=%x01%H", "--name-only", "--no-renames", "--", *paths
            )
            for field in (log or "").split("\0"):
                if field.startswith("\x01"):
                    commit = field[1:]
                else:
                    self._commits.setdefault(field.lstrip("\n"), commit)
        return self._commits.get(doc.path)

    def _governed(self, doc: Doc, paths: Iterable[str]) -> list[str]:
        return sorted(
            {
                path
                for path in paths
                if any(globs.matches(pattern, path) for pattern in doc.governs)
                and not (self._catalog.places.of(path) or path.startswith(".warmstart/"))
            }
        )

    def _is_plain_file(self, path: str) -> bool:
        real = os.path.join(self._root, path)
        return os.path.isfile(real) and not os.path.islink(real)


def snapshot(catalog: Catalog, doc: Doc) -> list[str]:
    """The value of `confirmed_with` for a document that holds today."""
    marks = premises.marks(catalog, doc)
    if doc.governs:
        marks[_CODE] = GovernedCode(catalog, [doc]).mark(doc)
    return [f"{name}@{mark}" for name, mark in marks.items()]


def caveat(catalog: Catalog, doc: Doc) -> str:
    """What a reader must know of a visible document's status; empty for one that simply holds."""
    if doc.is_undecided:
        return say("docs.not_decided", id=doc.id, status=doc.status)
    heirs = [
        each if isinstance(each, str) else f"{each.id} ({each.path})" for each in catalog.successors(doc)
    ]
    if doc.note == "partly_superseded":
        key = "docs.partly_superseded" if heirs else "docs.partly_retired"
        return say(key, id=doc.id, by=one_line(", ".join(heirs), 300))
    if doc.note or (doc.status is None and doc.raw_status):
        return say("docs.unclear", id=doc.id)
    return ""


def of_documents(catalog: Catalog, docs: Sequence[Doc]) -> list[dict[str, Any]]:
    """For each live document: its tests and its changed code as data, and all of it in words as `notes`."""
    governing = [doc for doc in docs if doc.governs and not doc.is_undecided]
    code = GovernedCode(catalog, governing) if governing else None
    found = []
    for doc in docs:
        gone = premises.missing_tests(catalog.repo, doc)
        changed = code.changed(doc) if code and doc in governing else None
        stale = [
            *premises.changed_documents(catalog, doc),
            *premises.on_disk(catalog.repo, doc, premises.file_premises(catalog, doc)),
        ]
        notes = [caveat(catalog, doc), _tests_note(doc, gone), _code_note(doc, changed)]
        found.append(
            {
                "verified_by": list(doc.verified_by),
                "missing_tests": gone,
                "code_changed": changed is not None,
                "changed_files": changed or [],
                "notes": [*filter(None, notes), *(finding.message for finding in stale)],
            }
        )
    return found


def _tests_note(doc: Doc, gone: list[str]) -> str:
    if present := [test for test in doc.verified_by if test not in gone]:
        return say("docs.tested", id=doc.id, tests=_some(present))
    return say("docs.untested", id=doc.id) if doc.type == "spec" and not gone else ""


def _code_note(doc: Doc, changed: list[str] | None) -> str:
    if changed is None:
        return ""
    files = _some(changed or list(doc.governs))
    return say("docs.code_changed", id=doc.id, files=files, name=shell_word(doc.handle))


def _some(names: list[str]) -> str:
    rest = f" (+{len(names) - _NAMED})" if names[_NAMED:] else ""
    return one_line(", ".join(names[:_NAMED])) + rest
