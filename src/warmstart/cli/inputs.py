"""What commands take from their surroundings: the session, and text from a file or stdin."""

from __future__ import annotations

import sys

from warmstart.base import files
from warmstart.base.errors import Unreadable, UserError
from warmstart.base.messages import say
from warmstart.base.text import BOM

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace

    from warmstart.base.repo import Repo
    from warmstart.base.sessions import Session


def session_of(repo: Repo, args: Namespace) -> Session | None:
    from warmstart.base import sessions

    return sessions.current(repo, args.session, args.words)


def read_source(name: str, limit: int = files.MAX_BYTES) -> str:
    """The text of a file or pipe that the user named, or of stdin for `-`."""
    try:
        with sys.stdin.buffer if name == "-" else open(name, "rb") as source:
            data = source.read(limit + 1)
    except FileNotFoundError:
        raise UserError(say("base.file_missing", path=name)) from None
    shown = "stdin" if name == "-" else name
    if len(data) > limit:
        raise Unreadable(say("base.too_large", limit=limit >> 20), path=shown)
    return files.decode(data, shown).removeprefix(BOM)


def text_of(value: str | None) -> str | None:
    """An option's text, where `-` means stdin."""
    return read_source("-") if value == "-" else value
