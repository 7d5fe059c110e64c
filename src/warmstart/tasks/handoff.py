"""Reads a handoff: its front matter and its sections."""

from __future__ import annotations

import re

from warmstart.base import frontmatter, outline
from warmstart.base.dates import iso_date
from warmstart.base.errors import Unreadable
from warmstart.base.secrets import secret_line
from warmstart.base.text import BOM, checksum, lines_of, nfc, one_line, with_newlines
from warmstart.tasks.places import is_named_as_handoff, name_from, spare_of
from warmstart.tasks.words import NAME_CHARACTERS, is_done, letters, name_key, section_kind

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from warmstart.base.outline import Heading
    from warmstart.base.repo import Repo

BULLET = r"(?:[-*+•・]|\d{1,3}[.)])\s+"
RULE = r" {0,3}(?:(?:-[ \t]*+){3,}+|(?:\*[ \t]*+){3,}+|(?:_[ \t]*+){3,}+)\s*+$"


def read_fields(repo: Repo, path: str) -> dict[str, Any] | None:
    """A `Task`'s fields; None for a file in the folder that is no handoff."""
    try:
        text = repo.read(path)
        outline.refuse_conflict(text)
        matter = frontmatter.parse(text)
    except Unreadable as error:
        return _unreadable(path, error)
    if not is_named_as_handoff(path) and not (matter and "task" in matter.fields):
        return None
    body = matter.body if matter else text.removeprefix(BOM)
    matter = matter or frontmatter.FrontMatter()
    # A rewrite that drops the front matter does not make it another task.
    identity = matter if "task" in matter.fields else frontmatter.parse(spare(repo, path)) or matter
    written = _value(identity, "task")
    name, state = one_line(written or name_from(path), NAME_CHARACTERS), _value(matter, "state")
    when = matter.text("updated") or matter.text("date")
    date = iso_date(when) or ""
    clock = re.search(r"\d\d:\d\d(?::\d\d)?", when)
    written_in = any(line.strip()[:1] not in ("", "#") for line in lines_of(body))
    required = {"task": "task" in matter.fields, "state": bool(state)}
    fields = {
        "name": nfc(name),
        "key": name_key(name),
        "state": state,
        "done": is_done(state),
        "next": nfc(one_line("; ".join(_steps(section(text, "next")[:4000])), 300)),
        "issue": _value(matter, "issue") or _value(identity, "issue"),
        "updated": date,
        "noted": f"{date} {clock[0]}" if date and clock else date,
        "commit": _commit(matter.text("commit")),
        "base": _commit(matter.text("base") or identity.text("base")),
        "record": _value(matter, "record"),
        "digest": checksum(with_newlines(text, "\n")),
        "by_hand": "checksum" in matter.fields and matter.text("checksum") != checksum_of(body),
        "lines": len(lines_of(text)),
        "empty": "" if written_in else "sections" if body.strip() else "body",
        "missing": ", ".join(key for key, is_there in required.items() if not is_there),
        "blank_name_line": matter.line("task") if "task" in matter.fields and not written else 0,
        "state_line": matter.line("state"),
        "secret_line": secret_line(text),
    }
    return {field: value for field, value in fields.items() if value}


def checksum_of(body: str) -> str:
    """Of the words alone, so that a formatter or other line ends are no edit."""
    return checksum(letters(body))


def spare(repo: Repo, path: str) -> str:
    """A handoff as a command last wrote it in this worktree; empty if none has."""
    try:
        text = repo.read_optional(spare_of(path)) or ""
        frontmatter.parse(text)
    except (Unreadable, OSError):
        return ""
    return text


def _steps(body: str) -> list[str]:
    """What is still to do: no subheading, and nothing that is ticked off or struck out."""
    found = items("\n".join("" if line.startswith("##") else line for line in body.split("\n")))
    return [
        step.removeprefix("[ ] ")
        for step in found
        if not step.startswith(("[x] ", "[X] ", "✅")) and not step[:2] == step[-2:] == "~~"
    ]


def _unreadable(path: str, error: Unreadable) -> dict[str, Any]:
    name = nfc(name_from(path))
    return {"name": name, "key": name_key(name), "problem": error.reason, "problem_line": error.line}


def _value(matter: frontmatter.FrontMatter, key: str) -> str:
    return nfc(one_line(matter.text(key)))


def _commit(text: str) -> str:
    """Only a hash may reach git's command line."""
    return text.lower() if re.fullmatch(r"[0-9a-fA-F]{7,64}", text) else ""


def sections(text: str) -> dict[str, Heading]:
    """The first heading of each kind, with `end` where its own text ends."""
    headings = outline.headings(text)
    # A lone level-one heading above deeper ones is the title, whatever it says.
    if len(headings) > 1 and headings[0].level == 1 and all(each.level > 1 for each in headings[1:]):
        headings = headings[1:]
    found: dict[str, Heading] = {}
    last = None
    for heading in headings:
        if kind := section_kind(heading.title):
            # A section nested under another is its own, so that replacing Next never takes a decision.
            if last and (kind not in found or kind == "decisions"):
                last.end = min(last.end, heading.start)
            if kind not in found:
                last = found[kind] = heading
    return found


def section(text: str, kind: str) -> str:
    """What a section says; empty if there is none."""
    heading = sections(text).get(kind)
    return with_newlines(text[heading.body : heading.end], "\n").strip() if heading else ""


def decisions(text: str) -> list[str]:
    return items(section(text, "decisions"))


def items(body: str) -> list[str]:
    """A section's bullets and paragraphs, without their markers."""
    found: list[list[str]] = []
    apart = True
    for line in body.split("\n"):
        content = line.strip()
        is_comment = content.startswith("<!--") and content[4:].endswith("-->")
        if not content or is_comment or (not content.strip("-*_ \t") and re.match(RULE, line)):
            apart = True
            continue
        bullet = None if line[0].isalpha() else re.match(BULLET, line)
        if bullet or not found or (apart and not line[0].isspace()):
            found.append([])
        found[-1].append(line[bullet.end() if bullet else 0 :].strip())
        apart = False
    return [" ".join(lines) for lines in found]
