"""Markdown as Jira's document format, and the splice that leaves a description's other nodes as they are.

ADF allows less nesting than Markdown. What it cannot hold is flattened, so that no word is dropped.
"""

from __future__ import annotations

import re
import uuid
from bisect import bisect_right
from collections.abc import Iterator
from difflib import SequenceMatcher

from markdown_it.tree import SyntaxTreeNode

from warmstart.base.errors import UserError
from warmstart.base.messages import say
from warmstart.issues.trackers.live import adf_reader
from warmstart.issues.trackers.live.markdown import MAX_NESTING, parser
from warmstart.issues.trackers.live.service import Node

_MARKS = {"strong": "strong", "em": "em", "s": "strike"}
_LISTS = ("bulletList", "orderedList", "taskList")
# The nodes whose meaning is all in their text. Replacing the text may replace these, and no others.
_PLAIN = {
    "paragraph", "text", "heading", "hardBreak", "rule", "codeBlock", "blockquote", "bulletList",
    "orderedList", "listItem", "taskList", "taskItem", "table", "tableRow", "tableHeader", "tableCell",
    "mention", "emoji", "inlineCard", "status", "date",
}  # fmt: skip


def to_adf(markdown: str) -> Node:
    return _document(_nodes(markdown))


def splice(document: Node | None, markdown: str) -> tuple[Node, list[str]]:
    """The document made to read as `markdown`, and the kinds of node that were kept although it lacks them.

    Only the top-level parts whose Markdown differs are rebuilt.
    """
    old, new = _parts_of(document or {}), [source for _, source in _split(markdown)]
    content: list[Node] = []
    kept: list[str] = []
    matcher = SequenceMatcher(None, [source for source, _ in old], ["", *new], autojunk=False)
    for operation, start, end, new_start, new_end in matcher.get_opcodes():
        nodes = [node for _, nodes in old[start:end] for node in nodes]
        if operation == "equal":
            content += nodes
            continue
        fresh = _nodes("\n\n".join(new[new_start - 1 : new_end - 1]))
        for node in _reuse_items(nodes, fresh):
            if foreign := next(_foreign(node), None):
                content.append(node)
                kept.append(foreign)
        content += fresh
    return {**(document or {}), **_document(content)}, kept


def _reuse_items(old: list[Node], fresh: list[Node]) -> list[Node]:
    """Put each list item whose text has not changed into the fresh lists as it was, and give what is left.

    So adding to a list keeps the mentions, cards and images in its other items.
    """

    def texts(nodes: list[Node]) -> Iterator[tuple[Node, int, tuple[str, str]]]:
        for node in nodes:
            for index, item in enumerate(node.get("content") or () if node.get("type") in _LISTS else ()):
                # Through Markdown and back, as the fresh ones came: a mention is plain text by then.
                text = adf_reader.block({"type": node["type"], "content": [item]})
                yield node, index, (node["type"], adf_reader.to_markdown(to_adf(text)))

    spare: dict[tuple[str, str], list[Node]] = {}
    for node, index, text in texts(old):
        spare.setdefault(text, []).append(node["content"][index])
    used = set()
    for node, index, text in texts(fresh if spare else []):
        if spare.get(text):
            node["content"][index] = spare[text].pop(0)
            used.add(id(node["content"][index]))
    return [
        {**node, "content": [item for item in node["content"] if id(item) not in used]}
        if node.get("type") in _LISTS and node.get("content")
        else node
        for node in old
    ]


def _document(content: list[Node]) -> Node:
    return {"version": 1, "type": "doc", "content": content}


def _foreign(node: Node) -> Iterator[str]:
    if node.get("type") not in _PLAIN:
        yield str(node.get("type"))
    for child in node.get("content") or ():
        yield from _foreign(child)


def _split(markdown: str) -> list[tuple[int, str]]:
    """The first line and the text of each top-level part. A link's definition joins the part above."""
    lines = markdown.split("\n")
    starts = [token.map[0] for token in parser().parse(markdown) if token.level == 0 and token.map]
    if markdown.strip() and (not starts or "".join(lines[: starts[0]]).strip()):
        starts.insert(0, 0)
    spans = zip(starts, [*starts[1:], len(lines)], strict=False)
    return [(start, "\n".join(lines[start:end]).rstrip()) for start, end in spans]


def _parts_of(document: Node) -> list[tuple[str, list[Node]]]:
    """Each part's Markdown and nodes: two lists in a row read as one. The first is for leading blanks."""
    parts = _split(adf_reader.to_markdown(document))
    starts = [start for start, _ in parts]
    members: list[list[Node]] = [[] for _ in range(len(parts) + 1)]
    line = index = 0
    for node in document.get("content") or ():
        if text := adf_reader.block(node):
            index = bisect_right(starts, line)
            line += text.count("\n") + 2
        members[index].append(node)
    return list(zip(["", *(source for _, source in parts)], members, strict=True))


def _nodes(markdown: str) -> list[Node]:
    tokens = parser().parse(markdown)
    # The parser drops whatever lies deeper.
    if any(part.level >= MAX_NESTING - 1 for token in tokens for part in (token, *(token.children or ()))):
        raise UserError(say("trackers.too_deep"))
    return _blocks(SyntaxTreeNode(tokens), "doc")


def _node(kind: str, content: list[Node], **attributes: object) -> Node:
    return {"type": kind, **({"attrs": attributes} if attributes else {}), "content": content}


def _blocks(parent: SyntaxTreeNode, inside: str) -> list[Node]:
    nodes = [node for child in parent.children for node in _block(child, inside)]
    if inside == "listItem" and nodes[:1] and nodes[0]["type"].endswith("List"):
        nodes.insert(0, _node("paragraph", []))
    return nodes or ([] if inside == "doc" else [_node("paragraph", [])])


def _block(tree: SyntaxTreeNode, inside: str) -> list[Node]:
    kind, top = tree.type, inside == "doc"
    if kind == "heading" and top:
        return [_node("heading", _inlines(tree), level=int(tree.tag[1]))]
    if kind in ("fence", "code_block"):
        language = {"language": tree.info.split()[0]} if tree.info.strip() else {}
        return [_node("codeBlock", _text(tree.content.removesuffix("\n"), []), **language)]
    if kind == "hr":
        return [{"type": "rule"} if top else _node("paragraph", _text("---", []))]
    if kind == "blockquote":
        return [_node("blockquote", _blocks(tree, "blockquote"))] if top else _blocks(tree, inside)
    if kind == "table":
        return _table(tree, top)
    if kind == "bullet_list" and top and (tasks := _tasks(tree)):
        return [_node("taskList", tasks, localId=str(uuid.uuid4()))]
    if kind in ("bullet_list", "ordered_list"):
        items = [_node("listItem", _blocks(item, "listItem")) for item in tree.children]
        order = {"order": tree.attrs["start"]} if "start" in tree.attrs else {}
        return [_node("bulletList" if kind == "bullet_list" else "orderedList", items, **order)]
    return [_node("paragraph", _inlines(tree))]


def _tasks(tree: SyntaxTreeNode) -> list[Node]:
    """The items as Jira's action items, if each is a single paragraph with a check box."""
    tasks = []
    for item in tree.children:
        content = _inlines(item) if [child.type for child in item.children] == ["paragraph"] else []
        box = re.match(r"\[([ xX])\] ", content[0].get("text", "")) if content else None
        if not box:
            return []
        content[:1] = _text(content[0]["text"][box.end() :], content[0].get("marks", []))
        tasks.append(
            _node("taskItem", content, localId=str(uuid.uuid4()), state="TODO" if box[1] == " " else "DONE")
        )
    return tasks


def _table(tree: SyntaxTreeNode, top: bool) -> list[Node]:
    rows = [row for section in tree.children for row in section.children]
    if not top:
        bar = _text(" | ", [])
        return [
            _node("paragraph", [x for cell in row.children for x in bar + _inlines(cell)][1:]) for row in rows
        ]

    def cell(tree: SyntaxTreeNode) -> Node:
        return _node(
            "tableHeader" if tree.type == "th" else "tableCell", [_node("paragraph", _inlines(tree))]
        )

    return [_node("table", [_node("tableRow", list(map(cell, row.children))) for row in rows])]


def _inlines(parent: SyntaxTreeNode, marks: tuple[Node, ...] = ()) -> list[Node]:
    nodes: list[Node] = []
    for tree in parent.children:
        if tree.type == "text":
            nodes += _text(tree.content, list(marks))
        elif tree.type == "code_inline":  # Code may be a link, and nothing else.
            nodes += _text(
                tree.content, [{"type": "code"}, *(mark for mark in marks if mark["type"] == "link")]
            )
        elif tree.type in ("softbreak", "hardbreak"):
            nodes.append({"type": "hardBreak"})
        elif tree.type in ("link", "image"):
            address = str(tree.attrs.get("href", tree.attrs.get("src")))
            linked = _with(marks, {"type": "link", "attrs": {"href": address}}) if address else marks
            nodes += _inlines(tree, linked) or _text(address, list(linked))
        else:
            nodes += _inlines(
                tree, _with(marks, {"type": _MARKS[tree.type]}) if tree.type in _MARKS else marks
            )
    return nodes


def _with(marks: tuple[Node, ...], mark: Node) -> tuple[Node, ...]:
    return (*(each for each in marks if each["type"] != mark["type"]), mark)


def _text(text: str, marks: list[Node]) -> list[Node]:
    """No node for no text: ADF forbids an empty one."""
    return [{"type": "text", "text": text, **({"marks": marks} if marks else {})}] if text else []
