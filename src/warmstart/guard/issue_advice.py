"""Advice on an issue that the agent has just written with another tool: `gh`, or a tracker's MCP server."""

from __future__ import annotations

from warmstart.issues import doors

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.guard.turn import Turn

MAX_DRAFTS = 10


def advise_on_issues(turn: Turn) -> None:
    event = turn.event
    drafts = doors.from_tool(event.mcp_tool, event.mcp_arguments or {}) if event.mcp_tool else []
    drafts += doors.from_commands(turn.commands) if event.command else []
    if not drafts:
        return
    from warmstart.work.advice import advise

    output = "\n".join(event.outputs) if len(drafts) == 1 else ""
    for draft in drafts[:MAX_DRAFTS]:
        if advice := advise(turn.repo, draft, output):
            turn.tell_once(advice)
            turn.did.add("advised")
