"""All three memories together, as teams merge them and as people save them."""

import json
import shutil
import unicodedata

import pytest

from tests.stress.shop import ADOPTED, CONFIG, HANDOFF, INDEX, ISSUE, LIVE, OLD, SPEC, copy_of, memory


def nfd(text):
    return unicodedata.normalize("NFD", text)


SAVINGS = {
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "mixed line ends, none at the end": lambda text: text.replace("\n", "\r\n", 3).rstrip(),
    "trailing spaces": lambda text: text.replace("\n", "  \n") + "\n \n",
    "typed loosely": lambda text: (
        text.replace("status: current", "Status:  Current")
        .replace("status: superseded", "STATUS：superseded")
        .replace("state: ", "State ： ")
        .replace("updated: 2026-06-24", "updated: 2026년 6월 24일")
        .replace("Date: 2026-06-24", "date: June 24, 2026")
        .replace("Accepted", "ACCEPTED")
        .replace("## Next", "##  NEXT：")
        .replace(" -> ", " → ")
        .replace("hosts", "Hosts")
    ),
}


def answers(project):
    return [project.json(*line.split()) for line in ("doc list", "task list", "issue list", "check", "gate")]


@pytest.mark.parametrize("saving", SAVINGS)
def test_every_kind_of_file_reads_the_same_however_it_was_saved(shop, tmp_path, saving):
    clean = copy_of(shop, tmp_path / "clean")
    for path in (ADOPTED, CONFIG, HANDOFF, INDEX, ISSUE, LIVE, OLD, SPEC):
        shop.write(path, SAVINGS[saving](shop.read(path)))
    shop.commit()
    assert answers(shop) == answers(clean)


@pytest.mark.posix
def test_a_locale_that_is_not_utf8_garbles_no_name(shop):
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert shop.json("task", "start", "환불", env=locale)["handoff"] == "handoffs/HANDOFF-환불.md"
    assert shop.json("task", "list", env=locale) == shop.json("task", "list")


def test_an_issue_scores_alike_however_saved_and_a_heading_in_a_fence_is_no_block(project):
    text = "# Redesign refunds\n\n## Background\n\nIt pays twice.\n\n## Done when\n\n- `pytest` passes.\n"
    forms = (
        text,
        text.replace("\n", "\r\n"),
        "\ufeff" + text,
        text.replace("## Done", "```\n## Done") + "```\n",
    )
    *alike, fenced = (
        project.json("issue", "score", project.write("a.md", each), "--tier", "complex") for each in forms
    )
    assert alike == [alike[0]] * 3
    assert "done_when" in set(fenced["missing"]) - set(alike[0]["missing"])


def test_two_broken_files_among_good_ones_are_named_and_stop_only_the_check(shop):
    broken = {
        "docs/facts/bracket.md": "---\nid: FACT-1\nsources: [a\n---\n",
        "docs/facts/merge.md": "---\nid: FACT-2\n<<<<<<< ours\nstatus: draft\n=======\n>>>>>>> theirs\n---\n",
    }
    for path, text in broken.items():
        shop.write(path, text)
    listed = {doc["path"]: bool(doc["problem"]) for doc in shop.json("doc", "list")}
    assert listed == {**dict.fromkeys((ADOPTED, LIVE, OLD, SPEC), False), **dict.fromkeys(broken, True)}
    payload = json.dumps({"hook_event_name": "SessionStart", "session_id": "a", "cwd": str(shop.root)})
    assert "Never store an address" in shop.run("hook", "claude", stdin=payload).stdout
    found = shop.run("check", "--fix", status=1).stdout
    assert all(path in found and shop.read(path) == text for path, text in broken.items())


def test_a_korean_title_is_found_with_a_particle_in_another_order_and_decomposed(project):
    project.run("doc", "new", "fact", "환불 정책")
    for query in ("환불을", "정책 환불", nfd("환불")):
        assert [hit["title"] for hit in project.json("search", query)] == ["환불 정책"]


def test_two_clones_each_add_an_issue_a_task_and_a_decision_and_merge(shop):
    other = shop.clone("other")
    for clone, name in ((shop, "tax"), (other, "login")):
        clone.run("issue", "new", "The same title")
        clone.run("task", "start", name, "--next", "Go on.")
        path = clone.json("doc", "new", "adr", name)["path"]
        clone.write(f"{name}.md", f"See [ADR-0003]({path}).\n")
        clone.commit()
    shop.git("pull", "-q", "--no-rebase", "--no-edit", other.root, "main")
    assert len({issue["id"] for issue in shop.json("issue", "list")}) == len(shop.json("task", "list")) == 3
    assert "duplicate-id" in shop.run("check", status=1).stdout
    shop.run("doc", "renumber", "ADR-0003")
    shop.run("check")
    assert shop.read("login.md") == "See [ADR-0004](docs/decisions/ADR-0004-login.md).\n"
    assert shop.read("tax.md") == "See [ADR-0003](docs/decisions/ADR-0003-tax.md).\n"


def test_a_merge_with_a_neighbours_edit_brings_back_no_closed_issue_or_cleared_task(shop):
    shop.run("task", "start", "tax")
    neighbour = shop.json("issue", "new", "Tax")["id"]
    shop.commit()
    other = shop.clone("other")
    shop.run("issue", "close", "ws-11111111")
    shop.run("task", "done", "refunds", "--note", "Given up.")
    shop.run("task", "clear", "--yes")
    shop.commit()
    other.run("issue", "comment", neighbour, "Still wrong.")
    other.run("task", "note", "tax", "--state", "in review")
    other.commit()
    other.git("pull", "-q", "--no-rebase", "--no-edit", shop.root, "main")
    assert [issue["id"] for issue in other.json("issue", "list")] == [neighbour]
    assert [(task["name"], task["state"]) for task in other.json("task", "list")] == [("tax", "in review")]
    assert "refunds" not in memory(other)[INDEX]


@pytest.mark.posix
def test_git_never_reads_the_stdin_that_a_protocol_is_using(shop, tmp_path):
    """A stand-in for git drains its stdin first, and so would swallow what follows the command."""
    stand_in = tmp_path / "bin/git"
    stand_in.parent.mkdir()
    stand_in.write_text(f'#!/bin/sh\ncat > /dev/null\ntouch "$0.ran"\nexec "{shutil.which("git")}" "$@"\n')
    stand_in.chmod(0o755)
    path = {"PATH": f"{stand_in.parent}:{shop.env['PATH']}"}
    done = shop.call("sh", "-c", "warmstart check >&2; cat", stdin="next message", env=path)
    assert done.stdout == "next message" and (tmp_path / "bin/git.ran").exists()
