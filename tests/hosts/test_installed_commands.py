"""What every host's installed commands do in the shells that run them, with and without warmstart."""

import json
import os
import shutil

import pytest

from tests.clients import shop
from tests.hosts.wired import FILES, Wired, recordings
from warmstart.setup.wiring.table import WIRINGS

POWERSHELL = shutil.which("pwsh") or shutil.which("powershell")
# Per host: its session-start event, and the key of its command in a POSIX shell and in PowerShell.
STARTS = {
    "codex": ("SessionStart", "command", "commandWindows"),
    "gemini": ("SessionStart", "command", "command"),
    "copilot": ("sessionStart", "bash", "powershell"),
}


@pytest.fixture(params=["bash", "dash", "zsh", "powershell"])
def shell(request):
    """The command line of a shell, and which of a host's two commands it takes."""
    program = POWERSHELL if request.param == "powershell" else shutil.which(request.param)
    if not program:
        pytest.skip(f"needs {request.param}")
    return ([program, "-NoProfile", "-Command"], 2) if program == POWERSHELL else ([program, "-c"], 1)


@pytest.mark.parametrize("host", STARTS)
def test_the_brief_comes_or_else_one_notice_and_no_failure(bare, host, shell, tmp_path):
    wired, (argv, key) = Wired(bare, host), shell
    start = json.dumps(WIRINGS[host].probes(str(bare.root), shop.ARCHIVED)[0].payload)
    command = wired.entries(STARTS[host][0])[0][STARTS[host][key]]
    assert shop.FACT in json.dumps(json.loads(bare.call(*argv, command, stdin=start).stdout))

    notices = []
    for event in json.loads(bare.read(FILES[host]))["hooks"]:
        command = wired.entries(event)[0][STARTS[host][key]]
        done = bare.call(*argv, command, stdin="{}", env={"PATH": str(tmp_path)})
        assert done.stderr == ""
        notices += [event] if done.stdout and "install" in str(json.loads(done.stdout)) else []
    assert notices == [STARTS[host][0]]


@pytest.mark.skipif(os.name == "nt", reason="the notice needs sh")
def test_cursor_gets_one_notice_and_never_the_status_that_blocks(bare, tmp_path):
    cursor = Wired(bare, "cursor")
    (tmp_path / "sh").symlink_to(shutil.which("sh"))
    env = {"PATH": str(tmp_path)}

    done = [
        bare.call("sh", "-c", hook["command"], env=env, status=None)
        for hook in cursor.entries("sessionStart")
    ]

    assert 2 not in [each.returncode for each in done]
    assert "install" in json.loads("".join(each.stdout for each in done))["additional_context"]


@pytest.mark.parametrize("host", STARTS)
def test_every_recorded_payload_is_understood(bare, host):
    wired = Wired(bare, host)
    for name in recordings(host):
        done = bare.run("hook", host, stdin=json.dumps(wired.recorded(name)))
        assert done.stderr == "", name
        assert shop.SECRET not in done.stdout, name


@pytest.mark.parametrize("host", [*STARTS, "cursor", "opencode"])
def test_a_payload_that_is_cut_off_or_unknown_denies_nothing(project, host):
    for stdin in ("", '{"hook_event_name": "Pre', "[]", json.dumps({"hook_event_name": "New", "cwd": "."})):
        assert project.run("hook", host, stdin=stdin).stdout == ""
