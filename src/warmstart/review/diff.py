"""`review diff`: does a change revive a retired design, settle an open matter, or miss its issue's criteria?

The reviewer reads retired bodies, so it may answer only with ids and numbers. Every word of the result is
looked up on our side: a record's label, a line that the change added, a criterion of the issue.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from warmstart.base import shapes
from warmstart.base.errors import UserError
from warmstart.base.messages import say
from warmstart.base.repo import Repo
from warmstart.base.secrets import redact
from warmstart.base.text import lines_of, one_line, shell_word
from warmstart.docs.catalog import Catalog
from warmstart.issues.blocks import is_blank, read_blocks
from warmstart.issues.model import Issue
from warmstart.review import records
from warmstart.review.change import Change, FileChange
from warmstart.review.records import Record
from warmstart.review.reviewer import Reviewer
from warmstart.review.settings import Settings
from warmstart.review.templates import framed, instructions, size

MAX_LINES_SHOWN = 10
_REMOVED = "[secret removed]"
_FRAMES_BYTES = 200
_LINES = shapes.list_of(shapes.NUMBER)
_ANSWER = shapes.record(
    findings=shapes.list_of(shapes.record(record=shapes.TEXT, lines=_LINES)),
    criteria=shapes.list_of(
        shapes.record(
            number=shapes.NUMBER,
            status=shapes.one_of(shapes.TEXT, "met", "unmet", "unknown"),
            lines=_LINES,
        )
    ),
)


class DiffReview:
    """What fits in the prompt, and what does not. A file or a record is sent whole or not at all."""

    def __init__(
        self,
        repo: Repo,
        settings: Settings,
        *,
        base: str | None = None,
        paths: Sequence[str] = (),
        untracked: bool = False,
        issue: Issue | None = None,
    ) -> None:
        self.issue = issue
        self.criteria = criteria_of(issue) if issue else []
        self.catalog = Catalog(repo)
        self.change = Change(self.catalog, base, paths, untracked)
        self.records: dict[str, Record] = {}
        self.records_cut: list[Record] = []
        self._files: list[str] = []
        self._added: list[dict[str, Any]] = []  # the line that the reviewer knows as N is at N - 1
        room = settings.max_bytes - size(self.prompt()) - _FRAMES_BYTES
        if issue and room < 0:
            raise UserError(say("review.too_long", name=issue.id, limit=f"{settings.max_bytes:,}"))
        wanted = records.candidates(self.catalog, self.change.files) if self.change.files else []
        reserved = min(sum(size(_record_text(each)) + 2 for each in wanted), room // 3)
        self._fit_records(wanted, reserved + self._fit_files(room - reserved))

    def _fit_files(self, room: int) -> int:
        """The smallest first, so that one fixture does not crowd out the code. Returns the room left."""
        for file in sorted(self.change.files, key=lambda each: sum(len(line.text) for line in each.lines)):
            text = _file_text(file, len(self._added))
            if size(text) + 2 > room:
                self.change.leave_out("cut", file.path)
                continue
            room -= size(text) + 2
            self._files.append(text)
            self._added += [
                {"path": file.path, "line": line.number, "text": one_line(line.text, 200)}
                for line in file.lines
                if line.mark == "+"
            ]
        return room

    def _fit_records(self, wanted: list[Record], room: int) -> None:
        for each in wanted:
            needed = size(_record_text(each)) + 2
            if each.body is None or needed > room:
                self.records_cut.append(each)
            else:
                self.records[each.key], room = each, room - needed

    def prompt(self, *, retired_bodies: bool = True) -> str:
        numbered = [f"{number}. {text}" for number, text in enumerate(self.criteria, 1)]
        parts = [
            instructions("diff"),
            *(_record_text(each, retired_bodies) for each in self.records.values()),
            framed("criteria", "\n".join(numbered)) if numbered else "",
            framed("change", "\n\n".join(self._files)),
        ]
        return "\n\n".join(filter(None, parts))

    @property
    def has_question(self) -> bool:
        """False where no reviewer is needed: nothing was changed, or there is nothing to hold it against."""
        return bool(self._files and self.criteria) or bool(self._added and self.records)

    def coverage(self) -> dict[str, Any]:
        """What is sent and what is not."""
        return {
            "files": len(self._files),
            "records": len(self.records),
            "records_cut": [each.doc.id for each in self.records_cut],
            "unreadable": [doc.path for doc in self.catalog.docs if doc.problem],
            "left_out": {reason: sorted(paths) for reason, paths in self.change.left_out.items()},
            "secrets_removed": self.prompt().count(_REMOVED),
        }

    def run(self, reviewer: Reviewer | None) -> dict[str, Any]:
        """Give a reviewer if `has_question`."""
        findings: list[dict[str, Any]] = []
        criteria = [
            {"text": text, "status": "unknown", "lines": [], "more_lines": 0} for text in self.criteria
        ]
        if reviewer:
            answer = reviewer.ask(self.prompt(), _ANSWER, sealed=True)
            findings = self._findings(reviewer, answer["findings"])
            criteria = self._criteria(reviewer, answer["criteria"])
        coverage = self.coverage()
        return {
            "kind": "diff",
            "method": "blind",
            "reviewer": reviewer.name if reviewer else None,
            "verdict": _verdict(findings, criteria, coverage, asked=bool(reviewer)),
            "findings": findings,
            "issue": self.issue.id if self.issue else None,
            "criteria": criteria,
            **coverage,
        }

    def _findings(self, reviewer: Reviewer, given: list[dict[str, Any]]) -> list[dict[str, Any]]:
        cited: dict[str, list[int]] = {}
        for each in given:
            if each["record"] not in self.records:
                raise reviewer.malformed("record")
            if not each["lines"]:
                raise reviewer.malformed("lines")
            cited.setdefault(each["record"], []).extend(each["lines"])
        return [
            {
                "code": "revival" if record.doc.is_retired else "undecided",
                "doc": record.doc.id,
                "label": self.catalog.label(record.doc),
                **self._cited(reviewer, cited[key]),
            }
            for key, record in self.records.items()
            if key in cited
        ]

    def _criteria(self, reviewer: Reviewer, given: list[dict[str, Any]]) -> list[dict[str, Any]]:
        given = sorted(given, key=lambda each: each["number"])
        if [each["number"] for each in given] != list(range(1, len(self.criteria) + 1)):
            raise reviewer.malformed("criteria")
        return [
            {"text": text, "status": each["status"], **self._cited(reviewer, each["lines"])}
            for text, each in zip(self.criteria, given, strict=True)
        ]

    def _cited(self, reviewer: Reviewer, numbers: list[int]) -> dict[str, Any]:
        if not all(1 <= number <= len(self._added) for number in numbers):
            raise reviewer.malformed("lines")
        lines = [self._added[number - 1] for number in sorted(set(numbers))]
        return {"lines": lines[:MAX_LINES_SHOWN], "more_lines": len(lines[MAX_LINES_SHOWN:])}


def _verdict(
    findings: list[dict[str, Any]], criteria: list[dict[str, Any]], coverage: dict[str, Any], *, asked: bool
) -> str:
    statuses = {each["status"] for each in criteria}
    if findings or "unmet" in statuses:
        return "findings"
    left_out = coverage["left_out"]
    all_untracked = "untracked" in left_out and not coverage["files"]
    unseen = coverage["records_cut"] or coverage["unreadable"] or {"cut", "moved_record"} & set(left_out)
    if unseen or all_untracked or "unknown" in statuses:
        return "incomplete"
    return "clean" if asked else "nothing"


def criteria_of(issue: Issue) -> list[str]:
    """The items of Done when, or its paragraphs. An indented line belongs to the item above."""
    block = read_blocks(issue.body).get("done_when", "")
    if is_blank(block):
        raise UserError(say("review.no_done_when", id=shell_word(issue.id)))
    # A ticked box is the author's claim, which the reviewer should not hear.
    items = re.split(r"(?m)^(?:[-*+]|\d{1,3}[.)])[ \t]+(?:\[[ xX]\])?|\n\n(?=\S)", redact(block)[0])
    return list(filter(None, map(one_line, items)))


def _file_text(file: FileChange, number: int) -> str:
    rows = [redact(one_line(f"File {file.path} ({file.how})"))[0]]
    for line in file.lines:
        number += line.mark == "+"
        rows.append(f"{number if line.mark == '+' else '':>4} {line.mark}{line.text}")
    return "\n".join(rows)


def _record_text(record: Record, retired_body: bool = True) -> str:
    body = record.body or ""
    if record.doc.is_retired and not retired_body:
        body = say("review.body_withheld", count=len(lines_of(body)))
    return framed("record", f"{record.heading}\n\n{body}")
