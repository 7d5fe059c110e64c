"""Whether the memory is getting better or worse, and where it is weakest."""

from __future__ import annotations

import time
from collections import Counter
from typing import Any

from warmstart.base import log
from warmstart.base.repo import Repo
from warmstart.base.text import fold, shell_word
from warmstart.briefings.survey import Survey, rate
from warmstart.docs.catalog import Catalog
from warmstart.issues.blocks import read_blocks
from warmstart.issues.model import Issue
from warmstart.issues.repair import DIMENSIONS
from warmstart.issues.times import now
from warmstart.issues.words import bare

DAYS = 7


def weekly(survey: Survey) -> dict[str, Any]:
    """The briefing as JSON values."""
    since = now(DAYS)
    scores = [score for _, score in survey.scored]
    means = {
        name: round(sum(getattr(score, name) for score in scores) / len(scores), 2)
        for name in (DIMENSIONS if scores else ())
    }
    new = [score for issue, score in survey.scored if issue.created >= since]
    return {
        **survey.header(),
        "trend": survey.trend(),
        "new_this_week": rate(sum(score.ready for score in new), len(new)),
        "dimensions": means,
        "weakest": min(means, key=means.__getitem__) if min(means.values(), default=2) < 2 else None,
        "thin": survey.thin(),
        "goals": _goals(survey, since),
        "drift": drift_caught(survey.repo),
        "unwatched": _unwatched(Catalog(survey.repo)),
    }


def _goals(survey: Survey, since: str) -> list[dict[str, Any]]:
    """A row for each goal, and one whose name is None for the issues that serve none."""
    names = survey.repo.config.goals or survey.tracker.goals(refresh=survey.live)
    names = names or sorted({issue.project for issue in survey.issues if issue.project and issue.active})
    if not names:
        return []
    rows: dict[str | None, dict[str, Any]] = {
        name: {"name": name, "active": 0, "ready": 0, "closed": 0} for name in (*names, None)
    }
    forms = [(bare(part), name) for name in names for part in (name, *name.split(":"))]  # "G1: fewer tickets"
    forms.sort(key=lambda pair: -len(pair[0]))
    for issue, score in survey.scored:
        counts = rows[_goal_of(issue, forms)]
        counts["active"] += 1
        counts["ready"] += score.ready
    for issue in survey.issues:
        if issue.resolution == "done" and issue.updated >= since:
            rows[_goal_of(issue, forms)]["closed"] += 1
    return [counts for name, counts in rows.items() if name or counts["active"] or counts["closed"]]


def _goal_of(issue: Issue, forms: list[tuple[str, str]]) -> str | None:
    """The goal that its Commitment names, the longest name first; or else its project."""
    commitment = bare(read_blocks(issue.body).get("commitment", ""))
    named = (name for form, name in forms if form and form in commitment)
    return next(named, None) or next((name for _, name in forms if fold(name) == fold(issue.project)), None)


def drift_caught(repo: Repo, days: int = DAYS) -> dict[str, Any]:
    """What the hooks of this checkout reported, each rule, file and document counted once."""
    start = time.time() - days * 86400
    entries = (entry for entry in log.entries(repo, "drift") if entry["at"] >= start)
    caught = dict.fromkeys((entry.get("code"), entry.get("path"), entry.get("doc")) for entry in entries)
    return {
        "days": days,
        "total": len(caught),
        "by_code": dict(Counter(code for code, _, _ in caught).most_common()),
        "by_doc": dict(Counter(doc for _, _, doc in caught if doc).most_common()),
    }


def _unwatched(catalog: Catalog) -> list[dict[str, Any]]:
    """Retired designs that could come back unnoticed, the latest first. Archived evidence was never one."""
    found = []
    for doc in sorted(catalog.docs, key=lambda doc: doc.retired or doc.updated, reverse=True):
        if doc.status in ("deprecated", "superseded") and not doc.watch:
            command = f'warmstart doc watch {shell_word(doc.handle)} "…"'  # refused if pasted as it is
            found.append({**catalog.as_json(doc), "label": catalog.label(doc), "command": command})
    return found
