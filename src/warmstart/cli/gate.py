"""`warmstart gate`"""

from __future__ import annotations

from warmstart.base.findings import has_errors
from warmstart.base.messages import say
from warmstart.base.repo import Repo
from warmstart.cli import output
from warmstart.cli.inputs import session_of
from warmstart.cli.task import show_tasks
from warmstart.docs.allowed import settle
from warmstart.tasks import index, rules

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace


def gate_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--fix", action="store_true", help="move stray text from the index into handoffs")


def gate(args: Namespace) -> int:
    """Print the tasks, and check the index and the handoffs.

    Only a broken format is an error (exit 1): a blank task name, or a file that cannot be read.
    Everything else warns, and exits 0.

    warmstart gate
    warmstart gate --fix
    """
    repo = Repo.open()
    if args.fix:
        from warmstart.tasks.mending import fix

        for path in fix(repo):
            (output.note if args.json else output.line)(say("tasks.fixed", path=path))
    board = index.sync(repo)
    found = settle(repo, rules.findings(repo, board))
    if args.json:
        output.as_json([finding.as_json() for finding in found])
    else:
        show_tasks(board.tasks, session_of(repo, args))
        output.findings(found)
    return int(has_errors(found))
