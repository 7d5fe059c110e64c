"""`warmstart doc …`, as a user runs it."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml

from tests.project import WARMSTART
from warmstart.base import log
from warmstart.base.repo import Repo
from warmstart.base.text import today

MARKER = "the zebra keeps every street"
OLD = "docs/decisions/ADR-0001-store.md"


def fields(project, path):
    return yaml.load(project.read(path).split("---\n")[1], Loader=yaml.BaseLoader)


def statuses(project):
    return {row["id"]: row["status"] for row in project.json("doc", "list")}


@pytest.fixture
def decided(project):
    body = f"We call `save_address`, and {MARKER}.\n"
    project.doc(OLD, "ADR-0001", "Store addresses", body=body, summary=MARKER, governs="[src/**]")
    project.commit()
    return project


@pytest.mark.parametrize(
    ("kind", "identifier", "status"),
    [("adr", "ADR-0001", "proposed"), ("question", "Q-0001", "open"), ("Non-Goal", "NG-0001", "draft")],
)
def test_a_new_document_has_all_seven_fields_and_passes_check(project, kind, identifier, status):
    made = project.json("doc", "new", kind, "환불: 정책 #1")
    assert (made["id"], made["status"], made["superseded_by"]) == (identifier, status, [])
    written = fields(project, made["path"])
    assert list(written) == ["id", "title", "type", "status", "owner", "updated", "sources"]
    assert (written["title"], written["owner"], written["updated"]) == ("환불: 정책 #1", "tester", today())
    assert project.json("check") == []
    assert project.run("doc", "show", identifier).stdout.startswith("NOT DECIDED")


def test_awkward_titles_get_distinct_safe_names(project):
    paths = [project.json("doc", "new", "fact", title)["path"] for title in ("???", "../x", "CON", "환" * 90)]
    assert len(set(paths)) == 4
    assert all(path.count("/") == 2 and len(path.encode()) < 120 for path in paths)


@pytest.mark.parametrize(
    ("arguments", "status", "expected"),
    [
        (["adrr", "T"], 2, "Did you mean `adr`"),
        (["adr", "T", "--status", "accepted"], 2, "Did you mean `current`"),
        (["adr", " "], 2, "title"),
        (["adr", "T", "--supersedes", "ADR-7"], 1, "No document"),
        (["adr", "T", "--review-by", "03/04/2027"], 1, "YYYY-MM-DD"),
        (["adr", "T", "--watch", "x"], 1, "cannot be watched"),
        (["adr", "T", "--body", "key: ghp_" + "a1B2" * 9], 1, "looks like a token"),
    ],
)
def test_bad_input_is_refused_with_its_cause_and_writes_nothing(project, arguments, status, expected):
    error = project.run("doc", "new", *arguments, status=status).stderr
    assert expected in error
    assert "ghp_" not in error
    assert not (project.root / "docs").exists()


def test_templates_and_messages_follow_the_language(project):
    project.configure('language = "ko"\n')
    assert "## 결정" in project.read(project.json("doc", "new", "adr", "주소")["path"])
    assert project.run("doc", "show", "ADR-1").stdout.startswith("미결정")


def test_paths_typed_in_a_subfolder_are_recorded_from_the_root(project):
    project.write("src/api/a.py", "")
    made = project.json("doc", "new", "spec", "A", "--governs", "api/**", "--governs", "*.sql", cwd="src")
    assert fields(project, made["path"])["governs"] == ["src/api/**", "*.sql"]


def test_supersedes_reverses_a_decision_in_one_step(decided):
    body = decided.read(OLD).split("---\n")[2]
    arguments = ("--supersedes", "adr 1", "--watch", "save_address", "--session", "s1")
    decided.run("doc", "new", "adr", "Stay on the client", *arguments)
    assert statuses(decided) == {"ADR-0001": "superseded", "ADR-0002": "current"}
    assert fields(decided, OLD)["superseded_by"] == ["ADR-0002"]
    assert fields(decided, OLD)["watch"] == ["save_address"]
    assert decided.read(OLD).endswith(body)
    assert decided.json("check") == []
    heard = [(e["doc"], e["status"], e["session"]) for e in log.entries(Repo(str(decided.root)), "reversals")]
    assert heard == [("ADR-0002", "current", "s1"), ("ADR-0001", "superseded", "s1")]
    assert (
        "Supersede ADR-0002"
        in decided.run("doc", "new", "adr", "Third", "--supersedes", OLD, status=1).stderr
    )


def test_a_proposed_reversal_leaves_the_old_decision_in_force_until_accepted(decided):
    decided.run("doc", "new", "adr", "Client", "--supersedes", "ADR-1", "--status", "proposed")
    assert statuses(decided) == {"ADR-0001": "current", "ADR-0002": "proposed"}
    assert decided.json("check", "--fix") == []
    decided.run("doc", "accept", "ADR-2")
    assert statuses(decided) == {"ADR-0001": "superseded", "ADR-0002": "current"}


def test_retiring_by_a_proposal_never_leaves_no_decision_in_force(decided):
    decided.run("doc", "new", "adr", "Client")
    assert "is now current" in decided.run("doc", "retire", "ADR-1", "--by", "ADR-2").stdout
    assert statuses(decided) == {"ADR-0001": "superseded", "ADR-0002": "current"}
    decided.run("doc", "retire", "ADR-2", "--by", "ADR-1", status=1)
    decided.run("doc", "retire", "ADR-2", "--by", "ADR-2", status=1)


def test_only_our_lines_change(project):
    head = (
        "\ufeff---\r\n# note\r\nid: ADR-0001\r\ntitle: A\r\ntype: adr\r\nStatus: current # ok\r\nowner: a\r\n"
    )
    rest = "sources: []\r\ncode: 007\r\nextra:\r\n  nested: 1\r\n"
    project.write(OLD, f"{head}updated: 2026-01-01\r\n{rest}---\r\nBody\r\n")
    project.run("doc", "retire", OLD)
    dates = f"updated: {today()}\r\n{rest}retired: {today()}\r\n"
    assert project.read(OLD) == head.replace("current", "deprecated") + dates + "---\r\nBody\r\n"


def test_a_retired_document_is_a_label_everywhere_but_in_its_history(decided):
    decided.write("src/a.py", "")
    decided.run("doc", "new", "adr", "Client", "--supersedes", "ADR-1", "--watch", "save_address")
    decided.write("src/a.py", "save_address(x)\n")
    for command in (["doc", "show", "ADR-1"], ["doc", "list"], ["why", "src/a.py"], ["check"]):
        for form in ([], ["--json"]):
            printed = decided.run(*command, *form).stdout
            assert "ADR-0001" in printed
            assert "ADR-0002" in printed
            assert "zebra" not in printed
    history = decided.run("doc", "show", "ADR-1", "--history").stdout
    assert history.startswith("=== HISTORY")
    assert MARKER in history


def test_retiring_lists_what_cites_it_and_offers_terms(decided):
    decided.write("handoffs/HANDOFF-a.md", "---\ntask: a\nstate: s\n---\nADR-0001을 따른다\nADR-00012\n")
    decided.doc("docs/specs/a.md", "SPEC-0001", "A", type="spec", body="Call saveAddress.\n")
    decided.doc("docs/specs/b.md", "SPEC-0002", "B", type="spec")
    printed = decided.run("doc", "retire", "ADR-1").stdout
    assert "handoffs/HANDOFF-a.md:5\n" in printed
    assert "save_address" in printed.partition("warmstart doc watch ADR-0001")[2]
    cited = decided.json("doc", "watch", "ADR-1", "save_address")["cited_by"]
    assert [each["path"] for each in cited] == ["handoffs/HANDOFF-a.md", "docs/specs/a.md"]
    assert decided.json("doc", "watch", "ADR-1", "SAVE_ADDRESS", "--remove")["watch"] == []


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_on_a_terminal_retire_asks_for_the_terms(decided):
    ours, theirs = os.openpty()
    os.write(ours, "save_address, 주소 테이블\n".encode())
    options = {"cwd": decided.root, "env": decided.env, "stdin": theirs, "stdout": theirs, "timeout": 60}
    subprocess.run([WARMSTART, "doc", "retire", "ADR-1"], check=True, **options)
    os.close(ours)
    os.close(theirs)
    assert fields(decided, OLD)["watch"] == ["save_address", "주소 테이블"]


def test_broken_files_are_named_and_never_rewritten(decided):
    broken = decided.doc("docs/decisions/b.md", "ADR-0002", "B", watch="[a")
    conflict = decided.doc("docs/decisions/c.md", "ADR-0003", "C", body="<<<<<<< a\n=======\n>>>>>>> b\n")
    before = decided.read(broken)
    assert [row["path"] for row in decided.json("doc", "list") if row["problem"]] == [broken, conflict]
    assert broken in decided.run("doc", "retire", broken, status=1).stderr
    assert {each["path"] for each in decided.json("check", "--fix", status=1)} == {broken, conflict}
    assert decided.read(broken) == before


def test_numbers_of_the_archive_other_worktrees_and_the_default_branch_are_not_reused(project):
    sibling = project.worktree("topic")
    project.doc("docs/99-archive/old.md", "ADR-0004", "Old", "archived")
    assert project.json("doc", "new", "adr", "A")["id"] == "ADR-0005"
    assert sibling.json("doc", "new", "adr", "B")["id"] == "ADR-0006"
    clone = project.clone("clone")
    project.commit()
    clone.git("fetch", "-q")
    assert clone.json("doc", "new", "adr", "C")["id"] == "ADR-0006"


def test_32_parallel_writers_in_two_worktrees_get_32_ids(project):
    places = [project, project.worktree("topic")] * 16
    with ThreadPoolExecutor(32) as pool:
        made = list(pool.map(lambda place: place.json("doc", "new", "adr", "Same"), places))
    assert sorted(each["id"] for each in made) == [f"ADR-{number:04}" for number in range(1, 33)]


def test_of_parallel_reversals_one_wins_and_parallel_terms_all_stay(decided):
    def reverse(number):
        decided.run("doc", "watch", "ADR-1", f"term_{number}")
        return decided.run("doc", "new", "adr", "New", "--supersedes", "ADR-1", status=None).returncode

    with ThreadPoolExecutor(6) as pool:
        assert sorted(pool.map(reverse, range(6))) == [0, 1, 1, 1, 1, 1]
    assert len(fields(decided, OLD)["watch"]) == 6


def test_archive_and_restore_keep_every_link_alive(project):
    project.write("src/a b.py", "")
    doc = project.doc(
        "docs/specs/deep/환불.md", "SPEC-0001", "A", "draft", "[c](../../../src/a%20b.py)\n", type="spec"
    )
    readme = "[a](docs/specs/deep/%ED%99%98%EB%B6%88.md#top)\r\n`[a](docs/specs/deep/환불.md)`\r\n"
    project.write("README.md", readme)
    adr = project.doc(OLD, "ADR-0001", "A", body="See [it](../specs/deep/환불.md).\n")
    start = project.commit()
    moved = project.json("doc", "archive", doc)
    assert (moved["path"], moved["status"]) == ("docs/99-archive/환불.md", "archived")
    assert "(../../src/a%20b.py)" in project.read(moved["path"])
    assert "(../99-archive/환불.md)" in project.read(adr)
    assert project.read("README.md") == readme.replace("specs/deep/%", "99-archive/%")
    assert project.json("check") == []
    project.commit()
    back = project.json("doc", "restore", "SPEC-1")
    assert (back["path"], back["status"]) == (doc, "draft")
    assert project.read("README.md") == readme
    assert project.json("check") == project.json("check", "--base", start) == []


def test_any_markdown_file_can_be_archived_and_restored(project):
    project.write("design/old.md", f"# Old checkout\n\n{MARKER}\n")
    project.commit()
    project.run("doc", "archive", "design/old.md", "--watch", "old_cart")
    assert "zebra" not in project.run("doc", "show", "old").stdout
    project.commit()
    project.run("doc", "restore", "old")
    assert project.read("design/old.md") == f"# Old checkout\n\n{MARKER}\n"
    assert project.json("check") == []


def test_restore_is_the_one_way_back_that_check_accepts(decided):
    decided.run("doc", "new", "adr", "Client", "--supersedes", "ADR-1", "--watch", "save_address")
    decided.commit()
    assert "ADR-0002 is still current" in decided.run("doc", "restore", "ADR-1").stdout
    assert decided.json("check") == []
    decided.commit()
    decided.run("doc", "retire", "ADR-1")
    decided.commit()
    decided.write(OLD, decided.read(OLD).replace("deprecated", "current"))
    assert [each["code"] for each in decided.json("check", status=1)] == ["status-flipped"]


def test_restore_says_how_to_get_back_a_deleted_record(decided):
    (decided.root / OLD).unlink()
    command = decided.run("doc", "restore", "ADR-1", status=1).stderr.split("`")[1]
    decided.call(*command.split())
    assert decided.json("check") == []
    assert "nothing to restore" in decided.run("doc", "restore", "ADR-1", status=1).stderr


def test_renumber_mends_a_clash_after_a_merge_and_keeps_each_reference_on_its_side(decided):
    other = decided.clone("other")
    for place, name in ((decided, "ours"), (other, "theirs")):
        made = place.json("doc", "new", "adr", name, "--status", "current")
        place.doc(
            f"docs/specs/{name}.md",
            f"SPEC-{name}",
            name,
            type="spec",
            depends_on="[ADR-0002]",
            updated=today(),
        )
        place.write(f"{name}.md", f"[ADR-0002]({made['path']}), or ADR-0002를 보라.\n")
        place.write(f"src/{name}.py", "# see ADR-0002\n")
        place.commit()
    other.git("pull", "-q", "--no-rebase", "--no-edit")
    assert [each["code"] for each in other.json("check", status=1)] == ["duplicate-id"] * 2
    result = other.json("doc", "renumber", "ADR-0002")
    assert result["path"] == "docs/decisions/ADR-0003-theirs.md"
    assert result["unchanged_mentions"] == ["src/theirs.py"]
    assert other.read("theirs.md") == f"[ADR-0003]({result['path']}), or ADR-0003를 보라.\n"
    assert fields(other, "docs/specs/theirs.md")["depends_on"] == ["ADR-0003"]
    assert fields(other, "docs/specs/ours.md")["depends_on"] == ["ADR-0002"]
    assert other.read("ours.md") == decided.read("ours.md")
    assert other.json("check") == other.json("check", "--base", "origin/main") == []


STYLES = {
    "adr-tools": "# 7. Queues\n\nDate: 2020-01-01\n\n## Status\n\nAccepted\n\n## Decision\n\nUse it.\n",
    "madr": "---\nstatus: accepted\ndate: 2020-01-01\n---\n\n# Queues\n\n## Decision Outcome\n\nUse it.\n",
    "korean": "# ADR-0007: 큐\n\n- **상태**: 승인\n- **날짜**: 2020-01-01\n\n## 결정\n\n큐를 쓴다.\n",
}


@pytest.mark.parametrize("text", STYLES.values(), ids=STYLES)
def test_an_adopted_folder_keeps_its_style_through_every_command(project, text):
    project.configure('adopted = ["doc/adr"]\n')
    old = project.write("doc/adr/0007-queues.md", text)
    project.commit()
    made = project.json(
        "doc", "new", "adr", "Cron", "--supersedes", old, "--watch", "job_queue", "--governs", "src"
    )
    assert made["path"] == "doc/adr/0008-cron.md"
    assert "owner:" not in project.read(made["path"]) + project.read(old)
    assert statuses(project) == {"ADR-0007": "superseded", "ADR-0008": "current"}
    assert json.loads(project.read(".warmstart/adopted.json"))[old]["watch"] == ["job_queue"]
    assert project.json("why", "src/a.py")["decisions"][0]["id"] == "ADR-0008"
    for command in (["renumber", "ADR-8"], ["archive", "ADR-7"], ["restore", "ADR-7"], ["retire", "ADR-9"]):
        assert project.json("check") == []
        project.commit()
        project.run("doc", *command)
        assert not any("0008" in path.read_text() for path in project.root.glob("doc*/*/*.md"))
    assert project.json("check") == []
    assert statuses(project) == {"ADR-0007": "current", "ADR-0009": "deprecated"}


def test_an_adopted_record_keeps_its_id_and_its_number_in_the_archive(project):
    project.configure('adopted = ["rfcs"]\n')
    project.write("rfcs/0001-a.md", "# A\n\nStatus: Accepted\n")
    project.write("rfcs/0002-b.md", "# B\n\nStatus: Accepted\n")
    assert project.json("doc", "archive", "RFC-2")["id"] == "RFC-0002"
    assert project.json("doc", "new", "adr", "C")["id"] == "RFC-0003"
    project.write("AGENTS.md", "Links.\n")
    project.run("doc", "archive", "AGENTS.md", status=1)


def test_a_one_sided_claim_in_an_adopted_folder_warns_and_is_never_fixed_unasked(project):
    project.configure('adopted = ["adr"]\n')
    project.write("adr/0001-a.md", "# 1. A\n\nStatus: Accepted\n")
    project.write("adr/0002-b.md", "# 2. B\n\nStatus: Accepted. Supersedes ADR-0001\n")
    assert [each["code"] for each in project.json("check", "--fix")] == ["half-superseded"]
    assert set(statuses(project).values()) == {"current"}


def test_a_partly_superseded_record_stays_visible_with_a_note(project):
    project.configure('adopted = ["adr"]\n')
    project.write(
        "adr/0001-a.md", "# 1. A\n\nStatus: Accepted, partially superseded by ADR-0002\n\nKeep this.\n"
    )
    project.write("adr/0002-b.md", "# 2. B\n\nStatus: Accepted\n")
    shown = project.run("doc", "show", "ADR-1").stdout
    assert "partly superseded by ADR-0002" in shown
    assert "Keep this." in shown
    assert project.json("check", "--fix") == []


def test_renumber_mends_the_folder_with_the_clash_and_leaves_a_namesake_alone(bare):
    paths = ["a/adr/0001-one.md", "b/adr/0001-two.md", "b/adr/0001-three.md", "c/adr/0001-four.md"]
    for path in paths:
        bare.write(path, f"# 1. {path[11:-3]}\n\n## Status\n\nAccepted\n")
    bare.run("init", "--host", "claude", *(f"--adopt={name}/adr" for name in "abc"))
    assert bare.json("doc", "renumber", "ADR-0001")["path"].startswith("b/adr/0002-")
    assert "duplicate-id" not in bare.run("check").stdout
