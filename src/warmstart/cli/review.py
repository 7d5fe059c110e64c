"""`warmstart review …`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from warmstart.base.errors import UsageError
from warmstart.base.messages import say
from warmstart.base.repo import Repo
from warmstart.cli import output
from warmstart.cli.inputs import session_of
from warmstart.issues.model import Issue
from warmstart.issues.query import look_up
from warmstart.issues.trackers import open_tracker
from warmstart.review import settings, wording
from warmstart.review.cold_start import TextReview
from warmstart.review.diff import DiffReview
from warmstart.review.reviewer import Reviewer
from warmstart.tasks import index


def reviewer_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--reviewer",
        choices=settings.REVIEWERS,
        help="an installed agent, or the `[review] command` of your user-level config",
    )


def _common_arguments(parser: ArgumentParser) -> None:
    reviewer_argument(parser)
    parser.add_argument("--print-prompt", action="store_true", help="print what would be sent; send nothing")


def issue_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID")
    _common_arguments(parser)


def issue(args: Namespace) -> None:
    """Give an issue's title and description, and nothing else, to a fresh agent with no tools.

    Prints its scores, its verdict and the questions it would have to ask. This is the real test, which
    `warmstart issue score` estimates. It spends one request of your agent's.

      warmstart review issue HMI-18
      warmstart review issue HMI-18 --reviewer codex
    """
    found, chosen = _issue(Repo.open(), args.id), settings.load()
    _review_text(TextReview.of_issue(found, chosen), chosen, args)


def task_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the task: its name, or the start of its name")
    _common_arguments(parser)


def task(args: Namespace) -> None:
    """Give a handoff, and nothing else, to a fresh agent with no tools: could it take the task over?

    warmstart review task refunds
    """
    found, chosen = index.sync(Repo.open()).get(args.name), settings.load()
    _review_text(TextReview.of_task(found, chosen), chosen, args)


def _review_text(review: TextReview, chosen: settings.Settings, args: Namespace) -> None:
    if args.print_prompt:
        _print_prompt(review.prompt, wording.secrets(review.secrets), args)
        return
    result = review.run(_waiting_for(Reviewer(chosen, args.reviewer)))
    if args.json:
        output.as_json(result)
    else:
        output.line(wording.of_text(result))


def diff_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="review only these files or folders")
    parser.add_argument("--base", metavar="REV", help="changes since the merge base with REV (default HEAD)")
    parser.add_argument("--issue", metavar="ID", help="also judge the change against this issue's Done when")
    parser.add_argument("--untracked", action="store_true", help="send untracked files too")
    _common_arguments(parser)
    parser.add_argument(
        "--history", action="store_true", help="with --print-prompt in an agent session: retired bodies too"
    )


def diff(args: Namespace) -> int:
    """Give the change, with the retired and undecided records, to a separate agent with no tools.

    It looks for the reworded revivals that watch terms miss. Only labels and lines of the change come back,
    and secrets are never sent. Exits with 1 for a finding, and for a review that is incomplete.

      warmstart review diff --untracked
      warmstart review diff --base origin/main --issue HMI-18
    """
    if args.history and not args.print_prompt:
        raise UsageError(say("review.history_alone"))
    repo, chosen = Repo.open(), settings.load()
    review = DiffReview(
        repo,
        chosen,
        base=args.base,
        paths=[repo.typed_path(path) for path in args.paths],
        untracked=args.untracked,
        issue=_issue(repo, args.issue) if args.issue else None,
    )
    if args.print_prompt:
        _print_diff_prompt(review, args, whole=args.history or not session_of(repo, args))
        return 0
    result = review.run(_waiting_for(Reviewer(chosen, args.reviewer)) if review.has_question else None)
    if args.json:
        output.as_json(result)
    else:
        output.line(wording.of_diff(result))
    return int(result["verdict"] in ("findings", "incomplete"))


def _print_diff_prompt(review: DiffReview, args: Namespace, *, whole: bool) -> None:
    """A person sees all that would leave the machine. An agent has to ask for the retired part."""
    notes, banner = wording.omissions(review.coverage()), ""
    if any(each.doc.is_retired for each in review.records.values()):
        banner = say("review.banner") if whole else ""
        notes.insert(0, say("review.banner_end" if whole else "review.prompt_withheld"))
    _print_prompt(review.prompt(retired_bodies=whole), notes, args, banner)


def _print_prompt(prompt: str, notes: Sequence[str], args: Namespace, banner: str = "") -> None:
    if args.json:
        output.as_json({"banner": banner or None, "method": "blind", "prompt": prompt, "notes": notes})
        return
    output.line(f"{banner}\n\n{prompt}" if banner else prompt)
    for note in notes:
        output.note(note)


def _issue(repo: Repo, typed: str) -> Issue:
    found, notes = look_up(open_tracker(repo), typed)
    for note in notes:
        output.note(note)
    return found


def _waiting_for(reviewer: Reviewer) -> Reviewer:
    if output.on_terminal():
        output.note(say("review.waiting", reviewer=reviewer.name))
    return reviewer
