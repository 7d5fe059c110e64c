"""Gemini CLI."""

from __future__ import annotations

from warmstart.hosts.gemini import EVENTS
from warmstart.setup.edits.pieces import Member, Piece
from warmstart.setup.wiring.commands import Commands
from warmstart.setup.wiring.model import MCP_SERVER, PROBE_SESSION, Probe, Switch, Wiring
from warmstart.setup.wiring.parts import nested_hook, probes

FILE = ".gemini/settings.json"
_TIMEOUT_MILLISECONDS = 30_000
_TOOLS = "read_file|write_file|replace|run_shell_command|invoke_agent|mcp_.*"
_MATCHERS = {"BeforeTool": f"^({_TOOLS})$", "AfterTool": f"^({_TOOLS}|grep_search|read_many_files)$"}


def _for_either_shell(commands: Commands, at_start: bool) -> str:
    """Gemini has one command for all systems, and gives it to bash or, on Windows, to PowerShell.

    To bash the backticks hold only a comment, and another starts at `#>`. To PowerShell the backtick
    escapes the first `#`, and all between `<#` and `#>` is a comment.
    """
    posix, powershell = commands.for_posix(at_start), commands.for_powershell(at_start)
    return f"echo `# <#` >/dev/null; {posix} #> > $null; {powershell}"


def _hooks(commands: Commands) -> list[Piece]:
    return [
        nested_hook(
            FILE,
            event,
            _for_either_shell(commands, event == "SessionStart"),
            _TIMEOUT_MILLISECONDS,
            _MATCHERS.get(event, ""),
            relaxed=True,
        )
        for event in EVENTS
    ]


def _probes(root: str, frozen: str) -> list[Probe]:
    write = {"tool_name": "write_file", "tool_input": {"file_path": frozen, "content": "x"}}
    return probes(
        {"session_id": PROBE_SESSION, "cwd": root},
        ("SessionStart", "brief", {"source": "startup"}),
        ("BeforeAgent", "anything", {"prompt": "Carry on."}),
        ("BeforeTool", "deny", write),
        ("AfterTool", "anything", {"tool_name": "run_shell_command", "tool_input": {"command": "pwd"}}),
        ("AfterAgent", "anything", {"stop_hook_active": False}),
        ("SessionEnd", "anything", {"reason": "exit"}),
    )


WIRING = Wiring(
    name="gemini",
    title="Gemini CLI",
    hooks=_hooks,
    probes=_probes,
    mcp=Member(FILE, ("mcpServers", "warmstart"), MCP_SERVER, relaxed=True),
    markers=(".gemini", "GEMINI.md"),
    programs=("gemini",),
    variables=("GEMINI_CLI",),
    instructions=("GEMINI.md",),
    instructions_setting=(FILE, "context", "fileName"),
    skills=(".agents/skills", ".gemini/skills"),
    switch=Switch(("hooksConfig", "enabled"), False, (FILE,), ("GEMINI_CLI_HOME", "~"), FILE),
)
