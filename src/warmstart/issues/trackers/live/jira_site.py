"""Jira Cloud's errors, and the ids that each site chooses for itself."""

from __future__ import annotations

import json
from functools import cached_property
from typing import Any

from warmstart.base.errors import UserError
from warmstart.base.text import fold
from warmstart.issues.model import Issue
from warmstart.issues.trackers.live import vocabulary
from warmstart.issues.trackers.live.errors import Refused
from warmstart.issues.trackers.live.http import Http, Response, error_body
from warmstart.issues.trackers.live.service import Node, name_of

API = "/rest/api/3"
_AGILE_FIELDS = {"gh-sprint": "cycle", "jsw-story-points": "estimate"}


class JiraHttp(Http):
    def get(self, path: str, **query: object) -> Any:
        return self.json(self.read(API + path, query or None))

    def ask(self, path: str, body: Node) -> Any:
        """A search, which is a POST that changes nothing."""
        return self.json(self.read(API + path, body=body))

    def write(self, method: str, path: str, body: object = None) -> Response:
        return self.send(method, API + path, body)

    def inspect(self, response: Response) -> None:
        # Jira can answer a bad token as it would a visitor: 200 and no issues, or 404.
        reason = response.headers.get("x-seraph-loginreason", "")
        if "FAILED" in reason or "DENIED" in reason:
            self.raise_for(response, 401, reason)
        if not response.is_success:
            body = error_body(response)
            fields = body.get("errors") or {}
            causes = [
                *(body.get("errorMessages") or ()),
                *(f"{name}: {text}" for name, text in fields.items()),
            ]
            detail = " ".join(causes) or body.get("message") or ""
            status = 413 if "CONTENT_LIMIT_EXCEEDED" in detail else response.status_code
            self.raise_for(response, status, detail, tuple(fields))


def quoted(value: str) -> str:
    """A JQL string, which its content cannot end."""
    return json.dumps(value, ensure_ascii=False)


class Site:
    """What this site calls things. Each list is fetched on first use, once."""

    def __init__(self, http: JiraHttp, project: str) -> None:
        self._http, self._project = http, project

    def custom_fields(self) -> dict[str, list[str]]:
        """The ids of the fields for story points and sprints. A site can have two for points."""
        found: dict[str, list[str]] = {"estimate": [], "cycle": []}
        try:
            fields = self._http.get("/field")
        except Refused:
            return found
        for field in fields:
            kind = ((field.get("schema") or {}).get("custom") or "").rpartition(":")[2]
            if kind in _AGILE_FIELDS or vocabulary.meaning("fields", field["name"]):
                found[_AGILE_FIELDS.get(kind, "estimate")].append(field["id"])
        return found

    def priority(self, ours: str) -> Node:
        best = min(self._priorities, key=lambda each: vocabulary.rank("priorities", ours, each["name"]))
        if vocabulary.meaning("priorities", best["name"]) != ours:
            choices = ", ".join(each["name"] for each in self._priorities)
            raise UserError(self._http.message("unknown_priority", name=ours, choices=choices))
        return {"id": best["id"]}

    def issue_type(self, configured: str, subtask: bool) -> Node:
        """A sub-task's type under an ordinary issue; else the configured one, or the nearest to a task."""
        fitting = [each for each in self._types if bool(each.get("subtask")) == subtask]
        if configured and not subtask:
            fitting = [each for each in fitting if fold(each["name"]) == fold(configured)]
        if not fitting:
            choices = ", ".join(each["name"] for each in self._types) or "-"
            name = "Sub-task" if subtask else configured or "Task"
            raise UserError(self._http.message("unknown_issue_type", name=name, choices=choices))
        fitting.sort(key=lambda each: each.get("hierarchyLevel", 0))
        return {
            "id": min(fitting, key=lambda each: vocabulary.rank("issue_types", "task", each["name"]))["id"]
        }

    def transition(self, key: str, wanted: Issue) -> Node:
        """Of the workflow's ways into that state, the one with the most fitting name."""
        offered = self._http.get(f"/issue/{key}/transitions", expand="transitions.fields")["transitions"]
        fitting = [each for each in offered if state_of(each["to"])[0] == wanted.state]
        if not fitting:
            choices = ", ".join(each["to"]["name"] for each in offered) or "-"
            raise UserError(self._http.message("no_state", state=wanted.state, choices=choices))
        word = (wanted.resolution or "done") if wanted.state == "closed" else wanted.state
        fitting.sort(key=lambda each: state_of(each["to"])[1] == "dropped")
        best = min(fitting, key=lambda each: vocabulary.rank("states", word, each["to"]["name"]))
        request: Node = {"transition": {"id": best["id"]}}
        if resolutions := (best.get("fields") or {}).get("resolution", {}).get("allowedValues"):
            resolution = min(resolutions, key=lambda each: vocabulary.rank("states", word, each["name"]))
            request["fields"] = {"resolution": {"id": resolution["id"]}}
        return request

    @cached_property
    def blocks_link(self) -> Node:
        for kind in self._http.get("/issueLinkType")["issueLinkTypes"]:
            if is_blocking(kind):
                return {"id": kind["id"]}
        raise UserError(self._http.message("no_blocks_link"))

    @cached_property
    def versions(self) -> list[Node]:
        return list(self._http.get(f"/project/{self._project}/versions"))

    @cached_property
    def _priorities(self) -> list[Node]:
        return list(self._http.get("/priority"))

    @cached_property
    def _types(self) -> list[Node]:
        page = self._http.get(f"/issue/createmeta/{self._project}/issuetypes", maxResults=200)
        return page.get("issueTypes") or page.get("createMetaIssueType") or []


def state_of(status: Node) -> tuple[str, str]:
    category, word = status["statusCategory"]["key"], vocabulary.meaning("states", name_of(status))
    if category == "done":
        return "closed", "dropped" if word == "dropped" else "done"
    return "started" if category == "indeterminate" else "backlog" if word == "backlog" else "open", ""


def is_blocking(link_type: Node) -> bool:
    return any(vocabulary.meaning("links", link_type.get(side) or "") for side in ("name", "outward"))
