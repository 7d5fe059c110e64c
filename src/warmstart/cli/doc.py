"""`warmstart doc …`."""

from __future__ import annotations

from warmstart.base.messages import say
from warmstart.base.repo import Repo
from warmstart.cli import output
from warmstart.cli.inputs import session_of, text_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace
    from typing import Any

    from warmstart.docs.editor import Outcome


def _id(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a document's id or path")


def _repeated(parser: ArgumentParser, flag: str, metavar: str, text: str) -> None:
    parser.add_argument(flag, action="append", default=[], metavar=metavar, help=f"{text} (repeatable)")


def _watch(parser: ArgumentParser) -> None:
    _repeated(parser, "--watch", "TERM", "a name that must not come back")


def _session(repo: Repo, args: Namespace) -> str | None:
    session = session_of(repo, args)
    return session.id if session else None


def _print(outcome: Outcome, args: Namespace) -> None:
    if args.json:
        output.as_json(outcome.as_json())
    else:
        output.line(str(outcome))


def _print_retirement(outcome: Outcome, args: Namespace) -> None:
    """On a terminal, ask for watch terms while the author still knows them."""
    if args.json or not output.can_ask():
        _print(outcome, args)
        return
    from warmstart.docs import lifecycle

    output.line("\n".join(line for line in outcome.lines if line not in outcome.reminders))
    for wanted in outcome.details.get("needs_terms", ()):
        answer = output.ask(
            say("docs.ask_terms", id=wanted["id"], candidates=", ".join(wanted["candidates"]) or "-")
        )
        if terms := [term for term in answer.split(",") if term.strip()]:
            repo = outcome.catalog.repo
            output.line(str(lifecycle.watch(repo, wanted["path"], terms, cwd=repo.root)))


def new_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "type", metavar="TYPE", help="adr, spec, fact, nongoal, question, research, or one of the config's"
    )
    parser.add_argument("title", metavar="TITLE")
    parser.add_argument("--status", metavar="S", help="current, draft, proposed or open")
    parser.add_argument("--summary", metavar="TEXT", help="the one line that the brief shows")
    parser.add_argument(
        "--body", metavar="TEXT", help="Markdown, or - for stdin (default: headings to fill in)"
    )
    _repeated(parser, "--governs", "GLOB", "files that it bears on")
    _repeated(parser, "--supersedes", "ID", "a document that it replaces")
    _watch(parser)
    _repeated(parser, "--depends-on", "ID", "a document or file that it rests on")
    _repeated(parser, "--verified-by", "TEST", "a test behind it: a path, a glob or path::name")
    _repeated(parser, "--source", "TEXT", "where it comes from")
    parser.add_argument("--review-by", metavar="DATE", help="when it must be confirmed again")
    parser.add_argument("--owner", metavar="NAME", help="default: git's user.name")
    parser.add_argument("--folder", metavar="DIR", help="which folder, where several hold this type")


def new(args: Namespace) -> None:
    """Write a document, with its id and metadata filled in.

    Types: adr (a decision), spec (what the code should do), fact, nongoal, question, research.
    A decision starts as proposed, a question as open, the rest as draft.

    --supersedes reverses a decision in one step: the new document is current, the old one is retired, and
    --watch names the old design's terms. With --status proposed, the old one holds until `doc accept`.

      warmstart doc new adr "Store addresses" --status current --governs "src/address/**"
      warmstart doc new adr "Addresses stay on the client" --supersedes ADR-0001 --watch save_address
      warmstart doc new question "Who pays the refund fee?" --body - < notes.md
    """
    from warmstart.docs import creation

    repo = Repo.open()
    outcome = creation.new(
        repo,
        args.type,
        args.title,
        status=args.status,
        summary=args.summary,
        body=text_of(args.body),
        governs=args.governs,
        supersedes=args.supersedes,
        watch=args.watch,
        depends_on=args.depends_on,
        verified_by=args.verified_by,
        sources=args.source,
        review_by=args.review_by,
        owner=args.owner,
        folder=args.folder,
        session=_session(repo, args),
    )
    _print_retirement(outcome, args)


def list_docs_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--type", metavar="TYPE", help="only this type")
    parser.add_argument("--status", metavar="S", help="only this status, or `retired`, or `undecided`")


def list_docs(args: Namespace) -> None:
    """List the documents. A retired one is shown as its label.

    warmstart doc list --type adr --status current
    """
    from warmstart.docs import showing

    rows = showing.listing(Repo.open(), args.type, args.status)
    if args.json:
        output.as_json(rows)
    elif rows:
        output.table(say("docs.columns").split(","), [_cells(row) for row in rows])
    else:
        output.line(say("docs.none_match" if args.type or args.status else "docs.none"))


def _cells(row: dict[str, Any]) -> list[str]:
    if row["problem"]:
        return [row["id"], say("docs.unreadable"), row["problem"], row["path"]]
    status = row["status"] or "-"
    title = row["title"] + (f" [watch: {', '.join(row['watch'])}]" if row["watch"] else "")
    if "label" in row:
        heirs = ", ".join(row["superseded_by"])
        return [row["id"], status, title, f"{row['retired'] or ''} {'-> ' + heirs if heirs else ''}"]
    mark = f" ({say('docs.mark.' + row['note'])})" if row["note"] else ""
    return [row["id"], status + mark, title, row["path"]]


def show_arguments(parser: ArgumentParser) -> None:
    _id(parser)
    parser.add_argument(
        "--history", action="store_true", help="print a retired document's body, under a banner"
    )


def show(args: Namespace) -> None:
    """Print a document, with what to know before relying on it. A retired one gives only its label.

    warmstart doc show ADR-0009
    warmstart doc show ADR-0004 --history
    """
    from warmstart.docs import showing

    shown = showing.show(Repo.open(), args.id, history=args.history)
    if args.json:
        output.as_json(shown)
    else:
        output.line(showing.render(shown))


accept_arguments = renumber_arguments = _id


def accept(args: Namespace) -> None:
    """Make a document current, and retire whatever it was proposed to supersede.

    warmstart doc accept ADR-0009
    """
    from warmstart.docs import lifecycle

    repo = Repo.open()
    _print_retirement(lifecycle.accept(repo, args.id, session=_session(repo, args)), args)


def confirm_arguments(parser: ArgumentParser) -> None:
    _id(parser)
    parser.add_argument(
        "--review-by", metavar="DATE", help="the next review (default, if one is due: in 90 days)"
    )
    _repeated(parser, "--verified-by", "TEST", "the tests behind it from now on")


def confirm(args: Namespace) -> None:
    """Record that a document still holds today, with its premises and the code that it governs as they are.

    warmstart doc confirm FACT-0002 --review-by 2027-06-30
    warmstart doc confirm SPEC-0001 --verified-by tests/test_refund.py::test_partial
    """
    from warmstart.docs import lifecycle

    _print(
        lifecycle.confirm(Repo.open(), args.id, review_by=args.review_by, verified_by=args.verified_by), args
    )


def retire_arguments(parser: ArgumentParser) -> None:
    _id(parser)
    parser.add_argument("--by", metavar="ID", help="the document that replaces it")
    _watch(parser)


def retire(args: Namespace) -> None:
    """Retire a document: superseded with --by, else deprecated. Its body stays; agents get its label.

    If a decision in force is replaced by an undecided document, that one becomes current.

      warmstart doc retire ADR-0004 --by ADR-0009 --watch save_address --watch "주소 테이블"
    """
    from warmstart.docs import lifecycle

    repo = Repo.open()
    outcome = lifecycle.retire(repo, args.id, by=args.by, watch=args.watch, session=_session(repo, args))
    _print_retirement(outcome, args)


def watch_arguments(parser: ArgumentParser) -> None:
    _id(parser)
    parser.add_argument("terms", nargs="+", metavar="TERM")
    parser.add_argument("--remove", action="store_true", help="stop watching these terms")


def watch(args: Namespace) -> None:
    """Name terms that must not come back: those of a retired design, or what a current decision rules out.

    Case, identifier style (save_address, saveAddress) and Korean particles do not matter.

      warmstart doc watch ADR-0004 save_address AddressTable
    """
    from warmstart.docs import lifecycle

    _print(lifecycle.watch(Repo.open(), args.id, args.terms, remove=args.remove), args)


def archive_arguments(parser: ArgumentParser) -> None:
    _id(parser)
    _watch(parser)


def archive(args: Namespace) -> None:
    """Move a document, or any Markdown file, to the archive, and repair the links to it and in it.

    warmstart doc archive ADR-0004
    warmstart doc archive design/old-checkout.md
    """
    from warmstart.docs import moves

    repo = Repo.open()
    _print_retirement(moves.archive(repo, args.id, watch=args.watch, session=_session(repo, args)), args)


def restore_arguments(parser: ArgumentParser) -> None:
    _id(parser)
    parser.add_argument("--to", metavar="DIR", help="the folder for an archived one (default: where it was)")


def restore(args: Namespace) -> None:
    """Bring a retired or archived document back. For a frozen file that was changed, say how to get it back.

    warmstart doc restore ADR-0004
    """
    from warmstart.docs import moves

    repo = Repo.open()
    _print(moves.restore(repo, args.id, to=args.to, session=_session(repo, args)), args)


def renumber(args: Namespace) -> None:
    """Give a document the next free id, and update the links and references that meant it.

    If two documents share the id, it takes the one that reached the default branch last; a path chooses.

      warmstart doc renumber ADR-0009
    """
    from warmstart.docs import renumbering

    _print(renumbering.renumber(Repo.open(), args.id), args)
