"""Moving a document: to the archive, and back into use."""

from __future__ import annotations

import os

from warmstart.base.errors import UserError
from warmstart.base.files import MARKDOWN
from warmstart.base.messages import say
from warmstart.base.text import nfc, shell_word, today
from warmstart.docs import extras, links, reader, succession
from warmstart.docs.editor import Editor, Outcome, clean_terms
from warmstart.docs.model import UNDECIDED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from warmstart.base.repo import Repo
    from warmstart.docs.model import Doc


def move(editor: Editor, doc: Doc, target: str) -> tuple[str, list[str]]:
    """Save the editor's changes with `doc` at `target`, or at a free name like it. Returns that path, and the
    files whose links were repaired. The old file goes last, so an interruption loses nothing.
    """
    if target == doc.path:
        editor.save()
        return target, []
    repo, (folder, _, name) = editor.repo, target.rpartition("/")
    path = repo.free_path(folder or ".", *os.path.splitext(name)).removeprefix("./")
    former = [*(each for each in doc.former_paths if each != doc.path), doc.path]
    editor.set(doc, {"former_paths": former})
    text = editor.text(doc)
    editor.texts.pop(doc.path, None)
    editor.texts = {path: links.repointed(text, doc.path, {nfc(doc.path): path}), **editor.texts}
    if doc.adopted:
        editor.copy_extras(doc, path)
    editor.save()
    return path, finish(repo, doc, path)


def finish(repo: Repo, old: Doc, new: str) -> list[str]:
    repaired = links.repair(repo, {nfc(old.path): new})
    if old.adopted:
        extras.update(repo, old.path, dict.fromkeys(extras.load(repo).get(nfc(old.path), ())))
    repo.remove(old.path)
    return repaired


def moved_lines(old: str, new: str, repaired: list[str]) -> list[str]:
    lines = [say("docs.moved", old=old, new=new)] if old != new else []
    return lines + ([say("docs.links_repaired", files=", ".join(repaired))] if repaired else [])


def archive(
    repo: Repo, name: str, *, watch: Sequence[str] = (), session: str | None = None, cwd: str = "."
) -> Outcome:
    """`name` may also be a Markdown file outside the governed folders, such as an old design."""
    terms = clean_terms(watch)
    with repo.lock():
        editor = Editor(repo, session)
        doc = _ungoverned(editor, name, cwd) or editor.get(name, cwd)
        if editor.catalog.places.in_archive(doc.path):
            raise UserError(say("docs.already_archived", id=doc.id, path=doc.path))
        # An adopted record's id may come from its folder's name, which it is about to lose.
        editor.set(doc, {"id": doc.id} if doc.adopted else {"status": "archived", "updated": today()})
        editor.set(doc, {**succession.retirement_fields(doc), "watch": succession.merged(doc.watch, terms)})
        if not doc.is_retired:
            editor.announce(doc, "archived")
        folder, _, file = doc.path.rpartition("/")
        # A record that is its folder's README is known by the folder's name.
        if file.lower().startswith(("readme.", "index.")):
            file = f"{folder.rpartition('/')[2] or 'root'}/{file}"
        target = f"{repo.config.archive}/{file}"
        if not any(
            place.holds_document(target) for place in editor.catalog.places.inside(repo.config.archive)
        ):
            raise UserError(say("docs.not_a_document", path=doc.path))
        path, repaired = move(editor, doc, target)
    outcome = Outcome(repo, path)
    outcome.lines += moved_lines(doc.path, path, repaired)
    succession.report(outcome, [path])
    return outcome


def _ungoverned(editor: Editor, name: str, cwd: str) -> Doc | None:
    repo = editor.repo
    path = repo.relative(name, cwd)
    if (
        not path
        or editor.catalog.places.of(path)
        or not path.lower().endswith(MARKDOWN)
        or not repo.exists(path)
    ):
        return None
    place = editor.catalog.places.of(repo.config.archive + "/")
    ours = path.startswith((".warmstart/", repo.config.handoffs + "/")) or path == repo.config.index
    doc = reader.read_file(repo, place, path) if place and not ours else None
    if doc is None or doc.problem:
        raise UserError(say("docs.not_a_document", path=path))
    doc.status = None  # it was read as the archive would read it
    return doc


def restore(
    repo: Repo, name: str, *, to: str | None = None, session: str | None = None, cwd: str = "."
) -> Outcome:
    """Undo a retirement. Its successor stays as it is, but no longer claims to supersede it."""
    with repo.lock():
        editor = Editor(repo, session)
        doc = _retired(editor, name, cwd)
        target = doc.path
        if editor.catalog.places.in_archive(doc.path):
            target = _home(editor, doc, to and repo.relative(to, cwd))
        heirs = [each for each in editor.catalog.direct_successors(doc) if not isinstance(each, str)]
        for heir in heirs:
            _release(editor, heir, doc)
        status = doc.former_status if doc.former_status in UNDECIDED else "current"
        if not doc.adopted or editor.catalog.places.of(target):
            editor.set_status(doc, status)
        # Its terms named what must not come back, and it has.
        gone = dict.fromkeys(("retired", "former_status", "superseded_by", "watch"))
        if doc.adopted:
            gone["id"] = None  # `archive` pinned it
        editor.set(doc, {**gone, "restored": today()})
        path, repaired = move(editor, doc, target)
    outcome = Outcome(repo, path)
    outcome.lines += [say("docs.restored", id=doc.id, status=status), *moved_lines(doc.path, path, repaired)]
    if doc.watch:
        outcome.lines.append(say("docs.unwatched", terms=", ".join(doc.watch)))
    for heir in heirs:
        if heir.status == "current":
            outcome.lines.append(
                say("docs.both_in_force", heir=shell_word(heir.handle), id=shell_word(doc.handle))
            )
    return outcome


def _retired(editor: Editor, name: str, cwd: str) -> Doc:
    """For anything else, say how to get back a frozen file that was changed or deleted."""
    try:
        doc = editor.get(name, cwd)
        if doc.is_retired:
            return doc
        problem, path = UserError(say("docs.not_retired", id=doc.id, status=doc.status or "?")), doc.path
    except UserError as error:
        problem, path = error, editor.repo.relative(name, cwd) or ""
    from warmstart.docs import frozen
    from warmstart.docs.catalog import id_key

    for finding in frozen.violations(editor.repo, "HEAD"):
        if finding.path == path or id_key(finding.doc or "") == id_key(name):
            raise UserError(say("docs.restore_with_git", path=finding.path, file=shell_word(finding.path)))
    raise problem


def _home(editor: Editor, doc: Doc, folder: str | None) -> str:
    """Where it came from, or else its type's folder."""
    places, file = editor.catalog.places, doc.path.rpartition("/")[2]
    homes = [f"{folder}/{file}"] if folder else list(reversed(doc.former_paths))
    if not folder and doc.type in editor.repo.config.types:
        homes.append(f"{editor.repo.config.types[doc.type]['folder']}/{file}")
    for home in homes:
        if not places.in_archive(home) and (places.of(home) or doc.adopted):
            return home
    raise UserError(say("docs.no_home", id=shell_word(doc.handle)))


def _release(editor: Editor, heir: Doc, doc: Doc) -> None:
    if heir.adopted:
        from warmstart.docs.adopted.writer import remove_supersedes

        editor.texts[heir.path] = remove_supersedes(heir.path, editor.text(heir), doc)
    elif not heir.problem:
        kept = [name for name in heir.supersedes if editor.catalog.resolve(name, heir) is not doc]
        editor.set(heir, {"supersedes": kept})
