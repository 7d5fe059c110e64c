"""Claude Code."""

from __future__ import annotations

from typing import Any

from warmstart.hosts.claude import KINDS
from warmstart.setup.edits.pieces import Member, Piece
from warmstart.setup.wiring.commands import Commands
from warmstart.setup.wiring.model import MCP_SERVER, PROBE_SESSION, Probe, Switch, Wiring
from warmstart.setup.wiring.parts import nested_hook

SHARED = ".claude/settings.json"
# Started in a subfolder, the client loads only this one. Hooks that are the same in both run once.
LOCAL = ".claude/settings.local.json"

_TOOLS = "Read|Edit|Write|NotebookEdit|Bash|PowerShell"
_ISSUE_WRITERS = "mcp__.*((create|update|save|edit)[A-Za-z_]*[Ii]ssue|issue_(write|create|update)).*"
_MATCHERS = {
    "PreToolUse": f"^({_TOOLS}|{_ISSUE_WRITERS})$",
    "PostToolUse": f"^({_TOOLS}|Grep|mcp__.*)$",
    "PostToolUseFailure": "Bash|PowerShell",
}


def _hooks(commands: Commands) -> list[Piece]:
    return [
        nested_hook(file, event, commands.for_posix(event == "SessionStart"), 30, _MATCHERS.get(event, ""))
        for file in (SHARED, LOCAL)
        for event in KINDS
    ]


def _probes(root: str, frozen: str) -> list[Probe]:
    def probe(event: str, expect: Any = "anything", **fields: object) -> Probe:
        payload = {"session_id": PROBE_SESSION, "cwd": root, "hook_event_name": event, **fields}
        return Probe(event, payload, expect, {"CLAUDE_PROJECT_DIR": root})

    shell = {"tool_name": "Bash", "tool_input": {"command": "pwd"}, "tool_use_id": "probe"}
    return [
        probe("SessionStart", "brief", source="startup"),
        probe("SubagentStart", agent_id="probe", agent_type="Explore"),
        probe("UserPromptSubmit", prompt="Carry on."),
        probe("PreToolUse", "deny", tool_name="Write", tool_input={"file_path": frozen, "content": "x"}),
        probe("PostToolUse", "anything", **shell, tool_response={"stdout": root, "stderr": ""}),
        probe("PostToolUseFailure", "anything", **shell, error="Exit code 1"),
        probe("PreCompact", trigger="auto"),
        probe("Stop", stop_hook_active=False),
        probe("SessionEnd", reason="other"),
    ]


WIRING = Wiring(
    name="claude",
    title="Claude Code",
    hooks=_hooks,
    probes=_probes,
    mcp=Member(".mcp.json", ("mcpServers", "warmstart"), MCP_SERVER),
    markers=(".claude", "CLAUDE.md", "CLAUDE.local.md"),
    programs=("claude",),
    variables=("CLAUDECODE",),
    instructions=("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", "AGENTS.md"),
    skills=(".claude/skills",),
    switch=Switch(
        ("disableAllHooks",), True, (LOCAL, SHARED), ("CLAUDE_CONFIG_DIR", "~/.claude"), "settings.json"
    ),
)
