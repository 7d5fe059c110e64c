"""Whether an issue says that a path or a symbol is yet to be made."""

from __future__ import annotations

import re

from warmstart.issues.score.lexicon import grammar

_REACH = 60  # characters on each side of the name


def is_marked_new(name: str, sentence: str) -> bool:
    """As in "x.py (new)", "create x.py" and "rename a to x", but not "add a retry to x.py"."""
    before, found, after = sentence.lower().partition(name.lower())
    if not found:
        return False
    words = re.findall(r"\w+", before[-_REACH:])
    return _is_introduced(words) or _is_tagged(after[:_REACH])


def _is_introduced(words: list[str]) -> bool:
    if words and words[-1] in grammar("towards"):
        return any(word in grammar("relocating") for word in words)
    for word in reversed(words[-3:]):
        if word in grammar("new_before"):
            return True
        if word in grammar("prepositions") or word in ("for", "of", "to"):
            break
    return False


def _is_tagged(after: str) -> bool:
    after = after.removeprefix("()").lstrip("`*_ ")
    # "x.py: add a retry" and "x.py — new retry loop" describe a change; only a tag of its own is a mark.
    tag = re.match(r"[(\[:—–-] *([^()\[\],;.]*)", after)
    if tag:
        first = tag[1].strip()
        return first.removesuffix(" file") in grammar("new_after") or (
            after[0] in "([" and first.startswith(grammar("new_after"))
        )
    if not after[:1].isascii() and after.startswith(grammar("towards")):
        return any(word in after for word in grammar("relocating"))
    particle = next((each for each in grammar("particles") if after.startswith(each)), "")
    return after[len(particle) :].lstrip().startswith(grammar("new_after"))
