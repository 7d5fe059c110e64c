"""The state of things at a glance, for bare `warmstart`. It uses no network and only the standard library."""

from __future__ import annotations

import os

from warmstart.base import git
from warmstart.base.errors import UserError
from warmstart.base.repo import Repo, find_root, is_set_up
from warmstart.checks.run import check
from warmstart.docs.catalog import Catalog
from warmstart.issues.lookups import thin_count
from warmstart.issues.query import Scope, caveats
from warmstart.issues.trackers import open_tracker, unsent
from warmstart.tasks.board import Board

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def overview(start: str = ".") -> dict[str, Any]:
    """JSON values. Where warmstart is not set up, only `set_up` and `repository`."""
    root = find_root(start)
    if root is None or not is_set_up(root):
        return {"set_up": False, "repository": root and os.path.basename(root)}
    repo = Repo(root)
    docs, findings = Catalog(repo).docs, check(root)
    errors = sum(finding.severity == "error" for finding in findings)
    return {
        "set_up": True,
        "repository": os.path.basename(root),
        "branch": git.branch(root),
        "tasks": [
            {**task.as_json(), "state": task.short_state, "command": task.resume_command}
            for task in Board(repo).tasks
            if not task.done
        ],
        "documents": {
            "current": sum(doc.status == "current" for doc in docs),
            "undecided": sum(doc.is_undecided for doc in docs),
            "retired": sum(doc.is_retired for doc in docs),
            "unknown": sum(doc.status is None for doc in docs),
        },
        "issues": _issues(repo),
        "findings": {"errors": errors, "warnings": len(findings) - errors},
        "hooks_have_run": repo.exists(".warmstart/state/log/hooks.jsonl")
        or repo.exists(".warmstart/state/log/hooks.jsonl.old"),
    }


def _issues(repo: Repo) -> dict[str, Any]:
    """`active` is None while that is not known."""
    try:
        tracker = open_tracker(repo)
        listing = tracker.issues(refresh=False, bodies=False)
        thin, exact = thin_count(repo)
    except UserError as error:
        return {"active": None, "notes": [str(error)], "unsent": 0}
    known = tracker.spec == "local" or listing.age is not None
    return {
        "active": sum(issue.active for issue in Scope(repo.config).select(listing)) if known else None,
        "estimated_thin": thin,
        "all_scored": exact,
        "notes": caveats(listing),
        "unsent": len(unsent.pending(repo)),
    }
