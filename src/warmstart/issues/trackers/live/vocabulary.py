"""The names that teams give to priorities, states and the like, where a service leaves it to them."""

from __future__ import annotations

import os
from functools import cache

from warmstart.base import files
from warmstart.issues.words import bare


@cache
def _meanings(topic: str) -> dict[str, tuple[str, int]]:
    words = files.read_json(os.path.join(os.path.dirname(__file__), "vocabulary.json"))[topic]
    return {bare(name): (key, rank) for key, names in words.items() for rank, name in enumerate(names)}


def meaning(topic: str, name: str) -> str:
    """Our word for a team's name, or "" if it is none that we know."""
    return _meanings(topic).get(bare(name), ("", 0))[0]


def rank(topic: str, word: str, name: str) -> float:
    """How well a name says our word: lowest for the usual name, and infinite for an unknown one."""
    found, place = _meanings(topic).get(bare(name), ("", 0))
    return place if found == word else float("inf")
