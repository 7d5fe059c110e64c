"""Codex CLI. It ignores a whole reply that has one key it does not expect, so each gets only its own."""

from __future__ import annotations

from warmstart.hosts.claude import common_event
from warmstart.hosts.shared import printed, replacement, texts_of, transcript_line, within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from warmstart.guard.event import Event, Reply

CONTEXT_BYTES = 10_000


def read(payload: Mapping[str, Any]) -> Event | None:
    event = common_event("codex", payload)
    # Nothing reaches the summariser, and a subagent's prompt is the model's text, not a person's.
    if event is None or event.kind == "before_compact" or (event.kind == "prompt" and event.agent):
        return None
    if event.kind == "stop":
        opening = transcript_line(payload.get("transcript_path"), b'"type":"session_meta"')
        event.attended = b'"source":"exec"' not in opening and bool(payload.get("transcript_path"))
    if "tool_name" in payload:
        _read_tool(event, payload["tool_name"], payload["tool_input"], payload.get("tool_response"))
    return event


def _read_tool(event: Event, tool: str, given: Mapping[str, Any], response: object) -> None:
    if tool == "apply_patch":
        from warmstart.hosts import patch

        event.changes = patch.changes(given["command"])
    elif tool == "Bash":
        event.command, event.outputs = given["command"], texts_of(response)
        if "*** Begin Patch" in event.command:
            from warmstart.hosts import patch

            event.changes = patch.changes_in_command(event.command, event.cwd)
    elif tool.startswith("mcp__"):
        event.mcp_tool, event.mcp_arguments, event.outputs = tool, given, texts_of(response)


def write(event: Event, reply: Reply) -> str:
    if event.kind == "session_end":
        return ""
    answer: dict[str, Any] = {"systemMessage": "\n".join(reply.notices)}
    specific = {}
    if reply.deny and event.kind == "before_tool":
        specific = {"permissionDecision": "deny", "permissionDecisionReason": reply.deny}
    elif reply.deny or reply.outputs is not None or (event.kind == "stop" and reply.context):
        # After a tool, "block" is the only way to replace its output; at Stop, to be heard.
        answer.update(decision="block", reason=reply.deny or replacement(reply))
    elif reply.context:
        specific = {"additionalContext": within(reply.text, CONTEXT_BYTES)}
    if specific:
        answer["hookSpecificOutput"] = {"hookEventName": event.payload["hook_event_name"], **specific}
    return printed(answer)
