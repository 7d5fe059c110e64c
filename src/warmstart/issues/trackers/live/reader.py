"""Reads through the cache: fetches what changed, notices what is gone, and falls back when offline."""

from __future__ import annotations

import json
import time
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any

from warmstart.base.errors import UserError
from warmstart.base.messages import say
from warmstart.base.repo import Repo
from warmstart.base.text import checksum, one_line
from warmstart.issues.model import Issue
from warmstart.issues.trackers import snapshot
from warmstart.issues.trackers.live.errors import Missing, Unavailable
from warmstart.issues.trackers.live.service import Node, Record, Service, unless_refused
from warmstart.issues.trackers.results import Listing

# A change can reach a service's index after a later one has.
_OVERLAP = timedelta(minutes=5)
_DAY = 86_400
# No service lists a renamed label or project as a change, so everything is fetched again now and then.
_SWEEP_EVERY, _MOST_SWEPT = 7 * _DAY, 20_000
# Past this many, fetching everything in pages is cheaper than asking after each.
_MOST_SINGLE_READS = 25


class Reader:
    def __init__(self, repo: Repo, spec: str, service: Service) -> None:
        self.service = service
        self._repo, self._spec = repo, spec
        self._offline = False
        self._load()

    def issues(self, progress: Callable[[int], None] | None) -> Listing:
        self._catch_up()
        try:
            with self.service.answering():
                self._refresh(progress)
        except Unavailable as error:
            self._offline = True
            self._load()  # Half a refresh is not to be kept.
            if self._cache.refreshed is None:
                raise Unavailable(f"{error} {say('trackers.nothing_cached')}") from None
            cache = self._cache
            return Listing(cache.issues(), age=cache.age(), offline=str(error), current_cycle=cache.cycle)
        except UserError:
            self._load()
            raise
        self._save()
        if time.time() - self._cache.swept_at > _SWEEP_EVERY and len(self._cache.rows) <= _MOST_SWEPT:
            self._sweep(progress)
        return Listing(self._cache.issues(), current_cycle=self._cache.cycle)

    def get(self, key: str) -> tuple[Issue, float | None]:
        try:
            with self.service.answering():
                record = self.read(key)
                record.issue.comments = self.service.comments(record)
        except Unavailable:
            self._catch_up()
            if cached := self._cache.get(key):
                return cached
            raise
        self.remember(record, key, with_comments=True)
        # Handoffs copy it.
        return Issue.from_json_with_comments(self.scrubbed(record.issue.to_json_with_comments())), None

    def goals(self) -> list[str]:
        self._catch_up()
        if self._offline and self._cache.refreshed is not None:
            return self._cache.goals  # One wait is enough.
        try:
            with self.service.answering():
                goals = unless_refused(self.service.goals) or ()
                self._cache.goals = [self.scrubbed(one_line(goal)) for goal in goals]
        except Unavailable:
            if self._cache.refreshed is None:
                raise
        else:
            self._save()
        return self._cache.goals

    def check_access(self) -> str:
        with self.service.answering():
            self.service.verify()
            user = self.service.whoami()
            return self.service.http.message("reached", target=self.service.target, user=user)

    def read(self, key: str) -> Record:
        """Straight from the service. An issue that is gone leaves the cache too."""
        try:
            return self.service.read(key)
        except Missing:
            self._catch_up()
            self._cache.drop(key)
            self._save()
            raise

    def remember(self, record: Record, asked_as: str, *, with_comments: bool = False) -> None:
        self._catch_up()
        self._put(record, asked_as)
        if with_comments and record.ours:
            comments = [self.scrubbed(comment.to_json()) for comment in record.issue.comments]
            self._cache.rows[record.issue.id]["comments"] = comments
        self._save()

    def scrubbed(self, value: Any) -> Any:
        """Fields or texts, fit to be saved."""
        if isinstance(value, dict):
            return {name: self.scrubbed(each) for name, each in value.items()}
        if isinstance(value, list):
            return list(map(self.scrubbed, value))
        return self.service.http.access.scrub(value) if isinstance(value, str) else value

    def _load(self) -> None:
        self._stamp = snapshot.stamp(self._repo)
        self._cache = snapshot.Snapshot(self._repo, self._spec, self.service.http.access.address)
        self.service.facts = self._cache.facts

    def _catch_up(self) -> None:
        """Another window may have saved since we loaded."""
        if self._stamp != snapshot.stamp(self._repo):
            self._load()

    def _save(self) -> None:
        self._cache.save()
        self._stamp = snapshot.stamp(self._repo)

    def _sweep(self, progress: Callable[[int], None] | None) -> None:
        """The list is up to date already, so if this fails it only waits for its next turn."""
        self._cache.facts.clear()
        try:
            with self.service.answering():
                self._refresh(progress, whole=True)
        except UserError:
            self._load()
            self._cache.swept_at = time.time()
        self._save()

    def _refresh(self, progress: Callable[[int], None] | None, whole: bool = False) -> None:
        cache, survey = self._cache, self.service.survey()
        whole = whole or cache.refreshed is None or cache.identity != survey.identity
        self._fetch_changes(whole, progress)
        overdue = time.time() - cache.counted_at > _DAY
        doubtful = overdue if survey.count is None else self._surplus(survey.count) != cache.surplus
        if doubtful and not whole:
            self._reconcile(progress)
        if doubtful or whole:
            cache.surplus, cache.counted_at = self._surplus(survey.count), time.time()
        self._reread(self._outdated()[:_MOST_SINGLE_READS])
        cache.identity, cache.cycle, cache.refreshed = survey.identity, one_line(survey.cycle), time.time()

    def _fetch_changes(self, whole: bool, progress: Callable[[int], None] | None) -> None:
        cache = self._cache
        mark = "" if whole else cache.mark
        newest, seen = "", set()
        for page in self.service.changes(datetime.fromisoformat(mark) - _OVERLAP if mark else None):
            news, times = False, []
            for node in page:
                key, updated = self.service.head(node)
                seen.add(key)
                times.append(updated)
                if self._is_news(key, updated, node, whole):
                    self._put(self.service.record(node), key)
                    news = True
            if progress:
                progress(len(seen))
            newest = max([newest, *times])
            # After a bulk edit the overlap can hold thousands of issues that we already have.
            # The rest may be skipped only if the pages have really come down past the mark.
            past_mark = mark and page and newest >= mark >= times[-1]
            if past_mark and not news and times == sorted(times, reverse=True):
                break
        if whole:
            cache.rows = {key: row for key, row in cache.rows.items() if key in seen}
            cache.swept_at = time.time()
        cache.mark = newest or mark

    def _is_news(self, key: str, updated: str, node: Node, whole: bool) -> bool:
        row = self._cache.rows.get(key)
        if row is None or whole:
            return True
        # A search that lags can offer an older state than the one we wrote and read back.
        return bool(row["version"] != _version(node) and updated >= row["updated"])

    def _surplus(self, count: int | None) -> int | None:
        """Compared with its last value, not with zero: a service may count what we cannot see."""
        return None if count is None else count - sum(row["counted"] for row in self._cache.rows.values())

    def _reconcile(self, progress: Callable[[int], None] | None) -> None:
        ours = {key for key, row in self._cache.rows.items() if row["counted"]}
        unexplained = sorted(ours ^ self.service.census())
        if len(unexplained) > _MOST_SINGLE_READS:
            self._fetch_changes(True, progress)
        else:
            self._reread(unexplained)

    def _outdated(self) -> list[str]:
        """Open issues that may have changed unlisted: a relative is gone, or a blocker is in another team."""
        rows, yesterday = self._cache.rows, time.time() - _DAY
        return [
            key
            for key, row in rows.items()
            if row["issue"] and row["issue"]["state"] != "closed" and row["read"] < yesterday
            if not row["read"] or any(blocker not in rows for blocker in row["issue"]["blockers"])
        ]

    def _reread(self, keys: list[str]) -> None:
        for key in keys:
            try:
                self._put(self.service.record(self.service.fetch(key)), key)
            except Missing:
                self._cache.drop(key)

    def _put(self, record: Record, asked_as: str) -> None:
        issue, rows = record.issue, self._cache.rows
        if issue.id != asked_as or record.hidden:
            self._cache.drop(asked_as)
        if record.ours:
            rows[issue.id] = {
                **rows.get(issue.id, {}),
                "issue": None if record.hidden else self.scrubbed(issue.to_json()),
                "version": _version(record.node),
                "updated": issue.updated,
                "counted": record.counted,
                "read": time.time(),
            }


def _version(node: Node) -> str:
    """Times alone will not do: two changes can fall within one second."""
    return checksum(json.dumps(node, sort_keys=True))
