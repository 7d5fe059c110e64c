"""What is peculiar to each service."""

import pytest

from tests.trackers.fakes.jira import POINTS, document, heading, paragraph
from tests.trackers.fakes.server import DROP, Reply, Request
from tests.trackers.site import BODY
from warmstart.base.errors import UserError
from warmstart.base.repo import Repo
from warmstart.issues.blocks import read_blocks
from warmstart.issues.trackers import open_tracker

MENTION = {"type": "mention", "attrs": {"id": "557058:1", "text": "@kim"}}
PANEL = {"type": "panel", "attrs": {"panelType": "warning"}, "content": [paragraph("Mind the ledger.")]}
IMAGE = {
    "type": "mediaSingle",
    "content": [{"type": "media", "attrs": {"type": "file", "id": "1", "collection": ""}}],
}
FUTURE = {"type": "futureNode", "attrs": {"anything": [1, 2]}}


def test_blocks_are_found_and_edited_after_linear_has_rewritten_them(connect):
    site = connect("linear")
    body = BODY.replace("Customers were", "See [refund_log] too:\n- customers were")
    key = site.new("Refunds", "--body", body)
    assert "\\[refund\\_log\\] too:\n\n* customers" in site.fake.body(key)
    assert site.json("issue", "score", key)["ready"]
    before = read_blocks(site.fake.body(key))
    done = site.run("issue", "edit", key, "--done-when", "It works. <!-- ask accounting -->")
    assert read_blocks(site.fake.body(key)) == {**before, "done_when": "It works."}
    assert "dropped these words: ask accounting" in done.stderr


def test_linears_states_are_read_by_type_and_work_starts_in_the_first_started_one(connect):
    site = connect("linear")
    keys = {state: site.fake.add(state, state=state) for state in ("triage", "review", "duplicate", "open")}
    listed = site.listed("--all")
    assert [listed[key]["state"] for key in keys.values()] == ["backlog", "started", "closed", "open"]
    site.run("issue", "edit", keys["open"], "--state", "started")
    assert site.fake.issues[keys["open"]].state == "started"


def test_a_trashed_linear_issue_is_gone_and_an_archived_one_is_closed(connect):
    site = connect("linear")
    trashed, archived = site.fake.add("Trashed"), site.fake.add("Archived")
    site.listed()
    site.fake.trash(trashed)
    site.fake.issues[archived].extra["archived"] = True  # With no change to its time.
    assert {key: issue["state"] for key, issue in site.listed("--all").items()} == {archived: "closed"}
    assert "was deleted" in site.error("issue", "show", trashed)


def test_linears_nested_lists_are_read_to_their_end(connect):
    site = connect("linear")
    others = [site.fake.issues[site.fake.add(f"Other {number}")] for number in range(30)]
    labels = [f"label {number}" for number in range(20)]
    key = site.fake.add("Busy", labels=labels, blockers=others[15:], extra={"related": others[:15]})
    issue = site.listed()[key]
    assert (issue["labels"], issue["blockers"]) == (labels, list(map(site.fake.key, others[15:])))


def test_linear_repeats_a_failed_create_under_the_same_id(connect):
    site = connect("linear")
    site.fake.fail("create", Reply(500))
    site.new("Refunds", "--estimate", "1.5")
    first, second = (request.json["variables"]["input"]["id"] for request in site.fake.writes())
    assert first == second
    assert [issue.estimate for issue in site.fake.live()] == [2]


def test_pull_requests_are_not_issues(connect):
    site = connect("github")
    pulls = [site.fake.add_pull_request(f"Pull {number}") for number in range(120)]
    key = site.fake.add("An issue")
    assert list(site.listed("--all")) == [key]
    assert "is a pull request" in site.error("issue", "close", pulls[0])
    site.fake.edit(pulls[1], state="done")
    assert list(site.listed("--all")) == [key]
    assert site.fake.writes() == []


def test_a_teams_own_labels_give_priority_and_state(connect):
    site = connect("github")
    labels = (
        ["P1"],
        ["Priority: Low", "status: in progress"],
        ["priority/critical", "backlog"],
        ["high", "p10"],
    )
    keys = [site.fake.add("Issue", labels=each) for each in labels]
    listed = site.listed()
    found = [(listed[key]["priority"], listed[key]["state"]) for key in keys]
    assert found == [("high", "open"), ("low", "started"), ("urgent", "backlog"), ("", "open")]
    site.run("issue", "edit", keys[0], "--priority", "low")
    assert site.fake.issues[keys[0]].labels == ["priority:low"]


def test_github_keeps_its_line_ends_and_a_label_added_meanwhile(connect):
    site = connect("github")
    key = site.fake.add("Refunds", BODY)
    site.fake.after("update", lambda: site.fake.edit(key, labels=["theirs"]))
    site.run("issue", "edit", key, "--commitment", "Ours.", "--label", "ours")
    expected = BODY.replace("Checkout v2: no customer is paid twice.", "Ours.").replace("\n", "\r\n")
    assert (site.fake.issues[key].body, site.fake.issues[key].labels) == (expected, ["theirs", "ours"])


def test_fields_that_github_drops_in_silence_are_reported(connect):
    site = connect("github")
    site.fake.can_push = False
    done = site.run("issue", "new", "Refunds", "--label", "bug", "--project", "Checkout v2")
    assert "did not keep: project, labels" in done.stderr


def test_a_renamed_repository_is_still_ours(connect):
    site = connect("github")
    key = site.fake.add("Before")
    site.fake.renamed = "acme/store"
    assert site.new("After") == "#2"
    assert list(site.listed()) == [key, "#2"]


def test_enterprise_server_works_and_says_what_it_lacks(connect):
    site = connect("enterprise")
    keys = [site.fake.add(f"Issue {number}") for number in range(120)]
    done = site.run("issue", "new", "Refunds", "--body", BODY, "--blocked-by", keys[0])
    assert "Enterprise Server" in done.stderr
    site.run("issue", "close", "121", "--comment", "Done.")
    assert (len(site.listed()), site.fake.comments("#121")) == (120, ["Done."])


def test_jira_nodes_that_we_do_not_understand_survive_an_edit(connect):
    site = connect("jira")
    coloured = {
        "type": "text",
        "text": "red",
        "marks": [{"type": "textColor", "attrs": {"color": "#ff0000"}}],
    }
    before = [
        heading("Background"),
        paragraph("Ask ", MENTION, coloured),
        PANEL,
        FUTURE,
        heading("Direction"),
    ]
    after = [heading("Notes"), paragraph("Old way."), paragraph(), FUTURE]
    key = site.fake.add("Refunds", document(*before, paragraph("Old way."), IMAGE, *after))
    assert "Ask @kimred\n\n> Mind the ledger." in site.show(key)["body"]
    done = site.run("issue", "edit", key, "--direction", "New way.")
    assert site.fake.issues[key].body == document(*before, IMAGE, paragraph("New way."), *after)
    assert "mediaSingle" in done.stderr


def test_adding_to_a_jira_list_leaves_its_other_items_as_they_are(connect):
    site = connect("jira")
    items = [
        {"type": "listItem", "content": [paragraph("Ask ", MENTION)]},
        {"type": "listItem", "content": [paragraph("See"), IMAGE]},
    ]
    key = site.fake.add("Refunds", document(heading("Direction"), {"type": "bulletList", "content": items}))
    site.run("issue", "edit", key, "--append", "--direction", "- Then ship.")
    _, bullets = site.fake.issues[key].body["content"]
    assert bullets["content"] == [*items, {"type": "listItem", "content": [paragraph("Then ship.")]}]


def test_a_jira_workflow_that_can_only_close_as_done_says_so(connect):
    site = connect("jira")
    key = site.fake.add("Refunds")
    del site.fake.statuses["dropped"]
    assert "did not keep: resolution" in site.run("issue", "close", key, "--dropped").stderr


def test_a_github_label_that_somebody_has_just_removed_is_no_error(connect):
    site = connect("github")
    key = site.fake.add("Refunds", labels=["old"])
    site.fake.after("update", lambda: site.fake.edit(key, labels=["theirs"]))
    site.run("issue", "edit", key, "--title", "New", "--remove-label", "old", "--label", "ours")
    assert site.fake.issues[key].labels == ["theirs", "ours"]


def test_jira_finds_an_unconfirmed_create_that_its_search_does_not_show_yet(connect):
    site = connect("jira")
    site.fake.lagging = True
    site.new("First")
    site.fake.fail("create", DROP, after=True)
    assert site.new("Second") == "PROJ-2"
    assert len(site.fake.live()) == 2


def test_an_issue_that_jiras_search_does_not_show_yet_stays_in_the_list(connect):
    site = connect("jira")
    site.fake.lagging = True
    site.listed()
    key = site.new("Just made")
    assert list(site.listed()) == [key]


def test_a_field_that_is_off_jiras_screen_does_not_hold_up_the_text(connect):
    site = connect("jira")
    site.fake.off_screen = {POINTS}
    done = site.run("issue", "new", "Refunds", "--body", BODY, "--estimate", "3", "--label", "needs info")
    assert "did not keep: estimate." in done.stderr
    (issue,) = site.fake.live()
    assert (issue.labels, issue.extra["type"]) == (["needs-info"], "3")
    site.fake.off_screen = {"description"}
    assert "not on the appropriate screen" in site.error("issue", "edit", "1", "--direction", "New way.")


def test_jiras_issue_type_can_be_configured(connect):
    site = connect("jira")
    site.configure('[tracker]\nspec = "jira:PROJ"\nissue_type = "버그"\n')
    parent = site.new("Parent")
    site.new("Child", "--parent", parent)
    assert [issue.extra["type"] for issue in site.fake.live()] == ["2", "4"]


def test_a_jira_workflow_with_no_way_there_says_what_it_offers(connect):
    site = connect("jira")
    key = site.fake.add("Refunds")
    del site.fake.statuses["done"], site.fake.statuses["dropped"]
    assert "It offers: Backlog, In Review, In Progress." in site.error("issue", "close", key)


def test_text_that_outgrows_jiras_limit_only_as_adf_is_called_too_long(connect):
    site = connect("jira")
    assert "too long" in site.error("issue", "new", "Long", "--body", "- **a** b\n" * 400)


@pytest.mark.parametrize(
    ("spec", "typed", "key"),
    [
        ("linear:hmi", " hmi-018 ", "HMI-18"),
        ("linear:HMI", "ＨＭＩ－１８", "HMI-18"),
        ("linear:HMI", "18", "HMI-18"),
        ("linear:HMI", "https://linear.app/acme/issue/HMI-18/refunds-2", "HMI-18"),
        ("jira:PROJ", "https://acme.atlassian.net/browse/OPS-7?focusedCommentId=1", "OPS-7"),
        ("github:Acme/shop", "12", "#12"),
        ("github:Acme/shop", "https://github.com/acme/Shop/issues/12#issuecomment-1", "#12"),
        ("github:Acme/shop", "acme/.github#3", "acme/.github#3"),
    ],
)
def test_a_key_is_read_as_people_type_it(project, spec, typed, key):
    assert open_tracker(Repo(str(project.root)), spec).key(typed) == key


@pytest.mark.parametrize("spec", ["github:acme", "github:acme/..", "github:a/b/c", "linear:A B", "jira:A/B"])
def test_a_malformed_target_is_refused(project, spec):
    with pytest.raises(UserError, match="is not a tracker"):
        open_tracker(Repo(str(project.root)), spec)


@pytest.mark.parametrize(
    ("spec", "prompt", "keys"),
    [
        ("linear:HMI", "HMI-18을 하고 이슈hmi-7, 다시 HMI-18.", ["HMI-18", "HMI-7"]),
        ("linear:HMI", "UTF-8, XHMI-3, HMI-2.5, HMI-4x and OPS-1", []),
        ("github:acme/shop", "#12를 고치고 acme/shop#3, github.com/acme/shop/issues/4", ["#12", "#3", "#4"]),
        ("github:acme/shop", "PR #9, other/repo#3, &#39; colour #1a2b3c and page#2", []),
    ],
)
def test_the_keys_in_a_prompt_are_found_and_look_alikes_are_not(project, spec, prompt, keys):
    assert open_tracker(Repo(str(project.root)), spec).keys_in(prompt) == keys


@pytest.mark.parametrize(
    ("kind", "path", "body"),
    [
        ("linear", "/graphql", b'{"query": "{ issues { nodes { summary_text } } }"}'),
        ("github", "/repos/acme/shop/issues", b'{"body": "No title"}'),
        ("enterprise", "/api/v3/repos/acme/shop/issues", b'{"body": "No title"}'),
        ("jira", "/rest/api/3/search/jql", b'{"jql": "project = \\"PROJ\\"", "startAt": 0}'),
        (
            "jira",
            "/rest/api/3/issue/PROJ-1/comment",
            b'{"body": {"type": "doc", "version": 1, "content": [{"type": "text", "text": "bare"}]}}',
        ),
    ],
)
def test_the_fakes_refuse_what_the_vendors_schema_refuses(connect, kind, path, body):
    site = connect(kind)
    if not site.fake.validating:
        pytest.skip("needs the vendor's schema: from ../shared/schemas or, for GitHub, from npm")
    site.show(site.fake.add("Refunds"))
    headers = {**dict(site.fake.requests[0].headers), "Content-Type": "application/json"}
    assert site.fake.serve(Request("POST", path, {}, headers, body)).status in (400, 422)
    assert site.fake.violations
    site.fake.violations.clear()
