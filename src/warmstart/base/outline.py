"""Just enough Markdown: headings, sections and links, never from inside code or comments."""

from __future__ import annotations

import posixpath
import re
from itertools import accumulate, count, islice

from warmstart.base.errors import Unreadable
from warmstart.base.messages import say
from warmstart.base.text import BOM, lines_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_CODE_SPAN = r"(?<!`)(`{1,3})(?!`).{1,2000}?(?<!`)\1(?!`)"
_LINK = (
    r"\]\(\s*+(?:<([^<>]*+)>|((?:[^\s()]++|\([^\s()]*+\))++))"
    r"|^ {0,3}\[(?!\^)[^\]]++\]:\s*+<?([^\s>]++)>?\s*+(?:[\"'(].*)?$"
)


class Heading:
    """Offsets into the text: the heading is `start:body`, and its section, subsections too, `body:end`."""

    __slots__ = ("body", "end", "level", "line", "start", "title")

    def __init__(self, level: int, title: str, line: int, start: int, body: int) -> None:
        self.level = level
        self.title = title
        self.line = line
        self.start = start
        self.body = body
        self.end = body


def prose_lines(text: str) -> Iterator[tuple[int, int, str]]:
    """Number, offset and text (with its line end) of each line outside front matter, fences and comments."""
    offset = int(text.startswith(BOM))
    lines = lines_of(text[offset:])
    placed = zip(count(1), accumulate(map(len, lines), initial=offset), lines, strict=False)
    body = islice(placed, _front_matter_lines(lines), None)
    return _outside_blocks(body) if "```" in text or "~~~" in text or "<!--" in text else body


def _outside_blocks(body: Iterator[tuple[int, int, str]]) -> Iterator[tuple[int, int, str]]:
    fence, fence_indent, in_comment = "", 0, False
    for number, start, line in body:
        content = line.lstrip()
        if fence:
            closes = content.startswith(fence) and not content.lstrip(fence[0]).strip()
            if closes and len(line) - len(content) < fence_indent + 4:
                fence = ""
        elif in_comment or content.startswith("<!--"):
            in_comment = "-->" not in line
        elif ("```" in line or "~~~" in line) and (opening := _opening_fence(line)):
            fence, fence_indent = opening
        else:
            yield number, start, line


def _opening_fence(line: str) -> tuple[str, int] | None:
    found = re.match(r"(\s*+(?:(?:[-*+]|\d+[.)])\s++)?)(`{3,}+(?!.*`)|~{3,}+)", line)
    if not found:
        return None
    # Up to three spaces mean nothing; more, or a bullet, put the fence inside a list.
    return found[2], 0 if found[1] in ("", " ", "  ", "   ") else len(found[1])


def _front_matter_lines(lines: list[str]) -> int:
    first = 0
    while first < len(lines) and lines[first].isspace():
        first += 1
    if len(lines) < first + 2 or lines[first].strip() != "---":
        return 0
    opener = ""
    for number in range(first + 1, len(lines)):
        line = lines[number]
        if line[0] in "-." and line.rstrip() in ("---", "..."):
            return number + 1 if ":" in opener or "：" in opener else 0
        if not opener and line[0] != "#":
            opener = line.strip()
    return 0


def headings(text: str) -> list[Heading]:
    """`# ATX` and underlined headings, in order."""
    found: list[Heading] = []
    paragraph: list[tuple[int, int, str]] = []
    previous = 0
    for number, start, line in prose_lines(text):
        content = line.strip()
        if number != previous + 1 or not content:
            paragraph = []
        previous = number
        if not content or (line.startswith(("    ", "\t")) and not paragraph):
            continue
        if content[0] not in "#=-":
            paragraph.append((number, start, content))
            continue
        level = len(content) - len(content.lstrip("#"))
        shallow = not line.startswith(("    ", "\t"))
        if shallow and 0 < level < 7 and not content[level : level + 1].strip():
            found.append(Heading(level, _title(content[level:]), number, start, start + len(line)))
            paragraph = []
        elif shallow and content[0] in "=-" and not content.strip(content[0]):
            if paragraph and not re.match(r"[-*+]\s|\d+[.)]\s|[>|<]", paragraph[0][2]):
                title = " ".join(part for _, _, part in paragraph)
                found.append(Heading(1 + (content[0] == "-"), title, *paragraph[0][:2], start + len(line)))
            elif content[0] == "=" or len(content) == 2:
                paragraph.append((number, start, content))
                continue
            paragraph = []
        else:
            paragraph.append((number, start, content))
    _close_sections(found, len(text))
    return found


def _title(rest: str) -> str:
    bare = rest.rstrip("#")
    return (bare if not bare[-1:].strip() else rest).strip()


def _close_sections(found: list[Heading], length: int) -> None:
    unclosed: list[Heading] = []
    for heading in found:
        while unclosed and unclosed[-1].level >= heading.level:
            unclosed.pop().end = heading.start
        unclosed.append(heading)
    for heading in unclosed:
        heading.end = length


def links(text: str) -> list[tuple[int, int, str]]:
    """Line, offset and target (as written) of each link, image and link definition."""
    if "](" not in text and "]:" not in text:
        return []
    found = []
    for number, start, line in prose_lines(text):
        if "]" in line and ("](" in line or "]:" in line):
            for link in re.finditer(_LINK, without_code(line)):
                group = link.lastindex or 0
                found.append((number, start + link.start(group), link[group]))
    return found


def without_code(line: str) -> str:
    """The line with its code spans blanked, so that offsets still hold."""
    return re.sub(_CODE_SPAN, lambda span: " " * len(span.group()), line) if "`" in line else line


def link_path(source: str, target: str) -> str | None:
    """The root-relative path that a link in `source` means; None for a URL or a bare anchor."""
    path = target.partition("#")[0].partition("?")[0].replace("\\", "/")
    if not path or path.startswith("//") or ":" in path.partition("/")[0]:
        return None
    if "%" in path:
        from urllib.parse import unquote

        path = unquote(path)
    return posixpath.normpath(
        path if path.startswith("/") else source[: source.rfind("/") + 1] + path
    ).lstrip("/")


def refuse_conflict(text: str) -> None:
    """Raise Unreadable if the text holds an unresolved merge. An example in a code fence is not one."""
    if "<<<<<<< " in text and ">>>>>>> " in text:
        for number, _, line in prose_lines(text):
            if line.startswith("<<<<<<< "):
                raise Unreadable(say("base.merge_markers"), line=number)
