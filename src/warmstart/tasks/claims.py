"""Which session is working on which task. Claims are advisory, and seen from every worktree.

Each worktree writes only its own file, since a sandbox may forbid the others. The latest entry for
a task, wherever it is, stands; giving a task up is an entry too, or an older claim would come back.
"""

from __future__ import annotations

import os
import time

from warmstart.base import files
from warmstart.base.sessions import KEEP_SECONDS, Session

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.base.lock import Lock
    from warmstart.base.repo import Repo

OFFER_SECONDS = 600
_FILE = "claims.json"
_HELD, _LEFT, _CLEARED, _DROPPED = "held", "left", "cleared", "dropped"

Entry = tuple[float, str, str]  # when, which session, and one of the four words above


class Claims:
    def __init__(self, repo: Repo) -> None:
        self.repo = repo
        self.worktrees = [repo, *repo.siblings()]
        self._latest = self._load()

    def holder(self, key: str) -> str:
        """The live session that holds a task, or an empty string."""
        _, session, status = self._latest.get(key, (0, "", ""))
        alive = status == _HELD and any(Session(repo, session).alive for repo in self.worktrees)
        return session if alive else ""

    def held_by(self, session: Session) -> str | None:
        """A session that comes back from a long pause still has its task, unless another took it."""
        return self._last(session.id, (_HELD,))

    def left_by(self, session: Session) -> str | None:
        """The task that it had, or was offered, and that nobody has claimed since."""
        return self._last(session.id, (_LEFT, _CLEARED))

    def inherit(self, session: Session) -> None:
        """`/clear` starts a session with a new id, so it is matched by time with the one that ended.

        The offer then is this session's, and no other window that clears is made it.
        """
        with self.lock():
            self._latest = self._load()
            recent = time.time() - OFFER_SECONDS
            cleared = [
                (entry[0], key)
                for key, entry in _read(self.repo).items()
                if entry[2] == _CLEARED and entry[0] > recent and self._latest.get(key) == entry
            ]
            if cleared:
                self._write(session.id, {max(cleared)[1]: _LEFT})

    def claim(self, key: str, session: Session, *, take: bool = False) -> str:
        """Make this the session's one task. Returns the other live session that had it, if any."""
        session.touch()
        with self.lock():
            self._latest = self._load()
            rival = self.holder(key)
            rival = "" if rival == session.id else rival
            if take or not rival:
                earlier = filter(None, (self.held_by(session), self.left_by(session)))
                self._write(session.id, {**dict.fromkeys(earlier, _DROPPED), key: _HELD})
        return rival

    def release(self, session: Session, *, cleared: bool = False) -> None:
        """The session has ended; `cleared` if `/clear` ended it."""
        statuses = (_HELD, _LEFT) if cleared else (_HELD,)
        if self._last(session.id, statuses):
            with self.lock():
                self._latest = self._load()
                if key := self._last(session.id, statuses):
                    self._write(session.id, {key: _CLEARED if cleared else _LEFT})

    def drop(self, key: str) -> None:
        """Free a task, whoever holds it."""
        if key in self._latest:
            with self.lock():
                self._latest = self._load()
                self._write("", {key: _DROPPED})

    def _last(self, session: str, statuses: tuple[str, ...]) -> str | None:
        own = [
            (at, key)
            for key, (at, who, status) in self._latest.items()
            if who == session and status in statuses
        ]
        return max(own)[1] if own else None

    def _load(self) -> dict[str, Entry]:
        latest: dict[str, Entry] = {}
        for repo in self.worktrees:
            for key, entry in _read(repo).items():
                latest[key] = max(entry, latest.get(key, entry))
        return latest

    def _write(self, session: str, statuses: dict[str, str]) -> None:
        now = time.time()
        entries = {
            key: entry
            for key, entry in _read(self.repo).items()
            if entry[0] > now - KEEP_SECONDS or self.holder(key)
        }
        for key, status in statuses.items():
            # Later than the entry it overrules, even if the clock has been set back.
            at = max(now, self._latest[key][0] + 0.001) if key in self._latest else now
            entries[key] = self._latest[key] = (at, session, status)
        files.write_json(self.repo.state(_FILE), entries)

    def lock(self) -> Lock:
        """One lock for all worktrees: the main one's, or the first that we may write to."""
        from warmstart.base import git
        from warmstart.base.errors import UserError
        from warmstart.base.lock import Lock

        by_root = {repo.root: repo for repo in self.worktrees}
        for repo in filter(None, map(by_root.get, git.worktrees(self.repo.root))):
            try:
                path = repo.state("claims.lock")
                if files.create_empty(path) or os.access(path, os.W_OK):
                    return Lock(path)
            except (OSError, UserError):
                continue
        return Lock(self.repo.state("claims.lock"))


def _read(repo: Repo) -> dict[str, Entry]:
    entries = files.read_json(repo.absolute(f".warmstart/state/{_FILE}"))
    if not isinstance(entries, dict):
        return {}
    return {
        key: (entry[0], entry[1], entry[2])
        for key, entry in entries.items()
        if isinstance(entry, list) and list(map(type, entry)) == [float, str, str]
    }
