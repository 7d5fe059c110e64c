"""Jira Cloud's errors, and the ids that each site chooses for itself."""

from __future__ import annotations

import json
import re
from functools import cached_property
from typing import Any

from warmstart.base.errors import UserError
from warmstart.base.text import fold
from warmstart.issues.model import Issue
from warmstart.issues.trackers.live import vocabulary
from warmstart.issues.trackers.live.errors import Missing, Refused
from warmstart.issues.trackers.live.http import Http, Response, error_body
from warmstart.issues.trackers.live.service import Node, name_of, unless_refused

API = "/rest/api/3"
_AGILE_FIELDS = {"gh-sprint": "cycle", "jsw-story-points": "estimate"}
_USUAL_PRIORITIES = {"urgent": "Highest", "high": "High", "medium": "Medium", "low": "Low"}
_CATEGORIES = {"indeterminate": "started", "done": "done"}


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
    """What this site calls things. Each list is fetched on first use, once.

    Where a list is refused, Jira's usual names are sent, and it is left to say whether it has them.
    """

    def __init__(self, http: JiraHttp, project: str) -> None:
        self._http, self._project = http, project

    @cached_property
    def user(self) -> str:
        """Who we are. This alone tells a bad token from a visitor, who is just shown less."""
        try:
            return name_of(self._http.get("/myself"), "displayName")
        except Missing:
            raise Missing(self._http.message("not_json")) from None

    def verify(self) -> None:
        path = f"/project/{self._project}"
        _ = self.user
        try:
            self._http.get(path)
        except Refused as error:
            # Only a 404 that speaks of the project says that there is none; any other is about the path.
            cause = str(error).replace(path, "")
            if isinstance(error, Missing) and re.search(f"project|{self._project}", cause, re.IGNORECASE):
                raise UserError(self._http.message("no_project", target=self._project)) from None

    def custom_fields(self) -> dict[str, list[str]]:
        """The ids of the fields for story points and sprints. A site can have two for points."""
        found: dict[str, list[str]] = {"estimate": [], "cycle": []}
        unless_refused(lambda: self.user)  # A visitor is shown fewer fields, and that must not be kept.
        for field in self._list("/field") or ():
            kind = ((field.get("schema") or {}).get("custom") or "").rpartition(":")[2]
            if kind in _AGILE_FIELDS or vocabulary.meaning("fields", field["name"]):
                found[_AGILE_FIELDS.get(kind, "estimate")].append(field["id"])
        return found

    def priority(self, ours: str) -> Node:
        if not self._priorities:
            return {"name": _USUAL_PRIORITIES[ours]}
        best = min(self._priorities, key=lambda each: vocabulary.rank("priorities", ours, each["name"]))
        if vocabulary.meaning("priorities", best["name"]) != ours:
            choices = ", ".join(each["name"] for each in self._priorities)
            raise UserError(self._http.message("unknown_priority", name=ours, choices=choices))
        return {"id": best["id"]}

    def issue_type(self, configured: str, subtask: bool) -> Node:
        """A sub-task's type under an ordinary issue; else the configured one, or the nearest to a task."""
        name = "Sub-task" if subtask else configured or "Task"
        if not self._types:
            return {"name": name}
        fitting = [each for each in self._types if bool(each.get("subtask")) == subtask]
        if configured and not subtask:
            fitting = [each for each in fitting if fold(each["name"]) == fold(configured)]
        if not fitting:
            choices = ", ".join(each["name"] for each in self._types)
            raise UserError(self._http.message("unknown_issue_type", name=name, choices=choices))
        fitting.sort(key=lambda each: each.get("hierarchyLevel", 0))
        return {
            "id": min(fitting, key=lambda each: vocabulary.rank("issue_types", "task", each["name"]))["id"]
        }

    def transition(self, key: str, wanted: Issue) -> Node:
        """Of the workflow's ways into that state, the one with the most fitting name."""
        offered = self._http.get(f"/issue/{key}/transitions", expand="transitions.fields")["transitions"]
        offered = [{**each, "to": {"name": name_of(each), **(each.get("to") or {})}} for each in offered]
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
        found = self._list("/issueLinkType")
        if found is None:
            return {"name": "Blocks"}
        for kind in filter(is_blocking, found["issueLinkTypes"]):
            return {"id": kind["id"]}
        raise UserError(self._http.message("no_blocks_link"))

    @cached_property
    def versions(self) -> list[Node] | None:
        versions: list[Node] | None = self._list(f"/project/{self._project}/versions")
        return versions

    @cached_property
    def _priorities(self) -> list[Node]:
        return list(self._list("/priority") or ())

    @cached_property
    def _types(self) -> list[Node]:
        page = self._list(f"/issue/createmeta/{self._project}/issuetypes", maxResults=200) or {}
        if not (types := page.get("issueTypes") or page.get("createMetaIssueType") or []):
            self.verify()  # Or a bad token might create the issue as a visitor.
        return types

    def _list(self, path: str, **query: object) -> Any:
        return unless_refused(lambda: self._http.get(path, **query))


def state_of(status: Node | None) -> tuple[str, str]:
    """By its category or, where it has none, by its name."""
    category = name_of((status or {}).get("statusCategory"), "key")
    word = vocabulary.meaning("states", name_of(status))
    kind = "open" if category == "new" else _CATEGORIES.get(category, word)
    if kind in ("done", "dropped"):
        return "closed", "dropped" if word == "dropped" else "done"
    if kind == "started":
        return "started", ""
    return "backlog" if word == "backlog" else "open", ""


def is_blocking(link_type: Node) -> bool:
    return any(vocabulary.meaning("links", link_type.get(side) or "") for side in ("name", "outward"))
