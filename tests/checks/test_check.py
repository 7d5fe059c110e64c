"""`check`, `rule` and `allow`: each rule fires, and its near miss does not."""

import shlex
import unicodedata
from pathlib import Path

import pytest
import yaml

from warmstart.base.messages import LANGUAGES, wordings
from warmstart.base.repo import Repo
from warmstart.checks import registry
from warmstart.checks.one_file import lint
from warmstart.docs.catalog import Catalog
from warmstart.tasks.rules import after_edit

A, B = "docs/decisions/a.md", "docs/decisions/b.md"
OLD = "docs/99-archive/old.md"


def found(project, *arguments, **options):
    rows = project.json("check", *arguments, status=None, **options)
    return sorted((row["code"], row["path"]) for row in rows)


@pytest.mark.parametrize(
    ("code", "fields"),
    [
        ("missing-field", {"owner": ""}),
        ("bad-status", {"status": "curent"}),
        ("bad-date", {"updated": "03/04/2026"}),
        ("wrong-folder", {"type": "spec"}),
        ("wrong-folder", {"type": "memo"}),
        ("dead-id", {"depends_on": "[ADR-0044]"}),
        ("dead-id", {"depends_on": "[gone.json]"}),
        ("dead-link", {"body": "[x](gone.md)\n"}),
        ("no-successor", {"status": "superseded"}),
        ("half-superseded", {"superseded_by": "ADR-0003"}),
        ("depends-on-retired", {"depends_on": "ADR-0001"}),
        ("rests-on-undecided", {"depends_on": "Q-0001"}),
        ("premise-changed", {"depends_on": "ADR-0003", "updated": "2026-01-01"}),
        ("review-due", {"review_by": "2020. 1. 5."}),
        ("tests-gone", {"verified_by": "[tests/test_a.py::test_gone]"}),
        ("doc-secret", {"body": "ghp_" + "a1B2" * 9}),
        ("doc-unreadable", {"watch": "[a"}),
        (None, {"status": "Current (PR #12)", "updated": "June 24, 2026", "review_by": "2999-01-01"}),
        (
            None,
            {"body": "[a](a.md#x) [w](https://example.com/x.md) `[c](gone.md)` [t](/tests/test_a.py:3)\n"},
        ),
        (
            None,
            {
                "verified_by": '[tests/test_a.py::test_here, "tests/*.py"]',
                "depends_on": "[adr 3, tests/test_a.py]",
            },
        ),
        (None, {"status": "proposed", "depends_on": "Q-0001", "supersedes": "ADR-0003"}),
        (None, {"status": "deprecated", "body": "[x](gone.md)\n", "review_by": "2020-01-01"}),
    ],
)
def test_check_and_the_edit_hook_agree_on_each_rule(project, code, fields):
    project.write("tests/test_a.py", "def test_here(): ...\n")
    project.write("docs/guide.md", "An ordinary [guide](gone.md).\n")
    project.write("docs/decisions/README.md", "About this folder.\n")
    project.doc(A, "ADR-0001", "A", "superseded", superseded_by="ADR-0003")
    project.doc("docs/decisions/c.md", "ADR-0003", "C")
    project.doc("docs/questions/q.md", "Q-0001", "Q", "open", type="question")
    project.doc(B, "ADR-0002", "B", **fields)
    rows = project.json("check", status=None)
    assert [(row["code"], row["path"]) for row in rows] == ([(code, B)] if code else [])
    assert [each.as_json() for each in lint(Catalog(Repo(str(project.root))), B)] == rows
    assert "ghp_" not in str(rows)


def test_a_warm_check_sees_what_changed_outside_the_documents(project):
    target = project.write("src/환불.py", "")
    project.doc(A, "ADR-0001", "A", body=f"[x](../../{unicodedata.normalize('NFD', target)})\n")
    assert found(project) == found(project) == []
    (project.root / target).unlink()
    assert found(project) == [("dead-link", A)]


def test_duplicate_ids_are_found_whatever_their_spelling(project):
    project.doc(OLD, "ADR-0001", "Old", "archived")
    project.doc(B, "adr-1", "B")
    assert found(project) == [("duplicate-id", OLD), ("duplicate-id", B)]
    assert [each.code for each in lint(Catalog(Repo(str(project.root))), B)] == ["duplicate-id"]


def test_a_half_finished_supersession_and_the_router_link_are_both_reported_and_fix_mends_the_first(project):
    project.doc(A, "ADR-0001", "A")
    project.commit()
    project.doc(B, "ADR-0002", "B", supersedes="[ADR-0001]")
    project.write("AGENTS.md", f"See [A]({A}).\n")
    assert found(project) == [("half-superseded", A), ("router-retired", "AGENTS.md")]
    for path in (A, B):
        assert [each.code for each in lint(Catalog(Repo(str(project.root))), path)] == ["half-superseded"]
    assert found(project, "--fix") == [("router-retired", "AGENTS.md")]
    assert "status: superseded" in project.read(A)


def test_fix_finishes_an_interrupted_move_but_never_drops_a_different_text(project):
    project.doc(A, "ADR-0001", "A", "draft")
    project.write("README.md", f"[A]({A})\n")
    project.doc(OLD, "ADR-0001", "A", "archived", "Other.\n", former_paths=f"[{A}]")
    assert found(project, "--fix") == [("half-moved", OLD)]
    project.doc(OLD, "ADR-0001", "A", "archived", former_paths=f"[{A}]")
    assert found(project, "--fix") == []
    assert project.read("README.md") == f"[A]({OLD})\n"


def test_fix_fills_fields_and_follows_moved_documents_but_chooses_no_status(project):
    project.write("docs/specs/0007-a.md", "---\nstatus: draft\n---\n# Refunds\n[b](b.md)\n")
    plain = project.write("docs/specs/notes.md", "# Notes\n")
    project.doc(B, "ADR-0002", "B")
    assert found(project, "--fix") == [("missing-field", plain)]
    assert [row["id"] for row in project.json("doc", "list")] == ["ADR-0002", "SPEC-0007", "SPEC-0008"]
    assert project.read("docs/specs/0007-a.md").endswith("# Refunds\n[b](../decisions/b.md)\n")
    assert "status" not in project.read(plain)


@pytest.mark.parametrize(
    ("path", "text", "code"),
    [
        ("CLAUDE.md", f"@{OLD}\n", "router-retired"),
        ("src/api/AGENTS.md", f"[old](../../{OLD})\n", "router-retired"),
        (".claude/skills/x/SKILL.md", f"Read `{OLD}`을 먼저.\n", "router-retired"),
        ("AGENTS.md", "- a rule\n" * 151, "router-too-long"),
        ("AGENTS.md", "word " * 6000, "router-too-long"),
        ("AGENTS.md", "[x](gone.md)\n", "router-dead-link"),
        (
            "AGENTS.md",
            f"[a](docs/99-archive/) [s](docs/specs/) [i](SESSION_STATE.md)\n```\n@{OLD}\n```\n",
            None,
        ),
        (".claude/skills/x/SKILL.md", "- a step\n" * 200, None),
        ("README.md", f"[old]({OLD})\n", None),
    ],
)
def test_routers_and_skills(project, path, text, code):
    project.doc(OLD, "ADR-0001", "Old", "archived")
    project.write(path, text)
    assert [each.code for each in lint(Catalog(Repo(str(project.root))), path)] == ([code] if code else [])
    project.commit()
    assert found(project) == ([(code, path)] if code else [])


def test_the_issues_are_checked_when_a_path_covers_one_of_them(project):
    project.doc("docs/decisions/a.md", "ADR-0001", "One")
    broken = project.write(".warmstart/issues/a.md", "---\nid: [a\n---\n")
    assert project.json("check", "docs") == []
    for path in (broken, ".warmstart", "."):
        assert [row["code"] for row in project.json("check", path, status=1)] == ["issue-unreadable"]


def test_tasks_issues_and_settings_are_checked_too(project):
    project.configure(
        'langauge = "ko"\n[budgets]\nrouter_line = 3\n[rules]\nrevivl = "off"\nrevival = "off"\n'
    )
    project.write("handoffs/HANDOFF-a.md", "---\ntask: [a\n---\n")
    project.write(".warmstart/issues/a.md", "---\nid: [a\n---\n")
    rows = project.json("check", status=1)
    assert {row["code"] for row in rows} == {"config-unknown", "handoff-unreadable", "issue-unreadable"}
    for guess in ("language", "router_lines", "revival"):
        assert f"Did you mean `{guess}`" in str(rows)
    for row in rows[:2]:
        repo, path = Repo(str(project.root)), row["path"]
        again = after_edit(repo, path) if path.startswith("handoffs/") else lint(Catalog(repo), path)
        assert [each.code for each in again] == [row["code"]]


@pytest.fixture
def record(project):
    project.doc(A, "ADR-0001", "A", body="Keep it.\n")
    project.doc(OLD, "ADR-0002", "Old", "archived", "Evidence.\n")
    project.write("docs/99-archive/chart.png", b"\x89PNG\xff")
    project.commit()
    return project


def test_changes_moves_and_deletions_are_errors_against_the_merge_base(record):
    record.git("switch", "-qc", "topic")
    record.git("mv", A, "docs/99-archive/a.md")
    record.write(OLD, record.read(OLD) + "More.\n")
    record.write("docs/99-archive/chart.png", b"\x89PNG\xfe")
    expected = [("frozen-changed", path) for path in ("docs/99-archive/chart.png", OLD, A)]
    assert found(record) == expected
    record.commit()
    assert found(record) == []
    assert found(record, "--base", "main") == expected
    assert found(record, "--base", "main", A) == expected[2:]
    for row in record.json("check", "--base", "main", status=1):
        record.call(*shlex.split(next(part for part in row["message"].split("`") if part.startswith("git "))))
    (record.root / "docs/99-archive/a.md").unlink()
    assert ("frozen-changed", A) not in found(record, "--base", "main")


def test_a_bad_commit_on_the_default_branch_is_seen_and_undoing_it_is_not_an_error(record):
    original = record.read(A)
    record.write(A, original.replace("Keep", "Drop"))
    record.commit()
    assert found(record, "--base", "HEAD~1") == [("frozen-changed", A)]
    record.write(A, original)
    assert found(record) == []


def test_finishing_and_accepting_a_proposal_in_one_commit_passes(project):
    project.doc(A, "ADR-0001", "A", "proposed")
    project.commit()
    project.doc(A, "ADR-0001", "A", "current", "Final text.\n")
    project.commit()
    assert found(project, "--base", "HEAD~1") == []


def test_archiving_cannot_smuggle_an_edit(record):
    path = record.json("doc", "archive", "ADR-1")["path"]
    assert found(record) == []
    record.write(path, record.read(path).replace("Keep", "Drop"))
    assert found(record) == [("frozen-changed", A)]


def test_what_the_default_branch_or_a_merge_brings_raises_no_alarm_and_a_conflict_can_be_resolved(record):
    from warmstart.docs import frozen

    original = record.read(OLD)
    record.git("switch", "-qc", "topic")
    record.write(OLD, original + "Ours.\n")
    record.commit()
    record.git("switch", "-q", "main")
    record.write(OLD, original + "Theirs.\n")
    record.write(A, record.read(A) + "Theirs.\n")
    record.commit()
    record.git("switch", "-q", "topic")
    assert found(record, "--base", "main") == [("frozen-changed", OLD)]
    record.git("merge", "main", status=1)
    assert found(record) == [("doc-unreadable", OLD)]
    assert frozen.violation(Repo(str(record.root)), OLD, record.read(OLD), original + "Both.\n") is None
    record.write(OLD, original + "Both.\n")
    record.git("add", OLD)
    assert found(record) == []


def test_no_commit_a_detached_head_and_a_shallow_clone_all_work(bare):
    bare.configure()
    bare.run("doc", "new", "adr", "A", "--status", "current", "--governs", "src")
    assert found(bare) == []
    bare.commit()
    bare.commit()
    shallow = bare.clone("shallow", "--depth", "1")
    shallow.git("switch", "-q", "--detach")
    assert found(shallow, "--base", "origin/main") == []
    assert "fetch-depth" in shallow.run("check", "--base", "HEAD~1", status=1).stderr


def test_an_exception_is_tracked_narrow_and_removable(record):
    record.write(A, record.read(A) + "[x](gone.md) ghp_" + "a1B2" * 9)
    record.run("allow", A, status=2)
    record.run("allow", "typo.md", "--reason", "x", status=1)
    record.run("allow", ".", "--reason", "x", status=2)
    record.run("allow", "a.md", "--rule", "frozen-changed", "--reason", "a name", cwd="docs/decisions")
    assert found(record) == [("dead-link", A), ("doc-secret", A)]
    record.run("allow", "ADR-1", "--reason", "이유")
    assert found(record) == [("doc-secret", A)]
    assert ".warmstart/allowed.json" in record.git("status", "--porcelain")
    assert [each["reason"] for each in record.json("allow")] == ["이유", "a name"]
    record.run("allow", A, "--remove")
    assert len(found(record)) == 3
    record.write(".warmstart/allowed.json", "<<<<<<<")
    assert ("exceptions-unreadable", ".warmstart/allowed.json") in found(record)


@pytest.mark.parametrize(("level", "status", "count"), [("off", 0, 0), ("warn", 0, 1), ("error", 1, 1)])
def test_a_rules_level_decides_the_exit_status(project, level, status, count):
    project.configure(f'[rules]\ndead-link = "{level}"\n')
    project.doc(A, "ADR-0001", "A", body="[x](gone.md)\n")
    assert len(project.json("check", status=status)) == count
    assert project.json("rule", "dead-link")["level"] == level


def test_paths_narrow_the_report_and_a_mistyped_one_is_refused(project):
    project.doc(A, "ADR-0001", "A", "bad")
    project.doc(B, "ADR-0002", "B", "bad")
    assert found(project, "b.md", cwd="docs/decisions") == [("bad-status", B)]
    assert len(found(project, "docs")) == len(found(project, ".")) == 2
    assert "no such file" in project.run("check", "dcos", status=1).stderr


def test_a_flood_of_one_warning_is_cut_and_counted_in_text_only(project):
    project.write("AGENTS.md", "[x](gone.md)\n" * 60)
    assert "10 more [router-dead-link]" in project.run("check").stdout
    assert len(project.json("check")) == 60


def test_github_output_is_one_escaped_annotation_a_finding(project):
    project.doc("docs/decisions/a,b.md", "ADR-0001", "A", "100%")
    (line,) = project.run("check", "--format", "github", status=1).stdout.splitlines()
    assert line.startswith("::error file=docs/decisions/a%2Cb.md,line=5,title=warmstart bad-status::`100%25`")


def test_every_rule_is_explained_in_every_language(project):
    assert len(project.json("rule")) == len(registry.rules()) > 40
    for rule in registry.rules().values():
        assert all(wordings(f"{rule.area}.{rule.code}.why")[language] for language in LANGUAGES)
    assert "Did you mean `revival`" in project.run("rule", "revivl", status=2).stderr


def test_the_pre_commit_hook_fails_on_a_deleted_record(record):
    (hook,) = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    assert hook["always_run"]
    assert not hook["pass_filenames"]
    record.call(*hook["entry"].split())
    record.git("rm", "-q", A)
    record.call(*hook["entry"].split(), status=1)


def test_the_base_of_a_first_push_means_no_changes(project):
    project.commit()
    assert project.json("check", "--base", "0" * 40) == []
