"""What the wiring of several hosts is made from."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Literal

from warmstart.setup.wiring.commands import Commands
from warmstart.setup.wiring.model import Probe

Sample = tuple[str, Literal["brief", "deny", "anything"], Mapping[str, Any]]


def per_shell(commands: Commands, at_start: bool) -> tuple[str, str]:
    """A hook's command for a POSIX shell and for PowerShell."""
    return (
        (commands.start, commands.powershell_start) if at_start else (commands.run, commands.powershell_run)
    )


def probes(common: Mapping[str, Any], *samples: Sample) -> list[Probe]:
    """A probe per event, from the fields that all have and the ones of its own."""
    return [
        Probe(event, {**common, "hook_event_name": event, **own}, expect) for event, expect, own in samples
    ]
