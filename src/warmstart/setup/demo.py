"""`warmstart demo`: two sessions in a scratch repository. Only the agent's moves are scripted."""

from __future__ import annotations

import json
import os
import shlex
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from warmstart.base.errors import UserError
from warmstart.base.messages import language, say
from warmstart.setup import probing
from warmstart.setup.wiring.claude import WIRING

_CODE_PATH = "src/orders/refund.py"
_CODE = "def refund(order):\n    save_address(order.id, order.address)\n"
_GIT = {
    "user.name": "demo",
    "user.email": "demo@example.invalid",
    "init.defaultBranch": "main",
    "core.quotepath": "off",
}


@dataclass(frozen=True)
class Line:
    """`output` is what a command printed, and `hook` what a hook gave the agent."""

    kind: Literal["scene", "story", "command", "output", "hook"]
    text: str


def play() -> Iterator[Line]:
    with tempfile.TemporaryDirectory(prefix="warmstart-demo-", ignore_cleanup_errors=True) as folder:
        stage = _Stage(Path(folder).resolve())
        old = yield from _first_day(stage)
        yield from _second_day(stage, old)
    yield Line("scene", _words("closing"))
    yield Line("story", _words("try_it"))


def _first_day(stage: _Stage) -> Generator[Line, None, dict[str, str]]:
    stage.run("git", "init", "--quiet")
    stage.run("warmstart", "init", "--host", "claude", "--language", language())
    design = ("adr", _words("old_title"), "--status", "current", "--body", _words("old_body"))
    old: dict[str, str] = json.loads(stage.run("warmstart", "doc", "new", *design, "--json"))
    stage.commit()

    yield Line("scene", _words("monday"))
    yield Line("story", _words("setting", id=old["id"], title=old["title"]))
    stage.begin("monday")
    task = _words("task")
    yield from stage.show("task", "start", task, "--background", _words("background"))
    yield Line("story", _words("reversal"))
    reversal = ("--supersedes", old["id"], "--watch", "save_address", "--body", _words("new_body"))
    yield from stage.show("doc", "new", "adr", _words("new_title"), *reversal)
    yield from stage.show("task", "note", task, "--state", _words("state"), "--next", _words("next"))
    stage.commit()
    stage.hook("SessionEnd", reason="other")
    return old


def _second_day(stage: _Stage, old: dict[str, str]) -> Iterator[Line]:
    yield Line("scene", _words("tuesday"))
    yield Line("hook", stage.begin("tuesday")["additionalContext"])

    yield Line("scene", _words("searches"))
    search = ("git", "grep", "-h", _words("search_word"), "--", "docs")
    found = stage.run(*search)
    yield Line("command", shlex.join(search))
    yield Line("story", _words("unguarded"))
    yield Line("output", found)
    response = {"stdout": found, "stderr": ""}
    reply = stage.tool("Bash", {"command": shlex.join(search)}, response)
    yield Line("story", _words("guarded"))
    yield Line("hook", reply.get("updatedToolOutput", response)["stdout"])

    yield Line("scene", _words("reads"))
    reply = stage.hook(
        "PreToolUse", tool_name="Read", tool_input={"file_path": str(stage.root / old["path"])}
    )
    yield Line("hook", reply.get("permissionDecisionReason", ""))

    yield Line("scene", _words("revives", path=_CODE_PATH))
    yield Line("output", _CODE)
    target = stage.root / _CODE_PATH
    target.parent.mkdir(parents=True)
    target.write_text(_CODE, encoding="utf-8")
    reply = stage.tool("Write", {"file_path": str(target), "content": _CODE}, {"type": "create"})
    yield Line("hook", reply.get("additionalContext", ""))


def _words(key: str, **values: object) -> str:
    return say(f"setup.demo_{key}", **values)


class _Stage:
    """The scratch repository, cut off from the person's git settings and from any agent around it."""

    def __init__(self, root: Path) -> None:
        self.root = root
        outside = ("GIT_", "CLAUDE", "CODEX", "COPILOT", "GEMINI", "WARMSTART")
        self._env = {name: value for name, value in os.environ.items() if not name.startswith(outside)}
        scripts = [sysconfig.get_path("scripts"), os.path.dirname(os.path.abspath(sys.argv[0]))]
        self._env["PATH"] = os.pathsep.join([*scripts, *os.get_exec_path()])
        self._env |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        self._env["GIT_CONFIG_COUNT"] = str(len(_GIT))
        for number, (key, value) in enumerate(_GIT.items()):
            self._env |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}

    def run(self, program: str, *words: str) -> str:
        argv = [sys.executable, "-m", program, *words] if program == "warmstart" else [program, *words]
        done = subprocess.run(
            argv, cwd=self.root, env=self._env, input="", capture_output=True, encoding="utf-8"
        )
        if done.returncode:
            raise UserError(
                _words("failed", command=shlex.join([program, *words]), cause=done.stderr.strip())
            )
        return done.stdout

    def show(self, *words: str) -> Iterator[Line]:
        quoted = (f'"{word}"' if " " in word else word for word in words)
        yield Line("command", " ".join(["warmstart", *quoted]))
        yield Line("output", self.run("warmstart", *words))

    def commit(self) -> None:
        self.run("git", "add", "--all")
        self.run("git", "commit", "--quiet", "--message", "Save")

    def begin(self, session: str) -> dict[str, Any]:
        self._env["CLAUDE_CODE_SESSION_ID"] = session
        return self.hook("SessionStart", source="startup")

    def tool(self, name: str, given: dict[str, str], response: dict[str, str]) -> dict[str, Any]:
        return self.hook("PostToolUse", tool_name=name, tool_input=given, tool_response=response)

    def hook(self, event: str, **fields: object) -> dict[str, Any]:
        """Run the command that `init` installed, with the payload that Claude Code would send."""
        command = probing.command_for(WIRING, event, vendored=False, at_start=event == "SessionStart")
        session = self._env["CLAUDE_CODE_SESSION_ID"]
        payload = {"session_id": session, "cwd": str(self.root), "hook_event_name": event, **fields}
        answer = probing.fire(command, payload, str(self.root), self._env)
        reply = json.loads(answer.stdout or "{}")
        if answer.stderr or (event == "SessionStart" and "hookSpecificOutput" not in reply):
            raise UserError(_words("failed", command=event, cause=answer.stderr or answer.stdout))
        return dict(reply.get("hookSpecificOutput", {}))
