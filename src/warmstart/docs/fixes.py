"""What `check --fix` mends. Each fix finishes what the files already say; none chooses a meaning."""

from __future__ import annotations

from warmstart.base import frontmatter
from warmstart.base.messages import say
from warmstart.base.text import nfc, today
from warmstart.docs import links, moves, numbering, rules, succession
from warmstart.docs.catalog import Catalog
from warmstart.docs.creation import default_owner
from warmstart.docs.editor import Editor
from warmstart.docs.renumbering import rewrite_references
from warmstart.docs.version import Version

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from warmstart.base.findings import Finding
    from warmstart.base.repo import Repo
    from warmstart.docs.model import Doc


def fix(repo: Repo, findings: list[Finding], session: str | None = None) -> list[str]:
    """Mend what can safely be mended among `findings`. Returns a line for each repair."""
    fixers = (
        ((rules.HALF_MOVED.code,), _finish_moves),
        ((rules.MISSING_FIELD.code,), _fill_fields),
        ((rules.HALF_SUPERSEDED.code,), _finish_successions),
        ((rules.DEAD_LINK.code, "router-dead-link"), _repair_links),
    )
    done: list[str] = []
    for codes, fixer in fixers:
        if paths := {finding.path for finding in findings if finding.code in codes}:
            with numbering.locked(repo):
                editor = Editor(repo, session)
                done += fixer(editor, paths)
                editor.save()
    return done


def _named(catalog: Catalog, paths: set[str]) -> list[Doc]:
    """Adopted records are changed only on request."""
    return [doc for doc in catalog.docs if doc.path in paths and not doc.adopted and not doc.problem]


def _finish_moves(editor: Editor, paths: set[str]) -> Iterator[str]:
    def wording(doc: Doc) -> str:
        place = editor.catalog.places.of(doc.path)
        return (
            Version(editor.repo, place, doc.path, editor.text(doc)).wording.fingerprint if place else doc.path
        )

    for doc in editor.catalog.docs:
        old = rules.left_behind(editor.catalog, doc) if doc.path in paths else None
        if old and editor.repo.exists(doc.path) and wording(old) == wording(doc):
            rewritten, doubtful = rewrite_references(editor, old, doc.id) if old.id != doc.id else ([], [])
            editor.save()
            repaired = sorted({*rewritten, *moves.finish(editor.repo, old, doc.path)})
            yield from moves.moved_lines(old.path, doc.path, repaired)
            if doubtful:
                yield say("docs.still_names", id=old.id, new=doc.id, files=", ".join(doubtful))


def _fill_fields(editor: Editor, paths: set[str]) -> Iterator[str]:
    catalog, owner = editor.catalog, default_owner(editor.repo)
    ids = _Ids(catalog)
    for doc in _named(catalog, paths):
        known = {"title": doc.title, "type": doc.type, "owner": owner, "updated": today()}
        values: dict[str, frontmatter.Value] = {"id": ids.of(doc), **known, "sources": []}
        if filled := {name: values[name] for name in doc.missing if name in values}:
            editor.texts[doc.path] = frontmatter.update(editor.text(doc), filled)
            yield say("docs.filled", path=doc.path, fields=", ".join(filled))


class _Ids:
    """Ids for documents that have none: the number in the file's name if it is free, else the next."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._next: dict[str, int] = {}
        self._given: set[str] = set()

    def of(self, doc: Doc) -> str:
        from warmstart.docs.adopted.naming import Name

        place = self._catalog.places.of(doc.path)
        if "id" not in doc.missing or place is None:
            return doc.id
        prefix = numbering.prefix_of(self._catalog.repo, doc.type)
        name = Name(doc.path)
        identifier = f"{prefix}-{name.number:0>4}"
        taken = identifier in self._given or any(
            each is not doc for each in self._catalog.with_id(identifier)
        )
        if taken or name.dated or not name.number.isdecimal():
            number = self._next.get(prefix) or numbering.next_number(self._catalog, place, prefix)
            identifier, self._next[prefix] = f"{prefix}-{number:04}", number + 1
        self._given.add(identifier)
        return identifier


def _finish_successions(editor: Editor, paths: set[str]) -> Iterator[str]:
    catalog = editor.catalog
    for new in catalog.docs:
        for old in rules.unfinished_successions(catalog, new):
            # A person must judge two that supersede each other, and what was only read out of prose.
            mutual = new in rules.unfinished_successions(catalog, old)
            if old.path in paths and not mutual and not (old.adopted and new.adopted):
                succession.withdraw(editor, old, new)
                yield say("docs.superseded_now", id=old.id, by=new.id)


def _repair_links(editor: Editor, paths: set[str]) -> Iterator[str]:
    """A dead link follows the document that once had its path, or the only one that has its file name."""
    from warmstart.base import outline

    repo, catalog = editor.repo, editor.catalog
    former = {nfc(path): doc.path for doc in catalog.docs for path in doc.former_paths}
    by_name: dict[str, list[str]] = {}
    for path in catalog.listing:
        by_name.setdefault(nfc(path).rpartition("/")[2], []).append(path)
    for path in sorted(paths):
        doc = catalog.by_path.get(path)
        if doc and doc.adopted:
            continue
        text, found = repo.read(path), {}
        for _, _, written in outline.links(text):
            target = nfc(outline.link_path(path, written) or "")
            namesakes = by_name.get(target.rpartition("/")[2], [])
            unique = len(namesakes) == 1 and not target.lower().endswith(("readme.md", "index.md"))
            new = former.get(target) or (namesakes[0] if unique else "")
            if new and not rules.link_is_live(repo, target):
                found[target] = new
        if found:
            editor.texts[path] = links.repointed(text, path, found)
            yield say("docs.links_repaired", files=path)
