import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from warmstart.issues.blocks import read_blocks
from warmstart.issues.model import Comment, Issue
from warmstart.issues.trackers.local_file import COMMENTS, IssueFile, render

TOKEN = "ghp_" + "a1B2" * 9
BY_HAND = """\
---
# triaged on Monday
id: HMI-18
title: 환불: 정책
Status: In Progress
priority: P1
code: 007
extra:
  nested: [a, b]
---

## 배경

중복 환불.

## 방향

고친다.
"""


def test_a_thin_issue_is_saved_and_the_printed_command_repairs_it(issues):
    out = issues.run("new", "Redesign refunds").stdout
    (row,) = issues.json("list")
    assert "Not ready" in out and f"warmstart issue edit {row['id']} --background" in out
    assert "placeholder" in issues.run("edit", row["id"], "--background", "…", status=2).stderr
    good = issues.show(issues.ready("Refunds are paid twice"))["body"]
    assert issues.json("edit", row["id"], "--body", "-", stdin=good)["score"]["ready"]


def test_priority_never_changes_the_score_and_a_tier_can_be_set_and_unset(issues):
    key = issues.ready("Refunds are paid twice", "--priority", "low")
    before = issues.json("score", key)
    issues.run("edit", key, "--priority", "urgent")
    assert issues.json("score", key) == before
    for tier in ("trivial", "complex"):
        assert issues.json("edit", key, "--tier", tier)["score"]["tier"] == tier
    issues.run("edit", key, "--tier", "auto")
    assert issues.json("score", key) == before


@pytest.mark.parametrize(
    "saved", [BY_HAND, "\ufeff" + BY_HAND.replace("\n", "\r\n"), unicodedata.normalize("NFD", BY_HAND)]
)
def test_an_edit_of_a_file_written_by_hand_changes_only_what_was_named(issues, project, saved):
    path = project.write(".warmstart/issues/refund.md", saved)
    shown = issues.show("hmi-18")
    assert (shown["title"], shown["state"], shown["priority"]) == ("환불: 정책", "started", "high")
    issues.run("edit", "HMI-18", "--direction", "New.", "--priority", "low")
    old = "고친다." if "고친다." in saved else unicodedata.normalize("NFD", "고친다.")
    assert project.read(path) == saved.replace(old, "New.").replace("P1", "low")
    issues.run("close", "HMI-18")
    assert "Status: closed" in project.read(path)


def test_a_plain_markdown_file_is_an_issue(issues, project):
    project.write(".warmstart/issues/slow-login.md", "# Login is slow\n\nSince Monday.\n")
    project.write(".warmstart/issues/README.md", "# About this folder\n")
    assert issues.titles() == ["Login is slow"]
    issues.run("edit", "slow-login", "--direction", "Cache it.", "--priority", "high")
    shown = issues.show("slow-login")
    assert "Since Monday." in shown["body"] and "Cache it." in shown["body"] and shown["priority"] == "high"


def test_unreadable_files_are_named_and_never_overwritten(issues, project):
    issues.new("Good")
    project.write(".warmstart/issues/ws-1.md", "---\nid: ws-1\nlabels: [a\n---\n")
    project.write(".warmstart/issues/ws-2.md", "---\nid: ws-2\n---\n<<<<<<< a\nx\n=======\ny\n>>>>>>> b\n")
    project.write(".warmstart/issues/ws-3.md", "환불".encode("cp949"))
    before, listed = issues.files(), issues.run("list")
    assert "Good" in listed.stdout
    for key in ("ws-1", "ws-2", "ws-3"):
        assert f"{key}.md" in listed.stderr
        assert f"{key}.md" in issues.run("close", key, status=1).stderr
    assert issues.files() == before


def test_an_issue_may_quote_a_merge_conflict(issues):
    key = issues.new("Bad merge", "--body", "See:\n<<<<<<< a\nx\n=======\ny\n>>>>>>> b")
    assert "<<<<<<< a" in issues.show(key)["body"]


def test_a_hand_edit_is_seen_at_once(issues, project):
    path = issues.json("new", "Aaa")["url"]
    assert issues.titles() == issues.titles() == ["Aaa"]
    project.write(path, project.read(path).replace("Aaa", "Bbb"))
    assert issues.titles() == ["Bbb"]


def test_an_id_may_be_cut_short_unless_that_is_ambiguous(issues, project):
    for key in ("ws-7k2m9xqd", "ws-7k2bbbbb", "HMI-180"):
        project.write(f".warmstart/issues/{key}.md", f"---\nid: {key}\ntitle: T\n---\n")
    assert {issues.show(typed)["id"] for typed in ("7k2m", "WS-7K2M", "#ws-7k2m9xqd")} == {"ws-7k2m9xqd"}
    assert "more than one" in issues.run("show", "7k2", status=1).stderr
    assert "Did you mean `HMI-180`" in issues.run("show", "HMI-18", status=1).stderr
    issues.run("show", "../config", status=1)


def test_two_clones_add_close_and_edit_issues_and_merge_cleanly(issues, project):
    closing, shared = issues.ready("To close"), issues.ready("To edit")
    project.commit()
    other = type(issues)(project.clone("other"))
    issues.new("Same title")
    issues.run("close", closing)
    issues.run("edit", shared, "--background", "Ours.")
    other.new("Same title")
    other.run("edit", shared, "--done-when", "Theirs.")
    project.commit()
    other.project.commit()
    project.git("pull", "-q", "--no-rebase", "--no-edit", other.project.root, "main")
    assert sorted(issues.titles()) == ["Same title", "Same title", "To edit"]
    blocks = read_blocks(issues.show(shared)["body"])
    assert (blocks["background"], blocks["done_when"]) == ("Ours.", "Theirs.")


def test_every_one_of_32_parallel_writes_is_kept(issues):
    key = issues.new("Busy")
    kinds = [["comment", key], ["edit", key, "--label"], ["edit", key, "--append", "--background"], ["new"]]
    with ThreadPoolExecutor(32) as pool:
        list(pool.map(lambda number: issues.run(*kinds[number % 4], f"n{number}"), range(32)))
    shown = issues.show(key)
    kept = [each["body"] for each in shown["comments"]] + shown["labels"] + issues.titles()
    kept += read_blocks(shown["body"])["background"].split()
    assert sorted(kept) == sorted(["Busy", *(f"n{number}" for number in range(32))])


def test_a_secret_is_refused_and_never_echoed_while_talk_of_passwords_is_saved(issues):
    key = issues.new("The password page forgets the reset token")
    before = issues.files()
    for arguments in (
        ["new", TOKEN],
        ["edit", key, "--direction", TOKEN],
        ["close", key, "--comment", TOKEN],
    ):
        done = issues.run(*arguments, status=1)
        assert TOKEN not in done.stdout + done.stderr
    assert issues.files() == before


def test_a_dry_run_writes_nothing(issues):
    key = issues.new("One")
    before = issues.files()
    for arguments in (["new", "Two"], ["edit", key, "--title", "Two"], ["comment", key, "Two"]):
        assert "Two" in issues.run(*arguments, "--dry-run").stdout
    assert issues.json("close", key, "--dry-run")["state"] == "closed"
    assert issues.files() == before


def test_awkward_titles_get_safe_distinct_files(issues):
    titles = ["환불 정책", "???", "../x", "CON", "가" * 90, "a: [b] #c"]
    for title in titles:
        issues.new(title)
    assert sorted(issues.titles()) == sorted(titles)
    assert all(len(name.encode()) < 80 for name in issues.files())
    issues.run("new", " ", status=2)


def test_a_list_is_ordered_filtered_and_says_what_it_left_out(issues):
    issues.new("Low", "--priority", "low", "--label", "api")
    parent = issues.new("Urgent", "--priority", "긴급", "--project", "Billing")
    issues.run("edit", issues.new("Begun", "--parent", parent), "--state", "started")
    issues.run("close", issues.new("Gone"), "--dropped")
    assert issues.titles() == ["Begun", "Urgent", "Low"]
    assert issues.titles("list", "--label", "API") == ["Low"]
    assert issues.titles("list", "--project", "billing") == ["Urgent"]
    assert issues.titles("list", "--parent", parent) == ["Begun"]
    assert issues.json("list", "--state", "closed")[0]["resolution"] == "dropped"
    assert "2 more" in issues.run("list", "--limit", "1").stdout


def test_next_gives_only_what_is_unblocked_and_ready(issues):
    blocker = issues.ready("Blocker", "--priority", "low")
    epic = issues.ready("Epic", "--blocked-by", blocker, "--priority", "urgent")
    issues.ready("Child", "--parent", epic)
    issues.new("Redesign everything", "--priority", "urgent")
    assert issues.titles("next") == ["Blocker"]
    assert "not ready: 1" in issues.run("next").stderr
    issues.run("close", blocker)
    assert issues.titles("next") == ["Child"]


def test_a_link_to_nothing_or_in_a_circle_is_refused(issues):
    first = issues.new("First")
    second = issues.new("Second", "--blocked-by", first, "--parent", first)
    for flag in ("--blocked-by", "--parent"):
        assert "circle" in issues.run("edit", first, flag, second, status=1).stderr
        assert "no issue" in issues.run("new", "Third", flag, "ws-nope", status=1).stderr
    assert issues.json("edit", second, "--unblock", first, "--parent", "")["blockers"] == []


def test_a_goal_comes_from_the_config(issues, project):
    project.configure('goals = ["Refunds without tickets", "Faster checkout"]\n')
    body = issues.show(issues.new("One", "--goal", "refunds"))["body"]
    assert read_blocks(body) == {"commitment": "Refunds without tickets"}
    assert "Faster checkout" in issues.run("new", "Two", "--goal", "growth", status=1).stderr


def test_a_file_is_scored_alike_however_it_was_saved_and_grounding_is_only_advice(issues, project):
    key = issues.ready("Refunds are paid twice")
    text = f"# Refunds are paid twice\n\n{issues.show(key)['body']}\n"
    (project.root / "src/webhooks.py").unlink()
    plain = issues.json("score", "-", stdin=text)
    assert issues.json("score", project.write("a.md", "\ufeff" + text.replace("\n", "\r\n"))) == plain
    assert plain["where"] == 2 and any("src/webhooks.py" in line for line in plain["advice"])
    assert issues.json("score", key)["where"] < 2


def test_a_file_can_be_scored_where_warmstart_is_not_set_up(bare):
    assert not bare.json("issue", "score", "-", stdin="# Redesign refunds\n")["ready"]


PIECES = [
    "text",
    COMMENTS,
    "---",
    "> quote",
    "```",
    "## Direction",
    "**2027-01-02T00:00:00Z** kim",
    "",
    "한글",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=5).map(lambda lines: "\n".join(lines).strip())


@given(TEXTS, TEXTS, st.lists(TEXTS.filter(bool), max_size=3))
def test_no_description_or_comment_can_be_mistaken_for_the_other(body, edited, comments):
    file = IssueFile("a.md", render(Issue("ws-1", "T", body=body)))
    for comment in comments:
        file = IssueFile("a.md", file.with_comment(Comment(comment, "kim", "2027-01-02T00:00:00Z")))
    assert (file.issue.body, [each.body for each in file.issue.comments]) == (body, comments)
    new = file.issue.copy()
    new.body = edited
    issue = IssueFile("a.md", file.changed_to(new)).issue
    assert (issue.body, [each.body for each in issue.comments]) == (edited, comments)


@pytest.mark.parametrize(
    "theirs", [["--priority", "low"], ["--label", "bug"], ["--title", "New"], ["--direction", "Skip it."]]
)
def test_one_clone_closes_an_issue_that_another_edits_and_they_merge_cleanly(issues, project, theirs):
    key = issues.ready("Shared", "--priority", "high")
    project.commit()
    other = type(issues)(project.clone("other"))
    issues.run("close", key, "--dropped", "--comment", "Not needed.")
    other.run("edit", key, *theirs)
    project.commit()
    other.project.commit()
    project.git("pull", "-q", "--no-rebase", "--no-edit", other.project.root, "main")
    merged = issues.show(key)
    assert merged["resolution"] == "dropped" and theirs[1] in str(merged)


@pytest.mark.parametrize(
    "text",
    [
        "---\ntitle: T\n---\n## Background\nOLD\n## Direction\nDo it.  \n\n\n",
        "---\r\ntitle: T\r\n---\r\n\r\n\r\n## Background\r\nOLD\r\n\r\n## Direction\nDo it.",
        "\ufeff# T\n\n**Direction**\nDo it.\n\n**Background**\nOLD",
        "# T\n\nBackground: OLD\n\n\n<!-- comments -->\nA remark.",
    ],
)
def test_an_edit_keeps_every_other_byte_of_a_file_written_by_hand(issues, project, text):
    text = text.replace("OLD\n## ", "OLD\n\n## ")
    project.write(".warmstart/issues/a.md", text)
    issues.run("edit", "a", "--background", "New")
    assert issues.files()["a.md"].decode() == text.replace("OLD", "New")


@pytest.mark.parametrize("text", ["", "Some words.", "# Named\n\nWords.\n", "---\nstate: open\n---"])
def test_a_new_description_leaves_the_title_of_a_plain_file(issues, project, text):
    project.write(".warmstart/issues/a.md", text)
    title = issues.show("a")["title"]
    for body in ("## Background\n\nNew.", "---\na: b\n---", ""):
        issues.run("edit", "a", "--body", body)
        assert (issues.show("a")["title"], issues.show("a")["body"]) == (title, body)


def test_an_imported_issue_is_found_by_the_id_that_its_neighbours_cite(issues):
    lines = '{"id": "bd-6yy", "title": "Epic"}\n{"id": "bd-6yy.1", "title": "Child"}\n'
    issues.run("import", "-", stdin=lines)
    assert [issues.show(key)["title"] for key in ("bd-6yy", "BD-6yy.1")] == ["Epic", "Child"]
    issues.run("show", "bd-6yy.2", status=1)


def test_a_body_that_begins_with_the_title_does_not_repeat_it(issues):
    for first, body in (("# Refunds", "Words."), ("# Other", "# Other\n\nWords.")):
        assert issues.show(issues.new("Refunds", "--body", f"{first}\n\nWords."))["body"] == body
