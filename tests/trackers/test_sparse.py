"""An older server, or a narrow token: few endpoints, few fields, and no promise of order."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.trackers.fakes.linear import error_reply
from tests.trackers.fakes.server import Reply
from tests.trackers.site import BODY

OPTIONAL = ("count", "goals", "fields", "priorities", "link types", "project", "types", "links", "label")
DISPENSABLE = {
    "url",
    "html_url",
    "created_at",
    "created",
    "user",
    "author",
    "assignees",
    "total",
    "milestone",
}


def without(value, names):
    if isinstance(value, dict):
        return {name: without(each, names) for name, each in value.items() if name not in names}
    return [without(each, names) for each in value] if isinstance(value, list) else value


def rewrite_answers(fake, rewrite):
    answer = fake.answer

    def rewritten(request):
        reply = answer(request)
        return Reply(reply.status, rewrite(reply.body), reply.headers)

    fake.answer = rewritten


@pytest.fixture(params=[("github", 404), ("github", 403), ("jira", 404), ("jira", 403)], ids=str)
def sparse(request, connect):
    kind, status = request.param
    site = connect(kind)
    for endpoint in OPTIONAL:
        site.fake.fail(endpoint, Reply(status, {"message": "Not available"}), times=999)
    rewrite_answers(site.fake, lambda body: without(body, DISPENSABLE))
    return site


def test_the_ordinary_commands_need_only_the_endpoints_for_issues(sparse):
    assert sparse.listed() == {}
    key = sparse.new("Refunds are paid twice", "--body", BODY, "--priority", "high")
    sparse.run("issue", "edit", key, "--direction", "Our way.")
    sparse.run("issue", "comment", key, "Seen.")
    assert key in sparse.run("daily").stdout + sparse.run("weekly").stdout
    assert "was not found on" in sparse.error("issue", "show", "99")
    sparse.run("issue", "close", key)
    shown = sparse.show(key)
    assert (shown["state"], shown["priority"], len(shown["comments"])) == ("closed", "high", 1)
    assert "Our way." in shown["body"]
    assert sparse.unsent() == []


def test_a_bad_token_creates_nothing_there_either(sparse):
    sparse.listed()
    assert "rejected the token" in sparse.error("issue", "new", "Refunds", env=sparse.bad_token())
    assert sparse.fake.writes() == []


def test_an_issue_whose_blockers_github_will_not_name_is_not_offered(connect):
    site = connect("github")
    first = site.fake.add("First", BODY)
    site.fake.add("Second", BODY, blockers=[site.fake.issues[first]])
    site.fake.fail("links", Reply(403), times=99)
    assert [issue["id"] for issue in site.json("issue", "next")] == [first]


def test_jira_is_given_its_usual_names_where_it_will_not_list_them(connect):
    site = connect("jira")
    first = site.fake.add("First")
    for endpoint in OPTIONAL:
        site.fake.fail(endpoint, Reply(403), times=99)
    made = site.json("issue", "new", "Second", "--blocked-by", first, "--project", "Checkout v2")
    assert (made["blockers"], made["project"]) == ([first], "Checkout v2")
    assert site.fake.issues[made["id"]].extra["type"] == "Task"


def test_linear_needs_no_list_of_states_or_projects_to_create_and_report(connect):
    site = connect("linear")
    answer, refusal = site.fake.answer, error_reply(400, "Not allowed", "FORBIDDEN", "forbidden")
    words = ("states(", "projects(", "issueCount")
    site.fake.answer = lambda request: (
        refusal if any(word in request.json["query"] for word in words) else answer(request)
    )
    key = site.new("Refunds")
    site.run("weekly")
    assert list(site.listed()) == [key]


def test_no_change_is_missed_if_the_pages_come_oldest_first(connect):
    site = connect("jira")
    matching, start = site.fake.matching, datetime.now(UTC) - timedelta(hours=1)
    site.fake.matching = lambda jql: matching(jql.replace("DESC", "ASC"))
    keys = [site.fake.add(f"Issue {n}", at=start + timedelta(seconds=n)) for n in range(100)]
    site.listed()
    site.fake.edit(keys[0], title="Changed")
    assert site.listed()[keys[0]]["title"] == "Changed"
