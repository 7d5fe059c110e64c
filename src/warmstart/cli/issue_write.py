"""`issue new`, `edit`, `comment` and `close`."""

from __future__ import annotations

from warmstart.base.errors import UsageError
from warmstart.base.messages import say
from warmstart.base.repo import Repo
from warmstart.base.text import one_line
from warmstart.cli import output
from warmstart.cli.inputs import text_of
from warmstart.cli.issue import print_issue, print_notes, read_issue_text, summary
from warmstart.issues.blocks import KEYS
from warmstart.issues.change import Change
from warmstart.issues.effort import estimate_of
from warmstart.issues.model import PRIORITIES, STATES, TIERS
from warmstart.issues.repair import flag_of
from warmstart.issues.words import priority_of
from warmstart.issues.writes import Writer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

    from warmstart.issues.trackers.results import Written

_BLOCK_HELP = {
    "background": "why; for a bug, the symptom and a cause hypothesis",
    "direction": "what to do, in action verbs",
    "entry_points": "file paths, symbols or a grep command",
    "commitment": "one line that ties it to a goal",
    "done_when": "what can be checked when the change is made",
}


def dry_run_argument(parser: ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="show the result, and write nothing")


def _field_arguments(parser: ArgumentParser) -> None:
    body = parser.add_mutually_exclusive_group()
    body.add_argument("--body", metavar="TEXT", help="the whole description; any one TEXT may be - for stdin")
    body.add_argument("--body-file", metavar="FILE", help="the whole description, from a file")
    for key in KEYS:
        parser.add_argument(flag_of(key), metavar="TEXT", help=_BLOCK_HELP[key])
    parser.add_argument("--goal", metavar="NAME", help="write Commitment from one of the goals")
    parser.add_argument("--tier", choices=[*TIERS, "auto"], help="the work's complexity (default: inferred)")
    parser.add_argument("--priority", metavar="P", help=f"{', '.join(PRIORITIES)} or none")
    parser.add_argument("--estimate", metavar="N", help="points, or a time such as 4h or 2d; 0 for none")
    parser.add_argument("--label", action="append", default=[], metavar="NAME", help="add a label")
    parser.add_argument("--parent", metavar="ID", help="the issue that this is a part of ('' for none)")
    parser.add_argument("--blocked-by", action="append", default=[], metavar="ID", help="add a blocker")
    parser.add_argument("--project", metavar="NAME", help="the project or milestone")
    parser.add_argument("--cycle", metavar="NAME", help="the cycle or sprint, or `current`")
    dry_run_argument(parser)


def _change(args: Namespace) -> Change:
    given = {key: getattr(args, key) for key in KEYS if getattr(args, key) is not None}
    if [args.body, args.body_file, *given.values()].count("-") > 1:
        raise UsageError(say("issues.stdin_twice"))
    blocks = {key: text_of(text) or "" for key, text in given.items()}
    return Change(
        title=args.title,
        body=read_issue_text(Repo.open(), args.body_file) if args.body_file else text_of(args.body),
        blocks=blocks,
        goal=args.goal or "",
        priority=None if args.priority is None else _priority(args.priority),
        estimate=None if args.estimate is None else _estimate(args.estimate),
        parent=args.parent,
        project=args.project,
        cycle=args.cycle,
        add_labels=_each(args.label),
        add_blockers=_each(args.blocked_by),
    )


def _each(values: list[str]) -> list[str]:
    return [one_line(part) for value in values for part in value.split(",") if part.strip()]


def _priority(word: str) -> str:
    if (priority := priority_of(word)) is None:
        raise UsageError(say("issues.bad_priority", value=one_line(word, 40), choices=", ".join(PRIORITIES)))
    return priority


def _estimate(word: str) -> float:
    if (estimate := estimate_of(word or "0")) is None:
        raise UsageError(say("issues.bad_estimate", value=one_line(word, 40)))
    return estimate


def _tier(args: Namespace) -> str | None:
    tier: str | None = args.tier
    return "" if tier == "auto" else tier


def _report(writer: Writer, args: Namespace, written: Written, done: str, *, scored: bool = False) -> None:
    """`scored` says that the text changed, so that its author gets the advice now."""
    issue, extra, lines = written.issue, {}, []
    if scored and issue.state != "closed":
        from warmstart.work import advice

        (score,) = advice.assess(writer.repo, [issue])
        extra = {"score": advice.as_json(issue.id, score)}
        lines = advice.advice_lines(score, "" if args.dry_run else advice.how_to_repair(issue.id, score))
    if args.json:
        body = {"body": issue.body} if args.dry_run else {}
        output.as_json(
            {**summary(issue), **body, **extra, "changed": written.changed, "dry_run": args.dry_run}
        )
    elif args.dry_run:
        print_issue(issue)
        output.line("\n".join(["", say("issues.dry_run"), *lines]))
    else:
        key = done if written.changed else "unchanged"
        head = one_line(say(f"issues.{key}", id=issue.id, title=issue.title, url=issue.url))
        output.line("\n".join([head, *lines]))
    print_notes(written.notes)
    if scored and issue.active and not args.dry_run:
        from warmstart.issues.estimates import text_scores

        text_scores(writer.repo, [issue])  # now, while the scorer is loaded, and not at a session's start


def new_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("title", metavar="TITLE")
    _field_arguments(parser)


def new(args: Namespace) -> None:
    """Create an issue. A thin one is saved too, with advice on what to add.

    warmstart issue new "Refunds are paid twice" \\
        --background "A retried webhook pays again, because the handler has no idempotency key." \\
        --direction "Store the event id, and skip ids that were seen." \\
        --entry-points "src/webhooks.py" --done-when "A test sends one event twice and sees one refund."
    """
    writer = Writer(Repo.open(), dry_run=args.dry_run)
    _report(writer, args, writer.create(_change(args), tier=_tier(args)), "created", scored=True)


def edit_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID")
    parser.add_argument("--title", metavar="TEXT", help="a new title")
    _field_arguments(parser)
    parser.add_argument("--append", action="store_true", help="add to the blocks, instead of replacing them")
    parser.add_argument("--state", choices=STATES, help="move it; `open` reopens a closed issue")
    parser.add_argument(
        "--remove-label", action="append", default=[], metavar="NAME", help="take a label off"
    )
    parser.add_argument("--unblock", action="append", default=[], metavar="ID", help="take a blocker off")


def edit(args: Namespace) -> None:
    """Change the blocks and fields that you name, and leave the rest as it is.

    warmstart issue edit HMI-18 --done-when "pytest tests/test_refund.py passes"
    warmstart issue edit HMI-18 --append --entry-points "- src/ledger.py"
    """
    writer = Writer(Repo.open(), dry_run=args.dry_run)
    change = _change(args)
    change.state = args.state
    change.remove_labels, change.remove_blockers = _each(args.remove_label), _each(args.unblock)
    if vars(change) == vars(Change()) and args.tier is None:
        raise UsageError(say("issues.nothing_to_edit"))
    if args.append and change.body is not None:
        raise UsageError(say("issues.append_body"))
    change.append = args.append
    scored = bool(change.blocks or change.goal or change.title or args.tier) or change.body is not None
    written = writer.edit(args.id, change, tier=_tier(args))
    _report(writer, args, written, "edited", scored=scored)


def comment_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID")
    text = parser.add_mutually_exclusive_group(required=True)
    text.add_argument("text", nargs="?", metavar="TEXT", help="Markdown, or - for stdin")
    text.add_argument("--body", metavar="TEXT", help="the same as TEXT")
    dry_run_argument(parser)


def comment(args: Namespace) -> None:
    """Add a comment.

    warmstart issue comment HMI-18 "The retry comes from the gateway, not from us."
    """
    writer = Writer(Repo.open(), dry_run=args.dry_run)
    _report(writer, args, writer.comment(args.id, text_of(args.text or args.body) or ""), "commented")


def close_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID")
    parser.add_argument("--comment", metavar="TEXT", help="a closing comment, or - for stdin")
    parser.add_argument("--dropped", action="store_true", help="it will not be done")
    dry_run_argument(parser)


def close(args: Namespace) -> None:
    """Close an issue. `issue edit ID --state open` opens it again.

    warmstart issue close HMI-18 --comment "Fixed by the idempotency key."
    """
    writer = Writer(Repo.open(), dry_run=args.dry_run)
    written = writer.close(args.id, comment=text_of(args.comment) or "", dropped=args.dropped)
    _report(writer, args, written, "closed")
