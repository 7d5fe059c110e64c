"""`review issue`, `review task`, `weekly --blind`, and the running of a reviewer."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
import unicodedata
from pathlib import Path

import pytest

from tests.project import WARMSTART

ANSWER = {"why": 2, "how": 1, "where": 0, "done": 0, "ready": False, "questions": ["Which handler?"]}
TOKEN = "ghp_" + "a1B2" * 9
posix = pytest.mark.skipif(sys.platform == "win32", reason="uses signals or a shell script")


@pytest.fixture
def key(project):
    return project.json("issue", "new", "Refunds are paid twice", "--body", "A retry pays again.")["id"]


def test_an_issue_gets_scores_a_verdict_and_questions_marked_as_blind(project, reviewer, key):
    reviewer.answers(ANSWER)
    printed = project.run("review", "issue", key).stdout
    assert "Blind review" in printed and "not the estimate" in printed
    assert "WHY 2 HOW 1 WHERE 0 DONE 0 (3/8)" in printed and "- Which handler?" in printed
    result = project.json("review", "issue", key)
    assert result.items() >= {**ANSWER, "id": key, "method": "blind", "total": 3}.items()


def test_the_reviewer_gets_the_printed_prompt_in_an_empty_folder_and_nothing_else(project, reviewer, key):
    reviewer.answers(ANSWER)
    project.run("issue", "comment", key, "Only in a comment")
    printed = project.run("review", "issue", key, "--print-prompt").stdout
    assert not reviewer.calls
    env = {"LINEAR_API_KEY": "k", "CLAUDE_CODE_SESSION_ID": "one", "CLAUDE_PROJECT_DIR": str(project.root)}
    project.run("review", "issue", key, env=env | {"PWD": str(project.root)})
    (call,) = reviewer.calls
    assert call["prompt"] + "\n" == printed
    assert "A retry pays again." in printed and "Only in a comment" not in printed
    assert call["files"] == [] and not os.path.exists(call["folder"])
    assert not set(env) & set(call["env"]) and str(project.root) not in call["env"].values()


def test_a_handoff_is_reviewed_without_its_secret_and_in_the_repositorys_language(project, reviewer):
    project.configure('language = "ko"\n')
    path = project.json("task", "start", "부분 환불", "--next", "테스트 작성")["handoff"]
    project.write(path, project.read(path) + f"\nuse {TOKEN}\n")
    reviewer.answers(ANSWER)
    printed = project.run("review", "task", "부분").stdout
    assert "테스트 작성" in reviewer.prompt and "in Korean" in reviewer.prompt
    assert TOKEN not in reviewer.prompt + printed
    assert "블라인드 리뷰" in printed and "1개는 보내기 전에 지웠습니다" in printed


def test_a_handoff_gives_the_same_prompt_however_it_was_saved(project):
    path = project.json("task", "start", "refunds", "--next", "테스트 작성")["handoff"]
    clean = project.json("review", "task", "refunds", "--print-prompt")["prompt"]
    project.write(path, "\ufeff" + unicodedata.normalize("NFD", project.read(path)).replace("\n", "\r\n"))
    assert project.json("review", "task", "refunds", "--print-prompt")["prompt"] == clean


def test_an_answer_may_be_fenced_and_its_questions_cannot_drive_the_terminal(project, reviewer, key):
    answer = json.dumps(ANSWER | {"questions": ["a\n\x1b[2Jb"]})
    reviewer.does(f"print('Here you are:\\n```json'); print({answer!r}); print('```')")
    assert project.json("review", "issue", key)["questions"] == ["a b"]


@pytest.mark.parametrize(
    "code",
    [
        "",
        "print('Looks good')",
        "print(prompt)",
        "print('{\"ready\": true}')",
        *(
            f"print({json.dumps(ANSWER | wrong)!r})"
            for wrong in ({"why": 3}, {"why": True}, {"ready": "false"}, {"questions": [1]})
        ),
        f"print({json.dumps(ANSWER)!r}); sys.exit(3)",
        "while True: print('x' * 100000)",
    ],
)
def test_a_malformed_or_failed_reviewer_is_an_error(project, reviewer, key, code):
    reviewer.does(code)
    done = project.run("review", "issue", key, "--json", status=1)
    assert done.stdout == "" and "The reviewer (command)" in done.stderr


def test_a_text_over_the_limit_is_refused_not_cut(project, reviewer):
    key = project.json("issue", "new", "Long", "--body", "word " * 3000)["id"]
    reviewer.configure("max_bytes = 10000")
    assert "10,000 bytes" in project.run("review", "issue", key, status=1).stderr
    assert not reviewer.calls


@posix
def test_the_repository_cannot_supply_the_reviewer(project, key, tmp_path):
    project.configure('[review]\ncommand = "./claude"\n')
    project.write("claude", f"#!/bin/sh\necho > {tmp_path}/ran\n")
    (project.root / "claude").chmod(0o755)
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/git").symlink_to(shutil.which("git"))
    env = {"PATH": f".::{tmp_path / 'bin'}"}
    for flags, said in [
        ([], "No reviewer is installed"),
        (["--reviewer", "claude"], "`claude` was not found"),
        (["--reviewer", "command"], "No reviewer command is set"),
    ]:
        assert said in project.run("review", "issue", key, *flags, env=env, status=1).stderr
    assert not (tmp_path / "ran").exists()


def test_a_command_may_be_one_line_and_a_wrong_setting_is_named(project, reviewer, key):
    reviewer.answers(ANSWER)
    reviewer.config.write_text(f'[review]\ncommand = \'"{sys.executable}" "{reviewer.script}"\'\n')
    assert project.json("review", "issue", key)["reviewer"] == "command"
    for line in ("timeout = 0", "timout = 5", 'reviewer = "clod"'):
        reviewer.configure(line)
        assert f"`review.{line.split()[0]}`" in project.run("review", "issue", key, status=1).stderr


_HANG = """
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(100)"])
open(__file__ + ".new", "w").write(f"{os.getpid()} {child.pid}")
os.rename(__file__ + ".new", __file__ + ".pids")
time.sleep(100)
"""


def eventually(condition):
    return any(condition() or time.sleep(0.05) for _ in range(600))


def all_ended(reviewer):
    pids = ",".join(Path(f"{reviewer.script}.pids").read_text().split())
    states = subprocess.run(["ps", "-o", "stat=", "-p", pids], capture_output=True, text=True).stdout
    return all(state.startswith("Z") for state in states.split())


@posix
def test_a_slow_reviewer_is_an_error_and_is_killed_with_its_children(project, reviewer, key):
    reviewer.does(_HANG)
    reviewer.configure("timeout = 2")
    assert "no answer in 2 s" in project.run("review", "issue", key, status=1).stderr
    assert eventually(lambda: all_ended(reviewer))


@posix
def test_ending_warmstart_ends_the_reviewer(project, reviewer, key):
    reviewer.does(_HANG)
    with subprocess.Popen([WARMSTART, "review", "issue", key], cwd=project.root, env=project.env) as process:
        assert eventually(Path(f"{reviewer.script}.pids").exists) and not all_ended(reviewer)
        process.send_signal(signal.SIGTERM)
    assert process.returncode and eventually(lambda: all_ended(reviewer))


def test_weekly_reviews_a_sample_and_prints_its_table(project, reviewer):
    for title in ("One", "Two", "Three"):
        project.run("issue", "new", title)
    reviewer.answers(ANSWER | {"questions": ["a | b?"]})
    assert "WHERE | DONE" not in project.run("weekly").stdout and not reviewer.calls
    printed = project.run("weekly", "--blind", "2").stdout
    assert "| WHY | HOW | WHERE | DONE |" in printed and "not the estimate" in printed
    assert printed.count("| 2 | 1 | 0 | 0 |") == 2 == len(reviewer.calls) and "a \\| b?" in printed
    sample = project.json("weekly", "--blind", "9")["blind"]
    assert (sample["sample"], sample["ready"], sample["agreed"], sample["error"]) == (3, 0, 3, None)


def test_weekly_still_prints_the_briefing_when_the_reviewer_fails(project, reviewer, key):
    reviewer.does("sys.exit('Not signed in')")
    done = project.run("weekly", "--blind", "1", status=1)
    assert "after 0 of 1" in done.stdout and key in done.stdout and "Not signed in" in done.stderr
