"""The word lists in `cues.json`, and the words of a piece of text or code."""

from __future__ import annotations

import json
import os
import re

_lists: dict[str, dict[str, list[str]]] = {}
_indexes: dict[str, dict[str, str]] = {}
_LONGEST = 4  # words in a cue


def listed(group: str, name: str) -> list[str]:
    return _group(group)[name]


def _group(group: str) -> dict[str, list[str]]:
    if not _lists:
        with open(os.path.join(os.path.dirname(__file__), "cues.json"), "rb") as file:
            _lists.update(json.loads(file.read()))
    return _lists[group]


def words(text: str) -> list[str]:
    """English words in lower case, identifiers taken apart, with the marks that end a clause."""
    text = text.replace("’", "'").replace("n't", " not").replace("N'T", " not")
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[,;:()—]", text)]


def marked(group: str, found: list[str]) -> list[str]:
    """The kind of each cue among the words, longest first. Other words give `word`; marks stay."""
    if group not in _indexes:
        _indexes[group] = {cue: kind for kind, cues in _group(group).items() for cue in cues}
    kinds, index = [], 0
    while index < len(found):
        for length in range(min(_LONGEST, len(found) - index), 0, -1):
            if kind := _indexes[group].get(" ".join(found[index : index + length])):
                break
        kinds.append(kind or ("word" if found[index].isalnum() else found[index]))
        index += length
    return kinds


def has(name: str, text: str) -> bool:
    """Whether code holds one of the `code` cues of this name, in any identifier style."""
    spaced = f" {' '.join(filter(str.isalnum, words(text)))} "
    return any(f" {cue} " in spaced for cue in listed("code", name))
