"""Claude Code."""

from __future__ import annotations

import json
import os

from warmstart.guard.event import Event, FileChange, Reply, replacing, writing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from warmstart.guard.event import Kind

KINDS: dict[str, Kind] = {
    "SessionStart": "session_start",
    "SubagentStart": "subagent_start",
    "UserPromptSubmit": "prompt",
    "PreToolUse": "before_tool",
    "PostToolUse": "after_tool",
    "PostToolUseFailure": "after_tool",
    "PreCompact": "before_compact",
    "Stop": "stop",
    "SessionEnd": "session_end",
}
# Where each tool's response holds text. A replacement is ignored unless it has the response's shape.
_OUTPUT_FIELDS = {"Bash": ("stdout", "stderr"), "PowerShell": ("stdout", "stderr"), "Grep": ("content",)}


def read(payload: Mapping[str, Any]) -> Event | None:
    # Cursor and Copilot run these hooks too. Their variables prove nothing: a child process inherits them.
    if "cursor_version" in payload:
        from warmstart.hosts import cursor

        return cursor.read_borrowed(payload)
    if "timestamp" in payload and ("COPILOT_PROJECT_DIR" in os.environ or "transcript_path" not in payload):
        from warmstart.hosts import copilot

        return copilot.read_borrowed(payload)
    event = common_event("claude", payload)
    if event is None:
        return None
    event.project = os.environ.get("CLAUDE_PROJECT_DIR", "")
    event.attended = os.environ.get("CLAUDE_CODE_SESSION_ATTENDED") != "0"
    event.can_ask = event.attended  # unattended, "ask" means "refuse"
    if "duration_ms" in payload:
        event.seconds = payload["duration_ms"] / 1000
    if "tool_name" in payload:
        _read_tool(event, payload["tool_name"], payload["tool_input"], payload.get("tool_response"))
    if payload["hook_event_name"] == "PostToolUseFailure":
        event.changes, event.reads, event.can_replace = (), (), False
        event.outputs = [payload.get("error", "")]
    return event


def common_event(host: str, payload: Mapping[str, Any]) -> Event | None:
    """The fields of Claude Code's payloads that other hosts have copied."""
    kind = KINDS.get(payload["hook_event_name"])
    if kind is None:
        return None
    event = Event(host, kind, payload["cwd"], payload)
    event.session = payload.get("session_id") or ""
    event.agent = payload.get("agent_id") or ""
    event.source = payload.get("source") or payload.get("reason") or "startup"
    event.prompt = payload.get("prompt") or ""
    event.call = payload.get("tool_use_id") or ""
    event.continued = bool(payload.get("stop_hook_active"))
    return event


def _read_tool(event: Event, tool: str, given: Mapping[str, Any], response: object) -> None:
    result = response if isinstance(response, dict) else {}
    before = "" if result.get("type") == "create" else result.get("originalFile")
    if tool == "Read":
        event.reads = [given["file_path"]]
    elif tool == "Write":
        event.changes = [writing(given["file_path"], given["content"], before)]
    elif tool == "Edit":
        every = bool(given.get("replace_all"))
        event.changes = [
            replacing(given["file_path"], given["old_string"], given["new_string"], every, before)
        ]
    elif tool == "NotebookEdit":
        event.changes = [FileChange(given["notebook_path"], added=given.get("new_source"))]
    elif tool in ("Bash", "PowerShell"):
        event.command = given["command"]
        event.changed_paths = result.get("bashEditDiff", {}).get("changedFiles", ())
    elif tool == "Grep":
        event.output_folder = given.get("path") or ""
    elif tool.startswith("mcp__"):
        event.mcp_tool, event.mcp_arguments = tool, given
    event.outputs = [holder[field] for holder, field in _output_slots(tool, response)]


def _output_slots(tool: str, response: object) -> list[tuple[dict[str, Any], str]]:
    """Each place in a tool's response that holds text for the model."""
    if tool.startswith("mcp__"):
        blocks = response.get("content") if isinstance(response, dict) else response
        slots = [(block, "text") for block in blocks] if isinstance(blocks, list) else []
    elif tool == "Read" and isinstance(response, dict):
        slots = [(response.get("file"), "content")]
    else:
        slots = [(response, field) for field in _OUTPUT_FIELDS.get(tool, ())]
    return [(holder, field) for holder, field in slots if isinstance(holder, dict) and holder.get(field)]


def write(event: Event, reply: Reply) -> str:
    if event.kind == "before_compact":
        return reply.text  # whatever is printed joins the summariser's instructions
    answer: dict[str, Any] = {}
    specific: dict[str, Any] = {}
    if reply.deny and event.kind == "prompt":
        answer.update(decision="block", reason=reply.deny)
    elif reply.deny or reply.ask:
        specific["permissionDecision"] = "deny" if reply.deny else "ask"
        specific["permissionDecisionReason"] = reply.deny or reply.ask
    if reply.context and event.kind != "session_end":
        specific["additionalContext"] = reply.text
    if reply.outputs is not None:
        response = event.payload["tool_response"]
        slots = _output_slots(event.payload["tool_name"], response)
        for (holder, field), text in zip(slots, reply.outputs, strict=True):
            holder[field] = text
        specific["updatedToolOutput"] = response
    if specific:
        answer["hookSpecificOutput"] = {"hookEventName": event.payload["hook_event_name"], **specific}
    if reply.notices:
        answer["systemMessage"] = "\n".join(reply.notices)
    return json.dumps(answer, ensure_ascii=False) if answer else ""
