"""What taking our pieces out cannot tell: that a file was there but empty, or had no last line end.

Most repositories need no such record. It is tracked, so that any clone can undo the set-up exactly; what
concerns an ignored file or an empty folder belongs to this checkout, and is kept apart.
"""

from __future__ import annotations

import difflib
import json
import os
import re
from typing import Any

from warmstart.base import git
from warmstart.base.text import checksum
from warmstart.setup.edits.plan import Plan

SHARED = ".warmstart/originals.json"
PRIVATE = ".warmstart/state/originals.json"
_EMPTY_FOLDERS = "/"
_WORD = re.compile(r'\s+|"[^"\n]*"|\w+|.')


class Originals:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._stores = {name: _load(plan.read(name)) for name in (SHARED, PRIVATE)}

    def restore(self, path: str, stripped: str | None) -> str | None:
        """The file as it was, given its text without our pieces. One edited since then stays as it is."""
        match self._stores[PRIVATE].get(path) or self._stores[SHARED].get(path):
            case {"of": digest, "edits": list(edits)} if digest == checksum(stripped or ""):
                text = stripped or ""
                for edit in reversed(edits):
                    match edit:
                        case [int(start), int(end), str(words)]:
                            text = text[:start] + words + text[end:]
                return text
        return stripped

    def record(self, path: str, stripped: str | None, original: str | None, private: bool = False) -> None:
        if self.restore(path, stripped) == original:
            return
        self.forget(path)
        if original is not None and original != stripped:
            private = private or git.ask(self._plan.repo.root, "check-ignore", "--", path) is not None
            entry = {"of": checksum(stripped or ""), "edits": _edits(stripped or "", original)}
            self._stores[PRIVATE if private else SHARED][path] = entry

    def knows(self, path: str) -> bool:
        return path in self._stores[PRIVATE]

    def forget(self, path: str) -> None:
        for store in self._stores.values():
            store.pop(path, None)

    @property
    def empty_folders(self) -> list[str]:
        return [str(folder) for folder in self._stores[PRIVATE].get(_EMPTY_FOLDERS, ())]

    def save(self) -> None:
        """Call this once the plan holds everything else."""
        created = (change.path for change in self._plan.changes if change.before is None)
        folders = {self._empty_parent(path) for path in created} - {""}
        if folders:
            self._stores[PRIVATE][_EMPTY_FOLDERS] = sorted(folders.union(self.empty_folders))
        for name, store in self._stores.items():
            if store != _load(self._plan.read(name)):
                self._plan.put(name, json.dumps(store, ensure_ascii=False) + "\n" if store else None)

    def _empty_parent(self, path: str) -> str:
        while path := path.rpartition("/")[0]:
            if os.path.isdir(folder := self._plan.repo.absolute(path)):
                return "" if os.listdir(folder) else path
        return ""


def _load(text: str | None) -> dict[str, Any]:
    try:
        values = json.loads(text or "{}")
    except ValueError:
        return {}  # at worst some white space is not put back
    return values if isinstance(values, dict) else {}


def _common_start(old: str, new: str) -> int:
    return len(os.path.commonprefix([old, new]))  # noqa: RUF071 (these are texts, not paths)


def _edits(old: str, new: str) -> list[tuple[int, int, str]]:
    """Word by word, so that the record holds what differs and nothing else of the file."""
    shared = _common_start(old, new)
    tail = _common_start(old[shared:][::-1], new[shared:][::-1])
    left, right = (_WORD.findall(text[shared : len(text) - tail]) for text in (old, new))
    edits = []
    for tag, start, end, first, last in difflib.SequenceMatcher(None, left, right).get_opcodes():
        if tag != "equal":
            offsets = (shared + len("".join(left[:index])) for index in (start, end))
            edits.append((next(offsets), next(offsets), "".join(right[first:last])))
    return edits
