"""Runs the documents' rules: on all of them through the cache, or on the one that was just edited."""

from __future__ import annotations

from warmstart.base import cache
from warmstart.base.findings import Finding, Rule
from warmstart.base.text import checksum, nfc
from warmstart.docs import premises, rules
from warmstart.docs.catalog import EXTRAS, id_key
from warmstart.docs.model import Doc

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from warmstart.base.parallel import Job
    from warmstart.docs.catalog import Catalog

SECRET = Rule("rules", "doc-secret", "error")

_VIEW = "doc-findings"
_LIVE_FIELDS = (
    "path",
    "id",
    "status",
    "adopted",
    "review_by",
    "verified_by",
    "confirmed_with",
    "field_lines",
)


def begin_survey(catalog: Catalog, other_files: int) -> Job:
    """The rules on all documents, for `complete`. If many must be read, it is beside the caller's files."""
    from warmstart.base.parallel import Job

    kept = catalog.stamp and cache.load(catalog.repo, _VIEW, catalog.stamp)
    count = len(catalog.listing)
    return Job(
        lambda: kept or catalog.view(_VIEW, lambda: _survey(catalog, catalog.docs)),
        portion=count / max(count + other_files, 1),
        early=not kept and count >= cache.MANY,
    )


def check_one(catalog: Catalog, path: str) -> list[Finding]:
    """The findings about one document, and those that its `supersedes` raises about others."""
    doc = _read(catalog, path)
    if doc is None:
        return []
    near = catalog.narrowed(_neighbours(catalog, doc))
    heirs = [each for each in near.docs if doc in rules.unfinished_successions(near, each)]
    about_it = [each for heir in heirs for each in rules.check(near, heir) if each.path == path]
    return complete(near, _survey(near, [doc])) + about_it


def secrets(catalog: Catalog, paths: Iterable[str]) -> list[Finding]:
    """Credentials in those of `paths` that are documents."""
    found = []
    for path in paths:
        if (place := catalog.places.of(path)) and place.holds_document(path):
            from warmstart.base.secrets import secret_line

            if line := secret_line(catalog.repo.text_now(path) or ""):
                doc = _read(catalog, path)
                found.append(SECRET.finding(path, line, doc=doc.id if doc else None))
    return found


def _survey(catalog: Catalog, docs: list[Doc]) -> dict[str, list[Any]]:
    """The findings that hold while no document changes, and what must be looked at anew each time."""
    findings, again = [], []
    for doc in docs:
        findings += rules.check(catalog, doc)
        if doc.is_retired or not (doc.links or doc.depends_on or doc.review_by or doc.verified_by):
            continue
        findings += premises.changed_documents(catalog, doc)
        links = [link for link in doc.links if link[1] not in catalog.listing]
        files = premises.file_premises(catalog, doc)
        if links or files or doc.review_by or doc.verified_by:
            again.append([{**{name: getattr(doc, name) for name in _LIVE_FIELDS}, "links": links}, files])
    return {"findings": [finding.as_json() for finding in findings], "again": again}


def complete(catalog: Catalog, survey: dict[str, list[Any]]) -> list[Finding]:
    """A survey's findings, with those that depend on the date or on other files."""
    found = [Finding(**row) for row in survey["findings"]]
    known: dict[str, bool] = {}
    for fields, files in survey["again"]:
        doc = Doc(**fields)
        found += rules.dead_links(catalog.repo, doc, known)
        found += premises.on_disk(catalog.repo, doc, files)
    return found


def _read(catalog: Catalog, path: str) -> Doc | None:
    from warmstart.docs.reader import read_file

    place = catalog.places.of(path)
    try:
        doc = read_file(catalog.repo, place, path) if place else None
    except FileNotFoundError:
        return None
    if doc and doc.adopted and catalog.repo.exists(EXTRAS):
        from warmstart.docs import extras

        extras.apply(catalog.repo, {path: doc})
    return doc


def _neighbours(catalog: Catalog, doc: Doc) -> list[Doc]:
    """`doc`, whatever it could be confused with or refers to, and the chains that replaced those."""
    index = catalog.metadata_view("doc-names", lambda: _index(catalog))
    found = {doc.path: doc}
    names = [doc.id, doc.path, *doc.former_paths[-1:], *doc.supersedes, *doc.superseded_by, *doc.depends_on]
    for name in names:  # grows as successors are followed
        for entry in index.split(_key(name))[1:]:
            path = entry.partition("//")[0]
            if path not in found and (other := _read(catalog, path)):
                found[path] = other
                names += [other.id, other.path, *other.superseded_by] if other.is_retired else []
    return list(found.values())


def _index(catalog: Catalog) -> str:
    """Each document under the rough names that it bears or supersedes. One string loads many times faster."""
    return "".join(
        key + doc.path for doc in catalog.docs for key in set(map(_key, (doc.id, doc.path, *doc.supersedes)))
    )


def _key(name: str) -> str:
    """For what every spelling of a reference shares: a file's name, or an id's number. No path holds `//`."""
    shared = nfc(name).strip().rpartition("/")[2] if "." in name else id_key(name).rpartition("-")[2]
    return f"//{checksum(shared)}"
