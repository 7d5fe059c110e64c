"""GitHub's REST API for issues. Given the vendor's description, openapi-core validates each request."""

from datetime import datetime
from urllib.parse import urlencode

from tests.trackers.fakes import schemas
from tests.trackers.fakes.server import WRITES, Refuse, Reply, RestFake

REPO = r"/repos/([^/]+/[^/]+)"
ISSUE = REPO + r"/issues/(\d+)"
REASONS = {"done": "completed", "dropped": "not_planned"}


def stamp(moment):
    return moment.strftime("%Y-%m-%dT%H:%M:%SZ")


def refusal(status, message, **more):
    return Refuse(status, {"message": message, "status": str(status), **more})


class FakeGitHub(RestFake):
    home, elsewhere, spec = "acme/shop", "acme/ops", "github:acme/shop"
    edition, prefix, relations = "api.github.com", "", True
    ROUTES = (
        ("GET", "/user", "whoami", "user"),
        ("GET", REPO, "count", "repository"),
        ("GET", REPO + "/milestones", "goals", "milestones"),
        ("GET", REPO + "/issues", "list", "search"),
        ("POST", REPO + "/issues", "create", "create"),
        ("GET", ISSUE, "read", "read"),
        ("PATCH", ISSUE, "update", "update"),
        ("GET", ISSUE + "/comments", "comments", "list_comments"),
        ("POST", ISSUE + "/comments", "comment", "comment"),
        ("POST", ISSUE + "/labels", "label", "add_labels"),
        ("DELETE", ISSUE + "/labels/([^/]+)", "label", "remove_label"),
        ("GET", ISSUE + "/dependencies/blocked_by", "links", "list_blockers"),
        ("POST", ISSUE + "/dependencies/blocked_by", "link", "add_blocker"),
        ("DELETE", ISSUE + r"/dependencies/blocked_by/(\d+)", "link", "remove_blocker"),
        ("POST", ISSUE + "/sub_issues", "link", "add_child"),
        ("DELETE", ISSUE + "/sub_issue", "link", "remove_child"),
    )

    def __init__(self):
        super().__init__()
        self.faults_in = schemas.github(self.edition)
        self.validating = self.faults_in is not None
        self.api = self.url + self.prefix
        self.environment = {"GITHUB_TOKEN": self.token, "GITHUB_API_URL": self.api}
        self.can_push = True
        self.renamed = ""  # The repository's new name.

    def key(self, issue):
        return self.key_of(issue.home, issue.number)

    def key_of(self, repo, number):
        return f"#{number}" if repo in (self.home, self.renamed) else f"{repo}#{number}"

    def stored(self, markdown):
        """The web form saves CRLF."""
        return markdown and markdown.replace("\r\n", "\n").replace("\n", "\r\n")

    def readable(self, stored):
        return (stored or "").replace("\r\n", "\n")

    def add_pull_request(self, title):
        return self.add(title, extra={"pull_request": {"url": self.api}})

    def local_path(self, request):
        # Paging links and redirects name a repository by its id.
        return request.path.removeprefix(self.prefix).replace("/repositories/1", f"/repos/{self.home}")

    def answer(self, request):
        _, route, groups = self.route(request)
        try:
            if request.headers.get("Authorization") != f"Bearer {self.token}":
                raise refusal(401, "Bad credentials")
            if not self.relations and request.kind in ("link", "links"):
                raise refusal(404, "Not Found")
            faults = self.faults_in(request, self.local_path(request)) if self.faults_in else []
            if faults or not route or not request.path.startswith(self.prefix):
                self.violations.append(f"{request.method} {request.path}: {faults}")
                raise refusal(422, "Invalid request")
            if groups and groups[0].lower() not in (self.home, self.elsewhere, self.renamed):
                raise refusal(404, "Not Found")
            if self.renamed and f"/repos/{self.home}" in request.path:
                path = request.path.replace(f"/repos/{self.home}", "/repositories/1")
                location = {"Location": f"{self.url}{path}?{urlencode(request.query)}"}
                return Reply(301 if request.method == "GET" else 307, {"message": "Moved"}, location)
            if self.read_only and request.kind in WRITES:
                raise refusal(403, "Resource not accessible by personal access token")
            return route(request, *groups)
        except Refuse as refused:
            return refused.reply

    def name(self, home):
        return self.renamed if self.renamed and home == self.home else home

    def address(self, issue):
        return f"{self.api}/repos/{self.name(issue.home)}/issues/{issue.number}"

    def find(self, repo, number):
        key = self.key_of(repo.lower(), number)
        if key not in self.issues:
            raise refusal(404, "Not Found")
        issue = self.issues[key]
        if issue.deleted:
            raise refusal(410, "This issue was deleted")
        if self.key(issue) != key:
            raise Refuse(301, {"message": "Moved Permanently"}, {"Location": self.address(issue)})
        return issue

    def by_id(self, id):
        return next(issue for issue in self.issues.values() if issue.uid == int(id))

    def page(self, request, items, present):
        size, number = min(int(request.query.get("per_page", 30)), 100), int(request.query.get("page", 1))
        headers = {}
        if number * size < len(items):
            path = request.path.replace(f"/repos/{self.home}", "/repositories/1")
            query = urlencode({**request.query, "page": number + 1})
            headers["Link"] = f'<{self.url}{path}?{query}>; rel="next"'
        return Reply(200, [present(item) for item in items[(number - 1) * size : number * size]], headers)

    def node(self, issue):
        blockers = [blocker for blocker in issue.blockers if not blocker.deleted]
        node = {
            "id": issue.uid,
            "number": issue.number,
            "url": self.address(issue),
            "html_url": f"https://github.com/{self.name(issue.home)}/issues/{issue.number}",
            "title": issue.title,
            "body": issue.body,
            "state": "closed" if issue.closed else "open",
            "state_reason": REASONS.get(issue.state),
            "labels": [{"name": name} for name in issue.labels],
            "milestone": self.milestone(issue.project) if issue.project else None,
            "assignees": [],
            "user": {"login": "tester"},
            "comments": len(issue.comments),
            "created_at": stamp(issue.created),
            "updated_at": stamp(issue.updated),
            **issue.extra,
        }
        if self.relations:
            node["parent_issue_url"] = issue.parent and self.address(issue.parent)
            node["issue_dependencies_summary"] = {
                "blocked_by": sum(not blocker.closed for blocker in blockers),
                "total_blocked_by": len(blockers),
            }
        return node

    def milestone(self, name):
        names = [*self.projects, "Finished"]
        state = "open" if name in self.projects else "closed"
        return {"number": names.index(name) + 1, "title": name, "description": None, "state": state}

    def user(self, request):
        return Reply(200, {"login": "tester"})

    def repository(self, request, repo):
        count = sum(not issue.closed for issue in self.live())
        return Reply(200, {"full_name": self.name(self.home), "open_issues_count": count, "has_issues": True})

    def milestones(self, request, repo):
        found = [self.milestone(name) for name in [*self.projects, "Finished"]]
        return self.page(
            request, [m for m in found if request.query.get("state", "open") in ("all", m["state"])], dict
        )

    def search(self, request, repo):
        state, since = request.query.get("state", "open"), request.query.get("since")
        found = [i for i in self.live() if state == "all" or i.closed == (state == "closed")]
        found = [i for i in found if not since or i.updated >= datetime.fromisoformat(since)]
        order = request.query.get("sort", "created")
        found.sort(key=lambda issue: getattr(issue, order), reverse=request.query.get("direction") != "asc")
        return self.page(request, found, self.node)

    def read(self, request, repo, number):
        return Reply(200, self.node(self.find(repo, number)))

    def check_size(self, fields):
        if len(fields.get("body") or "") > 65_536:
            error = {
                "field": "body",
                "code": "custom",
                "message": "body is too long (maximum is 65536 characters)",
            }
            raise refusal(422, "Validation Failed", errors=[error])

    def create(self, request, repo):
        self.check_size(request.json)
        issue = self.issues[self.add(request.json["title"])]
        return Reply(201, self.update(request, repo, issue.number).body)

    def update(self, request, repo, number):
        issue, fields = self.find(repo, number), request.json
        self.check_size(fields)
        issue.title, issue.body = fields.get("title", issue.title), fields.get("body", issue.body) or None
        if "state" in fields:
            dropped = fields.get("state_reason") == "not_planned"
            issue.state = "open" if fields["state"] == "open" else "dropped" if dropped else "done"
        if self.can_push:
            issue.labels = fields.get("labels", issue.labels)
            if "milestone" in fields:
                issue.project = self.projects[fields["milestone"] - 1] if fields["milestone"] else ""
        issue.updated = self.now()
        return Reply(200, self.node(issue))

    def comment_node(self, comment):
        return {
            **comment,
            "created": None,
            "created_at": stamp(comment["created"]),
            "user": {"login": "tester"},
        }

    def list_comments(self, request, repo, number):
        return self.page(request, self.find(repo, number).comments, self.comment_node)

    def comment(self, request, repo, number):
        self.check_size(request.json)
        return Reply(201, self.comment_node(self.add_comment(self.find(repo, number), request.json["body"])))

    def add_labels(self, request, repo, number):
        issue = self.find(repo, number)
        if not self.can_push:
            raise refusal(403, "Must have admin rights to Repository.")
        self.edit(self.key(issue), labels=list(dict.fromkeys(issue.labels + request.json["labels"])))
        return Reply(200, self.node(issue)["labels"])

    def remove_label(self, request, repo, number, name):
        issue = self.find(repo, number)
        if name not in issue.labels:
            raise refusal(404, "Label does not exist")
        self.edit(self.key(issue), labels=[label for label in issue.labels if label != name])
        return Reply(200, self.node(issue)["labels"])

    def list_blockers(self, request, repo, number):
        return self.page(request, [b for b in self.find(repo, number).blockers if not b.deleted], self.node)

    def add_blocker(self, request, repo, number):
        issue = self.find(repo, number)
        issue.blockers.append(self.by_id(request.json["issue_id"]))
        return Reply(201, self.node(issue))

    def remove_blocker(self, request, repo, number, id):
        issue = self.find(repo, number)
        issue.blockers.remove(self.by_id(id))
        return Reply(200, self.node(issue))

    def add_child(self, request, repo, number):
        parent, child = self.find(repo, number), self.by_id(request.json["sub_issue_id"])
        if child.parent and not request.json.get("replace_parent"):
            raise refusal(422, "Sub issue may only have one parent")
        child.parent = parent
        return Reply(201, self.node(parent))

    def remove_child(self, request, repo, number):
        self.by_id(request.json["sub_issue_id"]).parent = None
        return Reply(200, self.node(self.find(repo, number)))


class FakeEnterprise(FakeGitHub):
    """Enterprise Server 3.17, which has no sub-issues and no dependencies."""

    edition, prefix, relations = "ghes-3.17", "/api/v3", False
