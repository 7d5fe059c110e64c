"""Every host that can be wired."""

from __future__ import annotations

from warmstart.setup.wiring import claude

WIRINGS = {wiring.name: wiring for wiring in (claude.WIRING,)}
