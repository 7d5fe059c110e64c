"""One issue of the built-in tracker as a Markdown file: front matter, description, comments."""

from __future__ import annotations

import re

from warmstart.base import frontmatter, outline
from warmstart.base.text import BOM, lines_of, newline_of, nfc, one_line, with_newlines
from warmstart.issues.model import RESOLUTIONS, TIER_LABEL, TIERS, Comment, Issue
from warmstart.issues.times import now, utc
from warmstart.issues.words import bare, priority_of, state_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

# Comments are quoted below this line, so nothing in one can be taken for a part of the description.
COMMENTS = "<!-- comments -->"
_COMMENT_HEAD = r"\*\*(\d{4}-\d\d-\d\dT[\d:]{8}Z|-)\*\*(.*)"
# What people type by hand, or bring from other tools, for our keys.
_ALIASES = {"state": ("status",), "labels": ("label", "tags"), "blocked_by": ("blockers", "depends_on")}


class IssueFile:
    """Raises Unreadable for broken front matter or an unresolved merge."""

    def __init__(self, path: str, text: str) -> None:
        outline.refuse_conflict(text)
        self.path, self.text = path, text
        self.matter = frontmatter.parse(text) or frontmatter.FrontMatter()
        self.bad_values: list[tuple[int, str, str]] = []  # line, key, value
        body, self._comments = _split(
            self.matter.body if self.matter.body_line > 1 else text.removeprefix(BOM)
        )
        self.issue = self._read(with_newlines(body, "\n").strip("\n").rstrip())

    def key(self, ours: str) -> str:
        """The key that this file uses for one of ours."""
        for alias in () if ours in self.matter.fields else _ALIASES.get(ours, ()):
            if alias in self.matter.fields:
                return alias
        return ours

    def for_rules(self) -> dict[str, Any]:
        """The line of `id`; of `parent` and `blocked_by` if it has either; any `bad` values or `secret`."""
        from warmstart.base.secrets import secret_line

        found: dict[str, Any] = {"id": self.matter.line("id")}
        if self.issue.parent or self.issue.blockers:
            found |= {key: self.matter.line(self.key(key)) for key in ("parent", "blocked_by")}
        if self.bad_values:
            found["bad"] = self.bad_values
        if line := secret_line(self.text):
            found["secret"] = line
        return found

    def _read(self, body: str) -> Issue:
        text, items = self.matter.text, self.matter.items
        name = nfc(self.path.rpartition("/")[2].rpartition(".")[0])
        state, resolution = self._state()
        comments = _read_comments(self._comments)
        created = utc(text("created"))
        moments = [created, utc(text("updated")), utc(text("closed")), *(each.created for each in comments)]
        return Issue(
            id=one_line(nfc(text("id"))) or name,
            title=one_line(nfc(text("title") or next((at.title for at in outline.headings(body)), "")))
            or name,
            state=state,
            resolution=resolution,
            priority=self._priority(),
            estimate=self._estimate(),
            labels=[*items(self.key("labels")), *self._tier_label()],
            parent=text("parent"),
            blockers=items(self.key("blocked_by")),
            project=text("project"),
            cycle=text("cycle"),
            assignee=text("assignee"),
            created=created,
            updated=max(moments),
            url=self.path,
            source=text("source"),
            body=body,
            comments=comments,
        )

    def _state(self) -> tuple[str, str]:
        key = self.key("state")
        word = self.matter.text(key) or "open"
        meant = state_of(word) or state_of(word.partition("(")[0])
        if meant is None:
            self._bad(key)
            return "open", ""
        resolution = bare(self.matter.text("resolution")) if "resolution" in self.matter.fields else ""
        return meant[0], resolution if meant[1] == "done" and resolution in RESOLUTIONS else meant[1]

    def _priority(self) -> str:
        priority = priority_of(self.matter.text("priority")) if "priority" in self.matter.fields else ""
        if priority is None:
            self._bad("priority")
        return priority or ""

    def _estimate(self) -> float | None:
        if not self.matter.text("estimate"):
            return None
        from warmstart.issues.effort import estimate_of

        estimate = estimate_of(self.matter.text("estimate"))
        if estimate is None:
            self._bad("estimate")
        return estimate

    def _tier_label(self) -> list[str]:
        if "tier" not in self.matter.fields:
            return []
        written = bare(self.matter.text("tier"))
        labels = [TIER_LABEL + tier for tier in TIERS if bare(tier) == written]
        if written and not labels:
            self._bad("tier")
        return labels

    def _bad(self, key: str) -> None:
        self.bad_values.append((self.matter.line(key), key, self.matter.text(key)))

    def changed_to(self, new: Issue) -> str:
        """The file's text with only what differs from `new` rewritten."""
        before, after = _fields(self.issue), _fields(new)
        changes = {self.key(key): value or None for key, value in after.items() if value != before[key]}
        if "resolution" in changes:
            changes[self.key("state")] = new.state  # a state typed as "cancelled" holds the old resolution
        if new.state != self.issue.state:
            changes["closed"] = now() if new.state == "closed" else None
        if "tier" in changes and before["labels"] != self.matter.items(self.key("labels")):
            changes[self.key("labels")] = after["labels"] or None  # the old tier was typed among the labels
        text = self.text if new.body == self.issue.body else self._with_body(new.body)
        if text != self.text and IssueFile(self.path, text).issue.title != new.title:
            changes["title"] = new.title  # it was taken from a heading, which is no longer the first
        return frontmatter.update(self._with_room(text, changes), changes) if changes else text

    def _with_room(self, text: str, changes: Mapping[str, object]) -> str:
        """Closing adds its keys below the state: at the end they would conflict with another branch's."""
        span = self.matter.spans.get(self.key("state"))
        added = [key for key in ("resolution", "closed") if changes.get(key) and key not in self.matter.spans]
        lines = lines_of(text)
        if not span or lines[span[0]][0].isspace():
            return text
        room = [f"{key}: new{newline_of(text)}" for key in added]
        return "".join([*lines[: span[1]], *room, *lines[span[1] :]])

    def _with_body(self, body: str) -> str:
        """The lines above and below what differs keep their bytes, whatever their ends."""
        newline = newline_of(self.text)
        lines = lines_of(self.text.removeprefix(BOM).removesuffix(self._comments))
        top = self.matter.body_line - 1
        start = next((at for at in range(top, len(lines)) if lines[at].strip("\r\n")), len(lines))
        old = self.issue.body.split("\n") if self.issue.body else []
        new = _description(body, bool(self._comments)).strip("\n").split("\n")
        above = _shared(old, new)
        below = _shared(old[above:][::-1], new[above:][::-1])
        head, tail = "".join(lines[: start + above]), "".join(lines[start + len(old) - below :])
        written = "".join(line + newline for line in new[above : len(new) - below])
        if not old:
            written = newline * (0 < top == start) + written + newline * bool(self._comments)
        if head and not head.endswith(("\n", "\r")):
            written = newline + written
        text = head + written + tail + self._comments
        if not self.text.endswith(("\n", "\r")) and not tail + self._comments:
            text = text.rstrip("\r\n")
        if not top and text.lstrip().startswith("---"):  # it must not be taken for front matter
            text = f"---{newline}---{newline}{text}"
        return BOM * self.text.startswith(BOM) + text

    def with_comment(self, comment: Comment) -> str:
        added = "" if self.text.endswith(("\n", "\r")) else "\n"
        added += "" if self._comments else f"\n{COMMENTS}\n"
        return self.text + with_newlines(added + _write_comment(comment), newline_of(self.text))


def render(issue: Issue) -> str:
    """A new file. It has no `updated`: two branches that edit one issue would always conflict there."""
    closed = issue.updated if issue.state == "closed" else ""
    # Git cannot merge changes to neighbouring lines, so `id` and `created` stand between those that change.
    fields: dict[str, frontmatter.Value] = {"title": "", "id": issue.id, "state": "", "resolution": ""}
    fields |= {"closed": closed, "created": issue.created, **_fields(issue)}
    head = frontmatter.render({key: value for key, value in fields.items() if value})
    comments = f"\n{COMMENTS}\n" + "".join(map(_write_comment, issue.comments)) if issue.comments else ""
    return head + _description(issue.body, bool(comments)) + comments


def _fields(issue: Issue) -> dict[str, frontmatter.Value]:
    tier = issue.tier or ""
    return {
        "title": issue.title,
        "state": issue.state,
        "resolution": "dropped" if issue.resolution == "dropped" else "",
        "priority": issue.priority,
        "estimate": f"{issue.estimate:g}" if issue.estimate else "",
        "tier": tier,
        "labels": [label for label in issue.labels if bare(label) != bare(TIER_LABEL + tier) or not tier],
        "parent": issue.parent,
        "blocked_by": issue.blockers,
        "project": issue.project,
        "cycle": issue.cycle,
        "assignee": issue.assignee,
        "source": issue.source,
    }


def _description(body: str, comments_follow: bool) -> str:
    """The last marker is the real one, so a description that quotes it gets another after it."""
    body = body.strip("\n").rstrip()
    if "<<<<<<< " in body:  # a pasted conflict must not pass for one in this file
        quoted = {number for number, _, line in outline.prose_lines(body) if line.startswith("<<<<<<< ")}
        body = "".join(" " * (number in quoted) + line for number, line in enumerate(lines_of(body), 1))
    guard = f"\n{COMMENTS}\n" if _split(body)[1] and not comments_follow else ""
    return f"\n{body}\n{guard}" if body else ""


def _shared(old: list[str], new: list[str]) -> int:
    """How many lines the two begin with alike."""
    most = min(len(old), len(new))
    return next((at for at in range(most) if old[at] != new[at]), most)


def _split(text: str) -> tuple[str, str]:
    """The description, and the rest from the marker on."""
    if COMMENTS not in text:
        return text, ""
    lines = lines_of(text)
    at = max((number for number, line in enumerate(lines) if line.rstrip() == COMMENTS), default=len(lines))
    return "".join(lines[:at]), "".join(lines[at:])


def _write_comment(comment: Comment) -> str:
    lines = with_newlines(comment.body, "\n").strip("\n").split("\n")
    head = f"**{comment.created or '-'}** {one_line(comment.author)}".rstrip()
    return f"\n{head}\n\n" + "".join(f"> {line}\n" if line else ">\n" for line in lines)


def _read_comments(text: str) -> list[Comment]:
    """Whatever somebody typed below the marker is shown too, as a part of the comment above it."""
    if not text:
        return []
    entries: list[tuple[str, str, list[str]]] = [("", "", [])]
    for line in with_newlines(text, "\n").split("\n")[1:]:
        if line.startswith("**") and (head := re.fullmatch(_COMMENT_HEAD, line)):
            entries.append((head[2].strip(), head[1].strip("-"), []))
        else:
            entries[-1][2].append(line[1:].removeprefix(" ") if line.startswith(">") else line)
    bodies = (("\n".join(lines).strip("\n"), author, created) for author, created, lines in entries)
    return [Comment(*each) for each in bodies if each[0].strip()]
