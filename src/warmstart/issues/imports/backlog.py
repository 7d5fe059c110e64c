"""Backlog.md: its folder of task files."""

from __future__ import annotations

import os
import re

from warmstart.base import files, frontmatter, outline
from warmstart.base.errors import Unreadable
from warmstart.base.messages import language, say
from warmstart.base.scanning import scan
from warmstart.base.text import with_newlines
from warmstart.issues.blocks import compose, is_blank, read_blocks
from warmstart.issues.imports.record import description
from warmstart.issues.model import Comment, Issue
from warmstart.issues.times import utc
from warmstart.issues.words import bare, priority_of, state_of

# Where a task's file lies overrides its status.
_FOLDERS = {
    "tasks": None,
    "drafts": ("backlog", ""),
    "completed": ("closed", "done"),
    "archive": ("closed", "dropped"),
}
_PLACES = ("references", "documentation", "modified_files")
_MARKER = r"(?m)^<!-- (?:SECTION:\w+|AC|DOD):(?:BEGIN|END) -->[ \t]*\n?"
_COMMENTS = r"(?s)<!-- COMMENTS:BEGIN -->\n(.*)<!-- COMMENTS:END -->"
_COMMENT_HEAD = r"(?m)^(?:author: (.*)\n)?created: (.*)\n\s*+---\n"


def task_files(folder: str) -> list[str]:
    """The tasks below a project, its `backlog` folder, or any one folder of them."""
    for home in (os.path.join(folder, name) for name in ("backlog", ".backlog", "")):
        below = [name for name in ("tasks", "drafts", "completed") if os.path.isdir(os.path.join(home, name))]
        if below:
            below += ["archive/tasks", "archive/drafts"]
            return _without_readme(
                home, [path for name in below for path in scan(home, {name: files.MARKDOWN})]
            )
    return _without_readme(folder, [name for name in os.listdir(folder) if name.lower().endswith(".md")])


def _without_readme(home: str, paths: list[str]) -> list[str]:
    return [os.path.join(home, path) for path in sorted(paths) if not path.lower().endswith("readme.md")]


def read(path: str, text: str) -> Issue:
    try:
        outline.refuse_conflict(text)
        matter = frontmatter.parse(with_newlines(text, "\n"))
    except Unreadable as error:
        raise error.at(path) from None
    if matter is None or not (matter.text("id") and matter.text("title")):
        raise Unreadable(say("issues.import_not_task"), path=path)
    status = matter.text("status") or "open"
    state, resolution = _state(path, status)
    body, comments = _take_comments(matter.body)
    return Issue(
        matter.text("id").upper(),
        matter.text("title"),
        state,
        resolution,
        priority=priority_of(matter.text("priority")) or "",
        labels=matter.items("labels") + ([] if state_of(status) else [status]),
        parent=_linked(matter.text("parent_task_id") or matter.text("parent"), matter.text("id")),
        blockers=[_linked(key, matter.text("id")) for key in matter.items("dependencies")],
        project=matter.text("milestone"),
        assignee=matter.text("assignee"),
        created=utc(matter.text("created_date")),
        updated=utc(matter.text("updated_date")),
        source=f"backlog:{matter.text('id').upper()}",
        body=_description(body, [each for key in _PLACES for each in matter.items(key)]),
        comments=comments,
    )


def _linked(key: str, own: str) -> str:
    """A project that changed its prefix still has `task-4` in its links, for what is now `BACK-4`."""
    prefix = own.upper().rpartition("-")[0]
    renamed = prefix not in ("", "DRAFT") and key.upper().startswith("TASK-")
    return prefix + key[4:] if renamed else key.upper()


def _state(path: str, status: str) -> tuple[str, str]:
    stated = state_of(status) or ("open", "")
    *_, above, folder, _ = ["", "", *os.path.abspath(path).split(os.sep)]
    placed = _FOLDERS["archive"] if above == "archive" else _FOLDERS.get(folder)
    return placed if placed and stated[0] != "closed" else stated


def _take_comments(body: str) -> tuple[str, list[Comment]]:
    found = re.search(_COMMENTS, body)
    if not found:
        return body, []
    first, *rest = re.split(_COMMENT_HEAD, found[1])
    entries = [(first, "", ""), *zip(rest[2::3], rest[::3], rest[1::3], strict=True)]
    comments = [
        Comment(text.strip().removesuffix("---").strip(), who or "", utc(when)) for text, who, when in entries
    ]
    return body[: found.start()] + body[found.end() :], [each for each in comments if each.body]


def _description(body: str, references: list[str]) -> str:
    """Its other sections are kept as they are: "Acceptance Criteria" is Done when by another name."""
    body = re.sub(r"(?m)^(- \[[ xX]\]) #\d+ ", r"\1 ", re.sub(_MARKER, "", body))
    tops = [each for each in outline.headings(body) if each.level == 2]
    parts = [body[: tops[0].start] if tops else description(body.strip(), {})]
    for each, end in zip(tops, [*(later.start for later in tops[1:]), len(body)], strict=False):
        content = body[each.body : end].strip("\n")
        if not is_blank(content):
            parts.append(
                description(content, {}) if bare(each.title) == "description" else body[each.start : end]
            )
    text = "\n\n".join(part.strip() for part in parts if part.strip())
    listed = "\n".join(f"- {each}" if "://" in each else f"- `{each}`" for each in references)
    more = listed if "entry_points" in read_blocks(text) else compose({"entry_points": listed}, language())
    return "\n\n".join(filter(None, [text, more]))
