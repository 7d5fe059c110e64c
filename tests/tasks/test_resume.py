import datetime

from tests.tasks.common import HANDOFF, edit, states, write_task

FILES = "Fix src/old.py, helper.py and src/환불.py를. Keep src/kept.py; write src/new.py and/or v1.2."


def aged(project):
    for name in ("old", "kept", "helper", "환불"):
        project.write(f"src/{name}.py", f"# {name}\n" * 20)
    project.commit()
    project.run("task", "start", "refunds", "--next", FILES + " See https://example.com/src/a.py")
    then = datetime.date.today() - datetime.timedelta(days=60)
    edit(project, HANDOFF, str(datetime.date.today()), str(then))
    project.commit("Hand off")
    project.git("rm", "-q", "src/old.py", "src/환불.py")
    project.git("mv", "src/helper.py", "src/tools.py")
    project.commit("Tidy up")


def test_a_fresh_clone_shows_age_commits_and_the_files_that_are_gone(project):
    aged(project)
    clone = project.clone("clone")
    resumed = clone.json("task", "resume", "refunds")
    assert (resumed["age_days"], resumed["commits_since"], resumed["absent"]) == (60, 2, ["src/new.py"])
    gone = {each["path"]: each["moved_to"] for each in resumed["gone"]}
    assert gone == {"src/old.py": None, "src/환불.py": None, "src/helper.py": "src/tools.py"}
    text = clone.run("task", "resume", "refunds").stdout
    assert all(part in text for part in (FILES, "60 day", "Tidy up", "Gone: src/old.py"))


def test_a_shallow_clone_says_what_it_cannot_know(project):
    aged(project)
    text = project.clone("shallow", "--depth", "1").run("task", "resume", "refunds").stdout
    assert "60 day" in text and "counted by date" in text and "not in the working tree: src/old.py" in text


def test_a_hand_written_handoff_is_dated_by_its_last_commit(project):
    project.write("src/a.py", "a")
    write_task(project, "refunds", body="See src/a.py.\n")
    project.git("add", "-A")
    project.git("commit", "-qm", "Old", env={"GIT_COMMITTER_DATE": "2020-01-05T12:00:00"})
    project.commit("Later")
    (project.root / "src/a.py").unlink()
    text = project.run("task", "resume", "refunds").stdout
    assert "Written 2020-01-05" in text and "1 commit(s)" in text and "Gone: src/a.py" in text


def test_the_whole_loop_works_before_the_first_commit_and_on_a_detached_head(bare):
    bare.configure()
    for name in ("unborn", "detached"):
        bare.run("task", "start", name, "--next", "Write src/a.py")
        assert "Written today" in bare.run("task", "resume", name).stdout
        note = bare.run("task", "done", name).stdout
        bare.run("task", "clear", name, "--yes", status=1)
        bare.commit(note)
        bare.run("task", "clear", name, "--yes")
        bare.git("checkout", "-q", "--detach")
    assert states(bare) == {}


def test_lines_that_lean_on_a_retired_document_are_marked_with_its_label(project):
    project.doc(
        "docs/decisions/1.md",
        "ADR-0001",
        "Queue",
        "superseded",
        "Old body.\n",
        watch="[RedisQueue]",
        superseded_by="ADR-0002",
    )
    project.doc("docs/decisions/2.md", "ADR-0002", "Outbox")
    project.run("task", "start", "refunds", "--next", "Follow ADR-0001\nExtend RedisQueue\nFollow ADR-0002")
    text = project.run("task", "resume", "refunds").stdout
    marked = [line for line in text.splitlines() if "<< RETIRED" in line]
    assert [line.partition("  <<")[0] for line in marked] == ["Follow ADR-0001", "Extend RedisQueue"]
    assert all("now ADR-0002" in line for line in marked) and "Old body" not in text
    assert "RETIRED" not in project.read(HANDOFF)
