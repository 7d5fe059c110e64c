"""`report` and `stats`."""

from __future__ import annotations

import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from warmstart.base import files
from warmstart.base.errors import UserError
from warmstart.base.messages import say
from warmstart.base.repo import Repo
from warmstart.base.text import one_line
from warmstart.briefings.survey import Survey
from warmstart.cli import output, styled
from warmstart.cli.issue import print_notes, scope_arguments, scope_of, show_progress
from warmstart.issues.query import caveats
from warmstart.report import stats as figures
from warmstart.report.tables import Table, tables


def report_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--out", metavar="FILE", help="where to write it; - for stdout")
    parser.add_argument("--open", action="store_true", help="show it in your browser")
    scope_arguments(parser)


def report(args: Namespace) -> None:
    """Write one HTML page on the health of the memory. It needs no server and loads nothing.

    It shows what needs attention, tasks, how ready the issues are, decision lineage, drift caught
    and the context budget. Without --out it goes to .warmstart/cache/report.html, which git ignores.

    Examples:
      warmstart report --open
      warmstart report --out public/memory.html --cached
    """
    from warmstart.report.render import destination, render

    repo = Repo.open()
    path = None if args.out == "-" else destination(repo, args.out)
    page = output.awaited("report", lambda: render(_survey(repo, args)))
    if path is None:
        sys.stdout.write(page)
        return
    files.write_text(path, page, durable=False)
    if args.json:
        output.as_json({"path": repo.relative(path) or path, "bytes": os.path.getsize(path)})
    else:
        output.line(say("report.written", path=path))
    if args.open:
        import webbrowser

        if not webbrowser.open(Path(path).as_uri()):
            output.note(say("report.no_browser"))


def _survey(repo: Repo, args: Namespace) -> Survey:
    """A tracker that refuses us costs the page its fresh issues, and nothing else."""
    try:
        survey = Survey(repo, scope_of(repo, args), refresh=not args.cached, progress=show_progress)
    except UserError as error:
        survey = Survey(repo, scope_of(repo, args), refresh=False)
        survey.listing.offline = say("report.tracker_failed")
        output.note(str(error))
    return survey


def stats(args: Namespace) -> None:
    """Show what the memory costs a session, and what the guards did. It uses no network.

    Characters, counts and times are measured. Tokens are estimated, and marked with ~.

    Examples:
      warmstart stats
      warmstart stats --json
    """
    repo = Repo.open()
    survey = output.awaited("scores", lambda: Survey(repo, refresh=False))
    data = output.awaited("stats", lambda: figures.stats(survey))
    if args.json:
        output.as_json(data)
    else:
        for table in tables(data).values():
            _print(table)
        styled.lines([[(say("stats.method"), "dim")]], prose=True)
    print_notes(caveats(survey.listing))


def _print(table: Table) -> None:
    styled.lines([[(table.title, "bold")]])
    if table.rows and output.on_terminal():
        from rich.console import Console
        from rich.table import Column
        from rich.table import Table as Grid
        from rich.text import Text

        first, *rest = table.headers
        columns = [Column(first, overflow="fold"), *(Column(each, justify="right") for each in rest)]
        grid = Grid(*columns, box=None, header_style="cyan")
        for row in table.rows:
            grid.add_row(*(Text(one_line(cell)) for cell in row))
        Console(highlight=False).print(grid)
    elif table.rows:
        output.table((), [table.headers, *table.rows])
    styled.lines([[(table.note, "dim")], []], prose=True)
