"""The less plain values of front matter: quotes, lists, blocks and comments."""

from __future__ import annotations

import re

from warmstart.base.errors import Unreadable
from warmstart.base.messages import say

_QUOTED = r""""(?:[^"\\]++|\\.)*+"|'(?:[^']++|'')*+'"""
_ESCAPES = dict(zip('0abtnvfre "/\\N_LP', '\0\a\b\t\n\v\f\r\x1b "/\\\x85\xa0\u2028\u2029', strict=True))


def read_value(first: str, more: list[str], line: int) -> str | list[str]:
    """The value made of what follows a key's colon and the lines that belong to it."""
    head = split_comment(" " + first)[0].strip()
    if head[:1] in ("|", ">") and not head[1:].strip("+-0123456789"):
        return _block(head[0], more)
    more = [each for each in more if not each.lstrip().startswith("#") or head[:1] in ("'", '"')]
    parts = [each.strip() for each in more if each.strip()]
    if not head and parts and (parts[0] == "-" or parts[0].startswith(("- ", "-\t"))):
        return _bullets(more)
    if not head and parts and parts[0][0] not in "[\"'" and ": " in parts[0] + " ":
        return ""  # a nested table: kept in the file, but not ours to read
    if (head or "".join(parts[:1])).startswith("["):
        text = _unfold([head, *(split_comment(part)[0] for part in parts)])
        if "]" not in text:
            raise Unreadable(say("base.front_matter_bracket"), line=line)
        inner = re.sub(_QUOTED, "", text[1:-1]) if _has_quotes(text) else text[1:-1]
        if text.endswith("]") and inner.find("[") <= inner.find("]") and ("[" in inner or "]" not in inner):
            return [_scalar(item) for item in split_items(text[1:-1]) if item.strip()]
        return text  # `[WIP] A title`, or a Markdown link
    return _scalar(_unfold([first if head else "", *parts]))


def split_comment(text: str) -> tuple[str, str]:
    """A comment is ` # words`. `#12` is a reference, and `(a # b)` is prose."""
    if "#" not in text:
        return text, ""
    quoted = re.match(rf"\s*(?:{_QUOTED})", text)
    depth = 0
    for found in re.compile(rf"(?<=[\[,])\s?(?:{_QUOTED})|[()]|(?<=\s)#(?!\d)").finditer(
        text, quoted.end() if quoted else 0
    ):
        if found.group() == "#" and depth <= 0:
            value = text[: found.start()].rstrip()
            return value, text[len(value) :]
        depth += {"(": 1, ")": -1}.get(found.group(), 0)
    return text, ""


def split_items(text: str) -> list[str]:
    """Split on the commas that are outside quotes and brackets, so `src/*.{ts,js}` stays whole."""
    if not any(mark in text for mark in "\"'({[，、"):
        return text.split(",")
    items, start, depth = [], 0, 0
    for found in re.finditer(rf"(?<![^\s,])(?:{_QUOTED})|[,，、(){{}}\[\]]", text):
        mark = found.group()
        if mark in (",", "，", "、") and depth <= 0:
            items.append(text[start : found.start()])
            start = found.end()
        depth += (mark in ("(", "{", "[")) - (mark in (")", "}", "]"))
    return [*items, text[start:]]


def _unfold(lines: list[str]) -> str:
    """Lines join with a space, but for a quoted one that ends in a backslash."""
    escaped = [(len(line) - len(line.rstrip("\\"))) % 2 for line in lines[:-1]] + [0]
    quoted = any('"' in line for line in lines)
    pairs = zip(lines, escaped, strict=True)
    return "".join(line[:-1] if quoted and joins else line + " " for line, joins in pairs).strip()


def _has_quotes(text: str) -> bool:
    """Most values have none, and compiling a pattern costs a hook more than all the reading."""
    return '"' in text or "'" in text


def _scalar(text: str) -> str:
    text = split_comment(text.strip())[0]
    if not (_has_quotes(text[:1]) and re.fullmatch(_QUOTED, text)):
        return "" if text in ("null", "~") else text
    if text[0] == "'":
        return text[1:-1].replace("''", "'")
    if "\\" not in text:
        return text[1:-1]
    return re.sub(
        r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4}|.)", _unescape, text[1:-1]
    )


def _unescape(found: re.Match[str]) -> str:
    code = found[1]
    return chr(int(code[1:], 16)) if len(code) > 1 else _ESCAPES.get(code, found[0])


def _bullets(lines: list[str]) -> list[str]:
    items: list[list[str]] = []
    margin = None
    for line in filter(str.strip, lines):
        indent = len(line) - len(line.lstrip())
        margin = indent if margin is None else margin
        if indent <= margin and line.lstrip().startswith("-"):
            items.append([line.lstrip()[1:].strip()])
        else:
            items[-1].append(line.strip())
    return [_scalar(_unfold(item)) for item in items]


def _block(style: str, lines: list[str]) -> str:
    margin = next((len(line) - len(line.lstrip()) for line in lines if line.strip()), 0)
    text = "\n".join(line[margin:] for line in lines if not line.startswith("#")).strip("\n")
    return text if style == "|" else "\n".join(part.replace("\n", " ") for part in text.split("\n\n"))
