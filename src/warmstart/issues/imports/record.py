"""What the readers of exports share. Each gives `Issue`s that still have the other tool's ids."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from warmstart.base.errors import Unreadable
from warmstart.base.messages import language, say
from warmstart.base.text import with_newlines
from warmstart.issues.blocks import compose, find_blocks, section


class Record:
    """A JSON object whose values may be absent or null. A value of the wrong kind is refused by name."""

    def __init__(self, values: Any, path: str, line: int | None = None) -> None:
        self._path, self._line = path, line
        if not isinstance(values, dict):
            raise self._wrong("{}")
        self.values: dict[str, Any] = values

    def text(self, key: str) -> str:
        value = self.values.get(key)
        if isinstance(value, dict | list):
            raise self._wrong(key)
        value = int(value) if isinstance(value, float) and value.is_integer() else value
        return "" if value is None else with_newlines(str(value), "\n").strip("\n").rstrip()

    def inner(self, key: str) -> Record:
        return Record(self.values.get(key) or {}, self._path, self._line)

    def each(self, key: str, plain: str = "name") -> list[Record]:
        """A list of objects, bare or under `nodes`. A plain value in it is read as the field `plain`."""
        values = self.values.get(key) or []
        values = values.get("nodes") or [] if isinstance(values, dict) else values
        if not isinstance(values, list):
            raise self._wrong(key)
        return [Record(at if isinstance(at, dict) else {plain: at}, self._path, self._line) for at in values]

    def require(self, *keys: str) -> None:
        for key in keys:
            if not self.text(key):
                raise self._wrong(key)

    def _wrong(self, key: str) -> Unreadable:
        return Unreadable(say("issues.import_field", field=key), path=self._path, line=self._line)


def description(text: str, blocks: Mapping[str, str], notes: str = "") -> str:
    """Free text is the Background, unless it has blocks of its own. The other tool's fields follow it."""
    opening = text if find_blocks(text) else compose({"background": text}, language())
    closing = notes and section(say("issues.notes_heading"), notes)
    return "\n\n".join(filter(None, [opening, compose(blocks, language()), closing]))
