"""Whatever goes wrong with a write, nothing is lost and nothing is made twice."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.trackers.fakes.server import DROP, HANG, Reply
from tests.trackers.site import BODY, FAKES, TOKEN_VARIABLES, advised_command

THEIR_BACKGROUND = BODY.replace("Customers were overpaid.", "A teammate found the cause.")
THEIR_DIRECTION = BODY.replace("Skip events whose id was already seen.", "A teammate chose another way.")
LOST_REPLIES = {"timeout": HANG, "broken connection": DROP, "502": Reply(502, b"<html>Bad gateway</html>")}


@pytest.mark.parametrize("reads", [1, 2])
def test_a_teammates_edit_to_another_block_is_kept_whenever_it_lands(site, reads):
    key = site.fake.add("Refunds", BODY)
    site.fake.after("read", lambda: site.fake.edit(key, body=THEIR_BACKGROUND), skip=reads - 1)
    site.run("issue", "edit", key, "--direction", "Our way.")
    assert "A teammate found the cause." in site.fake.body(key)
    assert "Our way." in site.fake.body(key)


@pytest.mark.parametrize("reads", [1, 2])
def test_a_teammates_edit_to_the_same_block_stops_us_and_both_are_shown(site, reads):
    key = site.fake.add("Refunds", BODY)
    site.fake.after("read", lambda: site.fake.edit(key, body=THEIR_DIRECTION), skip=reads - 1)
    message = site.error("issue", "edit", key, "--direction", "Our way.")
    assert "A teammate chose another way." in message
    assert "Our way." in message
    assert "Theirs" in site.error("unsent", "send")
    assert site.fake.writes() == []
    site.run(*advised_command(message))
    assert "Our way." in site.fake.body(key)
    assert site.unsent() == []


def test_a_block_that_changed_since_it_was_shown_is_not_overwritten_unseen(site):
    key = site.fake.add("Refunds", BODY)
    site.show(key)
    site.fake.edit(key, body=THEIR_DIRECTION)
    assert "A teammate chose another way." in site.error("issue", "edit", key, "--direction", "Our way.")
    site.run("issue", "edit", key, "--direction", "Both ways.")
    assert "Both ways." in site.fake.body(key)


def test_a_failed_edit_that_is_run_again_overwrites_nothing_unseen(site):
    key = site.fake.add("Refunds", BODY)
    edit = ("issue", "edit", key, "--direction", "Our way.")
    site.fake.fail("update", Reply(429, headers={"Retry-After": 3000}))
    site.error(*edit)
    site.fake.edit(key, body=THEIR_DIRECTION)
    site.listed()
    assert "A teammate chose another way." in site.error(*edit)
    site.run(*edit)
    assert "Our way." in site.fake.body(key)
    assert site.unsent() == []


def test_an_edit_made_while_we_wait_out_a_rate_limit_is_kept(site):
    key = site.fake.add("Refunds", BODY)
    site.fake.after("read", lambda: site.fake.edit(key, body=THEIR_BACKGROUND), skip=2)
    site.fake.fail("update", Reply(429, headers={"Retry-After": 0}))
    site.run("issue", "edit", key, "--direction", "Our way.")
    assert "A teammate found the cause." in site.fake.body(key)
    assert "Our way." in site.fake.body(key)


def test_a_write_that_is_overwritten_at_once_is_reported_and_kept(site):
    key = site.fake.add("Refunds", BODY)
    site.fake.after("update", lambda: site.fake.edit(key, body=THEIR_BACKGROUND))
    assert "read back differently" in site.error("issue", "edit", key, "--direction", "Our way.")
    site.run("unsent", "send")
    assert "A teammate found the cause." in site.fake.body(key)
    assert "Our way." in site.fake.body(key)


def test_windows_that_edit_different_blocks_at_once_all_succeed(site):
    key = site.fake.add("Refunds", BODY)
    flags = ("--background", "--direction", "--done-when")
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda flag: site.run("issue", "edit", key, flag, f"Text for {flag}."), flags))
    assert all(f"Text for {flag}." in site.fake.body(key) for flag in flags)


@pytest.mark.parametrize("reply", LOST_REPLIES)
def test_a_create_that_succeeded_unconfirmed_is_found_and_not_repeated(site, reply):
    site.user_config("[network]\ntimeout = 2\n" if reply == "timeout" else "")
    site.fake.add("Refunds", BODY)  # An older twin must not be taken for ours.
    site.fake.fail("create", LOST_REPLIES[reply], after=True)
    key = site.new("Refunds", "--body", BODY)
    _, created = site.fake.live()
    assert key == site.fake.key(created)
    assert site.unsent() == []


def test_a_comment_or_an_edit_that_succeeded_unconfirmed_is_not_repeated(site):
    key = site.fake.add("Refunds", BODY)
    site.fake.add_comment(site.fake.issues[key], site.fake.stored("See a_b.py"))
    site.fake.fail("comment", DROP, after=True)
    site.fake.fail("update", Reply(504), after=True)
    site.run("issue", "comment", key, "See a_b.py")
    assert site.json("issue", "edit", key, "--direction", "- our_way\n- [x] done")["changed"]
    assert len(site.fake.comments(key)) == 2
    assert [request.kind for request in site.fake.writes()] == ["comment", "update"]


@pytest.mark.parametrize("kind", ["github", "jira"])
def test_a_create_that_may_be_on_its_way_is_not_sent_again_until_asked(connect, kind):
    site = connect(kind)
    site.fake.fail("create", Reply(500))
    message = site.error("issue", "new", "Refunds", "--body", BODY)
    assert "may still arrive" in message
    assert len(site.fake.writes()) == 1
    site.run(*advised_command(message))
    assert [issue.title for issue in site.fake.live()] == ["Refunds"]


@pytest.mark.parametrize("again", [("unsent", "send"), ("issue", "new", "Refunds", "--body", BODY)])
def test_a_create_that_arrived_just_before_an_outage_is_found_later(site, again):
    site.user_config("[network]\nmax_wait = 0.1\n")
    site.fake.fail("create", DROP, after=True)
    assert "kept in" in site.error("issue", "new", "Refunds", "--body", BODY)
    assert "had arrived" in site.run(*again).stderr
    assert len(site.fake.live()) == 1
    assert site.unsent() == []


def test_a_confirmed_create_that_could_not_be_read_back_is_not_made_again(site):
    site.fake.fail("read", Reply(429, headers={"Retry-After": 3000}))
    message = site.error("issue", "new", "Refunds", "--body", BODY)
    (issue,) = site.fake.live()
    site.fake.edit(site.fake.key(issue), title="Retitled by a triage bot", body="Rewritten too.")
    assert "had arrived" in site.run(*advised_command(message)).stderr
    assert site.fake.live() == [issue]


def test_an_unconfirmed_create_that_githubs_list_does_not_show_yet_is_found(connect):
    site = connect("github")
    site.fake.fail("list", Reply(200, []), times=99)
    site.fake.fail("create", DROP, after=True)
    assert site.new("Refunds") == "#1"
    assert len(site.fake.live()) == 1


def test_writes_that_fail_keep_their_text_and_are_sent_later_in_order(site):
    key, bad = site.fake.add("Refunds", BODY), site.bad_token()
    site.error("issue", "new", "새 이슈", "--background", "잃으면 안 되는 글", env=bad)
    site.error("issue", "comment", key, "One.", env=bad)
    site.error("issue", "comment", key, "Two.", env={TOKEN_VARIABLES[site.kind]: "not a token"})
    site.error("issue", "comment", key, "Three.", env=bad)
    waiting = site.unsent()
    assert [write["action"] for write in waiting] == ["create", "comment", "comment", "comment"]
    assert "잃으면 안 되는 글" in site.run("unsent", "show", waiting[0]["id"]).stdout
    assert site.git("status", "--porcelain") == ""
    assert {write["status"] for write in site.json("unsent", "send", "--dry-run")} == {"would_send"}
    assert site.fake.writes() == []
    assert {write["status"] for write in site.json("unsent", "send")} == {"sent"}
    assert site.fake.comments(key) == ["One.", "Two.", "Three."]
    assert "잃으면 안 되는 글" in site.fake.readable(site.fake.live()[1].body)
    assert site.unsent() == []


def test_an_edit_keeps_its_text_even_when_the_issue_cannot_be_read(site):
    key = site.fake.add("Refunds")
    site.error("issue", "edit", key, "--direction", "Our way.", env=site.bad_token())
    site.run("unsent", "send")
    assert "Our way." in site.fake.body(key)


def test_text_for_a_deleted_issue_is_kept_until_it_is_dropped(site):
    key = site.fake.add("Refunds")
    site.fake.delete(key)
    assert "was not found" in site.error("issue", "comment", key, "Too late.")
    (write,) = site.unsent()
    assert write["text"] == "Too late."
    site.run("unsent", "drop", status=2)
    site.run("unsent", "drop", write["id"])
    assert site.unsent() == []


def test_a_late_resend_makes_no_namesake_and_reopens_nothing(site):
    key = site.fake.add("Refunds")
    site.listed()
    site.fake.fail("*", Reply(429, headers={"Retry-After": 3000}), times=99)
    site.error("issue", "new", "Payouts", "--background", "First wording.")
    site.error("issue", "edit", key, "--state", "started")
    site.fake.faults.clear()
    site.fake.edit(key, state="done")
    twin = site.fake.add("Payouts", "Filed by hand.")
    message = site.error("unsent", "send")
    assert f"{twin} has the same title" in message
    assert "changed (state)" in message
    assert (len(site.fake.live()), site.fake.issues[key].state) == (2, "done")


def test_an_unsent_write_goes_only_to_the_address_it_was_meant_for(site):
    site.error("issue", "new", "Confidential", env=site.bad_token())
    other = FAKES[site.kind]()
    message = site.error("unsent", "send", env=other.environment)
    other.stop()
    assert "was meant for" in message
    assert other.requests == []


def test_a_damaged_unsent_write_is_named_and_holds_up_no_other(connect):
    site = connect("linear")
    site.error("issue", "new", "Refunds", env=site.bad_token())
    (write,) = site.unsent()
    path = f".warmstart/state/unsent/{write['id']}.json"
    site.write(path, "\ufeff" + site.read(path).replace("\n", "\r\n"))
    site.write(".warmstart/state/unsent/cut.json", '{"tracker": "lin')
    site.write(".warmstart/state/unsent/odd.json", json.dumps({"tracker": "linear:HMI"}))
    message = site.error("unsent", "send")
    assert "cut.json" in message
    assert "odd.json" in message
    assert [issue.title for issue in site.fake.live()] == ["Refunds"]


def test_an_oversized_body_is_refused_before_it_is_sent_and_kept(site):
    message = site.error("issue", "new", "Long", "--body", "-", stdin="가나다 " * 70_000)
    assert "too long: 279,999 characters" in message
    assert site.fake.writes() == []
    (write,) = site.unsent()
    assert "Shorten it there" in message
    path = f".warmstart/state/unsent/{write['id']}.json"
    site.write(path, site.read(path).replace("가나다 ", ""))
    site.run(*advised_command(message))
    assert [issue.title for issue in site.fake.live()] == ["Long"]


def test_an_unknown_project_is_refused_before_anything_is_created(site):
    assert "Checkout v2" in site.error("issue", "new", "Refunds", "--project", "Chekout")
    assert site.fake.writes() == []
    assert site.json("issue", "new", "Refunds", "--project", "checkout V2")["project"] == "Checkout v2"
    assert "kept" not in site.error("issue", "edit", "1", "--project", "Chekout")
    assert site.unsent() == []


def test_paths_survive_a_service_that_rewrites_markdown(site):
    key = site.new("Refunds", "--entry-points", "src/shop/__init__.py and List<String>, not __bold__")
    body = site.show(key)["body"]
    assert "src/shop/__init__.py" in body
    assert "List<String>" in body
    assert "`__bold__`" not in body
