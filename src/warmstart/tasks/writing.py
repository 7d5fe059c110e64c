"""Writes a handoff, with a record of when and where. Hold the worktree's lock."""

from __future__ import annotations

import time

from warmstart.base import frontmatter, git
from warmstart.base.text import slug
from warmstart.tasks.places import PREFIX
from warmstart.tasks.words import is_done

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.base.repo import Repo
    from warmstart.tasks.model import Task


def stamp(repo: Repo) -> dict[str, str]:
    """What `resume` later measures change against. Values that git has none of are empty."""
    return {
        "updated": time.strftime("%Y-%m-%d %H:%M:%S %z"),
        "branch": git.branch(repo.root) or "",
        "commit": (git.head(repo.root) or "")[:12],
    }


def opening_fields(repo: Repo, name: str, state: str, issue: str = "") -> dict[str, str]:
    now = stamp(repo)
    return {"task": name, "state": state, "issue": issue, **now, "base": now["commit"]}


def new_path(repo: Repo, name: str) -> str:
    return repo.free_path(repo.config.handoffs, PREFIX + slug(name))


def save(task: Task, text: str, fields: dict[str, str]) -> None:
    named = {"task": task.name} if "task" in task.missing else {}
    # A task that is taken up again needs a new closing note.
    reopened = {"record": ""} if "state" in fields and not is_done(fields["state"]) else {}
    changes = {**named, **fields, **reopened, **stamp(task.repo)}
    task.repo.write(
        task.path, frontmatter.update(text, {key: value or None for key, value in changes.items()})
    )
