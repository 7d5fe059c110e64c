"""`issue list`, `show`, `next` and `score`."""

from __future__ import annotations

import os
import sys

from warmstart.base.messages import say
from warmstart.base.repo import Repo
from warmstart.base.text import one_line
from warmstart.cli import output
from warmstart.issues.lookups import update_count
from warmstart.issues.model import STATES, TIER_LABEL, TIERS
from warmstart.issues.query import Scope, caveats, in_order, look_up
from warmstart.issues.trackers import open_tracker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace
    from collections.abc import Sequence
    from typing import Any

    from warmstart.issues.model import Issue
    from warmstart.issues.trackers.protocol import Tracker
    from warmstart.issues.trackers.results import Listing


def scope_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--project", metavar="NAME", help="only this project or milestone ('' for any)")
    parser.add_argument("--cycle", metavar="NAME", help="only this cycle or sprint, or `current`")
    parser.add_argument("--label", action="append", metavar="NAME", help="only with this label; repeatable")
    parser.add_argument("--cached", action="store_true", help="do not contact the tracker")


def scope_of(repo: Repo, args: Namespace) -> Scope:
    return Scope(repo.config, args.project, args.cycle, args.label)


def count(text: str) -> int:
    """An option's value that is 0 or more."""
    if int(text) < 0:
        raise ValueError(text)
    return int(text)


def show_progress(done: int) -> None:
    output.progress(say("issues.progress", count=done))


def fetch(tracker: Tracker, args: Namespace, *, bodies: bool = True) -> Listing:
    listing = tracker.issues(refresh=not args.cached, bodies=bodies, progress=show_progress)
    end_progress()
    return listing


def end_progress() -> None:
    output.progress("")


def print_notes(notes: Sequence[str]) -> None:
    for note in notes:
        output.note(one_line(note))


def score_the_rest(repo: Repo, tracker: Tracker) -> None:
    """For the next brief. After a clone this takes a moment, so the reader gets the answer first."""
    sys.stdout.flush()
    update_count(repo, tracker)


def summary(issue: Issue) -> dict[str, Any]:
    return {name: value for name, value in issue.to_json().items() if name != "body"}


def _print_issues(issues: Sequence[Issue]) -> None:
    headers = [say(f"issues.column_{name}") for name in ("id", "state", "priority", "title")]
    output.table(headers, [(each.id, each.state, each.priority, each.title) for each in issues])


def list_issues_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--limit", type=count, default=50, metavar="N", help="at most N; 0 for all (50)")
    parser.add_argument("--state", choices=[*STATES, "all"], help="only this state (default: not closed)")
    parser.add_argument("--all", dest="state", action="store_const", const="all", help="closed issues too")
    parser.add_argument("--parent", metavar="ID", help="only the children of this issue")
    scope_arguments(parser)


def list_issues(args: Namespace) -> None:
    """List the issues that are not closed: started ones first, then by priority and age.

    warmstart issue list --label payments --limit 0
    """
    repo = Repo.open()
    tracker = open_tracker(repo)
    listing = fetch(tracker, args, bodies=False)
    issues = scope_of(repo, args).select(listing)
    if args.state is None:
        issues = [issue for issue in issues if issue.state != "closed"]
    elif args.state != "all":
        issues = [issue for issue in issues if issue.state == args.state]
    if args.parent:
        parent = tracker.key(args.parent).lower()
        issues = [issue for issue in issues if issue.parent.lower() == parent]
    shown = in_order(issues)[: args.limit or None]
    if args.json:
        output.as_json([summary(issue) for issue in shown])
    elif shown:
        _print_issues(shown)
    else:
        output.line(say("issues.none_match" if listing.issues else "issues.none"))
    if len(shown) < len(issues):
        (output.note if args.json else output.line)(say("issues.more", count=len(issues) - len(shown)))
    print_notes(caveats(listing))


def show_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID")
    parser.add_argument("--cached", action="store_true", help="do not contact the tracker")


def show(args: Namespace) -> None:
    """Print an issue with its comments. A built-in id may be cut short: 7k2 for ws-7k2m9xqd.

    warmstart issue show HMI-18
    """
    issue, notes = look_up(open_tracker(Repo.open()), args.id, refresh=not args.cached)
    if args.json:
        output.as_json(issue.to_json_with_comments())
    else:
        print_issue(issue)
    print_notes(notes)


def print_issue(issue: Issue) -> None:
    output.line(one_line(f"# {issue.id} {issue.title}"))
    fields = {name: value for name, value in summary(issue).items() if value and name not in ("id", "title")}
    fields |= {name: fields[name][:10] for name in ("created", "updated") if name in fields}
    pairs = (
        f"{name}: {', '.join(value) if isinstance(value, list) else value}" for name, value in fields.items()
    )
    output.line(one_line(" | ".join(pairs)))
    output.line(f"\n{issue.body or say('issues.no_description')}")
    for comment in issue.comments:
        head = one_line(say("issues.comment_head", date=comment.created[:10], author=comment.author))
        output.line(f"\n--- {head}\n{comment.body}")


def next_issues_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--limit", type=count, default=5, metavar="N", help="at most N; 0 for all (5)")
    scope_arguments(parser)


def next_issues(args: Namespace) -> None:
    """List the open issues that wait for nothing and that a fresh agent could start, most urgent first.

    warmstart issue next --limit 1
    """
    from warmstart.base.text import shell_word
    from warmstart.issues.repair import repair_command
    from warmstart.work.readiness import next_up

    repo = Repo.open()
    tracker = open_tracker(repo)
    listing = fetch(tracker, args)
    ready, thin = next_up(repo, listing, scope_of(repo, args), args.limit)
    if args.json:
        output.as_json([{**summary(issue), "score": score.as_json()} for issue, score in ready])
    else:
        _print_issues([issue for issue, _ in ready])
        output.line(say("issues.start", key=shell_word(ready[0][0].id)) if ready else say("issues.none_next"))
    if thin:
        issue, score = thin[0]
        line = say("issues.passed_over", count=len(thin), command=repair_command(issue.id, score))
        print_notes([line])
    print_notes(caveats(listing))
    score_the_rest(repo, tracker)


def score_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "what", metavar="ID|FILE|-", help="an issue, or Markdown whose first heading is the title"
    )
    parser.add_argument("--tier", choices=TIERS, help="score for this tier, not the inferred one")
    parser.add_argument("--cached", action="store_true", help="do not contact the tracker")


def score(args: Namespace) -> None:
    """Estimate, offline, whether a fresh agent could start from a description, and say what to add.

    An issue's paths and symbols must exist in the repository. For a file or stdin that is only advice.
    `warmstart review issue` is the real test.

    warmstart issue score HMI-18
    warmstart issue score draft.md --tier complex
    """
    from warmstart.issues.score import scorer
    from warmstart.work import advice

    is_text = _names_text(args.what)
    repo = Repo.find(".") if is_text else Repo.open()
    if repo and not is_text:
        issue, notes = look_up(open_tracker(repo), args.what, refresh=not args.cached)
        print_notes(notes)
    else:
        issue = _draft(repo, args.what)
    if args.tier:
        issue.labels.insert(0, TIER_LABEL + args.tier)
    if repo:
        (result,) = advice.assess(repo, [issue], binding=not is_text)
    else:
        result = scorer.score(issue.title, issue.body, tier=issue.tier)
    if args.json:
        output.as_json({**advice.as_json(issue.id, result), "id": issue.id or None, "title": issue.title})
    else:
        output.line("\n".join(advice.advice_lines(result, advice.how_to_repair(issue.id, result))))


def _names_text(word: str) -> bool:
    """Whether it is a file or stdin, and not an issue's id or address."""
    if word == "-" or (word.lower().endswith((".md", ".txt")) and "://" not in word):
        return True
    return os.path.exists(word) and not os.path.isdir(word)


def _draft(repo: Repo | None, name: str) -> Issue:
    from warmstart.issues.text_issue import issue_in

    return issue_in(read_issue_text(repo, name))


def read_issue_text(repo: Repo | None, name: str) -> str:
    """A file or stdin that is to become, or be judged as, an issue. A retired document is refused."""
    from warmstart.cli.inputs import read_source

    if repo and name != "-":
        from warmstart.work.grounding import refuse_retired

        refuse_retired(repo, name)
    return read_source(name)
