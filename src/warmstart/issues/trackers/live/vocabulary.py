"""The names that teams give to priorities, states and the like, where a service leaves it to them."""

from __future__ import annotations

import json
import re
from functools import cache
from importlib.resources import files

from warmstart.base.text import fold


@cache
def _lists() -> dict[str, dict[str, list[str]]]:
    lists: dict[str, dict[str, list[str]]] = json.loads(
        files(__package__).joinpath("vocabulary.json").read_bytes()
    )
    return lists


def _bare(name: str) -> str:
    return re.sub(r"[\W_]+", "", fold(name))


@cache
def _meanings(topic: str) -> dict[str, tuple[str, int]]:
    words = _lists()[topic]
    return {_bare(name): (key, rank) for key, names in words.items() for rank, name in enumerate(names)}


def meaning(topic: str, name: str) -> str:
    """Our word for a team's name, or "" if it is none that we know."""
    return _meanings(topic).get(_bare(name), ("", 0))[0]


def rank(topic: str, word: str, name: str) -> float:
    """How well a name says our word: lowest for the usual name, and infinite for an unknown one."""
    found, place = _meanings(topic).get(_bare(name), ("", 0))
    return place if found == word else float("inf")
