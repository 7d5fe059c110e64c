"""The agent is about to stop, or the session ends."""

from __future__ import annotations

import os

from warmstart.base import files
from warmstart.base.messages import say
from warmstart.guard import calls
from warmstart.guard.turn import list_findings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.base.findings import Finding
    from warmstart.guard.turn import Turn

FURTHER_WORK = 3  # file changes after a note that make the handoff stale again


def stop(turn: Turn) -> None:
    """Whatever is said here makes the agent go on, so it is said once, and only if someone is there."""
    if turn.event.continued or not turn.remembers:
        return
    if turn.event.attended and turn.session.written_at(calls.PATCHED):
        from warmstart.guard.edits import after_patches

        after_patches(turn)
    findings = _unmended(turn) + _unseen_changes(turn)
    if findings and turn.event.attended:
        turn.tell_findings(findings)
    elif findings:
        turn.reply.notices.append(list_findings(findings))
    if turn.event.attended:
        _remind(turn)


def session_end(turn: Turn) -> None:
    if turn.remembers:
        from warmstart.tasks.claims import Claims

        Claims(turn.repo).release(turn.session, cleared=turn.event.source == "clear")
        turn.session.end()


def _unmended(turn: Turn) -> list[Finding]:
    """Frozen files that this session changed, and has not restored."""
    paths_by_base: dict[str, set[str]] = {}
    for base, path in turn.session.items(calls.BROKEN):
        paths_by_base.setdefault(base, set()).add(path)
    if not paths_by_base:
        return []
    from warmstart.guard.shell_results import frozen_findings

    found = frozen_findings(turn, paths_by_base)
    turn.session.drop(calls.BROKEN)
    return [finding for finding in found if finding.severity == "error"]


def _unseen_changes(turn: Turn) -> list[Finding]:
    """A script may change files that its command never names. One `git status` a turn finds them."""
    windows = turn.session.items(calls.WINDOWS) + calls.unfinished(turn)
    if not windows:
        return []
    from warmstart.docs.changes import Changes

    turn.session.drop(calls.WINDOWS)
    first = min(start for start, _ in windows)
    changes, seen = Changes.since(turn.repo.root), calls.last_noted(turn.session)
    own = set()
    for path in [*changes.written, *changes.deleted]:
        at = calls.changed_at(turn, path)
        if seen.get(path, 0) < at and any(start <= at <= end for start, end in windows):
            own.add(path)
    own = calls.without_others(turn, own - (changes.deleted & seen.keys()), first)
    if not own:
        return []
    from warmstart.docs.frozen import violations
    from warmstart.guard import drift_log, edits

    for path in sorted(own)[:200]:
        calls.note_work(turn, [path], at=calls.changed_at(turn, path))
    governed = [path for path in own if turn.places.of(path)]
    found = violations(turn.repo, "HEAD", governed) if governed else []
    return drift_log.unheard(turn, found + edits.drift_since(turn, sorted(own - changes.deleted), "HEAD"))


def _remind(turn: Turn) -> None:
    if not calls.work(turn):
        return
    from warmstart.tasks.board import Board
    from warmstart.tasks.places import is_handoff, is_index

    task = Board(turn.repo).held(turn.session)
    if task is None or task.done:
        return
    noted = files.changed_at(os.stat(os.path.join(turn.repo.root, task.location)))
    version = [task.name, noted]
    if turn.session.get("reminded") == version:
        return

    def count(since: int) -> int:
        paths = calls.work(turn, since)
        return sum(not is_handoff(turn.repo, path) and not is_index(turn.repo, path) for path in paths)

    later = count(noted)
    if later >= (FURTHER_WORK if count(0) > later else 1):
        turn.session.put("reminded", version)
        turn.tell(say("guard.remind", name=task.word))
        turn.did.add("reminded")
