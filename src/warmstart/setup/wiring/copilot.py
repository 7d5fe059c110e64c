"""GitHub Copilot CLI."""

from __future__ import annotations

import json

from warmstart.hosts.copilot import HOOK_FILE
from warmstart.setup.edits.pieces import Member, OwnFile, Piece
from warmstart.setup.wiring.commands import Commands
from warmstart.setup.wiring.model import MCP_SERVER, PROBE_SESSION, Probe, Wiring

_EVENTS = (
    "sessionStart",
    "subagentStart",
    "userPromptSubmitted",
    "preToolUse",
    "postToolUse",
    "preCompact",
    "agentStop",
    "sessionEnd",
)


def _hooks(commands: Commands) -> list[Piece]:
    hooks = {}
    for event in _EVENTS:
        at_start = event == "sessionStart"
        posix, powershell = commands.for_posix(at_start), commands.for_powershell(at_start)
        hooks[event] = [{"type": "command", "bash": posix, "powershell": powershell, "timeoutSec": 30}]
    return [OwnFile(HOOK_FILE, json.dumps({"version": 1, "hooks": hooks}, indent=2) + "\n")]


def _probes(root: str, frozen: str) -> list[Probe]:
    base = {"sessionId": PROBE_SESSION, "cwd": root}
    create = {"toolName": "create", "toolArgs": {"path": frozen, "file_text": "x"}}
    shell = {"toolName": "bash", "toolArgs": {"command": "pwd"}, "toolResult": {"textResultForLlm": root}}
    return [
        Probe("sessionStart", {**base, "source": "new"}, "brief"),
        Probe("subagentStart", {**base, "agentName": "explore", "agentId": "probe"}),
        Probe("userPromptSubmitted", {**base, "prompt": "Carry on."}),
        Probe("preToolUse", {**base, **create}, "deny"),
        Probe("postToolUse", {**base, **shell}),
        Probe("preCompact", {**base, "trigger": "auto"}),
        Probe("agentStop", {**base, "stopReason": "end_turn"}),
        Probe("sessionEnd", {**base, "reason": "complete"}),
    ]


WIRING = Wiring(
    name="copilot",
    title="Copilot CLI",
    hooks=_hooks,
    probes=_probes,
    mcp=Member(".mcp.json", ("mcpServers", "warmstart"), MCP_SERVER),
    markers=(".github/hooks", ".github/copilot-instructions.md"),
    programs=("copilot",),
    variables=("COPILOT_CLI",),
    instructions=("AGENTS.md", "CLAUDE.md", "GEMINI.md"),
    reads_all_instructions=True,
    skills=(".agents/skills", ".claude/skills", ".github/skills"),
    notice_key="additionalContext",
)
