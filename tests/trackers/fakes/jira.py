"""Jira Cloud's REST API. With the schemas at hand, openapi-core and the ADF schema validate each request."""

import base64
import json
import re
from datetime import UTC, datetime, timedelta, timezone

from tests.trackers.fakes import schemas
from tests.trackers.fakes.server import WRITES, Refuse, Reply, RestFake

API = "/rest/api/3"
ISSUE = API + r"/issue/([^/]+)"
POINTS, SPRINT = "customfield_10016", "customfield_10020"
STATUSES = {
    "backlog": ("Backlog", "new"),
    "open": ("To Do", "new"),
    "review": ("In Review", "indeterminate"),
    "started": ("In Progress", "indeterminate"),
    "dropped": ("Won't Do", "done"),
    "done": ("Done", "done"),
}
PRIORITIES = {"urgent": "Highest", "high": "High", "medium": "Medium", "low": "Low", "lowest": "Lowest"}
BLOCKS = {"id": "10000", "name": "Blocks", "inward": "is blocked by", "outward": "blocks"}
SEOUL = timezone(timedelta(hours=9))


def stamp(moment):
    return moment.astimezone(SEOUL).isoformat(timespec="milliseconds").replace("+09:00", "+0900")


def refusal(status, *messages, **errors):
    return Refuse(status, {"errorMessages": list(messages), "errors": errors})


def text_node(text):
    return {"type": "text", "text": text}


def paragraph(*content):
    return {"type": "paragraph", "content": [text_node(c) if isinstance(c, str) else c for c in content]}


def heading(text, level=2):
    return {"type": "heading", "attrs": {"level": level}, "content": [text_node(text)]}


def document(*content):
    return {"type": "doc", "version": 1, "content": list(content)}


def plain_text(node):
    if node["type"] in ("text", "hardBreak"):
        return node.get("text", "\n")
    inline = node["type"] in ("paragraph", "heading", "codeBlock", "taskItem")
    text = ("" if inline else "\n\n").join(map(plain_text, node.get("content", [])))
    return f"{'#' * node['attrs']['level']} {text}" if node["type"] == "heading" else text


def priority_of(value):
    if value and "name" in value:
        return next(ours for ours, name in PRIORITIES.items() if name == value["name"])
    return list(PRIORITIES)[int(value["id"]) - 1] if value else ""


class FakeJira(RestFake):
    home, elsewhere, spec = "PROJ", "OPS", "jira:PROJ"
    email = "tester@example.com"
    ROUTES = (
        ("GET", API + "/myself", "whoami", "myself"),
        ("GET", API + "/field", "fields", "list_fields"),
        ("GET", API + "/priority", "priorities", "priorities"),
        ("GET", API + "/issueLinkType", "link types", "link_types"),
        ("GET", API + "/project/([^/]+)", "project", "project"),
        ("GET", API + "/project/([^/]+)/versions", "goals", "versions"),
        ("GET", API + "/issue/createmeta/([^/]+)/issuetypes", "types", "issue_types"),
        ("POST", API + "/search/jql", "list", "search"),
        ("POST", API + "/search/approximate-count", "count", "count"),
        ("POST", API + "/issue", "create", "create"),
        ("GET", ISSUE, "read", "read"),
        ("PUT", ISSUE, "update", "update"),
        ("GET", ISSUE + "/comment", "comments", "list_comments"),
        ("POST", ISSUE + "/comment", "comment", "comment"),
        ("GET", ISSUE + "/transitions", "transitions", "transitions"),
        ("POST", ISSUE + "/transitions", "transition", "transition"),
        ("POST", API + "/issueLink", "link", "link"),
        ("DELETE", API + r"/issueLink/(\d+)", "link", "unlink"),
    )

    def __init__(self):
        super().__init__()
        self.faults_in = schemas.jira()
        self.validating = self.faults_in is not None and schemas.adf() is not None
        self.environment = {"JIRA_URL": self.url, "JIRA_EMAIL": self.email, "JIRA_API_TOKEN": self.token}
        self.flags_bad_token = True  # Whether the reply to a bad token has the header that says so.
        self.lagging = False  # Whether search misses the issues that the API created.
        self.off_screen = set()  # Fields that cannot be set.
        self.statuses = dict(STATUSES)

    def key(self, issue):
        return f"{issue.home}-{issue.number}"

    def stored(self, markdown):
        if not isinstance(markdown, str):
            return markdown
        lines = [line for line in markdown.splitlines() if line]
        return document(*(heading(x[3:]) if x.startswith("## ") else paragraph(x) for x in lines))

    def readable(self, stored):
        return plain_text(stored) if stored else ""

    def answer(self, request):
        _, route, groups = self.route(request)
        basic = base64.b64encode(f"{self.email}:{self.token}".encode()).decode()
        try:
            if request.headers.get("Authorization") != f"Basic {basic}":
                return self.anonymous(request)
            faults = self.faults_in(request, request.path) if self.faults_in else []
            if faults or not route:
                self.violations.append(f"{request.method} {request.path}: {faults}")
                raise refusal(400, "Invalid request payload.")
            if self.read_only and request.kind in WRITES:
                raise refusal(403, "You do not have permission to edit issues in this project.")
            return route(request, *groups)
        except Refuse as refused:
            return refused.reply

    def anonymous(self, request):
        """Jira takes a bad token for a visitor, who sees nothing."""
        headers = {"X-Seraph-LoginReason": "AUTHENTICATED_FAILED"} if self.flags_bad_token else {}
        empty = {"list": {"issues": [], "isLast": True}, "count": {"count": 0}, "fields": []}
        if request.kind in empty:
            return Reply(200, empty[request.kind], headers)
        return Reply(401 if request.kind == "whoami" else 404, {"errorMessages": ["Not found."]}, headers)

    def find(self, key):
        issue = self.issues.get(key) or next((i for i in self.issues.values() if str(i.uid) == key), None)
        if issue is None or issue.deleted:
            raise refusal(404, "Issue does not exist or you do not have permission to see it.")
        return issue

    def status(self, state):
        name, category = self.statuses[state]
        return {"name": name, "statusCategory": {"key": category}}

    def sprint(self, name):
        index = self.cycles.index(name)
        return {"id": 7 + index, "name": name, "state": "future" if index else "active"}

    def node(self, issue, names):
        def brief(other):
            return {"key": self.key(other), "fields": {"status": self.status(other.state)}}

        fields = {
            "summary": issue.title,
            "description": issue.body,
            "status": self.status(issue.state),
            "resolution": {"name": self.statuses[issue.state][0]} if issue.closed else None,
            "priority": {"name": PRIORITIES[issue.priority]} if issue.priority else None,
            "labels": issue.labels,
            "parent": issue.parent and brief(issue.parent),
            "fixVersions": [{"name": issue.project}] if issue.project else [],
            "issuelinks": [
                {"id": f"{issue.uid}{blocker.uid}", "type": BLOCKS, "inwardIssue": brief(blocker)}
                for blocker in issue.blockers
                if not blocker.deleted
            ],
            "assignee": None,
            "created": stamp(issue.created),
            "updated": stamp(issue.updated),
            POINTS: issue.estimate,
            SPRINT: [self.sprint(issue.cycle)] if issue.cycle else None,
        }
        chosen = {name: fields[name] for name in names if name in fields}
        return {"id": str(issue.uid), "key": self.key(issue), "fields": chosen}

    def myself(self, request):
        return Reply(200, {"accountId": "1", "displayName": "tester"})

    def list_fields(self, request):
        agile = "com.pyxis.greenhopper.jira:"
        points = {
            "id": POINTS,
            "name": "스토리 포인트 추정치",
            "schema": {"custom": agile + "jsw-story-points"},
        }
        sprint = {"id": SPRINT, "name": "스프린트", "schema": {"custom": agile + "gh-sprint"}}
        return Reply(200, [{"id": "summary", "name": "요약"}, points, sprint])

    def priorities(self, request):
        return Reply(200, [{"id": str(n), "name": name} for n, name in enumerate(PRIORITIES.values(), 1)])

    def link_types(self, request):
        relates = {"id": "10003", "name": "Relates", "inward": "relates to", "outward": "relates to"}
        return Reply(200, {"issueLinkTypes": [relates, BLOCKS]})

    def project(self, request, key):
        if key not in (self.home, self.elsewhere):
            raise refusal(404, f"No project could be found with key '{key}'.")
        return Reply(200, {"key": key, "name": f"Project {key}"})

    def versions(self, request, key):
        self.project(request, key)
        names = [*self.projects, "Finished"]
        return Reply(200, [{"name": name, "released": name not in self.projects} for name in names])

    def issue_types(self, request, key):
        self.project(request, key)
        types = [("1", "에픽", 1), ("2", "버그", 0), ("3", "작업", 0), ("4", "하위 작업", -1)]
        nodes = [
            {"id": id, "name": name, "hierarchyLevel": level, "subtask": level < 0}
            for id, name, level in types
        ]
        return Reply(200, {"issueTypes": nodes, "total": len(nodes)})

    def matching(self, jql):
        clauses, _, order = jql.partition(" ORDER BY ")
        found = [i for i in self.live() if not (self.lagging and i.extra.get("type"))]
        for clause in clauses.split(" AND "):
            if match := re.fullmatch(r'project = "(\w+)"', clause):
                found = [issue for issue in found if issue.home == match[1]]
            elif match := re.fullmatch(r'updated >= "-(\d+)m"', clause):
                since = datetime.now(UTC) - timedelta(minutes=int(match[1]))
                found = [issue for issue in found if issue.updated >= since]
            elif clause == "sprint in openSprints()":
                found = [issue for issue in found if issue.cycle == self.cycles[0]]
            elif match := re.fullmatch(r'sprint = ("(?:[^"\\]|\\.)*")', clause):
                found = [issue for issue in found if issue.cycle == json.loads(match[1])]
            else:
                self.violations.append(f"Unknown JQL: {clause}")
                raise refusal(400, "Error in the JQL Query.")
        name, _, direction = (order or "created DESC").partition(" ")
        return sorted(
            found, key=lambda i: getattr(i, name.replace("key", "number")), reverse=direction == "DESC"
        )

    def search(self, request):
        found, names = self.matching(request.json["jql"]), request.json.get("fields", [])
        start = int(request.json.get("nextPageToken", "page-0").removeprefix("page-"))
        # Pages are shorter than asked for, unless only keys are wanted.
        end = start + min(request.json.get("maxResults", 50), 5000 if names == ["key"] else 90)
        body = {
            "issues": [self.node(issue, names) for issue in found[start:end]],
            "isLast": end >= len(found),
        }
        return Reply(200, body if body["isLast"] else {**body, "nextPageToken": f"page-{end}"})

    def count(self, request):
        return Reply(200, {"count": len(self.matching(request.json["jql"]))})

    def read(self, request, key):
        return Reply(200, self.node(self.find(key), request.query["fields"].split(",")))

    def check_document(self, adf):
        if adf is None:
            return
        if len(json.dumps(adf, ensure_ascii=False, separators=(",", ":"))) > 32_767:
            raise refusal(400, "CONTENT_LIMIT_EXCEEDED")
        # A test may plant a node from a later version of the format, which only the service would know.
        known = {**adf, "content": [node for node in adf["content"] if node["type"] != "futureNode"]}
        if schemas.adf() and (errors := [error.message[:300] for error in schemas.adf().iter_errors(known)]):
            self.violations += errors
            raise refusal(400, "INVALID_INPUT")

    def check_fields(self, fields):
        self.check_document(fields.get("description"))
        if hidden := self.off_screen & set(fields):
            message = "cannot be set. It is not on the appropriate screen, or unknown."
            raise refusal(400, **{name: f"Field '{name}' {message}" for name in hidden})

    def create(self, request):
        fields = request.json["fields"]
        self.project(request, fields["project"]["key"])
        self.check_fields(fields)
        key = self.add(
            fields["summary"], extra={"type": fields["issuetype"].get("id") or fields["issuetype"]["name"]}
        )
        self.update(request, key)
        return Reply(201, {"id": str(self.issues[key].uid), "key": key})

    def update(self, request, key):
        issue, fields = self.find(key), request.json.get("fields", {})
        self.check_fields(fields)
        readers = {
            "summary": ("title", str),
            "description": ("body", lambda value: value),
            "priority": ("priority", priority_of),
            "fixVersions": ("project", lambda value: value[0]["name"]),
            "parent": ("parent", lambda value: value and self.find(value["key"])),
            POINTS: ("estimate", lambda value: value),
            SPRINT: ("cycle", lambda value: self.cycles[value - 7] if value else ""),
        }
        changes = {
            readers[name][0]: readers[name][1](value) for name, value in fields.items() if name in readers
        }
        labels = fields.get("labels", issue.labels)
        for step in request.json.get("update", {}).get("labels", []):
            if " " in step.get("add", ""):
                raise refusal(400, labels="The label contains spaces which is invalid.")
            labels = [label for label in labels if label not in step.values()] + (
                [step["add"]] if "add" in step else []
            )
        for step in request.json.get("update", {}).get("fixVersions", []):
            changes["project"] = step["add"]["name"] if "add" in step else ""
        self.edit(self.key(issue), labels=labels, **changes)
        return Reply(204)

    def list_comments(self, request, key):
        comments, start = self.find(key).comments, int(request.query.get("startAt", 0))
        nodes = [
            {"body": c["body"], "created": stamp(c["created"]), "author": {"displayName": "tester"}}
            for c in comments[start : start + 50]
        ]
        return Reply(200, {"comments": nodes, "startAt": start, "total": len(comments)})

    def comment(self, request, key):
        self.check_document(request.json["body"])
        return Reply(201, {"id": str(self.add_comment(self.find(key), request.json["body"])["id"])})

    def transitions(self, request, key):
        states = [state for state in self.statuses if state != self.find(key).state]
        return Reply(200, {"transitions": [{"id": state, "to": self.status(state)} for state in states]})

    def transition(self, request, key):
        self.edit(self.key(self.find(key)), state=request.json["transition"]["id"])
        return Reply(204)

    def link(self, request):
        assert request.json["type"].items() <= BLOCKS.items()
        blocked = self.find(request.json["outwardIssue"]["key"])
        blocker = self.find(request.json["inwardIssue"]["key"])
        self.edit(self.key(blocked), blockers=list(dict.fromkeys([*blocked.blockers, blocker])))
        return Reply(201)

    def unlink(self, request, id):
        self.find(id[:5]).blockers.remove(self.find(id[5:]))
        return Reply(204)
