"""Changes one section of a handoff's text, and leaves every other byte."""

from __future__ import annotations

import re

from warmstart.base import frontmatter, outline
from warmstart.base.messages import language, wordings
from warmstart.base.text import lines_of, newline_of, with_newlines
from warmstart.tasks.handoff import BULLET, RULE, sections
from warmstart.tasks.words import section_kind

_REQUIRED = ("background", "decisions", "next")


def skeleton(fields: dict[str, str]) -> str:
    headings = "".join(f"\n## {_title(kind, language())}\n" for kind in _REQUIRED)
    return frontmatter.render({key: value for key, value in fields.items() if value}) + headings


def replace(text: str, kind: str, body: str) -> str:
    closed, start, end = _span(text, kind)
    end = start + _before_decisions(closed[start:end], unclosed=closed.strip() != text.strip())
    # An empty section gets a blank line under its heading; a filled one keeps its own habit.
    gap = "\n" if start == end or closed[start] in "\r\n" else ""
    return _splice(closed, start, end, gap + contained(body, _level(closed, kind)) if body.strip() else "")


def _before_decisions(body: str, *, unclosed: bool) -> int:
    """Decisions under a bold label, or hidden by an unclosed fence, are not this section's to replace."""
    prose = {number - 1 for number, _, _ in outline.prose_lines("x\n" + body)}
    length = 0
    for number, line in enumerate(lines_of(body), 1):
        if (unclosed or number in prose) and line[0] != "\\" and section_kind(line) == "decisions":
            break
        length += len(line)
    return length


def add_bullet(text: str, kind: str, body: str) -> str:
    text, start, end = _span(text, kind)
    markers = re.findall(r"(?<![^\r\n])([-*+]) ", text[start:end])
    body = with_newlines(body, "\n").strip()
    if not re.match(r"[-*+] ", body):
        body = f"{markers[-1] if markers else '-'} " + re.sub(r"\n(?=.)", "\n  ", body)
    last = "".join(lines_of(text[start:end])[-1:])
    in_list = re.match(rf"{BULLET}|\s", last)
    return _splice(text, end, end, ("" if in_list else "\n") + contained(body))


def add_paragraph(text: str, kind: str, body: str) -> str:
    text, _, end = _span(text, kind)
    return _splice(text, end, end, "\n" + contained(body, _level(text, kind)))


def add_moved(text: str, lines: str) -> str:
    """Add text from the index under Notes, as it was written. Adding it twice adds it once."""
    moved = _closed(re.sub(r"(?m)^(?=<{7} )", " ", with_newlines(lines, "\n").strip("\n")) + "\n")
    notes = sections(text).get("notes")
    if notes and f"\n\n{moved}" in "\n" + with_newlines(text[notes.body :], "\n"):
        return text
    text, _, end = _span(text, "notes", whole=True)
    return _splice(text, end, end, "\n" + moved)


def contained(body: str, level: int = 0) -> str:
    """Text that cannot end its section, or leave a fence, a comment or a conflict open.

    Its headings sink below `level` where they can, and are escaped otherwise.
    """
    lines = lines_of(with_newlines(body, "\n").strip("\n").rstrip() + "\n")
    # The first line is ours, so that a leading `---` is not taken for front matter.
    for number, _, line in outline.prose_lines("x\n" + "".join(lines)):
        content = line.lstrip()
        heading = re.match(r"#{1,6}(?=\s)", content)
        if number == 1 or line.startswith(("    ", "\t")):
            continue
        if heading and 1 < level < 6 and not section_kind(content):
            lines[number - 2] = "#" * (level + 1 - heading.end()) + content
        elif heading or re.match(r"[-=]++\s*$|<{7} ", content) or re.match(RULE, line):
            lines[number - 2] = f"{line[: -len(content)]}\\{content}"
    return _closed("".join(lines))


def _level(text: str, kind: str) -> int:
    return sections(text)[kind].level


def _closed(text: str) -> str:
    """The text, with the end of a fence or comment that it leaves open."""
    fences = [mark * max(map(len, runs)) for mark in "`~" if (runs := re.findall(mark + "{3,}", text))]
    if not fences and "<!--" not in text:
        return text
    for closer in ("", *(each + newline_of(text) for each in (*fences, "-->"))):
        probe = f"x\n{text}{closer}end"
        if any(start == len(probe) - len("end") for _, start, _ in outline.prose_lines(probe)):
            return text + closer
    return text


def _span(text: str, kind: str, *, whole: bool = False) -> tuple[str, int, int]:
    """The text with the section in it, and the section's body without the blank lines that end it."""
    newline = newline_of(text)
    text = _closed(text if text.endswith(("\n", "\r")) or not text else text + newline)
    found = sections(text)
    if kind not in found:
        model = next(iter(found.values()), None)
        spoken = ("en" if model.title.isascii() else "ko") if model else language()
        text += f"{newline}{'#' * (model.level if model else 2)} {_title(kind, spoken)}{newline}"
        return text, len(text), len(text)
    start = found[kind].body
    body = text[start : found[kind].end]
    if not whole:
        # What follows a horizontal rule is a footer, not part of the section.
        rules = (at - 2 for _, at, line in outline.prose_lines("x\n" + body) if re.match(RULE, line))
        body = body[: next(rules, None)]
    lines = lines_of(body)
    while lines and not lines[-1].strip():
        lines.pop()
    return text, start, start + sum(map(len, lines))


def _splice(text: str, start: int, end: int, new: str) -> str:
    rest = text[end:]
    # Without a blank line, an underlined heading or a rule would join the new text.
    gap = "\n" if new and rest[:1] not in ("", "#", "\r", "\n") else ""
    return text[:start] + with_newlines(new + gap, newline_of(text)) + rest


def _title(kind: str, spoken: str) -> str:
    return wordings(f"tasks.section.{kind}")[spoken]
