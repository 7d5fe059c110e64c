"""Which paths are the index and the handoffs."""

from __future__ import annotations

from warmstart.base.files import MARKDOWN
from warmstart.base.text import fold, one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.base.repo import Repo

PREFIX = "HANDOFF-"
SPARES = ".warmstart/state/noted"


def is_index(repo: Repo, path: str) -> bool:
    return fold(path) == fold(repo.config.index)


def is_handoff(repo: Repo, path: str) -> bool:
    """True for Markdown directly in the handoffs folder. Its name or front matter decides the rest."""
    folder, _, name = fold(path).rpartition("/")
    return (
        folder == fold(repo.config.handoffs)
        and name.endswith(MARKDOWN)
        and not name.startswith((".", "readme."))
        and not is_index(repo, path)
    )


def is_named_as_handoff(path: str) -> bool:
    return fold(path).rpartition("/")[2].startswith("handoff")


def name_from(path: str) -> str:
    """The name of a task whose handoff does not give one."""
    stem = path.rpartition("/")[2].rpartition(".")[0]
    bare = stem[len(PREFIX) - 1 :].lstrip("-_ ") if is_named_as_handoff(path) else stem
    return one_line(bare or stem or path)


def spare_of(path: str) -> str:
    """Where a handoff is kept as a command last wrote it, against a careless rewrite or deletion."""
    return f"{SPARES}/{path.rpartition('/')[2]}"
