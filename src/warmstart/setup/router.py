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
FILES = (SHARED, CLAUDE, "GEMINI.md")
_NESTED_CLAUDE = ".claude/CLAUDE.md"


def router_blocks(plan: Plan, wirings: Sequence[Wiring], vendored: bool) -> list[Block]:
    config = plan.repo.config
    text = say("setup.router", index=config.index, handoffs=config.handoffs)
    if vendored:
        text += "\n" + say("setup.router_vendored", launcher=LAUNCHER)
    reads = [_instructions(plan, wiring) for wiring in wirings]
    # A new AGENTS.md would take the place of CLAUDE.md for a host that reads only the first.
    only_claude = _theirs(plan, CLAUDE) and not _theirs(plan, SHARED)
    home = CLAUDE if only_claude and all(CLAUDE in files for files in reads) else SHARED
    blocks = {home: Block(home, text)}
    for files in reads:
        own = files[0]
        if home in files or _loads(plan, own, home) or (own == CLAUDE and _loads(plan, _NESTED_CLAUDE, home)):
            continue
        # Importing one hand-written file into another would change what the host is told.
        apart = _theirs(plan, own) and _theirs(plan, home)
        both_read = any(wiring.reads_all_instructions and own in wiring.instructions for wiring in wirings)
        blocks[own] = Block(
            own, text if apart and not both_read else f"@{'' if own == CLAUDE else './'}{home}"
        )
    return list(blocks.values())


def _instructions(plan: Plan, wiring: Wiring) -> tuple[str, ...]:
    if wiring.instructions_setting:
        file, *keys = wiring.instructions_setting
        try:
            named = Document(plan.read(file) or "{}").get(keys)
        except Unreadable:
            named = None  # it is refused by name when its hooks go in
        names = named if isinstance(named, list) else [named]
        if known := tuple(name for name in names if name in FILES):
            return known
    return wiring.instructions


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
