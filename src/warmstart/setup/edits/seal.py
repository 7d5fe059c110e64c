"""A last line that proves a file is still as we wrote it, whichever version wrote it."""

from __future__ import annotations

import re

from warmstart.base.text import BOM, checksum, newline_of

_WORDS = "Once edited, this file is never replaced or deleted by warmstart. Unedited:"
_SEAL = re.compile(rf"^[^\w\n]{{0,8}}{re.escape(_WORDS)} ([0-9a-f]{{8}})(?: -->)?\r?\n?", re.M)


def comment(path: str, words: str) -> str:
    """A comment line in the language of the file at `path`."""
    if path.lower().endswith(".md"):
        return f"<!-- {words} -->"
    return f"// {words}" if path.endswith(".js") else f"# {words}"


def sealed(path: str, text: str) -> str:
    body = _SEAL.sub("", text).rstrip()
    newline = newline_of(text)
    return f"{body}{newline}{newline}{comment(path, f'{_WORDS} {_digest(body)}')}{newline}"


def is_intact(text: str) -> bool:
    found = _SEAL.search(text)
    return found is not None and found[1] == _digest(_SEAL.sub("", text))


def _digest(body: str) -> str:
    """Blind to white space, which git and formatters change unasked."""
    return checksum("".join(body.removeprefix(BOM).split()))
