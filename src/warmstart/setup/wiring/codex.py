"""Codex CLI. Its trust in a hook is a hash of the definition, so nothing here may change between versions."""

from __future__ import annotations

from warmstart.setup.edits.pieces import Block, Piece
from warmstart.setup.wiring.commands import Commands
from warmstart.setup.wiring.model import PROBE_SESSION, Probe, Switch, Wiring
from warmstart.setup.wiring.parts import nested_hook, probes

FILE = ".codex/hooks.json"
_CONFIG = ".codex/config.toml"
_TOOLS = "^(Bash|apply_patch|mcp__.*)$"
# Each event with its matcher and its timeout in seconds.
_EVENTS = {
    "SessionStart": ("", 30),
    "SubagentStart": ("", 30),
    "UserPromptSubmit": ("", 30),
    "PreToolUse": (_TOOLS, 30),
    "PostToolUse": (_TOOLS, 30),
    "Stop": ("", 30),
    "SessionEnd": ("", 3),
}


def _hooks(commands: Commands) -> list[Piece]:
    pieces: list[Piece] = []
    for event, (matcher, timeout) in _EVENTS.items():
        at_start = event == "SessionStart"
        posix, powershell = commands.for_posix(at_start), commands.for_powershell(at_start)
        pieces.append(nested_hook(FILE, event, posix, timeout, matcher, commandWindows=powershell))
    return pieces


def _probes(root: str, frozen: str) -> list[Probe]:
    base = {"session_id": PROBE_SESSION, "cwd": root}
    patch = {"command": f"*** Begin Patch\n*** Add File: {frozen}\n+x\n*** End Patch\n"}
    return probes(
        base,
        ("SessionStart", "brief", {"source": "startup"}),
        ("SubagentStart", "anything", {"agent_id": "probe"}),
        ("UserPromptSubmit", "anything", {"prompt": "Carry on."}),
        ("PreToolUse", "deny", {"tool_name": "apply_patch", "tool_input": patch}),
        ("PostToolUse", "anything", {"tool_name": "Bash", "tool_input": {"command": "pwd"}}),
        ("Stop", "anything", {"stop_hook_active": False}),
        ("SessionEnd", "anything", {"reason": "other"}),
    )


WIRING = Wiring(
    name="codex",
    title="Codex CLI",
    hooks=_hooks,
    probes=_probes,
    mcp=Block(_CONFIG, '[mcp_servers.warmstart]\ncommand = "warmstart"\nargs = ["mcp"]'),
    markers=(".codex",),
    programs=("codex",),
    variables=("CODEX_THREAD_ID",),
    skills=(".agents/skills", ".codex/skills"),
    switch=Switch(("features", "hooks"), False, (_CONFIG,), ("CODEX_HOME", "~/.codex"), "config.toml"),
    strict_file=(FILE, "hooks", "description"),
    trusts_each_hook=True,
)
