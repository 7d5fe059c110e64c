"""The vocabulary of decision records, from `words.json`. Look-ups ignore case, spacing and markup."""

from __future__ import annotations

import json
import os
from functools import cache, lru_cache

from warmstart.base.text import fold

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_NOISE = str.maketrans("", "", ' \t-_*`"')
OPENING = 4  # letters


@cache
def data(name: str) -> Any:
    """A JSON file that lies beside this module."""
    with open(os.path.join(os.path.dirname(__file__), f"{name}.json"), "rb") as file:
        return json.loads(file.read())


def squeeze(text: str) -> str:
    return fold(text).translate(_NOISE)


@cache
def table(name: str) -> dict[str, str]:
    """Each phrase of `phrases` or `labels`, without its spaces, and what it means."""
    return {word.replace(" ", ""): kind for kind, group in data("words")[name].items() for word in group}


@cache
def openings() -> set[str]:
    """How the phrases begin, which rules out most words at one look."""
    return {phrase[:OPENING] for phrase in table("phrases")}


@lru_cache(maxsize=1024)  # a folder's records repeat the same few
def label(text: str) -> str:
    """What a label or a heading names (`status`, `date`…), or "". `2. 상태 (Status)` is `status`."""
    if len(text) > 50:
        return ""
    name, _, remark = squeeze(text).partition("(")
    name = "".join(filter(str.isalpha, name.partition("/")[0].partition("{")[0]))
    return "" if among("former", remark.strip(")")) else table("labels").get(name, "")


@cache
def members(name: str) -> frozenset[str]:
    return frozenset(data("words")["sets"][name])


def among(name: str, word: str) -> bool:
    return word in members(name)
