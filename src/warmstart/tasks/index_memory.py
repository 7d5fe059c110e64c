"""Remembers what each generated index said, which tells a person's edit from an index that is behind.

The index names its own generation in its first line. So an old copy, saved from an editor or brought by
a checkout, is compared with what it said then, and a kill between two writes misleads nobody.
"""

from __future__ import annotations

import json
import os

from warmstart.base import files
from warmstart.base.text import checksum
from warmstart.tasks.index_lines import MARKER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.base.repo import Repo

KEPT = 100
_FOLDER = ".warmstart/state/index"

Generation = dict[str, list[str]]  # name and state, by the handoff's path


def identify(generation: Generation) -> str:
    return checksum(json.dumps(generation, sort_keys=True))


def named_in(text: str) -> str:
    """The generation that an index says it is; empty if it does not say."""
    found = text.partition(MARKER)[2][:8]
    return found if len(found) == 8 and not found.strip("0123456789abcdef") else ""


def latest(repo: Repo) -> str:
    return named_in(f"{MARKER}{files.read_json(repo.absolute(f'{_FOLDER}/latest'))}")


def recall(repo: Repo, identifier: str) -> Generation:
    generation = files.read_json(repo.absolute(f"{_FOLDER}/{identifier}.json")) if identifier else None
    return generation if generation and identify(generation) == identifier else {}


def remember(repo: Repo, generation: Generation) -> None:
    """Call this before writing the index, and `confirm` after."""
    files.write_json(repo.state(f"index/{identify(generation)}.json"), generation)
    with os.scandir(repo.state("index")) as entries:
        kept = [entry for entry in entries if entry.name.endswith(".json")]
    if len(kept) > 2 * KEPT:
        for entry in sorted(kept, key=lambda entry: entry.stat().st_mtime_ns)[:-KEPT]:
            files.remove(entry.path)


def confirm(repo: Repo, generation: Generation) -> None:
    files.write_json(repo.state("index/latest"), identify(generation))
