"""A scratch repository whose tracker is a fake on loopback."""

import os
import re
import threading
import time
from pathlib import Path

from tests.project import Project
from tests.trackers import forked
from tests.trackers.fakes.github import FakeEnterprise, FakeGitHub
from tests.trackers.fakes.jira import FakeJira
from tests.trackers.fakes.linear import FakeLinear

FAKES = {"linear": FakeLinear, "github": FakeGitHub, "jira": FakeJira, "enterprise": FakeEnterprise}
REMOTE = ["linear", "github", "jira"]
TOKEN_VARIABLES = {"linear": "LINEAR_API_KEY", "github": "GITHUB_TOKEN", "jira": "JIRA_API_TOKEN"}
ADDRESS_VARIABLES = {"linear": "LINEAR_API_URL", "github": "GITHUB_API_URL", "jira": "JIRA_URL"}

BODY = """\
## Background

A retried webhook pays a refund twice, because the handler has no idempotency key. Customers were overpaid.

## Direction

- Store each event id in the ledger before paying.
- Skip events whose id was already seen.

## Entry points

`src/webhooks.py`, function `handle_refund`

## Commitment

Checkout v2: no customer is paid twice.

## Done when

- [ ] A test sends one event twice and sees exactly one refund."""


class Site(Project):
    def __init__(self, project, kind):
        self.kind = kind
        self.fake = FAKES[kind]() if kind != "local" else None
        super().__init__(project.root, {**project.env, **(self.fake.environment if self.fake else {})})
        self.configure(f'tracker = "{self.fake.spec if self.fake else "local"}"\n')
        self.write("src/webhooks.py", "def handle_refund(event):\n    pass\n")
        self.commit("Start")
        time.sleep(0.025)  # A fork starts so fast that the config could still be too new to cache.
        self.forks = hasattr(os, "fork")  # Otherwise each command starts the installed program.

    def run(self, *arguments, stdin="", env=None, status=0):
        if not self.forks or threading.current_thread() is not threading.main_thread():
            return super().run(*arguments, stdin=stdin, env=env, status=status)
        done = forked.run(list(map(str, arguments)), self.root, {**self.env, **(env or {})}, stdin)
        assert status in (None, done.returncode), (
            f"{arguments}: {done.returncode}\n{done.stdout}{done.stderr}"
        )
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def new(self, title, *options):
        return self.json("issue", "new", title, *options)["id"]

    def show(self, key, *options):
        return self.json("issue", "show", key, *options)

    def listed(self, *options):
        return {issue["id"]: issue for issue in self.json("issue", "list", "--limit", "0", *options)}

    def error(self, *arguments, **options):
        """What a command that must fail says."""
        return self.run(*arguments, status=1, **options).stderr

    def unsent(self):
        return self.json("unsent", "list")

    def user_config(self, text):
        path = Path(self.env["HOME"], ".config", "warmstart", "config.toml")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")

    def bad_token(self):
        return {TOKEN_VARIABLES[self.kind]: "revoked-Xk27-token-9034"}

    def everything_on_disk(self):
        files = (path for path in self.root.rglob("*") if path.is_file() and ".git" not in path.parts)
        return "\n".join(path.read_text("utf-8", "replace") for path in files)


def advised_command(message):
    """The arguments of the first `warmstart ...` command that a message gives."""
    return re.search(r"`warmstart (unsent send[^`]*)`", message)[1].split()
