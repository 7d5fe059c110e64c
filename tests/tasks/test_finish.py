import os
import subprocess

import pytest

from tests.project import WARMSTART
from tests.tasks.common import HANDOFF, INDEX, append, states
from warmstart.base.errors import UserError
from warmstart.base.repo import Repo
from warmstart.tasks import clearing

ISSUE = "## Background\n\nSupport asked.\n\n## Notes of theirs\n\nMore.\n\n## Direction\n\nRound per line.\n"


def test_done_prints_a_commit_message_whose_trailer_lets_the_task_be_cleared(refunds):
    refunds.run("task", "note", "refunds", "--decision", "Round per line.")
    assert "not finished" in refunds.run("task", "clear", "refunds", "--yes", status=1).stderr
    note = refunds.run("task", "done", "refunds").stdout
    assert note == "refunds\n\nSupport asked.\n\nDecisions:\n- Round per line.\n\nTask: refunds\n"
    refunds.commit("Mention refunds\n\nTask: refunds later")
    assert "no lasting record" in refunds.run("task", "clear", "--yes", status=1).stderr
    refunds.commit(note)
    assert refunds.git("log", "-1", "--format=%(trailers:key=Task,valueonly)") == "refunds"
    assert "--yes" in refunds.run("task", "clear", status=1).stderr and states(refunds) == {"refunds": "done"}
    refunds.run("task", "clear", "--yes")
    assert states(refunds) == {} and "refunds" not in refunds.read(INDEX)


def test_the_record_of_an_earlier_task_of_the_same_name_does_not_count(project):
    project.commit("Old work\n\nTask: refunds")
    project.run("task", "start", "refunds")
    project.run("task", "done", "refunds")
    project.run("task", "clear", "--yes", status=1)
    project.commit("Squashed commit of the following:\n\n    New work\n\n    task: Refunds\n\nMore.")
    project.run("task", "clear", "--yes")


def test_a_note_is_a_tracked_record_that_outlives_the_handoff_which_can_be_restored(refunds):
    record = refunds.json("task", "done", "refunds", "--note", "Given up: too costly.")["record"]
    before = refunds.read(HANDOFF)
    refunds.run("task", "clear", "refunds", "--yes")
    refunds.commit()
    assert "Given up: too costly." in refunds.git("show", f"HEAD:{record}")
    assert "refunds" in refunds.run("task", "restore").stdout and not (refunds.root / HANDOFF).exists()
    refunds.run("task", "restore", "ref")
    assert refunds.read(HANDOFF) == before
    refunds.run("task", "note", "refunds", "--state", "again")
    assert refunds.json("task", "done", "refunds")["record"] is None


def test_clear_first_shows_the_decisions_that_never_became_documents(refunds):
    refunds.doc("docs/decisions/1.md", "ADR-0001", "Round per line", watch="[float]")
    decisions = [
        "Round per line: totals drift",
        "See ADR-0001",
        "Do not round per line",
        "No float in reports",
    ]
    refunds.run("task", "note", "refunds", *(f"--decision={each}" for each in decisions))
    refunds.run("task", "done", "refunds", "--note", "Shipped.")
    shown = refunds.run("task", "clear", status=1).stdout
    assert [each for each in decisions if each in shown] == decisions[2:]


def test_a_handoff_that_changed_while_the_person_was_asked_stays(refunds):
    refunds.run("task", "done", "refunds", "--note", "Shipped.")
    (candidate,) = clearing.candidates(Repo(str(refunds.root)), None)
    append(refunds, HANDOFF, "A late thought.\n")
    with pytest.raises(UserError, match="has changed"):
        clearing.clear(candidate)


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("answer", "stays"), [("\n", True), ("y\n", False)])
def test_at_a_terminal_the_person_is_asked(refunds, answer, stays):
    refunds.run("task", "done", "refunds", "--note", "Shipped.")
    keyboard, terminal = os.openpty()
    os.write(keyboard, answer.encode())
    subprocess.run(
        [WARMSTART, "task", "clear"],
        cwd=refunds.root,
        env=refunds.env,
        stdin=terminal,
        stdout=terminal,
        stderr=terminal,
        timeout=60,
    )
    assert b"[y/N]" in os.read(keyboard, 10_000)
    os.close(keyboard), os.close(terminal)
    assert (refunds.root / HANDOFF).exists() == stays


def test_clones_that_add_finish_and_clear_tasks_merge_without_conflict(refunds):
    refunds.write(".gitignore", INDEX)
    refunds.run("task", "start", "neighbour")
    refunds.commit()
    clone = refunds.clone("clone")
    refunds.run("task", "done", "refunds", "--note", "Shipped.")
    refunds.run("task", "clear", "--yes")
    refunds.run("task", "start", "ours")
    clone.run("task", "note", "neighbour", "--state", "moving")
    clone.run("task", "start", "theirs")
    clone.run("task", "done", "theirs", "--note", "Given up.")
    refunds.commit(), clone.commit()
    clone.git("pull", "-q", "--no-rebase", "--no-edit")
    assert states(clone) == {"neighbour": "moving", "ours": "started", "theirs": "done"}


def test_an_issue_fills_the_handoff_and_takes_the_closing_note(project):
    key = project.json("issue", "new", "Partial refunds", "--body", ISSUE)["id"]
    task = project.json("task", "start", "--issue", key)
    assert (task["name"], task["issue"], task["next"]) == ("Partial refunds", key, "Round per line.")
    assert project.json("issue", "show", key)["state"] == "started"
    again = project.json("task", "start", "--issue", key.upper(), "--decision", "Use cents.")
    assert again["resumed"] and "Support asked." in again["text"] and len(states(project)) == 1
    project.run("task", "done", key, "--comment", "--close")
    assert "Use cents." in project.run("issue", "show", key).stdout
    assert project.json("issue", "show", key)["state"] == "closed"
    project.run("task", "clear", "--yes")


def test_closing_an_issue_posts_nothing_and_is_no_record(project):
    project.run("task", "start", "Partial refunds")
    key = project.json("issue", "new", "Partial refunds", "--body", ISSUE)["id"]
    assert (
        project.json("task", "start", "--issue", key, "--decision", "Private.")["name"]
        == f"Partial refunds ({key})"
    )
    project.run("task", "done", key, "--close")
    assert "Private." not in project.run("issue", "show", key).stdout
    project.run("task", "clear", "--yes", status=1)
