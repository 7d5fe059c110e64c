import json

import pytest

from tests.clients import shop
from tests.clients.rig.others import patch_text
from tests.hosts.wired import Wired

COPILOT = {"COPILOT_CLI": "1", "COPILOT_PROJECT_DIR": "."}


@pytest.fixture
def copilot(bare):
    return Wired(bare, "copilot", "claude")


def borrowed(copilot, name, **changes):
    """Copilot calls Claude Code's hook."""
    payload = copilot.recorded(name, **changes)
    return copilot.send(payload["hook_event_name"], payload, host="claude", env=COPILOT)


def test_the_brief_is_at_the_top_level_and_claude_codes_hook_stays_silent(copilot):
    assert (
        shop.FACT
        in copilot.send("sessionStart", copilot.recorded("native-session-start"))["additionalContext"]
    )
    assert borrowed(copilot, "claude-config-session-start") == {}


def test_claude_codes_hook_stands_in_once_where_copilot_has_none(copilot):
    (copilot.project.root / ".github/hooks/warmstart.json").unlink()

    first = borrowed(copilot, "claude-config-session-start")
    borrowed(copilot, "claude-config-session-start", hook_event_name="UserPromptSubmit", prompt="Hello.")
    second = borrowed(copilot, "claude-config-session-start")
    search = borrowed(copilot, "claude-config-post-grep")["modifiedResult"]["textResultForLlm"]

    assert shop.FACT in first["additionalContext"]
    assert second == {}
    assert borrowed(copilot, "claude-config-pre-read")["permissionDecision"] == "deny"
    assert shop.SECRET not in search
    assert "policy two" in search


def test_claude_code_started_from_copilots_shell_is_still_claude_code(copilot):
    payload = {"session_id": "a", "cwd": str(copilot.project.root), "transcript_path": "a.jsonl"}
    reply = copilot.send("SessionStart", payload | {"hook_event_name": "SessionStart"}, "claude", COPILOT)
    assert shop.FACT in reply["hookSpecificOutput"]["additionalContext"]


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("create", {"path": shop.ARCHIVED, "file_text": "x"}),
        ("create", json.dumps({"path": shop.ARCHIVED, "file_text": "x"})),
        ("edit", {"path": shop.NEW, "old_str": "region code", "new_str": "street"}),
        ("apply_patch", patch_text(f"*** Delete File: {shop.ARCHIVED}")),
        ("view", {"path": shop.OLD}),
        ("bash", {"command": f"rm {shop.NEW}"}),
    ],
)
def test_each_tool_is_guarded(copilot, tool, arguments):
    payload = copilot.recorded("native-pre-create", toolName=tool, toolArgs=arguments)
    assert copilot.send("preToolUse", payload)["permissionDecision"] == "deny"


def test_a_harmless_call_gets_no_answer_so_its_permission_prompt_stays(copilot):
    assert copilot.send("preToolUse", copilot.recorded("native-pre-create")) == {}


def test_after_compaction_the_brief_comes_with_the_next_tool_result(copilot):
    call = copilot.recorded("native-pre-create", toolName="glob", toolResult={"textResultForLlm": "a.py"})
    compact = {"sessionId": call["sessionId"], "cwd": call["cwd"], "trigger": "auto"}

    assert copilot.send("preCompact", compact) == {}
    assert shop.FACT in copilot.send("postToolUse", call)["additionalContext"]
    assert copilot.send("postToolUse", call) == {}
