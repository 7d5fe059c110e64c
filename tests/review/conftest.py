import json
import sys
from pathlib import Path

import pytest

# Records what it was given, and then does as the test says.
_SCRIPT = """\
import json, os, re, subprocess, sys, time
prompt = sys.stdin.buffer.read().decode()
seen = {"prompt": prompt, "folder": os.getcwd(), "files": os.listdir(), "env": dict(os.environ)}
with open(__file__ + ".log", "a") as log:
    print(json.dumps(seen), file=log)
def line(text):
    return int(re.search(r"(?m)^ *(\\d+) \\+.*" + re.escape(text), prompt)[1])
"""


class StandIn:
    """A reviewer command in the user-level config."""

    def __init__(self, project):
        self.home = Path(project.env["HOME"])
        self.script = self.home / "reviewer.py"
        self.config = self.home / ".config/warmstart/config.toml"
        self.config.parent.mkdir(parents=True)
        self.configure()

    def configure(self, extra=""):
        command = json.dumps([sys.executable, "-I", "-S", str(self.script)])
        self.config.write_text(f"[review]\ncommand = {command}\n{extra}")

    def does(self, code):
        self.script.write_text(_SCRIPT + code, encoding="utf-8")

    def answers(self, value):
        self.does(f"print({json.dumps(value)!r})")

    @property
    def calls(self):
        log = Path(f"{self.script}.log")
        return [json.loads(line) for line in log.read_text().splitlines()] if log.exists() else []

    @property
    def prompt(self):
        return self.calls[-1]["prompt"]


@pytest.fixture
def reviewer(project):
    return StandIn(project)
