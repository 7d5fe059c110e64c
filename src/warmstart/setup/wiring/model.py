"""What a host's module declares. `init`, `uninstall` and `doctor` all work from this alone."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from warmstart.setup.edits.pieces import Piece
from warmstart.setup.wiring.commands import Commands

MCP_SERVER = {"command": "warmstart", "args": ["mcp"]}
PROBE_SESSION = "warmstart-doctor"


@dataclass(frozen=True)
class Probe:
    """A payload that `doctor` sends. `brief` goes to the start command, and the rest to the other."""

    event: str
    payload: Mapping[str, Any]
    expect: Literal["brief", "deny", "anything"] = "anything"
    environment: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Switch:
    """A host's setting that stops every hook. The first file that sets it decides, the user's own last."""

    keys: tuple[str, ...]
    off: bool
    files: tuple[str, ...]
    home: tuple[str, str]  # the variable that names the user's folder, and its default
    user_file: str


@dataclass(frozen=True)
class Wiring:
    name: str  # as in `warmstart hook NAME`; its trust step is the message `setup.trust_NAME`
    title: str
    hooks: Callable[[Commands], Sequence[Piece]]
    # Given the root and a frozen file, both absolute. The `deny` probe writes to that file.
    probes: Callable[[str, str], Sequence[Probe]]
    mcp: Piece
    # Signs that it is in use: paths in the repository, programs on PATH, variables in its agent's shell.
    markers: tuple[str, ...] = ()
    programs: tuple[str, ...] = ()
    variables: tuple[str, ...] = ()
    # The instruction files that it looks for, in order.
    instructions: tuple[str, ...] = ("AGENTS.md",)
    reads_all_instructions: bool = False  # else only the first that exists
    instructions_setting: tuple[str, ...] = ()  # a JSON file and the keys in it that replace `instructions`
    skills: tuple[str, ...] = (".agents/skills",)  # the folders that it reads, the preferred one first
    notice_key: str = "systemMessage"  # the top-level key of a session-start reply that gets text shown
    switch: Switch | None = None
    strict_file: tuple[str, ...] = ()  # a JSON file, and its only top-level keys: with another it is ignored
    trusts_each_hook: bool = False  # so a change of the hook file may need trust again

    def commands(self, vendored: bool) -> Commands:
        return Commands(self.name, vendored, self.notice_key)
