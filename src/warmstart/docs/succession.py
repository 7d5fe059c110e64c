"""Retiring a document, and telling the user what still leans on it."""

from __future__ import annotations

from warmstart.base.errors import UserError
from warmstart.base.messages import say
from warmstart.base.text import fold, shell_word, today

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from warmstart.docs.catalog import Catalog
    from warmstart.docs.editor import Editor, Outcome
    from warmstart.docs.model import Doc

_LISTED = 20


def refuse_second_successor(catalog: Catalog, old: Doc, new: Doc | None) -> None:
    """Replacing a document that was replaced already would leave two decisions in force."""
    heirs = catalog.heirs(old) if old.is_retired else []
    if heirs and new not in heirs:
        raise UserError(
            say("docs.already_superseded", label=catalog.label(old), id=shell_word(heirs[0].handle))
        )


def claim(editor: Editor, new: Doc, old: Doc) -> None:
    """The new document's half. It is saved first, so that `check --fix` can finish after an interruption."""
    if new.adopted:
        from warmstart.docs.adopted.writer import add_supersedes

        editor.texts[new.path] = add_supersedes(new.path, editor.text(new), old)
    else:
        editor.refer(new, "supersedes", old)


def withdraw(editor: Editor, old: Doc, successor: Doc | None, terms: Sequence[str] = ()) -> None:
    """The old document's half. Its body stays as it is."""
    status = "superseded" if successor or old.status == "superseded" else "deprecated"
    if editor.catalog.places.in_archive(old.path):
        if successor and not old.adopted:
            editor.refer(old, "superseded_by", successor)
    elif not old.is_retired or (
        successor and successor not in map(editor.catalog.resolve, old.superseded_by)
    ):
        editor.set_status(old, status, successor)
        editor.set(old, retirement_fields(old))
    if terms:
        editor.set(old, {"watch": merged(old.watch, terms)})


def retirement_fields(doc: Doc) -> dict[str, str | None]:
    if doc.is_retired:
        return {}
    return {"retired": today(), "restored": None, "former_status": doc.status if doc.is_undecided else None}


def merged(known: Iterable[str], more: Iterable[str]) -> list[str]:
    terms: dict[str, str] = {}
    for term in (*known, *more):
        terms.setdefault(fold(term), term)
    return list(terms.values())


def term_candidates(catalog: Catalog, doc: Doc) -> list[str]:
    from warmstart.docs.terms import candidates

    return candidates(doc.title, catalog.repo.text_now(doc.path) or "")


def report(outcome: Outcome, paths: Iterable[str]) -> None:
    """Add the labels of the documents just retired, their terms, and the files that cite them."""
    catalog = outcome.catalog
    retired = [catalog.by_path[path] for path in paths if path in catalog.by_path]
    catalog.forget_summaries()
    for doc in retired:
        outcome.lines.append(say("docs.retired", label=catalog.label(doc)))
        name = shell_word(doc.path if len(catalog.with_id(doc.id)) > 1 else doc.id)
        if doc.watch:
            outcome.lines.append(say("docs.watching", id=doc.id, terms=", ".join(doc.watch)))
        else:
            terms = [term for term in term_candidates(catalog, doc) if not term.startswith("-")]
            words = " ".join(map(shell_word, terms)) or "TERM"
            outcome.reminders.append(say("docs.name_terms", command=f"warmstart doc watch {name} {words}"))
            outcome.lines.append(outcome.reminders[-1])
            outcome.details.setdefault("needs_terms", []).append(
                {"id": doc.id, "path": doc.path, "candidates": terms}
            )
    report_citations(outcome, retired)


def report_citations(outcome: Outcome, retired: list[Doc]) -> None:
    from warmstart.docs.citations import citing

    cited = citing(outcome.catalog, retired) if retired else []
    outcome.details["cited_by"] = [{"path": path, "lines": lines} for path, lines in cited]
    if cited:
        outcome.lines.append(say("docs.cited_by"))
        outcome.lines += [f"  {path}:{','.join(map(str, lines[:10]))}" for path, lines in cited[:_LISTED]]
        outcome.lines += [say("docs.more", count=len(cited) - _LISTED)] if cited[_LISTED:] else []
