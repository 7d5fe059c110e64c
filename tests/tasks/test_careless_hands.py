"""Handoffs that are rewritten, deleted or left on another branch, and notes that are sent twice."""

import datetime
import os

import pytest

from tests.tasks.common import HANDOFF, INDEX, board, codes, edit, states, write_task
from warmstart.base.repo import Repo
from warmstart.tasks.rules import after_edit


def age(project):
    edit(project, HANDOFF, str(datetime.date.today()), "2020-01-05")


def test_an_edit_by_hand_ends_staleness_and_a_formatter_does_not(refunds):
    age(refunds)
    edit(refunds, HANDOFF, "Write the test.\n", "* Write the\r\n  test.\r\n")
    assert codes(refunds) == ["handoff-stale"]
    edit(refunds, HANDOFF, "Write", "Run")
    refunds.commit()
    assert codes(refunds) == codes(refunds.clone("clone")) == []
    assert "edited by hand" in refunds.run("task", "resume", "refunds").stdout
    os.utime(refunds.root / HANDOFF, (1e9, 1e9))
    assert codes(refunds) == ["handoff-stale"]


def test_a_later_checkout_does_not_hide_an_edit_by_hand(refunds):
    refunds.commit()
    edit(refunds, HANDOFF, "Write the test.", "Ship it.")
    refunds.worktree("feature")
    assert [task["next"] for task in refunds.json("task", "list")] == ["Ship it."]


def test_a_blind_rewrite_keeps_the_task_and_is_told_where_its_decisions_are(project):
    path = project.json("task", "start", "Fix: login", "--decision", "No cookies", "--session", "a")[
        "handoff"
    ]
    project.write(path, "# Login\n\n## Next steps\n- retry\n")
    found = {each.code: each.message for each in after_edit(Repo(str(project.root)), path)}
    copy = ".warmstart/state/noted/HANDOFF-fix-login.md"
    assert copy in found["handoff-decisions-lost"] and "No cookies" in project.read(copy)
    project.run("task", "note", "--state", "retrying", "--session", "a")
    assert states(project) == {"Fix: login": "retrying"} and "base: " in project.read(path)


def test_rewording_a_decision_draws_nothing(refunds):
    refunds.run("task", "note", "refunds", "--decision", "No cookies")
    edit(refunds, HANDOFF, "No cookies", "Tokens only")
    assert after_edit(Repo(str(refunds.root)), HANDOFF) == []


def test_a_deleted_handoff_that_was_in_no_commit_can_be_restored(refunds):
    text = refunds.read(HANDOFF)
    assert refunds.json("task", "restore") == []
    refunds.git("clean", "-fdq")
    assert "task restore refunds" in refunds.run("task", "resume", "refunds", status=1).stderr
    refunds.run("task", "restore", "refunds")
    assert refunds.read(HANDOFF) == text


def test_a_task_that_is_not_here_is_said_to_be_on_its_branch_or_cleared(project):
    project.write(".gitignore", INDEX)
    project.commit()
    project.git("checkout", "-qb", "side")
    project.run("task", "start", "refunds")
    project.commit()
    project.git("checkout", "-q", "-")
    assert "last noted on side" in project.run("task", "resume", "refunds", status=1).stderr
    project.git("checkout", "-q", "side")
    project.run("task", "done", "refunds", "--note", "Given up.")
    project.run("task", "clear", "--yes")
    assert "has been cleared" in project.run("task", "note", "refunds", "--next", "x", status=1).stderr


def test_a_note_sent_twice_counts_once_but_a_change_of_mind_is_kept(refunds):
    for decision in ("Use A", "Use A", "Use B", "Use A"):
        refunds.run("task", "note", "refunds", "--decision", decision)
    assert "\n\n- Use A\n- Use B\n- Use A\n\n" in refunds.read(HANDOFF)


@pytest.mark.parametrize("words", [["note", "--state", "on"], ["resume"], ["done"]])
def test_a_session_need_not_name_its_own_task(refunds, words):
    refunds.run("task", "start", "mine", "--session", "a")
    refunds.run("task", *words, "--session", "b", status=2)
    assert refunds.json("task", *words, "--session", "a")["name"] == "mine"


def test_the_next_step_is_not_one_that_is_ticked_off(project):
    write_task(project, "refunds", body="## Next\n### Today\n- [x] a\n- ~~b~~\n- [ ] c\n- d\n")
    assert board(project).tasks[0].next == "c; d"


def test_a_long_plan_that_one_step_replaces_is_kept(refunds):
    plan = "\n".join(f"- step {number}" for number in range(8))
    assert refunds.run("task", "note", "refunds", "--next", plan).stderr == ""
    said = refunds.run("task", "note", "refunds", "--next", "Ship.").stderr
    (copy,) = (refunds.root / ".warmstart/state/replaced").iterdir()
    assert copy.name in said and plan in copy.read_text("utf-8")
