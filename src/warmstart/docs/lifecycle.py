"""Changes of a document that stays where it is: accept, confirm, retire and watch."""

from __future__ import annotations

from warmstart.base.errors import UserError
from warmstart.base.messages import say
from warmstart.base.secrets import refuse_secrets
from warmstart.base.text import fold, shell_word, today
from warmstart.docs import succession, trust
from warmstart.docs.editor import Editor, Outcome, clean_date, clean_terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from warmstart.base.repo import Repo
    from warmstart.docs.model import Doc

REVIEW_DAYS = 90


def accept(repo: Repo, name: str, *, session: str | None = None, cwd: str = ".") -> Outcome:
    """Make a document current, and retire what it was proposed to supersede."""
    with repo.lock():
        editor = Editor(repo, session)
        doc = _live(editor, name, cwd)
        replaced = _make_current(editor, doc)
        editor.save()
    outcome = Outcome(repo, doc.path)
    outcome.lines.append(
        say("docs.already_current" if doc.status == "current" else "docs.accepted", id=doc.id)
    )
    succession.report(outcome, replaced)
    return outcome


def _live(editor: Editor, name: str, cwd: str) -> Doc:
    doc = editor.get(name, cwd)
    if doc.is_retired:
        raise UserError(say("docs.is_retired", label=editor.catalog.label(doc), id=shell_word(doc.handle)))
    return doc


def _make_current(editor: Editor, doc: Doc, besides: Doc | None = None) -> list[str]:
    """Returns the paths of the documents that this retires."""
    if doc.status == "current":
        return []
    olds = [
        old for name in doc.supersedes if (old := editor.catalog.resolve(name, doc)) and old is not besides
    ]
    editor.set_status(doc, "current")
    editor.set(doc, {"confirmed_with": trust.snapshot(editor.catalog, doc)})
    # A record that is partly superseded still holds in part.
    olds = [old for old in olds if not old.problem and not old.note]
    for old in olds:
        succession.refuse_second_successor(editor.catalog, old, doc)
        succession.withdraw(editor, old, doc)
    return [old.path for old in olds if not old.is_retired]


def retire(
    repo: Repo,
    name: str,
    *,
    by: str | None = None,
    watch: Sequence[str] = (),
    session: str | None = None,
    cwd: str = ".",
) -> Outcome:
    """Superseded with `by`, else deprecated. What replaces a decision in force becomes current."""
    terms = clean_terms(watch)
    with repo.lock():
        editor = Editor(repo, session)
        doc = editor.get(name, cwd)
        successor = _live(editor, by, cwd) if by else None
        promoted = bool(
            successor and successor.status in ("draft", "proposed") and doc.status in ("current", None)
        )
        others = []
        if successor is doc:
            raise UserError(say("docs.own_successor", id=doc.id))
        if successor:
            succession.refuse_second_successor(editor.catalog, doc, successor)
            succession.claim(editor, successor, doc)
            others = _make_current(editor, successor, besides=doc) if promoted else []
        succession.withdraw(editor, doc, successor, terms)
        editor.save()
    outcome = Outcome(repo, doc.path)
    if successor and promoted:
        outcome.lines.append(say("docs.promoted", id=successor.id, status=successor.status, old=doc.id))
    succession.report(outcome, [doc.path, *others])
    return outcome


def watch(repo: Repo, name: str, terms: Sequence[str], *, remove: bool = False, cwd: str = ".") -> Outcome:
    cleaned = list(terms) if remove else clean_terms(terms)
    with repo.lock():
        editor = Editor(repo)
        doc = editor.get(name, cwd)
        kept = succession.merged(doc.watch, cleaned)
        if remove:
            if unknown := kept[len(succession.merged(doc.watch, ())) :]:
                raise UserError(
                    say("docs.not_watched", id=doc.id, term=unknown[0], terms=", ".join(doc.watch) or "-")
                )
            kept = [term for term in kept if fold(term) not in map(fold, cleaned)]
        editor.set(doc, {"watch": kept})
        editor.save()
    outcome = Outcome(repo, doc.path)
    outcome.details["watch"] = kept
    outcome.lines.append(say("docs.watching", id=doc.id, terms=", ".join(kept) or "-"))
    if kept and doc.is_undecided:
        outcome.lines.append(say("docs.watch_waits", id=doc.id, status=doc.status))
    if outcome.doc and doc.is_retired and not remove:
        succession.report_citations(outcome, [outcome.doc])
    return outcome


def confirm(
    repo: Repo, name: str, *, review_by: str | None = None, verified_by: Sequence[str] = (), cwd: str = "."
) -> Outcome:
    """Record that a document still holds, with its premises and its code as they are today."""
    from datetime import date, timedelta

    from warmstart.docs.premises import missing_tests

    refuse_secrets(*verified_by)
    due = clean_date(review_by) if review_by else ""
    if due and due < today():
        raise UserError(say("docs.review_in_past", date=due))
    with repo.lock():
        editor = Editor(repo)
        doc = _live(editor, name, cwd)
        editor.set(doc, {"confirmed": today(), "confirmed_with": trust.snapshot(editor.catalog, doc)})
        if not due and doc.review_by and doc.review_by <= today():
            due = (date.today() + timedelta(REVIEW_DAYS)).isoformat()
        if due:
            editor.set(doc, {"review_by": due})
        if verified_by:
            doc.verified_by = list(verified_by)
            if gone := missing_tests(repo, doc):
                raise UserError(say("docs.no_such_test", tests=", ".join(gone)))
            editor.set(doc, {"verified_by": list(verified_by)})
        editor.save()
    outcome = Outcome(repo, doc.path)
    outcome.lines.append(say("docs.confirmed", id=doc.id, date=today()))
    if due:
        outcome.lines.append(say("docs.next_review", date=due))
    return outcome
