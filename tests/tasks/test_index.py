import random
import shutil
import unicodedata

import pytest

from tests.tasks.common import HANDOFF, INDEX, all_text, append, board, codes, edit, states, write_task
from warmstart.base import files
from warmstart.base.repo import Repo
from warmstart.tasks import actions, index, mending, rules

LINE = f"- refunds: started -> {HANDOFF}"
TOKEN = "ghp_" + "a1B2" * 9


@pytest.mark.parametrize("before", ["", "\n## Ideas\n\nBatch them.\n"])
def test_notes_moved_from_the_index_join_the_one_notes_section(refunds, before):
    for note in ("Ask Support.", "Ask Finance."):
        append(refunds, INDEX, f"{before}\n## Notes\n\n{note}\n\n## Notes on tax\n\nLater.\n")
        refunds.run("gate", "--fix")
    text = all_text(refunds)
    assert text.count("## Notes\n") == 1 and "## Notes on tax\n\nLater.\n" in text
    assert "## Notes\n\nAsk Support.\n\nAsk Finance.\n" in text and before in text


def test_a_state_changed_in_the_index_is_taken_into_the_handoff_and_can_be_changed_back(refunds):
    for old, new in (("started", "in review"), ("in review", "started")):
        edit(refunds, INDEX, old, new)
        assert codes(refunds) == []
        assert f"state: {new}\n" in refunds.read(HANDOFF)


@pytest.mark.parametrize(
    "line",
    [
        f"* refunds：대기 → {HANDOFF}  ",
        f"1. **Refunds**: 대기 -> `{HANDOFF}`",
        f"- **refunds:** 대기 -> [handoff](./{HANDOFF})",
        f"- [refunds]({HANDOFF}): 대기",
        f"- [ ] refunds : 대기 ([handoff]({HANDOFF}))",
        "- refunds: 대기->handoffs\\handoff-REFUNDS.md",
        unicodedata.normalize("NFD", "- refunds: 대기"),
    ],
)
def test_lines_are_read_as_people_write_them(refunds, line):
    refunds.write(INDEX, f"\ufeff# Session state\r\n\r\n## 진행 중 작업\r\n{line}")
    assert codes(refunds) == [] and states(refunds) == {"refunds": "대기"}
    text = refunds.read(INDEX)
    assert text.startswith("\ufeff") and text.count("\n") == text.count("\r\n") and text.count("\n") <= 5


def test_an_index_that_is_behind_never_overwrites_a_handoff(refunds):
    refunds.write(".gitignore", INDEX)
    refunds.commit()
    refunds.git("checkout", "-qb", "other")
    refunds.run("task", "note", "refunds", "--state", "ahead")
    refunds.run("task", "start", "only here", "--next", "Go.")
    refunds.commit()
    refunds.git("checkout", "-q", "main")
    assert states(refunds) == {"refunds": "started"} and "only here" not in refunds.read(INDEX)
    edit(refunds, HANDOFF, "state: started", "state: by hand")
    assert codes(refunds) == [] and "refunds: by hand" in refunds.read(INDEX)


def test_an_old_copy_saved_from_an_editor_does_not_undo_a_note(refunds):
    buffer = refunds.read(INDEX)
    refunds.run("task", "note", "refunds", "--state", "newer")
    refunds.write(INDEX, buffer + "a remark\n")
    assert states(refunds) == {"refunds": "newer"} and codes(refunds) == ["index-detail"]


@pytest.mark.parametrize("forget", [False, True])
def test_when_both_changed_the_handoff_wins_and_the_line_is_kept(refunds, forget):
    edit(refunds, INDEX, "started", "typed here")
    if forget:
        shutil.rmtree(refunds.root / ".warmstart/state")
    else:
        edit(refunds, HANDOFF, "state: started", "state: pulled")
    assert codes(refunds) == ["index-item"] and states(refunds) == {
        "refunds": "started" if forget else "pulled"
    }
    refunds.run("gate", "--fix")
    assert "typed here" in refunds.read(HANDOFF) and codes(refunds) == []


def test_a_deleted_index_or_line_comes_back(refunds):
    before = refunds.read(INDEX)
    (refunds.root / INDEX).unlink()
    refunds.run("gate")
    edit(refunds, INDEX, LINE + "\n", "")
    refunds.run("task", "list")
    assert refunds.read(INDEX) == before and index.is_bare(Repo(str(refunds.root)))


def test_stray_text_stays_until_the_fix_moves_it_to_the_task_it_sits_under(refunds):
    edit(refunds, INDEX, LINE, f"{LINE} (ask Support)\n  - a detail\n\nA paragraph,\nof two lines.")
    append(
        refunds,
        INDEX,
        "- search: half way\n  its detail\n- buy milk\n\n## Ideas\nAn idea.\n```\n- x: y -> z.md\n",
    )
    refunds.run("task", "start", "later", "--next", "Go.")
    assert codes(refunds) == ["index-detail"] * 3 + ["index-heading"] + ["index-item"] * 2
    assert not index.is_bare(Repo(str(refunds.root)))
    refunds.run("gate", "--fix")
    assert refunds.read(HANDOFF).endswith(
        "## Notes\n\n(ask Support)\n  - a detail\n\nA paragraph,\nof two lines.\n"
    )
    assert "  its detail\n- buy milk" in refunds.read("handoffs/HANDOFF-search.md")
    assert "## Ideas\nAn idea.\n```\n- x: y -> z.md\n```\n" in refunds.read(
        "handoffs/HANDOFF-imported-notes.md"
    )
    assert states(refunds)["search"] == "half way" and codes(refunds) == []
    assert len(refunds.read(INDEX).splitlines()) == 6


def test_remarks_and_headings_go_to_the_task_that_they_are_about(refunds):
    refunds.run("task", "start", "second")
    append(refunds, INDEX, "- Next: call them\n### More\ndeeper\n## Refunds\nnamed\n")
    refunds.run("gate", "--fix")
    assert set(states(refunds)) == {"refunds", "second"} and codes(refunds) == []
    assert refunds.read("handoffs/HANDOFF-second.md").endswith("- Next: call them\n### More\ndeeper\n")
    assert refunds.read(HANDOFF).endswith("## Refunds\nnamed\n")


def test_a_long_list_of_remarks_is_one_finding(refunds):
    append(refunds, INDEX, "- remark\n  more\n" * 20)
    assert codes(refunds) == ["index-item"]


def test_a_paragraph_typed_as_a_state_is_not_taken(refunds):
    edit(refunds, INDEX, "started", "word " * 30 + "end")
    assert codes(refunds) == ["task-state-long"] and states(refunds) == {"refunds": "started"}
    refunds.run("gate", "--fix")
    assert "word " * 30 in refunds.read(HANDOFF) and codes(refunds) == []


def test_text_under_a_vanished_task_is_not_given_to_its_neighbour(refunds):
    refunds.run("task", "start", "second", "--next", "Go.")
    append(refunds, INDEX, "about the second\n")
    (refunds.root / "handoffs/HANDOFF-second.md").unlink()
    assert codes(refunds) == ["handoff-missing", "index-detail"]
    refunds.run("gate", "--fix")
    assert "about the second" in refunds.read("handoffs/HANDOFF-second.md")


def test_a_secret_typed_into_the_ignored_index_never_reaches_a_handoff(refunds):
    edit(refunds, INDEX, "started", TOKEN)
    append(refunds, INDEX, f"harmless\nkey {TOKEN}\n")
    done = refunds.run("gate", "--fix")
    assert "task-secret" in done.stdout and TOKEN not in done.stdout + refunds.read(HANDOFF)
    assert "harmless" in refunds.read(HANDOFF) and refunds.read(INDEX).count(TOKEN) == 2


def test_paths_in_the_index_cannot_lead_outside(refunds):
    outside = refunds.root.parent / "outside.md"
    outside.write_text("---\ntask: private\nstate: private words\n---\n")
    (refunds.root / "handoffs/HANDOFF-link.md").symlink_to(outside)
    for name, path in enumerate(
        ["../outside.md", outside, "handoffs/../../new.md", "handoffs/HANDOFF-link.md"]
    ):
        append(refunds, INDEX, f"- task{name}: going -> {path}\n  detail {name}\n")
    done = refunds.run("gate", "--fix", status=1)
    assert "private words" not in done.stdout + refunds.read(INDEX) and "leads outside" in done.stdout
    assert (
        outside.read_text().endswith("private words\n---\n") and not (refunds.root.parent / "new.md").exists()
    )
    assert all(f"detail {name}" in all_text(refunds) for name in range(4))


def test_operational_problems_only_warn(refunds):
    write_task(refunds, "finished", "Done.")
    write_task(refunds, "nearly", "first measurement done")
    write_task(refunds, "old", fields="updated: 2020년 1월 5일\n")
    write_task(refunds, "long", body="line\n" * 300)
    refunds.write("handoffs/HANDOFF-empty.md", "")
    append(refunds, INDEX, "- ghost: going -> handoffs/HANDOFF-ghost.md\n" + "\n" * 70)
    assert codes(refunds) == [
        "handoff-empty",
        "handoff-long",
        "handoff-missing",
        "handoff-stale",
        "index-long",
        "task-not-cleared",
    ]


def test_broken_handoffs_are_named_and_never_overwritten(refunds):
    broken = {
        "bracket": b"---\ntask: bracket\ntags: [a, b\n---\n",
        "merge": b"---\ntask: merge\nstate: s\n---\n<<<<<<< a\nx\n=======\ny\n>>>>>>> b\n",
        "legacy": "다음 할 일".encode("cp949"),
    }
    for name, content in broken.items():
        refunds.write(f"handoffs/HANDOFF-{name}.md", content)
    assert codes(refunds, status=1) == ["handoff-unreadable"] * 3
    assert set(states(refunds)) == {"refunds", *broken}
    assert "HANDOFF-merge.md:5" in refunds.run("task", "note", "merge", "--next", "x", status=1).stderr
    refunds.run("gate", "--fix", status=1)
    assert all((refunds.root / f"handoffs/HANDOFF-{name}.md").read_bytes() == broken[name] for name in broken)
    write_task(refunds, "merge", "mended")
    assert states(refunds)["merge"] == "mended" and "- merge: mended" in refunds.read(INDEX)


@pytest.mark.parametrize(
    ("path", "old", "new"), [(HANDOFF, "task: refunds", "task:"), (INDEX, "- refunds:", "- :")]
)
def test_a_blank_name_is_an_error(refunds, path, old, new):
    edit(refunds, path, old, new)
    assert codes(refunds, status=1) == ["task-name-blank"]


def test_an_unreadable_index_is_left_alone_and_stops_no_note(refunds):
    refunds.write(INDEX, "메모".encode("cp949"))
    refunds.run("task", "note", "refunds", "--decision", "Kept.")
    assert "index-unreadable" in refunds.run("gate", "--fix", status=1).stdout
    assert (refunds.root / INDEX).read_bytes() == "메모".encode("cp949")


def test_an_edit_is_answered_only_about_that_file(refunds):
    write_task(refunds, "other", body="")
    append(refunds, INDEX, "detail\n")
    edit(refunds, HANDOFF, "state: started", "state: done")
    repo = Repo(str(refunds.root))
    assert rules.after_edit(repo, HANDOFF) == []
    assert "refunds: done" in refunds.read(INDEX)
    assert [finding.code for finding in rules.after_edit(repo, INDEX)] == ["index-detail"]


def test_reading_takes_no_lock_and_loads_no_slow_module(refunds):
    probe = (
        "import sys; from warmstart.base.repo import Repo;"
        "from warmstart.tasks import index, mentions, rules;"
        "repo = Repo.open(); board = index.sync(repo); board.tasks; rules.findings(repo, board);"
        "print(sorted({'sqlite3', 'subprocess', 'difflib', 'dataclasses'} & set(sys.modules)))"
    )
    assert refunds.call("python", "-c", probe).stdout == "[]\n"


class Killed(BaseException):
    pass


@pytest.mark.parametrize("writes", range(11))
def test_a_kill_at_any_write_loses_nothing_and_is_mended(refunds, monkeypatch, writes):
    edit(refunds, INDEX, "started", "typed")
    append(refunds, INDEX, "a detail\n")
    repo, write, left = Repo(str(refunds.root)), files.write_text, iter(range(writes))

    def mortal(path, text, **options):
        if "cache" not in path.removeprefix(repo.root) and next(left, None) is None:
            raise Killed
        write(path, text, **options)

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(files, "write_text", mortal)
        mending.fix(repo)
        actions.note(board(refunds).get("refunds"), actions.Note(state="noted"))
        raise Killed
    expected = "noted" if "state: noted" in refunds.read(HANDOFF) else "typed"
    mending.fix(repo)
    assert board(refunds).get("refunds").state == expected and rules.findings(repo) == []
    assert all_text(refunds).count("a detail") == 1


@pytest.mark.parametrize("seed", range(12))
def test_careless_edits_lose_no_text_and_the_fix_always_settles(project, seed):
    chance, repo = random.Random(seed), Repo(str(project.root))
    shapes = [
        "{}",
        "  - {}",
        "- {}",
        "## {}",
        "- {}: going",
        "- n{0}: {0} -> handoffs/HANDOFF-n{0}.md",
        "```{}",
        "<!-- {}",
        "- t0: {} -> ../x.md",
        "{}\n===",
        "- : {}",
        "- t1: {} → handoffs/HANDOFF-t1.md extra",
        "> {}\n",
        "<<<<<<< {}",
    ]
    for name in ("t0", "t1"):
        actions.start(repo, name, actions.Note(next="Go."))
    typed = []
    for step in range(25):
        lines = project.read(INDEX).split("\n")
        shape, word = chance.choice(shapes), f"w{step}x"
        lines.insert(chance.randint(0, len(lines)), shape.format(word))
        project.write(INDEX, "\n".join(lines))
        typed += [] if shape.startswith("- t1") else [word]  # a state may rightly be replaced
        if chance.random() < 0.3:
            actions.note(board(project).get("t1"), actions.Note(state=f"s{step}"))
        if chance.random() < 0.15:
            mending.fix(repo)
        assert not index.plan(repo, index.sync(repo)).needed
    mending.fix(repo)
    assert [word for word in typed if word not in all_text(project)] == []
    assert {finding.code for finding in rules.findings(repo)} == set(), project.read(INDEX)
