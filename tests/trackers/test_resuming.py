"""A command that fails at any point is finished by `unsent send` or by running it again, exactly once."""

import pytest

from tests.trackers.fakes.server import DROP, Reply
from tests.trackers.site import BODY, advised_command

LIMITED = Reply(429, headers={"Retry-After": 3000})
both_ways = pytest.mark.parametrize("way", ["rerun", "send"])


def resume(site, way, command, message):
    site.fake.faults.clear()
    site.run(*(command if way == "rerun" else advised_command(message)))
    assert site.unsent() == []


def refuse_closing(site):
    site.fake.fail("transition" if site.kind == "jira" else "update", LIMITED)


def arrive_unconfirmed(site, *command):
    site.user_config("[network]\nmax_wait = 0.1\n")
    site.fake.fail("update", DROP, after=True)
    return site.error(*command)


@both_ways
@pytest.mark.parametrize("failing", ["comment", "close"])
def test_a_failed_close_ends_closed_with_its_comment_once(site, way, failing):
    key = site.fake.add("Refunds", BODY)
    command = ("issue", "close", key, "--dropped", "--comment", "Not in src/__init__.py after all.")
    if failing == "comment":
        site.fake.fail("comment", LIMITED)
    else:
        refuse_closing(site)
    message = site.error(*command)
    site.fake.add_comment(site.fake.issues[key], site.fake.stored("A bot was here."))
    resume(site, way, command, message)
    assert site.fake.issues[key].state == "dropped"
    assert sum("after all" in comment for comment in site.fake.comments(key)) == 1


def test_a_closing_comment_is_left_out_only_when_it_is_the_last_one(site):
    key = site.fake.add("Refunds", BODY)
    for text in ("👍", "👍", "🎉", "👍"):
        site.run("issue", "close", key, "--comment", text)
    assert site.fake.comments(key) == ["👍", "🎉", "👍"]


@both_ways
def test_a_tasks_closing_note_and_its_close_are_resumed_together(connect, way):
    site = connect("github")
    key = site.fake.add("Refunds", BODY)
    site.run("task", "start", "--issue", key)
    command = ("task", "done", "Refunds", "--note", "Paid once now.", "--comment", "--close")
    site.fake.fail("comment", LIMITED)
    resume(site, way, command, site.error(*command))
    assert (site.fake.issues[key].state, len(site.fake.comments(key))) == ("done", 1)


@both_ways
def test_an_append_that_arrived_unconfirmed_is_not_added_again(site, way):
    key = site.fake.add("Refunds", BODY, labels=["tier:trivial"])
    command = ("issue", "edit", key, "--append", "--direction", "- Log a_b.", "--tier", "auto")
    message = arrive_unconfirmed(site, *command)
    site.fake.edit(key, body=site.fake.body(key).replace("Skip events", "Ignore events"))
    resume(site, way, command, message)
    assert (site.fake.body(key).count("Log a"), site.fake.body(key).count("Ignore events")) == (1, 1)


def test_an_append_is_added_once_per_command_even_if_its_words_are_there(site):
    key = site.fake.add("Refunds", "## Direction\n\nRetry.")
    site.fake.fail("update", Reply(502))
    site.fake.fail("update", DROP, after=True)
    site.run("issue", "edit", key, "--append", "--direction", "Retry.", "--background", "🎉")
    assert (site.fake.body(key).count("Retry."), site.fake.body(key).count("🎉")) == (2, 1)


def test_an_unconfirmed_append_that_was_reworded_since_stops_and_shows_both(site):
    key = site.fake.add("Refunds", BODY)
    command = ("issue", "edit", key, "--append", "--direction", "- Log it.")
    arrive_unconfirmed(site, *command)
    site.fake.edit(key, body=site.fake.body(key).replace("Log it", "Log each one"))
    assert "Log each one" in site.error(*command)
    assert "Log it" not in site.fake.body(key)
    site.run(*command)
    assert all(text in site.fake.body(key) for text in ("Log it", "Log each one"))


@pytest.mark.parametrize("force", [(), ("--force",)])
def test_an_append_to_an_unreadable_issue_still_adds_when_it_is_sent(site, force):
    key = site.fake.add("Refunds", BODY)
    message = site.error("issue", "edit", key, "--append", "--direction", "- Log it.", env=site.bad_token())
    site.run(*advised_command(message), *force)
    assert (site.fake.body(key).count("Skip events"), site.fake.body(key).count("Log it.")) == (1, 1)


@pytest.mark.parametrize("action", ["new", "edit"])
def test_text_outlives_failed_lookups_which_are_made_when_it_is_sent(site, action):
    other = site.fake.add("Ledger", cycle="Sprint 7")
    target = site.fake.add("Refunds") if action == "edit" else "Refunds"
    cycle = () if site.kind == "github" else ("--cycle", "current")
    links = ("--parent", other, "--blocked-by", other)
    text = ("--direction", "Our way.", "--goal", "checkout", "--commitment", "paid once")
    site.fake.fail("*", LIMITED, times=99)
    resume(site, "send", (), site.error("issue", action, target, *text, *cycle, *links))
    ledger, issue = site.fake.live()
    assert all(text in site.fake.readable(issue.body) for text in ("Our way.", "Checkout v2: paid once"))
    assert (issue.parent, issue.blockers, issue.cycle) == (ledger, [ledger], "Sprint 7" if cycle else "")


@pytest.mark.parametrize(
    "wrong", [("--goal", "Nope"), ("--cycle", "current"), ("--parent", "1"), ("--blocked-by", "what")]
)
def test_text_outlives_a_wrong_name_and_the_corrected_command_takes_it_over(connect, wrong):
    site = connect("github")
    key = site.fake.add("Refunds", BODY)
    command = ("issue", "edit", key, "--append", "--direction", "Our way.")
    site.error(*command, *wrong)
    assert [write["text"] for write in site.unsent()] == ["Our way."]
    assert site.fake.writes() == []
    resume(site, "rerun", command, "")
    assert site.fake.body(key).count("Our way.") == 1


def test_a_wait_is_told_in_one_line_and_a_quick_retry_is_not(in_process, capsys):
    tracker, fake, _ = in_process("github")
    fake.fail("count", Reply(502))
    fake.fail("count", Reply(429, headers={"Retry-After": 60}))
    tracker.issues(refresh=True)
    assert capsys.readouterr() == ("", "GitHub's rate limit was reached. Waiting 60 s.\n")
