"""Every host that can be wired."""

from __future__ import annotations

from warmstart.setup.wiring import claude, codex, copilot, cursor, gemini, opencode

WIRINGS = {host.WIRING.name: host.WIRING for host in (claude, codex, gemini, copilot, cursor, opencode)}
