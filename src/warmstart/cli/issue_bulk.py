"""`issue plan` and `issue import`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from warmstart.base.messages import say
from warmstart.base.repo import Repo
from warmstart.base.text import one_line
from warmstart.cli import output
from warmstart.cli.inputs import read_source
from warmstart.cli.issue import (
    end_progress,
    print_notes,
    read_issue_text,
    score_the_rest,
    show_progress,
    summary,
)
from warmstart.cli.issue_write import dry_run_argument
from warmstart.issues.trackers import open_tracker

_ROWS_SHOWN = 50


def plan_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="Markdown or JSON, or - for stdin")
    dry_run_argument(parser)


def plan(args: Namespace) -> None:
    """Record a planning analysis: an issue for each item, with nothing made up. Safe to repeat.

    Why becomes Background, what Direction, goal Commitment and effort the estimate. Entry points are
    searched for. An item whose title starts with an issue's id fills that issue's empty blocks.

    warmstart issue plan - --dry-run <<'END'
    ## Stop double refunds
    - What: store each event id in `handle_event`, and skip those that were seen
    - Why: a retried webhook pays the refund again
    - Effort: 1d
    - Goal: refunds without support tickets
    END
    """
    from warmstart.work.plan import write_plan

    repo = Repo.open()
    text = read_issue_text(repo, args.file)
    outcomes, notes = write_plan(repo, text, args.file, dry_run=args.dry_run, progress=show_progress)
    end_progress()
    if args.json:
        output.as_json([outcome.as_json() for outcome in outcomes])
    else:
        for outcome in outcomes:
            output.line(outcome.as_text(dry_run=args.dry_run))
        if args.dry_run:
            output.line(say("issues.dry_run"))
    print_notes(list(dict.fromkeys(notes)))
    score_the_rest(repo, open_tracker(repo))


def import_issues_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="an export, a Backlog.md folder, or - for stdin")
    parser.add_argument("--skip-closed", action="store_true", help="leave closed issues out")
    dry_run_argument(parser)


def import_issues(args: Namespace) -> None:
    """Bring in the issues of beads, Backlog.md or GitHub. Those brought before are left as they are.

    warmstart issue import .beads/issues.jsonl
    warmstart issue import backlog
    gh issue list --limit 1000 --json number,title,body,state,labels,createdAt | warmstart issue import -
    """
    from warmstart.issues.imports import importer, reader
    from warmstart.issues.writes import Writer

    writer = Writer(Repo.open(), dry_run=args.dry_run)
    foreign, notes = reader.read_export(args.file, lambda name: read_source(name, reader.MAX_BYTES))
    result = importer.import_issues(writer, foreign, show_progress, skip_closed=args.skip_closed)
    end_progress()
    if args.json:
        actions = {"created": result.created, "unchanged": result.present}
        rows = ((action, key, issue) for action, pairs in actions.items() for key, issue in pairs)
        output.as_json([{**summary(issue), "action": action, "from": key} for action, key, issue in rows])
    else:
        for key, issue in result.created[:_ROWS_SHOWN]:
            output.line(one_line(f"{key} -> {issue.id} {issue.title}"))
        if len(result.created) > _ROWS_SHOWN:
            output.line(say("issues.import_more", count=len(result.created) - _ROWS_SHOWN))
        output.line(say("issues.import_done", created=len(result.created), present=len(result.present)))
        if args.dry_run:
            output.line(say("issues.dry_run"))
    print_notes(list(dict.fromkeys(notes + result.notes)))
    score_the_rest(writer.repo, writer.tracker)
