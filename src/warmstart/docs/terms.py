"""Watch terms: finding where a design that was given up comes back."""

from __future__ import annotations

import re

from warmstart.base.text import BOM, with_newlines

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Iterable, Iterator, Mapping

    from warmstart.docs.revival.spellings import Spellings

Hit = tuple[int, str]  # a line number, and the term as it was given

MAX_TERM = 200  # characters of a term that are compared
MAX_HITS = 20  # lines reported for one term in one file
_SMALL = 50_000  # up to here, looking for each term in turn is quicker than compiling one pattern for all
# Plurals change only these letters, so a skeleton without them is the same for every spelling.
_DROPPED = bytes(code for code in range(128) if not chr(code).isalnum() and code != 10) + b"seiy"


def skeletons(terms: Iterable[str]) -> dict[str, str]:
    """For each term that is not blank, the letters that all its spellings share."""
    from warmstart.docs.revival.spellings import fixed_start

    return {term: _skeleton(fixed_start(bare), True) for term in terms if (bare := _compared(term))}


class Terms:
    """Most text holds no term's skeleton, and then nothing more is loaded."""

    def __init__(self, terms: Iterable[str] = (), known: Mapping[str, str] | None = None) -> None:
        """Give the terms, or their `skeletons` where those are already known."""
        self._terms = skeletons(terms) if known is None else known
        self._by_skeleton: dict[str, list[str]] = {}
        for term, skeleton in self._terms.items():
            self._by_skeleton.setdefault(skeleton, []).append(term)
        self._has_particles = not "".join(self._terms).isascii()
        self._spellings: dict[str, Spellings] = {}

    def mentions(self, text: str) -> list[Hit]:
        """Every line that names a term, whatever it says of it."""
        lines = _lines(text)
        return [
            (row + 1, term)
            for row, term in self._candidates(lines, range(len(lines)))
            if any(self._find(term, lines[row]))
        ]

    def revived(
        self, text: str, *, path: str, added: Container[int] | None = None, before: str = ""
    ) -> list[Hit]:
        """The new lines of `text` that use a term, rather than remove or forbid it.

        `text` is the whole file, or as much as is known. A line is new if its number is in `added`
        (by default all are) and `before`, the earlier text, does not have it at any indentation.
        """
        if not self._terms:
            return []
        lines = _lines(text)
        old = {line.strip() for line in _lines(before)}
        rows = [
            row
            for row, line in enumerate(lines)
            if (added is None or row + 1 in added) and line.strip() not in old
        ]
        hits: list[Hit] = []
        counts = dict.fromkeys(self._terms, 0)
        source = None
        for row, term in self._candidates(lines, rows):
            if counts[term] >= MAX_HITS:
                continue
            for start, end in self._find(term, lines[row]):
                if source is None:
                    from warmstart.docs.revival.source import Source, is_file_of

                    if is_file_of("generated", path):
                        return []
                    source = Source(lines, path)
                if not source.dismisses(row, start, end):
                    hits.append((row + 1, term))
                    counts[term] += 1
                    break
        return hits

    def _find(self, term: str, line: str) -> Iterator[tuple[int, int]]:
        if term not in self._spellings:
            from warmstart.docs.revival.spellings import Spellings

            self._spellings[term] = Spellings(_compared(term))
        return self._spellings[term].find(line)

    def _candidates(self, lines: list[str], rows: Iterable[int]) -> Iterator[tuple[int, str]]:
        """The rows, in order, that hold a term's skeleton: one pass, however many terms there are."""
        rows = list(rows)
        bones = _skeleton("\n".join([lines[row] for row in rows]), self._has_particles)
        keys = [key for key in self._by_skeleton if len(bones) > _SMALL or key in bones]
        found = {index: {""} for index in range(len(rows))} if "" in keys else {}
        lengths = sorted({len(key) for key in keys if key})
        if lengths:
            pattern, index, position = _any_of(keys), 0, 0
            match = pattern.search(bones)
            while match:
                index += bones.count("\n", position, match.start())
                position = match.start()
                starts = (bones[position : position + length] for length in lengths)
                found.setdefault(index, set()).update(key for key in starts if key in self._by_skeleton)
                match = pattern.search(bones, position + 1)
        for index in sorted(found):
            for key in sorted(found[index]):
                for term in self._by_skeleton[key]:
                    yield rows[index], term


def _skeleton(text: str, has_particles: bool) -> str:
    """Line ends stay, so that a match can be placed."""
    bare = text.lower().encode(errors="replace").translate(None, _DROPPED).decode()
    if bare.isascii():
        return bare
    dropped = "ー・"
    if has_particles:
        from warmstart.docs.revival.spellings import particles

        dropped += "".join(particles())
    for char in set(dropped):
        bare = bare.replace(char, "")
    return bare


def _compared(term: str) -> str:
    return " ".join(_normal(term)[:MAX_TERM].split())


def _any_of(keys: list[str]) -> re.Pattern[str]:
    """Grouped by first letter, so that few alternatives are tried at each place."""
    groups: dict[str, list[str]] = {}
    for key in filter(None, keys):
        groups.setdefault(key[0], []).append(re.escape(key[1:]))
    return re.compile("|".join(f"{re.escape(first)}(?:{'|'.join(rest)})" for first, rest in groups.items()))


def _normal(text: str) -> str:
    """Composed and of normal width, but in its own case, which shows an identifier's parts."""
    if text.isascii():
        return text
    import unicodedata

    return unicodedata.normalize("NFKC", text.removeprefix(BOM))


def _lines(text: str) -> list[str]:
    return with_newlines(_normal(text), "\n").split("\n")


def candidates(title: str, text: str, limit: int = 5) -> list[str]:
    """A few distinctive terms of a record, best first, for its author to choose from."""
    from warmstart.docs.revival.suggestions import suggest

    return suggest(_normal(title), _normal(text[:100_000]), limit)
