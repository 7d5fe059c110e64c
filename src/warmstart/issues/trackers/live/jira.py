"""Jira Cloud's issues, read and written. A fix version stands for the project, and a sprint for the cycle."""

from __future__ import annotations

import math
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial
from itertools import chain

from warmstart.base.errors import UserError
from warmstart.base.messages import say
from warmstart.base.text import fold
from warmstart.issues.model import Comment, Issue
from warmstart.issues.trackers.live import adf_reader, adf_writer, vocabulary
from warmstart.issues.trackers.live.credentials import Access
from warmstart.issues.trackers.live.errors import Refused
from warmstart.issues.trackers.live.http import Response
from warmstart.issues.trackers.live.jira_site import JiraHttp, Site, is_blocking, quoted, state_of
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

_FIELDS = (
    "summary", "description", "status", "resolution", "priority", "labels", "parent", "fixVersions",
    "issuelinks", "issuetype", "assignee", "created", "updated",
)  # fmt: skip
_ESSENTIAL = {"summary", "description", "project", "issuetype"}
# JQL reads a date in the user's zone, so we ask in minutes before now, and allow for a clock this wrong.
_CLOCK_ERROR_MINUTES = 24 * 60


class Jira(NumberedService):
    TEXT_LIMIT = 32_767

    http: JiraHttp

    def __init__(self, access: Access, project: str, issue_type: str) -> None:
        self.http = JiraHttp(access)
        self.target = project
        self._site = Site(self.http, project)
        self._issue_type = issue_type
        self._sees_issues = False
        self._scope = f"project = {quoted(project)}"

    def verify(self) -> None:
        self._site.verify()

    def whoami(self) -> str:
        return self._site.user or self.http.access.source

    def survey(self) -> Survey:
        counted = unless_refused(lambda: self.http.ask("/search/approximate-count", {"jql": self._scope}))
        total = (counted or {}).get("count")
        self._sees_issues = bool(total)
        return Survey(total, cycle=name_of(self._sprint("current")) if self._custom["cycle"] else "")

    def changes(self, since: datetime | None) -> Iterator[list[Node]]:
        recent = ""
        if since:
            minutes = math.ceil(max((datetime.now(UTC) - since).total_seconds(), 0) / 60)
            recent = f' AND updated >= "-{minutes + _CLOCK_ERROR_MINUTES}m"'
        try:
            for page in self._search(f"{recent} ORDER BY updated DESC", self._fields(), 100):
                if not (page or self._sees_issues):
                    self.verify()  # Nothing at all is also what a bad token or a wrong key gets.
                yield page
        except Refused:
            self.verify()
            raise

    def census(self) -> set[str]:
        self.verify()  # As a visitor we might see only a part, and drop the rest.
        return {
            node["key"] for page in self._search(" ORDER BY created DESC", ["key"], 5000) for node in page
        }

    def head(self, node: Node) -> tuple[str, str]:
        return node["key"], time_of(node["fields"], "updated")

    def fetch(self, key: str) -> Node:
        node: Node = self.http.get(f"/issue/{key}", fields=",".join(self._fields()))
        return node

    def record(self, node: Node) -> Record:
        fields = node["fields"]
        state, resolution = state_of(fields.get("status"))
        if resolution and vocabulary.meaning("states", name_of(fields.get("resolution"))) == "dropped":
            resolution = "dropped"
        issue = Issue(
            node["key"],
            fields["summary"],
            state,
            resolution,
            priority=vocabulary.meaning("priorities", name_of(fields.get("priority"))),
            estimate=next(filter(None, map(fields.get, self._custom["estimate"])), None),
            labels=fields.get("labels") or (),
            parent=name_of(fields.get("parent"), "key"),
            blockers=[
                key
                for key, link in _blocking_links(node).items()
                if self._is_ours(key)
                or state_of(link["inwardIssue"].get("fields", {}).get("status"))[0] != "closed"
            ],
            project=name_of(next(iter(fields.get("fixVersions") or ()), None)),
            # Sprints that are over stay on an issue.
            cycle=name_of(
                max(self._sprints(node), key=lambda x: (x["state"] != "closed", x["id"]), default=None)
            ),
            assignee=name_of(fields.get("assignee"), "displayName"),
            created=time_of(fields, "created"),
            updated=time_of(fields, "updated"),
            url=f"{self.http.access.address}/browse/{node['key']}",
            body=adf_reader.to_markdown(fields.get("description")),
        )
        return Record(issue, node, self._is_ours(issue.id))

    def comments(self, record: Record) -> list[Comment]:
        def page(start: str | None) -> tuple[list[Node], str | None]:
            found = self.http.get(f"/issue/{record.issue.id}/comment", startAt=start or 0, maxResults=100)
            end = int(start or 0) + len(found["comments"])
            return found["comments"], str(end) if found["comments"] and end < found.get("total", 0) else None

        return [
            comment_of(
                adf_reader.to_markdown(node["body"]),
                name_of(node.get("author"), "displayName"),
                time_of(node, "created"),
            )
            for node in chain.from_iterable(self.pages(page))
        ]

    def goals(self) -> list[str]:
        versions = self._site.versions or ()
        return [each["name"] for each in versions if not (each.get("released") or each.get("archived"))]

    def plan(self, before: Record, wanted: Issue, notes: list[str]) -> list[Step]:
        key, write = before.issue.id, self.http.write
        if not key:
            self._type_of(wanted)
        details = self._details(before, wanted, notes)
        steps: list[Step] = [partial(self._submit, "PUT", f"/issue/{key}", details, notes)] if details else []
        if key and changed(before.issue, wanted, "state", "resolution"):
            steps.append(
                partial(write, "POST", f"/issue/{key}/transitions", self._site.transition(key, wanted))
            )
        added, removed = differences(before.issue.blockers, wanted.blockers)
        for blocker in added:  # In Jira's terms the inward issue is the one that blocks.
            ends = {"inwardIssue": {"key": self.read(blocker).issue.id}, "outwardIssue": {"key": key}}
            steps.append(partial(write, "POST", "/issueLink", {"type": self._site.blocks_link, **ends}))
        links = [int(_blocking_links(before.node)[blocker]["id"]) for blocker in removed]
        return steps + [partial(write, "DELETE", f"/issueLink/{link}") for link in links]

    def create(self, wanted: Issue, token: str, notes: list[str]) -> str:
        details = self._details(blank(), wanted, notes)
        details["fields"] |= {"project": {"key": self.target}, "issuetype": self._type_of(wanted)}
        for name, steps in details.pop("update", {}).items():
            details["fields"][name] = [step["add"] for step in steps]
        return str(self.http.json(self._submit("POST", "/issue", details, notes))["key"])

    def latest_first(self) -> Iterator[list[Node]]:
        return self._search(" ORDER BY created DESC", self._fields(), 30)

    def number(self, node: Node) -> int:
        return int(node["key"].rpartition("-")[2])

    def key_for(self, number: int) -> str:
        return f"{self.target}-{number}"

    def post_comment(self, record: Record, text: str, token: str) -> None:
        self.http.write("POST", f"/issue/{record.issue.id}/comment", {"body": adf_writer.to_adf(text)})

    def _details(self, before: Record, wanted: Issue, notes: list[str]) -> Node:
        wanted.labels = ["-".join(label.split()) for label in wanted.labels]  # A label may hold no space.
        fields: Node = {}
        for name in changed(before.issue, wanted, "title", "body", "priority", "estimate", "parent", "cycle"):
            fields |= self._field(name, before, wanted, notes)
        added, removed = differences(before.issue.labels, wanted.labels)
        labels = [{"add": label} for label in added] + [{"remove": label} for label in removed]
        versions = []
        if wanted.project != before.issue.project:
            if before.issue.project:
                versions.append({"remove": {"name": before.issue.project}})
            if wanted.project:
                if self._site.versions is not None:
                    self.choose(wanted, "project", {x["name"]: x for x in self._site.versions})
                versions.append({"add": {"name": wanted.project}})
        update = {name: steps for name, steps in (("labels", labels), ("fixVersions", versions)) if steps}
        return {name: part for name, part in (("fields", fields), ("update", update)) if part}

    def _field(self, name: str, before: Record, wanted: Issue, notes: list[str]) -> Node:
        if name == "title":
            return {"summary": wanted.title}
        if name == "body":
            old = before.node.get("fields", {}).get("description")
            new, kept = adf_writer.splice(old, wanted.body)
            if kept:
                notes.append(say("trackers.nodes_kept", kinds=", ".join(dict.fromkeys(kept))))
            return {"description": new if new["content"] else None}
        if name == "priority":
            return {"priority": self._site.priority(wanted.priority) if wanted.priority else None}
        if name == "parent":
            return {"parent": {"key": self.parent_of(wanted).issue.id} if wanted.parent else None}
        value: object = wanted.estimate if name == "estimate" else None
        if name == "cycle" and wanted.cycle and self._custom["cycle"]:
            if not (sprint := self._sprint(wanted.cycle)):
                raise UserError(self.http.message("unknown_sprint", name=wanted.cycle))
            value, wanted.cycle = sprint["id"], sprint["name"]
        return dict.fromkeys(self._custom[name], value)

    def _submit(self, method: str, path: str, details: Node, notes: list[str]) -> Response:
        """A project's screens decide which fields can be set. One that cannot must not hold up the text."""
        try:
            return self.http.write(method, path, details)
        except Refused as error:
            sent = {name for part in details.values() for name in part}
            if not error.fields or not error.fields < sent or error.fields & _ESSENTIAL:
                raise
            points = set(self._custom["estimate"])
            if error.fields - points or points <= error.fields:  # Of two fields for points, one is enough.
                notes.append(str(error))
            rest = {
                section: {name: value for name, value in part.items() if name not in error.fields}
                for section, part in details.items()
            }
        return self._submit(method, path, rest, notes)

    def _type_of(self, wanted: Issue) -> Node:
        parent_type = (self.parent_of(wanted).node["fields"].get("issuetype") or {}) if wanted.parent else {}
        under_epic = parent_type.get("hierarchyLevel", 0) > 0
        return self._site.issue_type(self._issue_type, subtask=bool(wanted.parent) and not under_epic)

    @property
    def _custom(self) -> dict[str, list[str]]:
        if not self.facts:
            self.facts |= self._site.custom_fields()
        return self.facts

    def _fields(self) -> list[str]:
        return [*_FIELDS, *self._custom["estimate"], *self._custom["cycle"]]

    def _sprints(self, node: Node) -> list[Node]:
        return [sprint for field in self._custom["cycle"] for sprint in node["fields"].get(field) or ()]

    def _sprint(self, name: str) -> Node | None:
        """A sprint, as some issue in it describes it."""
        current = fold(name) == "current"
        where = " AND sprint in openSprints()" if current else f" AND sprint = {quoted(name)}"
        try:
            nodes = next(self._search(where, self._custom["cycle"], 20))
        except Refused:
            return None
        for sprint in chain.from_iterable(map(self._sprints, nodes)):
            fits = sprint["state"] == "active" if current else fold(sprint["name"]) == fold(name)
            if fits:
                return sprint
        return None

    def _search(self, clauses: str, fields: list[str], size: int) -> Iterator[list[Node]]:
        def page(token: str | None) -> tuple[list[Node], str | None]:
            request = {"jql": self._scope + clauses, "fields": fields, "maxResults": size}
            found = self.http.ask("/search/jql", {**request, "nextPageToken": token} if token else request)
            return found["issues"], None if found.get("isLast") else found.get("nextPageToken")

        return self.pages(page)

    def _is_ours(self, key: str) -> bool:
        return key.rpartition("-")[0] == self.target


def _blocking_links(node: Node) -> dict[str, Node]:
    links = node["fields"].get("issuelinks") or ()
    return {
        link["inwardIssue"]["key"]: link
        for link in links
        if "inwardIssue" in link and is_blocking(link["type"])
    }
