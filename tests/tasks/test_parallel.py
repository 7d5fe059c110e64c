import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.tasks.common import HANDOFF, INDEX, board, codes, states
from warmstart.base.repo import Repo
from warmstart.base.sessions import IDLE_SECONDS, Session
from warmstart.tasks.claims import Claims


@pytest.fixture
def sibling(refunds):
    """A second worktree, with its own copy of the task."""
    refunds.write(".gitignore", INDEX)
    refunds.commit()
    return refunds.worktree("feature")


def together(job):
    with ThreadPoolExecutor(8) as pool:
        return list(pool.map(job, range(8)))


def resume(project, session, *flags):
    return project.json("task", "resume", "refunds", "--session", session, *flags)


def session(project, identifier):
    return Session(Repo(str(project.root)), identifier)


def test_eight_notes_from_two_worktrees_are_all_kept(project):
    places = [project, project.worktree("feature")]
    project.run("task", "start", "refunds", "--session", "holder")
    together(
        lambda n: places[n % 2].run("task", "note", "refunds", "--decision", f"d{n}", "--state", f"s{n}")
    )
    assert all(project.read(HANDOFF).count(f"- d{n}\n") == 1 for n in range(8))
    assert codes(project) == [] and f"refunds: {states(project)['refunds']} ->" in project.read(INDEX)


def test_one_of_eight_claims_wins_across_worktrees_and_all_get_the_handoff(refunds, sibling):
    results = together(lambda n: resume([refunds, sibling][n % 2], f"s{n}"))
    assert sum(result["claimed"] for result in results) == 1
    assert len({result["holder"] for result in results}) == 1
    assert all("Write the test." in result["text"] for result in results)


def test_one_of_eight_starts_wins_across_worktrees(project):
    places = [project, project.worktree("feature")]
    results = together(lambda n: places[n % 2].run("task", "start", "same", status=None).returncode)
    assert sorted(results) == [0] + [1] * 7


def test_a_claim_expires_when_its_session_falls_silent(refunds):
    resume(refunds, "a")
    assert "--take" in refunds.run("task", "resume", "refunds", "--session", "b").stdout
    then = time.time() - IDLE_SECONDS - 1
    os.utime(refunds.root / ".warmstart/state/sessions/a/alive", (then, then))
    assert board(refunds).tasks[0].holder == "" and board(refunds).held(session(refunds, "a"))
    assert resume(refunds, "b")["claimed"] and not board(refunds).held(session(refunds, "a"))


def test_a_taken_claim_does_not_return_to_its_first_holder(refunds, sibling):
    resume(refunds, "a")
    assert resume(sibling, "b", "--take")["claimed"]
    Claims(Repo(str(sibling.root))).release(session(sibling, "b"))
    assert board(refunds).tasks[0].holder == ""


def test_a_person_claims_nothing_but_can_free_a_task(refunds):
    assert refunds.json("task", "resume", "refunds")["holder"] is None
    refunds.run("task", "resume", "refunds", env={"CLAUDE_CODE_SESSION_ID": "a"})
    assert refunds.json("task", "resume", "refunds")["holder"] == "a"
    assert refunds.json("task", "resume", "refunds", "--take")["holder"] is None


def test_each_session_holds_its_own_task_and_is_offered_it_after_clear(refunds):
    resume(refunds, "a")
    for name in ("first", "second"):
        refunds.run("task", "start", name, "--session", "b")
    a, b, c = (session(refunds, identifier) for identifier in "abc")
    assert {task.name: task.holder for task in board(refunds).tasks} == {
        "refunds": "a",
        "first": "",
        "second": "b",
    }
    assert board(refunds).held(c) is None
    Claims(a.repo).release(a, cleared=True)
    Claims(b.repo).release(b)
    tasks = board(refunds)
    assert tasks.held(a) is None and tasks.offered(c) is None
    tasks.claims.inherit(c)
    assert (tasks.offered(c).name, tasks.offered(b).name) == ("refunds", "second")
    resume(refunds, "d")
    assert board(refunds).offered(c) is None


def test_a_claim_works_where_the_main_worktree_cannot_be_written(refunds, sibling):
    (refunds.root / ".warmstart/state").rename(refunds.root / "moved")
    refunds.write(".warmstart/state", "not a folder")
    assert resume(sibling, "a")["claimed"] and not resume(sibling, "b")["claimed"]


def test_a_task_in_two_worktrees_shows_once_by_its_newest_copy(refunds, sibling):
    def listed(project):
        return sorted((task["name"], task["state"], task["branch"]) for task in project.json("task", "list"))

    assert listed(refunds) == listed(sibling) == [("refunds", "started", None)]
    sibling.run("task", "note", "refunds", "--state", "ahead")
    sibling.run("task", "start", "search")
    assert listed(refunds) == [("refunds", "ahead", "feature"), ("search", "started", "feature")]
    assert "feature has changes" in refunds.run("task", "resume", "refunds").stdout
    assert str(sibling.root) in refunds.run("task", "resume", "search").stdout
    assert "search" not in refunds.read(INDEX)


def test_a_cleared_task_does_not_come_back_from_a_branch_that_is_behind(refunds, sibling):
    refunds.run("task", "done", "refunds", "--note", "Shipped.")
    refunds.run("task", "clear", "--yes")
    assert states(refunds) == {} and states(sibling) == {"refunds": "started"}
