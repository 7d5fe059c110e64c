"""The score of each issue's text, remembered until the text changes."""

from __future__ import annotations

import time

from warmstart.base import cache
from warmstart.base.text import checksum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from warmstart.base.repo import Repo
    from warmstart.issues.model import Issue
    from warmstart.issues.score.result import Score


def text_scores(
    repo: Repo, issues: Iterable[Issue], seconds: float | None = None
) -> list[tuple[Issue, Score]]:
    """Each issue with its score. Past `seconds`, those not yet scored are left for the next call."""
    from warmstart.issues.score import scorer
    from warmstart.issues.score.result import Score

    known: dict[str, list[Any]] = cache.load(repo, "issue-scores", scorer.version()) or {}
    deadline = None if seconds is None else time.monotonic() + seconds
    scored, stale = [], False
    for issue in issues:
        mark = f"{len(issue.body)}:{checksum(f'{issue.tier} {issue.title} {issue.body}')}"
        entry = known.get(issue.id)
        if entry and entry[0] == mark:
            scored.append((issue, Score.from_json(entry[1])))
        elif deadline is None or time.monotonic() < deadline or not stale:
            score = scorer.score(issue.title, issue.body, tier=issue.tier, goals=repo.config.goals)
            known[issue.id], stale = [mark, score.as_json()], True
            scored.append((issue, score))
    if stale:
        cache.store(repo, "issue-scores", scorer.version(), known)
    return scored
