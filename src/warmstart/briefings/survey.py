"""The active issues with their scores, and the cold-start rate over time."""

from __future__ import annotations

import time
from datetime import date
from typing import Any

from warmstart.base import log
from warmstart.base.repo import Repo
from warmstart.base.text import today
from warmstart.issues.blocks import is_empty
from warmstart.issues.lookups import update_count
from warmstart.issues.model import Issue
from warmstart.issues.query import Scope, caveats, in_order
from warmstart.issues.score.result import Score
from warmstart.issues.trackers import open_tracker
from warmstart.issues.trackers.protocol import Progress
from warmstart.work import advice

TREND_WEEKS = 12
_LOG = "cold-start"


class Survey:
    """One reading of the tracker, to share between briefings. It writes nothing to the tracker."""

    def __init__(
        self,
        repo: Repo,
        scope: Scope | None = None,
        *,
        refresh: bool = True,
        progress: Progress | None = None,
    ) -> None:
        self.repo = repo
        self.scope = scope or Scope(repo.config)
        self.tracker = open_tracker(repo)
        self.listing = self.tracker.issues(refresh=refresh, progress=progress)
        self.live = refresh and not self.listing.offline
        self.issues = self.scope.select(self.listing)
        active = in_order(issue for issue in self.issues if issue.active)
        self.scored = list(zip(active, advice.assess(repo, active), strict=True))
        self.ready = sum(score.ready for _, score in self.scored)
        update_count(repo, self.tracker)
        self._points = self._record()

    def header(self) -> dict[str, Any]:
        return {
            "date": today(),
            "tracker": self.tracker.spec,
            "scope": str(self.scope),
            "notes": caveats(self.listing),
            "cold_start": {**rate(self.ready, len(self.scored)), "method": "estimate"},
        }

    def thin(self) -> list[dict[str, Any]]:
        return [row(issue, score) for issue, score in self.scored if not score.ready]

    def trend(self) -> list[dict[str, Any]]:
        """The last reading of each week in which one was taken in this checkout, oldest first."""
        weeks = {date.fromisoformat(day).isocalendar()[:2]: (day, *counts) for day, counts in self._points}
        latest = sorted(weeks.values())[-TREND_WEEKS:]
        return [{"date": day, **rate(ready, active)} for day, ready, active in latest]

    def _record(self) -> list[tuple[str, tuple[int, int]]]:
        """Earlier readings of the same issues, and this one unless it comes from an old cache."""
        subject = f"{self.tracker.spec} {self.scope}".strip()
        points = [
            (time.strftime("%Y-%m-%d", time.localtime(entry["at"])), (entry["ready"], entry["active"]))
            for entry in log.entries(self.repo, _LOG)
            if entry.get("subject") == subject
        ]
        now = (today(), (self.ready, len(self.scored)))
        if self.scored and self.listing.age is None and points[-1:] != [now]:
            log.record(self.repo, _LOG, subject=subject, ready=self.ready, active=len(self.scored))
            points.append(now)
        return points


def rate(ready: int, active: int) -> dict[str, Any]:
    return {"ready": ready, "active": active, "rate": round(ready / active, 3) if active else None}


def row(issue: Issue, score: Score) -> dict[str, Any]:
    names = ("id", "title", "state", "priority", "url")
    return {
        **{name: getattr(issue, name) for name in names},
        "empty": is_empty(issue.body),
        **advice.as_json(issue.id, score),
    }
