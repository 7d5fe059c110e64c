"""beads: `.beads/issues.jsonl`, `bd export`, or `bd list --json`."""

from __future__ import annotations

from warmstart.issues.effort import estimate_of, plain_number
from warmstart.issues.imports.record import Record, description
from warmstart.issues.model import Comment, Issue
from warmstart.issues.times import utc
from warmstart.issues.words import priority_of, state_of

_BLOCKING = ("blocks", "blocked-by", "conditional-blocks", "waits-for")


def is_work(record: Record) -> bool:
    """Exports also hold deleted issues, templates, short-lived messages and memories."""
    other = record.text("_type") not in ("", "issue") or record.text("status") == "tombstone"
    return not (other or record.values.get("ephemeral") or record.values.get("is_template"))


def read(record: Record) -> Issue:
    record.require("id", "title")
    status, kind = record.text("status") or "open", record.text("issue_type")
    state, resolution = state_of(status) or ("backlog", "")
    links = [
        (
            each.text("type") or each.text("dependency_type") or "blocks",
            each.text("depends_on_id") or each.text("id"),
        )
        for each in record.each("dependencies", "id")
    ]
    parents = [key for link, key in links if link == "parent-child"]
    related = [f"- {link}: {key}" for link, key in links if link not in (*_BLOCKING, "parent-child")]
    notes = [record.text("notes"), record.text("external_ref"), "\n".join(related)]
    closed = utc(record.text("closed_at"))
    comments = [
        Comment(each.text("text"), each.text("author"), utc(each.text("created_at")))
        for each in record.each("comments", "text")
    ]
    if record.text("close_reason") not in ("", "Closed"):
        comments.append(Comment(record.text("close_reason"), "", closed))
    labels = [each.text("name") for each in record.each("labels")]
    if kind not in ("", "task"):
        labels.append(kind)
    if status == "blocked" or not state_of(status):
        labels.append(status)
    minutes = estimate_of(record.text("estimated_minutes"))
    return Issue(
        record.text("id"),
        record.text("title"),
        state,
        resolution,
        priority=priority_of("p" + record.text("priority").lower().removeprefix("p")) or "",
        estimate=plain_number(minutes / 480) if minutes else None,
        labels=labels,
        parent=parents[0] if parents else record.text("parent"),
        blockers=[key for link, key in links if link in _BLOCKING],
        assignee=record.text("assignee"),
        created=utc(record.text("created_at")),
        updated=closed or utc(record.text("updated_at")),
        source=f"beads:{record.text('id')}",
        body=description(
            record.text("description"),
            {"direction": record.text("design"), "done_when": record.text("acceptance_criteria")},
            "\n\n".join(filter(None, notes)),
        ),
        comments=comments,
    )
