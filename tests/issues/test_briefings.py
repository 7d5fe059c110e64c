import json
import time

from warmstart.base import log
from warmstart.base.repo import Repo


def test_daily_says_what_is_in_flight_what_is_next_and_what_to_mend(issues, project):
    thin = issues.new("Redesign <b>refunds</b>", "--body", "## Background\n\nTBD")
    ready = issues.ready("Refunds are paid twice")
    issues.ready("Blocked", "--blocked-by", thin)
    project.run("task", "start", "export", "--background", "Why.", "--next", "write the test")
    project.write("handoffs/HANDOFF-old.md", "---\ntask: old\nstate: done\n---\n")
    project.doc("docs/decisions/a.md", "ADR-1", "Due", review_by="2020-01-01")
    project.doc("docs/decisions/b.md", "ADR-2", "Not due", review_by="2999-01-01")
    project.doc("docs/decisions/c.md", "ADR-3", "Retired", "deprecated", review_by="2020-01-01")
    before, data = issues.files(), project.json("daily")
    assert [row["name"] for row in data["tasks"] + data["to_clear"]] == ["export", "old"]
    assert [row["id"] for row in data["next"] + data["thin"] + data["review_due"]] == [ready, thin, "ADR-1"]
    assert data["thin"][0]["empty"] and issues.files() == before
    page = project.run("daily").stdout
    for command in (f"task start --issue {ready}", f"issue edit {thin} --background", "doc confirm ADR-1"):
        assert f"`warmstart {command}" in page
    assert "\\<b>" in page and "Blocked" not in page


def test_weekly_gives_the_rate_its_trend_goals_drift_and_unwatched_records(issues, project):
    project.configure('goals = ["G1: fewer tickets", "Faster checkout"]\n')
    issues.ready("Refunds are paid twice", "--commitment", "Serves G1.")
    issues.new("Redesign refunds", "--entry-points", "`src/webhooks.py`")
    issues.run("close", issues.new("Shipped", "--goal", "checkout"))
    project.doc("docs/decisions/a.md", "ADR-1", "Old way", "deprecated", body="MARKER\n")
    project.doc("docs/decisions/b.md", "ADR-2", "Watched", "deprecated", watch="[save_address]")
    old = {"at": time.time() - 14 * 86400}
    project.write(
        ".warmstart/state/log/cold-start.jsonl",
        json.dumps({**old, "subject": "local", "ready": 1, "active": 4}) + "\n",
    )
    project.write(
        ".warmstart/state/log/drift.jsonl", json.dumps({**old, "code": "revival", "path": "old.py"}) + "\n"
    )
    for _ in range(2):
        log.record(Repo(str(project.root)), "drift", code="revival", path="a.py", doc="ADR-2")
    data = project.json("weekly")
    assert [point["rate"] for point in data["trend"]] == [0.25, data["cold_start"]["rate"]] == [0.25, 0.5]
    assert data["weakest"] != "where" and data["drift"]["by_code"] == {"revival": 1}
    rows = [("G1: fewer tickets", 1, 1, 0), ("Faster checkout", 0, 0, 1), (None, 1, 0, 0)]
    assert [tuple(row.values()) for row in data["goals"]] == rows
    assert [row["id"] for row in data["unwatched"]] == ["ADR-1"]
    page = project.run("weekly").stdout
    assert "50% (1/2)" in page and "estimate" in page and "MARKER" not in page
    assert len(project.json("weekly", "--label", "other")["trend"]) == 0


def test_briefings_of_an_empty_repository_claim_nothing_and_follow_the_language(project):
    assert project.json("weekly")["cold_start"]["rate"] is None
    project.configure('language = "ko"\n')
    assert (
        "일일 브리핑" in project.run("daily").stdout
        and "활성 이슈가 없습니다" in project.run("weekly").stdout
    )


def test_a_task_starts_from_an_issue_and_ends_in_it(issues, project):
    key = issues.ready("Refunds are paid twice")
    task = project.json("task", "start", "--issue", key)
    handoff = project.read(task["handoff"])
    assert all(
        part in handoff for part in ("idempotency key", "Store each event id", "src/webhooks.py", "pytest")
    )
    assert issues.show(key)["state"] == "started" and not issues.show(key)["comments"]
    project.run("task", "done", task["name"], "--note", "Keyed by event id.", "--comment", "--close")
    shown = issues.show(key)
    assert shown["state"] == "closed" and "Keyed by event id." in shown["comments"][0]["body"]


def test_starting_from_a_thin_or_blocked_issue_says_so(issues, project):
    blocker = issues.new("First")
    key = issues.new("Redesign refunds", "--blocked-by", blocker, "--body", "## Next\nFree text.")
    handoff = project.read(project.json("task", "start", "--issue", key)["handoff"])
    assert (
        "**Next**\nFree text." in handoff
        and f"blocked by {blocker}" in handoff
        and f"issue edit {key}" in handoff
    )


def test_cached_scores_follow_the_code_the_documents_and_the_text(issues, project):
    body = issues.show(issues.ready("Refunds are paid twice"))["body"] + "\n\nSee ADR-1."
    for number in range(25):
        project.write(f".warmstart/issues/i{number}.md", f"# Refunds are paid twice ({number})\n\n{body}\n")
    project.doc("docs/decisions/a.md", "ADR-1", "Retry")

    def reading():
        cached = project.json("daily")
        assert (project.root / ".warmstart/cache/issue-grounds.json").exists()
        (row,) = (each for each in cached["thin"] + cached["next"] if each["id"] == "i7")
        fresh = issues.json("score", "i7")
        assert all(row[name] == fresh[name] for name in ("ready", "total", "advice"))
        return row["advice"]

    seen = [reading()]
    for change in (
        lambda: project.write("src/webhooks.py", "def renamed(): pass\n"),
        lambda: (project.root / "src/webhooks.py").unlink(),
        lambda: project.doc("docs/decisions/a.md", "ADR-1", "Retry", "deprecated"),
        lambda: issues.run("edit", "i7", "--body", "Later."),
    ):
        change()
        seen.append(reading())
    assert seen[1] != seen[2] != seen[3] != seen[4]
