"""What Linear, GitHub and Jira share. Reading the cache is light; the rest is loaded from `live` on use."""

from __future__ import annotations

import os
import re

from warmstart.base.errors import UserError
from warmstart.base.messages import say
from warmstart.base.text import fold, one_line
from warmstart.issues.trackers import snapshot
from warmstart.issues.trackers.results import Listing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.base.repo import Repo
    from warmstart.issues.change import Change
    from warmstart.issues.model import Issue
    from warmstart.issues.trackers.live.reader import Reader
    from warmstart.issues.trackers.live.service import Service
    from warmstart.issues.trackers.live.writer import Writer
    from warmstart.issues.trackers.protocol import Progress
    from warmstart.issues.trackers.results import Written


class RemoteTracker:
    """A subclass says how its keys are spelled, and how to reach its service."""

    KIND: str
    EXAMPLE: str
    TARGET: str  # What may follow the colon. It goes into paths and queries, so it is held to a pattern.
    ADDRESS_VARIABLE: str

    def __init__(self, repo: Repo, target: str) -> None:
        if not re.fullmatch(self.TARGET, target):
            spec = one_line(f"{self.KIND}:{target}", 80)
            raise UserError(say("trackers.bad_target", spec=spec, example=f"{self.KIND}:{self.EXAMPLE}"))
        self.repo = repo
        self.target = target
        self.spec = f"{self.KIND}:{target}"
        self._reader: Reader | None = None

    def connect(self) -> Service:
        raise NotImplementedError

    def key(self, typed: str) -> str:
        raise NotImplementedError

    def keys_in(self, text: str) -> list[str]:
        raise NotImplementedError

    def stamp(self) -> str:
        return f"{self.spec} {self._address()} {snapshot.stamp(self.repo)}"

    def issues(self, *, refresh: bool, bodies: bool = True, progress: Progress | None = None) -> Listing:
        if refresh:
            return self.reader().issues(progress)
        cached = self._cached()
        return Listing(cached.issues(), age=cached.age(), current_cycle=cached.cycle)

    def get(self, key: str, *, refresh: bool) -> tuple[Issue, float | None]:
        found = self.reader().get(key) if refresh else self._cached().get(key)
        if found is None:
            raise UserError(say("trackers.not_cached", key=key))
        return found

    def goals(self, *, refresh: bool) -> list[str]:
        return self.reader().goals() if refresh else self._cached().goals

    def create(self, draft: Issue, *, dry_run: bool = False) -> Written:
        return self.writer(dry_run).create(draft)

    def edit(self, base: Issue, change: Change, *, dry_run: bool = False) -> Written:
        return self.writer(dry_run).edit(base, change)

    def comment(self, key: str, text: str, *, dry_run: bool = False) -> Written:
        return self.writer(dry_run).comment(key, text)

    def check_access(self) -> str:
        return self.reader().check_access()

    def reader(self) -> Reader:
        if self._reader is None:
            from warmstart.issues.trackers.live.reader import Reader

            self._reader = Reader(self.repo, self.spec, self.connect())
        return self._reader

    def writer(self, dry_run: bool) -> Writer:
        from warmstart.issues.trackers.live.writer import Writer

        return Writer(self, dry_run)

    def _cached(self) -> snapshot.Snapshot:
        return snapshot.Snapshot(self.repo, self.spec, self._address())

    def _address(self) -> str:
        return address_of(os.environ.get(self.ADDRESS_VARIABLE, ""))


class PrefixedTracker(RemoteTracker):
    """A tracker whose keys are `PREFIX-12`."""

    TARGET = r"[A-Z0-9][A-Z0-9_]{0,49}"

    def __init__(self, repo: Repo, target: str) -> None:
        super().__init__(repo, target.upper())

    def key(self, typed: str) -> str:
        text = fold(typed).strip().upper()
        if number := re.fullmatch(r"#?([0-9]{1,9})", text):
            return f"{self.target}-{int(number[1])}"
        key = rf"({self.TARGET})-([0-9]{{1,9}})"
        if "://" in text:
            found = re.search(rf"(?:/ISSUES?/|/BROWSE/|SELECTEDISSUE=){key}(?![^/?#&])", text)
        else:
            found = re.fullmatch(key, text)
        if not found:
            raise UserError(say("trackers.bad_key", typed=one_line(typed, 80), example=f"{self.target}-12"))
        return f"{found[1]}-{int(found[2])}"

    def keys_in(self, text: str) -> list[str]:
        pattern = rf"(?<![\w-]){self.target.lower()}-([1-9][0-9]{{0,8}})(?!\w|\.[0-9])"
        numbers = re.findall(pattern, fold(text), re.ASCII)
        return [f"{self.target}-{number}" for number in dict.fromkeys(numbers)]


def address_of(written: str) -> str:
    """One spelling for an API's address, since the cache is tied to it."""
    address = written.strip().rstrip("/")
    if address:  # People paste Jira's API path, or a page from their browser.
        address = re.sub(
            r"(?<=[^/])/(rest/api/\w+|browse/.*|jira/(software|core|projects)\b.*)$", "", address
        )
    return address if "://" in address or not address else f"https://{address}"
