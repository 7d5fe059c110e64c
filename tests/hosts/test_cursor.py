"""No Cursor is run: these payloads are written from its documentation."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.clients import shop
from tests.hosts.wired import Wired


class Cursor(Wired):
    def payload(self, event, **fields):
        common = {
            "conversation_id": "c1",
            "cursor_version": "3.0",
            "workspace_roots": [str(self.project.root)],
        }
        return {"hook_event_name": event, **common, **fields}

    def fire(self, event, **fields):
        return self.send(event, self.payload(event, **fields))


@pytest.fixture
def cursor(bare):
    return Cursor(bare, "cursor", "claude")


def test_the_brief_arrives_through_one_hook_only(cursor):
    start = cursor.payload("sessionStart")
    assert shop.FACT in cursor.send("sessionStart", start)["additional_context"]
    assert cursor.send("SessionStart", start, host="claude") == {}
    (cursor.project.root / ".cursor/hooks.json").unlink()
    assert shop.FACT in cursor.send("SessionStart", start, host="claude")["additional_context"]
    assert cursor.send("SessionStart", start, host="claude") == {}  # from the local settings as well


@pytest.mark.parametrize("flags", [(), ("--vendor",)])
def test_the_commands_take_their_payload_as_an_appended_heredoc(bare, flags):
    cursor = Cursor(bare, "cursor", flags=flags)
    shell = shutil.which("sh") or pytest.skip("needs sh")
    heredoc = f" <<'END'\n{json.dumps(cursor.payload('sessionStart'))}\nEND"
    printed = [
        bare.call(shell, "-c", hook["command"] + heredoc).stdout for hook in cursor.entries("sessionStart")
    ]
    assert "".join(printed).count(shop.FACT) == 1


@pytest.mark.parametrize(
    ("tool", "given"),
    [
        ("Write", {"file_path": shop.ARCHIVED, "content": "x"}),
        ("Write", {"path": shop.ARCHIVED}),
        ("Write", {"file_path": shop.NEW, "old_string": "region code", "new_string": "street"}),
        ("Delete", {"file_path": shop.NEW}),
        ("Read", {"file_path": shop.OLD}),
        ("Shell", {"command": "cat launch-plan.md", "working_directory": "docs/99-archive"}),
    ],
)
def test_each_tool_is_guarded(cursor, tool, given):
    reply = cursor.fire("preToolUse", tool_name=tool, tool_input=given)
    assert reply["permission"] == "deny"
    assert "warmstart " in reply["agent_message"]


def test_context_that_cursor_would_drop_waits_for_the_next_tool_result(cursor):
    cursor.project.run("task", "start", shop.TASK)
    call = {"tool_name": "Read", "tool_input": {"file_path": shop.SOURCE}}

    assert cursor.fire("beforeSubmitPrompt", prompt=f"Go on with {shop.TASK}.") == {}
    assert cursor.fire("preToolUse", **call) == {}
    told = cursor.fire("postToolUse", **call)["additional_context"]

    assert "task resume" in told
    assert shop.NEW_TITLE in told
    assert cursor.fire("preCompact", trigger="auto") == {}
    assert shop.FACT in cursor.fire("postToolUse", **call)["additional_context"]


def test_mcp_output_is_replaced_and_shell_output_is_labelled(cursor):
    text = f"{shop.ARCHIVED}:11:{shop.ARCHIVED_LINE}"
    blocks = json.dumps({"content": [{"type": "text", "text": text}]})
    printed = json.dumps({"output": text, "exitCode": 0})

    mcp = cursor.fire("postToolUse", tool_name="MCP:search", tool_input={}, tool_output=blocks)
    shell = cursor.fire("postToolUse", tool_name="Shell", tool_input={"command": "sh x"}, tool_output=printed)

    assert "Launch plan" in mcp["updated_mcp_tool_output"]["content"][0]["text"]
    assert shop.SECRET not in json.dumps([mcp, shell])
    assert set(shell) == {"additional_context"}


def test_the_reminder_is_one_follow_up_and_never_restarts_an_aborted_turn(cursor):
    def edit(path, text):
        cursor.fire("postToolUse", tool_name="Write", tool_input={"file_path": path, "content": text})

    cursor.start_task_and_work("c1", edit)

    assert cursor.fire("stop", status="aborted", loop_count=0) == {}
    assert "task note" in cursor.fire("stop", status="completed", loop_count=0)["followup_message"]
    assert cursor.fire("stop", status="completed", loop_count=1) == {}


def test_claude_codes_two_hooks_brief_once_when_they_run_side_by_side(bare):
    cursor = Cursor(bare, "claude")
    for session in "abcde":
        start = cursor.payload("sessionStart", conversation_id=session)
        with ThreadPoolExecutor() as pool:
            replies = list(pool.map(cursor.send, ["SessionStart"] * 4, [start] * 4))
        assert sum(map(bool, replies)) == 1
