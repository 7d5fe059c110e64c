"""Files that their name alone keeps from a reviewer."""

from __future__ import annotations

import os
from fnmatch import fnmatchcase
from functools import cache

from warmstart.base import files
from warmstart.base.text import fold


@cache
def _lists() -> dict[str, list[str]]:
    return dict(files.read_json(os.path.join(os.path.dirname(__file__), "files.json")))


def holds_secrets(path: str) -> bool:
    """`secrets.yaml` and `secrets/db` do; `secrets.py` is code, and only what looks like one is removed."""
    *folders, name = fold(path).split("/")
    if _matches(name, "secret") or set(folders) & set(_lists()["secret_folders"]):
        return True
    is_data = os.path.splitext(name)[1] in _lists()["data_endings"]
    return is_data and any(word in fold(path) for word in _lists()["secret_words"])


def is_generated(path: str) -> bool:
    return _matches(fold(path).rpartition("/")[2], "generated")


def _matches(name: str, kind: str) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in _lists()[kind])
