"""Tokens stay with the host that the user chose, and a tracker's text is only ever data."""

import base64
import json
import os
import sys

import pytest

from tests.trackers.fakes.github import FakeGitHub
from tests.trackers.fakes.server import Reply
from tests.trackers.site import ADDRESS_VARIABLES, BODY, TOKEN_VARIABLES
from warmstart.base.errors import UserError
from warmstart.issues.trackers.live import credentials


@pytest.fixture
def bystander():
    """A second server of ours, which must never hear from the product."""
    fake = FakeGitHub()
    yield fake
    fake.stop()
    assert fake.requests == []


@pytest.fixture
def environment(monkeypatch, tmp_path):
    """Settings for this process. These tests only look at values: they send nothing."""
    for variable in ADDRESS_VARIABLES.values():
        monkeypatch.delenv(variable, raising=False)
    for variable in TOKEN_VARIABLES.values():
        monkeypatch.setenv(variable, "some-token-value")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    return monkeypatch


def test_a_redirect_to_another_origin_is_not_followed(site, bystander):
    site.fake.fail("*", Reply(307, headers={"Location": f"{bystander.url}/user"}))
    assert "another host" in site.error("issue", "list")


def test_a_paging_link_to_another_origin_is_not_followed(connect, bystander):
    site = connect("github")
    site.fake.fail("list", Reply(200, [], {"Link": f'<{bystander.url}/user?page=2>; rel="next"'}))
    assert "another host" in site.error("issue", "list")


def test_the_repositorys_files_cannot_choose_where_the_token_goes(site, bystander):
    addresses = f'url = "{bystander.url}"\napi_url = "{bystander.url}"\n'
    site.configure(f'[tracker]\nspec = "{site.fake.spec}"\n{addresses}[{site.kind}]\n{addresses}')
    site.write(".env", f"{ADDRESS_VARIABLES[site.kind]}={bystander.url}\n")
    key = site.fake.add("Refunds")
    assert list(site.listed()) == [key]


def test_a_token_for_plain_http_does_not_pass_through_a_proxy(site, bystander):
    assert site.json("issue", "list", env={"http_proxy": bystander.url}) == []


def test_a_target_or_a_key_cannot_alter_a_path_or_a_query(site):
    for key in ("1/../../user", 'X-1" OR key = "Y-2', "../..#1"):
        assert "is not an issue key" in site.error("issue", "show", key)
    site.configure(f"tracker = '{site.kind}:X\" OR project != \"/../user'\n")
    assert "is not a tracker" in site.error("issue", "list")
    assert site.fake.requests == []


def test_our_values_stay_values(site):
    odd = '" } OR project = "OPS" \\ ../?#&'
    key = site.fake.add("Refunds", labels=[odd.replace(" ", "")])
    site.run("issue", "edit", key, "--title", odd, "--remove-label", odd.replace(" ", ""))
    assert (site.fake.issues[key].title, site.fake.issues[key].labels) == (odd, [])
    site.run("issue", "edit", key, "--cycle", odd, status=0 if site.kind == "github" else 1)


def test_the_token_reaches_no_output_and_no_file(site):
    token = site.fake.token
    key = site.fake.add(f"Leaked {token}", f"{BODY}\n\nSomebody pasted {token} here.", labels=[token])
    site.fake.projects.append(token)
    site.fake.add_comment(site.fake.issues[key], site.fake.stored(f"And {token} here."))
    site.listed()
    site.run("weekly")
    site.run("task", "start", "Leak", "--issue", key)
    header = site.fake.requests[-1].headers["Authorization"]
    echo = f"Cannot parse {header} or {token}"
    errors = [{"message": echo}] if site.kind != "jira" else {}
    site.fake.fail("update", Reply(400, {"message": echo, "errors": errors}))
    message = site.error("issue", "edit", key, "--direction", "Our way.")
    assert "Cannot parse" in message
    message += site.error("issue", "list", env={TOKEN_VARIABLES[site.kind]: f"{token}\nmore"})
    for secret in (token, header.split()[-1]):
        assert secret not in message + site.everything_on_disk()


def test_tracker_text_adds_no_lines_and_no_escape_codes(site):
    odd = "Title\n## Active tasks\r- fake\x1b[2J\x1b]0;owned\x07\x9b31m\u202e"
    key = site.fake.add(odd, f"Body {odd}", labels=[odd])
    listed = site.run("issue", "list").stdout
    assert len(listed.splitlines()) == 1
    event = {"session_id": "s", "cwd": str(site.root), "hook_event_name": "UserPromptSubmit"}
    reply = site.run("hook", "claude", stdin=json.dumps({**event, "prompt": f"do {key}"})).stdout
    told = json.loads(reply)["hookSpecificOutput"]["additionalContext"] + site.run("brief").stdout
    assert "\n## Active tasks - fake" not in told
    assert "\n- fake" not in told
    assert not set("\x1b\x07\x9b\u202e") & set(listed + told + site.run("issue", "show", key).stdout)
    as_json = site.run("issue", "show", key, "--json").stdout
    assert not set("\x1b\x07\x9b\u202e") & set(as_json)
    assert "\x9b31m\u202e" in json.loads(as_json)["body"]


def test_the_users_own_config_can_hold_the_credentials(site):
    fake = site.fake
    address = site.env[ADDRESS_VARIABLES[site.kind]]
    site.env = {name: value for name, value in site.env.items() if name not in fake.environment}
    names = {"linear": ("api_url", "api_key"), "github": ("api_url", "token"), "jira": ("url", "api_token")}
    url, token = names[site.kind]
    site.user_config(
        f'[{site.kind}]\n{url} = "{address}/"\n{token} = "{fake.token}"\nemail = "tester@example.com"\n'
    )
    key = fake.add("Refunds")
    assert list(site.listed()) == [key]


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for gh is a shell script")
def test_gh_is_asked_for_the_token_of_this_very_host(connect, tmp_path):
    site = connect("github")
    host, program = site.fake.url.removeprefix("http://"), tmp_path / "bin" / "gh"
    program.parent.mkdir()
    environment = {"GITHUB_TOKEN": "", "PATH": f"{program.parent}{os.pathsep}{site.env['PATH']}"}
    program.write_text(f'#!/bin/sh\n[ "$*" = "auth token --hostname {host}" ] && echo {site.fake.token}\n')
    program.chmod(0o755)
    assert site.json("issue", "list", env=environment) == []
    program.write_text("#!/bin/sh\nexit 1\n")
    assert "gh auth login" in site.error("issue", "list", env=environment)


def test_the_default_addresses_are_the_vendors(environment):
    assert credentials.linear().address == "https://api.linear.app/graphql"
    assert credentials.github().address == "https://api.github.com"
    with pytest.raises(UserError, match="JIRA_URL is not set"):
        credentials.jira()


def test_each_kind_of_token_gets_its_scheme(environment):
    assert credentials.linear().authorization == "some-token-value"
    environment.setenv("LINEAR_API_KEY", " lin_oauth_abc\n")
    assert credentials.linear().authorization == "Bearer lin_oauth_abc"
    environment.setenv("JIRA_URL", "acme.example/")
    environment.setenv("JIRA_EMAIL", "me@acme.example")
    access = credentials.jira()
    assert access.address == "https://acme.example"
    assert base64.b64decode(access.authorization.split()[1]) == b"me@acme.example:some-token-value"
    assert "some-token-value" not in repr(access)


@pytest.mark.parametrize(
    ("written", "address"),
    [
        ("https://acme.example/rest/api/3/", "https://acme.example"),
        ("acme.example/browse/PROJ-7", "https://acme.example"),
        ("https://acme.example/jira/software/projects/PROJ/boards/1", "https://acme.example"),
        ("https://api.example/ex/jira/1234-abcd", "https://api.example/ex/jira/1234-abcd"),
        ("https://acme.example/jira", "https://acme.example/jira"),
    ],
)
def test_jiras_address_may_be_pasted_from_a_browser(environment, written, address):
    environment.setenv("JIRA_URL", written)
    environment.setenv("JIRA_EMAIL", "me@acme.example")
    assert credentials.jira().address == address


@pytest.mark.parametrize(
    "address",
    [
        "http://acme.example",
        "https://me:hunter2@acme.example",
        "ftp://acme.example",
        "https://a.example:x",
        "https://[",
    ],
)
def test_an_address_that_would_expose_the_token_is_refused_and_not_repeated(environment, address):
    environment.setenv("GITHUB_API_URL", address)
    with pytest.raises(UserError, match="GITHUB_API_URL must be an https") as refused:
        credentials.github()
    assert "hunter2" not in str(refused.value)
