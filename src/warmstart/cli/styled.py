"""Lines in colour, for a person at a terminal."""

from __future__ import annotations

import re
import sys

from warmstart.base.text import printable
from warmstart.cli import output

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    Line = Sequence[tuple[str, str]]  # pieces of text, each with a rich style


def lines(rows: Sequence[Line], *, prose: bool = False) -> None:
    """Plain text in a pipe, and in the copy that `init --vendor` makes, which has no rich.

    `prose` is wrapped between words, under its indent. Other lines stay whole, so a command can be copied.
    """
    if output.on_terminal():
        try:
            from rich.console import Console
            from rich.text import Text
        except ModuleNotFoundError:
            pass
        else:
            console = Console(highlight=False)
            for row in rows:
                line = Text.assemble(*((printable(text), style) for text, style in row))
                indent = len(line) - len(line.plain.lstrip(" "))
                for part in line[indent:].wrap(console, console.width - indent) if prose else [line[indent:]]:
                    part.rstrip()
                    console.print(Text(" " * indent) + part, soft_wrap=True)
            return
    sys.stdout.write("".join(printable("".join(text for text, _ in row)) + "\n" for row in rows))


def markdown(text: str) -> None:
    """Headings and commands stand out. Every character stays, so what is copied is still Markdown."""
    lines(
        [
            [(line, "bold")]
            if line.startswith("#")
            else [(part, "green" * (at % 2)) for at, part in enumerate(re.split("(`warmstart [^`]*`)", line))]
            for line in text.split("\n")
        ]
    )
