"""`daily` and `weekly`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from warmstart.base.errors import UserError
from warmstart.base.repo import Repo
from warmstart.briefings import daily as daily_data
from warmstart.briefings import markdown
from warmstart.briefings import weekly as weekly_data
from warmstart.briefings.survey import Survey
from warmstart.cli import output, styled
from warmstart.cli.issue import count, scope_arguments, scope_of, show_progress


def daily_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--limit", type=count, default=10, metavar="N", help="entries in a section; 0 for all (10)"
    )
    scope_arguments(parser)


def daily(args: Namespace) -> None:
    """Print today's briefing in Markdown. It writes nothing to the tracker, and is fit for cron.

    Tasks in flight, what is next, active issues that a fresh agent could not start, documents due
    for review, and handoffs to clear.

    warmstart daily --cycle current
    """
    data = daily_data.daily(_survey(args))
    if args.json:
        output.as_json(data)
    else:
        styled.markdown(markdown.daily_markdown(data, args.limit))


def weekly_arguments(parser: ArgumentParser) -> None:
    from warmstart.cli.review import reviewer_argument

    daily_arguments(parser)
    parser.add_argument(
        "--blind", type=count, metavar="N", help="also give N active issues the blind review, a request each"
    )
    reviewer_argument(parser)


def weekly(args: Namespace) -> None:
    """Print the week's briefing in Markdown. It writes nothing to the tracker, and is fit for cron.

    The share of active issues that a fresh agent could start and its trend, the weakest dimension,
    issues per goal, drift caught, and retired records with no watch terms.

    warmstart weekly --json
    warmstart weekly --blind 5
    """
    from warmstart.briefings import blind

    survey = _survey(args)
    data = weekly_data.weekly(survey)
    sample = blind.review_sample(survey, args.blind, args.reviewer) if args.blind else None
    if args.json:
        output.as_json({**data, "blind": sample})
    else:
        styled.markdown(markdown.weekly_markdown(data, args.limit))
        if sample:
            styled.markdown("\n" + blind.as_markdown(sample))
    if sample and sample["error"]:
        raise UserError(sample["error"])


def _survey(args: Namespace) -> Survey:
    repo = Repo.open()
    return output.awaited(
        "scores", lambda: Survey(repo, scope_of(repo, args), refresh=not args.cached, progress=show_progress)
    )
