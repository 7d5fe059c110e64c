"""What a score says in a line, and the command that mends a thin issue."""

from __future__ import annotations

from warmstart.base.messages import language, say
from warmstart.base.text import shell_word
from warmstart.issues.blocks import heading

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from warmstart.issues.score.result import Score

DIMENSIONS = ("why", "how", "where", "done")
# `issue edit` refuses this as a block's text, so pasting the command unfilled loses nothing.
FILL_IN = "…"


def flag_of(block: str) -> str:
    return "--" + block.replace("_", "-")


def repair_command(key: str, score: Score) -> str:
    """It adds to prose, which may hold much else, and replaces a wrong path or goal."""
    blocks = _to_mend(score)
    flags = [f'{flag_of(block)} "{FILL_IN}"' for block in blocks]
    if set(blocks) - {"entry_points", "commitment"}:
        flags.append("--append")
    return f"warmstart issue edit {shell_word(key)} {' '.join(flags)}"


def block_names(score: Score) -> str:
    return ", ".join(heading(block, language()) for block in _to_mend(score))


def ready_word(ready: bool) -> str:
    return say("issues.ready" if ready else "issues.not_ready")


def figures(levels: Mapping[str, object]) -> str:
    """The four dimensions of an estimate or of a blind review."""
    return " ".join(f"{name.upper()} {levels[name]}" for name in DIMENSIONS)


def _to_mend(score: Score) -> list[str]:
    """A text may have every block and still not say what to do, as a report of finished work does."""
    return list(score.missing) or ["direction"]
