"""Small operations on people's text."""

from __future__ import annotations

import re
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

BOM = "\ufeff"
# Terminal escape sequences, other control characters, and the marks that reorder text on screen.
_UNPRINTABLE = (
    r"\x1b\[[0-?]*[ -/]*[@-~]|[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufeff\ud800-\udfff]"
)
_WINDOWS_DEVICES = r"con|prn|aux|nul|com\d|lpt\d"


def nfc(text: str) -> str:
    """Composed form: macOS spells Korean file names decomposed."""
    if text.isascii():
        return text
    import unicodedata

    return unicodedata.normalize("NFC", text)


def fold(text: str) -> str:
    """The form in which names are compared: case, width and composition do not count."""
    if text.isascii():
        return text.lower()
    import unicodedata

    return unicodedata.normalize("NFKC", text).casefold()


def printable(text: str) -> str:
    """Text that cannot drive a terminal. Line feeds and tabs stay."""
    if text.replace("\n", "").replace("\t", "").isprintable():
        return text
    return re.sub(_UNPRINTABLE, "", text)


def one_line(text: str, limit: int | None = None) -> str:
    """Text that cannot add a line to our output, cut to `limit` characters."""
    line = " ".join(text.split())
    if not line.isprintable():
        line = " ".join(printable(line).split())
    if limit is None or len(line) <= limit:
        return line
    line = nfc(line)  # or a cut could fall inside a syllable
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"


def cut_bytes(text: str, limit: int) -> str:
    return text.encode(errors="replace")[: max(limit, 0)].decode(errors="ignore")


def checksum(text: str) -> str:
    """Eight hex digits that tell texts apart. Not for security."""
    import zlib

    return f"{zlib.crc32(text.encode(errors='replace')):08x}"


def slug(title: str, limit: int = 80) -> str:
    """A readable file name that is safe everywhere. Two titles may share one: see `Repo.free_path`."""
    words = "-".join(re.findall(r"[^\W_]+", fold(title)))
    short = cut_bytes(words, limit - 9).rstrip("-")
    if short and len(words.encode()) <= limit and not re.fullmatch(_WINDOWS_DEVICES, words):
        return words
    return f"{short or 'untitled'}-{checksum(nfc(title))}"


def lines_of(text: str) -> list[str]:
    """Lines with their ends. Unlike `str.splitlines`, it counts lines as editors and git do."""
    lines = text.splitlines(keepends=True)
    if len(lines) == text.count("\n") + (not text.endswith("\n")) and "\r" not in text:
        return lines
    return re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text)


def newline_of(text: str) -> str:
    """The line end that a file uses, so that what we add matches."""
    found = re.search(r"\r\n?|\n", text) if "\r" in text else None
    return found.group() if found else "\n"


def with_newlines(text: str, newline: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\n", newline)


def shell_word(word: str) -> str:
    """A word for a command that we print, safe to paste into a shell."""
    if word and all(char.isalnum() or char in "-_./:@+=," for char in word):
        return word
    return "'" + word.replace("'", "'\\''") + "'"


def nearest(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The valid word that a typo most likely meant."""
    import difflib

    folded = {fold(choice): choice for choice in choices}
    found = difflib.get_close_matches(fold(word)[:200], folded, n=1, cutoff=cutoff)
    return folded[found[0]] if found else None


def today() -> str:
    return time.strftime("%Y-%m-%d")
