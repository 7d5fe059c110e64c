"""Lines that still lean on a retired document: they cite it, or use its watch terms."""

from __future__ import annotations

import re

from warmstart.base.text import lines_of, nfc
from warmstart.docs.catalog import id_key
from warmstart.docs.changes import text_now

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable

    from warmstart.docs.catalog import Catalog
    from warmstart.docs.model import Doc

# A Korean particle may follow either.
_ID = r"(?<![A-Za-z0-9])[A-Za-z]++(?:-[A-Za-z]++){0,2}[- ]?\d++"
_FILE = r"(?<![\w.-])[\w.-]{1,255}\.(?:mdx?|markdown)(?![A-Za-z])"


class Citations:
    """Finds mentions of some documents in any number of texts."""

    def __init__(self, docs: Iterable[Doc]) -> None:
        self._names: dict[str, Doc] = {}
        self._owners: dict[str, Doc] = {}
        for doc in docs:
            if not doc.id.isdecimal():
                self._names[id_key(doc.id)] = doc
            for path in (doc.path, *doc.former_paths):
                name = nfc(path).rpartition("/")[2]
                if name.lower() not in ("readme.md", "index.md"):
                    self._names[id_key(name)] = doc
            self._owners.update(dict.fromkeys(doc.watch, doc))
        if self._owners:
            from warmstart.docs.terms import Terms

            self._terms = Terms(list(self._owners))

    def find(self, text: str) -> list[tuple[int, Doc]]:
        """Each line, with the document that it mentions."""
        found = (
            [(line, self._owners[term]) for line, term in self._terms.mentions(text)] if self._owners else []
        )
        for number, line in enumerate(lines_of(nfc(text)), 1) if self._names else ():
            names = re.findall(_ID, line) + (re.findall(_FILE, line) if ".m" in line else [])
            found += [(number, doc) for name in names if (doc := self._names.get(id_key(name)))]
        return sorted(dict.fromkeys(found), key=lambda each: each[0])


def retired_lines(catalog: Catalog, text: str) -> list[tuple[int, str]]:
    """The lines of a text that mention a retired document, each with that document's label."""
    retired = Citations(doc for doc in catalog.docs if doc.is_retired)
    return [(line, catalog.label(doc)) for line, doc in retired.find(text)]


def citing(catalog: Catalog, docs: Collection[Doc]) -> list[tuple[str, list[int]]]:
    """The handoffs and live documents that mention `docs`, with their lines. Successors have reason to."""
    repo, citations = catalog.repo, Citations(docs)
    heirs = {each.path for doc in docs for each in catalog.successors(doc) if not isinstance(each, str)}
    live = [doc.path for doc in catalog.docs if not doc.is_retired and doc.path not in heirs]
    found = []
    for path in [*sorted(repo.scan(repo.config.handoffs)), *live]:
        if lines := [line for line, _ in citations.find(text_now(repo, path) or "")]:
            found.append((path, list(dict.fromkeys(lines))))
    return found
