"""`search`."""

from __future__ import annotations

from warmstart.base.messages import say
from warmstart.base.repo import Repo
from warmstart.base.text import one_line
from warmstart.cli import output
from warmstart.cli.issue import count, print_notes
from warmstart.search import find

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

    from warmstart.cli.styled import Line
    from warmstart.search.query import Term


def search_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("query", nargs="+", metavar="QUERY", help="words, in any order")
    parser.add_argument("--kind", action="append", help="doc, issue or task; repeatable")
    parser.add_argument("--type", action="append", help="only documents of this type; repeatable")
    parser.add_argument("--status", action="append", help="such as current, retired or closed; repeatable")
    parser.add_argument("--any", action="store_true", help="any of the words, not all of them")
    parser.add_argument("--limit", type=count, default=find.LIMIT, metavar="N", help="0 for all (10)")


def search(args: Namespace) -> None:
    """Search documents, issues and handoffs. Matches in a title come first.

    The query is words or a question, in English, Korean or Japanese. If nothing has every word,
    the closest three are shown. A retired document is only its label and its live successor.
    Issues of a remote tracker are searched as they were last fetched.

    Examples:
      warmstart search refund policy
      warmstart search 환불을 --kind doc --status current
      warmstart search --any redis memcached --limit 0
    """
    results = find.search(
        Repo.open(),
        " ".join(args.query),
        kinds=args.kind or (),
        types=args.type or (),
        statuses=args.status or (),
        any_word=args.any,
        limit=args.limit,
        progress=lambda done: output.progress(say("search.progress", count=done)),
    )
    output.progress("")
    if args.json:
        output.as_json(results.hits)
        print_notes(
            [
                *([results.footer] if results.total > len(results.hits) or results.closest else []),
                *results.notes,
            ]
        )
    elif output.on_terminal():
        _in_colour(results)
    else:
        output.line(str(results))


def _in_colour(results: find.Results) -> None:
    from warmstart.cli import styled

    rows: list[Line] = [[(results.header, "yellow")], []] if results.header else []
    for hit in results.hits or results.closest:
        if "label" in hit:
            rows.append([(find.heading(hit), "dim")])
        else:
            name = [] if hit["id"] == hit["title"] else [(f"{one_line(hit['id'])} ", "cyan")]
            title = _marked(one_line(hit["title"], 120), results.terms, "bold")
            rows.append([(f"{hit['kind']} ", "dim"), *name, *title, (f" ({find.standing(hit)})", "dim")])
            rows += [[("  ", ""), *_marked(text, results.terms, "")] for text in find.details(hit)]
        rows.append([])
    styled.lines([*rows, [(results.footer, "")]] if results.footer else rows[:-1], prose=True)
    print_notes(results.notes)


def _marked(text: str, terms: list[Term], style: str) -> Line:
    from warmstart.search.snippets import places

    pieces, done = [], 0
    for start, end in sorted(places(text, terms)):
        if start >= done:
            pieces += [(text[done:start], style), (text[start:end], "bold yellow")]
            done = end
    return [*pieces, (text[done:], style)]
