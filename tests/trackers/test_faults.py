"""Rate limits, outages and refusals: bounded waits, and messages that name the cause."""

import time
from datetime import UTC, datetime
from email.utils import formatdate

import pytest

from tests.trackers.fakes.linear import error_reply
from tests.trackers.fakes.server import DROP, HANG, Reply
from tests.trackers.site import ADDRESS_VARIABLES, TOKEN_VARIABLES
from warmstart.issues.model import Issue


def linear_limit(status, code="RATELIMITED", kind="other", **headers):
    return error_reply(status, "Rate limit exceeded", code, kind, headers)


def soon():
    return time.time() + 30


def quota(prefix, remaining, reset):
    return {f"{prefix}-Remaining": remaining, f"{prefix}-Reset": reset}


# A tracker, its reply, and the least and the most that we may wait.
RATE_LIMITS = {
    "linear 400 with a code": (
        "linear",
        lambda: linear_limit(
            400,
            **quota("X-RateLimit-Requests", 0, int(soon() * 1000)),
            **quota("X-RateLimit-Complexity", 90_000, int(soon() * 1000) + 3_600_000),
        ),
        (25, 32),
    ),
    "linear out of points": (
        "linear",
        lambda: linear_limit(
            400, **quota("X-RateLimit-Complexity", 12, int(soon() * 1000)), **{"X-Complexity": 700}
        ),
        (25, 32),
    ),
    "linear 200 with a type": ("linear", lambda: linear_limit(200, "OTHER", "ratelimited"), (2, 4)),
    "linear 429": ("linear", lambda: Reply(429, b"Too many", {"Retry-After": 7}), (7, 7)),
    "github 403 primary": ("github", lambda: Reply(403, {}, quota("x-ratelimit", 0, int(soon()))), (25, 32)),
    "github 429 primary": ("github", lambda: Reply(429, {}, quota("x-ratelimit", 0, int(soon()))), (25, 32)),
    "github secondary": ("github", lambda: Reply(403, {}, {"retry-after": 7}), (7, 7)),
    "github secondary by message": (
        "github",
        lambda: Reply(
            403, {"message": "You have exceeded a secondary rate limit."}, quota("x-ratelimit", 9, 1)
        ),
        (60, 60),
    ),
    "jira 429": ("jira", lambda: Reply(429, {}, {"Retry-After": 7}), (7, 7)),
    "jira reset time": (
        "jira",
        lambda: Reply(429, {}, {"X-RateLimit-Reset": datetime.fromtimestamp(soon(), UTC).isoformat()}),
        (25, 32),
    ),
    "jira retry date": (
        "jira",
        lambda: Reply(429, {}, {"Retry-After": formatdate(soon(), usegmt=True)}),
        (25, 32),
    ),
    "jira with no header": ("jira", lambda: Reply(429), (2, 4)),
}


@pytest.mark.parametrize("form", RATE_LIMITS)
def test_each_form_of_rate_limit_is_waited_out_as_asked(in_process, form):
    kind, reply, (least, most) = RATE_LIMITS[form]
    tracker, fake, waits = in_process(kind)
    fake.fail("create", reply())
    key = tracker.create(Issue("", "Refunds")).issue.id
    fake.fail("count", reply())
    assert [issue.id for issue in tracker.issues(refresh=True).issues] == [key]
    assert len(waits) == 2
    assert all(least <= wait <= most for wait in waits), waits


def test_a_503_that_names_a_wait_is_waited_out(in_process):
    tracker, fake, waits = in_process("jira")
    fake.fail("count", Reply(503, headers={"Retry-After": 9}))
    assert not tracker.issues(refresh=True).offline
    assert waits == [9]


def test_a_long_rate_limit_is_not_waited_for_and_the_cache_answers(site):
    key = site.fake.add("Cached")
    site.listed()
    site.fake.requests.clear()
    site.fake.fail("*", Reply(429, headers={"Retry-After": 3000}), times=99)
    done = site.run("issue", "list")
    assert "Cached" in done.stdout
    assert "rate limit was reached. Try again in 50 minutes" in done.stderr
    assert len(site.fake.requests) == 1
    assert "unsent send" in site.error("issue", "comment", key, "Later.")


def test_passing_server_errors_are_retried_and_lasting_ones_are_named(site):
    key = site.fake.add("Refunds")
    site.fake.fail("*", Reply(502, b"<html>Bad gateway</html>"))
    site.fake.fail("*", DROP)
    assert list(site.listed()) == [key]
    site.fake.requests.clear()
    site.fake.fail("*", Reply(500), times=99)
    assert "server error (HTTP 500)" in site.run("issue", "list").stderr
    assert len(site.fake.requests) == 4


def test_a_service_that_does_not_answer_is_asked_only_twice_in_a_whole_briefing(site):
    site.fake.add("Refunds")
    site.listed()
    site.user_config("[network]\ntimeout = 0.3\n")
    site.fake.requests.clear()
    site.fake.fail("*", HANG, times=99)
    assert "did not answer" in site.run("weekly").stdout
    assert len(site.fake.requests) <= 2


@pytest.mark.parametrize("kind", ["linear", "jira"])
def test_an_address_with_no_api_behind_it_is_named(connect, kind):
    site = connect(kind)
    site.fake.fail("*", Reply(404, b"<html>Not found</html>"), times=99)
    assert "Check the address" in site.error("issue", "list")


def test_a_bad_token_looks_neither_like_no_issues_nor_like_offline(site):
    key = site.fake.add("Refunds")
    assert "rejected the token" in site.error("issue", "list", env=site.bad_token())
    site.listed()
    for command in (("issue", "list"), ("issue", "show", key), ("issue", "next")):
        done = site.run(*command, env=site.bad_token(), status=1)
        assert done.stdout == ""
        assert "rejected the token" in done.stderr
        assert TOKEN_VARIABLES[site.kind] in done.stderr
    assert list(site.listed("--cached")) == [key]


def test_a_briefing_with_a_bad_token_says_so_and_fails(site):
    done = site.run("daily", env=site.bad_token(), status=1)
    assert "rejected the token" in done.stdout + done.stderr


def test_jiras_empty_answer_to_a_bad_token_is_seen_through_without_its_header(connect):
    site = connect("jira")
    site.fake.flags_bad_token = False
    key = site.fake.add("Refunds")
    assert "rejected the token" in site.error("issue", "list", env=site.bad_token())
    site.listed()
    for command in (("list",), ("show", key), ("new", "Another")):
        assert "rejected the token" in site.error("issue", *command, env=site.bad_token())
    assert list(site.listed("--cached")) == [key]


def test_a_missing_permission_is_named(site):
    site.fake.read_only = True
    assert "lacks permission" in site.error("issue", "new", "Refunds")
    assert len(site.fake.writes()) == 1


def test_an_unknown_team_repository_or_project_is_named(site):
    target = "acme/nope" if site.kind == "github" else "NOPE"
    site.configure(f'tracker = "{site.kind}:{target}"\n')
    for command in (("list",), ("new", "Refunds"), ("show", "1")):
        message = site.error("issue", *command)
        assert target in message
        assert "`tracker` in .warmstart/config.toml" in message


@pytest.mark.parametrize("body", [b"<html>Sign in</html>", {"data": {"teams": 5}, "issues": 5}])
def test_an_answer_that_is_not_the_apis_is_an_error_about_the_address(site, body):
    site.fake.fail("*", Reply(200, body), times=99)
    assert "Check the address" in site.error("issue", "list")


def test_a_cursor_that_never_advances_ends_in_an_error(connect):
    site = connect("jira")
    site.fake.fail("list", Reply(200, {"issues": [], "nextPageToken": "again"}), times=99)
    assert "same page twice" in site.error("issue", "list")


@pytest.mark.parametrize("kind", ["linear", "jira"])
def test_a_missing_token_says_where_to_put_it(connect, kind):
    site = connect(kind)
    message = site.error("issue", "list", env={TOKEN_VARIABLES[kind]: ""})
    assert f"{TOKEN_VARIABLES[kind]} is not set" in message
    assert site.env[ADDRESS_VARIABLES[kind]].startswith(site.fake.url)
    assert site.fake.requests == []


def test_failures_are_told_in_korean(connect):
    site = connect("linear")
    site.configure('language = "ko"\ntracker = "linear:HMI"\n')
    message = site.error("issue", "new", "환불", env=site.bad_token())
    assert "인증에 실패했습니다" in message
    assert "다시 보내려면" in message
