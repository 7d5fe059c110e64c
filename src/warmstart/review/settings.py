"""`[review]` in the user-level config. A repository has no say in what is run, or where its text goes."""

from __future__ import annotations

import os
import shlex
from dataclasses import dataclass, field

from warmstart.base.config import user_config, user_config_path
from warmstart.base.errors import Unreadable
from warmstart.base.messages import say
from warmstart.base.text import fold
from warmstart.review.clients import CLIENTS

OWN_COMMAND = "command"
REVIEWERS = (*CLIENTS, OWN_COMMAND)
LEAST_BYTES = 10_000


@dataclass
class Settings:
    reviewer: str = ""
    command: list[str] = field(default_factory=list)
    model: str = ""
    timeout: float = 300
    max_bytes: int = 300_000


def load() -> Settings:
    table = user_config().get("review", {})
    if not isinstance(table, dict):
        raise _wrong("review")
    settings = Settings()
    for key, value in table.items():
        match fold(key), value:
            case "reviewer", str() if fold(value).strip() in REVIEWERS:
                settings.reviewer = fold(value).strip()
            case "command", str():
                settings.command = _words(value)
            case "command", list() if all(isinstance(word, str) for word in value):
                settings.command = value
            case "model", str():
                settings.model = value.strip()
            case "timeout", int() | float() if value is not True and value > 0:
                settings.timeout = value
            case "max_bytes", int() if value >= LEAST_BYTES:
                settings.max_bytes = value
            case _:
                raise _wrong(f"review.{key}")
    return settings


def _words(command: str) -> list[str]:
    try:
        return shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    except ValueError:
        raise _wrong("review.command") from None


def _wrong(key: str) -> Unreadable:
    reason = say("review.bad_setting", key=key, reviewers=", ".join(REVIEWERS), least=LEAST_BYTES)
    return Unreadable(reason, path=user_config_path())
