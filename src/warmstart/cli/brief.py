"""`brief`."""

from __future__ import annotations

from warmstart.base.repo import Repo
from warmstart.brief.compose import compose
from warmstart.cli import inputs, output
from warmstart.docs.catalog import Catalog
from warmstart.tasks import index

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace


def brief(args: Namespace) -> None:
    """Print what a new session is told. A session that holds a task gets its handoff too.

    Examples:
      warmstart brief
      warmstart brief --json    the text, and each section by itself
    """
    repo = Repo.open()
    made = compose(Catalog(repo), index.sync(repo), inputs.session_of(repo, args))
    if args.json:
        output.as_json({"text": made.text, "characters": len(made.text), "sections": made.parts})
    else:
        output.line(made.text)
