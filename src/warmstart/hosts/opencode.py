"""OpenCode. It has no command hooks, so our plugin (`setup/wiring/opencode.js`) sends these payloads."""

from __future__ import annotations

import os

from warmstart.guard.event import replacing, writing
from warmstart.hosts.claude import common_event
from warmstart.hosts.shared import as_grep, printed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from warmstart.guard.event import Event, Reply


def read(payload: Mapping[str, Any]) -> Event | None:
    event = common_event("opencode", payload)
    if event is None:
        return None
    event.attended = payload.get("attended", True)
    event.hears = event.kind != "before_tool"
    if "tool_name" in payload:
        _read_tool(event, payload["tool_name"], payload["tool_input"], payload.get("tool_outputs", []))
    return event


def _read_tool(event: Event, tool: str, given: Mapping[str, Any], texts: list[str]) -> None:
    if tool == "write":
        event.changes = [writing(given["filePath"], given["content"])]
    elif tool == "edit":
        every = bool(given.get("replaceAll"))
        event.changes = [replacing(given["filePath"], given["oldString"], given["newString"], every)]
    elif tool == "apply_patch":
        from warmstart.hosts import patch

        event.changes = patch.changes(given["patchText"])
    elif tool == "read":
        event.reads, event.outputs = [given["filePath"]], texts
    elif tool == "bash":
        event.command, event.outputs = given["command"], texts
        event.project, event.cwd = event.cwd, os.path.join(event.cwd, given.get("workdir") or "")
    elif tool == "grep":
        event.outputs = [as_grep(text, r"(\S.*):", r" +Line (\d+): ?(.*)") for text in texts]
    elif "_" in tool:  # SERVER_TOOL
        event.mcp_tool, event.mcp_arguments = "mcp__" + tool.replace("_", "__", 1), given
        event.outputs = texts


def write(event: Event, reply: Reply) -> str:
    notice = "\n".join(reply.notices)
    return printed({"deny": reply.deny, "context": reply.text, "outputs": reply.outputs, "notice": notice})
