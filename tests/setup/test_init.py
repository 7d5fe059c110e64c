"""`init`, through the real command."""

import json
import os
import re
import shutil
import tomllib
import unicodedata

import pytest

from tests.project import Project
from tests.setup.helpers import EVERY_HOST, LOCAL, SETTINGS, only_programs, posix_only, tree

THEIR_HOOK = {"matcher": "Bash", "hooks": [{"type": "command", "command": "./lint.sh"}]}
THEIRS = {"permissions": {"allow": ["Bash(make:*)"]}, "hooks": {"PreToolUse": [THEIR_HOOK]}}
ADR = "# 1. Use queues\n\nDate: 2024-01-02\n\n## Status\n\nAccepted\n\n## Context\n\nText.\n"
NESTED = ".claude/CLAUDE.md"
ROUTER = "warmstart doc list"


def config(project):
    return tomllib.loads(project.read(".warmstart/config.toml").removeprefix("\ufeff"))


def test_init_says_what_it_changed_and_makes_no_empty_folder(bare):
    printed = bare.run("init", "--host", "claude").stdout
    for path in (".warmstart/config.toml", "CLAUDE.md", "SESSION_STATE.md", SETTINGS, LOCAL):
        assert path in printed and (bare.root / path).exists()
    assert "warmstart task start" in printed and "not on PATH" not in printed
    assert not [
        path for path, kind in tree(bare).items() if kind is True and not os.listdir(bare.root / path)
    ]
    bare.commit()
    assert not {"SESSION_STATE.md", LOCAL} & set(bare.git("ls-files").split("\n"))
    assert json.loads(bare.read(SETTINGS)) == json.loads(bare.read(LOCAL))


def test_other_tools_settings_are_kept_and_a_second_run_writes_nothing(bare):
    bare.write(SETTINGS, json.dumps(THEIRS, indent=4))
    bare.run("init", *EVERY_HOST, "--mcp")
    settings = json.loads(bare.read(SETTINGS))
    assert settings["permissions"] == THEIRS["permissions"]
    assert settings["hooks"]["PreToolUse"][0] == THEIR_HOOK and len(settings["hooks"]["PreToolUse"]) == 2
    stamps = {path: path.stat().st_mtime_ns for path in bare.root.rglob("*") if ".git" not in path.parts}
    assert bare.json("init")["changes"] == []
    assert {path: path.stat().st_mtime_ns for path in stamps} == stamps


def test_a_dry_run_reports_the_same_changes_and_makes_none(bare):
    bare.write("SESSION_STATE.md", "Some notes.\n")
    bare.commit()
    before = tree(bare)
    planned = bare.json("init", *EVERY_HOST, "--vendor", "--dry-run")
    assert tree(bare) == before
    assert bare.json("init", *EVERY_HOST, "--vendor")["changes"] == planned["changes"]


@pytest.mark.parametrize(
    ("path", "content", "words"),
    [
        (SETTINGS, '{\n// mine\n"a": 1}', ":2: this line has a comment"),
        (SETTINGS, '{"a": 1,\n}', ":1: this line has a trailing comma"),
        (LOCAL, '{"a": ', "not a valid JSON"),
        (SETTINGS, "[]", "not a valid JSON"),
        (SETTINGS, '{"hooks": {"Stop": {}}}', "`hooks.Stop` must"),
        (SETTINGS, '{"a": ' + "[" * 5000, "not a valid JSON"),
        ("AGENTS.md", "<!-- warmstart:begin -->\nMy own rules.\n", "no partner"),
        ("AGENTS.md", "규칙".encode("cp949"), "not UTF-8"),
        ("SESSION_STATE.md", "메모".encode("cp949"), "not UTF-8"),
        (".warmstart/config.toml", "version = ", "not valid TOML"),
    ],
    ids=range(10),
)
def test_a_file_that_cannot_be_edited_is_named_and_nothing_changes(bare, path, content, words):
    bare.write(path, content)
    before = tree(bare)
    complaint = bare.run("init", "--host", "claude", status=1).stderr
    assert path in complaint and words in complaint
    assert tree(bare) == before


def test_a_broken_file_of_a_host_that_is_not_set_up_stops_nothing(bare):
    bare.write(".cursor/hooks.json", "{")
    bare.write("GEMINI.md", "규칙".encode("cp949"))
    bare.run("init", "--host", "claude")
    assert bare.read(".cursor/hooks.json") == "{"


def test_a_write_that_fails_takes_back_those_before_it(bare):
    bare.write(".claude/skills", "a file where a folder is needed")
    before = tree(bare)
    assert "Could not write" in bare.run("init", "--host", "claude", status=1).stderr
    assert {path: data for path, data in tree(bare).items() if not path.startswith(".warmstart")} == before


@posix_only
@pytest.mark.parametrize(("link", "target"), [("CLAUDE.md", "AGENTS.md"), ("AGENTS.md", "CLAUDE.md")])
def test_a_symlink_between_instruction_files_survives(bare, link, target):
    bare.write(target, "# Rules\n")
    (bare.root / link).symlink_to(target)
    bare.run("init", "--host", "claude,codex")
    assert os.readlink(bare.root / link) == target
    assert bare.read(target).count(ROUTER) == 1 and "@" not in bare.read(target)


@pytest.mark.parametrize(
    ("files", "hosts", "holding", "importing"),
    [
        ({}, "claude", {"CLAUDE.md"}, set()),
        ({}, "claude,codex,copilot", {"AGENTS.md"}, set()),
        ({"AGENTS.md": "A\n"}, "claude", {"AGENTS.md"}, set()),
        ({"AGENTS.md": "A\n", "CLAUDE.local.md": "L\n"}, "claude", {"AGENTS.md", "CLAUDE.md"}, set()),
        ({"AGENTS.md": "A\n", ".claude/CLAUDE.md": "@../AGENTS.md\n"}, "claude", {"AGENTS.md"}, set()),
        ({}, "codex", {"AGENTS.md"}, set()),
        ({"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": "A\n"}, "claude,codex", {"AGENTS.md"}, {"CLAUDE.md"}),
        ({"CLAUDE.md": "C\n"}, "claude,opencode", {"CLAUDE.md"}, set()),
        ({"CLAUDE.md": "C\n"}, "claude,codex", {"AGENTS.md", "CLAUDE.md"}, set()),
        ({"CLAUDE.md": "C\n", "AGENTS.md": "A\n"}, "claude,codex", {"AGENTS.md", "CLAUDE.md"}, set()),
        ({"CLAUDE.md": "C\n", "AGENTS.md": "A\n"}, "claude,copilot", {"AGENTS.md", NESTED}, set()),
        (
            {"CLAUDE.md": "Not `@AGENTS.md`\n"},
            "claude,gemini,copilot",
            {"AGENTS.md", NESTED},
            {"GEMINI.md"},
        ),
        ({".gemini/settings.json": '{"context": {"fileName": "AGENTS.md"}}'}, "gemini", {"AGENTS.md"}, set()),
    ],
)
def test_each_host_gets_the_router_once(bare, files, hosts, holding, importing):
    for path, text in files.items():
        bare.write(path, text)
    bare.run("init", "--host", hosts)
    texts = {name: data.decode() for name, data in tree(bare).items() if name.endswith(".md")}
    texts = {name: text for name, text in texts.items() if "/skills/" not in name}
    assert {name for name, text in texts.items() if text.count(ROUTER) == 1} == holding
    imports = {name: re.findall(r"^@(?:\./)?AGENTS.md$", text, re.M) for name, text in texts.items()}
    assert {name for name, found in imports.items() if len(found) == 1} == importing
    assert bare.json("init")["changes"] == []


@posix_only
def test_a_file_shared_with_other_repositories_is_left_alone(bare, tmp_path):
    shared = tmp_path / "CLAUDE.md"
    shared.write_text("Shared.\n")
    (bare.root / "CLAUDE.md").symlink_to(shared)
    assert "Skipped CLAUDE.md" in bare.run("init", "--host", "claude").stdout
    assert shared.read_text() == "Shared.\n"


@pytest.mark.parametrize("language", ["en", "ko"])
def test_the_router_and_the_skill_descriptions_are_within_budget(bare, language):
    bare.run("init", "--host", "claude", "--vendor", "--language", language)
    skills = [path.read_text("utf-8") for path in bare.root.glob(".claude/skills/*/SKILL.md")]
    assert len(skills) == 5
    assert len(bare.read("CLAUDE.md")) + sum(len(text.split("---")[1]) for text in skills) <= 1200


def test_shallow_clones_detached_heads_and_subfolders_work(bare):
    bare.write("src/a.py", "")
    bare.commit()
    bare.commit()
    clone = bare.clone("shallow", "--depth", "1")
    clone.git("checkout", "-q", "--detach")
    clone.run("init", cwd="src")
    assert config(clone)["version"] == 1 and os.listdir(clone.root / "src") == ["a.py"]


def test_a_folder_that_is_no_repository_gets_a_clear_message(bare, tmp_path):
    (tmp_path / "plain").mkdir()
    assert "git init" in Project(tmp_path / "plain", bare.env).run("init", status=1).stderr
    assert os.listdir(tmp_path / "plain") == []


@pytest.mark.parametrize(
    ("readme", "locale", "language"),
    [
        (
            "# shop\n\n환불 API 서버입니다. PostgreSQL을 씁니다.\n\n```\n" + "make test\n" * 40 + "```\n",
            "C",
            "ko",
        ),
        (unicodedata.normalize("NFD", "# 쇼핑몰\n"), "C", "ko"),
        ("# shop\n\n[한국어](README.ko.md)\n\n" + "A server that handles refunds. " * 8, "ko_KR.UTF-8", "en"),
        ("# shop\n", "ko_KR.UTF-8", "ko"),
        ("# shop\n", "C", "en"),
    ],
    ids=range(5),
)
def test_the_language_is_the_teams(bare, readme, locale, language):
    bare.write("README.md", readme)
    bare.run("init", "--host", "codex", env={"LANG": locale})
    assert config(bare)["language"] == language
    assert ("프로젝트 기억" in bare.read("AGENTS.md")) == (language == "ko")


@posix_only
def test_hosts_are_detected_once_and_added_on_request(bare, tmp_path):
    env = only_programs(tmp_path / "bin", gemini=shutil.which("true"))
    bare.write(".codex/config.toml", "")
    assert "not on PATH" in bare.run("init", env=env).stdout
    assert config(bare)["hosts"] == ["codex", "gemini"]
    bare.write(".cursorrules", "")
    bare.run("init", "--host", "Claude-Code", env=env)
    assert config(bare)["hosts"] == ["codex", "gemini", "claude"]
    assert "Did you mean `codex`" in bare.run("init", "--host", "codx", status=2).stderr


def test_a_host_taken_out_of_the_config_is_unwired(bare):
    bare.run("init", "--host", "claude,codex", "--mcp")
    bare.write(".warmstart/config.toml", bare.read(".warmstart/config.toml").replace('"claude", ', ""))
    bare.run("init")
    assert not any((bare.root / path).exists() for path in (".claude", "CLAUDE.md", ".mcp.json"))
    assert "mcp_servers.warmstart" in bare.read(".codex/config.toml")


def test_mcp_is_opt_in_and_stays_until_it_is_turned_off(bare):
    bare.run("init", "--host", "claude")
    assert not (bare.root / ".mcp.json").exists()
    bare.run("init", "--mcp")
    bare.run("init")
    assert json.loads(bare.read(".mcp.json"))["mcpServers"]["warmstart"]["args"] == ["mcp"]
    bare.run("init", "--no-mcp")
    assert not (bare.root / ".mcp.json").exists()


def test_decision_folders_are_found_or_named_and_not_a_byte_of_them_changes(bare):
    paths = [bare.write(f"{folder}/0001-use-queues.md", ADR) for folder in ("doc/adr", "설계 기록")]
    bare.doc("docs/decisions/ADR-0001-ours.md", "ADR-0001", "Ours")
    bare.run("init", "--adopt", "../설계 기록/", cwd="doc")
    bare.run("init", "--adopt", "doc/adr")
    assert [entry["folder"] for entry in config(bare)["adopted"]] == ["설계 기록", "doc/adr"]
    assert [bare.read(path) for path in paths] == [ADR, ADR]


@pytest.mark.parametrize(
    "flags",
    [
        ("--adopt", "nowhere"),
        ("--adopt", ".."),
        ("--adopt", "."),
        ("--tracker", "linear"),
        ("--tracker", "x:Y"),
    ],
)
def test_a_wrong_folder_or_tracker_is_refused_before_anything_is_written(bare, flags):
    before = tree(bare)
    assert flags[1] in bare.run("init", *flags, status=1).stderr
    assert tree(bare) == before


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffversion = 1 # mine\r\n\r\n[budgets]\r\nstale_days = 3 # mine\r\n",
        'Tracker = "local" # mine\nadopted = ["adr"]\nbudgets = {stale_days = 3} # mine\n',
        'budgets.stale_days = 3 # mine\n[[adopted]]\nfolder = "adr"\n[tracker]\nlabel = "x" # mine',
    ],
)
def test_an_edited_config_keeps_its_comments_and_values(bare, text):
    bare.write(".warmstart/config.toml", text)
    bare.write("records/notes.md", ADR)
    printed = bare.run("init", "--tracker", "Linear: SHOP", "--adopt", "records", "--language", "ko").stdout
    assert "LINEAR_API_KEY" in printed
    after, values = bare.read(".warmstart/config.toml"), config(bare)
    assert after.count("# mine") == 2 and ("\r\n" in text) == (after.count("\n") == after.count("\r\n"))
    assert values["budgets"] == {"stale_days": 3} and values["language"] == "ko"
    assert '"linear:SHOP"' in after and "records" in str(values["adopted"][-1])
    assert bare.json("init")["changes"] == []


def assert_brought_in(project, text):
    project.write("SESSION_STATE.md", text)
    project.commit()
    assert "untracked" in project.run("init", "--language", "en").stdout
    assert project.git("ls-files", "SESSION_STATE.md") == ""
    kept = project.read("SESSION_STATE.md") + "".join(
        p.read_text("utf-8") for p in project.root.glob("handoffs/*")
    )
    assert [line for line in text.splitlines() if line.strip().lstrip("#") not in kept] == []


def test_hand_kept_notes_are_brought_in_and_untracked(bare):
    assert_brought_in(bare, "# Notes\n\nThe refund job fails at night.\n\n- ask about retries\n")


@pytest.mark.parametrize("name", ["BlueHorseshoe", "coral", "toby-design-system"])
def test_real_notes_keep_every_line(bare, shared, name):
    assert_brought_in(bare, (shared / "data/memos" / name / "SESSION_STATE.md").read_text("utf-8"))


@pytest.mark.parametrize("off", [True, False])
def test_a_setting_that_switches_hooks_off_is_named(bare, off):
    bare.write(".claude/settings.json", json.dumps({"disableAllHooks": off}))
    assert ("disableAllHooks" in bare.run("init", "--host", "claude").stdout) == off
