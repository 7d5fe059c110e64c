"""The retired and undecided records that a change is held against, the likeliest first."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from warmstart.base.secrets import redact
from warmstart.base.text import fold, one_line
from warmstart.docs import drift
from warmstart.docs.catalog import Catalog
from warmstart.docs.model import Doc, headline
from warmstart.review.change import FileChange
from warmstart.review.templates import sendable


@dataclass
class Record:
    """`key` is its id, made unique. `body` is None if the file cannot be read."""

    key: str
    doc: Doc
    heading: str
    body: str | None


def candidates(catalog: Catalog, files: Sequence[FileChange]) -> list[Record]:
    """All of them, as a reworded revival shares no word with its record. The order decides what is cut."""
    governing = {doc.path for file in files for doc in drift.governors(catalog, file.path)}
    seen: Counter[str] = Counter()
    records = []
    for doc in catalog.docs:
        # Most drafts are notes that wait for no decision.
        undecided = doc.is_undecided and (doc.status != "draft" or doc.path in governing)
        if doc.is_retired or undecided:
            name = one_line(doc.id, 80)
            seen[name] += 1
            key = name if seen[name] == 1 else f"{name}#{seen[name]}"
            text = catalog.repo.text_now(doc.path)
            body = text and sendable(text)[0]
            records.append(Record(key, doc, _heading(catalog, doc, key), body))
    added = (line.text for file in files for line in file.lines if line.mark == "+")
    likeness = _likeness(records, _words("\n".join([*added, *(file.path for file in files)])))
    return sorted(records, key=lambda each: (each.doc.path not in governing, -likeness[each.key]))


def _heading(catalog: Catalog, doc: Doc, key: str) -> str:
    lines = [f"ID: {key}", f"{'RETIRED' if doc.is_retired else 'UNDECIDED'}: {one_line(doc.title, 200)}"]
    heirs = [each for each in catalog.successors(doc) if isinstance(each, Doc) and not each.is_undecided]
    lines += [f"In force instead: {headline(heir, 500)}" for heir in heirs[:3]]
    if doc.watch and doc.is_retired:
        lines.append(f"Its terms: {one_line(', '.join(doc.watch), 1000)}")
    return redact("\n".join(lines))[0]


def _words(text: str) -> set[str]:
    """Rough stems: the parts of identifiers, and pairs of syllables where words have no spaces or vary."""
    latin = {word.lower()[:6] for word in re.findall(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}", text)}
    return latin | set(re.findall(r"(?=([^\x00-\u2fff]{2}))", fold(text)))


def _likeness(records: Sequence[Record], changed: set[str]) -> dict[str, float]:
    """The words shared with the change, rare ones weighing more, and long records getting no advantage."""
    shared, sizes = {}, {}
    for each in records:
        words = _words(f"{each.heading}\n{each.body or ''}")
        shared[each.key], sizes[each.key] = words & changed, len(words)
    spread = Counter(word for words in shared.values() for word in words)
    return {
        key: math.fsum(math.log(1 + len(records) / spread[word]) for word in words) / math.sqrt(sizes[key])
        for key, words in shared.items()
    }
