import json

import pytest

from warmstart.issues.blocks import read_blocks


def link(kind, target):
    return {"depends_on_id": target, "type": kind}


BEADS = [
    {
        "id": "bd-1",
        "title": "Epic",
        "issue_type": "epic",
        "priority": 0,
        "dependencies": [link("blocks", "bd-1.1")],
    },
    {
        "id": "bd-1.1",
        "title": "자식",
        "description": "Why.",
        "design": "How.",
        "acceptance_criteria": "Check.",
        "notes": "Aside.",
        "status": "in_progress",
        "estimated_minutes": 240,
        "created_at": "2026-01-30T12:58:59.518798334-08:00",
        "dependencies": [link("parent-child", "bd-1"), link("blocks", "bd-2"), link("blocks", "other-9")],
        "comments": [
            {"author": "kim", "text": "Use ghp_" + "a1B2" * 9, "created_at": "2026-02-01T00:00:00Z"}
        ],
    },
    {"id": "bd-2", "title": "Old", "status": "closed", "close_reason": "Shipped."},
    {"id": "bd-3", "title": "Deleted", "status": "tombstone"},
]
JSONL = "".join(json.dumps(record) + "\n" for record in BEADS)
TASK = """\
---
id: TASK-1
title: >-
  Refund: a title that is
  folded
status: In Progress
assignee:
  - '@kim'
created_date: '2027-01-02 11:02'
labels:
  - api
dependencies:
  - task-2
references:
  - src/a.py
priority: high
---

## Description

<!-- SECTION:DESCRIPTION:BEGIN -->
Why.
<!-- SECTION:DESCRIPTION:END -->

## Acceptance Criteria
<!-- AC:BEGIN -->
- [ ] #1 Check.
<!-- AC:END -->

## Implementation Plan

<!-- SECTION:PLAN:BEGIN -->
How.
<!-- SECTION:PLAN:END -->

## Comments

<!-- COMMENTS:BEGIN -->
author: @kim
created: 2027-01-02 11:03
---
Hello.
---
<!-- COMMENTS:END -->
"""
GITHUB = [
    {
        "number": 1,
        "title": "Same",
        "body": "Line.\r\nNext.",
        "state": "OPEN",
        "labels": [{"name": "priority: high"}],
        "milestone": {"title": "v2"},
        "blockedBy": {"nodes": [{"number": 2}], "totalCount": 1},
    },
    {
        "number": 2,
        "title": "Same",
        "body": None,
        "state": "CLOSED",
        "stateReason": "NOT_PLANNED",
        "parent": None,
    },
]


def imported(issues, *arguments, **options):
    """By the other tool's id. Importing again must change nothing."""
    rows = issues.json("import", *arguments, **options)
    before = issues.files()
    assert {row["action"] for row in issues.json("import", *arguments, **options)} == {"unchanged"}
    assert issues.files() == before
    return {row["from"]: issues.show(row["id"]) for row in rows}


def test_beads_keep_their_text_fields_and_links(issues, project):
    path = project.write(".beads/issues.jsonl", "\ufeff" + JSONL.replace("\n", "\r\n"))
    preview = issues.run("import", path, "--dry-run")
    assert "other-9" in preview.stderr and "secret" in preview.stderr and not issues.files()
    found = imported(issues, ".")
    epic, child, old = found.pop("bd-1"), found.pop("bd-1.1"), found.pop("bd-2")
    assert not found
    assert read_blocks(child["body"]) == {"background": "Why.", "direction": "How.", "done_when": "Check."}
    assert "Aside." in child["body"] and child["comments"][0]["body"] == "Use [secret removed]"
    assert (child["state"], child["estimate"], child["created"]) == ("started", 0.5, "2026-01-30T20:58:59Z")
    assert (child["parent"], child["blockers"], epic["blockers"]) == (epic["id"], [old["id"]], [child["id"]])
    assert (epic["priority"], old["state"], old["comments"][0]["body"]) == ("urgent", "closed", "Shipped.")


def test_a_backlog_folder_is_read_with_its_drafts_and_finished_tasks(issues, project):
    project.write("backlog/tasks/task-1 - Refund.md", TASK)
    for path, key in (("completed/a", "task-2"), ("drafts/b", "DRAFT-1"), ("archive/tasks/c", "TASK-3")):
        project.write(f"backlog/{path}.md", f"---\nid: {key}\ntitle: T\nstatus: To Do\n---\n")
    project.write("backlog/docs/doc-1.md", "---\nid: doc-1\ntitle: Not a task\n---\n")
    found = imported(issues, "backlog")
    states = {key: issue["resolution"] or issue["state"] for key, issue in found.items()}
    assert states == {"TASK-1": "started", "TASK-2": "done", "DRAFT-1": "backlog", "TASK-3": "dropped"}
    task = found["TASK-1"]
    assert (task["title"], task["blockers"]) == ("Refund: a title that is folded", [found["TASK-2"]["id"]])
    blocks = {
        "background": "Why.",
        "done_when": "- [ ] Check.",
        "direction": "How.",
        "entry_points": "- `src/a.py`",
    }
    assert read_blocks(task["body"]) == blocks
    assert task["comments"] == [{"author": "@kim", "created": "2027-01-02T11:03:00Z", "body": "Hello."}]


def test_github_issues_with_one_title_stay_two(issues):
    found = imported(issues, "-", stdin=json.dumps(GITHUB, indent=2))
    first, second = found["#1"], found["#2"]
    assert (first["body"], first["priority"], first["project"]) == ("Line.\nNext.", "high", "v2")
    assert (first["blockers"], second["resolution"]) == ([second["id"]], "dropped")


def test_later_edits_survive_and_another_project_with_the_same_ids_is_not_taken_for_this_one(issues):
    key = imported(issues, "-", stdin=JSONL)["bd-1.1"]["id"]
    issues.run("edit", key, "--title", "Renamed")
    assert {row["action"] for row in issues.json("import", "-", stdin=JSONL)} == {"unchanged"}
    other = json.dumps({"id": "bd-1.1", "title": "Unrelated", "created_at": "2025-01-01T00:00:00Z"})
    assert issues.json("import", "-", stdin=other)[0]["action"] == "created"


def test_closed_issues_can_be_left_out_with_the_links_to_them(issues):
    found = imported(issues, "-", "--skip-closed", stdin=json.dumps(GITHUB))
    assert [(key, issue["blockers"]) for key, issue in found.items()] == [("#1", [])]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (JSONL + '{"id": "bd-4", "tit', ":5: is not valid JSON"),
        ('{"id": "bd-1"}', "`title`"),
        ('{"id": "bd-1", "title": "T", "labels": 3}', "`labels`"),
        ('[{"number": 1, "title": "T"}]', "no descriptions"),
        ("id,title\n1,T\n", "no export"),
        ("[" * 100_000, "not valid JSON"),
    ],
    ids=range(6),
)
def test_a_bad_export_is_refused_whole_with_its_cause(issues, text, cause):
    assert cause in issues.run("import", "-", stdin=text, status=1).stderr
    assert not issues.files()


def test_a_backlog_link_survives_a_change_of_prefix(issues, project):
    project.write("backlog/tasks/a.md", "---\nid: BACK-4\ntitle: First\n---\n")
    project.write("backlog/tasks/b.md", "---\nid: BACK-5\ntitle: Second\ndependencies: [task-4]\n---\n")
    first, second = issues.json("import", "backlog")
    assert second["blockers"] == [first["id"]]
