"""`init` and then `uninstall` leave the tree as it was, and never take the memory."""

import json
import random

import pytest

from tests.setup.helpers import EVERY_HOST, HOSTS, LOCAL, SETTINGS, fire, tree
from warmstart.setup.install import Choices, install
from warmstart.setup.uninstall import uninstall

TREES = {
    "nothing": {},
    "ordinary": {
        SETTINGS: '{\n\t"hooks": {\n\t\t"Stop": [{"hooks": [{"type": "command", "command": "x"}]}]\n\t}\n}\n',
        "CLAUDE.md": "# 규칙\r\n\r\n테스트 먼저.\r\n",
        ".gitignore": "vendor/\nbin/\n",
        ".codex/config.toml": 'model = "x"  # mine\n',
        ".gemini/settings.json": '{\n  // mine\n  "theme": "dark"\n}\n',
    },
    "empty": {
        SETTINGS: "{}",
        ".codex/hooks.json": '{"hooks": { "Stop": [ ] } }\n',
        ".cursor/hooks.json": '{"version": 1}',
        ".mcp.json": '\ufeff{\r\n  "mcpServers": {}\r\n}\r\n',
        "opencode.json": "",
        "AGENTS.md": "",
        "CLAUDE.md": "no last line end",
        ".gitignore": "*.log",
    },
    "own config": {".warmstart/config.toml": "version = 1\n"},
    "own notes": {
        "SESSION_STATE.md": "# Notes\r\n\r\n- refunds: waiting -> handoffs/HANDOFF-refunds.md\r\nText."
    },
}


@pytest.mark.parametrize("name", TREES)
def test_the_tree_is_as_before_byte_for_byte(bare, name):
    for path, text in TREES[name].items():
        bare.write(path, text)
    bare.commit()
    before = tree(bare)
    bare.run("init", "--host", "claude")
    bare.run("init", *EVERY_HOST * (name != "own config"), "--mcp", "--vendor")
    fire(bare, "SessionStart", source="startup")
    set_up = tree(bare)
    bare.run("uninstall", "--dry-run")
    assert tree(bare) == set_up
    bare.run("uninstall")
    assert tree(bare) == before
    assert bare.json("uninstall")["changes"] == []
    assert tree(bare) == before


@pytest.mark.parametrize("name", ["nothing", "ordinary", "empty", "own config"])
def test_a_fresh_clone_can_undo_the_set_up_exactly(bare, name):
    for path, text in TREES[name].items():
        bare.write(path, text)
    first = bare.commit()
    bare.run("init", *EVERY_HOST, "--mcp", "--vendor")
    bare.commit()
    clone = bare.clone("clone")
    clone.run("uninstall")
    clone.commit()
    assert clone.git("diff", "--name-only", first) == ""
    assert clone.git("status", "--short", "--ignored") == ""


@pytest.mark.parametrize("seed", range(12))
def test_any_order_of_set_ups_settles_at_once_and_can_be_undone(bare, seed):
    chance = random.Random(seed)
    files = [(path, text) for name in ("ordinary", "empty") for path, text in TREES[name].items()]
    files += [
        (".claude/CLAUDE.md", "N"),
        ("GEMINI.md", "G\n\n"),
        ("CLAUDE.md", "@AGENTS.md"),
        ("AGENTS.md", "A"),
    ]
    for path, text in chance.sample(files, 4):
        bare.write(path, text)
    before, root = tree(bare), str(bare.root)
    for _ in range(3):
        language = chance.choice(["en", "ko"])
        install(root, Choices(chance.sample(HOSTS, 2), language=language, mcp=chance.random() < 0.5))
        assert install(root, Choices()).changes == []
    uninstall(root)
    assert tree(bare) == before


def test_empty_folders_and_private_settings_come_back_and_reach_no_tracked_file(bare):
    (bare.root / ".codex").mkdir()
    bare.write(LOCAL, '{"hooks":{},"env":{"KEY":"private-value"}}')
    before = tree(bare)
    bare.run("init", "--host", "claude,codex")
    assert ".warmstart/originals.json" not in tree(bare)
    bare.run("uninstall")
    assert tree(bare) == before


def test_a_task_is_all_that_is_left(bare):
    before = tree(bare)
    bare.run("init")
    handoff = bare.json("task", "start", "부분 환불", "--next", "test", "--session", "s1")["handoff"]
    assert "handoffs" in bare.run("uninstall").stdout
    assert set(tree(bare)) - set(before) == {"handoffs", handoff}


def test_whatever_people_wrote_stays(bare):
    bare.run("init", "--host", "claude")
    edited = (".warmstart/config.toml", ".claude/skills/warmstart-plan/SKILL.md", "SESSION_STATE.md")
    kept = {path: bare.read(path) + "\n# my own line\n" for path in edited}
    private = ("issues/ws-1.md", "allowed.toml", "state/unsent/1.json", "state/cleared/HANDOFF-a.md")
    kept |= {f".warmstart/{path}": "text" for path in private}
    for path, text in kept.items():
        bare.write(path, text)
    bare.write("CLAUDE.md", bare.read("CLAUDE.md") + "Mine.\n")
    bare.write(LOCAL, json.dumps({**json.loads(bare.read(LOCAL)), "permissions": {"allow": ["Read"]}}))
    printed = bare.run("uninstall").stdout
    assert {path: bare.read(path) for path in kept} == kept
    assert all(path in printed for path in (*edited, ".warmstart/state/unsent"))
    assert bare.read("CLAUDE.md") == "Mine.\n"
    assert json.loads(bare.read(LOCAL)) == {"permissions": {"allow": ["Read"]}}
    assert ".warmstart/state" not in bare.git("status", "--short", "-uall")


def test_a_hook_that_someone_rewrote_stays_and_is_named(bare):
    bare.run("init", "--host", "claude")
    bare.write(SETTINGS, bare.read(SETTINGS).replace("warmstart hook", "nice warmstart hook", 1))
    assert SETTINGS in " ".join(bare.json("uninstall")["notes"])
    assert list(json.loads(bare.read(SETTINGS))["hooks"]) == ["SessionStart"]


def test_a_broken_config_does_not_keep_anyone_from_leaving(bare):
    bare.run("init", "--host", "claude")
    bare.write(".warmstart/config.toml", "version = ")
    bare.run("uninstall")
    assert not (bare.root / ".claude").exists() and bare.read(".warmstart/config.toml") == "version = "


def test_imported_notes_that_were_worked_in_stay(bare):
    bare.write("SESSION_STATE.md", "The refund job fails at night.\n")
    bare.run("init")
    (handoff,) = bare.root.glob("handoffs/*")
    handoff.write_text(handoff.read_text("utf-8") + "It was the time zone.\n", "utf-8")
    bare.run("uninstall")
    assert bare.read("SESSION_STATE.md") == "The refund job fails at night.\n"
    assert "time zone" in handoff.read_text("utf-8")
