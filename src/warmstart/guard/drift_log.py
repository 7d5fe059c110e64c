"""Tells the agent of drift once, and counts it for `weekly` and the report."""

from __future__ import annotations

from warmstart.base import log

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from warmstart.base.findings import Finding
    from warmstart.guard.turn import Turn


def record(turn: Turn, findings: Iterable[Finding]) -> None:
    if not turn.remembers:
        return
    for finding in findings:
        log.record(turn.repo, "drift", code=finding.code, path=finding.path, doc=finding.doc)


def unheard(turn: Turn, findings: Iterable[Finding]) -> list[Finding]:
    """An open question is one thing however many files it governs. Anything else is one thing per file."""
    fresh = [
        finding
        for finding in findings
        if turn.once(f"{finding.code}:{finding.doc}:{'' if finding.code == 'undecided' else finding.path}")
    ]
    record(turn, fresh)
    return fresh


def tell_new(turn: Turn, findings: Iterable[Finding]) -> None:
    turn.tell_findings(unheard(turn, findings))
