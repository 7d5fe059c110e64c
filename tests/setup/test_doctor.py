"""`doctor` tells a set-up that works from one that only looks installed."""

import json

import pytest

from tests.setup.helpers import EVERY_HOST, HOSTS, LOCAL, SETTINGS, fire, only_programs, posix_only


@pytest.fixture
def ready(bare):
    bare.run("init", "--host", "claude")
    bare.commit()
    return bare


def doctor(project, **options):
    return {(each["subject"], each["check"]): each for each in project.json("doctor", **options)}


def not_ok(checks):
    return {key for key, each in checks.items() if each["status"] != "ok"}


@pytest.mark.parametrize("mode", ["--no-vendor", "--vendor"])
def test_every_hosts_hooks_are_fired_and_timed(bare, mode):
    bare.run("init", *EVERY_HOST, mode)
    checks = doctor(bare)
    assert not_ok(checks) - {(host, "fired") for host in HOSTS} == {(host, "seen") for host in HOSTS}
    assert all(
        "was refused" in checks[host, "fired"]["message"] or "slowly" in checks[host, "fired"]["message"]
        for host in HOSTS
    )
    assert set(checks["claude", "fired"]["milliseconds"]) == set(json.loads(bare.read(SETTINGS))["hooks"])
    assert "trust the hooks" in checks["codex", "seen"]["message"]


def test_only_a_real_call_counts_as_seen_running(ready):
    doctor(ready)
    assert "Never seen" in doctor(ready)["claude", "seen"]["message"]
    assert ready.git("status", "--short") == "" and not list(ready.root.glob(".warmstart/state/sessions/*"))
    fire(ready, "SessionStart", source="startup")
    assert doctor(ready)["claude", "seen"]["status"] == "ok"


def test_a_command_that_is_not_ours_is_never_run(ready):
    for path in (SETTINGS, LOCAL):
        ready.write(path, ready.read(path).replace("hook claude", "hook claude; touch ran"))
    checks = doctor(ready, status=1)
    assert "warmstart init" in checks["claude", "installed"]["message"]
    assert ("claude", "fired") not in checks and not (ready.root / "ran").exists()


@pytest.mark.parametrize("path", ["warmstart/__init__.py", "json.py"])
def test_a_copy_that_differs_is_reported_and_never_run(ready, path):
    ready.run("init", "--vendor")
    ready.write(f".warmstart/vendor/{path}", "open('ran', 'w')")
    assert path in doctor(ready)["program", "vendor"]["message"]
    assert not (ready.root / "ran").exists()


def test_a_fresh_clone_is_told_about_subfolders_and_init_changes_no_tracked_file(ready):
    clone = ready.clone("clone")
    assert "subfolder" in doctor(clone)["claude", "installed"]["message"]
    clone.run("init")
    assert doctor(clone)["claude", "installed"]["status"] == "ok" and clone.git("status", "--short") == ""


@pytest.mark.parametrize(
    ("path", "old", "new", "words"),
    [
        (LOCAL, "{", '{"disableAllHooks": true,', "disableAllHooks"),
        (SETTINGS, '"timeout": 30', '"timeout": 30,', "trailing comma"),
        (".warmstart/config.toml", "version = 1", "version =", "not valid TOML"),
        (".warmstart/config.toml", '"claude"', '"clade"', "`clade` is not"),
        (".warmstart/config.toml", '"local"', '"linear:SHOP"', "LINEAR_API_KEY"),
    ],
)
def test_each_fault_is_named(ready, path, old, new, words):
    ready.write(path, ready.read(path).replace(old, new, 1))
    assert any(
        words in each["message"] for each in doctor(ready, status=1).values() if each["status"] == "error"
    )


@posix_only
def test_a_program_that_is_missing_or_does_not_start_is_an_error(ready, tmp_path):
    env = only_programs(tmp_path / "bin")
    assert "not on PATH" in doctor(ready, env=env, status=1)["program", "program"]["message"]
    (tmp_path / "bin/warmstart").write_text("#!/removed/python\n")
    (tmp_path / "bin/warmstart").chmod(0o755)
    assert doctor(ready, env=env, status=1)["claude", "fired"]["status"] == "error"


@pytest.mark.parametrize(
    ("host", "path", "text", "key"),
    [
        ("claude", "../home/.claude/settings.json", '{"disableAllHooks": true}', "disableAllHooks"),
        ("gemini", "../home/.gemini/settings.json", '{"hooksConfig": {"enabled": false}}', "enabled"),
        ("codex", "../home/.codex/config.toml", "[features]\nhooks = false\n", "features.hooks"),
        ("codex", ".codex/config.toml", "features.hooks = false\n", "features.hooks"),
        ("codex", ".codex/hooks.json", '{"version": 1}', "`version`"),
    ],
)
def test_a_hosts_setting_that_stops_every_hook_is_named(bare, host, path, text, key):
    bare.write(path, text)
    done = bare.run("init", "--host", host)
    assert key in done.stdout + done.stderr
    assert key in doctor(bare, status=1)[host, "switch"]["message"]


def test_the_repositorys_setting_overrides_the_users(ready):
    ready.write("../home/.claude/settings.json", '{"disableAllHooks": true}')
    ready.write(SETTINGS, ready.read(SETTINGS).replace("{", '{"disableAllHooks": false,', 1))
    assert ("claude", "switch") not in doctor(ready)


def test_an_edited_matcher_is_reported_with_the_one_to_put_back(ready):
    ready.write(SETTINGS, ready.read(SETTINGS).replace("Read|Edit|", "", 1))
    message = doctor(ready)["claude", "installed"]["message"]
    assert "PreToolUse" in message and "Read|Edit|" in message


def test_codex_must_be_seen_again_after_its_hooks_change(bare):
    bare.run("init", "--host", "codex")
    start = {"session_id": "s", "cwd": str(bare.root), "hook_event_name": "SessionStart"}
    bare.run("hook", "codex", stdin=json.dumps(start))
    assert doctor(bare)["codex", "seen"]["status"] == "ok"
    bare.write(".codex/hooks.json", bare.read(".codex/hooks.json").replace(": 30", ": 60"))
    assert "trust the hooks" in doctor(bare)["codex", "seen"]["message"]
