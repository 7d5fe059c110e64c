"""The words that people use for blocks, states and priorities, in English, Korean and Japanese."""

from __future__ import annotations

import os

from warmstart.base import files
from warmstart.base.text import fold

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_data: dict[str, Any] = {}
_indexes: dict[str, dict[str, str]] = {}


def word_list(name: str) -> Any:
    if not _data:
        _data.update(files.read_json(os.path.join(os.path.dirname(__file__), "words.json")))
    return _data[name]


def bare(text: str) -> str:
    """Only the letters and digits, so that case, spacing, markup, escapes and emoji do not count."""
    return "".join(filter(str.isalnum, fold(text)))


def meaning(name: str, word: str) -> str | None:
    """The entry of a word list that a word stands for: `meaning("states", "In Progress")` is "started"."""
    if name not in _indexes:
        _indexes[name] = {
            bare(each): key
            for key, words in word_list(name).items()
            for each in (key, *(words.values() if isinstance(words, dict) else words))
        }
    return _indexes[name].get(word) or _indexes[name].get(bare(word))


def state_of(word: str) -> tuple[str, str] | None:
    """The state and resolution that a status word means."""
    state = meaning("states", word)
    if state in ("closed", "dropped"):
        return "closed", "done" if state == "closed" else "dropped"
    return (state, "") if state else None


def priority_of(word: str) -> str | None:
    """One of the four priorities, "" for none, or None for a word that is no priority."""
    priority = meaning("priorities", word)
    return "" if priority == "none" else priority
