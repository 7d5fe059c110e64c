"""Tells a session when a decision is reversed, by keeping the statuses as it last saw them.

Comparing statuses catches every route alike: our commands, a hand edit, a pull.
"""

from __future__ import annotations

import time

from warmstart.base.messages import say
from warmstart.docs.model import RETIRED, headline

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.docs.catalog import Catalog
    from warmstart.docs.model import Doc
    from warmstart.guard.turn import Turn

MAX_NEWS = 4
_DECISIONS = ("adr", "fact", "nongoal", "spec")


def start_afresh(turn: Turn) -> None:
    """The brief has just told the session all of it."""
    turn.session.put("statuses", _statuses(turn.catalog))
    turn.session.put("statuses-stamp", turn.catalog.metadata_stamp)
    turn.session.drop("news")
    turn.session.put("heard", time.time())


def catch_up(turn: Turn, own: set[str] | None = None) -> set[str]:
    """Note what was reversed since the last look, and return the paths that are gone.

    The session needs no news of `own`, the files that it has just written. The person is told instead.
    """
    catalog = turn.catalog
    if catalog.metadata_stamp is not None and turn.session.get("statuses-stamp") == catalog.metadata_stamp:
        return set()
    known: dict[str, str] | None = turn.session.get("statuses")
    now = _statuses(catalog)
    if now != known:
        turn.session.put("statuses", now)
    turn.session.put("statuses-stamp", catalog.metadata_stamp)
    if known is None:
        return set()
    for path, status in now.items():
        if status != known.get(path) and status in ("current", *RETIRED):
            _note(turn, catalog.by_path[path], known, path in (own or ()))
    return known.keys() - now.keys()


def _note(turn: Turn, doc: Doc, known: dict[str, str], is_own: bool) -> None:
    before = next((known[path] for path in (doc.path, *doc.former_paths) if path in known), None)
    if before == doc.status or (doc.is_retired and before in (None, *RETIRED)):
        return
    if doc.is_retired:
        turn.catalog.forget_summaries()
    if not is_own and (doc.is_retired or doc.type in _DECISIONS):
        turn.session.add("news", doc.path)
    elif is_own and not doc.is_retired and doc.type in _DECISIONS:
        turn.reply.notices.append(say("guard.made_current", line=headline(doc)))


def _statuses(catalog: Catalog) -> dict[str, str]:
    def build() -> dict[str, str]:
        docs = catalog.by_path
        return {path: (docs[path].status or "") if path in docs else "" for path in catalog.listing}

    return catalog.metadata_view("statuses", build)


def tell(turn: Turn) -> None:
    catch_up(turn)
    paths = turn.session.items("news")
    turn.session.drop("news")
    lines = _lines(turn.catalog, [turn.catalog.by_path.get(path) for path in paths]) + _from_siblings(turn)
    if lines:
        more = [say("guard.more_news", count=len(lines) - MAX_NEWS)] if lines[MAX_NEWS:] else []
        turn.tell("\n".join(lines[:MAX_NEWS] + more))


def _lines(catalog: Catalog, docs: list[Doc | None]) -> list[str]:
    """One line for a reversal, though it changed two documents."""
    changed = {doc.path: doc for doc in docs if doc}
    lines = []
    for doc in [doc for doc in changed.values() if doc.is_retired]:
        heirs = catalog.heirs(doc)
        in_force = [say("guard.in_force", line=headline(heir)) for heir in heirs if not heir.is_undecided]
        lines.append(" ".join([say("guard.news_retired", label=catalog.label(doc)), *in_force]))
        for heir in heirs:
            changed.pop(heir.path, None)
    made = [doc for doc in changed.values() if doc.status == "current"]
    return lines + [say("guard.news_current", line=headline(doc), path=doc.path) for doc in made]


def _from_siblings(turn: Turn) -> list[str]:
    """Another worktree's reversal is not in our files yet, and is about to be."""
    siblings = turn.repo.siblings()
    if not siblings:
        return []
    from warmstart.base import git, log
    from warmstart.docs.catalog import Catalog

    since = turn.session.get("heard")
    turn.session.put("heard", time.time())
    if not since:
        return []
    lines = []
    for sibling in siblings:
        entries = [each for each in log.entries(sibling, "reversals") if each["at"] > since]
        if ids := [each["doc"] for each in entries if each.get("session") != turn.session.id]:
            catalog, branch = Catalog(sibling), git.branch(sibling.root) or "HEAD"
            found = _lines(catalog, [catalog.resolve(identifier) for identifier in ids])
            lines += [say("guard.news_elsewhere", line=line, branch=branch) for line in found]
    return lines
