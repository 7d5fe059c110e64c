"""Reads and edits front matter: the flat part of YAML, with every value as text.

It is kinder than YAML where people are: `title: 환불: 정책` and `status: retired (PR #12)` are read
whole, and keys ignore case. Edits replace single keys, so everything else keeps its bytes.
"""

from __future__ import annotations

import re

from warmstart.base.errors import Unreadable
from warmstart.base.messages import say
from warmstart.base.text import BOM, fold, lines_of, newline_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

Value = str | list[str]

_INDICATORS = "-?:,[]{}#&*!|>'\"%@`"
_LIST_MARKS = frozenset("[]{}()#\"'，、")  # without these, a list is just split on its commas


class FrontMatter:
    """`fields` has keys in lower case, with `_` for `-` and spaces. A nested table reads as ""."""

    __slots__ = ("body", "body_line", "fields", "spans")

    def __init__(self) -> None:
        self.fields: dict[str, Value] = {}
        self.spans: dict[str, tuple[int, int]] = {}  # each key's lines, as a slice from 0
        self.body = ""
        self.body_line = 1

    def text(self, key: str) -> str:
        if key not in self.fields:
            return ""
        value = self.fields[key]
        return value.strip() if isinstance(value, str) else ", ".join(value)

    def items(self, key: str) -> list[str]:
        """A list, also where it was typed as `a, b`."""
        if key not in self.fields:
            return []
        value = self.fields[key]
        if isinstance(value, str):
            from warmstart.base.yaml_values import split_items

            value = split_items(value) if "," in value or "，" in value or "、" in value else [value]
        return [item.strip() for item in value if item.strip()]

    def line(self, key: str) -> int:
        """The key's line number; that of the opening fence if it is absent."""
        return self.spans[key][0] + 1 if key in self.spans else 1


def parse(text: str) -> FrontMatter | None:
    """None if the text has no front matter. Raises Unreadable, with the line, if it is broken."""
    text = text.removeprefix(BOM)
    if not text.lstrip().startswith("---"):
        return None
    fence = text.find("\n---\n", text.find("---") + 3)
    lines = lines_of(text[: fence + 5] if fence > 0 else text)  # it ends there at the latest
    first = 0
    while lines[first].isspace():
        first += 1
    if lines[first].strip() != "---":
        return None
    for last in range(first + 1, len(lines)):
        if lines[last][0] in "-." and lines[last].rstrip() in ("---", "..."):
            break
    else:
        raise Unreadable(say("base.front_matter_unclosed"), line=first + 1)
    matter = FrontMatter()
    matter.body, matter.body_line = text[len("".join(lines[: last + 1])) :], last + 2
    _read_fields(matter, lines, first + 1, last)
    return matter


def _read_fields(matter: FrontMatter, lines: list[str], number: int, last: int) -> None:
    margin, fields, spans = -1, matter.fields, matter.spans
    while number < last:
        start, content = number, lines[number].strip()
        number += 1
        if not content or content[0] == "#":
            continue
        if margin < 0:
            margin = len(_margin(lines[start]))
        key, rest = _split_key(content, number)
        if number < last and (margin or not lines[number][0].isalpha()):  # else the next key follows
            number = _end_of_value(lines, number, last, margin)
        if number == start + 1 and rest and rest[0] not in _INDICATORS and "#" not in rest:
            value: Value = "" if rest in ("null", "~") else rest
        elif number == start + 1 and rest[:1] + rest[-1:] == "[]" and _LIST_MARKS.isdisjoint(rest[1:-1]):
            items = map(str.strip, rest[1:-1].split(","))
            value = ["" if item in ("null", "~") else item for item in items if item]
        else:
            from warmstart.base.yaml_values import read_value

            value = read_value(rest, [each.rstrip("\r\n") for each in lines[start + 1 : number]], start + 1)
        if key in fields and fields[key] != value:
            raise Unreadable(say("base.front_matter_twice", key=key), line=start + 1)
        fields[key], spans[key] = value, (start, number)


def _end_of_value(lines: list[str], end: int, last: int, margin: int) -> int:
    for ahead in range(end, last):
        line = lines[ahead]
        if not (stripped := line.strip()) or line[0] == "#":
            continue
        if len(_margin(line)) <= margin and stripped[0] not in "-]}":
            break
        end = ahead + 1
    return end


def _split_key(line: str, number: int) -> tuple[str, str]:
    key, colon, rest = line.partition(":")
    if colon and key.isascii() and key.isidentifier():
        return key.lower(), rest.strip()
    if "：" in key:
        key, colon, rest = line.partition("：")
    if line.startswith(("<<<<<<<", "=======", ">>>>>>>")):
        raise Unreadable(say("base.merge_markers"), line=number)
    if not colon or not key.strip() or line.startswith("- "):
        raise Unreadable(say("base.front_matter_line"), line=number)
    return _key(key), rest.strip()


def _key(written: str) -> str:
    return fold(written).strip().strip("\"'").replace("-", "_").replace(" ", "_")


def render(fields: Mapping[str, Value]) -> str:
    """A whole block of front matter, fences included."""
    return "---\n" + "".join(f"{key}: {_write(value)}\n" for key, value in fields.items()) + "---\n"


def update(text: str, changes: Mapping[str, Value | None]) -> str:
    """Set keys (None removes one), adding front matter if there is none."""
    newline, bom = newline_of(text), BOM if text.startswith(BOM) else ""
    matter, lines = parse(text), lines_of(text.removeprefix(BOM))
    if matter is None:
        block = render({key: value for key, value in changes.items() if value is not None})
        return bom + block.replace("\n", newline) + "".join(lines)
    margin = _margin(lines[min(matter.spans.values())[0]]) if matter.spans else ""
    added = ""
    for key, value in changes.items():
        if _key(key) not in matter.spans:
            added += "" if value is None else f"{margin}{key}: {_write(value)}{newline}"
        elif matter.fields[_key(key)] != value:
            start, end = matter.spans[_key(key)]
            written = "" if value is None else _rewrite(lines[start:end], value, newline)
            lines[start:end] = [written, *[""] * (end - start - 1)]  # other keys keep their numbers
    lines.insert(matter.body_line - 2, added)
    return bom + "".join(lines)


def _rewrite(old: list[str], value: Value, newline: str) -> str:
    """One key anew, keeping its spelling, its comments and the style of its list."""
    from warmstart.base.yaml_values import split_comment

    key, rest = re.split("[:：]", old[0].rstrip("\r\n"), maxsplit=1)
    comment = split_comment(rest)[1]
    remarks = [
        line for line in old[1:] if line.lstrip().startswith("#") and rest.strip()[:1] not in ("|", ">")
    ]
    bullets = [line for line in old[1:] if line.lstrip().startswith("- ")]
    if bullets and value and isinstance(value, list):
        known = {split_comment(line.strip()[1:])[0].strip("\"' "): line for line in bullets}
        items = [known.get(item) or f"{_margin(bullets[0])}- {_scalar(item)}{newline}" for item in value]
        return "".join([old[0], *remarks, *items])
    return "".join([f"{key}: {_write(value)}{comment}{newline}", *remarks])


def _margin(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _write(value: Value) -> str:
    if isinstance(value, str):
        return _scalar(value)
    return "[" + ", ".join(_scalar(item, ",，、[]{}()?:") for item in value) + "]"


def _scalar(text: str, special: str = "") -> str:
    """Quoted wherever a real YAML reader would otherwise see something else."""
    plain = (
        text
        and text == text.strip()
        and text.isprintable()
        and text[0] not in _INDICATORS
        and not any(mark in text + " " for mark in (": ", " #", *special))
        and text.lower() not in ("null", "~", "true", "false", "yes", "no", "on", "off", "=", "<<")
        and not re.fullmatch(r"[+.]?\d[\d_.:]*(?:e[-+]?\d+)?|0[xob][\da-f_]+|\+?\.(?:inf|nan)", text.lower())
    )
    if plain:
        return text
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return '"' + "".join(char if char.isprintable() else _escape(char) for char in escaped) + '"'


def _escape(char: str) -> str:
    return {"\n": "\\n", "\t": "\\t"}.get(char) or (
        f"\\u{ord(char):04x}" if ord(char) < 0x10000 else f"\\U{ord(char):08x}"
    )
