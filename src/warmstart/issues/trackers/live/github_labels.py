"""GitHub issues have no priority, estimate, cycle or started state, so labels carry them."""

from __future__ import annotations

import re

from warmstart.base.text import fold
from warmstart.issues.model import Issue
from warmstart.issues.trackers.live import vocabulary
from warmstart.issues.trackers.live.service import changed, differences

_STATE_LABELS = {"started": "in progress", "backlog": "backlog"}
_PREFIXES = {
    "priority": "priority",
    "우선순위": "priority",
    "estimate": "estimate",
    "cycle": "cycle",
    "status": "state",
}


def meaning(label: str) -> tuple[str, object] | None:
    """The field and value that a label stands for: `priority:high`, `P1`, `status: in progress`."""
    prefix, *rest = re.split(r"\s*[:：/]\s*|(?<=(?i:priority))[ -]", label, maxsplit=1)
    if rest and fold(prefix) in _PREFIXES:
        field, value = _PREFIXES[fold(prefix)], rest[0]
    else:
        field, value = "priority" if re.fullmatch(r"[Pp][0-4]", label) else "state", label
    if field == "priority":
        return (field, priority) if (priority := vocabulary.meaning("priorities", value)) else None
    if field == "state":
        return (field, state) if (state := vocabulary.meaning("states", value)) in _STATE_LABELS else None
    if field == "estimate":
        return (field, float(value)) if re.fullmatch(r"[0-9]{1,6}(\.[0-9]{1,6})?", value) else None
    return (field, value) if value else None


def read_labels(issue: Issue, labels: list[str]) -> None:
    """Fill in the fields. Labels in our own spelling show only there; a team's own also stay labels."""
    for label in labels:
        field, value = meaning(label) or ("", "")
        if field and not (field == "state" and issue.state in ("closed", "started")):
            setattr(issue, field, value)
        if not field or label != _label(field, value):
            issue.labels.append(label)


def label_changes(before: Issue, wanted: Issue, present: list[str]) -> tuple[list[str], list[str]]:
    """The labels to add to and remove from those present."""
    added, removed = differences(before.labels, wanted.labels)
    for field in changed(before, wanted, "priority", "estimate", "cycle", "state"):
        stale = [label for label in present if (meaning(label) or [""])[0] == field]
        # Closing is a real state, so it needs no label to go but the one that we may have put on.
        closing = field == "state" and wanted.state == "closed"
        removed += [label for label in stale if not closing or label == _STATE_LABELS["started"]]
        added += filter(None, [_label(field, getattr(wanted, field))])
    return added, list(dict.fromkeys(removed))


def _label(field: str, value: object) -> str:
    if field == "state":
        return _STATE_LABELS.get(str(value), "")
    if not value:
        return ""
    return f"{field}:{value:g}" if isinstance(value, float) else f"{field}:{value}"
