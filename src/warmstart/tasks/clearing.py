"""Deleting the handoffs of finished tasks, and bringing them back."""

from __future__ import annotations

import time

from warmstart.base import files, frontmatter, git
from warmstart.base.errors import UserError
from warmstart.base.messages import say
from warmstart.base.text import one_line
from warmstart.tasks import closing, handoff, index
from warmstart.tasks.board import CLEARED, Board, pick
from warmstart.tasks.model import Task
from warmstart.tasks.places import SPARES, spare_of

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

    def preview(self) -> str:
        """What a person should know before agreeing."""
        lines = [say("tasks.clear.ready", name=self.task.name, path=self.task.path, record=self.record)]
        if self.undocumented:
            lines += [say("tasks.clear.undocumented"), *(f"- {one_line(each)}" for each in self.undocumented)]
        return "\n".join(lines)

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
        repo.remove(spare_of(task.path))
        index.sync(repo)
    return copy


def copies(repo: Repo) -> list[Task]:
    """The latest copy of each task that was cleared, or whose handoff went some other way; newest first."""
    listing = {**repo.scan(SPARES), **repo.scan(COPIES)}
    for path in repo.scan(repo.config.handoffs):
        listing.pop(spare_of(path), None)
    latest: dict[str, Task] = {}
    for path in sorted(listing, key=lambda path: files.modified_at(listing[path]), reverse=True):
        if fields := handoff.read_fields(repo, path):
            latest.setdefault(fields["key"], Task(repo, path, fields))
    return list(latest.values())


def cleared_on(copy: Task) -> str:
    """Empty if it was not `clear` that took the handoff away."""
    return copy.path.removeprefix(f"{COPIES}/")[:10] if copy.path.startswith(COPIES) else ""


def whereabouts(repo: Repo, typed: str) -> str:
    """What became of a task that is not here; empty if we do not know."""
    try:
        copy = pick(typed, copies(repo), "tasks.unknown_cleared")
    except UserError:
        return ""
    matter = frontmatter.parse(copy.readable().text())
    branch = one_line(matter.text("branch")) if matter else ""
    if cleared_on(copy):
        reason = "cleared"
    else:
        reason = "on_branch" if branch and branch != git.branch(repo.root) else "deleted"
    return say(f"tasks.absent.{reason}", name=copy.name, word=copy.word, branch=branch)


def restore(repo: Repo, name: str) -> Task:
    with repo.lock():
        copy = pick(name, copies(repo), "tasks.unknown_cleared").readable()
        for task in Board(repo).local:
            if task.key == copy.key:
                raise UserError(say("tasks.restore.exists", name=task.name, path=task.path, copy=copy.path))
        stem, _, suffix = copy.path.rpartition("/")[2].rpartition(".")
        path = repo.free_path(repo.config.handoffs, stem, f".{suffix}")
        repo.write(path, copy.text())
        if copy.path != spare_of(path):
            repo.remove(copy.path)
        return index.sync(repo).at(path)
