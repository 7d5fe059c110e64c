"""Linear's issues, read and written."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import cache, partial
from itertools import chain

from warmstart.base.errors import UserError
from warmstart.issues.model import PRIORITIES, Comment, Issue
from warmstart.issues.times import utc
from warmstart.issues.trackers.live import linear_api as api
from warmstart.issues.trackers.live.credentials import Access
from warmstart.issues.trackers.live.errors import Missing, Refused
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
    time_of,
    unless_refused,
)

_STATES = {
    "backlog": ("backlog", ""),
    "triage": ("backlog", ""),
    "unstarted": ("open", ""),
    "started": ("started", ""),
    "completed": ("closed", "done"),
    "canceled": ("closed", "dropped"),
    "duplicate": ("closed", "dropped"),
}
_PRIORITIES = ("", *PRIORITIES)


class Linear(Service):
    TEXT_LIMIT = 250_000  # Ours: Linear publishes none.
    IDEMPOTENT = True

    http: api.LinearHttp

    def __init__(self, access: Access, team: str) -> None:
        self.http = api.LinearHttp(access)
        self.target = team
        self._team_list = cache(self._fetch_team_list)
        self._filter = {"team": {"key": {"eq": team}}}

    def verify(self) -> None:
        self._team(api.TEAM, self.target)

    def whoami(self) -> str:
        viewer = unless_refused(lambda: self.http.query(api.VIEWER)["viewer"])
        return name_of(viewer) or self.http.access.source

    def survey(self) -> Survey:
        # A key that may read issues need not be allowed to count them.
        team = unless_refused(lambda: self._team(api.SURVEY, self.target))
        team = team or self._team(api.TEAM, self.target)
        return Survey(team.get("issueCount"), team["id"], _cycle_name(team.get("activeCycle")))

    def changes(self, since: datetime | None) -> Iterator[list[Node]]:
        recent = {"updatedAt": {"gte": utc(since.isoformat())}} if since else {}
        return self._issue_pages(api.CHANGES, {**self._filter, **recent})

    def census(self) -> set[str]:
        nodes = chain.from_iterable(self._issue_pages(api.CENSUS, self._filter))
        return {node["identifier"] for node in nodes if not node["trashed"]}

    def head(self, node: Node) -> tuple[str, str]:
        return node["identifier"], time_of(node, "updatedAt")

    def fetch(self, key: str) -> Node:
        node: Node | None = self.http.query(api.ISSUE, id=key)["issue"]
        if node is None:
            raise Missing(self.http.message("no_issue", key=key))
        return node

    def record(self, node: Node) -> Record:
        state, resolution = _state(node)
        if node["archivedAt"] and state != "closed":
            state, resolution = "closed", "dropped"
        issue = Issue(
            node["identifier"],
            node["title"],
            state,
            resolution,
            priority=_PRIORITIES[int(node["priority"])],
            estimate=node["estimate"],
            labels=[label["name"] for label in self._all(node, "labels")],
            parent=name_of(node["parent"], "identifier"),
            blockers=[
                key
                for key, relation in self._blockers(node).items()
                if _team_of(key) == self.target or _state(relation["issue"])[0] != "closed"
            ],
            project=name_of(node["project"]),
            cycle=_cycle_name(node["cycle"]),
            assignee=name_of(node["assignee"]),
            created=time_of(node, "createdAt"),
            updated=time_of(node, "updatedAt"),
            url=node["url"],
            body=node["description"] or "",
        )
        counted = not (node["archivedAt"] or node["trashed"])
        return Record(
            issue, node, _team_of(issue.id) == self.target, counted, "trashed" if node["trashed"] else ""
        )

    def comments(self, record: Record) -> list[Comment]:
        nodes = sorted(self._issue_list(record.node["id"], "comments"), key=lambda node: node["createdAt"])
        return [comment_of(node["body"], name_of(node["user"]), time_of(node, "createdAt")) for node in nodes]

    def goals(self) -> list[str]:
        return [
            project["name"]
            for project in self._team_list(self.target, "projects")
            if name_of(project["status"], "type") not in ("completed", "canceled")
        ]

    def plan(self, before: Record, wanted: Issue, notes: list[str]) -> list[Step]:
        team = _team_of(before.issue.id) or self.target
        fields = self._fields(before.issue, wanted, team)
        added, removed = differences(before.issue.labels, wanted.labels)
        if removed:
            labels = self._all(before.node, "labels")
            fields["removedLabelIds"] = [label["id"] for label in labels if label["name"] in removed]
        uuid = before.node.get("id")
        steps: list[Step] = [partial(self.http.mutate, api.UPDATE, id=uuid, input=fields)] if fields else []
        if added:
            steps.append(partial(self._add_labels, uuid, added, team))
        added, removed = differences(before.issue.blockers, wanted.blockers)
        for key in added:
            relation = {"type": "blocks", "issueId": self.read(key).node["id"], "relatedIssueId": uuid}
            steps.append(partial(self.http.mutate, api.RELATE, input=relation))
        for key in removed:
            steps.append(partial(self.http.mutate, api.UNRELATE, id=self._blockers(before.node)[key]["id"]))
        return steps

    def create(self, wanted: Issue, token: str, notes: list[str]) -> str:
        fields = self._fields(blank().issue, wanted, self.target)
        fields |= {"id": token, "teamId": self._team(api.TEAM, self.target)["id"]}
        if wanted.labels:
            fields["labelIds"] = [self._label(name, self.target) for name in wanted.labels]
        created = self._insert(api.CREATE, fields)
        return str((created["issue"] if created else self.fetch(token))["identifier"])

    def newest(self) -> int:
        return 0  # The token alone tells our issue from any other.

    def arrivals(self, newest: int, token: str) -> Iterator[Node]:
        try:
            yield self.fetch(token)
        except Missing:
            return

    def post_comment(self, record: Record, text: str, token: str) -> None:
        self._insert(api.COMMENT, {"id": token, "issueId": record.node["id"], "body": text})

    def _insert(self, mutation: str, fields: Node) -> Node | None:
        """None if the id is taken, which means that an earlier try arrived."""
        try:
            payload: Node = self.http.mutate(mutation, input=fields)
        except Refused as error:
            if "id" in error.fields:
                return None
            raise
        return payload

    def _fields(self, before: Issue, wanted: Issue, team: str) -> Node:
        if wanted.estimate and wanted.estimate != before.estimate:
            wanted.estimate = math.ceil(wanted.estimate)  # Linear takes whole points.
        writers: dict[str, tuple[str, Callable[[], object]]] = {
            "title": ("title", lambda: wanted.title),
            "body": ("description", lambda: wanted.body),
            "priority": ("priority", lambda: _PRIORITIES.index(wanted.priority)),
            "estimate": ("estimate", lambda: wanted.estimate),
            "state": ("stateId", lambda: self._state_id(wanted, team)),
            "resolution": ("stateId", lambda: self._state_id(wanted, team)),
            "parent": ("parentId", lambda: self.parent_of(wanted).node["id"] if wanted.parent else None),
            "project": ("projectId", lambda: self._project_id(wanted, team) if wanted.project else None),
            "cycle": ("cycleId", lambda: self._cycle_id(wanted, team) if wanted.cycle else None),
        }
        # A new issue can do without a state: it then gets the team's default.
        if not before.id and not unless_refused(lambda: self._team_list(team, "states")):
            del writers["state"], writers["resolution"]
        return {writers[name][0]: writers[name][1]() for name in changed(before, wanted, *writers)}

    def _state_id(self, wanted: Issue, team: str) -> str:
        """The first of the team's states of that kind: "In Progress" rather than "In Review"."""
        meaning = (wanted.state, (wanted.resolution or "done") if wanted.state == "closed" else "")
        states = self._team_list(team, "states")
        for kind in (kind for kind, means in _STATES.items() if means == meaning):
            if fitting := [state for state in states if state["type"] == kind]:
                return str(min(fitting, key=lambda state: state["position"])["id"])
        choices = ", ".join(state["name"] for state in states)
        raise UserError(self.http.message("no_state", state=wanted.state, choices=choices))

    def _project_id(self, wanted: Issue, team: str) -> object:
        return self.choose(wanted, "project", {x["name"]: x["id"] for x in self._team_list(team, "projects")})

    def _cycle_id(self, wanted: Issue, team: str) -> object:
        cycles = self._team_list(team, "cycles")
        by_number = {f"{cycle['number']:g}": _cycle_name(cycle) for cycle in cycles}
        wanted.cycle = by_number.get(wanted.cycle, wanted.cycle)
        return self.choose(wanted, "cycle", {_cycle_name(cycle): cycle["id"] for cycle in cycles})

    def _add_labels(self, uuid: str | None, names: list[str], team: str) -> None:
        self.http.mutate(
            api.UPDATE, id=uuid, input={"addedLabelIds": [self._label(name, team) for name in names]}
        )

    def _label(self, name: str, team: str) -> str:
        """The id of the team's or the workspace's label of this name, made if there is none."""
        owners = [{"team": {"key": {"eq": team}}}, {"team": {"null": True}}]
        found = self.http.query(api.LABELS, filter={"name": {"eqIgnoreCase": name}, "or": owners})
        if labels := found["issueLabels"]["nodes"]:
            return str(labels[0]["id"])
        fields = {"name": name, "teamId": self._team(api.TEAM, team)["id"]}
        return str(self.http.mutate(api.CREATE_LABEL, input=fields)["issueLabel"]["id"])

    def _blockers(self, node: Node) -> dict[str, Node]:
        relations = self._all(node, "inverseRelations")
        return {each["issue"]["identifier"]: each for each in relations if each["type"] == "blocks"}

    def _all(self, node: Node, name: str) -> list[Node]:
        """One of an issue's lists, of which the issue itself carries only the start."""
        nodes, more = _page(node[name])
        return self._issue_list(node["id"], name) if more else nodes

    def _team(self, query: str, key: str, **variables: object) -> Node:
        teams: list[Node] = self.http.query(query, key=key, **variables)["teams"]["nodes"]
        if not teams:
            raise UserError(self.http.message("no_team", target=key))
        return teams[0]

    def _fetch_team_list(self, key: str, name: str) -> list[Node]:
        pages = self.pages(lambda after: _page(self._team(api.TEAM_LISTS[name], key, after=after)[name]))
        return list(chain.from_iterable(pages))

    def _issue_list(self, uuid: str, name: str) -> list[Node]:
        query = partial(self.http.query, api.ISSUE_LISTS[name], id=uuid)
        return list(chain.from_iterable(self.pages(lambda after: _page(query(after=after)["issue"][name]))))

    def _issue_pages(self, query: str, where: Node) -> Iterator[list[Node]]:
        return self.pages(lambda after: _page(self.http.query(query, filter=where, after=after)["issues"]))


def _page(connection: Node) -> tuple[list[Node], str | None]:
    info = connection["pageInfo"]
    return connection["nodes"], info["endCursor"] if info["hasNextPage"] else None


def _state(node: Node) -> tuple[str, str]:
    return _STATES.get(node["state"]["type"], ("open", ""))


def _team_of(key: str) -> str:
    return key.rpartition("-")[0]


def _cycle_name(cycle: Node | None) -> str:
    return (cycle["name"] or f"{cycle['number']:g}") if cycle else ""
