from tests.tasks.common import INDEX, all_text, append, codes, states
from warmstart.base.repo import Repo
from warmstart.tasks.mending import bring_in

NOTES = "handoffs/HANDOFF-imported-notes.md"


def test_free_form_notes_become_one_handoff_with_every_line(project):
    notes = (
        "# Where we are\r\n\r\n- login: works\r\n- plan -> docs/plan.md\r\n\r\n## Next steps\r\n1. Ship\r\n"
    )
    project.write(INDEX, notes)
    repo = Repo(str(project.root))
    assert bring_in(repo, dry_run=True) == [NOTES]
    assert project.read(INDEX) == notes and not (project.root / "handoffs").exists()
    assert bring_in(repo) == [NOTES]
    assert project.read(NOTES).endswith(notes.replace("\r\n", "\n")) and codes(project) == []
    project.run("task", "note", "imported", "--next", "Sort them.")
    assert "1. Ship" in project.read(NOTES)


def test_a_hand_kept_index_becomes_its_tasks(project):
    project.write("handoffs/HANDOFF-환불.md", "# 환불\n\n배경 설명\n")
    project.write("handoffs/search.md", "Old notes.\n")
    project.write(
        INDEX,
        "# Session state\n\n## 진행 중 작업\n- 부분 환불: 승인 대기 → handoffs/HANDOFF-환불.md\n  - 세부\n"
        "- search: half way -> handoffs/search.md\n- export: blocked -> docs/HANDOFF-export.md\n"
        "- billing: idea\n",
    )
    bring_in(Repo(str(project.root)))
    assert states(project) == {
        "부분 환불": "승인 대기",
        "search": "half way",
        "export": "blocked",
        "billing": "idea",
    }
    assert "배경 설명\n\n## " in project.read("handoffs/HANDOFF-환불.md") and "세부" in project.read(
        "handoffs/HANDOFF-환불.md"
    )
    assert "Old notes." in project.read("handoffs/search.md")
    assert "docs/HANDOFF-export.md" in project.read("handoffs/HANDOFF-export.md")
    assert "# Session state\n" in project.read(INDEX) and codes(project) == []


def test_checklists_and_tables_under_the_heading_become_tasks(project):
    project.write("handoffs/HANDOFF-pay.md", "# Refunds\n")
    project.write("notes/old.md", "Old.\n")
    kept = [
        "## Active tasks",
        "- [ ] **Refunds** - waiting (see handoffs/HANDOFF-pay.md)",
        "  - ask the bank",
        "- [x] Login fix",
        "- check https://example.com/x at 10:30",
        "- export: blocked -> notes/old.md",
        "- Next: lunch",
        "",
        "| 작업 | 상태 |",
        "|---|---|",
        "| 로그 정리 | 진행 |",
        "## Ideas",
        "- dark mode",
    ]
    project.write(INDEX, "\r\n".join(kept))
    repo = Repo(str(project.root))
    assert sorted(bring_in(repo, dry_run=True)) == sorted(bring_in(repo))
    assert states(project) == {
        "Refunds": "waiting",
        "Login fix": "done",
        "check https://example.com/x at 10:30": "started",
        "export": "blocked",
        "로그 정리": "진행",
        "imported notes": "to be sorted",
    }
    assert set(kept) <= set(all_text(project).splitlines())
    assert "ask the bank" in project.read("handoffs/HANDOFF-pay.md")
    assert "notes/old.md" in project.json("task", "resume", "export")["next"]


def test_an_old_handoff_keeps_its_age_when_the_index_names_it(project):
    project.write("handoffs/HANDOFF-pay.md", "# Refunds\n")
    project.write("handoffs/search.md", "Old notes.\n")
    project.git("add", "-A")
    project.git("commit", "-qm", "Old", env={"GIT_COMMITTER_DATE": "2020-01-05T12:00:00"})
    project.write(INDEX, "- pay: waiting -> handoffs/HANDOFF-pay.md\n- search: on -> handoffs/search.md\n")
    bring_in(Repo(str(project.root)))
    assert [task["updated"] for task in project.json("task", "list")] == ["2020-01-05"] * 2


def test_a_second_run_leaves_later_edits_alone(project):
    repo = Repo(str(project.root))
    assert bring_in(repo) == []
    append(project, INDEX, "a remark\n")
    before = project.read(INDEX)
    assert bring_in(repo) == [] and project.read(INDEX) == before


def test_real_notes_files_keep_every_line(project, shared):
    memos = sorted((shared / "data" / "memos").glob("*/*"))
    assert memos
    for memo in memos:
        clone = project.clone(f"{memo.parent.name}-{memo.stem}")
        clone.write(INDEX, memo.read_bytes())
        assert bring_in(Repo(str(clone.root))) == [NOTES], memo
        assert set(memo.read_text("utf-8").splitlines()) - set(all_text(clone).splitlines()) == set(), memo
        assert set(codes(clone)) <= {"handoff-long"}, memo
