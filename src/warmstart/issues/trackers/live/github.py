"""GitHub's issues, read and written, on github.com and Enterprise Server."""

from __future__ import annotations

import re
import time
from collections.abc import Iterator, Mapping
from datetime import datetime
from functools import cached_property, partial
from itertools import chain, takewhile
from typing import Any
from urllib.parse import quote

from warmstart.base.errors import UserError
from warmstart.base.messages import say
from warmstart.base.text import newline_of, with_newlines
from warmstart.issues.model import Comment, Issue
from warmstart.issues.times import utc
from warmstart.issues.trackers.live.credentials import Access, is_github_cloud
from warmstart.issues.trackers.live.errors import Missing, Refused
from warmstart.issues.trackers.live.github_labels import label_changes, read_labels
from warmstart.issues.trackers.live.http import Http, Response, error_body
from warmstart.issues.trackers.live.service import (
    Node,
    Record,
    Service,
    Step,
    Survey,
    blank,
    changed,
    comment_of,
    differences,
    name_of,
)

_ISSUE_URL = r"/repos/([\w.-]+/[\w.-]+)/issues/([0-9]+)$"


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
        causes = [
            each.get("message") or f"{each.get('field')} {each.get('code')}"
            if isinstance(each, dict)
            else each
            for each in body.get("errors") or ()
        ]
        detail = ": ".join(map(str, filter(None, [body.get("message"), *causes])))
        spent = "retry-after" in headers or headers.get("x-ratelimit-remaining") == "0"
        if status == 403 and (spent or re.search(r"rate limit|abuse detection", detail, re.IGNORECASE)):
            status = 429
        self.raise_for(response, status, detail)

    def wait_asked(self, response: Response) -> float | None:
        wait = super().wait_asked(response)
        return 60 if wait is None else wait  # GitHub's rule for a limit that names no time.


class GitHub(Service):
    TEXT_LIMIT = 65_536
    REWRITES_MARKDOWN = False

    http: GitHubHttp

    def __init__(self, access: Access, repository: str) -> None:
        self.http = GitHubHttp(access)
        self.target = repository
        self._home = f"/repos/{repository}"
        self._real_name = ""

    def whoami(self) -> str:
        self._repository()
        try:
            return name_of(self.http.get("/user"), "login")
        except Refused:  # The token of an app or of Actions has no user.
            return self.http.access.source

    def survey(self) -> Survey:
        try:
            return Survey(self._repository().get("open_issues_count"))
        except Missing:  # The list of issues, which comes next, is what decides.
            return Survey(None)

    def changes(self, since: datetime | None) -> Iterator[list[Node]]:
        recent = {"since": utc(since.isoformat())} if since else {}
        return self._issue_pages({"state": "all", "sort": "updated", "direction": "desc", **recent})

    def census(self) -> set[str]:
        return {self.head(node)[0] for page in self._issue_pages({"state": "open"}) for node in page}

    def head(self, node: Node) -> tuple[str, str]:
        return self._key(node["url"]), node["updated_at"]

    def fetch(self, key: str) -> Node:
        node: Node = self.http.get(self._path(key))
        return node

    def record(self, node: Node) -> Record:
        key, closed = self._key(node["url"]), node["state"] == "closed"
        dropped = node.get("state_reason") in ("not_planned", "duplicate")
        issue = Issue(
            key,
            node["title"],
            "closed" if closed else "open",
            ("dropped" if dropped else "done") if closed else "",
            parent=self._key(node["parent_issue_url"]) if node.get("parent_issue_url") else "",
            project=name_of(node.get("milestone"), "title"),
            assignee=name_of(next(iter(node.get("assignees") or ()), None), "login"),
            created=utc(node["created_at"]),
            updated=utc(node["updated_at"]),
            url=node["html_url"],
            body=node.get("body") or "",
        )
        read_labels(issue, _labels(node))
        if (node.get("issue_dependencies_summary") or {}).get("total_blocked_by"):
            for blocker in self._list(f"{self._path(key)}/dependencies/blocked_by"):
                name = self._key(blocker["url"])
                if name.startswith("#") or blocker["state"] != "closed":
                    issue.blockers.append(name)
        # GitHub lists pull requests among issues, and counts them too.
        return Record(
            issue, node, key.startswith("#"), not closed, "pull_request" if "pull_request" in node else ""
        )

    def comments(self, record: Record) -> list[Comment]:
        nodes = self._list(f"{self._path(record.issue.id)}/comments")
        return [
            comment_of(node.get("body"), name_of(node["user"], "login"), node["created_at"]) for node in nodes
        ]

    def goals(self) -> list[tuple[str, str]]:
        return [
            (each["title"], each["description"] or "") for each in self._milestones if each["state"] == "open"
        ]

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
        # One at a time: sending the whole set would drop a label that somebody has just added.
        added, removed = label_changes(before.issue, wanted, _labels(before.node))
        steps += [partial(write, "DELETE", f"{path}/labels/{_segment(label)}") for label in removed]
        steps += [partial(write, "POST", f"{path}/labels", {"labels": added})] if added else []
        if wanted.parent != before.issue.parent:
            child = {"sub_issue_id": before.node.get("id")}
            if wanted.parent:
                children = f"{self._path(self.parent_of(wanted).issue.id)}/sub_issues"
                steps.append(partial(self._relate, "POST", children, {**child, "replace_parent": True}))
            else:
                steps.append(
                    partial(self._relate, "DELETE", f"{self._path(before.issue.parent)}/sub_issue", child)
                )
        added, removed = differences(before.issue.blockers, wanted.blockers)
        blockers = f"{path}/dependencies/blocked_by"
        steps += [partial(self._relate, "POST", blockers, {"issue_id": self._id(key)}) for key in added]
        return steps + [
            partial(self._relate, "DELETE", f"{blockers}/{self._id(key)}", None) for key in removed
        ]

    def create(self, wanted: Issue, token: str, notes: list[str]) -> str:
        fields = self._fields(blank(), wanted)
        if labels := label_changes(blank().issue, wanted, [])[0]:
            fields["labels"] = labels
        return self._key(self.http.json(self.http.write("POST", f"{self._home}/issues", fields))["url"])

    def newest(self) -> int:
        return max((node["number"] for node in next(self._latest_first(1))), default=0)

    def arrivals(self, newest: int, token: str) -> Iterator[Node]:
        nodes = takewhile(lambda node: node["number"] > newest, chain.from_iterable(self._latest_first(100)))
        return (node for node in nodes if "pull_request" not in node)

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

    def _repository(self) -> Node:
        try:
            repository: Node = self.http.get(self._home)
        except Missing:
            raise self._no_repository() from None
        self._real_name = repository["full_name"].lower()
        return repository

    def _no_repository(self) -> Missing:
        return Missing(self.http.message("no_repository", target=self.target))

    def _key(self, url: str) -> str:
        repository, number = re.findall(_ISSUE_URL, url.lower(), re.ASCII)[0]
        if repository != self.target.lower() and not self._real_name:
            self._repository()  # Ours may have been renamed.
        return (
            f"#{number}" if repository in (self.target.lower(), self._real_name) else f"{repository}#{number}"
        )

    def _path(self, key: str) -> str:
        repository, _, number = key.partition("#")
        return f"/repos/{repository or self.target}/issues/{number}"

    def _latest_first(self, size: int) -> Iterator[list[Node]]:
        return self._issue_pages({"state": "all", "sort": "created", "direction": "desc", "per_page": size})

    def _issue_pages(self, query: Mapping[str, object]) -> Iterator[list[Node]]:
        try:
            yield from self._pages(f"{self._home}/issues", query)
        except Missing:
            raise self._no_repository() from None

    def _list(self, path: str, query: Mapping[str, object] | None = None) -> list[Node]:
        return list(chain.from_iterable(self._pages(path, query or {})))

    def _pages(self, path: str, query: Mapping[str, object]) -> Iterator[list[Node]]:
        def page(link: str | None) -> tuple[list[Node], str | None]:
            response = self.http.read(link) if link else self.http.read(path, {"per_page": 100, **query})
            following = response.links.get("next")
            return self.http.json(response), self.http.follow(
                response, following["url"]
            ) if following else None

        return self.pages(page)


def _labels(node: Node) -> list[str]:
    return [label if isinstance(label, str) else name_of(label) for label in node.get("labels") or ()]


def _segment(name: str) -> str:
    """Dots too: a label called `..` must not climb out of its path."""
    return quote(name, safe="").replace(".", "%2E")
