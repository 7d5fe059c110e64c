"""Sends payloads to the hook command that `init` installed for a host, the way that host would."""

import json
import re
import shutil
from pathlib import Path

import pytest

from tests.clients import shop

PAYLOADS = Path(__file__).parent / "payloads"
FILES = {
    "claude": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "gemini": ".gemini/settings.json",
    "copilot": ".github/hooks/warmstart.json",
    "cursor": ".cursor/hooks.json",
}
# The archived file of the recorded payloads.
RETIRED = "docs/archive/old.md"


class Wired:
    """The shop of the real-client tests, in a `Project`, set up for `hosts`. Calls go to the first."""

    def __init__(self, project, *hosts, flags=()):
        self.project, self.host = project, hosts[0]
        project.run("init", "--language=en", *(f"--host={host}" for host in hosts), *flags)
        for path, text in shop.FILES.items():
            project.write(path, text)
        project.commit()

    def entries(self, event, host=None):
        """The handlers of one event, as installed."""
        groups = json.loads(self.project.read(FILES[host or self.host]))["hooks"][event]
        return [handler for group in groups for handler in group.get("hooks", [group])]

    def recorded(self, name, **changes):
        """A payload recorded from the real client, moved into this repository."""
        text = (PAYLOADS / self.host / f"{name}.json").read_text(encoding="utf-8")
        text = text.replace(RETIRED, shop.ARCHIVED).replace("archive/old.md", shop.ARCHIVED[len("docs/") :])
        text = re.sub(r"(?<![\w/])/repo\b", lambda _: self.project.root.as_posix(), text)
        return json.loads(text.replace("policy RETIRED_BODY", shop.ARCHIVED_LINE)) | changes

    def send(self, event, payload, host=None, env=None):
        """The reply, parsed; {} if nothing was printed."""
        handler = self.entries(event, host)[0]
        bash = shutil.which("bash") or pytest.skip("needs bash")
        command = handler.get("command") or handler["bash"]
        done = self.project.call(bash, "-c", command, stdin=json.dumps(payload), env=env)
        assert done.stderr == ""
        return json.loads(done.stdout or "{}")

    def start_task_and_work(self, session, edit):
        """Leave a session that holds a task and has changed a file since."""
        self.project.run("task", "start", shop.TASK, env={"WARMSTART_SESSION": session})
        self.project.write("src/tax.py", "RATE = 10\n")
        edit("src/tax.py", "RATE = 10\n")


def recordings(host):
    return sorted(path.stem for path in (PAYLOADS / host).glob("*.json"))
