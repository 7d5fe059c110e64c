"""Writes a handoff, with a record of when and where. Hold the worktree's lock."""

from __future__ import annotations

import time

from warmstart.base import files, frontmatter, git
from warmstart.base.text import slug
from warmstart.tasks.handoff import checksum_of
from warmstart.tasks.places import PREFIX, spare_of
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


def stamp_of_last_commit(repo: Repo, path: str) -> dict[str, str]:
    """The best record there is of a handoff that was written by hand; empty if it is in no commit."""
    last = git.ask(repo.root, "log", "-1", "--format=%H %ci", "--", git.literal(path)) or ""
    commit, _, when = last.partition(" ")
    return {"updated": when, "commit": commit[:12], "branch": ""} if commit else {}


def save(task: Task, text: str, fields: dict[str, str]) -> None:
    named = {"task": task.name, "issue": task.issue, "base": task.base} if "task" in task.missing else {}
    # A task that is taken up again needs a new closing note.
    reopened = {"record": ""} if "state" in fields and not is_done(fields["state"]) else {}
    now = {key: value for key, value in stamp(task.repo).items() if key not in fields}
    changes = {**{key: value for key, value in named.items() if value}, **fields, **reopened, **now}
    write(
        task.repo, task.path, frontmatter.update(text, {key: each or None for key, each in changes.items()})
    )


def write(repo: Repo, path: str, text: str) -> None:
    """With a checksum, by which a later edit by hand is known, and a spare copy."""
    if matter := frontmatter.parse(text):
        text = frontmatter.update(text, {"checksum": checksum_of(matter.body)})
    repo.write(path, text)
    repo.private("state")
    files.write_text(repo.absolute(spare_of(path)), text, durable=False)
