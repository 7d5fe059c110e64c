"""Just enough Markdown: headings, sections and links, never from inside code or comments."""

from __future__ import annotations

import posixpath
import re
from functools import lru_cache
from itertools import accumulate

from warmstart.base.errors import Unreadable
from warmstart.base.messages import say
from warmstart.base.text import BOM, lines_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

_CODE_INDENTS = ("    ", "\t")
_CODE_SPAN = r"(?<!`)(`{1,3})(?!`).{1,2000}?(?<!`)\1(?!`)"
_LINK = r"\]\(\s*+(?:<([^<>]*+)>|((?:[^\s()]++|\([^\s()]*+\))++))"
_LINK_OR_DEFINITION = _LINK + r"|^ {0,3}\[(?!\^)[^\]]++\]:\s*+<?([^\s>]++)>?\s*+(?:[\"'(].*)?$"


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


class Prose:
    """A text's lines, their offsets, and the indexes of those outside front matter, fences and comments."""

    __slots__ = ("lines", "rows", "starts")

    def __init__(self, text: str) -> None:
        offset = int(text.startswith(BOM))
        self.lines = lines_of(text[offset:])
        self.starts = list(accumulate(map(len, self.lines), initial=offset))
        self.rows: Sequence[int] = range(_front_matter_lines(self.lines), len(self.lines))
        # Looking for one character is many times quicker than looking for three.
        if (
            ("`" in text and "```" in text)
            or ("~" in text and "~~~" in text)
            or ("<" in text and "<!--" in text)
        ):
            self.rows = list(_outside_blocks(self.lines, self.rows))

    def headings(self) -> list[Heading]:
        """`# ATX` and underlined headings, in order."""
        lines, starts = self.lines, self.starts
        found, has_underline = [], False
        for row in self.rows:
            line = lines[row]
            if "#" in line:
                if hashed := _hashed(line):
                    found.append(Heading(*hashed, row + 1, starts[row], starts[row + 1]))
            elif "-" in line or "=" in line:
                has_underline = has_underline or not line.strip().strip("=-")
        if has_underline:
            found = sorted([*found, *self._underlined()], key=lambda heading: heading.line)
        _close_sections(found, starts[-1])
        return found

    def _underlined(self) -> Iterator[Heading]:
        lines, starts = self.lines, self.starts
        paragraph: list[int] = []
        for row in self.rows:
            line = lines[row]
            content, deep = line.strip(), line.startswith(_CODE_INDENTS)
            if paragraph and row != paragraph[-1] + 1:
                paragraph = []
            if not content or (deep and not paragraph) or (content[0] == "#" and _hashed(line)):
                continue
            if deep or content[0] not in "=-" or content.strip(content[0]):
                paragraph.append(row)
            elif paragraph and not re.match(r"[-*+]\s|\d+[.)]\s|[>|<]", lines[paragraph[0]].strip()):
                first, title = paragraph[0], " ".join(lines[each].strip() for each in paragraph)
                yield Heading(1 + (content[0] == "-"), title, first + 1, starts[first], starts[row + 1])
            elif content[0] == "=" or len(content) == 2:
                paragraph.append(row)


def prose_lines(text: str) -> Iterator[tuple[int, int, str]]:
    """Number, offset and text (with its line end) of each line of prose."""
    prose = Prose(text)
    lines, starts = prose.lines, prose.starts
    return ((row + 1, starts[row], lines[row]) for row in prose.rows)


def headings(text: str) -> list[Heading]:
    return Prose(text).headings()


def _outside_blocks(lines: list[str], rows: Sequence[int]) -> Iterator[int]:
    fence, fence_indent, in_comment = "", 0, False
    for row in rows:
        line = lines[row]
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
            yield row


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


@lru_cache(maxsize=64)  # a folder's files have much the same headings
def _hashed(line: str) -> tuple[int, str] | None:
    """The level and title, if the line is a `# heading`."""
    content = line.strip()
    rest = content.lstrip("#")
    level = len(content) - len(rest)
    if line.startswith(_CODE_INDENTS) or not 0 < level < 7 or rest[:1].strip():
        return None
    bare = rest.rstrip("#")
    return level, (bare if bare[-1:].isspace() else rest).strip()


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
    if "]" not in text or ("](" not in text and "]:" not in text):
        return []
    prose, found = Prose(text), []
    lines = prose.lines
    for row in [row for row in prose.rows if "]" in lines[row]]:
        line = lines[row]
        if "](" in line or "]:" in line:
            for link in re.finditer(_LINK_OR_DEFINITION if "]:" in line else _LINK, without_code(line)):
                group = link.lastindex or 0
                found.append((row + 1, prose.starts[row] + link.start(group), link[group]))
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
    if "<" in text and "<<<<<<< " in text and ">>>>>>> " in text:
        for number, _, line in prose_lines(text):
            if line.startswith("<<<<<<< "):
                raise Unreadable(say("base.merge_markers"), line=number)
