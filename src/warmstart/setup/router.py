"""Places the router block so that each host loads it once, and loses none of its other instructions."""

from __future__ import annotations

import re
from collections.abc import Sequence

from warmstart.base import outline
from warmstart.base.errors import Unreadable
from warmstart.base.messages import say
from warmstart.base.text import BOM
from warmstart.setup.edits.jsontext import Document
from warmstart.setup.edits.pieces import Block
from warmstart.setup.edits.plan import Plan
from warmstart.setup.wiring.commands import LAUNCHER
from warmstart.setup.wiring.model import Wiring

SHARED, CLAUDE = "AGENTS.md", "CLAUDE.md"
FILES = (SHARED, CLAUDE, ".claude/CLAUDE.md", "GEMINI.md")


def router_blocks(plan: Plan, wirings: Sequence[Wiring], vendored: bool) -> list[Block]:
    config = plan.repo.config
    text = say("setup.router", index=config.index, handoffs=config.handoffs)
    if vendored:
        text += "\n" + say("setup.router_vendored", launcher=LAUNCHER)
    home = _home(plan, wirings)
    blocks = {home: Block(home, text)}
    read_together = {file for each in wirings if each.reads_all_instructions for file in each.instructions}
    for wiring in wirings:
        files, reads_all = _instructions(plan, wiring)
        ahead = files[: files.index(home)] if home in files else files
        if home in files and (reads_all or not any(map(plan.repo.exists, ahead))):
            continue
        if any(_loads(plan, file, home) for file in ahead):
            continue
        # A copy goes where no other host would read it too. Only Gemini has no such file, and it has an
        # import that the others ignore. Claude Code's would not do: Copilot follows it.
        own = next((file for file in ahead if file in FILES and file not in read_together), None)
        blocks[own or files[0]] = Block(own, text) if own else Block(files[0], f"@./{home}")
    return list(blocks.values())


def _home(plan: Plan, wirings: Sequence[Wiring]) -> str:
    """A file that exists is preferred: a new one could hide it from a host that reads only the first."""
    reads = [_instructions(plan, wiring)[0] for wiring in wirings]
    if plan.repo.exists(SHARED) or not all(CLAUDE in files for files in reads):
        return SHARED
    return CLAUDE if plan.repo.exists(CLAUDE) or any(files[0] == CLAUDE for files in reads) else SHARED


def _instructions(plan: Plan, wiring: Wiring) -> tuple[tuple[str, ...], bool]:
    """The files that the host looks for, and whether it reads them all."""
    if wiring.instructions_setting:
        file, *keys = wiring.instructions_setting
        try:
            named = Document(plan.read(file) or "{}").get(keys)
        except Unreadable:
            named = None  # it is refused by name when its hooks go in
        names = named if isinstance(named, list) else [named]
        if known := tuple(name for name in names if name in FILES):
            return known, True
    return wiring.instructions, wiring.reads_all_instructions


def _theirs(plan: Plan, path: str) -> str:
    """What people have written in the file."""
    try:
        return (Block(path).remove(plan.read(path) or "") or "").removeprefix(BOM).strip()
    except Unreadable:
        return ""  # refused by name if it turns out to be needed


def _loads(plan: Plan, path: str, target: str) -> bool:
    """Whether reading `path` already brings `target`, as a link to it or by an import."""
    if not plan.repo.exists(path):
        return False
    if plan.repo.relative(path, plan.repo.root) == plan.real(target):
        return True
    for _, _, line in outline.prose_lines(_theirs(plan, path)):
        for name in re.findall(r"(?<!\S)@(\S+)", outline.without_code(line)):
            imported = outline.link_path(path, name)
            if imported and plan.repo.relative(imported, plan.repo.root) == plan.real(target):
                return True
    return False
