"""An issue that is only a piece of Markdown, on no tracker yet."""

from __future__ import annotations

from warmstart.base import frontmatter, outline
from warmstart.base.errors import Unreadable
from warmstart.base.text import with_newlines
from warmstart.issues.blocks import find_blocks
from warmstart.issues.model import Issue
from warmstart.issues.trackers.local_file import IssueFile


def issue_in(text: str) -> Issue:
    """The title is the front matter's, or else the first heading, unless that is a block's."""
    text = with_newlines(text, "\n")
    try:
        matter = frontmatter.parse(text)
    except Unreadable:
        matter = None  # a rule across the page, and not front matter
    if matter and matter.text("title"):
        issue = IssueFile("", text).issue
        issue.id = ""
        return issue
    body = matter.body if matter else text
    first = next(iter(outline.headings(body)), None)
    block_lines = {block.start + 1 for block in find_blocks(body).values()}
    if first is None or (first.level > 1 and first.line in block_lines):
        return Issue("", "", body=body.strip("\n"))
    return Issue("", first.title, body=(body[: first.start] + body[first.body :]).strip("\n"))
