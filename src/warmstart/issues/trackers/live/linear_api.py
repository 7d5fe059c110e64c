"""Linear's GraphQL: our queries, and its errors. Values travel as variables, never in a query's text."""

from __future__ import annotations

from typing import Any

from warmstart.base.errors import UserError
from warmstart.issues.trackers.live.http import Http, Response, error_body

_MORE = "pageInfo { hasNextPage endCursor }"
_LABEL = "id name"
_RELATION = "id type issue { identifier state { type } }"
# A query may cost 10,000 points, and each nested `first` multiplies: a page of these comes to about 7,200.
_ISSUE = f"""
  id identifier title description url priority estimate createdAt updatedAt archivedAt trashed
  state {{ type }} parent {{ identifier }} project {{ name }} cycle {{ name number }} assignee {{ name }}
  labels(first: 15) {{ nodes {{ {_LABEL} }} {_MORE} }}
  inverseRelations(first: 12) {{ nodes {{ {_RELATION} }} {_MORE} }}
"""


def _of_team(fields: str, variables: str = "") -> str:
    teams = "teams(filter: { key: { eq: $key } }, first: 1)"
    return f"query($key: String!{variables}) {{ {teams} {{ nodes {{ {fields} }} }} }}"


def _list(name: str, fields: str, arguments: str = "first: 100") -> str:
    return f"{name}({arguments}, after: $after) {{ nodes {{ {fields} }} {_MORE} }}"


def _of_issue(name: str, fields: str) -> str:
    return f"query($id: String!, $after: String) {{ issue(id: $id) {{ {_list(name, fields)} }} }}"


def _issues(fields: str, arguments: str) -> str:
    return f"query($filter: IssueFilter, $after: String) {{ {_list('issues', fields, arguments)} }}"


def _creating(name: str, result: str = "") -> str:
    kind = f"{name[0].upper()}{name[1:]}Input"
    return f"mutation($input: {kind}!) {{ {name}(input: $input) {{ success {result} }} }}"


VIEWER = "query { viewer { name } }"
TEAM = _of_team("id")
SURVEY = _of_team("id issueCount activeCycle { name number }")
TEAM_LISTS = {
    name: _of_team(_list(name, fields), ", $after: String")
    for name, fields in (
        ("states", "id name type position"),
        ("cycles", "id name number"),
        ("projects", "id name status { type }"),
    )
}
CHANGES = _issues(_ISSUE, "filter: $filter, first: 100, orderBy: updatedAt, includeArchived: true")
CENSUS = _issues("identifier trashed", "filter: $filter, first: 250")
ISSUE = f"query($id: String!) {{ issue(id: $id) {{ {_ISSUE} }} }}"
ISSUE_LISTS = {
    name: _of_issue(name, fields)
    for name, fields in (
        ("labels", _LABEL),
        ("inverseRelations", _RELATION),
        ("comments", "body createdAt user { name }"),
    )
}
LABELS = "query($filter: IssueLabelFilter) { issueLabels(filter: $filter, first: 10) { nodes { id } } }"
CREATE = _creating("issueCreate", "issue { identifier }")
COMMENT = _creating("commentCreate")
CREATE_LABEL = _creating("issueLabelCreate", "issueLabel { id }")
RELATE = _creating("issueRelationCreate")
UNRELATE = "mutation($id: String!) { issueRelationDelete(id: $id) { success } }"
UPDATE = (
    "mutation($id: String!, $input: IssueUpdateInput!) { issueUpdate(id: $id, input: $input) { success } }"
)

# Linear reports errors at any HTTP status, 200 included, so what they say counts for more.
_MEANINGS = (
    (429, ("ratelimited",)),
    (401, ("authentication",)),
    (403, ("forbidden", "feature not accessible")),
    (500, ("internal", "network error", "lock timeout")),
)


class LinearHttp(Http):
    def query(self, query: str, **variables: object) -> Any:
        return self.json(self.read("", body={"query": query, "variables": variables}))["data"]

    def mutate(self, query: str, **variables: object) -> Any:
        response = self.send("POST", "", {"query": query, "variables": variables})
        (payload,) = self.json(response)["data"].values()
        if not payload["success"]:
            self.raise_for(response, 400, "success: false")
        return payload

    def inspect(self, response: Response) -> None:
        errors = error_body(response).get("errors") or []
        extensions = [error.get("extensions") or {} for error in errors]
        kinds = " ".join(f"{each.get('code')} {each.get('type')}" for each in extensions).lower()
        texts = [error.get("message") for error in errors]
        texts += [each.get("userPresentableMessage") for each in extensions]
        detail = " ".join(dict.fromkeys(filter(None, texts)))
        status = response.status_code
        if not errors and status in (404, 405):  # A missing issue is an error in GraphQL's own form.
            raise UserError(self.message("not_json"))
        if errors and status in (200, 400):
            status = 404 if "entity not found" in detail.lower() else 400
        if status != 429:
            status = next((code for code, words in _MEANINGS if any(word in kinds for word in words)), status)
        self.raise_for(response, status, detail, ("id",) if "conflict on insert" in detail.lower() else ())
