"""The commands that `init` really wrote, run by a real shell."""

import hashlib
import json
import re
import shutil
import sys

import pytest

from tests.project import Project
from tests.setup.helpers import (
    EVERY_HOST,
    SETTINGS,
    archive_write,
    fire,
    installed_command,
    only_programs,
    posix_only,
    with_archive,
)
from warmstart.setup.wiring.table import WIRINGS

MODES = pytest.mark.parametrize("mode", ["--no-vendor", "--vendor"])


@MODES
def test_hooks_run_in_an_oddly_named_repository_from_any_folder(bare, tmp_path, mode):
    project = Project.create(tmp_path / "내 작업" / "shop (v2) $x 'q'", bare.env)
    with_archive(project)
    project.run("init", *EVERY_HOST, mode)
    project.commit()
    for start in (".", "src/api"):
        assert "warmstart task" in fire(project, "SessionStart", start=start, source="startup").stdout
        assert '"deny"' in archive_write(project, start=start).stdout
    for place in (str(tmp_path), sys.prefix):
        assert project.git("grep", "-lF", place, status=1) == ""
    assert project.git("status", "--short") == ""


@posix_only
@pytest.mark.parametrize("state", ["missing", "broken", "copy moved"])
def test_without_warmstart_nothing_blocks_and_one_notice_says_how_to_install_it(bare, tmp_path, state):
    bare.run("init", "--host", "claude", *["--vendor"] * (state == "copy moved"))
    shutil.rmtree(bare.root / ".warmstart/vendor", ignore_errors=True)
    env = only_programs(tmp_path / "bin", python3=sys.executable)
    if state == "broken":
        (tmp_path / "bin/warmstart").write_text("#!/removed/python\n")
        (tmp_path / "bin/warmstart").chmod(0o755)
    said = {event: fire(bare, event, env=env).stdout for event in json.loads(bare.read(SETTINGS))["hooks"]}
    notice = json.loads(said.pop("SessionStart"))["systemMessage"]
    assert "pipx install" in notice and "install warmstart" not in notice
    assert set(said.values()) == {""}


@MODES
def test_the_payload_may_come_as_a_here_document(bare, mode):
    bare.run("init", "--host", "claude", mode)
    payload = json.dumps({"session_id": "s", "cwd": str(bare.root), "hook_event_name": "SessionStart"})
    script = f"{installed_command(bare, 'SessionStart')} <<'END'\n{payload}\nEND"
    assert "warmstart task" in bare.call(shutil.which("sh"), "-c", script).stdout


@pytest.mark.skipif(not shutil.which("pwsh"), reason="needs PowerShell")
@MODES
def test_the_powershell_commands_answer_too(bare, mode):
    with_archive(bare)
    bare.run("init", "--host", "claude", mode)
    command = WIRINGS["claude"].commands(mode == "--vendor").powershell_start
    payload = json.dumps({"session_id": "s", "cwd": str(bare.root), "hook_event_name": "SessionStart"})
    done = bare.call(shutil.which("pwsh"), "-NoProfile", "-Command", command, stdin=payload, cwd="src/api")
    assert "warmstart task" in json.loads(done.stdout)["hookSpecificOutput"]["additionalContext"]


def test_hook_commands_never_change():
    """If this fails, undo the change: users' trust in the hooks, and their removal, rest on these bytes."""
    commands = [WIRINGS["claude"].commands(vendored) for vendored in (False, True)]
    texts = [(each.run, each.start, each.powershell_run, each.powershell_start) for each in commands]
    assert hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:16] == "15797664489df829"


def test_neither_the_language_nor_another_host_changes_a_hook_or_gives_trust(bare, tmp_path):
    bare.run("init", "--host", "codex")
    before = bare.read(".codex/hooks.json")
    bare.run("init", *EVERY_HOST, "--language", "ko", "--mcp")
    assert bare.read(".codex/hooks.json") == before
    assert [path.name for path in (tmp_path / "home").iterdir()] == [".gitconfig"]


@pytest.mark.parametrize(
    ("tool", "before", "after"),
    [
        ("Edit", True, True),
        ("PowerShell", True, True),
        ("Grep", False, True),
        ("mcp__linear__save_issue", True, True),
        ("mcp__github__issue_write", True, True),
        ("mcp__atlassian__createJiraIssue", True, True),
        ("mcp__linear__list_issues", False, True),
        ("TodoWrite", False, False),
        ("BashOutput", False, False),
    ],
)
def test_only_the_tools_that_matter_start_a_process(tool, before, after):
    wiring = WIRINGS["claude"]
    matchers = {piece.keys[-1]: piece.value.get("matcher") for piece in wiring.hooks(wiring.commands(False))}
    assert bool(re.search(matchers["PreToolUse"], tool)) == before
    assert bool(re.search(matchers["PostToolUse"], tool)) == after
