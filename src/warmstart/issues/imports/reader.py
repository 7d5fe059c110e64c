"""Tells the formats apart by what they hold, and reads the whole export before anything is written."""

from __future__ import annotations

import os
from collections.abc import Callable

from warmstart.base.errors import Unreadable
from warmstart.base.messages import say
from warmstart.base.text import with_newlines
from warmstart.issues.imports import backlog, beads, github
from warmstart.issues.imports.record import Record
from warmstart.issues.json_text import parse_json
from warmstart.issues.model import Issue

MAX_BYTES = 128 << 20


def read_export(name: str, read: Callable[[str], str]) -> tuple[list[Issue], list[str]]:
    """The issues in a file or folder, and notes. `read` gives a file's text."""
    if os.path.isdir(name):
        if paths := backlog.task_files(name):
            return [backlog.read(path, read(path)) for path in paths], []
        exports = (os.path.join(name, *parts) for parts in (["issues.jsonl"], [".beads", "issues.jsonl"]))
        name = next(filter(os.path.isfile, exports), name)
    text = "" if os.path.isdir(name) else with_newlines(read(name), "\n")
    if text.lstrip().startswith("---"):
        return [backlog.read(name, text)], []
    if not text.lstrip().startswith(("[", "{")):
        raise Unreadable(say("issues.import_format", fields=github.FIELDS), path=name)
    records = _records(text, name)
    if any("number" in each.values or "body" in each.values for each in records):
        if not any("body" in each.values for each in records):
            raise Unreadable(say("issues.import_no_body", fields=github.FIELDS), path=name)
        issues = [github.read(each) for each in records if "pull_request" not in each.values]
    else:
        issues = [beads.read(each) for each in records if beads.is_work(each)]
    left_out = len(records) - len(issues)
    notes = [say("issues.import_not_work", count=left_out)] if left_out else []
    # A log of changes names an issue more than once, and its last word counts.
    return list({(issue.id, issue.created): issue for issue in issues}.values()), notes


def _records(text: str, name: str) -> list[Record]:
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if lines[0][1].strip().startswith("{") and lines[0][1].strip() != "{":
        return [Record(parse_json(line, name, number), name, number) for number, line in lines]
    data = parse_json(text, name)
    entries = data if isinstance(data, list) else [data]
    return [Record(entry, f"{name}[{number}]") for number, entry in enumerate(entries, 1)]
