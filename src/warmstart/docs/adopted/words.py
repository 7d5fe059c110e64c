"""The vocabulary of decision records, from `words.json`. Look-ups ignore case, spacing and markup."""

from __future__ import annotations

import json
import os

from warmstart.base.text import fold

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_NOISE = str.maketrans("", "", ' \t-_*`"')
OPENING = 4  # letters
_openings: set[str] = set()
_tables: dict[str, dict[str, str]] = {}
_labels: dict[str, str] = {}
_files: dict[str, Any] = {}


def data(name: str) -> Any:
    """A JSON file that lies beside this module."""
    if name not in _files:
        with open(os.path.join(os.path.dirname(__file__), f"{name}.json"), "rb") as file:
            _files[name] = json.loads(file.read())
    return _files[name]


def squeeze(text: str) -> str:
    return fold(text).translate(_NOISE)


def table(name: str) -> dict[str, str]:
    """Each phrase of `phrases` or `labels`, without its spaces, and what it means."""
    if name not in _tables:
        groups = data("words")[name].items()
        _tables[name] = {word.replace(" ", ""): kind for kind, group in groups for word in group}
    return _tables[name]


def openings() -> set[str]:
    """How the phrases begin, which rules out most words at one look."""
    if not _openings:
        _openings.update(phrase[:OPENING] for phrase in table("phrases"))
    return _openings


def label(text: str) -> str:
    """What a label or a heading names (`status`, `date`…), or "". `2. 상태 (Status)` is `status`."""
    if len(text) > 50:
        return ""
    if text not in _labels:  # a folder's records repeat the same few
        name, _, remark = squeeze(text).partition("(")
        name = "".join(filter(str.isalpha, name.partition("/")[0].partition("{")[0]))
        _labels[text] = "" if among("former", remark.strip(")")) else table("labels").get(name, "")
    return _labels[text]


def among(name: str, word: str) -> bool:
    return word in data("words")["sets"][name]
