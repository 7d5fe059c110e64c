"""GitHub Copilot CLI, through its own hook file or through Claude Code's, which it runs as well.

Its own payloads are in camelCase and do not name their event. Those for Claude Code's hooks have Claude
Code's field and tool names around Copilot's arguments.
"""

from __future__ import annotations

import json

from warmstart.guard.event import replacing, writing
from warmstart.hosts.claude import common_event
from warmstart.hosts.shared import is_repeat, is_wired, printed, texts_of, transcript_line, within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from warmstart.guard.event import Event, Reply

HOOK_FILE = ".github/hooks/warmstart.json"
CONTEXT_BYTES = 10_000
# An event is known by the first of these fields that its payload has.
_TELLTALES = {
    "tool_result": "PostToolUse",
    "tool_name": "PreToolUse",
    "stop_reason": "Stop",
    "prompt": "UserPromptSubmit",
    "trigger": "PreCompact",
    "agent_name": "SubagentStart",
    "source": "SessionStart",
    "reason": "SessionEnd",
}


def read(payload: Mapping[str, Any]) -> Event | None:
    fields = _snake_case(payload)
    fields.setdefault("hook_event_name", next((_TELLTALES[key] for key in _TELLTALES if key in fields), ""))
    event = common_event("copilot", fields)
    if event is None or (event.agent and event.kind in ("prompt", "stop")):
        return None
    event.session = fields.get("parent_agent_id") or event.session
    if event.kind == "before_compact":
        # No event follows a compaction, but whatever is said from now on outlives it.
        event.kind = "subagent_start" if event.agent else "session_start"
        event.source, event.hears = "compact", False
    elif event.source == "new":
        event.source = "startup"
    elif event.kind == "stop":
        instructions = transcript_line(fields.get("transcript_path"), b'"type":"system.message"')
        event.attended = b"running in non-interactive mode" not in instructions
    if "tool_name" in fields and "error" not in fields:
        result = _snake_case(fields.get("tool_result") or {}).get("text_result_for_llm")
        _read_tool(event, fields["tool_name"], fields.get("tool_args", fields.get("tool_input")), result)
    return event


def read_borrowed(payload: Mapping[str, Any]) -> Event | None:
    """A call of Claude Code's hook. It acts only if Copilot's own is not installed, and then once."""
    event = None if is_wired(payload["cwd"], HOOK_FILE, "copilot") else read(payload)
    return None if event is None or is_repeat(event, payload["timestamp"]) else event


def _snake_case(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {"".join(f"_{c.lower()}" if c.isupper() else c for c in key): fields[key] for key in fields}


def _read_tool(event: Event, tool: str, given: Any, result: object) -> None:
    if isinstance(given, str):
        if not given.startswith("{"):
            from warmstart.hosts import patch

            event.changes = patch.changes(given)
            return
        given = json.loads(given)
    if tool in ("create", "Write"):
        event.changes = [writing(given["path"], given.get("file_text", ""))]
        return
    if tool in ("edit", "Edit"):
        event.changes = [replacing(given["path"], given.get("old_str", ""), given.get("new_str", ""))]
        return
    if tool in ("view", "Read"):
        event.reads = [given["path"]]
    elif tool in ("bash", "powershell", "Bash"):
        event.command = given["command"]
    elif "-" in tool:  # SERVER-TOOL; no built-in tool has a hyphen
        event.mcp_tool, event.mcp_arguments = "mcp__{}__{}".format(*tool.rsplit("-", 1)), given
    event.outputs = texts_of(result)


def write(event: Event, reply: Reply) -> str:
    if event.kind == "stop":
        return printed({"decision": "block", "reason": reply.text} if reply.context else {})
    if reply.deny and event.kind == "before_tool":
        return printed({"permissionDecision": "deny", "permissionDecisionReason": reply.deny})
    # A prompt cannot be refused here, so the model is told why it should have been.
    answer: dict[str, Any] = {"additionalContext": within(reply.deny or reply.text, CONTEXT_BYTES)}
    if reply.outputs is not None:
        answer["modifiedResult"] = {"resultType": "success", "textResultForLlm": "\n".join(reply.outputs)}
    return printed(answer)
