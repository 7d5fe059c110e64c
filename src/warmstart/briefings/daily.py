"""What is in flight today, what is next, and what needs mending."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from warmstart.base.dates import days_between
from warmstart.base.text import shell_word, today
from warmstart.briefings.survey import Survey, row
from warmstart.docs import premises
from warmstart.docs.catalog import Catalog
from warmstart.issues.query import Links
from warmstart.issues.trackers import unsent
from warmstart.tasks.board import Board
from warmstart.tasks.clearing import Candidate
from warmstart.tasks.model import Task


def daily(survey: Survey) -> dict[str, Any]:
    """The briefing as JSON values."""
    repo = survey.repo
    board, links = Board(repo), Links(survey.listing.issues)
    scores = {issue.id: score for issue, score in survey.scored}
    ready = links.startable(issue for issue, score in survey.scored if score.ready)
    taken = {task.issue.lower() for task in board.tasks if not task.done}
    started = [(issue, score) for issue, score in survey.scored if issue.state == "started"]
    return {
        **survey.header(),
        "tasks": [_task(task, links) for task in board.tasks if not task.done],
        "started": [row(issue, score) for issue, score in started if issue.id.lower() not in taken],
        "next": [row(issue, scores[issue.id]) for issue in ready if issue.id.lower() not in taken],
        "thin": survey.thin(),
        "review_due": list(_review_due(Catalog(repo))),
        "to_clear": [_to_clear(task) for task in board.local if task.done and not task.problem],
        "unsent": unsent.pending(repo),
    }


def _task(task: Task, links: Links) -> dict[str, Any]:
    idle = days_between(task.updated, today()) if task.updated else None
    issue = links.get(task.issue)
    return {
        **task.as_json(),
        "state": task.short_state,
        "idle_days": idle,
        "stale": idle is not None and idle > task.repo.config.budgets["stale_days"],
        "issue_closed": issue is not None and issue.state == "closed",
        "command": task.resume_command,
    }


def _to_clear(task: Task) -> dict[str, Any]:
    obstacle = Candidate(task).obstacle
    command = None if obstacle else f"warmstart task clear {task.word}"
    return {**task.as_json(), "obstacle": obstacle, "command": command}


def _review_due(catalog: Catalog) -> Iterator[dict[str, Any]]:
    """Live documents whose review date has passed, or whose premise has changed."""
    codes = {premises.REVIEW_DUE.code, premises.PREMISE_CHANGED.code}
    codes -= {code for code, level in catalog.repo.config.rules.items() if level == "off"}
    for doc in sorted(catalog.docs, key=lambda doc: doc.review_by or "~"):
        if doc.review_by or doc.depends_on:
            on_disk = premises.on_disk(catalog.repo, doc, premises.file_premises(catalog, doc))
            found = [
                each for each in (*on_disk, *premises.changed_documents(catalog, doc)) if each.code in codes
            ]
            if found:
                yield {
                    **catalog.as_json(doc),
                    "review_by": doc.review_by or None,
                    "reasons": list(dict.fromkeys(each.code for each in found)),
                    "command": f"warmstart doc confirm {shell_word(doc.handle)}",
                }
