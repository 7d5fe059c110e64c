"""What keeps hooks from running although their commands are installed."""

from __future__ import annotations

import os
import tomllib
from collections.abc import Iterable, Iterator
from typing import Any

from warmstart.base import files
from warmstart.base.errors import Unreadable
from warmstart.base.messages import say
from warmstart.base.text import BOM, one_line
from warmstart.setup.edits.jsontext import Document
from warmstart.setup.edits.pieces import Entry, Piece
from warmstart.setup.edits.plan import Plan
from warmstart.setup.wiring.model import Wiring


def switched_off(plan: Plan, wiring: Wiring) -> list[str]:
    """A line for each of the host's settings that keeps every hook from running."""
    lines = []
    if switch := wiring.switch:
        variable, default = switch.home
        users = os.path.join(os.environ.get(variable) or os.path.expanduser(default), switch.user_file)
        values = ((path, _setting(plan, path, switch.keys)) for path in (*switch.files, users))
        path, value = next((each for each in values if each[1] is not None), ("", None))
        if value is switch.off:
            lines.append(say("setup.doctor_hooks_off", path=path, key=".".join(switch.keys)))
    if wiring.strict_file:
        path, *allowed = wiring.strict_file
        others = [key for key in _setting(plan, path, ()) or () if key not in allowed]
        lines += [say("setup.doctor_hooks_off", path=path, key=one_line(key, 80)) for key in others[:1]]
    return lines


def narrowed(plan: Plan, pieces: Iterable[Piece]) -> Iterator[str]:
    """A line for each hook whose matcher is not ours, so that some tools may pass it by."""
    for entry in (piece for piece in pieces if isinstance(piece, Entry)):
        ours, theirs = entry.value.get("matcher", ""), entry.matcher_in(plan.read(entry.file))
        if theirs not in (ours, "", "*"):
            yield say("setup.doctor_matcher", path=entry.file, event=entry.keys[-1], matcher=ours)


def _setting(plan: Plan, path: str, keys: tuple[str, ...]) -> Any:
    """None also where the file cannot be read, which its host reports."""
    try:
        text = files.read_text(path) if os.path.isabs(path) else plan.read(path) or ""
        value: Any = (
            tomllib.loads(text.removeprefix(BOM)) if path.endswith(".toml") else Document(text).get(())
        )
    except (FileNotFoundError, Unreadable, tomllib.TOMLDecodeError):
        return None
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
