"""GitHub: `gh issue list --json`, with whichever fields were asked for."""

from __future__ import annotations

from warmstart.issues.imports.record import Record
from warmstart.issues.model import Comment, Issue
from warmstart.issues.times import utc
from warmstart.issues.words import bare, priority_of

FIELDS = "number,title,body,state,stateReason,labels,assignees,milestone,comments,createdAt,closedAt,url"


def read(record: Record) -> Issue:
    record.require("number", "title")
    closed = record.text("state").lower() == "closed" or record.values.get("closed") is True
    dropped = record.text("stateReason").lower() in ("not_planned", "duplicate")
    labels = [each.text("name") for each in record.each("labels")]
    return Issue(
        _key(record, record),
        record.text("title"),
        "closed" if closed else "open",
        ("dropped" if dropped else "done") if closed else "",
        priority=next(filter(None, map(_priority, labels)), ""),
        labels=labels,
        parent=_key(record.inner("parent"), record),
        blockers=[_key(each, record) for each in record.each("blockedBy", "number")],
        project=record.inner("milestone").text("title"),
        assignee=", ".join(each.text("login") for each in record.each("assignees", "login")),
        created=utc(record.text("createdAt")),
        updated=utc(record.text("closedAt") or record.text("updatedAt")),
        source=f"github:#{record.text('number')}",
        body=record.text("body"),
        comments=[
            Comment(each.text("body"), each.inner("author").text("login"), utc(each.text("createdAt")))
            for each in record.each("comments", "body")
        ],
    )


def _key(linked: Record, own: Record) -> str:
    """A number, unless the link leads to another repository, where that number is another issue."""
    there, here = (each.text("url").rpartition("/")[0] for each in (linked, own))
    if there and here and there != here:
        return linked.text("url")
    return linked.text("number") and f"#{linked.text('number')}"


def _priority(label: str) -> str | None:
    name = bare(label)
    stated = name.startswith("priority") or name in ("p0", "p1", "p2", "p3", "p4")
    return priority_of(name.removeprefix("priority")) if stated else None
