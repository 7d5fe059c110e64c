"""All the documents of a repository, through the cache."""

from __future__ import annotations

import os
from functools import lru_cache

from warmstart.base import cache, files
from warmstart.base.errors import UserError
from warmstart.base.messages import did_you_mean, say
from warmstart.base.text import checksum, fold, nearest, nfc
from warmstart.docs.model import Doc, ids_of, label
from warmstart.docs.places import Places

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar

    from warmstart.base.repo import Repo
    from warmstart.docs.adopted.citing import Aliases

    T = TypeVar("T")

# What an adopted record's own format cannot hold: `{"PATH": {"watch": [...], "governs": [...]}}`.
EXTRAS = ".warmstart/adopted.json"
_OF_LAYOUT = ("links", "field_lines")
_QUOTING_VIEWS = ("brief", "labels", "doc-watch", "doc-governs", "doc-findings")
_FEW = 20  # changed files that are quicker to read than all the records are to load


class Catalog:
    """A snapshot: make a new one after writing. Each part is loaded when it is first needed."""

    def __init__(self, repo: Repo) -> None:
        self.repo = repo
        self.places = Places(repo.config)
        self.listing = repo.scan_all({place.folder: place.listed for place in self.places.all})
        self._extras = (
            {EXTRAS: files.status_of(os.stat(repo.absolute(EXTRAS)))} if repo.exists(EXTRAS) else {}
        )
        watched = {**self.listing, **self._extras} if self._extras else self.listing
        self.last_change = files.last_change(watched)
        self.stamp = cache.stamp(watched, self.last_change)
        self._rows: dict[str, dict[str, Any] | None] = {}
        self._has_all_rows = False
        self._metadata_key: str | None = None
        self._views: dict[str, Any] = {}
        self._by_path: dict[str, Doc] | None = None
        self._by_key: dict[str, list[Doc]] | None = None
        self._replacements: dict[str, list[Doc]] | None = None
        self._aliases: Aliases | None = None

    def view(self, name: str, build: Callable[[], T]) -> T:
        """A JSON value derived from the documents alone, rebuilt only when one of them changes."""
        return cache.view(self.repo, name, self.stamp, build)

    @property
    def metadata_stamp(self) -> str | None:
        """As `stamp`, but an edit of a body leaves it the same."""
        if self.stamp and self._metadata_key is None:
            self._metadata_key = self.view("doc-metadata", self._sum_metadata)
        return self._metadata_key if self.stamp else None

    def metadata_view(self, name: str, build: Callable[[], T]) -> T:
        """A view that uses no body, link or line number, and so outlives the usual edit of a document."""
        if name not in self._views:
            self._views[name] = cache.view(self.repo, name, self.metadata_stamp, build)
        value: T = self._views[name]
        return value

    def forget_summaries(self) -> None:
        """After a retirement: a view is rebuilt only when it is next used, and until then grep finds it."""
        for name in _QUOTING_VIEWS:
            cache.store(self.repo, name, "", None)

    def _sum_metadata(self) -> str:
        def digest(row: dict[str, Any] | None) -> str:
            return checksum(repr([item for item in sorted((row or {}).items()) if item[0] not in _OF_LAYOUT]))

        def digest_all(stale: files.Listing) -> dict[str, str]:
            rows = cache.parse_each(stale, self._row) if len(stale) < _FEW else self._all_rows()
            return {path: digest(rows[path]) for path in stale if path in rows}

        digests = cache.refreshed(self.repo, "doc-digests", self.listing, digest_all, slack=_FEW // 5)
        return checksum("".join([*digests, *digests.values()])) + str(cache.stamp(self._extras))

    def narrowed(self, docs: list[Doc]) -> Catalog:
        """A catalog that knows only `docs`, for judging one file without loading every record."""
        part = object.__new__(Catalog)
        part.__dict__ = {**self.__dict__, "stamp": None, "_by_key": None, "_replacements": None}
        part._aliases = None
        part._views = {}
        part._by_path = {doc.path: doc for doc in docs}
        return part

    @property
    def by_path(self) -> dict[str, Doc]:
        if self._by_path is None:
            self._by_path = {path: Doc(**row) for path, row in self._all_rows().items() if row}
            if self.repo.exists(EXTRAS):
                from warmstart.docs import extras

                extras.apply(self.repo, self._by_path)
            if self.repo.config.adopted:
                self._tell_namesakes_apart(list(self._by_path.values()))
        return self._by_path

    def _tell_namesakes_apart(self, docs: list[Doc]) -> None:
        """Each package of a monorepo may have its own ADR-0001."""
        if len({doc.id for doc in docs}) == len(docs):
            return
        homes = [place.folder if (place := self.places.of(doc.path)) else "" for doc in docs]
        folders: dict[str, set[str]] = {}
        for doc, home in zip(docs, homes, strict=True):
            folders.setdefault(doc.id, set()).add(home)
        for doc, home in zip(docs, homes, strict=True):
            if len(folders[doc.id]) > 1:
                doc.area = home

    @property
    def docs(self) -> list[Doc]:
        """In path order. Unreadable files are here too, each with its `problem`."""
        return list(self.by_path.values())

    def _all_rows(self) -> dict[str, dict[str, Any] | None]:
        if not self._has_all_rows:
            self._rows, self._has_all_rows = cache.records(self.repo, "docs", self.listing, self._row), True
        return self._rows

    def _row(self, path: str) -> dict[str, Any] | None:
        if path not in self._rows:
            from warmstart.docs.reader import read_file

            place = self.places.of(path)
            doc = read_file(self.repo, place, path) if place else None
            self._rows[path] = doc.fields() if doc else None
        return self._rows[path]

    def with_id(self, identifier: str) -> list[Doc]:
        """`adr 9` and `ADR-0009` are one id. More than one result means a duplicate."""
        if self._by_key is None:
            self._by_key = {}
            for doc in self.by_path.values():
                key = id_key(doc.id)
                for name in {key, "#" + key.rpartition("-")[2], "/" + nfc(doc.path)}:
                    self._by_key.setdefault(name, []).append(doc)
        plain = identifier.startswith(("#", "/"))
        return self._by_key.get(identifier if plain else id_key(identifier), [])

    def resolve(self, reference: str, source: Doc | None = None) -> Doc | None:
        """The document that an id, a number or a path means, as written in `source`."""
        found = self._candidates(reference, source)
        if len(found) != 1 and source and source.adopted:
            from warmstart.docs.adopted.citing import Aliases

            self._aliases = self._aliases or Aliases(self.by_path.values())
            found = [doc for doc in self._aliases.of(nfc(reference), source) if doc is not source]
        return found[0] if len(found) == 1 else None

    def _candidates(self, reference: str, source: Doc | None) -> list[Doc]:
        reference = nfc(reference.strip())
        if "." in reference:
            import posixpath

            folder = posixpath.dirname(source.path) if source else ""
            for path in (reference, posixpath.join(nfc(folder), reference)):
                if found := self.with_id("/" + posixpath.normpath(path)):
                    return found
        if "://" in reference or reference.startswith("/"):
            return []
        found = self.with_id(reference.lstrip("#"))
        if not found and (number := id_key(reference)).isdecimal():
            found = self.with_id("#" + number)
        if source:
            # Two adopted folders may both have an ADR-1; a record means the one beside it.
            found = [doc for doc in found if doc is not source]
            place = self.places.of(source.path)
            found = [doc for doc in found if self.places.of(doc.path) is place] or found
        return found

    def get(self, name: str, cwd: str = ".") -> Doc:
        """The document that a person named, by id or by path."""
        path = self.repo.relative(name, cwd)
        found = (self.with_id("/" + nfc(path)) if path else []) or self._candidates(
            name.replace("\\", "/"), None
        )
        homes = [place for doc in found if (place := self.places.of(doc.path))]
        near = self.places.nearest(homes, self.repo.relative(cwd)) if found[1:] else homes
        found = [doc for doc in found if self.places.of(doc.path) in near]
        if len(found) == 1:
            return found[0]
        if found:
            raise UserError(
                say("labels.ambiguous", name=name, paths=", ".join(doc.path for doc in found[:10]))
            )
        hint = did_you_mean(nearest(name, [doc.id for doc in self.docs], 0.75))
        raise UserError(say("labels.unknown", name=name, hint=hint))

    def direct_successors(self, doc: Doc) -> list[Doc | str]:
        """What replaced `doc`, by its own word or else by theirs. A dead reference stays text."""
        if doc.superseded_by:
            return [self.resolve(reference, doc) or reference for reference in doc.superseded_by]
        if self._replacements is None:
            self._replacements = {}
            for newer in self.by_path.values():
                if newer.is_undecided:
                    continue
                for reference in newer.supersedes:
                    if older := self.resolve(reference, newer):
                        self._replacements.setdefault(older.path, []).append(newer)
        return list(self._replacements.get(doc.path, ())) if doc.is_retired else []

    def successors(self, doc: Doc) -> list[Doc | str]:
        """The live ends of the chain that replaced `doc`. Empty if the chain ends in nothing live."""
        ends: list[Doc | str] = []
        seen, pending = {doc.path}, self.direct_successors(doc)
        for each in pending:  # grows as the chain is followed
            name = each if isinstance(each, str) else each.path
            if name not in seen:
                seen.add(name)
                if isinstance(each, str) or not each.is_retired:
                    ends.append(each)
                else:
                    pending += self.direct_successors(each)
        return ends

    def heirs(self, doc: Doc) -> list[Doc]:
        """Those of `successors` that exist."""
        return [each for each in self.successors(doc) if not isinstance(each, str)]

    def label(self, doc: Doc) -> str:
        return label(doc, self.successors(doc))

    def as_json(self, doc: Doc) -> dict[str, Any]:
        """The public shape. It is as safe for a retired document as for a live one."""
        return {
            "id": doc.id,
            "path": doc.path,
            "title": doc.title,
            "type": doc.type,
            "status": doc.status,
            "superseded_by": ids_of(self.direct_successors(doc)),
            "updated": doc.updated or None,
            "note": doc.note or None,
            "problem": doc.problem or None,
        }


@lru_cache(maxsize=4096)
def id_key(identifier: str) -> str:
    """An id without its spelling: `ADR-0009`, `adr 9` and `ADR9` are all `adr-9`."""
    text = fold(identifier).strip()
    prefix = text.rstrip("0123456789")
    if prefix == text:
        return text
    number = text[len(prefix) :].lstrip("0") or "0"
    prefix = prefix.rstrip(" -_#")
    return f"{prefix}-{number}" if prefix else number
