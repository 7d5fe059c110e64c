"""What a remote tracker last told us. It is only ever read through, so deleting it loses nothing."""

from __future__ import annotations

import os
import time

from warmstart import __version__
from warmstart.base import cache, files
from warmstart.base.errors import UserError
from warmstart.base.repo import Repo
from warmstart.issues.model import Issue

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_NAME = "tracker"
_ANCHOR = "tracker.anchor"


def stamp(repo: Repo) -> str:
    try:
        status = os.stat(os.path.join(repo.root, ".warmstart", "cache", f"{_NAME}.json"))
    except OSError:
        return ""
    return str(cache.signature(status))


class _Anchored(Repo):
    """The checkout, with a cache key that outlives edits to the config: offline, this cannot be rebuilt.

    The key is the inode and ctime of an empty file that never changes. No commit or archive can carry those.
    """

    def __init__(self, repo: Repo, *, create: bool = False) -> None:
        vars(self).update(vars(repo))
        path = os.path.join(repo.root, ".warmstart", "cache", _ANCHOR)
        try:
            if create and not os.path.lexists(path):
                files.create_empty(os.path.join(repo.private("cache"), _ANCHOR))
            self.cache_key = f"{__version__}:{cache.signature(os.lstat(path))}"
        except (OSError, UserError):
            self.cache_key = None


class Snapshot:
    """Saved whole, so whichever of two windows saves last leaves rows that agree with their `mark`.

    A row has `issue` (None for a pull request or a trashed issue), `version`, `updated`, `counted`,
    `read` (when it was fetched) and, once the issue has been shown, `comments`.
    """

    def __init__(self, repo: Repo, spec: str, address: str) -> None:
        """An empty `address` accepts the saved one: a hook may not have the variable that names it."""
        self._repo, self._spec = repo, spec
        saved = cache.load(_Anchored(repo), _NAME, spec) or {}
        if address and saved.get("address") != address:
            saved = {}
        self.address: str = saved.get("address", address)
        self.rows: dict[str, dict[str, Any]] = saved.get("rows", {})
        self.refreshed: float | None = saved.get("refreshed")  # None until every issue has been fetched.
        self.identity: str = saved.get("identity", "")  # Two workspaces can use one team key.
        self.mark: str = saved.get("mark", "")  # The newest change seen, by the service's clock.
        self.surplus: int | None = saved.get("surplus")  # The service's count less ours, when last right.
        self.counted_at: float = saved.get("counted_at", 0.0)
        self.swept_at: float = saved.get("swept_at", 0.0)  # When every issue was last asked for.
        self.cycle: str = saved.get("cycle", "")
        self.facts: dict[str, Any] = saved.get("facts", {})
        self.goals: list[str] = saved.get("goals", [])

    def save(self) -> None:
        values = {name: value for name, value in vars(self).items() if not name.startswith("_")}
        cache.store(_Anchored(self._repo, create=True), _NAME, self._spec, values)

    def age(self) -> float | None:
        return None if self.refreshed is None else max(time.time() - self.refreshed, 0.0)

    def issues(self) -> list[Issue]:
        """Every issue, or none: the few that single reads left here must not pass for the whole."""
        if self.refreshed is None:
            return []
        return [Issue(**row["issue"]) for row in self.rows.values() if row["issue"]]

    def get(self, key: str) -> tuple[Issue, float] | None:
        row = self.rows.get(key)
        if not row or not row["issue"]:
            return None
        issue = Issue.from_json_with_comments({**row["issue"], "comments": row.get("comments", ())})
        age = time.time() - max(row["read"], self.refreshed or 0.0)
        return issue, max(age, 0.0)

    def drop(self, key: str) -> None:
        """Forget an issue that was deleted or moved, and have those that point to it read again."""
        if self.rows.pop(key, {}).get("issue"):
            for row in self.rows.values():
                if row["issue"] and key in (row["issue"]["parent"], *row["issue"]["blockers"]):
                    row["read"] = 0.0
