"""`warmstart task …`"""

from __future__ import annotations

from warmstart.base.errors import UsageError
from warmstart.base.messages import say
from warmstart.base.repo import Repo
from warmstart.base.text import fold
from warmstart.cli import output
from warmstart.cli.inputs import session_of, text_of
from warmstart.tasks import index

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace
    from collections.abc import Sequence

    from warmstart.base.sessions import Session
    from warmstart.tasks.actions import Note
    from warmstart.tasks.model import Task
    from warmstart.work.task_flow import Outcome

_NAME = "the task: its name, the start of it, or its handoff's path; by default this session's"
_YES = ("y", "yes", "예", "네", "응")


def start_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", nargs="?", help="a short name; not needed with --issue")
    parser.add_argument("--issue", metavar="ID", help="fill the handoff from this issue, and mark it started")
    _text_arguments(parser)


def start(args: Namespace) -> None:
    """Write a handoff and claim the task. With --issue, a task that the issue already has is resumed.

    warmstart task start "partial refunds" --background "support asked" --next "write the failing test"
    warmstart task start --issue HMI-18
    """
    from warmstart.work import task_flow

    repo = Repo.open()
    _show(task_flow.start(repo, args.name, _note(args), session_of(repo, args), args.issue), args)


def note_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", nargs="?", help=_NAME)
    _text_arguments(parser)


def note(args: Namespace) -> None:
    """Record progress. The state and the next step are replaced; the rest is appended. `-` reads stdin.

    warmstart task note refunds --decision "Round per line: totals drift otherwise" --next "wire up the API"
    warmstart task note refunds --state "waiting for approval"
    """
    from warmstart.work import task_flow

    repo = Repo.open()
    _show(task_flow.note(repo, args.name, _note(args), session_of(repo, args)), args)


def _text_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--state", metavar="TEXT", help="where the task stands, in one short line")
    for flag, meaning in (
        ("--background", "why the task exists"),
        ("--decision", "what was decided or rejected, and why"),
        ("--next", "the next step"),
        ("--unsure", "what is not known or not verified"),
    ):
        parser.add_argument(flag, metavar="TEXT", action="append", default=[], help=f"{meaning}; repeatable")


def _note(args: Namespace) -> Note:
    from warmstart.tasks.actions import Note

    given = [[args.state], args.background, args.decision, args.next, args.unsure]
    if sum(values.count("-") for values in given) > 1:
        raise UsageError(say("tasks.one_stdin"))
    background, decisions, steps, unsure = ([text_of(each) or "" for each in values] for values in given[1:])
    return Note(
        state=text_of(args.state),
        background="\n\n".join(background),
        decisions=decisions,
        next="\n\n".join(steps),
        unsure=unsure,
    )


def list_tasks(args: Namespace) -> None:
    """List the tasks of all worktrees, each once: the unfinished first, the latest on top."""
    repo = Repo.open()
    tasks = index.sync(repo).tasks
    if args.json:
        output.as_json([task.as_json() for task in tasks])
    else:
        show_tasks(tasks, session_of(repo, args))


def show_tasks(tasks: Sequence[Task], session: Session | None) -> None:
    if not tasks:
        output.line(say("tasks.none"))
    rows = [[task.name, task.short_state, task.location, _remarks(task, session)] for task in tasks]
    output.table(_columns("name", "state", "handoff", "remarks"), rows)


def _columns(*names: str) -> list[str]:
    return [say(f"tasks.column.{name}") for name in names]


def _remarks(task: Task, session: Session | None) -> str:
    held = "tasks.held_by_you" if session and session.id == task.holder else "tasks.held_by"
    remarks = [
        task.problem and f"{say('tasks.unreadable_state')} {task.problem}",
        task.issue,
        task.branch and say("tasks.on_branch", branch=task.branch),
        task.holder and say(held, session=task.holder),
    ]
    return ", ".join(filter(None, remarks))


def resume_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", nargs="?", help=_NAME)
    parser.add_argument("--take", action="store_true", help="take the task from the session that holds it")


def resume(args: Namespace) -> None:
    """Print a handoff and what has changed since it was written, and claim the task for this session.

    warmstart task resume refunds
    """
    from warmstart.work import task_flow

    repo = Repo.open()
    _show(task_flow.resume(repo, args.name, session_of(repo, args), take=args.take), args)


def done_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", nargs="?", help=_NAME)
    parser.add_argument(
        "--note", metavar="TEXT", help="keep a record, for work that is given up or has no commit"
    )
    parser.add_argument("--comment", action="store_true", help="post the closing note to the task's issue")
    parser.add_argument("--close", action="store_true", help="close the task's issue")


def done(args: Namespace) -> None:
    """Mark a task finished, and print its closing note: a commit message with the trailer `Task: NAME`.

    warmstart task done refunds > ../message.txt && git add -A && git commit -F ../message.txt
    warmstart task done "try polling" --note "Given up: the vendor limits us to one call a minute."
    """
    from warmstart.work import task_flow

    repo = Repo.open()
    task = task_flow.find(index.sync(repo), args.name, session_of(repo, args))
    _show(task_flow.done(repo, task, text_of(args.note), comment=args.comment, close=args.close), args)


def clear_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", nargs="?", help="one task; otherwise all that are finished")
    parser.add_argument("--yes", "-y", action="store_true", help="a person has confirmed")


def clear(args: Namespace) -> int:
    """Delete the handoffs of finished tasks that have a lasting record, once a person confirms.

    A record is a commit with the trailer `Task: NAME`, or what `task done --note` or `--comment` wrote.
    `warmstart task restore` brings a handoff back.
    """
    from warmstart.tasks import clearing
    from warmstart.work import task_flow

    candidates = task_flow.to_clear(Repo.open(), args.name)
    tell = output.note if args.json else output.line
    ready = [candidate for candidate in candidates if candidate.record]
    for candidate in candidates:
        if candidate.obstacle:
            output.note(candidate.obstacle)
        else:
            tell(candidate.preview())
    copies = {}
    if ready and (args.yes or _confirmed(len(ready))):
        for candidate in ready:
            copy = copies[candidate] = clearing.clear(candidate)
            tell(say("tasks.clear.cleared", name=candidate.task.name, word=candidate.task.word, copy=copy))
    if not candidates:
        tell(say("tasks.clear.nothing"))
    if args.json:
        output.as_json([candidate.as_json(copies.get(candidate)) for candidate in candidates])
    return int(bool(candidates) and not copies)


def _confirmed(count: int) -> bool:
    if not output.can_ask():
        output.note(say("tasks.clear.needs_yes"))
        return False
    agreed = fold(output.ask(say("tasks.clear.question", count=count))) in _YES
    if not agreed:
        output.note(say("tasks.clear.declined"))
    return agreed


def restore_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", nargs="?", help="the cleared task; without it, list them")


def restore(args: Namespace) -> None:
    """Bring back a handoff that `task clear`, or anything else, deleted in this worktree.

    warmstart task restore
    warmstart task restore refunds
    """
    from warmstart.tasks import clearing
    from warmstart.work.task_flow import Outcome

    repo = Repo.open()
    if args.name is not None:
        task = clearing.restore(repo, args.name)
        _show(Outcome(task, say("tasks.restore.restored", name=task.name, path=task.path), []), args)
        return
    copies = clearing.copies(repo)
    if args.json:
        output.as_json([{**copy.as_json(), "cleared": clearing.cleared_on(copy) or None} for copy in copies])
    elif copies:
        rows = [[copy.name, clearing.cleared_on(copy), copy.path] for copy in copies]
        output.table(_columns("name", "cleared", "handoff"), rows)
    else:
        output.line(say("tasks.restore.none"))


def _show(outcome: Outcome, args: Namespace) -> None:
    if args.json:
        output.as_json(outcome.as_json())
        return
    output.line(outcome.text)
    for remark in outcome.notes:
        output.note(remark)
