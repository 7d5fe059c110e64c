"""The score of each issue's text, remembered until the text changes."""

from __future__ import annotations

from warmstart.base import cache
from warmstart.base.text import checksum
from warmstart.issues.score.result import Score

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from warmstart.base.repo import Repo
    from warmstart.issues.model import Issue


def text_mark(title: str, body: str, tier: str | None) -> str:
    """Changes with anything that a score is made from."""
    return f"{len(title)}:{len(body)}:{checksum(f'{tier} {title}')}{checksum(body)}"


def text_scores(repo: Repo, issues: Iterable[Issue], at_most: int | None = None) -> list[tuple[Issue, Score]]:
    """Each issue with its score, less the advice. Past `at_most` new texts, the others are left out."""
    known: dict[str, list[Any]] = cache.load(repo, "issue-scores", "") or {}
    scored, fresh = [], 0
    for issue in issues:
        mark = text_mark(issue.title, issue.body, issue.tier)
        if known.get(issue.id, [""])[0] != mark:
            if fresh == at_most:
                continue
            from warmstart.issues.score import scorer

            score = scorer.score(issue.title, issue.body, tier=issue.tier, goals=repo.config.goals)
            known[issue.id], fresh = [mark, {**score.as_json(), "advice": []}], fresh + 1
        scored.append((issue, Score.from_json(known[issue.id][1])))
    if fresh:
        cache.store(repo, "issue-scores", "", known)
    return scored
