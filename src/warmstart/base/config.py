"""`.warmstart/config.toml`: the one spec that hooks, `check` and skills all read."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

PATH = ".warmstart/config.toml"
VERSION = 1
LEVELS = ("off", "warn", "error")

DEFAULTS: dict[str, Any] = {
    "version": VERSION,
    "language": "en",
    "hosts": [],
    "goals": [],
    "default_branch": "",
    "paths": {
        "index": "SESSION_STATE.md",
        "handoffs": "handoffs",
        "archive": "docs/99-archive",
        "issues": ".warmstart/issues",
    },
    "types": {
        "adr": {"folder": "docs/decisions", "prefix": "ADR"},
        "spec": {"folder": "docs/specs", "prefix": "SPEC"},
        "fact": {"folder": "docs/facts", "prefix": "FACT"},
        "nongoal": {"folder": "docs/non-goals", "prefix": "NG"},
        "question": {"folder": "docs/questions", "prefix": "Q"},
        "research": {"folder": "docs/research", "prefix": "RES"},
    },
    "adopted": [],
    "rules": {},
    "budgets": {
        "brief_characters": 2000,
        "brief_with_handoff_bytes": 9000,
        "state_characters": 80,
        "index_lines": 60,
        "handoff_lines": 200,
        "router_lines": 150,
        "stale_days": 14,
    },
    "tracker": {"spec": "local", "project": "", "cycle": "", "label": "", "prefix": "", "issue_type": ""},
}
ADOPTED_DEFAULTS: dict[str, Any] = {"folder": "", "type": "adr", "append_only": True}


class Config:
    """Checked settings, with every default filled in (see `config_reader`)."""

    def __init__(self, values: dict[str, Any]) -> None:
        self.language: str = values["language"]
        self.hosts: list[str] = values["hosts"]
        self.goals: list[str] = values["goals"]
        self.default_branch: str = values["default_branch"]
        self.index: str = values["paths"]["index"]
        self.handoffs: str = values["paths"]["handoffs"]
        self.archive: str = values["paths"]["archive"]
        self.issues: str = values["paths"]["issues"]
        self.types: dict[str, dict[str, str]] = values["types"]
        self.adopted: list[dict[str, Any]] = values["adopted"]
        self.rules: dict[str, str] = values["rules"]
        self.budgets: dict[str, int] = values["budgets"]
        self.tracker: dict[str, str] = values["tracker"]
        self.unknown_keys: list[str] = values.get("unknown_keys", [])


def user_config_path() -> str:
    home = os.environ.get("XDG_CONFIG_HOME") or os.environ.get("APPDATA") or os.path.expanduser("~/.config")
    return os.path.join(home, "warmstart", "config.toml")


def user_config() -> dict[str, Any]:
    """The person's own settings. Only they may name a command to run or a host to send a token to."""
    from warmstart.base import config_reader, files

    path = user_config_path()
    try:
        return config_reader.parse_toml(files.read_text(path), path)
    except FileNotFoundError:
        return {}
