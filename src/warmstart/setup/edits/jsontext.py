"""Edits JSON by position, so that layout, order, comments and every other byte stay as they were."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from warmstart.base.errors import Unreadable
from warmstart.base.messages import say
from warmstart.base.text import BOM, newline_of

MAX_CHARACTERS = 1024 * 1024
MAX_DEPTH = 100
_TOKEN = re.compile(
    r'(?P<space>[ \t\r\n]+)|(?P<comment>//[^\r\n]*|/\*.*?\*/)|"(?:[^"\\\n]|\\.)*+"|[][{}:,]|[\w.+-]+|.', re.S
)
_CLOSERS = {"{": "}", "[": "]"}

Keys = Sequence[str | int]


@dataclass
class Node:
    """A value at `start:end`. In an object, `lead` is where its key starts."""

    start: int
    end: int
    opener: str = ""
    value: Any = None
    lead: int = 0
    key: str | int = 0
    comma: int | None = None  # the one that follows it
    children: list[Node] = field(default_factory=list)

    def child(self, key: str | int) -> Node | None:
        """Of two with one key the later counts, as it does for the hosts."""
        return next((child for child in reversed(self.children) if child.key == key), None)


class Document:
    """`relaxed` lets comments and trailing commas pass. Raises Unreadable."""

    def __init__(self, text: str, relaxed: bool = True) -> None:
        if len(text) > MAX_CHARACTERS:
            raise Unreadable(say("base.too_large", limit=MAX_CHARACTERS >> 20))
        self.text = text
        self._relaxed = relaxed
        self._comments: list[tuple[int, int]] = []
        self._tokens = self._scan()
        self._next()
        if self._token != "{":
            raise self._wrong("json_syntax")
        self.root = self._value(0)
        if self._token:
            raise self._wrong("json_syntax")

    def find(self, keys: Keys) -> Node | None:
        node: Node | None = self.root
        for key in keys:
            node = node.child(key) if node else None
        return node

    def get(self, keys: Keys) -> Any:
        node = self.find(keys)
        return node.value if node else None

    def with_added(self, keys: Sequence[str], value: object, *, append: bool) -> str:
        """The text with `value` at the absent `keys`, or appended to the list there."""
        node = self.root
        for depth, key in enumerate(keys):
            self._require(node, "{", keys[:depth])
            child = node.child(key)
            if child is None:
                value = [value] if append else value
                for inner in reversed(keys[depth + 1 :]):
                    value = {inner: value}
                return self._insert(node, f"{json.dumps(key)}: ", value)
            node = child
        self._require(node, "[", keys)
        return self._insert(node, "", value)

    def without(self, keys: Keys) -> str:
        """The text less the value at `keys`, and less each container that held nothing else."""
        parent, node = self.find(keys[:-1]), self.find(keys)
        assert parent and node
        if len(parent.children) == 1 and parent is not self.root and not self._comments_in(parent):
            return self.without(keys[:-1])
        text = self.text
        start = len(text[: node.lead].rstrip())
        if any(end == start for _, end in self._comments) and text[node.end] not in ",\r\n":
            start = node.lead  # or the comment would swallow what follows
        cuts = [(start, node.end)]
        comma = node.comma
        if comma is None and len(parent.children) > 1:
            comma = parent.children[-2].comma
        if comma is not None:
            cuts.append((comma, comma + 1))
        for start, end in sorted(cuts, reverse=True):
            text = text[:start] + text[end:]
        return text

    def _insert(self, container: Node, label: str, value: object) -> str:
        text, newline = self.text, newline_of(self.text)
        last = container.children[-1] if container.children else None
        closer = container.end - 1
        at = len(text[:closer].rstrip())
        outer = self._indent_at(container.start)
        step = self._indent_at(self.root.children[0].lead) if self.root.children else ""
        step = step or "  "
        if last and "\n" not in text[container.start : container.end]:
            entry = " " + label + json.dumps(value, ensure_ascii=False)
        else:
            indent = self._indent_at(last.lead) if last else outer + step
            lines = (label + json.dumps(value, ensure_ascii=False, indent=step)).split("\n")
            entry = "".join(newline + indent + line for line in lines)
        if last is None:
            return text[:at] + entry + newline + outer + text[closer:]
        if last.comma is not None:
            return text[:at] + entry + "," + text[at:]
        return text[: last.end] + "," + text[last.end : at] + entry + text[at:]

    def _indent_at(self, offset: int) -> str:
        line = self.text[self.text.rfind("\n", 0, offset) + 1 : offset]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def _comments_in(self, node: Node) -> bool:
        return any(node.start < start < node.end for start, _ in self._comments)

    def _require(self, node: Node, opener: str, keys: Keys) -> None:
        if node.opener != opener:
            shape = f"{opener}…{_CLOSERS[opener]}"
            raise self._wrong("json_shape", node.start, key=".".join(map(str, keys)), shape=shape)

    def _scan(self) -> Iterator[tuple[int, str]]:
        for found in _TOKEN.finditer(self.text, int(self.text.startswith(BOM))):
            if found.lastgroup == "comment":
                if not self._relaxed:
                    raise self._wrong("json_comment", found.start())
                self._comments.append(found.span())
            elif found.lastgroup is None:
                yield found.start(), found.group()

    def _next(self) -> None:
        self._at, self._token = next(self._tokens, (len(self.text), ""))

    def _value(self, depth: int) -> Node:
        node = Node(self._at, self._at + len(self._token))
        if self._token not in _CLOSERS or depth > MAX_DEPTH:
            try:
                node.value = json.loads(self._token)
            except ValueError:
                raise self._wrong("json_syntax") from None
            self._next()
            return node
        node.opener = self._token
        self._next()
        while self._token != _CLOSERS[node.opener]:
            if node.children and node.children[-1].comma is None:
                raise self._wrong("json_syntax")
            node.children.append(self._item(node, depth + 1))
        if node.children and node.children[-1].comma is not None and not self._relaxed:
            raise self._wrong("json_comma", node.children[-1].comma)
        values = {child.key: child.value for child in node.children}
        node.value = values if node.opener == "{" else list(values.values())
        node.end = self._at + 1
        self._next()
        return node

    def _item(self, parent: Node, depth: int) -> Node:
        lead = self._at
        key: str | int = len(parent.children)
        if parent.opener == "{":
            key = self._value(depth).value
            if not isinstance(key, str) or self._token != ":":
                raise self._wrong("json_syntax", lead)
            self._next()
        item = self._value(depth)
        item.lead, item.key = lead, key
        if self._token == ",":
            item.comma = self._at
            self._next()
        return item

    def _wrong(self, message: str, at: int | None = None, **values: object) -> Unreadable:
        line = self.text.count("\n", 0, self._at if at is None else at) + 1
        return Unreadable(say(f"setup.{message}", **values), line=line)
