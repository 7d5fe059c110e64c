"""What bears on one file: terms that must not come back, and the documents that govern it.

Hooks ask after every edit, so each question is answered from a small cached view.
"""

from __future__ import annotations

from warmstart.base.files import MARKDOWN
from warmstart.base.findings import Rule
from warmstart.base.messages import say
from warmstart.base.text import lines_of, nfc, one_line, shell_word
from warmstart.docs.model import headline

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection
    from typing import Any

    from warmstart.base.findings import Finding
    from warmstart.docs.catalog import Catalog
    from warmstart.docs.changes import Changes
    from warmstart.docs.model import Doc

REVIVAL = Rule("rules", "revival", "warning")
UNDECIDED = Rule("rules", "undecided", "warning")


class Watch:
    """The watch terms of retired and current documents. False when there are none."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        watched = catalog.metadata_view("doc-watch", lambda: _watched(catalog))
        self._owners: dict[str, list[list[Any]]] = watched["owners"]
        if self._owners:
            from warmstart.docs.terms import Terms

            self._terms = Terms(known=watched["skeletons"])

    def __bool__(self) -> bool:
        return bool(self._owners)

    def applies_to(self, path: str) -> bool:
        """Not to the files that list the terms, nor to the archive."""
        settings = path.startswith(".warmstart/") and path.count("/") == 1
        return not settings and not self._catalog.places.in_archive(path)

    def is_named_in(self, text: str) -> bool:
        return bool(self._terms.mentions(text))

    def earlier(self, changes: Changes, paths: list[str]) -> dict[str, str]:
        """The lines that each file had already. One that came from a deleted file was moved, not revived."""
        catalog, has_new = self._catalog, not changes.added.isdisjoint(paths)
        texts = changes.earlier([*paths, *(changes.deleted if has_new else ())])
        gone = [texts.get(path, "") for path in changes.deleted if not catalog.places.of(path)]
        moved = "\n".join(filter(self.is_named_in, gone))
        for path in (path for path in paths if path not in texts):
            doc = catalog.by_path.get(path) if path in catalog.listing else None
            texts[path] = "".join(texts.get(each, "") for each in (doc.former_paths if doc else ())) or moved
        return texts

    def revivals(
        self, path: str, text: str, before: str | None = None, added: Collection[int] | None = None
    ) -> list[Finding]:
        """Terms in the new lines of `text`: those not in `before`, or those numbered in `added`."""
        if not self or not self.applies_to(path):
            return []
        return _settled(self._catalog, self.findings(path, text, before, added))

    def findings(
        self, path: str, text: str, before: str | None = None, added: Collection[int] | None = None
    ) -> list[Finding]:
        """One for each term that comes back, at the first line where it does."""
        lines = None if added is None else set(added)
        hits = self._terms.revived(text, path=path, added=lines, before=before or "")
        if hits and before and path.lower().endswith(MARKDOWN):
            hits = self._reworded(hits, text, before)
        first = self._first_line(path, text) if hits else None
        by_term: dict[str, list[int]] = {}
        for line, term in hits:
            if first is not None and line >= first:
                by_term.setdefault(term, []).append(line)
        return [
            REVIVAL.finding(
                path,
                found[0],
                doc=identifier,
                term=one_line(term, 80),
                context=context,
                more=say("rules.revival.more", count=len(found) - 1) if found[1:] else "",
                file=shell_word(path),
            )
            for term, found in by_term.items()
            for identifier, context, exempt in self._owners[term]
            if path not in exempt
        ]

    def _reworded(self, hits: list[tuple[int, str]], text: str, before: str) -> list[tuple[int, str]]:
        """A line that was only rewrapped, or had a link repaired, was already there."""
        from warmstart.docs.wording import Wording

        prefixes = [each["prefix"] for each in self._catalog.repo.config.types.values()]
        old, lines = Wording(before, prefixes), lines_of(text)
        return [hit for hit in hits if not old.holds(Wording(lines[hit[0] - 1], prefixes))]

    def _first_line(self, path: str, text: str) -> int | None:
        """Where a revival can start: after a document's metadata, and nowhere in a retired one."""
        place = self._catalog.places.of(path)
        if place is None:
            return 1
        from warmstart.base import frontmatter
        from warmstart.docs.reader import read_text

        doc = read_text(place, path, text)
        if doc and doc.is_retired:
            return None
        matter = frontmatter.parse(text) if doc and doc.field_lines else None
        return matter.body_line if matter else 1


def _watched(catalog: Catalog) -> dict[str, dict[str, Any]]:
    """Each term's skeleton, whose it is, what to say of it, and the documents that may explain it."""
    owners: dict[str, list[list[Any]]] = {}
    for doc in catalog.docs:
        if doc.watch and not doc.is_undecided:
            heirs = catalog.heirs(doc)
            if doc.is_retired:
                context = say("rules.revival.retired", label=catalog.label(doc))
                context += "".join(" " + say("rules.revival.in_force", line=headline(heir)) for heir in heirs)
            else:
                context = say("rules.revival.current", line=headline(doc), path=doc.path)
            for term in dict.fromkeys(doc.watch):
                owners.setdefault(term, []).append([doc.id, context, [each.path for each in (doc, *heirs)]])
    if not owners:
        return {"owners": {}, "skeletons": {}}
    from warmstart.docs.terms import skeletons

    return {"owners": owners, "skeletons": skeletons(owners)}


def undecided(catalog: Catalog, path: str) -> list[Finding]:
    """The undecided matters that a change to `path` would settle by accident."""
    return _settled(catalog, _undecided(_governed(catalog), path))


def governing(catalog: Catalog, path: str) -> list[tuple[str, str]]:
    """The id and the one line (id included) of each current document that governs `path`."""
    rows = _rows_for(_governed(catalog), path)
    return [(row["id"], row["line"]) for row in rows if row["status"] in ("current", None)]


def governors(catalog: Catalog, path: str) -> list[Doc]:
    """Every document that governs `path`, whatever its status."""
    return [catalog.by_path[row["path"]] for row in _rows_for(_governed(catalog), path)]


def in_changes(catalog: Catalog, changes: Changes, paths: Collection[str]) -> list[Finding]:
    """Both kinds of drift for the changed files among `paths`, before levels and exceptions."""
    governed, watch = _governed(catalog), Watch(catalog)
    found: list[Finding] = []
    named = {}
    for path in paths:
        found += _undecided(governed, path)
        text = catalog.repo.text_now(path) if watch and watch.applies_to(path) else None
        if text and watch.is_named_in(text):
            named[path] = text
    earlier = watch.earlier(changes, list(named)) if named else {}
    for path, text in named.items():
        found += watch.findings(path, text, earlier[path])
    return found


def _undecided(governed: dict[str, list[dict[str, Any]]], path: str) -> list[Finding]:
    matters = dict(each for row in _rows_for(governed, path) for each in row["open"])
    return [
        UNDECIDED.finding(path, doc=identifier, context=context, id=shell_word(identifier))
        for identifier, context in matters.items()
    ]


def _governed(catalog: Catalog) -> dict[str, list[dict[str, Any]]]:
    """Each `governs` glob under its plain leading folders, so that a path meets only those above it."""

    def build() -> dict[str, list[dict[str, Any]]]:
        rows: dict[str, list[dict[str, Any]]] = {}
        for doc in catalog.docs:
            # A successor that names no files of its own governs those of the document that it replaced.
            heirs = catalog.heirs(doc) if doc.governs and doc.is_retired else []
            for each in (doc, *(heir for heir in heirs if not heir.governs)):
                for pattern in doc.governs:
                    row = {"glob": pattern, "id": each.id, "path": each.path, "status": each.status}
                    details = {
                        "line": "" if each.is_retired else headline(each),
                        "open": _open_matters(catalog, each),
                    }
                    rows.setdefault(_plain_start(pattern), []).append({**row, **details})
        return rows

    return catalog.metadata_view("doc-governs", build)


def _open_matters(catalog: Catalog, doc: Doc) -> list[list[str]]:
    def describe(each: Doc) -> str:
        return f"{headline(each)} ({each.status}, {each.path})"

    if doc.status in ("open", "proposed"):
        return [[doc.id, say("rules.undecided.governs", line=describe(doc))]]
    premises = [catalog.resolve(name, doc) for name in doc.depends_on] if doc.status == "current" else []
    return [
        [premise.id, say("rules.undecided.rests", id=doc.id, line=describe(premise))]
        for premise in premises
        if premise and premise.status in ("open", "proposed")
    ]


def _plain_start(pattern: str) -> str:
    plain = []
    for part in nfc(pattern).strip().replace("\\", "/").split("/"):
        if "*" in part or "?" in part or "{" in part:
            break
        if part not in ("", "."):
            plain.append(part)
    return "/".join(plain)


def _rows_for(governed: dict[str, list[dict[str, Any]]], path: str) -> list[dict[str, Any]]:
    """The most specific first, and each document once."""
    names = nfc(path).split("/")
    rows = [row for depth in range(len(names), -1, -1) for row in governed.get("/".join(names[:depth]), ())]
    if not rows:
        return []
    from warmstart.base.globs import matches

    return list({row["path"]: row for row in rows if matches(row["glob"], path)}.values())


def _settled(catalog: Catalog, findings: list[Finding]) -> list[Finding]:
    if not findings:
        return []
    from warmstart.docs import allowed

    return allowed.settle_file(catalog.repo, findings[0].path, findings)
