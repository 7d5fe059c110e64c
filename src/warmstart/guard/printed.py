"""A tool's output, line by line, and what is known so far of where each line came from."""

from __future__ import annotations

import re
from itertools import chain

from warmstart.guard.prose import blanked, keys_of, unnumbered

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.guard.prose import Index

LIVE = ""  # the origin of a line that is known to come from some other file

_ESCAPE = r'\\u[0-9a-fA-F]{4}|\\["tr]'
_BATCH = 2000  # lines whose hashes are held at once
_FOLDED = 200  # characters; a shorter line with `\n` in it is code, not a quoted document
_COLOUR = r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)"


class Printed:
    """`raw` has the lines as they were printed, and `lines` as they are compared."""

    def __init__(self, text: str) -> None:
        self.text = re.sub(_COLOUR, "", text) if "\x1b" in text else text
        whole = self.text.removesuffix("\n")
        self.lines = whole.split("\n")
        self._blanked = blanked(whole.encode(errors="replace")).split(b"\n")
        self.raw = text.split("\n") if "\x1b" in text else self.lines + [""] * text.endswith("\n")
        self.origins: dict[int, str] = {}  # a retired document's path, or LIVE
        self.unfolded: dict[int, str] = {}  # the lines of quoted strings, each with the break that ends it

    def folded(self) -> list[int]:
        """The unexplained lines that hold text as JSON or `repr` would spell it."""
        if "\\n" not in self.text and "\\u" not in self.text:
            return []
        lines = ((number, self.lines[number]) for number in self.unexplained())
        return [
            number
            for number, line in lines
            if line.count("\\u") > 1 or (len(line) > _FOLDED and line.count("\\n") > 1)
        ]

    def unfold(self, numbers: set[int]) -> None:
        """Make each `\\n` of those lines a break, since one such line may hold several documents."""
        rows = list(zip(self.raw, self.lines, self._blanked, strict=False))
        tail, origins = self.raw[len(rows) :], self.origins
        self.raw, self.lines, self._blanked, self.origins = [], [], [], {}
        for number, (raw, line, blank) in enumerate(rows):
            if number in origins:
                self.origins[len(self.raw)] = origins[number]
            for part in raw.split("\\n") if number in numbers else (raw,):
                plain = re.sub(_ESCAPE, _unescaped, re.sub(_COLOUR, "", part)) if number in numbers else line
                if number in numbers:
                    self.unfolded[len(self.raw)] = "\\n"
                self.raw.append(part)
                self.lines.append(plain)
                self._blanked.append(blanked(plain.encode(errors="replace")) if number in numbers else blank)
            if number in numbers:
                self.unfolded[len(self.raw) - 1] = "\n"
        self.raw += tail

    def rewritten(self, changes: dict[int, str | None]) -> str:
        """The output with some lines replaced, or with None left out."""
        parts: list[str] = []
        for number, raw in enumerate(self.raw):
            line, end = changes.get(number, raw), self.unfolded.get(number, "\n")
            if line is not None:
                parts += [line, end]
            elif parts and end == "\n":
                parts[-1] = end
        return "".join(parts[:-1])

    def words(self, number: int) -> list[bytes]:
        return self._blanked[number].split()

    def unexplained(self) -> list[int]:
        return [
            number for number, line in enumerate(self._blanked) if line.strip() and number not in self.origins
        ]

    def known_keys(self, index: Index) -> dict[int, list[int]]:
        """The unexplained lines that share hashes with a retired document, and those hashes."""
        numbers, found = self.unexplained(), {}
        for start in range(0, len(numbers), _BATCH):
            keys = {
                number: keys_of(unnumbered(self.words(number))) for number in numbers[start : start + _BATCH]
            }
            known = index.known(chain.from_iterable(keys.values()))
            if not known:
                continue
            for number in keys:
                if not known.isdisjoint(keys[number]):
                    found[number] = [key for key in keys[number] if key in known]
        return found

    def span(self, number: int, first: int = 0, last: int | None = None) -> bytes:
        """Some of a line's words as they were printed, not counting its line number."""
        words, raw = self.words(number), self.lines[number].encode(errors="replace")
        skipped = len(words) - len(unnumbered(words))
        if skipped == len(words):
            return raw.strip()
        blank, start, end = blanked(raw), 0, 0
        for position, word in enumerate(words[: None if last is None else last + skipped]):
            at = blank.index(word, end)
            start, end = at if position == first + skipped else start, at + len(word)
        return raw[start:end]


def _unescaped(escape: re.Match[str]) -> str:
    code = escape.group()[1:]
    return chr(int(code[1:], 16)).replace("\n", " ") if code[0] == "u" else '"' if code == '"' else " "
