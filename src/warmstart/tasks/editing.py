"""Changes one section of a handoff's text, and leaves every other byte."""

from __future__ import annotations

import re

from warmstart.base import frontmatter, outline
from warmstart.base.messages import language, wordings
from warmstart.base.text import fold, lines_of, newline_of, with_newlines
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
    prose = {number for number, _, _ in _prose_lines(body)}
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
    with_notes, _, end = _span(text, "notes", whole=True)
    moved = _closed(re.sub(r"(?m)^(?=<{7} )", " ", with_newlines(lines, "\n").strip("\n")) + "\n")
    if notes := sections(with_notes).get("notes"):
        moved = _without_heading(moved, notes.title)
        if not moved or f"\n\n{moved}" in "\n" + with_newlines(with_notes[notes.body :], "\n"):
            return with_notes
    return _splice(with_notes, end, end, "\n" + moved)


def _without_heading(text: str, title: str) -> str:
    """What stood under `title` comes before the other headings, so that none of them seems to own it."""
    headings = outline.headings(text)
    if not any(fold(heading.title) == fold(title) for heading in headings):
        return text
    own = [text[: headings[0].start]]
    others: list[str] = []
    ends = [*(heading.start for heading in headings[1:]), len(text)]
    inside_until = 0
    for heading, end in zip(headings, ends, strict=True):
        if fold(heading.title) == fold(title):
            own.append(text[heading.body : end])
            inside_until = max(inside_until, heading.end)
        else:
            (own if heading.start < inside_until else others).append(text[heading.start : end])
    return "\n".join(part.strip("\n") + "\n" for part in own + others if part.strip())


def contained(body: str, level: int = 0) -> str:
    """Text that cannot end its section, or leave a fence, a comment or a conflict open.

    Its headings sink below `level` where they can, and are escaped otherwise.
    """
    lines = lines_of(with_newlines(body, "\n").strip("\n").rstrip() + "\n")
    for number, _, line in _prose_lines("".join(lines)):
        content = line.lstrip()
        heading = re.match(r"#{1,6}(?=\s)", content)
        if line.startswith(("    ", "\t")):
            continue
        if heading and 1 < level < 6 and not section_kind(content):
            lines[number - 1] = "#" * (level + 1 - heading.end()) + content
        elif heading or re.match(r"[-=]++\s*$|<{7} ", content) or re.match(RULE, line):
            lines[number - 1] = f"{line[: -len(content)]}\\{content}"
    return _closed("".join(lines))


def _prose_lines(part: str) -> list[tuple[int, int, str]]:
    """`outline.prose_lines` for a part of a file, where a leading `---` opens no front matter."""
    opener = "x\n"
    lines = outline.prose_lines(opener + part)
    return [(number - 1, offset - len(opener), line) for number, offset, line in lines if number > 1]


def _level(text: str, kind: str) -> int:
    return sections(text)[kind].level


def _closed(text: str) -> str:
    """The text, with the end of a fence or comment that it leaves open."""
    fences = [mark * max(map(len, runs)) for mark in "`~" if (runs := re.findall(mark + "{3,}", text))]
    if not fences and "<!--" not in text:
        return text
    for closer in ("", *(each + newline_of(text) for each in (*fences, "-->"))):
        probe = f"{text}{closer}end"
        if any(start == len(probe) - len("end") for _, start, _ in _prose_lines(probe)):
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
        rules = (at for _, at, line in _prose_lines(body) if re.match(RULE, line))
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
