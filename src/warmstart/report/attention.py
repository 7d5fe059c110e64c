"""What needs a person's attention, worst first, each with a command to run."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from warmstart.base.findings import Finding
from warmstart.base.messages import say
from warmstart.base.text import shell_word
from warmstart.checks.run import check
from warmstart.docs.catalog import Catalog
from warmstart.issues.rules import THIN
from warmstart.report.stats import Data
from warmstart.tasks.rules import HANDOFF_STALE, NOT_CLEARED

LEVELS = ("error", "warning", "note")
# The briefing tells these better than `check`, which sees one worktree and only the built-in tracker.
_RETOLD = (HANDOFF_STALE.code, NOT_CLEARED.code, THIN.code)
# A message may quote a title, so only a command that a shell can make nothing more of is offered.
_COMMAND = re.compile(r"`(warmstart(?: (?:[\w./:@=+,-]+|'[^'`]*'|\"[\w …]*\"))+)`")


@dataclass(frozen=True)
class Item:
    level: str
    topic: str
    subject: str
    text: str
    command: str
    place: str = ""


def needing_attention(catalog: Catalog, daily: Data, weekly: Data) -> list[Item]:
    """Topics take turns within a level, so that a hundred dead links cannot hide one stale task."""
    items = [_of_finding(catalog, each) for each in check(catalog.repo.root) if each.code not in _RETOLD]
    for item in (*_of_tasks(daily), *_of_issues(daily), *_of_documents(catalog, weekly)):
        level = catalog.repo.config.rules.get(item.topic)
        if level != "off":
            items.append(replace(item, level="error") if level == "error" else item)
    seen: Counter[tuple[str, str]] = Counter()

    def place(item: Item) -> tuple[int, int]:
        seen[item.level, item.topic] += 1
        return LEVELS.index(item.level), seen[item.level, item.topic]

    return sorted(items, key=place)


def _of_finding(catalog: Catalog, finding: Finding) -> Item:
    command = _command_in(finding.message) or f"warmstart rule {finding.code}"
    place = f"{finding.path}:{finding.line}" if finding.line else finding.path
    if doc := catalog.by_path.get(finding.path):
        return Item(finding.severity, finding.code, f"{doc.id} {doc.title}", finding.message, command, place)
    return Item(finding.severity, finding.code, place, finding.message, command)


def _command_in(message: str) -> str:
    named = _COMMAND.search(message)
    return named[1] if named else ""


def _of_tasks(daily: Data) -> Iterator[Item]:
    for task in daily["tasks"]:
        if task["issue_closed"]:
            text = say("report.task_issue_closed", id=task["issue"])
            yield Item("warning", say("report.topic_task"), task["name"], text, task["command"])
        elif task["stale"]:
            text = say("report.task_stale", days=task["idle_days"])
            yield Item("warning", HANDOFF_STALE.code, task["name"], text, task["command"])
    for task in daily["to_clear"]:
        text = task["obstacle"] or say("report.task_finished")
        command = task["command"] or _command_in(text) or "warmstart task list"
        yield Item("note", NOT_CLEARED.code, task["name"], text, command)


def _of_issues(daily: Data) -> Iterator[Item]:
    if daily["unsent"]:
        text = say("report.unsent", count=len(daily["unsent"]))
        yield Item("warning", say("report.topic_issues"), daily["tracker"], text, "warmstart unsent list")
    if daily["thin"]:
        first = daily["thin"][0]
        text = say("report.thin", count=len(daily["thin"]), active=daily["cold_start"]["active"])
        yield Item("warning", THIN.code, f"{first['id']} {first['title']}", text, first["repair"])


def _of_documents(catalog: Catalog, weekly: Data) -> Iterator[Item]:
    for doc in sorted(catalog.docs, key=lambda doc: doc.updated):
        if doc.status in ("proposed", "open"):
            text, command = say(f"report.awaits_{doc.status}"), f"warmstart doc show {shell_word(doc.handle)}"
            yield Item("note", say("report.topic_undecided"), f"{doc.id} {doc.title}", text, command)
    if weekly["unwatched"]:
        first = weekly["unwatched"][0]
        text = say("report.unwatched", count=len(weekly["unwatched"]))
        yield Item(
            "note", say("report.topic_retired"), f"{first['id']} {first['title']}", text, first["command"]
        )
