"""Linear's GraphQL API. Given the vendor's schema, graphql-core validates and executes each request."""

import functools
import re
import uuid
from datetime import datetime

from graphql import GraphQLError, execute_sync, parse, validate, value_from_ast_untyped

from tests.trackers.fakes import schemas
from tests.trackers.fakes.server import WRITES, Fake, Reply

STATES = {
    "triage": "triage",
    "backlog": "backlog",
    "open": "unstarted",
    "review": "started",
    "started": "started",
    "done": "completed",
    "dropped": "canceled",
    "duplicate": "duplicate",
}
POSITIONS = {"review": 9.0}
PRIORITIES = ["", "urgent", "high", "medium", "low"]
KINDS = {
    "issues": "list",
    "issue": "read",
    "teams": "count",
    "issueCreate": "create",
    "issueUpdate": "update",
    "commentCreate": "comment",
    "issueRelationCreate": "link",
    "issueRelationDelete": "link",
    "issueLabelCreate": "label",
}


def failure(message, code="INPUT_ERROR", kind="invalid input"):
    return GraphQLError(message, extensions={"code": code, "type": kind, "userError": True})


def error_reply(status, message, code, kind, headers=None):
    return Reply(status, {"errors": [failure(message, code, kind).formatted]}, headers or {})


def rewrite(markdown):
    """What Linear is reported to do to Markdown on saving it."""

    def prose(text):
        text = re.sub(r"<!--.*?-->", "", text, flags=re.S)
        text = re.sub(r"(?m)^([^-*\s].*)\n(?=- )", r"\1\n\n", text)
        text = re.sub(r"(?m)^(\s*)- ", r"\1* ", text)
        text = re.sub(r"(?m)^(#+ .*)\n(?!\n)", r"\1\n\n", text)
        text = re.sub(r"(?<![^\W_])__(\w+?)__", r"**\1**", text)
        text = re.sub(r"(?<=[^\W_])_", r"\\_", text)
        return re.sub(r"(?<!\* )(?<!\\)\[([^\]\n]*)\](?!\()", r"\\[\1\\]", text)

    parts = re.split(r"(```.*?```|`[^`\n]*`)", markdown, flags=re.S)
    return "".join(part if index % 2 else prose(part) for index, part in enumerate(parts)).strip()


def stamp(moment):
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def connection(items, present=lambda item: item):
    """`items` is a list, or a function of the query's other arguments."""

    def resolve(_info, first=50, after=None, **arguments):
        if first > 250:
            raise failure("Argument Validation Error: first must not be greater than 250")
        found = items(**arguments) if callable(items) else items
        start = int(after or 0)
        return {
            "nodes": [present(item) for item in found[start : start + first]],
            "pageInfo": {"hasNextPage": start + first < len(found), "endCursor": str(start + first)},
        }

    return resolve


def matches(value, condition):
    """Linear's filters, over plain values."""
    tests = {
        "eq": lambda wanted: value == wanted,
        "eqIgnoreCase": lambda wanted: value.lower() == wanted.lower(),
        "in": lambda wanted: value in wanted,
        "gte": lambda wanted: value >= datetime.fromisoformat(wanted),
        "null": lambda wanted: (value is None) == wanted,
        "or": lambda options: any(matches(value, option) for option in options),
    }
    return all(
        tests[name](wanted) if name in tests else value is not None and matches(value[name], wanted)
        for name, wanted in (condition or {}).items()
    )


def arguments_of(field, variables):
    values = {
        item.name.value: value_from_ast_untyped(item.value, variables) for item in field.arguments or ()
    }
    return {name: value for name, value in values.items() if value is not None}


def select(value, selections, variables):
    """Execute a query with no schema."""
    if value is None or selections is None:
        return value
    if isinstance(value, list):
        return [select(item, selections, variables) for item in value]
    result = {}
    for field in selections.selections:
        child = value[field.name.value]
        child = child(None, **arguments_of(field, variables)) if callable(child) else child
        result[(field.alias or field.name).value] = select(child, field.selection_set, variables)
    return result


def cost(selections, variables):
    """A query's complexity, by Linear's published rule."""
    total = 0
    for field in selections.selections:
        if not field.selection_set:
            total += 0.1
        elif nodes := [child for child in field.selection_set.selections if child.name.value == "nodes"]:
            first = arguments_of(field, variables).get("first", 50)
            total += first * (1 + cost(nodes[0].selection_set, variables))
        else:
            total += 1 + cost(field.selection_set, variables)
    return total


@functools.cache
def checked(schema, query):
    document = parse(query)
    return document, validate(schema, document) if schema else []


class FakeLinear(Fake):
    home, elsewhere, spec = "HMI", "OPS", "linear:HMI"

    def __init__(self):
        super().__init__()
        self.schema = schemas.linear()
        self.validating = self.schema is not None
        self.labels = {"Bug"}
        self.environment = {"LINEAR_API_KEY": self.token, "LINEAR_API_URL": f"{self.url}/graphql"}

    def key(self, issue):
        return f"{issue.home}-{issue.number}"

    def stored(self, markdown):
        return markdown and rewrite(markdown)

    def classify(self, request):
        document, _ = checked(self.schema, request.json["query"])
        name = document.definitions[0].selection_set.selections[0].name.value
        return KINDS.get(name, name)

    def answer(self, request):
        if request.headers.get("Authorization") != self.token:
            return error_reply(401, "Authentication required", "AUTHENTICATION_ERROR", "authentication error")
        if self.read_only and request.kind in WRITES:
            return error_reply(400, "Invalid scope: `write` required", "FORBIDDEN", "forbidden")
        document, errors = checked(self.schema, request.json["query"])
        variables, selections = request.json.get("variables", {}), document.definitions[0].selection_set
        if errors or cost(selections, variables) > 10_000:
            self.violations.append(str(errors or "Query too complex"))
            return error_reply(400, self.violations[-1], "GRAPHQL_VALIDATION_FAILED", "graphql error")
        if self.schema:
            result = execute_sync(self.schema, document, self.root(), variable_values=variables)
            self.violations += [error.message for error in result.errors or () if not error.extensions]
            return Reply(200, result.formatted)
        try:
            return Reply(200, {"data": select(self.root(), selections, variables)})
        except GraphQLError as error:
            return Reply(200, {"data": None, "errors": [error.formatted]})

    def root(self):
        return {
            "viewer": {"name": "tester"},
            "teams": connection(self.teams),
            "issues": connection(self.search, self.node),
            "issue": lambda _, id: self.node(self.find(id)),
            "issueLabels": connection(self.label_nodes),
            "issueCreate": self.create,
            "issueUpdate": self.update,
            "commentCreate": self.comment,
            "issueLabelCreate": self.create_label,
            "issueRelationCreate": self.relate,
            "issueRelationDelete": self.unrelate,
        }

    def id(self, issue):
        return issue.extra.get("id") or str(uuid.UUID(int=issue.uid, version=4))

    def find(self, id):
        issue = self.issues.get(id) or next((i for i in self.issues.values() if self.id(i) == id), None)
        if issue is None or issue.deleted:
            raise failure("Entity not found: Issue")
        return issue

    def trash(self, key):
        self.edit(key, extra={"trashed": True, "archived": True})

    def search(self, filter=None, orderBy="createdAt", includeArchived=False):
        found = [
            issue
            for issue in self.live() + self.live(self.elsewhere)
            if (includeArchived or not issue.extra.get("archived"))
            and matches({"team": {"key": issue.home}, "updatedAt": issue.updated}, filter)
        ]
        return sorted(found, key=lambda i: i.updated if orderBy == "updatedAt" else i.created, reverse=True)

    def teams(self, filter=None):
        return [self.team(key) for key in (self.home, self.elsewhere) if matches({"key": key}, filter)]

    def team(self, key):
        states = [
            {"id": f"{key}:{name}", "name": name, "type": kind, "position": POSITIONS.get(name, 1.0)}
            for name, kind in STATES.items()
        ]
        return {
            "id": f"team:{key}",
            "key": key,
            "name": f"Team {key}",
            "issueCount": lambda _, **__: sum(not i.extra.get("archived") for i in self.live(key)),
            "activeCycle": self.cycle(self.cycles[0]),
            "states": connection(states),
            "cycles": connection([self.cycle(name) for name in self.cycles]),
            "projects": connection([self.project(name) for name in [*self.projects, "Finished"]]),
        }

    def cycle(self, name):
        return {"id": f"cycle:{name}", "name": name, "number": 7 + self.cycles.index(name)} if name else None

    def project(self, name):
        status = {"type": "started" if name in self.projects else "completed"}
        return {"id": f"project:{name}", "name": name, "description": "", "status": status} if name else None

    def label_nodes(self, filter=None):
        names = self.labels.union(*(issue.labels for issue in self.issues.values()))
        nodes = [{"id": f"label:{name}", "name": name, "team": None} for name in sorted(names)]
        return [node for node in nodes if matches(node, filter)]

    def node(self, issue):
        comments = [
            {"id": c["id"], "body": c["body"], "createdAt": stamp(c["created"]), "user": {"name": "tester"}}
            for c in reversed(issue.comments)
        ]
        relations = [("related", other) for other in issue.extra.get("related", [])]
        relations += [("blocks", other) for other in issue.blockers if not other.deleted]

        def relation(pair):
            return {
                "id": f"{self.id(pair[1])}>{self.id(issue)}",
                "type": pair[0],
                "issue": self.node(pair[1]),
            }

        return {
            "id": self.id(issue),
            "identifier": self.key(issue),
            "title": issue.title,
            "description": issue.body,
            "url": f"https://linear.app/acme/issue/{self.key(issue)}/slug",
            "priority": PRIORITIES.index(issue.priority),
            "estimate": issue.estimate,
            "createdAt": stamp(issue.created),
            "updatedAt": stamp(issue.updated),
            "archivedAt": stamp(issue.updated) if issue.extra.get("archived") else None,
            "trashed": issue.extra.get("trashed"),
            "state": {"type": STATES[issue.state]},
            "parent": lambda _: issue.parent and self.node(issue.parent),
            "project": self.project(issue.project),
            "cycle": self.cycle(issue.cycle),
            "assignee": None,
            "labels": connection([{"id": f"label:{name}", "name": name} for name in issue.labels]),
            "inverseRelations": connection(relations, relation),
            "comments": connection(comments),
        }

    def check_new_id(self, id, taken, entity):
        if uuid.UUID(id).version != 4:
            raise failure("Argument Validation Error: id must be a UUID")
        if id in taken:
            raise failure(f"conflict on insert of {entity}")

    def create(self, _info, input):
        self.check_new_id(input["id"], map(self.id, self.issues.values()), "Issue")
        if "parentId" in input:
            self.find(input["parentId"])
        home = input["teamId"].removeprefix("team:")
        key = self.add(input["title"], home=home, state="backlog", extra={"id": input["id"]})
        return self.update(None, key, input)

    def update(self, _info, id, input):
        issue = self.find(id)
        fields = {name: input[name] for name in ("title", "estimate") if name in input}
        if input.get("description") is not None:
            fields["body"] = input["description"]
        if "priority" in input:
            fields["priority"] = PRIORITIES[input["priority"]]
        if "parentId" in input:
            fields["parent"] = input["parentId"] and self.find(input["parentId"])
        if not input.get("stateId", issue.home).startswith(issue.home):
            raise failure("Discrepancy between issue team and state")
        for name in ("state", "project", "cycle"):
            if f"{name}Id" in input:
                fields[name] = (input[f"{name}Id"] or "").partition(":")[2]

        def names(field):
            return [id.removeprefix("label:") for id in input.get(field, [])]

        labels = names("labelIds") or dict.fromkeys(issue.labels + names("addedLabelIds"))
        self.edit(self.key(issue), labels=[x for x in labels if x not in names("removedLabelIds")], **fields)
        return {"success": True, "issue": self.node(issue)}

    def comment(self, _info, input):
        issue = self.find(input["issueId"])
        self.check_new_id(input["id"], [comment["id"] for comment in issue.comments], "Comment")
        self.add_comment(issue, rewrite(input["body"]), id=input["id"])
        return {"success": True}

    def create_label(self, _info, input):
        if self.label_nodes({"name": {"eqIgnoreCase": input["name"]}}):
            raise failure("Duplicate label name")
        self.labels.add(input["name"])
        return {"success": True, "issueLabel": {"id": f"label:{input['name']}"}}

    def relate(self, _info, input):
        assert input["type"] == "blocks"
        self.find(input["relatedIssueId"]).blockers.append(self.find(input["issueId"]))
        return {"success": True}

    def unrelate(self, _info, id):
        blocker, blocked = map(self.find, id.split(">"))
        blocked.blockers.remove(blocker)
        return {"success": True}
