"""Which issues are meant, in what order, and which of them wait for others."""

from __future__ import annotations

from warmstart.base.messages import say
from warmstart.base.text import fold
from warmstart.issues.model import PRIORITIES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from warmstart.base.config import Config
    from warmstart.issues.model import Issue
    from warmstart.issues.trackers.protocol import Tracker
    from warmstart.issues.trackers.results import Listing

_STATE_RANK = {"started": 0, "open": 1, "backlog": 2, "closed": 3}
_PRIORITY_RANK = {priority: rank for rank, priority in enumerate((*PRIORITIES, ""))}


class Scope:
    """The part of a tracker that is this repository's. What is not given comes from the config; "" is any."""

    def __init__(
        self,
        config: Config,
        project: str | None = None,
        cycle: str | None = None,
        labels: Sequence[str] | None = None,
    ) -> None:
        self.project = config.tracker["project"] if project is None else project
        self.cycle = config.tracker["cycle"] if cycle is None else cycle
        self.labels = [label for label in ([config.tracker["label"]] if labels is None else labels) if label]

    def __str__(self) -> str:
        parts = [("project", self.project), ("cycle", self.cycle), *(("label", each) for each in self.labels)]
        return ", ".join(f"{name}={value}" for name, value in parts if value)

    def select(self, listing: Listing) -> list[Issue]:
        issues = listing.issues
        if self.project:
            issues = [issue for issue in issues if fold(issue.project) == fold(self.project)]
        if self.cycle:
            cycle = fold(listing.current_cycle if fold(self.cycle) == "current" else self.cycle)
            issues = [issue for issue in issues if cycle and fold(issue.cycle) == cycle]
        if self.labels:
            wanted = set(map(fold, self.labels))
            issues = [issue for issue in issues if wanted.issubset(map(fold, issue.labels))]
        return issues


def in_order(issues: Iterable[Issue]) -> list[Issue]:
    """Work in flight first; then by priority, and the oldest first."""
    return sorted(
        issues, key=lambda at: (_STATE_RANK[at.state], _PRIORITY_RANK[at.priority], at.created, at.id)
    )


class Links:
    """Parents and blockers among all of a tracker's issues."""

    def __init__(self, issues: Sequence[Issue]) -> None:
        self._issues = issues
        self._by_key = {fold(issue.id): issue for issue in issues}

    def get(self, key: str) -> Issue | None:
        return self._by_key.get(fold(key))

    def open_blockers(self, issue: Issue) -> list[str]:
        """One that we cannot see, in another team or branch, counts as open."""
        return [key for key in issue.blockers if not (found := self.get(key)) or found.state != "closed"]

    def startable(self, issues: Iterable[Issue]) -> list[Issue]:
        """Those that are open and wait for nothing. A parent with open children is done through them."""
        parents = {fold(each.parent) for each in self._issues if each.parent and each.state != "closed"}
        return [
            issue
            for issue in issues
            if issue.state == "open" and fold(issue.id) not in parents and not self._waits(issue)
        ]

    def _waits(self, issue: Issue) -> bool:
        """What blocks a parent blocks its children, unless it is one of them."""
        seen: set[str] = set()
        each: Issue | None = issue
        while each and each.id not in seen:
            seen.add(each.id)
            for key in self.open_blockers(each):
                blocker = self.get(key)
                if each is issue or not blocker or self.get(blocker.parent) is not each:
                    return True
            each = self.get(each.parent)
        return False

    def reaches(self, start: str, target: str, *, by_parent: bool) -> bool:
        """Whether following parents, or else blockers, from one issue leads to another."""
        seen, pending = {fold(start)}, [fold(start)]
        for key in pending:  # grows as links are followed
            if issue := self._by_key.get(key):
                fresh = set(map(fold, [issue.parent] if by_parent else issue.blockers)) - seen
                seen |= fresh
                pending += fresh
        return fold(target) in seen

    def deadlocked(self) -> list[Issue]:
        """The issues on a circle of open blockers: those left when both ends of each chain are peeled off."""
        edges = {
            (key, fold(blocker))
            for key, issue in self._by_key.items()
            for blocker in (self.open_blockers(issue) if issue.state != "closed" else ())
        }
        edges = _peeled({(later, first) for first, later in _peeled(edges)})
        return [self._by_key[key] for key in sorted({first for first, _ in edges})]


def _peeled(edges: set[tuple[str, str]]) -> set[tuple[str, str]]:
    """The edges that some circle leads to."""
    leaving: dict[str, list[str]] = {}
    arriving: dict[str, int] = {}
    for first, later in edges:
        leaving.setdefault(first, []).append(later)
        arriving[later] = arriving.get(later, 0) + 1
    free = [key for key in leaving if key not in arriving]
    for key in free:  # grows as keys come free
        for later in leaving.pop(key, ()):
            arriving[later] -= 1
            if not arriving[later]:
                free.append(later)
    return {edge for edge in edges if edge[0] in leaving}


def look_up(tracker: Tracker, typed: str, *, refresh: bool = True) -> tuple[Issue, list[str]]:
    """The issue that a person named, and a note if it comes from a cache."""
    issue, age = tracker.get(tracker.key(typed), refresh=refresh)
    return issue, [] if age is None else [_age_note(age)]


def caveats(listing: Listing) -> list[str]:
    """What the reader must know about a listing: that it is old, or that files are missing from it."""
    lines = [say("issues.skipped_file", path=path, reason=reason) for path, reason in listing.unreadable]
    if listing.age is not None:
        lines.append(f"{listing.offline} {_age_note(listing.age)}".strip())
    elif listing.offline:
        lines.append(listing.offline)
    return lines


def _age_note(seconds: float) -> str:
    minutes = int(seconds // 60)
    unit, size = ("minutes", 1) if minutes < 120 else ("hours", 60) if minutes < 2880 else ("days", 1440)
    return say("issues.from_cache", age=say(f"issues.{unit}", count=minutes // size))
