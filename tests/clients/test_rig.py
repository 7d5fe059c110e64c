"""The rig itself: a test that text never reaches the model means something only if text can."""

import json
import sys

import pytest

from tests.clients.rig.network import can_isolate
from tests.clients.rig.script import SUMMARY

pytestmark = pytest.mark.clients


def test_a_sandbox_has_only_loopback_and_none_of_the_real_environment(sandbox, monkeypatch):
    monkeypatch.setenv("REAL_TOKEN", "private")
    assert "REAL_TOKEN" not in sandbox.run("env")
    if not can_isolate():
        pytest.skip("this user cannot make a network namespace")
    code = "import json, socket; print(json.dumps([name for _, name in socket.if_nameindex()]))"
    assert json.loads(sandbox.run(sys.executable, "-c", code)) == ["lo"]


def test_results_subagents_and_compaction_are_recorded_apart(sandbox, claude):
    sandbox.write("a.txt", "first file\n")
    sandbox.write("b.txt", "second file\n")
    read, inner = claude.shell("cat a.txt"), claude.read("b.txt")

    seen = claude.run(read, claude.subagent("Look at b.", inner), then=["/compact", "Go on."])

    assert "first file" in seen.after(read)
    assert "second file" in seen.after(inner)
    assert "first file" not in seen.first + seen.after(inner)
    assert SUMMARY in seen.last
