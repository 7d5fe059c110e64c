"""`doc renumber`: a free id for one of two documents that share one, and the references that meant it."""

from __future__ import annotations

import re

from warmstart.base import git, outline
from warmstart.base.errors import UserError
from warmstart.base.files import MARKDOWN
from warmstart.base.messages import say
from warmstart.base.text import lines_of, nfc
from warmstart.docs import links, moves, numbering, reader, rules
from warmstart.docs.editor import Editor, Outcome

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.base.repo import Repo
    from warmstart.docs.catalog import Catalog
    from warmstart.docs.model import Doc


def renumber(repo: Repo, name: str, *, cwd: str = ".") -> Outcome:
    """Given a shared id, it takes the document that reached the default branch last."""
    with numbering.locked(repo):
        editor = Editor(repo)
        # A namesake in another adopted folder is no clash, and keeps its number.
        named = editor.catalog.with_id(name)
        clash = [each for each in named if rules.twins(editor.catalog, each)] if len(named) > 1 else []
        doc = editor.get(_newest(repo, clash).path, repo.root) if clash else editor.get(name, cwd)
        new_id, target = _number(editor, doc)
        rewritten, doubtful = rewrite_references(editor, doc, new_id)
        path, repaired = moves.move(editor, doc, target)
    outcome = Outcome(repo, path)
    outcome.lines.append(say("docs.renumbered", old=doc.id, new=new_id))
    outcome.lines += moves.moved_lines(doc.path, path, sorted({*repaired, *rewritten}))
    if doubtful:
        outcome.lines.append(say("docs.still_names", id=doc.id, new=new_id, files=", ".join(doubtful)))
    outcome.details = {"former_id": doc.id, "unchanged_mentions": doubtful}
    return outcome


def _newest(repo: Repo, docs: list[Doc]) -> Doc:
    tips = git.default_branch_commits(repo.root, repo.config.default_branch)
    flags = ("--first-parent", "-m", "--diff-filter=A", "--no-renames", "--name-only", "-z", "--format=")
    paths = [git.literal(doc.path) for doc in docs]
    newest_first = git.paths(repo.root, "log", *flags, tips[-1], "--", *paths) if tips else []
    return min(
        reversed(docs), key=lambda doc: newest_first.index(doc.path) if doc.path in newest_first else -1
    )


def _number(editor: Editor, doc: Doc) -> tuple[str, str]:
    """Put the new id in the document. Returns it, and the path that goes with it."""
    catalog, (prefix, digits) = editor.catalog, numbering.split(doc.id)
    place = catalog.places.of(doc.path)
    if place is None or (doc.adopted and place.kind == "archive"):
        raise UserError(say("docs.cannot_renumber", path=doc.path))
    if doc.adopted:
        from warmstart.docs.adopted.composer import renumber as renumber_record

        path, text = renumber_record(doc.path, editor.text(doc), numbering.next_number(catalog, place))
        editor.texts[doc.path] = text
        return (reader.read_text(place, path, text) or doc).id, path
    series = prefix.rstrip(" -_") if digits else ""
    series = series or numbering.prefix_of(editor.repo, doc.type)
    new_id = numbering.next_id(catalog, place, series)
    editor.texts[doc.path] = (
        _swap(editor.text(doc), doc.id, new_id) if prefix and digits else editor.text(doc)
    )
    editor.set(doc, {"id": new_id})
    folder, _, file = doc.path.rpartition("/")
    old_number = rf"(?i)^((?:{re.escape(series)}[-_ ]?)?)0*{int(digits or 0)}(?!\d)"
    return new_id, f"{folder}/{re.sub(old_number, lambda found: found[1] + numbering.split(new_id)[1], file)}"


def _swap(text: str, old: str, new: str) -> str:
    """The id as a word, and not as the start of a file's name."""
    return re.sub(rf"(?<![A-Za-z0-9_/-]){re.escape(old)}(?![0-9A-Za-z]|-[^\W\d]|\.md)", lambda _: new, text)


def rewrite_references(editor: Editor, doc: Doc, new_id: str) -> tuple[list[str], list[str]]:
    """Rewrite the Markdown that surely meant `doc`. Returns those files, and the ones left for a person."""
    repo = editor.repo
    if not numbering.split(doc.id)[0]:
        return [], []  # a bare number could mean anything
    twins = rules.twins(editor.catalog, doc)
    namesakes = [each for each in editor.catalog.with_id(doc.id) if each is not doc]
    found = git.run(repo.root, "grep", "-lzIF", "--untracked", "-e", doc.id, ok=(0, 1)).split("\0")
    theirs = {nfc(each.path) for each in namesakes}
    paths = [path for path in found if path and path != doc.path and nfc(path) not in theirs]
    meant = _meaning(editor.catalog, doc, twins, paths) if namesakes else dict.fromkeys(paths, True)
    rewritten, doubtful = [], []
    for path in paths:
        text = repo.text_now(path) or ""
        lines, linked = lines_of(text), _linked(path, text, {nfc(doc.path), *theirs})
        for number, line in enumerate(lines, 1):
            if (swapped := _swap(line, doc.id, new_id)) == line:
                continue
            ours = linked[number] == {nfc(doc.path)} if len(linked.get(number, ())) == 1 else meant.get(path)
            if ours and path.lower().endswith(MARKDOWN) and len(linked.get(number, ())) < 2:
                lines[number - 1] = swapped
            elif ours is not False and path not in doubtful:
                doubtful.append(path)
        if "".join(lines) != text:
            editor.texts[path] = "".join(lines)
            rewritten.append(path)
    return rewritten, doubtful


def _linked(path: str, text: str, among: set[str]) -> dict[int, set[str]]:
    linked: dict[int, set[str]] = {}
    for line, _, target in links.every_link(text):
        if (destination := nfc(outline.link_path(path, target) or "")) in among:
            linked.setdefault(line, set()).add(destination)
    return linked


def _meaning(catalog: Catalog, doc: Doc, twins: list[Doc], paths: list[str]) -> dict[str, bool]:
    """Whether each file means `doc` by the shared id: it does if no twin existed when it was written."""
    root, meant = catalog.repo.root, {}
    tips = ("HEAD", "MERGE_HEAD") if git.is_merging(root) else ("HEAD",)
    flags = ("-z", "--format=%x01%H", "--name-only", "--no-renames", f"-S{doc.id}", *tips)
    log = git.ask(root, "log", *flags, "--", *map(git.literal, paths)) if paths and twins else ""
    verdicts: dict[str, set[bool | None]] = {}
    for entry in (log or "").split("\x01")[1:]:
        commit, *names = (field.strip("\n") for field in entry.split("\0"))
        present = git.blobs(root, commit, [each.path for each in (doc, *twins)])
        for path in names:
            verdicts.setdefault(path, set()).add(doc.path in present if len(present) == 1 else None)
    for path, votes in verdicts.items():
        if len(votes) == 1 and (vote := votes.pop()) is not None:
            meant[path] = vote
    # The two halves of a supersession name each other.
    for each in (*twins, doc):
        for name in (*each.supersedes, *each.superseded_by):
            if partner := catalog.resolve(name, each):
                meant[partner.path] = each is doc
    return meant
