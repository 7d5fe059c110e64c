"""An issue as every tracker gives it. Hooks load this module, so it is kept light."""

from __future__ import annotations

from operator import attrgetter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

# "backlog" is open but not planned (triage included); "open" and "started" are the active states.
STATES = ("backlog", "open", "started", "closed")
RESOLUTIONS = ("done", "dropped")
PRIORITIES = ("urgent", "high", "medium", "low")
TIERS = ("trivial", "non-trivial", "complex")
# No tracker has a field for the tier, and all of them have labels.
TIER_LABEL = "tier:"


class Comment:
    """A comment, in Markdown."""

    __slots__ = ("author", "body", "created")

    def __init__(self, body: str, author: str = "", created: str = "") -> None:
        self.body = body
        self.author = author
        self.created = created

    def to_json(self) -> dict[str, str]:
        return {"author": self.author, "created": self.created, "body": self.body}


class Issue:
    """One issue. Text that is absent is "", never None.

    `Issue(**issue.to_json())` gives the issue back, without its comments; caches rely on that.
    """

    FIELDS = (
        "id", "title", "state", "resolution", "priority", "estimate", "labels", "parent", "blockers",
        "project", "cycle", "assignee", "created", "updated", "url", "source", "body",
    )  # fmt: skip
    __slots__ = (*FIELDS, "comments")

    def __init__(
        self,
        id: str,
        title: str,
        state: str = "open",
        resolution: str = "",
        priority: str = "",
        estimate: float | None = None,
        labels: Iterable[str] = (),
        parent: str = "",
        blockers: Iterable[str] = (),
        project: str = "",
        cycle: str = "",
        assignee: str = "",
        created: str = "",
        updated: str = "",
        url: str = "",
        source: str = "",
        body: str = "",
        comments: Iterable[Comment] = (),
    ) -> None:
        self.id = id  # The tracker's own key: HMI-18, #12, PROJ-7, ws-7k2m9x. "" until it is created.
        self.title = title
        self.state = state  # One of STATES.
        self.resolution = resolution  # One of RESOLUTIONS, when closed.
        self.priority = priority  # One of PRIORITIES.
        self.estimate = estimate  # In the team's own unit.
        self.labels = list(labels)
        self.parent = parent
        self.blockers = list(blockers)  # Keys of the issues that block this one; closed ones may be there.
        self.project = project  # The project or milestone, by name.
        self.cycle = cycle  # The cycle or sprint, by name or number.
        self.assignee = assignee
        self.created = created  # ISO 8601 in UTC, as 2027-01-02T09:30:00Z, so that text order is time order.
        self.updated = updated
        self.url = url  # For the built-in tracker, the file's path from the repository's root.
        self.source = source  # Where an import or a plan took it from, if the tracker can keep that.
        self.body = body  # Markdown, with "\n" line ends.
        self.comments = list(comments)

    @property
    def active(self) -> bool:
        """Whether somebody may be asked to work on it now."""
        return self.state in ("open", "started")

    @property
    def tier(self) -> str | None:
        """The tier that somebody set, or None where it is to be inferred."""
        for label in self.labels:
            tier = label.lower().removeprefix(TIER_LABEL).strip()
            if label.lower().startswith(TIER_LABEL) and tier in TIERS:
                return tier
        return None

    def row(self) -> tuple[Any, ...]:
        """The arguments that make it again, without its comments. The body is the last."""
        return _row_of(self)

    def to_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.FIELDS}

    def to_json_with_comments(self) -> dict[str, Any]:
        return {**self.to_json(), "comments": [comment.to_json() for comment in self.comments]}

    @classmethod
    def from_json_with_comments(cls, values: dict[str, Any]) -> Issue:
        return cls(**{**values, "comments": [Comment(**comment) for comment in values["comments"]]})

    def copy(self) -> Issue:
        return Issue(**self.to_json(), comments=self.comments)


_row_of = attrgetter(*Issue.FIELDS)
