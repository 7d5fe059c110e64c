"""Sends each event to the one module that handles it, loading no other."""

from __future__ import annotations

import os
import time

from warmstart import load_module
from warmstart.base import log
from warmstart.base.repo import Repo
from warmstart.base.text import checksum
from warmstart.guard.event import Event, Reply
from warmstart.guard.turn import Turn, absolute

_HANDLERS = {
    "session_start": "context",
    "subagent_start": "context",
    "prompt": "prompt",
    "before_tool": "before_tool",
    "after_tool": "after_tool",
    "before_compact": "context",
    "stop": "stop",
    "session_end": "stop",
}


def decide(event: Event, started: float) -> Reply:
    repo = _repo_for(event)
    if repo is None:
        return Reply()
    turn = Turn(event, repo)
    if event.rebrief:
        _handle(turn, "context", "after_compaction")
    _handle(turn, _HANDLERS[event.kind], event.kind)
    _hold_or_deliver(turn)
    if turn.remembers:
        elapsed = round((time.perf_counter() - started) * 1000, 1)
        log.record(repo, "hooks", host=event.host, event=event.kind, ms=elapsed, did=sorted(turn.did))
    return turn.reply


def _handle(turn: Turn, module: str, function: str) -> None:
    getattr(load_module(f"guard.{module}"), function)(turn)


def _repo_for(event: Event) -> Repo | None:
    """From the payload, never from where our process happens to start. An edited file knows best."""
    named = [*event.reads, *(change.path for change in event.changes)]
    folders = [os.path.dirname(absolute(name, event.cwd)) for name in named[:1] if "\0" not in name]
    for folder in filter(None, (*folders, event.cwd, event.project)):
        if repo := Repo.find(folder):
            return repo
    return None


def _hold_or_deliver(turn: Turn) -> None:
    """Some hosts drop context at some events. It then waits for the next event that is heard."""
    key = f"unheard-{checksum(turn.event.agent)}"
    if not turn.event.hears:
        if turn.event.kind not in ("stop", "before_compact"):
            for text in turn.reply.context:
                turn.session.add(key, text)
        turn.reply.context = []
    elif turn.event.kind in ("prompt", "after_tool") and (waiting := turn.session.items(key)):
        turn.session.drop(key)
        turn.reply.context[:0] = waiting
