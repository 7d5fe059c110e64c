"""`search`: the one function that the command line and the MCP server call."""

from __future__ import annotations

import json
import sqlite3

from warmstart.base.errors import UsageError
from warmstart.base.messages import did_you_mean, say
from warmstart.base.text import fold, nearest, one_line, printable
from warmstart.docs.catalog import id_key
from warmstart.docs.model import RETIRED, STATUSES, UNDECIDED
from warmstart.issues.model import STATES
from warmstart.search import index
from warmstart.search.query import expression, terms_of
from warmstart.search.snippets import snippet
from warmstart.search.sources import document_text, sources

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from typing import Any

    from warmstart.base.repo import Repo
    from warmstart.search.query import Term

LIMIT = 10
KINDS = ("doc", "issue", "task")
STATUS_GROUPS = {
    **{status: (status,) for status in (*STATUSES, *STATES, "active", "done")},
    "retired": RETIRED,
    "undecided": UNDECIDED,
}
_TITLE_WEIGHT = 8
_CLOSEST = 3


class Results:
    """`hits` are JSON values, best first. `total` also counts those beyond the limit.

    A question often has a word that its answer lacks. So when there is no hit, `closest` offers the best
    of those that have some of the words.
    """

    def __init__(self, hits: list[dict[str, Any]], total: int, notes: list[str], terms: list[Term]) -> None:
        self.hits = hits
        self.total = total
        self.closest: list[dict[str, Any]] = []
        self.near_total = 0
        self.notes = notes  # what could not be searched
        self.terms = terms

    @property
    def header(self) -> str:
        return say("search.closest") if self.closest else ""

    @property
    def footer(self) -> str:
        """That nothing was found, or how much was cut."""
        if self.closest:
            return say("search.closest_more", count=self.near_total)
        if not self.total:
            return say("search.none")
        cut = self.total - len(self.hits)
        return say("search.more", count=cut) if cut else ""

    def __str__(self) -> str:
        shown = self.hits or self.closest
        lines = [line for hit in shown for line in (heading(hit), *(f"  {x}" for x in details(hit)))]
        return "\n".join(filter(None, [self.header, *lines, self.footer, *map(one_line, self.notes)]))


def heading(hit: dict[str, Any]) -> str:
    if "label" in hit:
        return f"doc {hit['label']}"
    name = hit["id"] if hit["id"] == hit["title"] else f"{hit['id']} {one_line(hit['title'], 120)}"
    return one_line(f"{hit['kind']} {name} ({standing(hit)})")


def standing(hit: dict[str, Any]) -> str:
    """Its status, and where it is if its id does not say."""
    place = hit["path"] if hit["kind"] == "doc" else hit.get("branch")
    return one_line(", ".join(filter(None, [hit.get("state") or hit["status"], place])))


def details(hit: dict[str, Any]) -> list[str]:
    return [one_line(text) for text in (hit.get("caveat"), hit["snippet"]) if text]


def search(
    repo: Repo,
    query: str,
    *,
    kinds: Sequence[str] = (),
    types: Sequence[str] = (),
    statuses: Sequence[str] = (),
    any_word: bool = False,
    limit: int = LIMIT,
    progress: Callable[[int], None] | None = None,
) -> Results:
    """What holds every word of `query`, which is plain text. A `limit` of 0 is none. It uses no network."""
    query = printable(query)
    terms = terms_of(query)
    known_types = [*repo.config.types, *(each["type"] for each in repo.config.adopted), "doc"]
    wanted = {
        "kind": _checked(kinds, KINDS),
        "type": _checked(types, known_types),
        "status": [each for name in _checked(statuses, STATUS_GROUPS) for each in STATUS_GROUPS[name]],
    }
    origins = sources(repo)

    def answer(anew: bool) -> Results:
        connection = index.current(repo, origins, anew=anew, progress=progress)
        try:
            rows = _ranked(connection, query, terms, wanted, any_word)
            hits = [_hit(repo, connection, row, terms) for row in rows[: limit or None]]
            noted = connection.execute("SELECT kind, notes FROM sources ORDER BY kind")
            notes = [n for kind, text in noted if kind in (wanted["kind"] or KINDS) for n in json.loads(text)]
            results = Results(hits, len(rows), notes, terms)
            if not rows and not any_word and len(terms) > 1:
                near = _ranked(connection, query, terms, wanted, any_word=True)
                shown = near[: min(limit or _CLOSEST, _CLOSEST)]
                results.closest = [_hit(repo, connection, row, terms) for row in shown]
                results.near_total = len(near)
            return results
        finally:
            connection.close()

    try:
        return answer(anew=False)
    except sqlite3.Error:  # damage that `stat` does not show
        return answer(anew=True)


def _checked(typed: Sequence[str], choices: Iterable[str]) -> list[str]:
    names, valid = [fold(name).strip() for name in typed], list(dict.fromkeys(choices))
    for name in names:
        if name not in valid:
            hint = did_you_mean(nearest(name, valid))
            raise UsageError(say("search.bad_filter", name=name[:80], choices=", ".join(valid), hint=hint))
    return names


def _ranked(
    connection: sqlite3.Connection,
    query: str,
    terms: list[Term],
    wanted: dict[str, list[str]],
    any_word: bool,
) -> list[int]:
    """The id itself, then titles, then the rest; within each, what is live first, and then by BM25."""
    only = "".join(f" AND {name} IN ({', '.join('?' * len(each))})" for name, each in wanted.items() if each)
    values = [value for each in wanted.values() for value in each]
    named = connection.execute(
        f"SELECT id FROM entries WHERE name = ?{only} ORDER BY past, kind, key", [id_key(query), *values]
    ).fetchall()
    found = []
    if terms:
        found = connection.execute(
            f"SELECT id FROM words JOIN entries ON id = words.rowid WHERE words MATCH ?{only}"
            " ORDER BY id NOT IN (SELECT rowid FROM words WHERE words MATCH ?), past, entries.title != ?,"
            f" round(bm25(words, {_TITLE_WEIGHT}, 1), 12), kind, key",
            [
                expression(terms, any_word=any_word),
                *values,
                f"title: {expression(terms)}",
                fold(query).strip(),
            ],
        ).fetchall()
    if any_word and len(terms) > 1:
        found = _by_coverage(connection, terms, found)
    return [row for (row,) in dict.fromkeys([*named, *found])]


def _by_coverage(connection: sqlite3.Connection, terms: list[Term], found: list[Any]) -> list[Any]:
    """Those with more of the words first. A rare word is worth more, and more again in a title."""
    from math import log

    def having(wanted: str) -> list[Any]:
        return connection.execute("SELECT rowid FROM words WHERE words MATCH ?", [wanted]).fetchall()

    (size,) = connection.execute("SELECT count(*) FROM entries").fetchone()
    worth: dict[Any, float] = {}
    for term in terms:
        rows, titled = having(term.expression), set(having(f"title: {term.expression}"))
        for row in rows:
            worth[row] = worth.get(row, 0) + log(1 + size / len(rows)) * (1.5 if row in titled else 1)
    return sorted(found, key=lambda row: -worth[row])


def _hit(repo: Repo, connection: sqlite3.Connection, row: int, terms: list[Term]) -> dict[str, Any]:
    stored = connection.execute("SELECT hit, text, has_secret FROM details WHERE id = ?", [row])
    fields, text, has_secret = stored.fetchone()
    hit: dict[str, Any] = json.loads(fields)
    if hit["kind"] == "doc":
        if hit["status"] in RETIRED:
            return {**hit, "snippet": None}
        text = document_text(repo, hit["path"])
        if has_secret:
            from warmstart.base.secrets import redact

            text = redact(text)[0]
    return {**hit, "snippet": snippet(text, terms) or None}
