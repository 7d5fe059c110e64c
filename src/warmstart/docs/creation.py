"""`doc new`: a document with its metadata filled in, in the folder and the style that the repository uses."""

from __future__ import annotations

import os

from warmstart.base import frontmatter, git
from warmstart.base.errors import Unreadable, UsageError, UserError
from warmstart.base.messages import did_you_mean, say
from warmstart.base.secrets import refuse_secrets
from warmstart.base.text import (
    BOM,
    fold,
    nearest,
    nfc,
    one_line,
    printable,
    shell_word,
    slug,
    today,
    with_newlines,
)
from warmstart.docs import numbering, reader, succession, trust
from warmstart.docs.editor import Editor, Outcome, clean_date, clean_terms
from warmstart.docs.model import RETIRED, STATUSES, UNDECIDED
from warmstart.docs.rules import names_a_file, not_a_status

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from warmstart.base.repo import Repo
    from warmstart.docs.catalog import Catalog
    from warmstart.docs.model import Doc
    from warmstart.docs.places import Place

MAX_TITLE = 200
MAX_SUMMARY = 500
_FIRST_STATUS = {"adr": "proposed", "question": "open"}
_OTHER_NAMES = {"decision": "adr", "non-goal": "nongoal"}
_TEMPLATES = ("adr", "spec", "fact", "nongoal", "question", "research")


def new(
    repo: Repo,
    doc_type: str,
    title: str,
    *,
    status: str | None = None,
    summary: str | None = None,
    body: str | None = None,
    governs: Sequence[str] = (),
    supersedes: Sequence[str] = (),
    watch: Sequence[str] = (),
    depends_on: Sequence[str] = (),
    verified_by: Sequence[str] = (),
    sources: Sequence[str] = (),
    review_by: str | None = None,
    owner: str | None = None,
    folder: str | None = None,
    session: str | None = None,
    cwd: str = ".",
) -> Outcome:
    """With `supersedes` the new document is current and the old one retired, in one step. If it is given an
    undecided status instead, the old decision stays in force until `accept`.
    """
    refuse_secrets(title, summary, body, owner, *governs, *verified_by, *sources, *depends_on)
    doc_type, terms = _type(repo, doc_type), clean_terms(watch)
    title, summary = _line(title, "title", MAX_TITLE), summary and _line(summary, "summary", MAX_SUMMARY)
    body = printable(with_newlines((body or "").removeprefix(BOM), "\n")).strip("\n")
    owner = one_line(owner or "") or default_owner(repo)
    with numbering.locked(repo):
        editor = Editor(repo, session)
        olds = list(dict.fromkeys(editor.get(name, cwd) for name in supersedes))
        for old in olds:
            succession.refuse_second_successor(editor.catalog, old, None)
        status = _status(status, doc_type, olds)
        replaced = [old for old in olds if status == "current" or old.status not in ("current", None)]
        place = _place(editor.catalog, doc_type, olds, folder and repo.relative(folder, cwd), cwd)
        if _keeps_its_own_format(editor.catalog, place):
            path, text = _in_adopted_style(editor, place, title, status, body or summary or "")
        else:
            head = {"title": title, "type": doc_type, "status": status, "owner": owner, "updated": today()}
            path, text = _in_our_format(
                editor.catalog, place, {**head, "sources": list(sources)}, body, summary
            )
        doc = reader.read_text(place, path, text)
        if doc is None or doc.problem:
            raise Unreadable(doc.problem if doc else say("docs.no_record"), path=path)
        editor.texts[path] = text
        doc.governs = [_from_root(repo, pattern, cwd) for pattern in governs if pattern.strip()]
        doc.depends_on = [_premise(editor.catalog, name, cwd) for name in depends_on]
        optional: dict[str, frontmatter.Value | None] = {
            "summary": summary,
            "governs": list(doc.governs),
            "watch": [] if replaced else terms,
            "depends_on": list(doc.depends_on),
            "verified_by": [_from_root(repo, test, cwd) for test in verified_by],
            "review_by": review_by and clean_date(review_by),
            "confirmed_with": trust.snapshot(editor.catalog, doc) if status == "current" else None,
        }
        editor.set(doc, optional)
        editor.announce(doc, status)
        for old in olds:
            succession.claim(editor, doc, old)
        for index, old in enumerate(replaced):
            succession.withdraw(editor, old, doc, () if index else terms)
        editor.save()
    outcome = Outcome(repo, path)
    name = shell_word(outcome.catalog.by_path.get(path, doc).handle)
    outcome.lines.append(say("docs.created", id=doc.id, status=status, path=path))
    if waiting := [old.id for old in olds if old not in replaced]:
        outcome.lines.append(say("docs.stays_in_force", old=", ".join(waiting), id=name))
    elif status in UNDECIDED and doc_type != "question":
        outcome.lines.append(say("docs.accept_it", id=name))
    if replaced:
        succession.report(outcome, [old.path for old in replaced])
    return outcome


def default_owner(repo: Repo) -> str:
    return one_line(git.ask(repo.root, "config", "user.name") or "") or "team"


def _line(text: str, name: str, limit: int) -> str:
    line = nfc(one_line(text))
    if not line or len(line) > limit:
        raise UsageError(say("docs.bad_line", name=name, limit=limit))
    return line


def _type(repo: Repo, written: str) -> str:
    known = list(dict.fromkeys([*repo.config.types, *(each["type"] for each in repo.config.adopted)]))
    word = fold(written).strip()
    word = word if word in known else _OTHER_NAMES.get(word, word)
    if word not in known:
        hint = did_you_mean(nearest(word, known))
        raise UsageError(
            say("docs.unknown_type", value=one_line(written, 40), hint=hint, choices=", ".join(known))
        )
    return word


def _status(written: str | None, doc_type: str, olds: list[Doc]) -> str:
    if written is None:
        redraft = all(old.is_undecided and old.type == doc_type for old in olds)
        return _FIRST_STATUS.get(doc_type, "draft") if redraft or doc_type == "question" else "current"
    status = fold(written).strip()
    if status not in STATUSES:
        raise UsageError(not_a_status(written))
    if olds and status in RETIRED:
        raise UsageError(say("docs.retired_successor", status=status))
    return status


def _place(catalog: Catalog, doc_type: str, olds: list[Doc], folder: str | None, cwd: str) -> Place:
    """Beside the record that it replaces, or else in the nearest folder, or else in the fullest."""
    places = catalog.places
    choices = [place for place in places.all if place.kind == "adopted" and place.type == doc_type]
    if doc_type in catalog.repo.config.types and (
        own := places.of(catalog.repo.config.types[doc_type]["folder"] + "/")
    ):
        choices.append(own)
    if folder:
        if (named := places.of(folder + "/")) not in choices or named is None:
            raise UserError(
                say("docs.not_its_folder", folder=folder, choices=", ".join(each.folder for each in choices))
            )
        return named
    beside = [place for old in olds if (place := places.of(old.path)) and place in choices]
    homes = [places.of(doc.path) for doc in catalog.docs]
    used = [place for place in choices if place.kind == "adopted" or place in homes] or choices
    return beside[0] if beside else max(places.nearest(used, catalog.repo.relative(cwd)), key=homes.count)


def _keeps_its_own_format(catalog: Catalog, place: Place) -> bool:
    there = [doc for doc in catalog.docs if catalog.places.of(doc.path) is place]
    return place.kind == "adopted" and sum(doc.adopted for doc in there) * 2 >= len(there)


def _in_adopted_style(editor: Editor, place: Place, title: str, status: str, body: str) -> tuple[str, str]:
    from warmstart.docs.adopted.composer import compose

    number = numbering.next_number(editor.catalog, place)
    neighbours = editor.neighbours(place.folder + "/")
    path, text = compose(
        place.folder, neighbours, title=title, status=status, body=body, today=today(), number=number
    )
    folder, _, name = path.rpartition("/")
    return editor.repo.free_path(folder, *os.path.splitext(name)), text


def _in_our_format(
    catalog: Catalog, place: Place, fields: dict[str, frontmatter.Value], body: str, summary: str | None
) -> tuple[str, str]:
    doc_type, title = str(fields["type"]), str(fields["title"])
    prefix = numbering.prefix_of(catalog.repo, doc_type)
    identifier = numbering.next_id(catalog, place, prefix)
    names = [path.rpartition("/")[2] for path in catalog.by_path if catalog.places.of(path) is place]
    bare_numbers = sum(name[0].isdecimal() for name in names) * 2 > len(names)
    start = numbering.split(identifier)[1] if bare_numbers else identifier
    if not body:
        template = doc_type if doc_type in _TEMPLATES else "other"
        body = say(f"docs.template.{template}", summary=f"{summary}\n\n" if summary else "").strip()
    heading = "" if body.startswith("# ") else f"# {title}\n\n"
    text = frontmatter.render({"id": identifier, **fields}) + f"\n{heading}{body}".rstrip("\n") + "\n"
    return catalog.repo.free_path(place.folder, f"{start}-{slug(title)}"), text


def _from_root(repo: Repo, pattern: str, cwd: str) -> str:
    """A path or glob typed in a subfolder, as the root would name it."""
    pattern = nfc(pattern.strip()).replace("\\", "/")
    first = pattern.partition("/")[0].partition("::")[0]
    local = first == ".." or (not repo.exists(first) and os.path.exists(os.path.join(cwd, first)))
    return ((local or os.path.isabs(pattern)) and repo.relative(pattern, cwd)) or pattern


def _premise(catalog: Catalog, name: str, cwd: str) -> str:
    path = _from_root(catalog.repo, name, cwd)
    if "://" in name or (names_a_file(path) and catalog.repo.exists(path) and not catalog.resolve(path)):
        return path
    doc = catalog.get(name, cwd)
    return doc.id if len(catalog.with_id(doc.id)) == 1 else doc.path
