"""What there is to search. Each source has a cheap stamp, and is read only when that has changed."""

from __future__ import annotations

import time

from warmstart.base import cache, git
from warmstart.base.errors import Unreadable
from warmstart.base.messages import say
from warmstart.base.text import BOM, checksum
from warmstart.docs.catalog import Catalog
from warmstart.docs.model import ids_of, label
from warmstart.issues.trackers import open_tracker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from warmstart.base.repo import Repo
    from warmstart.docs.model import Doc
    from warmstart.issues.model import Issue
    from warmstart.tasks.model import Task

    Reading = tuple[list["Entry"], list[str]]  # and a note for each file that could not be read


class Entry:
    """One thing to find. `hit` is what a result says of it, and `mark` changes whenever its text does."""

    def __init__(
        self, key: str, hit: dict[str, Any], mark: str | None, text: Callable[[], str], *, past: bool
    ) -> None:
        self.key = key
        self.hit = hit
        self.mark = mark  # None while that cannot be told
        self.text = text
        self.past = past  # retired, closed or done


class Source:
    def __init__(self, kind: str, stamp: str | None, read: Callable[[], Reading]) -> None:
        self.kind = kind
        self.stamp = stamp
        self.read = read


def sources(repo: Repo) -> list[Source]:
    catalog, tracker = Catalog(repo), open_tracker(repo)

    def issues() -> Reading:
        listing = tracker.issues(refresh=False)
        notes = [_skipped(path, reason) for path, reason in listing.unreadable]
        if tracker.spec != "local" and listing.age is None:
            notes.append(say("search.never_fetched", tracker=tracker.spec))
        return list(map(_issue, listing.issues)), notes

    return [
        Source("doc", catalog.stamp, lambda: _documents(catalog)),
        Source("issue", tracker.stamp(), issues),
        _handoffs(repo),
    ]


def _handoffs(repo: Repo) -> Source:
    def tasks() -> list[Task]:
        from warmstart.tasks.board import Board

        return Board(repo).tasks

    def read(found: list[Task]) -> Reading:
        notes = [_skipped(task.location, task.problem) for task in found if task.problem]
        return [_handoff(task) for task in found if not task.problem], notes

    try:
        if len(git.worktrees(repo.root)) < 2:
            return Source("task", cache.stamp(repo.scan(repo.config.handoffs)), lambda: read(tasks()))
    except Unreadable:
        pass  # the board names the folder
    # Which worktree's copy of a task counts is the board's to say.
    found = tasks()
    marks = sorted(f"{task.location} {task.branch} {task.digest} {task.problem}" for task in found)
    return Source("task", checksum("\n".join(marks)), lambda: read(found))


def document_text(repo: Repo, path: str) -> str:
    """Its summary and body. Other metadata would make every document a hit for `status` or `owner`."""
    return _prose(lambda: repo.read(path), ("summary", "description"))


def _prose(read: Callable[[], str], fields: tuple[str, ...]) -> str:
    from warmstart.base import frontmatter

    text = ""
    try:
        text = read()
        matter = frontmatter.parse(text)
    except (FileNotFoundError, Unreadable):
        matter = None  # gone this instant, or adopted with front matter that is not ours to judge
    return "\n\n".join([*map(matter.text, fields), matter.body]) if matter else text.removeprefix(BOM)


def _documents(catalog: Catalog) -> Reading:
    from warmstart.docs.rules import unfinished_successions
    from warmstart.docs.trust import caveat

    now = time.time_ns()
    replaced = {
        old.path: say("docs.replaced_unmarked", id=old.id, by=f"{heir.id} ({heir.path})")
        for heir in catalog.docs
        for old in unfinished_successions(catalog, heir)
    }

    def entry(doc: Doc) -> Entry:
        hit = {"kind": "doc", **catalog.as_json(doc)}
        del hit["problem"]
        if doc.is_retired:
            heirs = catalog.successors(doc)
            names = ids_of(heirs)
            hit |= {"label": label(doc, heirs), "successors": names}
        else:
            hit["caveat"] = replaced.get(doc.path) or caveat(catalog, doc) or None
        status = catalog.listing[doc.path]
        mark = f"{hash(status)} {doc.watch}" if cache.settled(status, now) else None

        def text() -> str:
            return "\n\n".join([document_text(catalog.repo, doc.path), *doc.watch])

        return Entry(doc.path, hit, mark, text, past=doc.is_retired)

    notes = [_skipped(doc.path, doc.problem) for doc in catalog.docs if doc.problem]
    return [entry(doc) for doc in catalog.docs if not doc.problem], notes


def _issue(issue: Issue) -> Entry:
    hit = {"kind": "issue", "id": issue.id, "title": issue.title, "status": issue.state, "path": issue.url}
    text = "\n\n".join([issue.body, ", ".join(issue.labels)])
    return Entry(f"{issue.id} {issue.url}", hit, checksum(text), lambda: text, past=issue.state == "closed")


def _handoff(task: Task) -> Entry:
    hit = {"kind": "task", "id": task.name, "title": task.name, "status": "done" if task.done else "active"}
    hit |= {"path": task.path, "state": task.short_state}
    where = {"branch": task.branch or None, "worktree": task.repo.root if task.branch else None}
    return Entry(
        task.location, hit | where, task.digest, lambda: _prose(task.text, ("state", "issue")), past=task.done
    )


def _skipped(path: str, reason: str) -> str:
    return say("search.skipped", path=path, reason=reason)
