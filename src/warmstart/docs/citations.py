"""Lines that still lean on a retired document: they cite it, or use its watch terms."""

from __future__ import annotations

import re

from warmstart.base.text import lines_of, nfc
from warmstart.docs.catalog import id_key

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

    def __init__(self, docs: Iterable[Doc], catalog: Catalog | None = None) -> None:
        """With a catalog, an id that two folders share counts only where it means one of `docs`."""
        self._catalog = catalog
        self._names: dict[str, list[Doc]] = {}
        self._owners: dict[str, Doc] = {}
        for doc in docs:
            if not doc.id.isdecimal():
                self._names.setdefault(id_key(doc.id), []).append(doc)
            for path in (doc.path, *doc.former_paths):
                name = nfc(path).rpartition("/")[2]
                if name.lower() not in ("readme.md", "index.md"):
                    self._names.setdefault(id_key(name), []).append(doc)
            self._owners.update(dict.fromkeys(doc.watch, doc))
        if self._owners:
            from warmstart.docs.terms import Terms

            self._terms = Terms(list(self._owners))

    def find(self, text: str, path: str = "") -> list[tuple[int, Doc]]:
        """Each line, with the document that it mentions."""
        found = []
        if self._owners:
            found += [(line, self._owners[term]) for line, term in self._terms.mentions(text)]
        if self._names:
            for number, line in enumerate(lines_of(nfc(text)), 1):
                names = re.findall(_ID, line) + (re.findall(_FILE, line) if ".m" in line else [])
                named = [doc for name in names for doc in self._names.get(id_key(name), ())]
                found += [(number, doc) for doc in named if self._is_meant(doc, line, path)]
        return sorted(dict.fromkeys(found), key=lambda each: each[0])

    def _is_meant(self, doc: Doc, line: str, path: str) -> bool:
        catalog = self._catalog
        if catalog is None or not doc.area or nfc(doc.area) in line:
            return True
        homes = {catalog.places.of(each.path): each for each in catalog.with_id(doc.id)}
        if catalog.places.of(path) is catalog.places.of(doc.path):
            return True
        return catalog.places.of(path) not in homes and all(each.is_retired for each in homes.values())


def retired_lines(catalog: Catalog, text: str) -> list[tuple[int, str]]:
    """The lines of a text that mention a retired document, each with that document's label."""
    retired = Citations((doc for doc in catalog.docs if doc.is_retired), catalog)
    return [(line, catalog.label(doc)) for line, doc in retired.find(text)]


def citing(catalog: Catalog, docs: Collection[Doc]) -> list[tuple[str, list[int]]]:
    """The handoffs and live documents that mention `docs`, with their lines. Successors have reason to."""
    repo, citations = catalog.repo, Citations(docs, catalog)
    heirs = {each.path for doc in docs for each in catalog.heirs(doc)}
    live = [doc.path for doc in catalog.docs if not doc.is_retired and doc.path not in heirs]
    found = []
    for path in [*sorted(repo.scan(repo.config.handoffs)), *live]:
        if lines := [line for line, _ in citations.find(repo.text_now(path) or "", path)]:
            found.append((path, list(dict.fromkeys(lines))))
    return found
