"""What the wiring of several hosts is made from."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Literal

from warmstart.setup.edits.pieces import Entry
from warmstart.setup.wiring.model import Probe

Sample = tuple[str, Literal["brief", "deny", "anything"], Mapping[str, Any]]


def probes(common: Mapping[str, Any], *samples: Sample) -> list[Probe]:
    """A probe per event, from the fields that all have and the ones of its own."""
    return [
        Probe(event, {**common, "hook_event_name": event, **own}, expect) for event, expect, own in samples
    ]


def nested_hook(
    file: str,
    event: str,
    command: str,
    timeout: int,
    matcher: str = "",
    *,
    relaxed: bool = False,
    **more: str,
) -> Entry:
    """A hook in the layout that Claude Code, Codex and Gemini CLI share. `more` is a host's own keys."""
    hook = {"type": "command", "command": command, **more, "timeout": timeout}
    group = {"matcher": matcher, "hooks": [hook]} if matcher else {"hooks": [hook]}
    return Entry(file, ("hooks", event), group, command, relaxed=relaxed)
