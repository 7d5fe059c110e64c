"""`doc list` and `doc show`. A retired document is its label, unless its history is asked for."""

from __future__ import annotations

from warmstart.base.errors import Unreadable, UsageError
from warmstart.base.messages import say
from warmstart.base.text import BOM, fold, shell_word, with_newlines
from warmstart.docs.catalog import Catalog
from warmstart.docs.model import RETIRED, STATUSES, UNDECIDED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from warmstart.base.repo import Repo
    from warmstart.docs.model import Doc

_GROUPS = {"retired": RETIRED, "undecided": UNDECIDED, **{status: (status,) for status in STATUSES}}
_FIELDS = ("summary", "owner", "supersedes", "depends_on", "governs", "watch", "review_by", "confirmed")


def listing(repo: Repo, doc_type: str | None = None, status: str | None = None) -> list[dict[str, Any]]:
    """Every document in path order, unreadable ones too. `status` may also be `retired` or `undecided`."""
    if status and fold(status) not in _GROUPS:
        from warmstart.docs.rules import not_a_status

        raise UsageError(not_a_status(status))
    catalog = Catalog(repo)
    return [
        _labelled(catalog, doc)
        for doc in catalog.docs
        if (not doc_type or doc.type == fold(doc_type))
        and (not status or doc.status in _GROUPS[fold(status)])
    ]


def _labelled(catalog: Catalog, doc: Doc) -> dict[str, Any]:
    label = (
        {"label": catalog.label(doc), "retired": doc.retired or doc.updated or None} if doc.is_retired else {}
    )
    return {**catalog.as_json(doc), **label, "watch": list(doc.watch)}


def show(repo: Repo, name: str, *, history: bool = False, cwd: str = ".") -> dict[str, Any]:
    """The public shape, with `notes`, and with `body` where it may be shown."""
    catalog = Catalog(repo)
    doc = catalog.get(name, cwd)
    shown = _labelled(catalog, doc)
    if doc.is_retired and not history:
        return {**shown, "notes": [], "handle": doc.handle}
    if doc.problem and not history:  # for all we know, it is retired
        raise Unreadable(doc.problem, path=doc.path, line=doc.problem_line)
    body = with_newlines(repo.read(doc.path).removeprefix(BOM), "\n")
    if doc.is_retired:
        return {**shown, "notes": [say("docs.history_banner", label=shown["label"])], "body": body}
    from warmstart.docs import rules, trust

    details = trust.of_documents(catalog, [doc])[0]
    for heir in catalog.docs:
        if doc in rules.unfinished_successions(catalog, heir):
            details["notes"].insert(
                0, say("docs.replaced_unmarked", id=doc.id, by=f"{heir.id} ({heir.path})")
            )
    return {**shown, **{field: getattr(doc, field) or None for field in _FIELDS}, **details, "body": body}


def render(shown: dict[str, Any]) -> str:
    """The result of `show` as text."""
    if "body" not in shown:
        terms = (
            [say("docs.watching", id=shown["id"], terms=", ".join(shown["watch"]))] if shown["watch"] else []
        )
        return "\n".join([shown["label"], *terms, say("docs.withheld", id=shell_word(shown["handle"]))])
    ending = ["", say("docs.history_end", id=shown["id"])] if "label" in shown else []
    return "\n".join([*shown["notes"], f"{shown['path']}:", "", shown["body"].rstrip("\n"), *ending])
