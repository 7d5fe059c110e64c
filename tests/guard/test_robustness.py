import json
import shlex
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import warmstart
from tests.guard.agent import Agent, Answer
from tests.guard.shop import ARCHIVED, LIVE, OLD
from warmstart.guard import shell, shell_files


@pytest.mark.parametrize(
    "stdin", ["", '{"hook_event_name": "PreToolUse", "cw', "[]", '{"hook_event_name": "PreToolUse"}']
)
def test_a_bad_payload_passes_with_one_line(agent, stdin):
    done = agent.raw("PreToolUse", stdin=stdin)
    assert done.stdout == ""
    assert len(done.stderr.splitlines()) == 1


@pytest.mark.parametrize("arguments", [[], ["nohost"], ["claude", "--bogus"], ["--bogus"]])
def test_unknown_hosts_flags_and_events_never_deny(shop, arguments):
    payload = json.dumps({"hook_event_name": "Later", "cwd": str(shop.root)})
    assert shop.run("hook", *arguments, stdin=payload).stdout == ""


def test_a_broken_config_denies_nothing_and_is_told_once(agent, shop):
    shop.write(".warmstart/config.toml", "version = [")
    call = {"tool_name": "Write", "tool_input": {"file_path": ARCHIVED, "content": "x"}}
    first, second = (Answer(json.loads(agent.raw("PreToolUse", **call).stdout or "{}")) for _ in range(2))
    assert not first.denied
    assert "config.toml" in first.notice
    assert second.silent


@pytest.mark.parametrize("damage", ["garbage", "blocked"])
def test_guards_hold_with_a_damaged_or_unwritable_cache_and_state(agent, shop, damage):
    agent.shell("grep -r . docs")
    for name in ("cache", "state"):
        folder = shop.root / ".warmstart" / name
        if damage == "blocked":
            folder.rename(folder.with_name(f"old-{name}"))
            folder.write_text("not a folder")
        for path in folder.rglob("*") if damage == "garbage" else ():
            if path.is_file():
                path.write_bytes(path.read_bytes()[:-9] + b"\xff{")
    assert "Never store an address" in agent.start()
    assert agent.write(ARCHIVED, "x").denied
    assert "ZEBRA" not in agent.shell("grep -r . docs").output
    assert not agent.write("src/a.py", "x").denied


def test_the_answer_depends_on_neither_the_process_folder_nor_the_console_encoding(shop, tmp_path):
    agent = Agent(shop, cwd="src/pay")
    agent.env |= {"PYTHONIOENCODING": "cp949", "LANG": "C"}
    call = {"tool_name": "Bash", "tool_input": {"command": f"cat '../../{ARCHIVED}'"}}
    replies = {
        agent.raw("PreToolUse", process_cwd=at, **call).stdout for at in (shop.root, agent.cwd, tmp_path)
    }
    assert len(replies) == 1
    assert "환불 설계" in replies.pop()


def test_a_repository_without_warmstart_is_left_alone(bare):
    payload = json.dumps({"hook_event_name": "SessionStart", "cwd": str(bare.root), "session_id": "a"})
    assert bare.run("hook", "claude", stdin=payload).stdout == ""
    assert [path.name for path in bare.root.iterdir()] == [".git"]


@pytest.mark.posix
def test_hooks_import_only_the_standard_library(shop, tmp_path):
    """With `-I -S` nothing else can be imported, and a hook that was skipped fails the test."""
    only = tmp_path / "only"
    only.mkdir()
    (only / "warmstart").symlink_to(Path(warmstart.__file__).parent)
    code = f"import sys; sys.path.insert(0, {str(only)!r}); from warmstart.__main__ import main; main()"
    shop.write(
        "../bin/warmstart", f'#!/bin/sh\nexec {shlex.join([sys.executable, "-I", "-S", "-c", code])} "$@"\n'
    )
    (tmp_path / "bin/warmstart").chmod(0o755)
    shop.run("issue", "new", "Refunds")
    agent = Agent(shop)
    agent.env["PATH"] = f"{tmp_path / 'bin'}:{shop.env['PATH']}"
    assert "ADR-0002" in agent.start()
    shop.run("task", "start", "refunds", "--next", "Go on.", "--session", "one")
    agent.say("refunds, please")
    assert agent.read(OLD).denied
    assert agent.edit(LIVE, "browser", "server").denied
    assert "withheld" in agent.shell("grep -rh ZEBRA docs").output
    assert "revival" in agent.write("src/a.py", "save_address()").context
    assert "error" in agent.write("docs/specs/a.md", "No front matter").context
    call = {
        "tool_name": "Bash",
        "tool_input": {"command": "gh issue create -t Redesign -b Soon"},
        "tool_response": {},
    }
    assert agent.hook("PostToolUse", **call)
    assert "task note" in agent.stop().context
    assert "Your handoff" in agent.start("compact")


@given(
    st.lists(
        st.sampled_from(
            [*"'\"`$(){}<>|&;\\\n #*=-", "cat", "rm", "sed", "-i", "<<", "EOF", "cd", "a.md", "bash", "-c"]
        )
    )
)
def test_any_shell_line_is_parsed_without_a_crash(pieces):
    for command in shell.parse("".join(pieces), "/nowhere"):
        assert isinstance(shell_files.printed_files(command), list)
        assert isinstance(shell_files.file_changes(command), list)


@given(st.lists(st.text(st.characters(codec="utf-8"))))
def test_quoted_words_come_back_as_they_were(words):
    [command] = shell.parse(shlex.join(["tool", *words]), "/")
    assert command.words == ["tool", *words]
