"""The four kinds of thing that we put into a repository. Each goes in once and comes out without a trace.

A file's text is None where there is no file. All methods may raise Unreadable.
"""

from __future__ import annotations

import re
import tomllib
from dataclasses import dataclass
from typing import Any, Protocol

from warmstart.base.errors import Unreadable
from warmstart.base.messages import say
from warmstart.base.text import BOM, newline_of, with_newlines
from warmstart.setup.edits import seal
from warmstart.setup.edits.jsontext import Document, Keys


class Piece(Protocol):
    @property
    def file(self) -> str: ...

    def is_in(self, text: str | None) -> bool: ...

    def add(self, text: str | None) -> str: ...

    def remove(self, text: str) -> str | None: ...


@dataclass(frozen=True)
class Entry:
    """A hook, appended to the JSON list at `keys`. It is known by `command`, so its timeout may be edited."""

    file: str
    keys: tuple[str, ...]
    value: Any
    command: str
    relaxed: bool = False  # the host reads comments and trailing commas

    def is_in(self, text: str | None) -> bool:
        return self._place(_document(text, self.relaxed)) is not None

    def add(self, text: str | None) -> str:
        document = _document(text, self.relaxed)
        if self._place(document):
            return document.text
        return document.with_added(self.keys, self.value, append=True)

    def remove(self, text: str) -> str | None:
        if "warmstart" not in text:
            return text
        document = _document(text)
        place = self._place(document)
        if place is None:
            return text
        rest = _unless_empty(document.without(place))
        return rest and self.remove(rest)  # a merge may have left two

    def matcher_in(self, text: str | None) -> object:
        """The matcher of the group that holds our hook; "" if there is none."""
        document = _document(text, self.relaxed)
        place = self._place(document)
        return (place and document.get((*place[: len(self.keys) + 1], "matcher"))) or ""

    def _place(self, document: Document) -> Keys | None:
        """Our whole group, or only our hook where someone has put theirs beside it."""
        groups = document.get(self.keys)
        for index, group in enumerate(groups if isinstance(groups, list) else ()):
            if self._runs_command(group):
                return (*self.keys, index)
            hooks = group.get("hooks") if isinstance(group, dict) else None
            for inner, hook in enumerate(hooks if isinstance(hooks, list) else ()):
                if self._runs_command(hook):
                    return (*self.keys, index, "hooks", inner) if hooks != [hook] else (*self.keys, index)
        return None

    def _runs_command(self, hook: object) -> bool:
        return isinstance(hook, dict) and self.command in hook.values()


@dataclass(frozen=True)
class Member:
    """A value at `keys` in a JSON file. A value that someone else gave that key stays."""

    file: str
    keys: tuple[str, ...]
    value: Any
    relaxed: bool = False
    required: bool = False  # other people's entries need it too, as `"version": 1`: it goes only when alone

    def is_in(self, text: str | None) -> bool:
        return _document(text, self.relaxed).find(self.keys) is not None

    def add(self, text: str | None) -> str:
        document = _document(text, self.relaxed)
        if document.find(self.keys):
            return document.text
        return document.with_added(self.keys, self.value, append=False)

    def remove(self, text: str) -> str | None:
        if self.keys[-1] not in text:
            return text
        document = _document(text)
        if document.get(self.keys) != self.value:
            return text
        rest = _unless_empty(document.without(self.keys))
        return text if rest and self.required else rest


@dataclass(frozen=True)
class OwnFile:
    """A whole file. Once someone edits it, it is theirs."""

    file: str
    text: str

    def is_in(self, text: str | None) -> bool:
        return text is not None and text.split() == self._written.split()

    def add(self, text: str | None) -> str:
        return self._written if text is None or (seal.is_intact(text) and not self.is_in(text)) else text

    def remove(self, text: str) -> str | None:
        return None if self.is_in(text) or seal.is_intact(text) else text

    @property
    def _written(self) -> str:
        """JSON has no comments to hold a seal, so such a file is ours only while it is word for word."""
        return self.text if self.file.endswith(".json") else seal.sealed(self.file, self.text)


@dataclass(frozen=True)
class Block:
    """Lines between two marker comments, in Markdown, TOML or a .gitignore. They are added at the end."""

    file: str
    text: str = ""

    def is_in(self, text: str | None) -> bool:
        spans = _block_spans(text or "")
        return any((text or "")[start:end].split() == self._written.split() for start, end in spans)

    def add(self, text: str | None) -> str:
        text = text or ""
        newline, spans = newline_of(text), _block_spans(text)
        block = with_newlines(self._written, newline)
        if len(spans) == 1 and self.is_in(text):
            return text
        if spans:
            start, end = spans[0]
            result = text[:start] + block + _without_blocks(text[end:])
        elif text.removeprefix(BOM):
            result = text + ("" if text.endswith(("\n", "\r")) else newline) + newline + block
        else:
            result = text + block
        if self.file.endswith(".toml"):
            _check_toml(result)
        return result

    def remove(self, text: str) -> str | None:
        rest = _without_blocks(text)
        return rest if rest or not text else None

    @property
    def _written(self) -> str:
        begin, end = (seal.comment(self.file, f"warmstart:{word}") for word in ("begin", "end"))
        return f"{begin}\n{self.text.strip()}\n{end}\n"


_MARKER = re.compile(
    r"(?:^|(?<=[\r\ufeff]))(?:<!--|#) ?warmstart:(begin|end)(?: ?-->)?[ \t]*(?:\r\n?|\n|\Z)", re.M
)


def _block_spans(text: str) -> list[tuple[int, int]]:
    markers = list(_MARKER.finditer(text))
    for position, marker in enumerate(markers):
        last_is_open = position == len(markers) - 1 and position % 2 == 0
        if marker[1] != ("begin", "end")[position % 2] or last_is_open:
            raise Unreadable(say("setup.lone_marker"), line=text.count("\n", 0, marker.start()) + 1)
    return [(begin.start(), end.end()) for begin, end in zip(markers[::2], markers[1::2], strict=True)]


def _without_blocks(text: str) -> str:
    newline = newline_of(text)
    for start, end in reversed(_block_spans(text)):
        before, after = text[:start], text[end:]
        blank_above = before.endswith(("\n" + newline, newline * 2))
        if blank_above and after[:1] in "\r\n":  # we put that line there, unless it now parts two others
            before = before.removesuffix(newline)
        text = before + after
    return text


def _check_toml(text: str) -> None:
    try:
        tomllib.loads(text.removeprefix(BOM))
    except tomllib.TOMLDecodeError as error:
        raise Unreadable(say("setup.toml_clash", cause=error)) from None


def _document(text: str | None, relaxed: bool = True) -> Document:
    return Document(text if text and text.removeprefix(BOM).strip() else "{}\n", relaxed)


def _unless_empty(text: str) -> str | None:
    return None if "".join(text.removeprefix(BOM).split()) == "{}" else text
