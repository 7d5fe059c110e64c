"""Every change that a command will make, worked out before the first byte is written."""

from __future__ import annotations

import os
from dataclasses import dataclass

from warmstart.base.errors import UserError
from warmstart.base.messages import say
from warmstart.base.repo import Repo


@dataclass
class Change:
    """None is a file that does not exist."""

    path: str
    before: str | None
    after: str | None
    executable: bool = False

    @property
    def action(self) -> str:
        return "create" if self.before is None else "delete" if self.after is None else "update"


class Plan:
    """The tree as it will be. Two names for one file (a symlink and its target) are one entry."""

    def __init__(self, repo: Repo) -> None:
        self.repo = repo
        self.notes: list[str] = []
        self._files: dict[str, Change] = {}

    def real(self, path: str) -> str:
        """Raises Unreadable if a link leads out of the repository."""
        return os.path.relpath(self.repo.absolute(path), self.repo.root).replace(os.sep, "/")

    def read(self, path: str) -> str | None:
        return self._entry(path).after

    def put(self, path: str, text: str | None, *, executable: bool = False) -> None:
        entry = self._entry(path)
        entry.after, entry.executable = text, executable

    @property
    def changes(self) -> list[Change]:
        return [change for change in self._files.values() if change.before != change.after]

    def apply(self) -> None:
        """All of it or, if a write fails or a file has changed meanwhile, none."""
        done: list[Change] = []
        try:
            for change in self.changes:
                now = self.repo.read_optional(change.path)
                if now == change.after:
                    continue  # another window is doing the same
                if now != change.before:
                    raise UserError(say("setup.changed_meanwhile", path=change.path))
                self._set(change.path, change.after, change.executable)
                done.append(change)
        except BaseException:
            for change in reversed(done):
                self._set(change.path, change.before, change.executable)
            raise

    def _set(self, path: str, text: str | None, executable: bool) -> None:
        if text is None:
            self.repo.remove(path)
            return
        self.repo.write(path, text)
        if executable:
            os.chmod(self.repo.absolute(path), 0o755)

    def _entry(self, path: str) -> Change:
        path = self.real(path)
        if path not in self._files:
            text = self.repo.read_optional(path)
            self._files[path] = Change(path, text, text)
        return self._files[path]
