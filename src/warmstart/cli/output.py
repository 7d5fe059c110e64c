"""How commands talk: terse plain text or JSON for agents, tables and colour on a terminal."""

from __future__ import annotations

import json
import os
import sys

from warmstart.base.messages import say
from warmstart.base.text import one_line, printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import TypeVar

    from rich.console import Console

    from warmstart.base.findings import Finding

    Result = TypeVar("Result")

_COLOURS = {
    "error": "red",
    "warning": "yellow",
    "current": "green",
    "draft": "yellow",
    "proposed": "yellow",
    "open": "yellow",
    "deprecated": "dim",
    "superseded": "dim",
    "archived": "dim",
}
_PATIENCE = 0.4  # seconds

_progress_width = 0


def line(text: str = "") -> None:
    """Print to stdout. Escape codes in people's text never reach the terminal."""
    sys.stdout.write(printable(text) + "\n")


def note(text: str) -> None:
    """Print to stderr what is not the command's result."""
    progress("")
    sys.stdout.flush()
    sys.stderr.write(printable(text) + "\n")
    sys.stderr.flush()


def progress(text: str) -> None:
    """Say on a terminal what is taking time. The next call replaces the line, and "" clears it."""
    global _progress_width
    if (text or _progress_width) and sys.stderr.isatty():
        sys.stderr.write(f"{' ' * _progress_width}\r{text}\r")
        sys.stderr.flush()
        _progress_width = 2 * len(text)  # a Korean syllable is two cells wide


def awaited(name: str, work: Callable[[], Result]) -> Result:
    """Do work that takes seconds in a large repository. If it keeps a person waiting, say what it is."""
    if not sys.stderr.isatty():
        return work()
    from threading import Timer

    timer = Timer(_PATIENCE, lambda: progress(say(f"status.busy_{name}")))
    timer.start()
    try:
        return work()
    finally:
        timer.cancel()
        timer.join()
        progress("")


def as_json(value: object) -> None:
    # Indenting takes the slow encoder, which only a person's eyes are worth.
    text = json.dumps(value, ensure_ascii=False, indent=2 if on_terminal() else None)
    if not text.isascii():  # JSON leaves these as they are, and a terminal would obey them.
        import re

        text = re.sub("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]", lambda found: f"\\u{ord(found[0]):04x}", text)
    sys.stdout.write(text + "\n")


def on_terminal() -> bool:
    return sys.stdout.isatty()


def can_ask() -> bool:
    return on_terminal() and sys.stdin.isatty()


def ask(question: str) -> str:
    """A person's answer. Check `can_ask` first."""
    try:
        return input(printable(question) + " ").strip()
    except EOFError:
        return ""


def table(headers: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Aligned under headers on a terminal; otherwise a row a line, with two spaces between cells."""
    cells = [[one_line(cell) for cell in row] for row in rows]
    if not _styled():
        sys.stdout.write("".join("  ".join(filter(None, row)) + "\n" for row in cells))
    elif cells:
        from rich.table import Column, Table
        from rich.text import Text

        grid = Table(*(Column(header, overflow="fold") for header in headers), box=None, pad_edge=False)
        for row in cells:
            grid.add_row(*(Text(cell, style=_COLOURS.get(cell, "")) for cell in row))
        _console().print(grid)


def findings(found: Sequence[Finding]) -> None:
    """A finding a line, and then their count."""
    if found and _styled():
        from rich.text import Text

        console = _console()
        for finding in found:
            text = Text(str(finding))
            text.highlight_words([f"{finding.severity} [{finding.code}]"], _COLOURS[finding.severity])
            console.print(text, soft_wrap=True)
    else:
        sys.stdout.write("".join(f"{finding}\n" for finding in found))
    errors = sum(finding.severity == "error" for finding in found)
    line(
        say("base.finding_count", errors=errors, warnings=len(found) - errors)
        if found
        else say("base.no_findings")
    )


def _styled() -> bool:
    """The copy that `init --vendor` makes has no rich."""
    return on_terminal() and "WARMSTART_LAUNCHER" not in os.environ


def _console() -> Console:
    from rich.console import Console

    return Console(highlight=False)
