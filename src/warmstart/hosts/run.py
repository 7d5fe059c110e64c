"""`warmstart hook HOST`: a payload in, a reply out, and never a failure that could block the agent."""

from __future__ import annotations

import json
import os
import sys
import time

from warmstart import load_module
from warmstart.guard.event import Event, Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any, Protocol

    class Adapter(Protocol):
        def read(self, payload: Mapping[str, Any]) -> Event | None: ...
        def write(self, event: Event, reply: Reply) -> str: ...


HOSTS = ("claude", "codex", "gemini", "copilot", "cursor", "opencode")
MAX_PAYLOAD_BYTES = 64 * 1024 * 1024


def adapter(host: str) -> Adapter:
    if host not in HOSTS:
        raise ValueError(f"unknown host {host!r}")
    module: Adapter = load_module(f"hosts.{host}")
    return module


def run_hook(arguments: list[str]) -> None:
    """Streams are used as bytes, so the console's encoding cannot matter."""
    started = time.perf_counter()
    event = None
    try:
        data = sys.stdin.buffer.read(MAX_PAYLOAD_BYTES)
        event = adapter("".join(arguments[:1])).read(json.loads(data))
        if event is not None:
            _print(adapter(event.host).write(event, _decide(event, started)))
    except BaseException as error:
        _skipped(event, error)


def _decide(event: Event, started: float) -> Reply:
    if os.environ.get("WARMSTART", "").lower() == "off":
        reply = Reply()
        if event.kind == "session_start":
            from warmstart.base.messages import say

            reply.notices.append(say("guard.switched_off"))
        return reply
    from warmstart.guard.dispatch import decide

    reply = decide(event, started)
    if "WARMSTART_LAUNCHER" in os.environ:
        from warmstart.hosts.no_install import introduce

        introduce(event, reply)
    return reply


def _skipped(event: Event | None, error: BaseException) -> None:
    """Say in one line what was not checked, in whichever way is still open."""
    try:
        from warmstart.guard.skipped import skipped_reply

        reply, line = skipped_reply(event, error)
        os.write(2, line.encode(errors="replace") + b"\n")
        if event is not None:
            _print(adapter(event.host).write(event, reply))
    except BaseException:
        return


def _print(text: str) -> None:
    if text:
        sys.stdout.buffer.write(text.encode(errors="replace"))
        sys.stdout.buffer.flush()
