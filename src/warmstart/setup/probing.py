"""Fires a host's hooks as the host would.

What runs is always our own text for the command. The repository's settings are only compared with it.
"""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from warmstart.base.errors import UserError
from warmstart.base.messages import say
from warmstart.base.text import one_line
from warmstart.setup.edits.pieces import Entry
from warmstart.setup.wiring.commands import NOTICE
from warmstart.setup.wiring.model import Probe, Wiring

SECONDS_ALLOWED = 30


@dataclass(frozen=True)
class Answer:
    status: int
    stdout: str
    stderr: str
    milliseconds: int


def command_for(wiring: Wiring, event: str, vendored: bool, at_start: bool) -> str:
    commands = wiring.commands(vendored)
    entries = (piece for piece in wiring.hooks(commands) if isinstance(piece, Entry))
    usual = commands.for_posix(at_start)
    return next((entry.command for entry in entries if entry.keys[-1] == event), usual)


def fire(command: str, payload: Mapping[str, Any], root: str, environment: Mapping[str, str]) -> Answer:
    started = time.perf_counter()
    try:
        done = subprocess.run(
            [_shell(), "-c", command],
            input=json.dumps(payload, ensure_ascii=False).encode(errors="replace"),
            capture_output=True,
            cwd=root,
            env=environment,
            timeout=SECONDS_ALLOWED,
        )
    except subprocess.TimeoutExpired:
        return Answer(1, "", say("setup.probe_timeout", seconds=SECONDS_ALLOWED), SECONDS_ALLOWED * 1000)
    stdout, stderr = (stream.decode(errors="replace") for stream in (done.stdout, done.stderr))
    return Answer(done.returncode, stdout, stderr, round((time.perf_counter() - started) * 1000))


def probe(wiring: Wiring, sample: Probe, root: str, vendored: bool) -> Answer:
    """Fire one hook so that it leaves no session and no log behind."""
    inherited = {
        name: value for name, value in os.environ.items() if not name.startswith(("CLAUDE", "COPILOT"))
    }
    environment = {**inherited, **sample.environment, "WARMSTART_PROBE": "1", "WARMSTART": ""}
    command = command_for(wiring, sample.event, vendored, sample.expect == "brief")
    return fire(command, sample.payload, root, environment)


def fault(sample: Probe, answer: Answer) -> str:
    """Why the answer is not that of a working hook; empty if it is."""
    if answer.status or answer.stderr.strip():
        last_words = answer.stderr.strip().rpartition("\n")[2]
        return one_line(last_words, 300) or say("setup.probe_status", status=answer.status)
    if NOTICE in answer.stdout:
        return say("setup.probe_missing")
    if sample.expect == "brief" and "warmstart task" not in answer.stdout:
        return say("setup.probe_no_brief")
    return ""


def refused(answer: Answer) -> bool:
    return '"deny"' in answer.stdout or '"block"' in answer.stdout


def _shell() -> str:
    """On Windows, the one that comes with git."""
    git = shutil.which("git")
    beside_git = [os.path.join(os.path.dirname(git), up, "bin") for up in ("..", "../..")] if git else []
    shell = shutil.which("sh", path=os.pathsep.join([*os.get_exec_path(), *beside_git, os.defpath]))
    if shell is None:
        raise UserError(say("setup.no_shell"))
    return shell
