"""The rules for the built-in tracker's files."""

from __future__ import annotations

from warmstart.base import cache
from warmstart.base.files import MARKDOWN
from warmstart.base.findings import Rule
from warmstart.base.text import fold, one_line
from warmstart.issues.model import PRIORITIES, STATES, TIERS, Issue
from warmstart.issues.query import Links
from warmstart.issues.trackers.local import LocalTracker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Iterator
    from typing import Any

    from warmstart.base.files import Listing
    from warmstart.base.findings import Finding
    from warmstart.base.repo import Repo

    Records = dict[str, dict[str, Any]]

UNREADABLE = Rule("issues", "issue-unreadable", "error")
SECRET = Rule("issues", "issue-secret", "error")
DUPLICATE = Rule("issues", "issue-duplicate-id", "error")
VALUE = Rule("issues", "issue-value", "warning")
LINK = Rule("issues", "issue-link", "warning")
THIN = Rule("issues", "issue-thin", "warning")

_CHOICES = {"priority": PRIORITIES, "tier": TIERS, "estimate": ("3", "0.5", "2d", "4h", "M")}


def is_issue_file(repo: Repo, path: str) -> bool:
    folder = repo.config.issues
    name = path.rpartition("/")[2]
    return (
        path.startswith(f"{folder}/")
        and name.lower().endswith(MARKDOWN)
        and not name.startswith(".")
        and path != f"{folder}/README.md"
    )


def check_file(repo: Repo, path: str) -> list[Finding]:
    """The findings for one file that was just edited. Links and duplicates need all the files."""
    try:
        return list(_each_file(repo, {path: LocalTracker(repo).record(path)}, {path}))
    except FileNotFoundError:
        return []


def check_all(repo: Repo, changed: Container[str], scanned: Listing | None = None) -> list[Finding]:
    """Only a changed issue is judged for thinness: the old ones are the business of `daily`."""
    records = LocalTracker(repo, scanned=scanned).records()
    return [*_each_file(repo, records, changed), *_between_files(records)]


def _issues(records: Records) -> list[Issue]:
    return [Issue(*record["row"]) for record in records.values() if "row" in record]


def _each_file(repo: Repo, records: Records, changed: Container[str]) -> Iterator[Finding]:
    for path, record in records.items():
        if "problem" in record:
            yield UNREADABLE.finding(path, record["line"], reason=record["problem"])
            continue
        key = record["row"][0]
        if "secret" in record:
            yield SECRET.finding(path, record["secret"], doc=key)
            continue  # another finding could quote it
        for line, field, value in record.get("bad", ()):
            choices = ", ".join(_CHOICES.get(field, STATES))
            yield VALUE.finding(path, line, doc=key, field=field, value=one_line(value, 40), choices=choices)
    judged = _issues({path: each for path, each in records.items() if path in changed})
    active = [issue.url for issue in judged if issue.active and "secret" not in records[issue.url]]
    if active and repo.config.rules.get(THIN.code) != "off":
        yield from _thin(repo, _issues(cache.parse_each(active, LocalTracker(repo).whole)))


def _thin(repo: Repo, issues: list[Issue]) -> Iterator[Finding]:
    from warmstart.issues.estimates import text_scores
    from warmstart.issues.repair import block_names, repair_command

    for issue, score in text_scores(repo, issues):
        if not score.ready:
            command = repair_command(issue.id, score)
            yield THIN.finding(issue.url, 1, doc=issue.id, blocks=block_names(score), command=command)


def _between_files(records: Records) -> Iterator[Finding]:
    issues = _issues(records)
    links = Links(issues)
    unreadable = [fold(path.rpartition("/")[2]) for path, record in records.items() if "problem" in record]
    for issue in issues:
        lines = records[issue.url]
        twin = links.get(issue.id)
        if twin and twin is not issue:
            yield DUPLICATE.finding(issue.url, lines["id"], doc=issue.id, other=twin.url)
        if issue.state == "closed" or not (issue.parent or issue.blockers):
            continue
        for key, line in [
            (issue.parent, lines["parent"]),
            *((key, lines["blocked_by"]) for key in issue.blockers),
        ]:
            if key and not links.get(key) and not any(name.startswith(fold(key)) for name in unreadable):
                yield LINK.finding(issue.url, line, doc=issue.id, target=one_line(key, 40))
    for issue in links.deadlocked():
        yield LINK.finding(issue.url, records[issue.url]["blocked_by"], doc=issue.id, variant="circle")
