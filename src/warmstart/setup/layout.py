"""Which pieces a set-up consists of."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass

from warmstart.base import files
from warmstart.base.errors import Unreadable
from warmstart.base.messages import language, say
from warmstart.base.text import with_newlines
from warmstart.setup import router, vendor
from warmstart.setup.edits.pieces import Block, OwnFile, Piece
from warmstart.setup.edits.plan import Plan
from warmstart.setup.wiring.commands import LAUNCHER
from warmstart.setup.wiring.model import Wiring
from warmstart.setup.wiring.table import WIRINGS

_SKILLS = os.path.join(os.path.dirname(__file__), "skills")


@dataclass(frozen=True)
class Layout:
    wirings: Sequence[Wiring]
    vendored: bool
    mcp: bool

    @classmethod
    def of(cls, plan: Plan, vendored: bool | None = None, mcp: bool | None = None) -> Layout:
        """The hosts in the config. What is not chosen stays as the repository has it."""
        wirings = [WIRINGS[name] for name in plan.repo.config.hosts if name in WIRINGS]
        if mcp is None:
            mcp = any(_registered(plan, wiring.mcp) for wiring in wirings)
        return cls(wirings, plan.repo.exists(LAUNCHER) if vendored is None else vendored, mcp)

    def hooks(self, wiring: Wiring) -> Sequence[Piece]:
        return wiring.hooks(wiring.commands(self.vendored))

    def pieces(self, plan: Plan) -> list[Piece]:
        hooks = [piece for wiring in self.wirings for piece in self.hooks(wiring)]
        servers = [wiring.mcp for wiring in self.wirings if self.mcp]
        return [*self.guidance(plan), *hooks, *servers]

    def guidance(self, plan: Plan) -> list[Piece]:
        """The router, the skills and the ignore list. A file shared with other repositories is left out."""
        index = "/" + re.sub(r"[][*?\\]", r"\\\g<0>", plan.repo.config.index)
        ignored = Block(".gitignore", "\n".join([index, *(f"/{file}" for file in self.private_files)]))
        skills = [skill for folder in self._skill_folders() for skill in _skills(folder)]
        wanted: list[Piece] = [*router.router_blocks(plan, self.wirings, self.vendored), ignored, *skills]
        if self.vendored:
            wanted.append(vendor.IGNORE)
        pieces: list[Piece] = []
        for piece in wanted:
            if plan.repo.relative(piece.file, plan.repo.root) is None:
                plan.notes.append(say("setup.linked_outside", path=piece.file))
            else:
                pieces.append(piece)
        return pieces

    @property
    def private_files(self) -> list[str]:
        """Hook files that belong to one checkout."""
        paths = {piece.file for wiring in self.wirings for piece in self.hooks(wiring)}
        return sorted(path for path in paths if ".local." in path)

    def _skill_folders(self) -> list[str]:
        """As few as serve every host."""
        folders: list[str] = []
        for wiring in sorted(self.wirings, key=lambda wiring: len(wiring.skills)):
            if not set(wiring.skills).intersection(folders):
                folders += wiring.skills[:1]
        return folders


def every_piece() -> list[Piece]:
    """All that any set-up, for any host and in either mode, could have left in a repository."""
    pieces: list[Piece] = [Block(file) for file in (*router.FILES, ".gitignore", vendor.IGNORE.file)]
    for wiring in WIRINGS.values():
        pieces += [piece for vendored in (False, True) for piece in wiring.hooks(wiring.commands(vendored))]
        pieces.append(wiring.mcp)
    folders = sorted({wiring.skills[0] for wiring in WIRINGS.values() if wiring.skills})
    return pieces + [skill for folder in folders for skill in _skills(folder)]


def _skills(folder: str) -> list[OwnFile]:
    source = os.path.join(_SKILLS, language())
    return [
        OwnFile(
            f"{folder}/warmstart-{name.removesuffix('.md')}/SKILL.md",
            with_newlines(files.read_text(os.path.join(source, name)), "\n"),
        )
        for name in sorted(os.listdir(source))
    ]


def _registered(plan: Plan, server: Piece) -> bool:
    try:
        text = plan.read(server.file)
        return text is not None and server.remove(text) != text
    except Unreadable:
        return False
