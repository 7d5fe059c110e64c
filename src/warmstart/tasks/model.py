"""A task, as its handoff describes it."""

from __future__ import annotations

import os
import time

from warmstart.base.errors import Unreadable
from warmstart.base.text import one_line, shell_word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from warmstart.base.repo import Repo


class Task:
    """Give only the fields that differ from these defaults; only those are cached."""

    name: str = ""
    key: str = ""  # the name as it is compared
    state: str = ""
    done: bool = False
    next: str = ""  # the start of the Next section, on one line
    issue: str = ""
    updated: str = ""  # an ISO date, or empty
    noted: str = ""  # the date with its time, to tell which of two copies is newer
    commit: str = ""  # HEAD at the last note
    base: str = ""  # HEAD when the task started
    record: str = ""  # where its closing note went, other than into a commit
    digest: str = ""
    by_hand: bool = False  # its text has changed since a command wrote it
    # For the rules:
    lines: int = 0
    empty: str = ""  # "body" if there is none, "sections" if it holds only headings
    missing: str = ""  # required keys that are absent
    blank_name_line: int = 0
    state_line: int = 1
    secret_line: int = 0
    problem: str = ""  # why the handoff cannot be read
    problem_line: int | None = None
    # Not from the file's text:
    modified: int = 0
    branch: str = ""  # only for a task of another worktree
    holder: str = ""  # the live session that has claimed it

    def __init__(self, repo: Repo, path: str, fields: dict[str, Any]) -> None:
        self.__dict__.update(fields)
        self.repo = repo
        self.path = path

    def text(self) -> str:
        """The whole handoff, as it is now."""
        return self.repo.read(self.path)

    def readable(self) -> Task:
        """Itself, or the error that says why nothing can be done with it."""
        if self.problem:
            raise Unreadable(self.problem, path=self.location, line=self.problem_line)
        return self

    @property
    def touched(self) -> str:
        """The last day on which it may have been worked on. Only an edit by hand leaves no better record."""
        if not self.by_hand:
            return self.updated
        return max(self.updated, time.strftime("%Y-%m-%d", time.localtime(self.modified // 10**9)))

    @property
    def location(self) -> str:
        """The path by which to open the handoff from this worktree."""
        return os.path.join(self.repo.root, self.path) if self.branch else self.path

    @property
    def short_state(self) -> str:
        """A state typed into the handoff may be of any length; lists have no room for that."""
        return one_line(self.state, self.repo.config.budgets["state_characters"])

    @property
    def word(self) -> str:
        """The task as an argument of a command that we print."""
        return shell_word(self.path if self.name.startswith("-") else self.name)

    @property
    def resume_command(self) -> str:
        return f"warmstart task resume {self.word}"

    def as_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "state": self.state,
            "handoff": self.path,
            "done": self.done,
            "next": self.next or None,
            "updated": self.updated or None,
            "issue": self.issue or None,
            "branch": self.branch or None,
            "worktree": self.repo.root if self.branch else None,
            "holder": self.holder or None,
            "problem": self.problem or None,
        }
