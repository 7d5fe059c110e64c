"""Score an issue's title and body. Its priority is not an input."""

from __future__ import annotations

import os

from warmstart.base.errors import UsageError
from warmstart.base.messages import say
from warmstart.base.text import checksum, one_line
from warmstart.issues.model import TIERS
from warmstart.issues.score.advice import advice, commitment_gap
from warmstart.issues.score.evidence import Evidence
from warmstart.issues.score.reading import Reading
from warmstart.issues.score.result import Score
from warmstart.issues.score.verdict import Verdict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable


def score(title: str, body: str, *, tier: str | None = None, goals: Iterable[str] = ()) -> Score:
    """`tier` overrides the inferred one, and `goals` are those that Commitment may name."""
    return judge(Evidence(Reading(title, body)), tier, goals)


def version() -> str:
    """Changes when the scorer does, for whoever caches scores."""
    with os.scandir(os.path.dirname(__file__)) as entries:
        stamps = [
            (each.name, each.stat().st_size, each.stat().st_mtime_ns) for each in entries if each.is_file()
        ]
    return checksum(str(sorted(stamps)))


def judge(found: Evidence, tier: str | None, goals: Iterable[str]) -> Score:
    if tier and tier not in TIERS:
        raise UsageError(say("score.unknown_tier", tier=one_line(tier, 40), tiers=", ".join(TIERS)))
    verdict = Verdict(found, tier)
    ready = verdict.ready()
    lines, missing = advice(verdict, ready=ready), verdict.lacking()
    if gap := commitment_gap(verdict, list(goals)):
        lines.append(gap)
        missing.append("commitment")
    return Score(
        tier=verdict.tier,
        why=verdict.why,
        how=verdict.how,
        where=verdict.where,
        done=verdict.done,
        ready=ready,
        advice=lines,
        missing=missing,
    )
