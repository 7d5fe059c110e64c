"""OpenCode, which takes a JavaScript plugin in place of hooks."""

from __future__ import annotations

import json
from pathlib import Path

from warmstart.setup.edits.pieces import Member, OwnFile, Piece
from warmstart.setup.wiring.commands import LAUNCHER, NOTICE, PYTHONS, Commands
from warmstart.setup.wiring.model import PROBE_SESSION, Probe, Wiring
from warmstart.setup.wiring.parts import probes

FILE = ".opencode/plugins/warmstart.js"
_SERVER = {"type": "local", "command": ["warmstart", "mcp"]}


def _hooks(commands: Commands) -> list[Piece]:
    source = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    copies = [[python, "-I", "-S", LAUNCHER] for python in PYTHONS] if commands.vendored else []
    for placeholder, value in (("__PROGRAMS__", [*copies, ["warmstart"]]), ("__NOTICE__", NOTICE)):
        source = source.replace(placeholder, json.dumps(value))
    return [OwnFile(FILE, source)]


def _probes(root: str, frozen: str) -> list[Probe]:
    return probes(
        {"session_id": PROBE_SESSION, "cwd": root},
        ("SessionStart", "brief", {"source": "startup"}),
        ("UserPromptSubmit", "anything", {"prompt": "Carry on."}),
        ("PreToolUse", "deny", {"tool_name": "write", "tool_input": {"filePath": frozen, "content": "x"}}),
        ("PostToolUse", "anything", {"tool_name": "bash", "tool_input": {"command": "pwd"}}),
        ("PreCompact", "anything", {}),
        ("Stop", "anything", {}),
        ("SessionEnd", "anything", {}),
    )


WIRING = Wiring(
    name="opencode",
    title="OpenCode",
    hooks=_hooks,
    probes=_probes,
    mcp=Member("opencode.json", ("mcp", "warmstart"), _SERVER, relaxed=True),
    markers=(".opencode", "opencode.json", "opencode.jsonc"),
    programs=("opencode",),
    variables=("OPENCODE",),
    instructions=("AGENTS.md", "CLAUDE.md"),
    skills=(".agents/skills", ".claude/skills", ".opencode/skills"),
)
