"""The words by which people mark sections and states, and how names are compared."""

from __future__ import annotations

import json
import os

from warmstart.base import files
from warmstart.base.text import fold, one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

NAME_CHARACTERS = 120

_lists: dict[str, Any] = {}


def words(name: str) -> Any:
    if not _lists:
        _lists.update(json.loads(files.read_text(os.path.join(os.path.dirname(__file__), "words.json"))))
    return _lists[name]


def name_key(name: str) -> str:
    """Two names are one task if they differ only in case, spacing, width or composition."""
    return fold(one_line(name))


def letters(text: str) -> str:
    """A word without its spacing, emphasis or punctuation."""
    return "".join(filter(str.isalnum, fold(text)))


def heading_word(title: str) -> str:
    """`2. **Next steps** (다음 할 일)` is `nextsteps`."""
    return letters(fold(title).partition("(")[0].partition("/")[0]).lstrip("0123456789")


def section_kind(title: str) -> str | None:
    word = heading_word(title)
    return next((kind for kind, spellings in words("sections").items() if word in spellings), None)


def is_label(name: str) -> bool:
    """`- Next: write the test` is a remark, and not a task called Next."""
    return bool(section_kind(name)) or heading_word(name) in words("labels")


def is_done(state: str) -> bool:
    return letters(state) in words("done") and "?" not in fold(state)
