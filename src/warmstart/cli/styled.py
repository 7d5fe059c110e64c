"""Lines in colour, for a person at a terminal."""

from __future__ import annotations

import sys

from warmstart.base.text import printable
from warmstart.cli import output

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    Line = Sequence[tuple[str, str]]  # pieces of text, each with a rich style


def lines(rows: Sequence[Line]) -> None:
    """Plain text in a pipe, and in the copy that `init --vendor` makes, which has no rich."""
    if output.on_terminal():
        try:
            from rich.console import Console
            from rich.text import Text
        except ModuleNotFoundError:
            pass
        else:
            console = Console(highlight=False)
            for row in rows:
                console.print(
                    Text.assemble(*((printable(text), style) for text, style in row)), soft_wrap=True
                )
            return
    sys.stdout.write("".join(printable("".join(text for text, _ in row)) + "\n" for row in rows))
