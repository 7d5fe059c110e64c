"""Finds, reads and replaces the five blocks of a description.

Blocks are found by what a reader sees, since trackers strip comments and rewrite Markdown: a heading,
a bold line, or a label such as `Background:` at the start of a line.
"""

from __future__ import annotations

import re

from warmstart.base import outline
from warmstart.base.errors import UserError
from warmstart.base.messages import say
from warmstart.base.text import BOM, lines_of, newline_of, with_newlines
from warmstart.issues.words import bare, meaning, word_list

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Mapping

KEYS = ("background", "direction", "entry_points", "commitment", "done_when")
# Below Markdown's six heading levels.
BOLD, LABEL = 7, 8

_BOLD = r"(?:[-*+] |\d+[.)] )?(\*\*|__)([^*_\n]{1,60})\1[ \t]*[:：]?[ \t]*"
_LABEL = (
    r"(\w[^:：`\n]{0,40})[:：](?!//)[ \t]*"
    r"|(?:\\?\[|【)([^\]】\n]{1,40})[\]】](?![(\[:])[ \t]*"
    r"|[■□◆●▶](.{1,40})"
)


class Block:
    """Line indexes from 0: the heading is `start:body` and the content `body:end`.

    Where the content begins on the label's own line, `body` equals `start` and `column` says where.
    """

    __slots__ = ("body", "column", "end", "key", "level", "start", "text", "title")

    def __init__(self, title: str, level: int, start: int, body: int, column: int = 0) -> None:
        self.key = ""
        self.title = title
        self.level = level
        self.start = start
        self.body = self.end = body
        self.column = column
        self.text = ""


def heading(key: str, language: str) -> str:
    """A block's name."""
    name: str = word_list("headings")[key][language]
    return name


def block_key(title: str) -> str | None:
    """The block that a heading names, by our name for it or by a common one such as "Acceptance criteria"."""
    return _named(title, "headings", "spellings") or _named(title, "synonyms")


def _named(title: str, *lists: str) -> str | None:
    if len(title) > 100:
        return None
    # "1. 배경 (Background)", "Direction: what to do" and "배경 / Background" go by their first part.
    first = re.split(r"[(（:：/|—–]| - ", title, maxsplit=1)[0]
    name = bare(first).removeprefix("h2").removeprefix("h3").lstrip("0123456789")
    return next(filter(None, (meaning(each, name) for each in lists)), None)


def find_blocks(text: str) -> dict[str, Block]:
    """The blocks that the text has, in its order. A heading inside a code fence is not one."""
    lines = lines_of(text.removeprefix(BOM))
    marks = sorted(_marks(text.removeprefix(BOM)), key=lambda mark: mark.start)
    found: dict[str, Block] = {}
    by_strength = sorted(marks, key=lambda mark: max(mark.level, BOLD - 1))
    for mark in by_strength:
        key = _named(mark.title, "headings", "spellings")
        if key and key not in found:
            mark.key, found[key] = key, mark
    _close(found, marks, lines)
    # A "Why" or "Files" inside a block is a part of that block, and a bare "Plan:" is only prose.
    for mark in by_strength:
        key = _named(mark.title, "synonyms") if mark.level < LABEL and len(found) < len(KEYS) else None
        if key and key not in found and not any(at.start <= mark.start < at.end for at in found.values()):
            mark.key, found[key] = key, mark
            _close(found, marks, lines)
    for block in found.values():
        block.text = _trimmed(with_newlines("".join(lines[block.body : block.end])[block.column :], "\n"))
    return {block.key: block for block in sorted(found.values(), key=lambda block: block.start)}


def _marks(text: str) -> Iterator[Block]:
    taken: set[int] = set()
    for each in outline.headings(text):
        start = each.line - 1
        body = start + len(lines_of(text[each.start : each.body]))
        taken.update(range(start, body))
        yield Block(each.title, each.level, start, body)
    for number, _, line in outline.prose_lines(text):
        if number - 1 in taken or line[0].isspace():
            continue
        if ("**" in line or "__" in line) and (found := re.match(_BOLD, line)):
            title, level = found[2], BOLD
            if line[found.end() :].strip() and not any(colon in found[0] for colon in ":："):
                continue  # a sentence that starts with a bold word
        elif found := re.match(_LABEL, line):
            title, level = found[found.lastindex or 0], LABEL
        else:
            continue
        if line[found.end() :].strip():
            yield Block(title, level, number - 1, number - 1, found.end())
        else:
            yield Block(title, level, number - 1, number)


def _close(found: dict[str, Block], marks: list[Block], lines: list[str]) -> None:
    for block in found.values():
        later = (mark for mark in marks if mark.start > block.start)
        block.end = next((mark.start for mark in later if _ends(block, mark, lines)), len(lines))


def _ends(block: Block, mark: Block, lines: list[str]) -> bool:
    if mark.key or mark.level <= min(block.level, BOLD - 1):
        return True
    if mark.level > block.level:
        return False
    if mark.level == BOLD and block_key(mark.title):
        return True
    # Among bold lines and labels only a like one is a sibling, and one straight after ours is a subheading.
    alike = mark.level == BOLD and (not mark.column or lines[mark.start][0] == lines[block.start][0] != "-")
    return alike and any(line.strip() for line in lines[block.body : mark.start])


def _trimmed(text: str) -> str:
    """Without the blank lines around it; an indented first line keeps its indent."""
    text = text.rstrip()
    return text[text.rfind("\n", 0, len(text) - len(text.lstrip())) + 1 :]


def read_blocks(text: str) -> dict[str, str]:
    """Each block's Markdown, by key."""
    return {key: block.text for key, block in find_blocks(text).items()}


def is_blank(text: str) -> bool:
    """True for nothing but space, comments, empty bullets or a placeholder such as TBD."""
    parts = text.split("<!--")
    visible = parts[0] + "".join(part.partition("-->")[2] for part in parts[1:])
    return bare(visible) in map(bare, word_list("placeholders"))


def is_empty(description: str) -> bool:
    """True for a description with nothing in it but headings."""
    titles = {each.line for each in outline.headings(description)}
    lines = (line for number, _, line in outline.prose_lines(description) if number not in titles)
    return "```" not in description and all(map(is_blank, lines))


def heading_language(text: str, default: str) -> str:
    """The language of the text's own block headings, so that an added one matches."""
    for block in find_blocks(text).values():
        name = bare(block.title).lstrip("0123456789")
        if name[:1].isascii():
            return "en"
        return "ko" if "가" <= name[0] <= "힣" else "ja"
    return default


def compose(blocks: Mapping[str, str], language: str) -> str:
    """A description made of these blocks."""
    return "\n\n".join(section(heading(key, language), blocks[key]) for key in KEYS if blocks.get(key))


def section(title: str, content: str) -> str:
    """A second-level section, with any headings of its content moved below it."""
    return f"## {title}\n\n" + _nested(_trimmed(with_newlines(content, "\n")), 2)


def replace_block(text: str, key: str, new: str, language: str) -> str:
    """The text with one block's content replaced, or the block added. The rest keeps its bytes."""
    before, newline = find_blocks(text), newline_of(text)
    lines = lines_of(text.removeprefix(BOM))
    new = _content(key, new)
    if block := before.get(key):
        if block.text == new:
            return text
        start, end = block.body, block.end
        while end > start and not lines[end - 1].strip():
            end -= 1
        if block.column:
            written = _after_label(lines[start][: block.column], new)
        else:
            gap = "\n" if start == end or not lines[start].strip() else ""
            written = gap + _nested(new, block.level) + "\n" if new else ""
    elif new:
        start, level = _place(key, before, lines)
        end, name = start, heading(key, heading_language(text, language))
        title = f"**{name}**" if level >= BOLD else f"{'#' * level} {name}"
        gap = "\n" if start and lines[start - 1].strip() else ""
        written = f"{gap}{title}\n\n{_nested(new, level)}\n"
    else:
        return text
    head, tail = "".join(lines[:start]), "".join(lines[end:])
    if head and not head.endswith(("\n", "\r")):
        written = "\n" + written
    if end < len(lines) and lines[end].strip() and not (block and block.column):
        written += "\n"
    if not tail and not text.endswith(("\n", "\r")):
        written = written.rstrip("\n")
    result = BOM * text.startswith(BOM) + head + with_newlines(written, newline) + tail
    after = read_blocks(result)
    if key not in after or any(after.get(name) != at.text for name, at in before.items() if name != key):
        raise UserError(say("issues.block_spills", block=heading(key, language)))
    return result


def _content(key: str, new: str) -> str:
    """The text to stand under a heading. People often paste the heading along with it."""
    new = _trimmed(with_newlines(new.removeprefix(BOM), "\n"))
    own = find_blocks(new).get(key)
    if own and own.start == 0 and _named(own.title, "headings", "spellings"):
        return _trimmed("".join(lines_of(new)[own.body :])[own.column :])
    return new


def _after_label(label: str, new: str) -> str:
    if "\n" in new or not new or not new[0].isalnum():
        return f"{label.rstrip()}\n{new}".rstrip() + "\n"
    return f"{label}{new}\n"


def _place(key: str, blocks: dict[str, Block], lines: list[str]) -> tuple[int, int]:
    """The line at which a missing block belongs, and the heading level of its neighbour."""
    index = KEYS.index(key)
    for name in reversed(KEYS[:index]):
        if name in blocks:
            return blocks[name].end, blocks[name].level
    for name in KEYS[index + 1 :]:
        if name in blocks:
            return blocks[name].start, blocks[name].level
    return len(lines), 2


def _nested(text: str, level: int) -> str:
    """The text with its headings moved below `level`, or they would end the block that holds them."""
    shift = level + 1 - min((each.level for each in outline.headings(text)), default=BOLD)
    if shift <= 0 or level >= BOLD:
        return text
    return with_headings(text, lambda each: f"{'#' * min(each.level + shift, 6)} {each.title}")


def with_headings(text: str, rewrite: Callable[[outline.Heading], str]) -> str:
    """The text with a new line in the place of each heading."""
    parts, position = [], 0
    for each in outline.headings(text):
        parts += [text[position : each.start], f"{rewrite(each)}\n"]
        position = each.body
    return ("".join(parts) + text[position:]).rstrip()
