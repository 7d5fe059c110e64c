"""One hook call: its event, its repository and session, and the reply being put together."""

from __future__ import annotations

import os

from warmstart.base.errors import UserError
from warmstart.base.messages import say
from warmstart.base.paths import native
from warmstart.base.repo import Repo, find_root, is_set_up
from warmstart.base.sessions import Session
from warmstart.docs.places import Places
from warmstart.guard.event import Event, Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from warmstart.base.findings import Finding
    from warmstart.docs.catalog import Catalog
    from warmstart.guard.shell import Command

MAX_FINDINGS = 8
LOCK_WAIT = 5  # seconds; the agent is waiting, and the next call can do it as well


class Forgetful(Session):
    """Stands in where nothing can or may be written, so that the guards still run."""

    def touch(self) -> None: ...

    def once(self, key: str) -> bool:
        return True

    def put(self, key: str, value: object) -> None: ...

    def add(self, key: str, value: object) -> None: ...

    def drop(self, key: str) -> None: ...


class Turn:
    def __init__(self, event: Event, repo: Repo) -> None:
        self.event = event
        self.repo = repo
        self.reply = Reply()
        self.places = Places(repo.config)
        self.session = _session(repo, event.session or "unnamed")
        self.did: set[str] = set()  # for the log
        self._catalog: Catalog | None = None
        self._commands: list[Command] | None = None
        self._roots: dict[str, str | None] = {}
        self._repos = {repo.root: repo}

    @property
    def remembers(self) -> bool:
        return not isinstance(self.session, Forgetful)

    @property
    def catalog(self) -> Catalog:
        if self._catalog is None:
            from warmstart.docs.catalog import Catalog

            self._catalog = Catalog(self.repo)
        return self._catalog

    @property
    def commands(self) -> list[Command]:
        if self._commands is None:
            from warmstart.guard.shell import parse

            self._commands = parse(self.event.command, self.event.cwd)
        return self._commands

    @property
    def may_be_ours(self) -> bool:
        """A quick test of whether the call runs warmstart itself, by the shell or over MCP."""
        return "warmstart" in self.event.command or "warmstart" in self.event.mcp_tool

    def locate(self, name: str) -> tuple[Repo, str] | None:
        """The repository that holds a file, which may be another worktree, and the file's path there."""
        given = absolute(name, self.event.cwd)
        if "\0" in given:
            return None
        found = None
        # A link may lead into a governed folder, or a governed folder may itself be a link.
        for path in dict.fromkeys((os.path.realpath(given), given)):
            repo = self._repo_at(path if os.path.isdir(path) else os.path.dirname(path))
            inside = repo.below_root(path) if repo else None
            if repo and inside is not None:
                if self.places_of(repo).of(inside):
                    return repo, inside
                found = found or (repo, inside)
        return found

    def own_path(self, name: str) -> str | None:
        """A file's path, if it is in this call's repository."""
        found = self.locate(name)
        return found[1] if found and found[0] is self.repo else None

    def places_of(self, repo: Repo) -> Places:
        return self.places if repo is self.repo else Places(repo.config)

    def _repo_at(self, folder: str) -> Repo | None:
        if folder not in self._roots:
            root = find_root(folder)
            if root is None and self.repo.below_root(folder) is not None:
                root = self.repo.root
            self._roots[folder] = root if root and is_set_up(root) else None
        root = self._roots[folder]
        if root and root not in self._repos:
            self._repos[root] = Repo(root)
        return self._repos[root] if root else None

    def tell(self, text: str) -> None:
        self.reply.context.append(text)
        self.did.add("told")

    def once(self, key: str) -> bool:
        """A subagent has a context of its own, so it is told for itself."""
        return self.session.once(f"{self.event.agent}:{key}")

    def tell_once(self, text: str) -> None:
        if self.once(text):
            self.tell(text)

    def tell_findings(self, findings: Sequence[Finding]) -> None:
        if findings:
            self.tell(list_findings(findings))


def list_findings(findings: Sequence[Finding]) -> str:
    lines = [f"warmstart: {finding}" for finding in findings[:MAX_FINDINGS]]
    if rest := findings[MAX_FINDINGS:]:
        lines.append(say("guard.more_findings", count=len(rest)))
    return "\n".join(lines)


def absolute(name: str, cwd: str) -> str:
    """Agents mix the spellings of Windows and POSIX, on both."""
    name = native(name)
    if "\\" in name and not os.path.lexists(os.path.join(cwd, name)):
        name = name.replace("\\", "/")
    return os.path.normpath(os.path.join(cwd, name))


def _session(repo: Repo, identifier: str) -> Session:
    if "WARMSTART_PROBE" in os.environ:
        return Forgetful(repo, identifier)
    try:
        session = Session(repo, identifier)
        session.touch()
    except (OSError, UserError):
        return Forgetful(repo, identifier)
    return session
