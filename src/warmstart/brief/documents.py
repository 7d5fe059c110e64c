"""The brief's lines about documents, cached until one of them changes."""

from __future__ import annotations

from warmstart.base.messages import say
from warmstart.base.text import one_line
from warmstart.docs.model import headline, ids_of, label

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.docs.catalog import Catalog
    from warmstart.docs.model import Doc

LINE = 100  # characters
_KEPT = 100  # lines a section; more than any sensible budget shows


def lines_by_section(catalog: Catalog) -> dict[str, tuple[list[str], int]]:
    """The first lines of each section, newest first, and how many there are in all."""
    return catalog.metadata_view("brief", lambda: _build(catalog))


def _build(catalog: Catalog) -> dict[str, tuple[list[str], int]]:
    groups: dict[str, list[Doc]] = {
        name: [] for name in ("decided", "nongoals", "open", "retired", "unreadable")
    }
    newest_first = sorted(catalog.docs, key=lambda doc: (doc.retired or doc.updated, doc.path), reverse=True)
    for doc in newest_first:
        if name := _section(doc):
            groups[name].append(doc)
    groups["decided"].sort(key=lambda doc: doc.type == "spec")  # a spec's title decides less
    found = {
        name: ([_line(catalog, doc) for doc in docs[:_KEPT]], len(docs)) for name, docs in groups.items()
    }
    watched = [doc for doc in newest_first if doc.watch and not doc.is_undecided]
    terms = [
        f"{one_line(', '.join(doc.watch), LINE - 20)} ({one_line(doc.id, 40)})" for doc in watched[:_KEPT]
    ]
    return {**found, "watch": (terms, len(watched))}


def _section(doc: Doc) -> str | None:
    if doc.problem or (doc.status is None and not doc.adopted):
        return "unreadable"
    if doc.is_retired:
        return "retired"
    if doc.status in ("open", "proposed"):
        return "open"
    if doc.status == "current" and doc.type == "nongoal":
        return "nongoals"
    return "decided" if doc.status == "current" and doc.type != "research" else None


def _line(catalog: Catalog, doc: Doc) -> str:
    if _section(doc) == "unreadable":
        return one_line(f"{doc.path}: {doc.problem or say('brief.no_status')}", LINE + 60)
    if doc.is_retired:
        return label(doc, ids_of(catalog.successors(doc))[:3])
    remark = doc.note or ("proposed" if doc.status == "proposed" else "")
    return headline(doc, LINE) + (f" ({say(f'brief.{remark}')})" if remark else "")
