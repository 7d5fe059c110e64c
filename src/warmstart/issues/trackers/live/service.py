"""What a remote tracker must provide. Caching, merging and recovery are written once, above this."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from typing import Any, TypeVar

from warmstart.base.errors import UserError
from warmstart.base.text import fold, one_line, with_newlines
from warmstart.issues.model import Comment, Issue
from warmstart.issues.times import utc
from warmstart.issues.trackers.live.errors import Missing, Refused
from warmstart.issues.trackers.live.http import Http

T = TypeVar("T")
Node = dict[str, Any]  # An object as the service sent it.
Step = Callable[[], object]  # One write.

_LINES = ("id", "title", "parent", "project", "cycle", "assignee", "url")
# A failed create can use up a number, so one missing key does not mean that there are no more.
_GAPS = 5


@dataclass
class Record:
    """An issue as it was read."""

    issue: Issue
    node: Node
    ours: bool = True  # False once it has moved to another team, project or repository.
    counted: bool = True  # Whether `Survey.count` and `census` include it.
    hidden: str = ""  # The message that says why it is no issue: a pull request, or in the trash.

    def __post_init__(self) -> None:
        """Anyone may have written this text, so only the body may hold a line end or a control code."""
        issue = self.issue
        for name in _LINES:
            setattr(issue, name, one_line(getattr(issue, name)))
        issue.labels = [one_line(label) for label in issue.labels]
        issue.blockers = [one_line(key) for key in issue.blockers]
        issue.body = with_newlines(issue.body, "\n")
        if isinstance(issue.estimate, float) and issue.estimate.is_integer():
            issue.estimate = int(issue.estimate)


@dataclass
class Survey:
    count: int | None  # A list of changes never shows a deletion; a count that no longer adds up does.
    identity: str = ""
    cycle: str = ""


class Service(ABC):
    TEXT_LIMIT: int
    REWRITES_MARKDOWN = True
    IDEMPOTENT = False  # Whether a create that is sent twice with one token makes one thing.

    http: Http
    target: str
    facts: dict[str, Any]  # What it has learnt about the site. The cache keeps this between runs.

    @abstractmethod
    def verify(self) -> None:
        """Raise if the token is bad, or the team, repository or project is unknown."""

    @abstractmethod
    def whoami(self) -> str:
        """The token's owner."""

    @abstractmethod
    def survey(self) -> Survey: ...

    @abstractmethod
    def changes(self, since: datetime | None) -> Iterator[list[Node]]:
        """Pages of the issues changed since then, the latest change first."""

    @abstractmethod
    def head(self, node: Node) -> tuple[str, str]:
        """An issue's key and the time of its last change in UTC, at no cost."""

    @abstractmethod
    def record(self, node: Node) -> Record:
        """The whole issue, which may take further requests."""

    @abstractmethod
    def census(self) -> set[str]:
        """The keys of all counted issues."""

    @abstractmethod
    def fetch(self, key: str) -> Node:
        """One issue, wherever it has moved. Raises Missing."""

    @abstractmethod
    def comments(self, record: Record) -> list[Comment]: ...

    @abstractmethod
    def goals(self) -> list[str]:
        """The name of each open project or milestone."""

    @abstractmethod
    def plan(self, before: Record, wanted: Issue, notes: list[str]) -> list[Step]:
        """The writes that make the one into the other, its text first.

        Planning only reads. It respells `wanted` as the service will have it.
        """

    @abstractmethod
    def create(self, wanted: Issue, token: str, notes: list[str]) -> str:
        """Create an issue with what one request can carry, and give its key."""

    @abstractmethod
    def newest(self) -> int:
        """A number that any issue created from now on will exceed."""

    @abstractmethod
    def arrivals(self, newest: int, token: str) -> Iterator[Node]:
        """The issues among which a create would be, had it arrived."""

    @abstractmethod
    def post_comment(self, record: Record, text: str, token: str) -> None: ...

    def read(self, key: str) -> Record:
        try:
            record = self.record(self.fetch(key))
        except Missing:
            self.verify()  # An unknown project, or Jira with a bad token, looks just like a missing issue.
            raise Missing(self.http.message("no_issue", key=key)) from None
        if record.hidden:
            raise Missing(self.http.message(record.hidden, key=key))
        return record

    def parent_of(self, wanted: Issue) -> Record:
        """The parent that a person named, whose key is then corrected if it has moved."""
        parent = self.read(wanted.parent)
        wanted.parent = parent.issue.id
        return parent

    def pages(self, page: Callable[[str | None], tuple[list[Node], str | None]]) -> Iterator[list[Node]]:
        """`page` takes a cursor, and gives a page and the next cursor."""
        cursor: str | None = None
        seen: set[str | None] = set()
        while cursor not in seen:
            seen.add(cursor)
            nodes, cursor = page(cursor)
            yield nodes
            if not cursor:
                return
        raise UserError(self.http.message("endless_pages"))

    def choose(self, wanted: Issue, field: str, choices: Mapping[str, T]) -> T:
        """What stands for the project or cycle that a person named, whose spelling is then corrected."""
        name = getattr(wanted, field)
        for choice, value in choices.items():
            if fold(one_line(choice)) == fold(one_line(name)):
                setattr(wanted, field, one_line(choice))
                return value
        raise UserError(self.http.message(f"unknown_{field}", name=name, choices=", ".join(choices) or "-"))

    @contextmanager
    def answering(self) -> Iterator[None]:
        """An answer of the wrong shape is the server's fault, or the address's: not a crash."""
        try:
            yield
        except (LookupError, TypeError, AttributeError, ValueError) as error:
            raise UserError(self.http.message("unexpected", cause=repr(error))) from None


class NumberedService(Service):
    """A create takes no token here, so one that went unconfirmed is looked for among the newest numbers."""

    @abstractmethod
    def latest_first(self) -> Iterator[list[Node]]:
        """Pages of issues, by when they were created."""

    @abstractmethod
    def number(self, node: Node) -> int: ...

    @abstractmethod
    def key_for(self, number: int) -> str: ...

    def newest(self) -> int:
        return max(map(self.number, next(self.latest_first())), default=0)

    def arrivals(self, newest: int, token: str) -> Iterator[Node]:
        """A list can lag behind writes, and reading by key does not: so also try the keys that come next."""
        last = newest
        for page in self.latest_first():
            newer = [node for node in page if self.number(node) > newest]
            yield from newer
            last = max([last, *map(self.number, newer)])
            if len(newer) < len(page):
                break
        for number in count(last + 1):
            try:
                yield self.fetch(self.key_for(number))
                last = number
            except Missing:
                if number - last >= _GAPS:
                    return


def unless_refused(request: Callable[[], T]) -> T | None:
    """What we can do without: an older server may lack it, and a narrow token may not be shown it."""
    try:
        return request()
    except Refused:
        return None


def time_of(node: Node, field: str) -> str:
    return utc(name_of(node, field))


def comment_of(body: str | None, author: str, created: str) -> Comment:
    return Comment(with_newlines(body or "", "\n"), one_line(author), created)


def name_of(node: Node | None, field: str = "name") -> str:
    return str((node or {}).get(field) or "")


def differences(before: list[str], wanted: list[str]) -> tuple[list[str], list[str]]:
    """What to add and what to remove. Trackers ignore case in labels and keys."""
    had, wants = set(map(fold, before)), set(map(fold, wanted))
    return [x for x in wanted if fold(x) not in had], [x for x in before if fold(x) not in wants]


def changed(before: Issue, wanted: Issue, *names: str) -> list[str]:
    return [name for name in names if getattr(before, name) != getattr(wanted, name)]


def blank() -> Record:
    """What a new issue is compared with."""
    return Record(Issue("", "", state=""), {})
