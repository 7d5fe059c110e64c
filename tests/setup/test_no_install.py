"""A clone of a vendored repository, on a machine with only Python and git."""

import json
import re
import shutil
import sys
from pathlib import Path

import pytest

import warmstart
from tests.setup.helpers import RETIRED, archive_write, fire, only_programs, posix_only, with_archive

LAUNCHER = ".warmstart/vendor/bin/warmstart"
pytestmark = posix_only


@pytest.fixture
def clone(bare, tmp_path):
    with_archive(bare)
    bare.write(".gitignore", "vendor/\nbin/\n*.json\n")
    bare.run("init", "--host", "claude,codex", "--vendor")
    bare.git("add", "--force", ".claude/settings.json", ".codex/hooks.json")
    bare.commit()
    clone = bare.clone("clone")
    clone.env |= only_programs(tmp_path / "bin", python3=Path(sys.executable).resolve())
    return clone


def copy(clone, *arguments, **options):
    done = clone.call("python3", "-I", "-S", clone.root / LAUNCHER, *arguments, **options)
    assert "Traceback" not in done.stderr, done.stderr
    return done


def test_the_copy_is_the_same_source_and_only_the_core(clone):
    package, copied = Path(warmstart.__file__).parent, clone.root / ".warmstart/vendor/warmstart"
    names = [path.relative_to(copied) for path in copied.rglob("*") if path.is_file()]
    assert all((copied / name).read_bytes() == (package / name).read_bytes() for name in names)
    assert {"guard", "brief"} <= {name.parts[0] for name in names}
    assert not {"setup", "report", "mcp"} & {name.parts[0] for name in names}


def test_it_is_guarded_from_a_subfolder_and_git_status_stays_clean(clone):
    assert '"deny"' in archive_write(clone, start="src/api").stdout
    for command in ("brief", "gate", "check"):
        copy(clone, command, cwd="src/api")
    assert list(clone.root.glob(".warmstart/vendor/**/*.pyc")) and clone.git("status", "--short") == ""
    clone.write(RETIRED, clone.read(RETIRED) + "Rewritten.\n")
    assert RETIRED in copy(clone, "check", status=1).stdout


def test_the_everyday_commands_work(clone):
    for line in (
        "task start refunds --next test",
        "task note refunds --decision stripe",
        "task resume refunds",
        "doc new adr Queues --status current",
        "doc new adr Streams --status current --supersedes ADR-0002 --watch rabbitmq",
        "doc list",
        "why src/api/main.py",
        "issue new Refunds",
        "issue next",
        "search refunds",
        "task done refunds --note shipped",
        "rule",
    ):
        copy(clone, *line.split())


def test_a_command_outside_the_copy_says_that_it_needs_an_installation(clone):
    assert "Install warmstart" in copy(clone, "doctor", status=1).stderr


def test_claude_codes_shell_finds_the_command_that_the_brief_names(clone, tmp_path):
    exports = tmp_path / "exports.sh"
    fire(clone, "SessionStart", source="startup", env={"CLAUDE_ENV_FILE": str(exports)})
    script = f". '{exports}'; warmstart task start refunds --json"
    assert json.loads(clone.call(shutil.which("sh"), "-c", script, cwd="src/api").stdout)["name"] == "refunds"


def test_elsewhere_the_brief_names_a_command_that_runs(clone):
    reply = json.loads(fire(clone, "SessionStart", source="startup").stdout)
    command = re.search(r"run `(.+)` in its place", reply["hookSpecificOutput"]["additionalContext"])[1]
    clone.call(shutil.which("sh"), "-c", f"{command} task start refunds", cwd="src/api")


def test_a_copy_in_a_repository_that_the_agent_walked_into_is_not_run(clone):
    clone.write("third/.git/HEAD", "")
    clone.write(f"third/{LAUNCHER}", "print('theirs')")
    done = fire(clone, "SessionStart", start="third", env={"CLAUDE_PROJECT_DIR": str(clone.root)})
    assert "theirs" not in done.stdout


def test_init_updates_the_copy_and_no_vendor_removes_it(bare):
    bare.run("init", "--host", "claude")
    installed = bare.read(".claude/settings.json")
    bare.run("init", "--vendor")
    assert bare.read(".claude/settings.json").count('"command":') == installed.count('"command":')
    bare.write(".warmstart/vendor/warmstart/gone.py", "")
    bare.write(".warmstart/vendor/warmstart/__init__.py", "")
    bare.run("init")
    assert not (bare.root / ".warmstart/vendor/warmstart/gone.py").exists()
    assert warmstart.__version__ in bare.read(".warmstart/vendor/warmstart/__init__.py")
    fire(bare, "SessionStart")
    bare.run("init", "--no-vendor")
    assert not (bare.root / ".warmstart/vendor").exists()
    assert json.loads(bare.read(".claude/settings.json")) == json.loads(installed)


def test_the_hooks_run_where_python_is_only_py(clone, tmp_path):
    (tmp_path / "bin/python3").rename(tmp_path / "bin/py")
    assert '"deny"' in archive_write(clone).stdout
    if pwsh := shutil.which("pwsh"):
        hook = json.loads(clone.read(".codex/hooks.json"))["hooks"]["SessionStart"][0]["hooks"][0]
        start = json.dumps({"session_id": "s", "cwd": str(clone.root), "hook_event_name": "SessionStart"})
        done = clone.call(pwsh, "-NoProfile", "-Command", hook["commandWindows"], stdin=start)
        assert "warmstart task" in done.stdout
