"""The cache: whole, cheap to refresh, honest about its age, and never somebody else's."""

import json
import shutil
import sys
import time
from datetime import UTC, datetime, timedelta

import pytest

from tests.trackers.fakes.server import Reply
from tests.trackers.site import ADDRESS_VARIABLES, BODY, FAKES, REMOTE, TOKEN_VARIABLES


def test_the_list_is_paged_to_its_end(site):
    keys = [site.fake.add(f"Issue {number}") for number in range(260)]
    site.fake.add("Another team's", home=site.fake.elsewhere)
    assert sorted(site.listed()) == sorted(keys)


def test_refreshing_5000_unchanged_issues_takes_at_most_three_requests(site):
    fake, moment = site.fake, datetime.now(UTC) - timedelta(seconds=5)
    # The hardest case: one bulk import has just given them all the same time.
    keys = [fake.add(f"Issue {number}", at=moment) for number in range(5000)]
    assert len(site.listed()) == 5000
    fake.requests.clear()
    assert len(site.listed()) == 5000
    assert len(fake.requests) <= 3
    fake.edit(keys[2500], title="Changed")
    assert site.listed()[keys[2500]]["title"] == "Changed"
    assert len(fake.requests) <= 7


def test_a_refresh_brings_what_teammates_changed(site):
    fake = site.fake
    renamed, closed, same = (fake.add(title) for title in ("Old name", "To close", "Same"))
    site.listed()
    fake.edit(renamed, title="New name")
    fake.edit(closed, state="done")
    added = fake.add("Added")
    titles = {key: issue["title"] for key, issue in site.listed().items()}
    assert titles == {renamed: "New name", same: "Same", added: "Added"}


def test_our_own_write_does_not_hide_a_teammates_earlier_change(site):
    long_ago = datetime.now(UTC) - timedelta(days=9)
    theirs, ours = site.fake.add("Theirs", at=long_ago), site.fake.add("Ours", at=long_ago)
    site.listed()
    vars(site.fake.issues[theirs]).update(title="Renamed", updated=long_ago + timedelta(days=1))
    site.run("issue", "edit", ours, "--title", "Edited")
    assert [issue["title"] for issue in site.listed().values()] == ["Renamed", "Edited"]


def test_a_null_body_is_an_empty_description_that_can_be_filled(site):
    key = site.fake.add("No description", None)
    assert site.show(key)["body"] == ""
    assert not site.json("issue", "score", key)["ready"]
    site.run("issue", "edit", key, "--background", "Now it has one.")
    assert site.fake.body(key) == "## Background\n\nNow it has one."


def test_deleted_and_moved_issues_leave_the_list_even_as_others_arrive(site):
    fake = site.fake
    deleted, moved, kept = (fake.add(title) for title in ("Deleted", "Moved", "Kept"))
    fake.edit(kept, blockers=[fake.issues[deleted]])
    assert site.listed()[kept]["blockers"] == [deleted]
    fake.delete(deleted)
    fake.move(moved)
    added = [fake.add("One"), fake.add("Two")]
    listed = site.listed("--all")
    assert sorted(listed) == sorted([kept, *added])
    assert listed[kept]["blockers"] == []
    fake.requests.clear()
    site.listed()
    assert len(fake.requests) <= 3


def test_a_mass_deletion_is_not_asked_after_one_by_one(site):
    keys = [site.fake.add(f"Issue {number}") for number in range(60)]
    site.listed()
    for key in keys[1:]:
        site.fake.delete(key)
    site.fake.requests.clear()
    assert list(site.listed()) == keys[:1]
    assert len(site.fake.requests) < 10


def test_a_moved_issue_is_followed_and_a_deleted_one_is_named(site):
    moved, deleted = site.fake.add("Moved", BODY), site.fake.add("Deleted")
    site.listed()
    new = site.fake.move(moved)
    site.fake.delete(deleted)
    assert site.show(moved)["id"] == new
    assert f"is now {new}" in site.run("issue", "comment", moved, "Still here.").stderr
    site.run("issue", "close", moved)
    assert (site.fake.comments(new), site.fake.issues[new].state) == (["Still here."], "done")
    assert f"{deleted} was not found" in site.error("issue", "show", deleted)
    assert site.listed("--cached", "--all") == {}


def test_a_blocker_in_another_team_counts_only_while_it_is_open(site):
    fake = site.fake
    blocker = fake.add("Theirs", home=fake.elsewhere)
    key = fake.add("Ours", BODY, blockers=[fake.issues[blocker]])
    assert site.listed()[key]["blockers"] == [blocker]
    fake.edit(blocker, state="done")
    assert site.show(key)["blockers"] == []


@pytest.mark.parametrize("kind", REMOTE)
def test_a_blocker_in_another_team_is_looked_at_again_the_next_day(in_process, monkeypatch, kind):
    tracker, fake, _ = in_process(kind)
    blocker = fake.add("Theirs", home=fake.elsewhere)
    fake.add("Ours", blockers=[fake.issues[blocker]], at=datetime.now(UTC) - timedelta(days=9))
    fake.add("Newer, so that ours is not in the overlap")
    assert [blocker] in [issue.blockers for issue in tracker.issues(refresh=True).issues]
    fake.edit(blocker, state="done")
    clock = time.time
    monkeypatch.setattr(time, "time", lambda: clock() + 25 * 3600)
    assert [issue.blockers for issue in tracker.issues(refresh=True).issues] == [[], []]


@pytest.mark.parametrize("kind", REMOTE)
def test_progress_is_reported_page_by_page(in_process, kind):
    tracker, fake, _ = in_process(kind)
    for number in range(150):
        fake.add(f"Issue {number}")
    counts = []
    tracker.issues(refresh=True, progress=counts.append)
    assert counts in ([100, 150], [90, 150])


def test_all_comments_are_read_in_order(site):
    key = site.fake.add("Busy")
    for number in range(130):
        site.fake.add_comment(site.fake.issues[key], site.fake.stored(f"Comment {number}"))
    assert [each["body"] for each in site.show(key)["comments"]] == [f"Comment {n}" for n in range(130)]


def test_offline_reads_come_from_the_cache_and_state_its_age(site):
    key = site.fake.add("Cached", BODY)
    site.listed()
    site.fake.stop()
    listing, shown = site.run("issue", "list"), site.run("issue", "show", key)
    assert "Cached" in listing.stdout
    assert "Cannot reach" in listing.stderr
    assert "idempotency" in shown.stdout
    assert "0 min" in listing.stderr
    assert "0 min" in shown.stderr


def test_offline_with_no_cache_is_an_error_and_not_an_empty_list(site):
    site.show(site.fake.add("Only this one was ever read"))
    site.fake.stop()
    assert "Nothing is cached" in site.error("issue", "list")


def test_a_refresh_that_fails_halfway_loses_no_change(site):
    site.user_config("[network]\nmax_wait = 0.1\n")
    keys = [site.fake.add(f"Issue {number}") for number in range(150)]
    site.listed()
    for key in keys:
        site.fake.edit(key, title="Changed")
    site.fake.fail("list", Reply(500), skip=2 if site.kind == "jira" else 1)
    assert "server error" in site.run("issue", "list").stderr
    assert {issue["title"] for issue in site.listed().values()} == {"Changed"}


def test_the_cache_is_tied_to_its_address_and_its_checkout(site):
    site.fake.add("Here")
    site.listed()
    other = FAKES[site.kind]()
    other.stop()
    assert site.json("issue", "list", "--cached", env=other.environment) == []
    assert "Nothing is cached" in site.error("issue", "list", env=other.environment)
    clone = site.clone("clone")
    shutil.copytree(site.root / ".warmstart/cache", clone.root / ".warmstart/cache")
    assert clone.json("issue", "list", "--cached") == []
    assert len(site.listed("--cached")) == 1


def test_the_cache_outlives_an_edit_to_the_config_but_not_a_change_of_tracker(site):
    key = site.fake.add("Here")
    site.listed()
    site.fake.stop()
    site.configure(f'language = "ko"\ntracker = "{site.fake.spec}"\n')
    assert list(site.listed()) == [key]
    site.configure(f'tracker = "{site.kind}:{site.fake.elsewhere}"\n')
    assert site.listed("--cached") == {}


@pytest.mark.parametrize("kind", REMOTE)
def test_what_is_never_listed_as_a_change_is_picked_up_within_a_week(in_process, monkeypatch, kind):
    tracker, fake, _ = in_process(kind)
    long_ago, clock = datetime.now(UTC) - timedelta(days=30), time.time
    renamed, deleted = fake.add("A", labels=["old"], at=long_ago), fake.add("B", state="done", at=long_ago)
    fake.add("Newer, so that those are not in the overlap")

    def labels_after(days):
        monkeypatch.setattr(time, "time", lambda: clock() + days * 86_400)
        return {issue.id: issue.labels for issue in tracker.issues(refresh=True).issues}

    labels_after(0)
    fake.issues[renamed].labels = ["new"]
    assert labels_after(6)[renamed] == ["old"]
    fake.delete(deleted)
    found = labels_after(8)
    assert (found[renamed], deleted in found) == (["new"], False)


def test_a_weekly_reload_that_fails_costs_neither_the_list_nor_the_next_refresh(in_process, monkeypatch):
    tracker, fake, _ = in_process("github")
    tracker.issues(refresh=True)
    key, clock = fake.add("New"), time.time
    monkeypatch.setattr(time, "time", lambda: clock() + 8 * 86_400)
    fake.fail("count", Reply(429, headers={"Retry-After": 3000}), skip=1)
    listing = tracker.issues(refresh=True)
    assert ([issue.id for issue in listing.issues], listing.offline) == ([key], "")
    fake.faults.clear()
    fake.requests.clear()
    tracker.issues(refresh=True)
    assert len(fake.requests) == 2


def test_a_damaged_cache_is_fetched_again(site):
    key = site.fake.add("Here")
    site.listed()
    site.write(".warmstart/cache/tracker.json", site.read(".warmstart/cache/tracker.json")[:-40])
    assert list(site.listed()) == [key]


def test_hooks_and_the_brief_use_only_the_cache_and_need_no_credentials(site):
    key = site.fake.add("Redesign the settlement architecture")
    site.listed()
    site.fake.requests.clear()
    for variable in (TOKEN_VARIABLES[site.kind], ADDRESS_VARIABLES[site.kind]):
        del site.env[variable]
    event = {"session_id": "s", "cwd": str(site.root), "hook_event_name": "UserPromptSubmit"}
    reply = site.run("hook", "claude", stdin=json.dumps({**event, "prompt": f"{key} 진행해줘"})).stdout
    assert "task start --issue" in reply
    site.run("brief")
    assert site.fake.requests == []


def test_reading_the_cache_loads_no_library(site):
    site.fake.add("Here")
    site.listed()
    script = (
        "import sys; before = set(sys.modules)\n"
        "from warmstart.base.repo import Repo\n"
        "from warmstart.issues.trackers import open_tracker, unsent\n"
        "tracker = open_tracker(Repo.open())\n"
        "print(len(tracker.issues(refresh=False).issues), tracker.stamp(), *set(sys.modules) - before)"
    )
    count, *loaded = site.call(sys.executable, "-c", script).stdout.split()
    assert count == "1"
    assert not {"httpx2", "markdown_it", "typing", "dataclasses", "hashlib", "tomllib"} & set(loaded)


@pytest.mark.parametrize("kind", ["linear", "jira"])
def test_the_current_cycle_is_the_one_under_way(connect, kind):
    site = connect(kind)
    now, later = site.fake.add("Now", cycle="Sprint 7"), site.fake.add("Later", cycle="Sprint 8")
    assert list(site.listed("--cycle", "current")) == [now]
    assert site.json("issue", "edit", later, "--cycle", "current")["cycle"] == "Sprint 7"


def test_goals_are_the_trackers_open_projects(site):
    key = site.new("Refunds", "--goal", "결제")
    assert site.fake.body(key).endswith("결제 안정화")
    assert "Checkout v2; 결제 안정화." in site.error("issue", "new", "Refunds", "--goal", "Finished")
