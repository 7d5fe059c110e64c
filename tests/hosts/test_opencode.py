"""The payloads are our own plugin's. The plugin itself is tested in the real client."""

import json

import pytest

from tests.clients import shop
from tests.clients.rig.others import patch_text
from tests.hosts.wired import Wired


@pytest.fixture
def send(bare):
    Wired(bare, "opencode")

    def send(event, tool, given, **fields):
        payload = {"hook_event_name": event, "session_id": "ses_1", "cwd": str(bare.root), **fields}
        stdin = json.dumps(payload | {"tool_name": tool, "tool_input": given})
        return json.loads(bare.run("hook", "opencode", stdin=stdin).stdout or "{}")

    return send


def test_each_tool_is_guarded_and_a_live_file_is_not(send):
    def calls(path):
        folder, _, name = path.rpartition("/")
        yield "write", {"filePath": path, "content": "x"}
        yield "edit", {"filePath": path, "oldString": "The", "newString": "A", "replaceAll": True}
        yield "apply_patch", {"patchText": patch_text(f"*** Delete File: {path}")}
        yield "read", {"filePath": path}
        yield "bash", {"command": f"rm {name}", "workdir": folder}

    assert all("deny" in send("PreToolUse", *call) for call in calls(shop.ARCHIVED))
    assert not any(send("PreToolUse", *call) for call in calls(shop.SOURCE))


def test_search_results_lose_even_a_short_retired_line(send, bare):
    lines = {shop.ARCHIVED: "owner: payments", shop.NEW: "owner: us"}
    found = "\n".join(f"{bare.root / path}:\n  Line 6: {line}\n" for path, line in lines.items())

    (text,) = send("PostToolUse", "grep", {"pattern": "owner"}, tool_outputs=[found])["outputs"]

    assert "owner: payments" not in text
    assert "owner: us" in text
    assert "Launch plan" in text
