"""Jira's document format as Markdown, for reading. What Markdown lacks is shown as a quotation or a label."""

from __future__ import annotations

import re
from datetime import UTC, datetime
from itertools import groupby, pairwise

from warmstart.issues.trackers.live.service import Node

_MARKS = {"strong": "**", "em": "*", "strike": "~~"}
_LISTS = ("bulletList", "orderedList", "taskList", "decisionList")
_ALWAYS = (
    r"[`*]|\\(?![^\W_])|(?<![^\W_])_|_(?![^\W_])|~(?=~)|&(?=#?\w{1,32};)|<(?=[\w.+-]{1,64}[:@])|\](?=[(:])"
)


def to_markdown(document: Node | None) -> str:
    return _blocks(_children(document or {}))


def block(node: Node) -> str:
    """One node. A container's headings end up inside a quotation, so they never count as a block's."""
    kind, attributes, children = node.get("type"), node.get("attrs") or {}, _children(node)
    if kind in ("paragraph", "caption"):
        return _paragraph(children)
    if kind == "heading":
        title = " ".join(_inline(children).split())
        title = re.sub(r"(?<= )(?=#+$)", r"\\", title)  # or they would be read as closing marks
        return f"{'#' * attributes.get('level', 2)} {title}".rstrip()
    if kind == "codeBlock":
        code = "".join(child.get("text", "") for child in children)
        fence = _fence(code, 3)
        return f"{fence}{re.sub(r'[^A-Za-z0-9+#-]', '', attributes.get('language') or '')}\n{code}\n{fence}"
    if kind == "rule":
        return "---"
    if kind in _LISTS:
        return _list(node)
    if kind == "table":
        return _table(children)
    if kind in ("mediaSingle", "mediaGroup"):
        return " ".join(map(block, children)).replace("\n", " ")
    if not children:
        return _paragraph([node])
    inner = _paragraph(children) if children[0].get("type") == "text" else _blocks(children)
    title = _paragraph([{"type": "text", "text": attributes.get("title") or ""}])
    return "\n".join(f"> {line}".rstrip() for line in "\n\n".join(filter(None, (title, inner))).split("\n"))


def _children(node: Node) -> list[Node]:
    return node.get("content") or []


def _blocks(nodes: list[Node]) -> str:
    return "\n\n".join(filter(None, map(block, nodes)))


def _list(node: Node) -> str:
    items, first = [], (node.get("attrs") or {}).get("order", 1)
    for number, item in enumerate(_children(node), first):
        marker = f"{number}. " if node["type"] == "orderedList" else "- "
        if item["type"] in _LISTS:  # A task list holds a nested one directly.
            marker, text = "  ", _list(item)
        else:
            text = _item(item)
        items.append((marker + text.replace("\n", "\n" + " " * len(marker))).rstrip())
    return "\n".join(line if line.strip() else "" for line in "\n".join(items).split("\n"))


def _item(item: Node) -> str:
    children = _children(item)
    if item["type"] in ("taskItem", "decisionItem"):
        text = _paragraph(children)
    else:
        text = "".join(
            ("\n" if child["type"] in _LISTS else "\n\n") + block(child) for child in children
        ).strip()
    box = {"TODO": "[ ] ", "DONE": "[x] "}.get((item.get("attrs") or {}).get("state", ""), "")
    return box + text


def _table(rows: list[Node]) -> str:
    cells = [
        [" ".join(to_markdown(cell).split()).replace("|", "\\|") for cell in _children(row)] for row in rows
    ]
    width = max(map(len, cells), default=0)
    lines = [row + [""] * (width - len(row)) for row in [*cells[:1], ["---"] * width, *cells[1:]]]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _paragraph(nodes: list[Node]) -> str:
    """Its lines, none of which can pass for the start of anything else."""
    return "\n".join(map(_guard_start, filter(None, map(str.strip, _inline(nodes).split("\n")))))


def _guard_start(line: str) -> str:
    if re.match(r"#{1,6}(?!\S)|>|[-+](?!\S)", line) or not line.strip("-=|: "):
        return "\\" + line
    return re.sub(r"^([0-9]{1,9})(?=[.)](?!\S))", r"\1\\", line)


def _inline(nodes: list[Node]) -> str:
    runs = groupby(nodes, key=lambda node: node.get("marks") or [])
    parts = [_marked(list(run), {mark["type"]: mark for mark in marks}) for marks, run in runs]
    # An exclamation mark just before a link would make it an image.
    return "".join(
        f"{part[:-1]}\\!" if part.endswith("!") and following.startswith("[") else part
        for part, following in pairwise([*parts, ""])
    )


def _marked(nodes: list[Node], marks: dict[str, Node]) -> str:
    whole = "".join(map(_text, nodes))
    text = whole.strip()
    if not text:
        return whole
    if "code" in marks:
        fence, pad = _fence(text, 1), " " * ("`" in (text[0], text[-1]))
        core = f"{fence}{pad}{text}{pad}{fence}"
    else:
        core = re.sub(_ALWAYS, r"\\\g<0>", text)
    for name, sign in _MARKS.items():
        core = f"{sign}{core}{sign}" if name in marks else core
    address = (marks.get("link", {}).get("attrs") or {}).get("href", text)
    if address != text:
        core = f"[{core}]({f'<{address}>' if re.search(r'[ ()]', address) else address})"
    start = len(whole) - len(whole.lstrip())
    return whole[:start] + core + whole[start + len(text) :]


def _text(node: Node) -> str:
    kind, attributes = node.get("type"), node.get("attrs") or {}
    if kind == "hardBreak":
        return "\n"
    if kind == "date" and str(attributes.get("timestamp")).isdecimal():
        return datetime.fromtimestamp(int(attributes["timestamp"]) / 1000, UTC).strftime("%Y-%m-%d")
    named = (node.get("text"), *map(attributes.get, ("text", "shortName", "url")))
    if text := next(filter(None, named), "") or "".join(map(_text, _children(node))):
        return str(text)
    return "" if kind == "text" else f"[{attributes.get('alt') or kind}]"


def _fence(code: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall(r"`+", code))])
