"""Deleting the handoffs of finished tasks, and bringing them back."""

from __future__ import annotations

import time

from warmstart.base import files
from warmstart.base.errors import UserError
from warmstart.base.messages import say
from warmstart.tasks import closing, handoff, index
from warmstart.tasks.board import CLEARED, Board, pick
from warmstart.tasks.model import Task

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from warmstart.base.repo import Repo

COPIES = ".warmstart/state/cleared"


class Candidate:
    """A task to clear, with either its `record` or the `obstacle` to clearing it."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.text = task.text()
        self.record = closing.record_of(task) if task.done and not task.branch else None
        self.undocumented: list[str] = []
        reason = "elsewhere" if task.branch else "unrecorded" if task.done else "unfinished"
        values = {"name": task.name, "word": task.word, "root": task.repo.root}
        self.obstacle = None if self.record else say(f"tasks.clear.{reason}", **values)

    def as_json(self, copy: str | None) -> dict[str, Any]:
        """`copy` is what `clear` returned, if it was called."""
        details = {"record": self.record, "obstacle": self.obstacle, "undocumented": self.undocumented}
        return {**self.task.as_json(), **details, "cleared": copy is not None, "copy": copy}


def candidates(repo: Repo, name: str | None) -> list[Candidate]:
    """The named task, or else all the finished ones of this worktree."""
    board = index.sync(repo)
    tasks = [task for task in board.local if task.done] if name is None else [board.get(name)]
    return list(map(Candidate, tasks))


def clear(candidate: Candidate) -> str:
    """Delete a handoff that a person has agreed to lose. Returns the path of its copy."""
    task, repo = candidate.task, candidate.task.repo
    if candidate.obstacle:
        raise UserError(candidate.obstacle)
    with repo.lock():
        index.sync(repo)
        if repo.read_optional(task.path) != candidate.text:
            raise UserError(say("tasks.clear.changed", path=task.path))
        # A folder for each copy, so that the handoff keeps its name.
        folder = repo.free_path(COPIES, time.strftime("%Y-%m-%d-%H%M%S"), "")
        copy = f"{folder}/{task.path.rpartition('/')[2]}"
        repo.write(copy, candidate.text)
        cleared = files.read_json(repo.state(CLEARED)) or {}
        files.write_json(repo.state(CLEARED), {**cleared, task.key: task.noted})
        repo.remove(task.path)
        index.sync(repo)
    return copy


def copies(repo: Repo) -> list[Task]:
    """The latest copy of each cleared task, the newest first."""
    listing = repo.scan(COPIES)
    latest: dict[str, Task] = {}
    for path in sorted(listing, key=lambda path: listing[path].st_mtime_ns, reverse=True):
        if fields := handoff.read_fields(repo, path):
            latest.setdefault(fields["key"], Task(repo, path, fields))
    return list(latest.values())


def cleared_on(copy: Task) -> str:
    return copy.path.removeprefix(f"{COPIES}/")[:10]


def restore(repo: Repo, name: str) -> Task:
    with repo.lock():
        copy = pick(name, copies(repo), "tasks.unknown_cleared").readable()
        for task in Board(repo).local:
            if task.key == copy.key:
                raise UserError(say("tasks.restore.exists", name=task.name, path=task.path, copy=copy.path))
        stem, _, suffix = copy.path.rpartition("/")[2].rpartition(".")
        path = repo.free_path(repo.config.handoffs, stem, f".{suffix}")
        repo.write(path, copy.text())
        repo.remove(copy.path)
        return index.sync(repo).at(path)
