"""A tool's output, line by line, and what is known so far of where each line came from."""

from __future__ import annotations

import re

from warmstart.guard.prose import blanked, keys_of, unnumbered

LIVE = ""  # the origin of a line that is known to come from some other file

_COLOUR = r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)"


class Printed:
    """Lines are numbered as in `text.split("\\n")`."""

    def __init__(self, text: str) -> None:
        self.text = re.sub(_COLOUR, "", text) if "\x1b" in text else text
        whole = self.text.removesuffix("\n")
        self.lines = whole.split("\n")
        self.words = [line.split() for line in blanked(whole.encode(errors="replace")).split(b"\n")]
        self.origins: dict[int, str] = {}  # a retired document's path, or LIVE

    def keys(self, number: int) -> list[int]:
        return keys_of(unnumbered(self.words[number]))

    def unexplained(self) -> list[int]:
        return [number for number, words in enumerate(self.words) if words and number not in self.origins]

    def span(self, number: int, first: int = 0, last: int | None = None) -> bytes:
        """Some of a line's words as they were printed, not counting its line number."""
        words, raw = self.words[number], self.lines[number].encode(errors="replace")
        skipped = len(words) - len(unnumbered(words))
        if skipped == len(words):
            return raw.strip()
        blank, start, end = blanked(raw), 0, 0
        for position, word in enumerate(words[: None if last is None else last + skipped]):
            at = blank.index(word, end)
            start, end = at if position == first + skipped else start, at + len(word)
        return raw[start:end]
