"""Small, bounded, local logs under `.warmstart/state/log`. They hold counts and ids, never text.

| Log | An entry, besides `at` (seconds) |
|---|---|
| `hooks` | `host`, `event`, `ms`, and `did`: what the call led to (`denied`, `withheld`, `told`…) |
| `drift` | `code`, `path`, `doc` |
| `brief` | `characters`, and `sections`: characters by section |
| `reversals` | `doc`, `status`, `session`: a decision was retired or made current |
"""

from __future__ import annotations

import os
import time

from warmstart.base import files
from warmstart.base.errors import UserError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from warmstart.base.repo import Repo

MAX_BYTES = 256 * 1024


def record(repo: Repo, name: str, **fields: object) -> None:
    """Add an entry. A full log replaces the one before it, so at most two are kept."""
    try:
        path = repo.state(f"log/{name}.jsonl")
        if not os.path.exists(path):
            os.makedirs(os.path.dirname(path), exist_ok=True)
        if files.append_json(path, {"at": round(time.time(), 3), **fields}) > MAX_BYTES:
            os.replace(path, path + ".old")
    except (OSError, UserError):
        pass  # bookkeeping must not fail the work that it counts


def entries(repo: Repo, name: str) -> list[dict[str, Any]]:
    """Oldest first."""
    path = repo.absolute(f".warmstart/state/log/{name}.jsonl")
    lines = files.read_json_lines(path + ".old") + files.read_json_lines(path)
    return [entry for entry in lines if isinstance(entry, dict) and "at" in entry]
