"""The tasks of this worktree and its siblings, through the cache."""

from __future__ import annotations

import os

from warmstart.base import cache, files
from warmstart.base.errors import Unreadable, UserError
from warmstart.base.messages import did_you_mean, say
from warmstart.base.text import fold, nearest, nfc
from warmstart.tasks.model import Task
from warmstart.tasks.places import is_handoff, name_from
from warmstart.tasks.words import letters, name_key

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from warmstart.base.repo import Repo
    from warmstart.base.sessions import Session
    from warmstart.tasks.claims import Claims

# When each task that was cleared here had last been noted, by key.
CLEARED = "cleared.json"


class NoSuchTask(UserError):
    """Nothing has that name, as against several."""


class Board:
    """A snapshot: make a new one after writing. Other worktrees are read only when they are needed."""

    def __init__(self, repo: Repo) -> None:
        self.repo = repo
        self.local = _read_all(repo)
        self._claims: Claims | None = None
        self._tasks: list[Task] | None = None

    @property
    def claims(self) -> Claims:
        if self._claims is None:
            from warmstart.tasks.claims import Claims

            self._claims = Claims(self.repo)
        return self._claims

    @property
    def tasks(self) -> list[Task]:
        """Every task once, by its newest copy: the unfinished first, and the latest of those first."""
        if self._tasks is None:
            newer = self._newer_elsewhere()
            tasks = [task for task in self.local if task.problem or task.key not in newer]
            tasks += newer.values()
            for task in [*self.local, *newer.values()]:
                task.holder = "" if task.done else self.claims.holder(task.key)
            self._tasks = sorted(tasks, key=lambda task: (not task.done, *_age(task)), reverse=True)
        return self._tasks

    def _newer_elsewhere(self) -> dict[str, Task]:
        siblings = self.claims.worktrees[1:]
        if not siblings:
            return {}
        from warmstart.base import git

        cleared = files.read_json(self.repo.absolute(f".warmstart/state/{CLEARED}")) or {}
        best = {task.key: task for task in self.local if not task.problem}
        paths = {task.path for task in self.local}
        for sibling in siblings:
            branch = git.branch(sibling.root) or (git.head(sibling.root) or "HEAD")[:7]
            for task in _read_all(sibling):
                task.branch, known = branch, best.get(task.key)
                if known is None:
                    # A branch that has not yet merged the deletion does not bring a cleared task back.
                    gone = task.key in cleared and task.noted <= cleared[task.key]
                    if not gone and not (task.problem and task.path in paths):
                        best[task.key] = task
                elif task.digest == known.digest:
                    if known.branch and task.modified < known.modified:
                        best[task.key] = task  # the original, not a later checkout of it
                elif not task.problem and _age(task) > _age(known):
                    best[task.key] = task
        return {key: task for key, task in best.items() if task.branch}

    @property
    def reachable(self) -> list[Task]:
        """The copy of each task that commands act on: this worktree's own, if it has one."""
        here = {task.key for task in self.local}
        return [*self.local, *(task for task in self.tasks if task.key not in here)]

    def get(self, typed: str) -> Task:
        """The readable task that a person named."""
        return pick(typed, self.reachable, "tasks.unknown").readable()

    def at(self, path: str) -> Task:
        """This worktree's task at a path, which may have been cleared while we waited for the lock."""
        for task in self.local:
            if nfc(task.path) == nfc(path):
                return task.readable()
        raise UserError(say("base.file_missing", path=path))

    def of_issue(self, issue: str) -> Task | None:
        found = [task for task in self.reachable if task.issue and fold(task.issue) == fold(issue)]
        return min(found, key=lambda task: task.done, default=None)

    def newer_copy(self, task: Task) -> Task | None:
        """The copy in another worktree that is ahead of this one."""
        return next(
            (each for each in self.tasks if each.key == task.key and each.repo is not task.repo), None
        )

    def held(self, session: Session | None) -> Task | None:
        """The unfinished task that this session has claimed."""
        return self._unfinished(self.claims.held_by(session)) if session else None

    def offered(self, session: Session) -> Task | None:
        """The free task that this session, or the one before its `/clear`, was working on."""
        return self._unfinished(self.claims.left_by(session))

    def _unfinished(self, key: str | None) -> Task | None:
        if not key:
            return None
        return next((task for task in self.reachable if task.key == key and not task.done), None)


def pick(typed: str, tasks: Sequence[Task], unknown: str) -> Task:
    """The task meant by a name, a handoff's path, a slug, an issue id, or the start of a name."""
    key = name_key(typed)
    if not key:
        raise NoSuchTask(say(unknown, name=typed[:200], hint=""))
    bare, path = letters(key), "/" + key.replace("\\", "/")
    readings: list[Callable[[Task], bool]] = [
        lambda task: task.key == key,
        lambda task: path.endswith("/" + name_key(task.path).rpartition("/")[2]),
        lambda task: name_key(name_from(task.path)) == key or fold(task.issue) == key,
        lambda task: bool(bare) and bare in (letters(task.key), letters(name_from(task.path))),
        lambda task: task.key.startswith(key),
        lambda task: bool(bare) and letters(task.key).startswith(bare),
    ]
    for reading in readings:
        found = list(filter(reading, tasks))
        if len(found) == 1:
            return found[0]
        if found:
            names = ", ".join(f"{task.name} ({task.location})" for task in found[:10])
            raise UserError(say("tasks.ambiguous", name=typed, names=names))
    within = [task.name for task in tasks if key in task.key]
    hint = did_you_mean(within[0] if within else nearest(typed, [task.name for task in tasks]))
    raise NoSuchTask(say(unknown, name=typed[:200], hint=hint))


def _age(task: Task) -> tuple[str, bool, int]:
    """A checkout makes old text look new, so the file's time only breaks a tie."""
    return task.noted, task.by_hand, task.modified


def _read_all(repo: Repo) -> list[Task]:
    def parse(path: str) -> dict[str, Any] | None:
        from warmstart.tasks.handoff import read_fields

        return read_fields(repo, path)

    folder = repo.config.handoffs
    try:
        listing = {path: status for path, status in repo.scan(folder).items() if is_handoff(repo, path)}
    except Unreadable as error:
        return [Task(repo, folder, {"name": os.path.basename(folder), "problem": error.reason})]
    rows = cache.records(repo, "tasks", listing, parse) if listing else {}
    return [
        Task(repo, path, {**row, "modified": files.modified_at(listing[path])})
        for path, row in rows.items()
        if row
    ]
