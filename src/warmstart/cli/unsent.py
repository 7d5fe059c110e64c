"""`unsent list`, `show`, `send` and `drop`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from warmstart.base.errors import UsageError
from warmstart.base.messages import say
from warmstart.base.repo import Repo
from warmstart.base.text import one_line
from warmstart.cli import output
from warmstart.issues.trackers import outbox
from warmstart.issues.trackers.outbox import Outcome


def list_unsent(args: Namespace) -> int:
    """List the writes that a tracker did not take, oldest first. They are kept in .warmstart/state/unsent."""
    return _report(args, outbox.waiting(Repo.open(), []))


def show_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID")


def show(args: Namespace) -> int:
    """Print the text of an unsent write, and why it failed.

    warmstart unsent show 3fa9c2d1
    """
    (outcome,) = outbox.waiting(Repo.open(), [args.id])
    if args.json:
        output.as_json(vars(outcome))
    else:
        output.line(outcome.text)
        output.note("\n".join(outcome.notes))
    return int(outcome.status == "failed")


def send_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", metavar="ID", help="which writes (default: all, oldest first)")
    parser.add_argument("--force", action="store_true", help="send the named writes over a teammate's change")
    parser.add_argument("--dry-run", action="store_true", help="say what would happen, and write nothing")


def send(args: Namespace) -> int:
    """Send again the writes that a tracker did not take.

    An issue or a comment that may have arrived is looked for first, so nothing is created twice.

    warmstart unsent send
    warmstart unsent send 3fa9c2d1 --force
    """
    if args.force and not args.ids:
        raise UsageError(say("trackers.needs_id"))
    return _report(args, outbox.send(Repo.open(), args.ids, force=args.force, dry_run=args.dry_run))


def drop_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("ids", nargs="+", metavar="ID")


def drop(args: Namespace) -> int:
    """Delete unsent writes, and their text, without sending them.

    warmstart unsent drop 3fa9c2d1
    """
    return _report(args, outbox.drop(Repo.open(), args.ids))


def _report(args: Namespace, outcomes: list[Outcome]) -> int:
    if args.json:
        output.as_json([vars(outcome) for outcome in outcomes])
    elif not outcomes:
        output.line(say("trackers.nothing_unsent"))
    else:
        for each in outcomes:
            parts = (each.id, say(f"trackers.status_{each.status}"), each.action, each.key, each.text)
            output.line("  ".join(one_line(part, 60) for part in parts if part))
            if each.notes and each.status != "waiting":
                output.note("\n".join(each.notes))
    return int(any(outcome.status == "failed" for outcome in outcomes))
