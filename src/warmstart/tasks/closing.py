"""Finishing a task: its closing note, and the records that outlive its handoff."""

from __future__ import annotations

import os
import re

from warmstart.base import frontmatter, git
from warmstart.base.messages import say
from warmstart.base.secrets import redact
from warmstart.base.text import checksum, fold, printable, slug, today
from warmstart.tasks import actions, handoff
from warmstart.tasks.claims import Claims
from warmstart.tasks.places import name_from
from warmstart.tasks.words import name_key

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.base.repo import Repo
    from warmstart.tasks.model import Task

RECORDS = ".warmstart/records"
TRAILER = "Task"
_IN_ISSUE = "issue "


def closing_note(task: Task, outcome: str = "") -> str:
    """A commit message: the name, what came of it, why, what was decided, and the trailer."""
    text = task.text()
    parts = [task.name, outcome.strip(), handoff.section(text, "background").partition("\n\n")[0]]
    for kind in ("decisions", "unsure"):
        if items := handoff.items(handoff.section(text, kind)):
            parts.append("\n".join([say(f"tasks.section.{kind}") + ":", *(f"- {item}" for item in items)]))
    # Only the last line may count as this or any task's record.
    body = re.sub(rf"(?im)^(?=[ \t]*{TRAILER}[ \t]*[:：])", "> ", "\n\n".join(filter(None, parts)))
    issue = f"Issue: {task.issue}\n" if task.issue else ""
    return f"{printable(redact(body)[0])}\n\n{issue}{TRAILER}: {task.name}"


def finish(repo: Repo, task: Task, *, record: str = "", in_issue: bool = False) -> Task:
    """Mark a task done and free it. `record` is a closing note to keep in a file."""
    fields = {} if task.done else {"state": say("tasks.done_state")}
    if in_issue:
        fields["record"] = _IN_ISSUE + task.issue
    if record:
        fields["record"] = _write_record(task, record)
    finished = actions.change(task, lambda text: text, fields) if fields else task
    Claims(repo).drop(task.key)
    return finished


def _write_record(task: Task, note: str) -> str:
    """Named by its text, so that records never conflict, and a command that is run again adds no twin."""
    path = f"{RECORDS}/{today()}-{slug(task.name)}-{checksum(note)}.md"
    task.repo.write(path, frontmatter.render({"task": task.name, "closed": today()}) + f"\n{note}\n")
    return path


def record_of(task: Task) -> str | None:
    """Where a task is lastingly recorded, in words; None if nowhere."""
    if task.record.startswith(_IN_ISSUE):
        return say("tasks.record.issue", issue=task.record.removeprefix(_IN_ISSUE))
    if task.record.rpartition("/")[0] == RECORDS and os.path.isfile(task.repo.absolute(task.record)):
        return task.record
    commit = _commit_with_trailer(task)
    return say("tasks.record.commit", commit=commit) if commit else None


def _commit_with_trailer(task: Task) -> str | None:
    """On any branch, but not from before the task began: that was an earlier task of the same name."""
    tips = ["--ignore-missing", "--branches", "--remotes", "HEAD"]
    if task.base:
        tips.append(f"^{task.base}")
    log = git.ask(task.repo.root, "log", "-z", "--format=%h%n%B", "-i", f"--grep={TRAILER}", *tips, "--")
    names = (task.key, name_key(name_from(task.path)))
    for entry in (log or "").split("\0"):
        commit, _, message = entry.partition("\n")
        # Any line, since a squash merge leaves trailers indented in the middle of its message.
        for line in fold(message).split("\n"):
            label, colon, value = line.partition(":")
            if colon and label.strip() == TRAILER.lower() and name_key(value) in names:
                return commit
    return None
