"""What more than one adapter needs."""

from __future__ import annotations

import json
import os

from warmstart.base.errors import UserError
from warmstart.base.messages import say
from warmstart.base.repo import Repo, find_root
from warmstart.base.sessions import Session
from warmstart.base.text import cut_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from warmstart.guard.event import Event, Reply


def printed(answer: Mapping[str, Any]) -> str:
    """The JSON of an answer's filled fields. Nothing is printed when there is nothing to say."""
    filled = {key: value for key, value in answer.items() if value not in ("", None)}
    # PowerShell passes a hook's output on in the console's code page, which only ASCII survives.
    return json.dumps(filled, ensure_ascii=os.name == "nt") if filled else ""


def within(text: str, limit: int) -> str:
    """Text that fits a host's cap in bytes. The host would cut it blindly; we cut the end and count it."""
    if len(text.encode(errors="replace")) <= limit:
        return text
    room = limit - len(say("hosts.cut", count=len(text)).encode()) - 1
    kept = cut_bytes(text, room)
    kept = kept.rpartition("\n")[0] or kept
    left_out = max(text.count("\n") - kept.count("\n"), 1)
    return f"{kept}\n{say('hosts.cut', count=left_out)}"


def replacement(reply: Reply) -> str:
    """A tool's whole result, for hosts that take one text in its place and drop any context beside it."""
    return "\n".join([*(reply.outputs or ()), *reply.context])


def texts_of(content: object) -> list[str]:
    """The texts in a tool's result: a string, MCP's `{"content": [{"text": …}]}`, or that list alone."""
    if isinstance(content, str):
        return [content] if content else []
    blocks = content.get("content") if isinstance(content, dict) else content
    if not isinstance(blocks, list):
        return []
    return [block["text"] for block in blocks if isinstance(block, dict) and block.get("text")]


def as_grep(output: str, heading: str, numbered: str) -> str:
    """Search results that are grouped under file headings, as the `path:line:text` that the guard reads.

    `heading` captures a path, and `numbered` a line's number and its text.
    """
    import re

    is_heading, is_numbered = re.compile(heading).fullmatch, re.compile(numbered).fullmatch
    lines, path = [], ""
    for line in output.split("\n"):
        if path and (found := is_numbered(line)):
            lines.append(f"{path}:{found[1]}:{found[2]}")
        elif found := is_heading(line):
            path = found[1]
        else:
            lines.append(line)
    return "\n".join(lines)


def transcript_line(path: str | None, start: bytes) -> bytes:
    """The first line of a host's transcript that has `start` near its beginning; empty if there is none."""
    from itertools import islice

    if not path or not os.path.isfile(path):
        return b""
    with open(path, "rb") as transcript:
        return next((line for line in islice(transcript, 100) if start in line[:200]), b"")


def session_of(event: Event) -> Session | None:
    try:
        repo = Repo.find(event.cwd)
    except UserError:
        return None  # the guard reports a broken config
    return Session(repo, event.session) if repo and event.session else None


def is_repeat(event: Event, stamp: str) -> bool:
    """Whether this is the event just answered, sent again for a second file of Claude Code's settings.

    A call about a tool is never one: a guard must not be skipped, and says each thing once by itself.
    """
    if event.kind in ("before_tool", "after_tool") or not (session := session_of(event)):
        return False
    from warmstart.base.lock import Lock

    # A key per kind, since Copilot runs the hooks of the start and of the first prompt side by side.
    key, mark = f"borrowed-{event.kind}", [event.source, event.agent, stamp]
    try:
        session.touch()
        with Lock(session.repo.state(f"sessions/{session.id}/borrowed-lock")):  # the two may run at once
            if session.get(key) == mark:
                return True
            session.put(key, mark)
    except (OSError, UserError):
        pass  # where nothing can be written, twice is better than never
    return False


def is_wired(cwd: str, path: str, host: str) -> bool:
    """Whether a host's own hook file calls us, so that we need not answer it through Claude Code's too."""
    try:
        with open(os.path.join(find_root(cwd) or cwd, path), "rb") as file:
            return f" hook {host}".encode() in file.read()
    except OSError:
        return False
