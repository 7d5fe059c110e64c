"""Cursor, through its own hook file or through Claude Code's, which it runs as well.

Built from Cursor's documentation, which leaves the edit tools' arguments open: an edit whose result
cannot be told is still a change of that file.
"""

from __future__ import annotations

import json
import os

from warmstart.base.paths import native
from warmstart.guard.event import Event, FileChange, replacing, writing
from warmstart.hosts.claude import KINDS
from warmstart.hosts.shared import is_repeat, is_wired, printed, texts_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from warmstart.guard.event import Kind, Reply

HOOK_FILE = ".cursor/hooks.json"
EVENTS: dict[str, Kind] = {
    "sessionStart": "session_start",
    "beforeSubmitPrompt": "prompt",
    "preToolUse": "before_tool",
    "postToolUse": "after_tool",
    "postToolUseFailure": "after_tool",
    "preCompact": "before_compact",
    "stop": "stop",
    "sessionEnd": "session_end",
}
_HEARD = ("sessionstart", "posttooluse", "stop")


def read(payload: Mapping[str, Any]) -> Event | None:
    name = payload["hook_event_name"]
    kind = EVENTS.get(name) or KINDS.get(name)
    # A follow-up would restart a turn that the person stopped.
    if kind is None or kind == "subagent_start" or payload.get("status") in ("aborted", "error"):
        return None
    event = Event("cursor", kind, payload.get("cwd") or _project(payload), payload)
    event.project = _project(payload)
    event.session = payload.get("conversation_id") or payload.get("session_id") or ""
    event.prompt = payload.get("prompt") or ""
    event.call = payload.get("tool_use_id") or ""
    event.continued = bool(payload.get("loop_count"))
    event.attended = not payload.get("is_background_agent")
    event.hears = name.lower() in _HEARD
    if kind == "before_compact":  # it only observes, and no event follows the compaction
        event.kind, event.source = "session_start", "compact"
    if "tool_name" in payload:
        _read_tool(event, payload["tool_name"], _decoded(payload["tool_input"]), payload.get("tool_output"))
    if name.endswith("Failure"):
        event.changes, event.reads = (), ()
    return event


def read_borrowed(payload: Mapping[str, Any]) -> Event | None:
    """A call of Claude Code's hook, which stands in where Cursor's own is not installed."""
    event = None if is_wired(_project(payload), HOOK_FILE, "cursor") else read(payload)
    return None if event is None or is_repeat(event, payload.get("generation_id", "")) else event


def _project(payload: Mapping[str, Any]) -> str:
    roots = payload.get("workspace_roots") or [os.environ.get("CURSOR_PROJECT_DIR") or os.getcwd()]
    return native(roots[0])


def _decoded(value: Any) -> Any:
    """Arguments and results come as JSON, as JSON in a string, or as plain text."""
    try:
        return json.loads(value) if isinstance(value, str) and value[:1] in "{[" else value
    except ValueError:
        return value


def _read_tool(event: Event, tool: str, given: Any, output: object) -> None:
    result = _decoded(output)
    event.can_replace = tool.startswith("MCP:")
    if isinstance(given, str):
        from warmstart.hosts import patch

        event.changes = patch.changes(given)
        return
    path = given.get("file_path") or given.get("path") or ""
    if event.can_replace:
        server = event.payload.get("mcp_server_name", "")
        event.mcp_tool, event.mcp_arguments = f"mcp__{server}__{tool.removeprefix('MCP:')}", given
        event.outputs = texts_of(result)
    elif tool in ("Shell", "Grep"):
        event.command = given.get("command", "")
        event.cwd = os.path.join(event.cwd, native(given.get("working_directory") or given.get("cwd") or ""))
        event.output_folder = path
        streams = result.values() if isinstance(result, dict) else [output]
        event.outputs = [text for text in streams if isinstance(text, str) and text]
    elif tool == "Read" and path:
        event.reads = [path]
    elif tool == "Delete" and path:
        event.changes = [FileChange(path, deleted=True)]
    elif tool in ("Write", "Edit", "StrReplace") and path:
        event.changes = [_edit(path, given)]


def _edit(path: str, given: Mapping[str, Any]) -> FileChange:
    if "old_string" in given:
        return replacing(path, given["old_string"], given["new_string"], bool(given.get("replace_all")))
    content = given.get("content", given.get("contents"))
    return FileChange(path) if content is None else writing(path, content)


def write(event: Event, reply: Reply) -> str:
    if event.kind == "stop":
        return printed({"followup_message": reply.text})
    if reply.deny and event.kind == "prompt":
        return printed({"continue": False, "user_message": reply.deny})
    if reply.deny:
        return printed({"permission": "deny", "agent_message": reply.deny, "user_message": reply.deny})
    answer: dict[str, Any] = {"additional_context": reply.text}
    if reply.outputs is not None:
        blocks = [{"type": "text", "text": text} for text in reply.outputs]
        answer["updated_mcp_tool_output"] = {"content": blocks}
    return printed(answer)
