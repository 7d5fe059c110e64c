"""What a document says, without how it is laid out. Two texts with one wording are the same record.

A formatter may rewrap, pad tables, renumber lists, swap bullets, emphasis marks and quotes, and reprint
code. A move may change where a local link points and the number in an id. None of that is wording.
"""

from __future__ import annotations

import re

from warmstart.base import outline
from warmstart.base.text import checksum, lines_of, nfc

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

_STYLE = dict.fromkeys(map(ord, "*_\\|`\"'\ufeff"))
_CODE_STYLE = dict.fromkeys(map(ord, "\"';,()"))
_RULES = "-=*_|:~` \t\r\n>"


class Wording:
    """The wording of a Markdown body (no front matter), line by line."""

    def __init__(self, body: str, prefixes: Iterable[str] = ()) -> None:
        body = nfc(body)
        kept, position = [], 0
        for _, offset, target in outline.links(body):
            if outline.link_path("", target):
                kept.append(body[position:offset])
                position = offset + len(target)
        body = "".join([*kept, body[position:]])
        if ids := "|".join(re.escape(prefix) for prefix in prefixes if f"{prefix}-" in body):
            body = re.sub(rf"(?<![A-Za-z])({ids})-\d+", r"\1", body)
        prose = {number for number, _, _ in outline.prose_lines(body)}
        self._lines = lines_of(body)
        self._pieces = [
            _prose(line) if number in prose else _code(line) for number, line in enumerate(self._lines, 1)
        ]
        self._text = "".join(self._pieces)

    @property
    def fingerprint(self) -> str:
        """Safe to cache, even for a retired document."""
        return f"{len(self._text)}:{checksum(self._text)}"

    def holds(self, other: Wording) -> bool:
        return other._text in self._text

    def amends(self, fingerprint: str) -> bool:
        """Whether this is that wording, followed by new lines that open with a date."""
        size, _, wanted = fingerprint.partition(":")
        if checksum(self._text[: int(size)]) != wanted:
            return False
        used, opening = 0, []
        for line, piece in zip(self._lines, self._pieces, strict=True):
            if used < int(size) < used + len(piece):
                return False  # the last sentence itself was extended
            if piece and used >= int(size):
                opening.append(line)
            used += len(piece)
        # The date may be in the heading, or in the first line under it.
        return bool(opening) and any(map(_has_date, opening[: 1 + opening[0].lstrip().startswith("#")]))


def _prose(line: str) -> str:
    words = line.split()
    if not "".join(words).strip(_RULES):
        return ""
    first = 0
    while first < len(words) - 1 and _is_marker(words[first]):
        first += 1
    text = "".join(words[first:]).lstrip(">")
    if words[0][0] == "#":
        text = text.rstrip("#")
    return text.translate(_STYLE).replace("[X]", "[x]").replace("(<>", "(")


def _is_marker(word: str) -> bool:
    """A bullet, a list number, or the marks of a heading or a quotation."""
    return word in ("-", "+", "*") or not word.strip("#>") or (word[-1] in ".)" and word[:-1].isdecimal())


def _code(line: str) -> str:
    return "".join(line.split()).lstrip("`~").translate(_CODE_STYLE).translate(_STYLE)


def _has_date(line: str) -> bool:
    from warmstart.base.dates import iso_date

    line = line[:200]
    starts = (at for at, char in enumerate(line) if char.isalnum() and not line[at - 1 : at].isalnum())
    return any(iso_date(line[at:]) for at in starts)
