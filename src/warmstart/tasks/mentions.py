"""Finds the tasks that a prompt names."""

from __future__ import annotations

import re

from warmstart.base.text import fold
from warmstart.tasks.words import letters, words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from warmstart.tasks.model import Task

# A prompt names its task near the start or the end; between them may be a pasted log.
_EDGE = 4000
_QUOTES = "\"'`“”‘’「」"


def named_in(prompt: str, tasks: Iterable[Task]) -> list[Task]:
    """The unfinished tasks named by name, handoff or issue. A common name counts only beside a cue."""
    text = _spaced(prompt if len(prompt) <= 2 * _EDGE else f"{prompt[:_EDGE]} … {prompt[-_EDGE:]}")
    found = {}
    for task in tasks:
        if task.done or not task.key:
            continue
        name = _spaced(task.name)
        labels = [task.path.rpartition("/")[2], "" if task.issue.isdecimal() else task.issue]
        if any(_uses(text, _spaced(label), in_paths=True) for label in labels if label):
            found[task] = name
            continue
        # Korean is spaced freely.
        uses = _uses(text, name) or ([] if name.isascii() else _uses(text, name.replace(" ", "")))
        if uses and (_distinctive(name) or any(_cued(before, after) for before, after in uses)):
            found[task] = name
    # "refund api v2" does not also name "refund api".
    return [
        task
        for task, name in found.items()
        if not any(
            name != other and name in other and text.count(name) == text.count(other)
            for other in found.values()
        )
    ]


def _spaced(text: str) -> str:
    return " ".join(fold(text).replace("-", " ").replace("_", " ").split())


def _uses(text: str, name: str, *, in_paths: bool = False) -> list[tuple[str, str]]:
    """What stands before and after each use of `name` as a whole. A particle may follow it."""
    uses = []
    at = text.find(name) if name else -1
    while at >= 0:
        end = at + len(name)
        before, after = text[max(at - 40, 0) : at], text[end : end + 40]
        # Japanese has no spaces, so there a letter before the name says nothing.
        joined = before[-1:].isalnum() and not "\u3040" <= before[-1] <= "\u9fff"
        continued = after[:1].isascii() and after[:1].isalnum()
        in_path = before.endswith("/") or after.startswith("/") or (after[:1] == "." and after[1:2].isalnum())
        if not joined and not continued and (in_paths or not in_path):
            uses.append((before, after))
        at = text.find(name, end)
    return uses


def _distinctive(name: str) -> bool:
    parts = name.split()
    if all(part in words("common") or part.isdecimal() for part in parts):
        return False
    size = len(letters(name))
    return size >= 4 if not name.isascii() else size >= 6 and (len(parts) > 1 or not name.isalpha())


def _cued(before: str, after: str) -> bool:
    if not letters(before + after):
        return True  # the name is the whole prompt
    cues, fillers = "|".join(words("cues_before")), "|".join(words("fillers"))
    return bool(
        re.search(rf"\b(?:{cues}):?(?: (?:{fillers}))* [{_QUOTES}]?$", before)
        or re.match(rf"[{_QUOTES}]?[을를은는のを]? ?(?:{'|'.join(words('cues_after'))})", after)
    )
