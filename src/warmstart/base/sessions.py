"""What we remember about each agent session, as small files in a folder of its own.

Hooks of one session run in parallel, so nothing here reads, changes and writes a shared file.
"""

from __future__ import annotations

import os
import time

from warmstart.base import files
from warmstart.base.errors import UserError
from warmstart.base.text import checksum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from warmstart.base.repo import Repo

IDLE_SECONDS = 30 * 60
KEEP_SECONDS = 14 * 24 * 3600
BINDING_SECONDS = 600
HOST_VARIABLES = (
    "CLAUDE_CODE_SESSION_ID",
    "CODEX_SESSION_ID",
    "COPILOT_AGENT_SESSION_ID",
)


class Session:
    """One session's notes in one worktree. Keys are our own plain words; values are JSON."""

    def __init__(self, repo: Repo, identifier: str) -> None:
        self.repo = repo
        plain = identifier.replace("-", "").replace("_", "").isalnum() and identifier.isascii()
        self.id = identifier if plain and len(identifier) <= 80 else f"session-{checksum(identifier)}"
        self._folder = repo.absolute(f".warmstart/state/sessions/{self.id}")

    def touch(self) -> None:
        """Note that the session is alive now."""
        try:
            os.utime(self._writable("alive"))
        except FileNotFoundError:
            files.create_empty(self._writable("alive"))

    def end(self) -> None:
        files.remove(os.path.join(self._folder, "alive"))

    def idle_seconds(self) -> float | None:
        """None once it has ended."""
        try:
            return max(time.time() - os.stat(os.path.join(self._folder, "alive")).st_mtime, 0)
        except OSError:
            return None

    @property
    def alive(self) -> bool:
        idle = self.idle_seconds()
        return idle is not None and idle < IDLE_SECONDS

    def once(self, key: str) -> bool:
        """True the first time only, for any text as key."""
        return files.create_empty(self._writable(f"said-{checksum(key)}{checksum(key[::-1])}"))

    def forget_said(self) -> None:
        """After compaction the agent no longer has what it was told once."""
        for key in self.keys("said-"):
            self.drop(key)

    def keys(self, prefix: str) -> list[str]:
        names = os.listdir(self._folder) if os.path.isdir(self._folder) else ()
        return [name for name in names if name.startswith(prefix)]

    def written_at(self, key: str) -> int | None:
        """In nanoseconds, by the clock that also stamps the repository's files."""
        try:
            return os.stat(os.path.join(self._folder, key)).st_mtime_ns
        except OSError:
            return None

    def get(self, key: str) -> Any:
        return files.read_json(os.path.join(self._folder, key))

    def put(self, key: str, value: object) -> None:
        try:
            files.write_json(self._writable(key), value)
        except (UserError, OSError):
            self.drop(key)  # a full disk makes us forget; it must not cost the brief or a guard

    def drop(self, key: str) -> None:
        files.remove(os.path.join(self._folder, key))

    def add(self, key: str, value: object) -> None:
        """Append to the list that `items` reads."""
        try:
            files.append_json(self._writable(key), value)
        except (UserError, OSError):
            pass  # as in `put`

    def items(self, key: str) -> list[Any]:
        return files.read_json_lines(os.path.join(self._folder, key))

    def _writable(self, key: str) -> str:
        if not os.path.isdir(self._folder):
            self.repo.private("state")
            os.makedirs(self._folder, exist_ok=True)
        path = os.path.join(self._folder, key)
        if os.path.islink(path):  # we make none, so it came with the repository
            os.unlink(path)
        return path


def all_sessions(repo: Repo) -> list[Session]:
    """Every session that this worktree remembers, alive or not."""
    folder = repo.absolute(".warmstart/state/sessions")
    if not os.path.isdir(folder):
        return []
    with os.scandir(folder) as entries:
        return [Session(repo, entry.name) for entry in entries if entry.is_dir(follow_symlinks=False)]


def prune(repo: Repo) -> None:
    """Forget sessions that have long been silent. They hold no one's text."""
    for session in all_sessions(repo):
        if time.time() - os.stat(session._folder).st_mtime > KEEP_SECONDS and not session.alive:
            import shutil

            shutil.rmtree(session._folder, ignore_errors=True)


def bind(session: Session, arguments: list[str]) -> None:
    """A hook saw `warmstart ARGUMENTS` about to run: tell that process whose it is."""
    if session.id not in map(os.environ.get, HOST_VARIABLES):
        files.write_json(_binding(session.repo, arguments), [session.id, time.time()])


def current(repo: Repo, explicit: str | None = None, arguments: list[str] | None = None) -> Session | None:
    """The session that runs this command; None for a person at a terminal.

    A binding beats the host's variable, which an agent started from another agent inherits.
    """
    identifier = explicit or os.environ.get("WARMSTART_SESSION")
    if arguments and (bound := files.read_json(path := _binding(repo, arguments))):
        files.remove(path)
        if not identifier and time.time() - bound[1] < BINDING_SECONDS:
            identifier = bound[0]
    identifier = identifier or next(filter(None, map(os.environ.get, HOST_VARIABLES)), None)
    return Session(repo, identifier) if identifier else None


def _binding(repo: Repo, arguments: list[str]) -> str:
    # Later words may hold `$(…)`, which the hook sees unexpanded.
    return repo.state(f"bindings/{checksum(' '.join(arguments[:3]))}")
