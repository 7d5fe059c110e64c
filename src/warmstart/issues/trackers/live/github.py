"""GitHub's issues, read and written, on github.com and Enterprise Server."""

from __future__ import annotations

import re
import time
from collections.abc import Iterator, Mapping
from datetime import datetime
from functools import cached_property, partial
from itertools import chain
from typing import Any
from urllib.parse import quote

from warmstart.base.errors import UserError
from warmstart.base.messages import say
from warmstart.base.text import newline_of, with_newlines
from warmstart.issues.model import Comment, Issue
from warmstart.issues.times import utc
from warmstart.issues.trackers.live.credentials import Access, is_github_cloud
from warmstart.issues.trackers.live.errors import Missing
from warmstart.issues.trackers.live.github_labels import label_changes, read_labels
from warmstart.issues.trackers.live.http import Http, Response, error_body
from warmstart.issues.trackers.live.service import (
    Node,
    NumberedService,
    Record,
    Step,
    Survey,
    blank,
    changed,
    comment_of,
    differences,
    name_of,
    time_of,
    unless_refused,
)

_ISSUE_URL = r"/([\w.-]+/[\w.-]+)/issues/([0-9]+)$"
_UNSEEN = "?"  # A blocker that GitHub counts, and will not name.


class GitHubHttp(Http):
    HEADERS = {"Accept": "application/vnd.github+json", "X-GitHub-Api-Version": "2022-11-28"}  # noqa: RUF012

    _next_write = 0.0

    def get(self, path: str, **query: object) -> Any:
        return self.json(self.read(path, query or None))

    def write(self, method: str, path: str, body: object = None) -> Response:
        """GitHub asks for a second between writes. Enterprise Server has no such limit by default."""
        if is_github_cloud(self.access.address):
            time.sleep(max(self._next_write - time.monotonic(), 0))
            self._next_write = time.monotonic() + 1
        return self.send(method, path, body)

    def inspect(self, response: Response) -> None:
        if response.is_success:
            return
        body, status, headers = error_body(response), response.status_code, response.headers
        causes = map(_cause, body.get("errors") or ())
        detail = ": ".join(map(str, filter(None, [body.get("message"), *causes])))
        spent = "retry-after" in headers or headers.get("x-ratelimit-remaining") == "0"
        if status == 403 and (spent or re.search(r"rate limit|abuse detection", detail, re.IGNORECASE)):
            status = 429
        self.raise_for(response, status, detail)

    def wait_asked(self, response: Response) -> float | None:
        wait = super().wait_asked(response)
        return 60 if wait is None else wait  # GitHub's rule for a limit that names no time.


class GitHub(NumberedService):
    TEXT_LIMIT = 65_536
    REWRITES_MARKDOWN = False

    http: GitHubHttp

    def __init__(self, access: Access, repository: str) -> None:
        self.http = GitHubHttp(access)
        self.target = repository
        self._home = f"/repos/{repository}"
        self._repository: Node = {}

    def verify(self) -> None:
        next(self._issue_pages({"per_page": 1}))

    def whoami(self) -> str:
        user = unless_refused(lambda: self.http.get("/user"))  # The token of an app or of Actions has none.
        return name_of(user, "login") or self.http.access.source

    def survey(self) -> Survey:
        return Survey(self._fetch_repository().get("open_issues_count"))

    def changes(self, since: datetime | None) -> Iterator[list[Node]]:
        recent = {"since": utc(since.isoformat())} if since else {}
        return self._issue_pages({"state": "all", "sort": "updated", "direction": "desc", **recent})

    def census(self) -> set[str]:
        return {self.head(node)[0] for page in self._issue_pages({"state": "open"}) for node in page}

    def head(self, node: Node) -> tuple[str, str]:
        return self._key_of(node), time_of(node, "updated_at")

    def fetch(self, key: str) -> Node:
        node: Node = self.http.get(self._path(key))
        return node

    def record(self, node: Node) -> Record:
        key, closed = self._key_of(node), node["state"] == "closed"
        dropped = node.get("state_reason") in ("not_planned", "duplicate")
        issue = Issue(
            key,
            node["title"],
            "closed" if closed else "open",
            ("dropped" if dropped else "done") if closed else "",
            parent=self._key_at(name_of(node, "parent_issue_url")),
            project=name_of(node.get("milestone"), "title"),
            assignee=name_of(next(iter(node.get("assignees") or ()), None), "login"),
            created=time_of(node, "created_at"),
            updated=time_of(node, "updated_at"),
            url=name_of(node, "html_url"),
            blockers=self._blockers(key, node.get("issue_dependencies_summary") or {}),
            body=node.get("body") or "",
        )
        read_labels(issue, _labels(node))
        # GitHub lists pull requests among issues, and counts them too.
        hidden = "" if node.get("pull_request") is None else "pull_request"
        return Record(issue, node, key.startswith("#"), not closed, hidden)

    def comments(self, record: Record) -> list[Comment]:
        return [
            comment_of(node.get("body"), name_of(node.get("user"), "login"), time_of(node, "created_at"))
            for node in self._list(f"{self._path(record.issue.id)}/comments")
        ]

    def goals(self) -> list[str]:
        return [each["title"] for each in self._milestones if each.get("state") != "closed"]

    def plan(self, before: Record, wanted: Issue, notes: list[str]) -> list[Step]:
        path, write = self._path(before.issue.id), self.http.write
        fields = self._fields(before, wanted)
        was_closed, closed = before.issue.state == "closed", wanted.state == "closed"
        if closed != was_closed or (closed and wanted.resolution not in ("", before.issue.resolution)):
            reason = "not_planned" if wanted.resolution == "dropped" else "completed"
            fields |= {
                "state": "closed" if closed else "open",
                "state_reason": reason if closed else "reopened",
            }
        steps: list[Step] = [partial(write, "PATCH", path, fields)] if fields else []
        added, removed = label_changes(before.issue, wanted, _labels(before.node))
        if added or removed:
            steps.append(partial(self._relabel, path, added, removed))
        if wanted.parent != before.issue.parent:
            steps.append(self._reparent(before, wanted))
        added, removed = differences(before.issue.blockers, wanted.blockers)
        blockers = f"{path}/dependencies/blocked_by"
        steps += [partial(self._relate, "POST", blockers, {"issue_id": self._id(key)}) for key in added]
        steps += [partial(self._relate, "DELETE", f"{blockers}/{self._id(key)}", None) for key in removed]
        return steps

    def _reparent(self, before: Record, wanted: Issue) -> Step:
        child = {"sub_issue_id": before.node.get("id")}
        if not wanted.parent:
            return partial(self._relate, "DELETE", f"{self._path(before.issue.parent)}/sub_issue", child)
        children = f"{self._path(self.parent_of(wanted).issue.id)}/sub_issues"
        return partial(self._relate, "POST", children, {**child, "replace_parent": True})

    def create(self, wanted: Issue, token: str, notes: list[str]) -> str:
        fields = self._fields(blank(), wanted)
        if labels := label_changes(blank().issue, wanted, [])[0]:
            fields["labels"] = labels
        return self._key_of(self.http.json(self.http.write("POST", f"{self._home}/issues", fields)))

    def latest_first(self) -> Iterator[list[Node]]:
        return self._issue_pages({"state": "all", "sort": "created", "direction": "desc", "per_page": 30})

    def number(self, node: Node) -> int:
        return int(node["number"])

    def key_for(self, number: int) -> str:
        return f"#{number}"

    def post_comment(self, record: Record, text: str, token: str) -> None:
        self.http.write("POST", f"{self._path(record.issue.id)}/comments", {"body": text})

    def _fields(self, before: Record, wanted: Issue) -> Node:
        fields: Node = {
            name: getattr(wanted, name) for name in changed(before.issue, wanted, "title", "body")
        }
        if "body" in fields:
            fields["body"] = with_newlines(wanted.body, newline_of(before.node.get("body") or ""))
        if wanted.project != before.issue.project:
            if not before.ours:  # Milestone numbers mean something else there.
                raise UserError(say("trackers.elsewhere", key=before.issue.id))
            numbers = {each["title"]: each["number"] for each in self._milestones}
            fields["milestone"] = self.choose(wanted, "project", numbers) if wanted.project else None
        return fields

    def _blockers(self, key: str, summary: Node) -> list[str]:
        if not summary.get("total_blocked_by"):
            return []
        nodes = unless_refused(lambda: self._list(f"{self._path(key)}/dependencies/blocked_by"))
        if nodes is None:
            return [_UNSEEN] if summary.get("blocked_by") else []
        states = {self._key_of(node): node["state"] for node in nodes}
        return [name for name, state in states.items() if name.startswith("#") or state != "closed"]

    def _relabel(self, path: str, added: list[str], removed: list[str]) -> None:
        """One at a time if we can: sending the whole set could drop a label that somebody has just added."""
        try:
            for label in removed:
                self.http.write("DELETE", f"{path}/labels/{_segment(label)}")
            if added:
                self.http.write("POST", f"{path}/labels", {"labels": added})
        except Missing:  # Such as a label that somebody has just taken off.
            labels = [label for label in _labels(self.http.get(path)) if label not in removed]
            self.http.write("PATCH", path, {"labels": list(dict.fromkeys(labels + added))})

    def _relate(self, method: str, path: str, body: object) -> None:
        try:
            self.http.write(method, path, body)
        except Missing as error:
            raise UserError(f"{error} {say('trackers.no_relations')}") from None

    def _id(self, key: str) -> int:
        return int(self.read(key).node["id"])

    @cached_property
    def _milestones(self) -> list[Node]:
        return self._list(f"{self._home}/milestones", {"state": "all"})

    def _fetch_repository(self) -> Node:
        self._repository = unless_refused(lambda: self.http.get(self._home)) or {"full_name": self.target}
        return self._repository

    def _is_ours(self, name: str) -> bool:
        """By its configured name or, if it has been renamed, by its new one."""
        if name == self.target.lower():
            return True
        return name == name_of(self._repository or self._fetch_repository(), "full_name").lower()

    def _key_of(self, node: Node) -> str:
        return (
            self._key_at(name_of(node, "url"))
            or self._key_at(name_of(node, "html_url"))
            or f"#{node['number']}"
        )

    def _key_at(self, url: str) -> str:
        """The key of the issue at this address, or "" if it is no issue's."""
        found = re.search(_ISSUE_URL, url.lower(), re.ASCII)
        if not found or found[1].startswith("repositories/"):
            return ""
        return f"#{found[2]}" if self._is_ours(found[1]) else f"{found[1]}#{found[2]}"

    def _path(self, key: str) -> str:
        repository, _, number = key.partition("#")
        return f"/repos/{repository or self.target}/issues/{number}"

    def _issue_pages(self, query: Mapping[str, object]) -> Iterator[list[Node]]:
        try:
            yield from self._pages(f"{self._home}/issues", query)
        except Missing:
            raise UserError(self.http.message("no_repository", target=self.target)) from None

    def _list(self, path: str, query: Mapping[str, object] | None = None) -> list[Node]:
        return list(chain.from_iterable(self._pages(path, query or {})))

    def _pages(self, path: str, query: Mapping[str, object]) -> Iterator[list[Node]]:
        def page(link: str | None) -> tuple[list[Node], str | None]:
            response = self.http.read(link) if link else self.http.read(path, {"per_page": 100, **query})
            nodes, following = self.http.json(response), response.links.get("next")
            return nodes, self.http.follow(response, following["url"]) if following else None

        return self.pages(page)


def _cause(error: object) -> object:
    if isinstance(error, dict):
        return error.get("message") or f"{error.get('field')} {error.get('code')}"
    return error


def _labels(node: Node) -> list[str]:
    return [label if isinstance(label, str) else name_of(label) for label in node.get("labels") or ()]


def _segment(name: str) -> str:
    """Dots too: a label called `..` must not climb out of its path."""
    return quote(name, safe="").replace(".", "%2E")
