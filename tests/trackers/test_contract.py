"""One set of promises, kept by every tracker, through the command line."""

import json

import pytest

from tests.trackers.site import BODY, REMOTE
from warmstart.issues.blocks import read_blocks

PLAN = """\
## Retry failed payouts

- What: Add a retry queue to `src/webhooks.py`, with three attempts.
- Why: Payouts that fail once are never paid, and support has to send them by hand.
- Effort: 3

## 환불 알림 보내기

- 무엇을: 환불이 끝나면 고객에게 알림을 보낸다.
- 왜: 고객이 환불 여부를 몰라 문의가 많다.
"""


@pytest.fixture(params=["local", *REMOTE])
def site(request, connect):
    return connect(request.param)


def test_an_issue_is_created_listed_shown_and_scored(site):
    site.forks = False
    assert site.listed() == {}
    options = ("--body", BODY, "--priority", "high", "--label", "bug,결제", "--estimate", "3")
    key = site.new('환불이 "두 번" 지급됨', *options)
    shown = site.show(key.lower())
    assert (shown["id"], shown["title"], shown["state"]) == (key, '환불이 "두 번" 지급됨', "open")
    assert (shown["priority"], shown["estimate"]) == ("high", 3)
    assert sorted(label.lower() for label in shown["labels"]) == ["bug", "결제"]
    blocks = read_blocks(shown["body"])
    assert list(blocks) == list(read_blocks(BODY))
    assert blocks["entry_points"] == "`src/webhooks.py`, function `handle_refund`"
    assert list(site.listed()) == [key]
    assert site.json("issue", "score", key)["ready"]


def test_an_edit_changes_only_what_it_names(site):
    key = site.new("Refunds are paid twice", "--body", BODY, "--label", "old,kept", "--priority", "low")
    before = read_blocks(site.show(key)["body"])
    edit = ("issue", "edit", key, "--direction", "Use the ledger's `event_id`.\n\n- first\n- second")
    site.run(*edit, "--title", "Refunds", "--priority", "urgent", "--label", "new", "--remove-label", "old")
    shown = site.show(key)
    after = read_blocks(shown["body"])
    assert after.pop("direction").startswith("Use the ledger's `event_id`.")
    assert after == {name: text for name, text in before.items() if name != "direction"}
    assert (shown["title"], shown["priority"], sorted(shown["labels"])) == (
        "Refunds",
        "urgent",
        ["kept", "new"],
    )
    assert not site.json(*edit)["changed"]


def test_an_issue_is_commented_on_closed_and_reopened(site):
    key = site.new("Refunds are paid twice")
    site.run("issue", "comment", key, "첫 댓글")
    site.run("issue", "close", key, "--comment", "Not worth it.", "--dropped")
    shown = site.show(key)
    assert (shown["state"], shown["resolution"]) == ("closed", "dropped")
    assert [comment["body"] for comment in shown["comments"]] == ["첫 댓글", "Not worth it."]
    assert site.listed() == {}
    assert site.json("issue", "edit", key, "--state", "open")["state"] == "open"
    assert site.json("issue", "close", key)["resolution"] == "done"


def test_next_offers_an_issue_once_its_blocker_is_closed(site):
    epic = site.new("Refunds")
    first = site.new("Add the ledger", "--body", BODY)
    second = site.json("issue", "new", "Use it", "--body", BODY, "--blocked-by", first, "--parent", epic)
    assert (second["blockers"], second["parent"]) == ([first], epic)
    assert [issue["id"] for issue in site.json("issue", "next")] == [first]
    site.run("issue", "close", first)
    assert [issue["id"] for issue in site.json("issue", "next")] == [second["id"]]
    freed = site.json("issue", "edit", second["id"], "--unblock", first, "--parent", "")
    assert (freed["blockers"], freed["parent"]) == ([], "")


def test_issues_are_filtered_by_project_cycle_and_label(site):
    other = site.new("Other", "--label", "ui")
    if site.kind == "jira":  # A sprint is found through an issue that is in it.
        site.fake.edit(other, cycle="Sprint 8")
    key = site.new("Wanted", "--project", "결제 안정화", "--cycle", "Sprint 8", "--label", "api")
    assert list(site.listed("--project", "결제 안정화")) == [key]
    assert key in site.listed("--cycle", "sprint 8")
    assert site.listed("--cycle", "Sprint 7") == {}
    assert list(site.listed("--label", "UI")) == [other]


def test_a_dry_run_writes_nothing(site):
    key = site.new("Refunds are paid twice", "--body", BODY)
    before, writes = site.show(key), len(site.fake.writes()) if site.fake else 0
    assert site.json("issue", "new", "Another", "--label", "fresh", "--dry-run")["title"] == "Another"
    assert "New way." in site.json("issue", "edit", key, "--direction", "New way.", "--dry-run")["body"]
    assert site.json("issue", "close", key, "--comment", "Bye.", "--dry-run")["state"] == "closed"
    assert site.show(key) == before
    assert list(site.listed()) == [key]
    assert site.unsent() == []
    assert not site.fake or len(site.fake.writes()) == writes


def test_a_task_starts_from_an_issue_and_posts_only_what_is_asked_for(site):
    key = site.new("Refunds are paid twice", "--body", BODY)
    task = site.json("task", "start", "--issue", key)
    assert "no idempotency key" in site.read(task["handoff"])
    site.run("task", "note", task["name"], "--decision", "Key the ledger by_event, not by order.")
    shown = site.show(key)
    assert (shown["state"], shown["comments"]) == ("started", [])
    for _ in range(2):
        site.run("task", "done", task["name"], "--note", "Shipped behind a flag.", "--comment", "--close")
    shown = site.show(key)
    assert (shown["state"], shown["resolution"], shown["labels"]) == ("closed", "done", [])
    (comment,) = shown["comments"]
    assert "Shipped behind a flag." in comment["body"]


def test_a_finished_task_posts_nothing_unless_asked(site):
    key = site.new("Refunds are paid twice")
    site.run("task", "done", site.json("task", "start", "--issue", key)["name"], "--note", "Private.")
    shown = site.show(key)
    assert (shown["state"], shown["comments"]) == ("started", [])


def test_the_briefings_name_the_issues_that_cannot_be_started_and_write_nothing(site):
    site.new("Refunds are paid twice", "--body", BODY)
    thin = site.new("Redesign the settlement architecture")
    writes = len(site.fake.writes()) if site.fake else 0
    for briefing in ("daily", "weekly"):
        assert f"{thin} Redesign" in site.run(briefing).stdout.replace("\\", "").replace("  ", " ")
        assert thin in json.dumps(site.json(briefing))
    assert not site.fake or len(site.fake.writes()) == writes


def test_a_plan_that_is_run_twice_makes_its_issues_once(site):
    site.write("plan.md", PLAN)
    site.run("issue", "plan", "plan.md")
    first, writes = site.listed(), len(site.fake.writes()) if site.fake else 0
    assert sorted(issue["title"] for issue in first.values()) == ["Retry failed payouts", "환불 알림 보내기"]
    site.run("issue", "plan", "plan.md")
    assert site.listed() == first
    assert not site.fake or len(site.fake.writes()) == writes


def test_an_import_keeps_state_and_comments_and_is_made_once(site):
    comments = [
        {"author": {"login": "kim"}, "body": "Seen in production.", "createdAt": "2026-03-01T09:00:00Z"}
    ]
    exported = [
        {"number": 5, "title": "Old bug", "body": "It broke.", "state": "CLOSED", "comments": comments}
    ]
    site.write("issues.json", json.dumps(exported))
    for _ in range(2):
        site.run("issue", "import", "issues.json")
    (key,) = site.listed("--all")
    shown = site.show(key)
    assert shown["state"] == "closed"
    (comment,) = shown["comments"]
    assert "Seen in production." in comment["body"]


def test_a_reviewer_is_given_the_issue(site):
    key = site.new("Refunds are paid twice", "--body", BODY)
    assert "no idempotency key" in site.run("review", "issue", key, "--print-prompt").stdout


def test_init_sets_the_tracker_and_doctor_reaches_it(site):
    site.forks = False
    spec = site.fake.spec if site.fake else "local"
    (site.root / ".warmstart/config.toml").unlink()
    site.run("init", "--tracker", spec, "--host", "claude")
    key = site.new("Refunds are paid twice")
    assert not site.fake or (key in site.fake.issues and "tester" in site.run("doctor", status=None).stdout)
    assert list(site.listed()) == [key]


def test_an_unknown_issue_is_named(site):
    key = site.new("Refunds are paid twice")
    unknown = key + "99" if site.fake else "ws-zzzzzzzz"
    assert unknown in site.error("issue", "show", unknown)
