"""Lists, sends or drops the writes that a tracker did not take."""

from __future__ import annotations

from dataclasses import dataclass, field

from warmstart.base.errors import UserError
from warmstart.base.messages import say
from warmstart.base.repo import Repo
from warmstart.base.secrets import refuse_secrets
from warmstart.base.text import one_line
from warmstart.issues.trackers import open_tracker, unsent
from warmstart.issues.trackers.remote import RemoteTracker
from warmstart.issues.trackers.unsent import Unsent


@dataclass
class Outcome:
    id: str
    status: str  # waiting, sent, would_send, dropped or failed
    action: str = ""
    key: str = ""
    text: str = ""
    notes: list[str] = field(default_factory=list)


def waiting(repo: Repo, ids: list[str]) -> list[Outcome]:
    """The named writes, or all, oldest first. A note says why each failed."""
    writes, damaged = _load(repo, ids)
    return [*damaged, *(_outcome(write, "waiting", [write.error] if write.error else []) for write in writes)]


def send(repo: Repo, ids: list[str], *, force: bool, dry_run: bool) -> list[Outcome]:
    """One write that fails, or cannot be read, does not hold up the rest."""
    writes, outcomes = _load(repo, ids)
    tracker = open_tracker(repo)
    for write in writes:
        try:
            if not isinstance(tracker, RemoteTracker) or tracker.spec != write.tracker:
                raise UserError(
                    say("trackers.other_tracker", id=write.id, tracker=one_line(write.tracker, 80))
                )
            refuse_secrets(write.text())  # The file may have been edited since it was checked.
            written = tracker.writer(dry_run).resend(write.id, force)
        except UserError as error:
            outcomes.append(_outcome(write, "failed", [str(error)]))
            continue
        if written:
            write.key = written.issue.id
            outcomes.append(_outcome(write, "would_send" if dry_run else "sent", written.notes))
    return outcomes


def drop(repo: Repo, ids: list[str]) -> list[Outcome]:
    known = _known(repo, ids)
    for write_id in known:
        unsent.discard(repo, write_id)
    return [Outcome(write_id, "dropped") for write_id in known]


def _known(repo: Repo, ids: list[str]) -> list[str]:
    pending = unsent.pending(repo)
    if unknown := [each for each in ids if each not in pending]:
        raise UserError(say("trackers.no_unsent", id=one_line(unknown[0], 40)))
    return list(dict.fromkeys(ids or pending))


def _load(repo: Repo, ids: list[str]) -> tuple[list[Unsent], list[Outcome]]:
    writes, damaged = list[Unsent](), list[Outcome]()
    for write_id in _known(repo, ids):
        try:
            writes += filter(None, [Unsent.load(repo, write_id)])
        except UserError as error:
            damaged.append(Outcome(write_id, "failed", notes=[str(error)]))
    return sorted(writes, key=lambda write: write.saved), damaged


def _outcome(write: Unsent, status: str, notes: list[str]) -> Outcome:
    return Outcome(write.id, status, write.action, write.key, write.text(), notes)
