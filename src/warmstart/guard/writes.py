"""Refuses a tool call that would change a frozen document."""

from __future__ import annotations

import os

from warmstart.base.errors import Unreadable
from warmstart.docs import frozen
from warmstart.guard import drift_log
from warmstart.guard.event import FileChange
from warmstart.guard.turn import absolute, list_findings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from warmstart.base.findings import Finding
    from warmstart.base.repo import Repo
    from warmstart.guard.turn import Turn

MAX_WARNINGS = 20  # `rm -r` of an adopted folder needs no more to make its point


def refuse_frozen(turn: Turn, changes: list[FileChange]) -> None:
    warnings = []
    for change in (each for given in changes for each in _single_files(turn, given)):
        finding = _judge(turn, change)
        if finding and finding.severity == "error":
            turn.reply.deny = list_findings([finding])
            drift_log.record(turn, [finding])
            return
        if finding:
            warnings.append(finding)
            if len(warnings) == MAX_WARNINGS:
                break
    drift_log.tell_new(turn, warnings)


def _single_files(turn: Turn, change: FileChange) -> Iterator[FileChange]:
    """A move is a deletion and a write, and a folder is each governed file below it."""
    leaves = change.deleted or change.moved_to is not None
    found = turn.locate(change.path)
    name = absolute(change.path, turn.event.cwd)
    if leaves and os.path.islink(name):
        pass  # removing a link leaves its target
    elif found and os.path.isdir(name):
        if leaves:
            yield from (FileChange(path, deleted=True) for path in _governed_below(turn, *found))
    else:
        yield FileChange(change.path, deleted=True) if leaves else change
    if change.moved_to is not None:
        yield FileChange(change.moved_to)


def _governed_below(turn: Turn, repo: Repo, folder: str) -> Iterator[str]:
    places = turn.places_of(repo)
    inner = [folder] if places.of(f"{folder}/") else [place.folder for place in places.inside(folder)]
    return (os.path.join(repo.root, path) for each in inner for path in repo.scan(each, ("",)))


def _judge(turn: Turn, change: FileChange) -> Finding | None:
    found = turn.locate(change.path)
    if found is None:
        return None
    repo, path = found
    try:
        before = repo.read_optional(path)
    except Unreadable:
        return frozen.is_frozen(repo, path)
    if change.deleted:
        return frozen.violation(repo, path, before, None) if before else None
    after = change.edit(before or "") if change.edit else None
    return (
        frozen.is_frozen(repo, path) if after is None else frozen.violation(repo, path, before or "", after)
    )
