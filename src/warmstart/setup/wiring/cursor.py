"""Cursor, as its documentation describes it."""

from __future__ import annotations

import shlex

from warmstart.hosts.cursor import EVENTS, HOOK_FILE
from warmstart.setup.edits.pieces import Entry, Member, Piece
from warmstart.setup.wiring.commands import Commands
from warmstart.setup.wiring.model import MCP_SERVER, PROBE_SESSION, Probe, Wiring
from warmstart.setup.wiring.parts import probes


def _command(commands: Commands, event: str) -> str:
    """One simple command: Cursor pipes the payload into it in PowerShell, and appends a heredoc elsewhere.

    A missing program needs no guard, since only status 2 blocks. Finding a vendored copy takes a shell.
    """
    if not commands.vendored:
        return "warmstart hook cursor"
    return shlex.join(["sh", "-c", commands.for_posix(event == "sessionStart")])


def _hooks(commands: Commands) -> list[Piece]:
    entries = [(event, _command(commands, event)) for event in EVENTS]
    if not commands.vendored:
        check = f"command -v warmstart >/dev/null || {{ {commands.start}; }}"
        entries.append(("sessionStart", shlex.join(["sh", "-c", check])))
    return [
        Member(HOOK_FILE, ("version",), 1, required=True),
        *(Entry(HOOK_FILE, ("hooks", event), {"command": run, "timeout": 30}, run) for event, run in entries),
    ]


def _probes(root: str, frozen: str) -> list[Probe]:
    shell = {"tool_name": "Shell", "tool_input": {"command": "pwd"}}
    return probes(
        {"conversation_id": PROBE_SESSION, "cursor_version": "0", "workspace_roots": [root]},
        ("sessionStart", "brief", {}),
        ("beforeSubmitPrompt", "anything", {"prompt": "Carry on."}),
        ("preToolUse", "deny", {"tool_name": "Write", "tool_input": {"file_path": frozen, "content": "x"}}),
        ("postToolUse", "anything", {**shell, "tool_output": root}),
        ("postToolUseFailure", "anything", shell),
        ("preCompact", "anything", {"trigger": "auto"}),
        ("stop", "anything", {"status": "completed", "loop_count": 0}),
        ("sessionEnd", "anything", {"reason": "completed"}),
    )


WIRING = Wiring(
    name="cursor",
    title="Cursor",
    hooks=_hooks,
    probes=_probes,
    mcp=Member(".cursor/mcp.json", ("mcpServers", "warmstart"), MCP_SERVER),
    markers=(".cursor", ".cursorrules"),
    programs=("cursor", "cursor-agent"),
    variables=("CURSOR_AGENT",),
    instructions=("AGENTS.md", "CLAUDE.md"),
    reads_all_instructions=True,
    skills=(".agents/skills", ".cursor/skills", ".claude/skills", ".codex/skills"),
    notice_key="additional_context",
)
