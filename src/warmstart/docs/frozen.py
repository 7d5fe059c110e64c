"""The one judge of append-only: before an edit, after a command, and in `check`."""

from __future__ import annotations

from warmstart.base import cache, git
from warmstart.base.errors import Unreadable
from warmstart.base.findings import Rule
from warmstart.base.messages import say
from warmstart.base.text import nfc, shell_word
from warmstart.docs import allowed
from warmstart.docs.places import Places
from warmstart.docs.version import Version

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection

    from warmstart.base.findings import Finding
    from warmstart.base.repo import Repo
    from warmstart.docs.changes import Changes
    from warmstart.docs.places import Place

FROZEN_CHANGED = Rule("rules", "frozen-changed", "error")
STATUS_FLIPPED = Rule("rules", "status-flipped", "error")
ADOPTED_CHANGED = Rule("rules", "adopted-changed", "warning")

_UNDO_DEPTH = 5


def violation(repo: Repo, path: str, before: str, after: str | None, at: str | None = None) -> Finding | None:
    """What is wrong with one file going from `before` to `after` (None: deleted). Only an error is refused.

    If a commit may have been made since `before` was true, `at` is what HEAD was then.
    """
    place = _guarded_place(Places(repo.config), path)
    if place is None or before == after:
        return None
    old = Version(repo, place, path, before)
    new = None if after is None else Version(repo, place, path, after)
    if not before:
        by_hand = new and new.archived and not _with_extras(new).doc.former_paths
        return _unless_excused(repo, _intrusion(path)) if by_hand else None
    finding = _judge(old, new, lambda _: _records(repo, place, path, at), at or "HEAD")
    return _unless_excused(repo, finding) if finding else None


def is_frozen(repo: Repo, path: str) -> Finding | None:
    """The finding for an unknown change, such as a shell command's; None if `path` is free to change."""
    place = _guarded_place(Places(repo.config), path)
    if place is None:
        return None
    if not repo.exists(path):
        return _unless_excused(repo, _intrusion(path)) if place.kind == "archive" else None
    try:
        text = repo.read(path)
    except (Unreadable, FileNotFoundError):
        text = ""  # a picture, or a folder
    old = Version(repo, place, path, text)
    if old.archived or (old.is_append_only and _records(repo, place, path, None)):
        return _unless_excused(repo, _finding(old, "changed", "HEAD"))
    return None


def violations(repo: Repo, base_rev: str | None, paths: Collection[str] | None = None) -> list[Finding]:
    """What is wrong between a commit and the working tree: for all files, or for those in `paths`."""
    from warmstart.docs.changes import Changes

    commit = git.head(repo.root) if base_rev == "HEAD" else base_rev
    if commit is None:
        return []
    folders = [place.folder for place in Places(repo.config).all]
    return allowed.settle(repo, in_changes(repo, Changes(repo.root, commit, folders), paths))


def in_changes(repo: Repo, changes: Changes, paths: Collection[str] | None = None) -> list[Finding]:
    """`violations`, before levels and exceptions, for a caller that has compared the trees already."""
    places, commit = Places(repo.config), changes.commit
    wanted = None if paths is None else {nfc(path) for path in paths}
    suspects = {
        path: place
        for path in sorted(changes.modified | changes.deleted)
        if (place := _guarded_place(places, path)) and (wanted is None or nfc(path) in wanted)
    }
    if not suspects or commit is None:
        return []
    arrivals = _arrivals(repo, places, changes.added) if changes.deleted else {}
    records: dict[str, list[str]] = {}

    def records_of(path: str) -> list[str]:
        if not records:
            records.update(_frozen_at(repo, _anchors(repo, commit), suspects))
        return records[path]

    found: dict[str, tuple[Finding, Version, Version | None]] = {}
    for path, text in changes.earlier(suspects).items():
        old = Version(repo, suspects[path], path, text)
        new = arrivals.get(nfc(path)) if path in changes.deleted else _on_disk(repo, old.place, path)
        if finding := _judge(old, new, records_of, commit):
            found[path] = (finding, old, new)
    undone = _undoings(repo, commit, {path: (old, new) for path, (_, old, new) in found.items() if new})
    findings = (finding for finding, _, _ in found.values())
    return [each for each in findings if each.path not in undone or each.code == STATUS_FLIPPED.code]


def _judge(
    old: Version, new: Version | None, records: Callable[[str], list[str]], source: str
) -> Finding | None:
    """Decided from the two texts where they can tell; `records` asks git, so it comes last."""
    revived = new and old.doc.is_retired and not new.doc.is_retired and not new.doc.problem
    if new and revived and not _was_restored(old, new):
        return _finding(old, "flipped", source)
    if not old.is_append_only:
        return None
    if new is None:
        return _finding(old, "deleted", source) if old.archived or records(old.path) else None
    if new.path != old.path:  # our own move, which rewrites the metadata
        words = old.wording.fingerprint
        intact = new.wording.fingerprint == words or (not old.archived and new.wording.amends(words))
        return None if intact or not (old.archived or records(old.path)) else _finding(old, "changed", source)
    if new.keeps(old.fingerprint) or (old.doc.adopted and new.is_reformatted(old)):
        return None
    recorded = records(old.path)
    if not (recorded or old.archived) or any(map(new.keeps, recorded)):
        return None  # not frozen yet, or back to what the default branch has
    return _finding(old, "changed", source)


def _was_restored(old: Version, new: Version) -> bool:
    return bool(_with_extras(new).doc.restored) and new.doc.restored != old.doc.restored


def _with_extras(version: Version) -> Version:
    if version.doc.adopted:
        from warmstart.docs import extras

        extras.apply(version.repo, {version.path: version.doc})
    return version


def _intrusion(path: str) -> Finding:
    return FROZEN_CHANGED.finding(path, variant="added", file=shell_word(path))


def _finding(old: Version, what: str, source: str) -> Finding:
    doc, path = old.doc, old.path
    if old.place.kind == "adopted" and doc.adopted:
        rule = ADOPTED_CHANGED
    else:
        rule = STATUS_FLIPPED if what == "flipped" else FROZEN_CHANGED
    quoted = shell_word(path)
    message = say(
        f"rules.frozen.{'archive_' if old.archived and what != 'flipped' else ''}{what}",
        name=doc.id or path,
        id=shell_word(path if doc.adopted else doc.id or path),
        type=shell_word(doc.type),
        status=doc.status,
    )
    exits = say("rules.frozen.exits", source=source[:12], file=quoted, code=rule.code)
    return rule.finding(path, doc=doc.id or None, what=message, exits=exits)


def _unless_excused(repo: Repo, finding: Finding) -> Finding | None:
    kept = allowed.settle_file(repo, finding.path, [finding])
    return kept[0] if kept else None


def _guarded_place(places: Places, path: str) -> Place | None:
    place = places.of(path)
    if place is None or (place.kind == "adopted" and not place.append_only):
        return None
    # The archive's pictures are evidence too. Its own README or index is not.
    attachment = place.kind == "archive" and not path.lower().endswith(place.suffixes)
    hidden = path.rpartition("/")[2].startswith(".")
    return place if place.holds_document(path) or (attachment and not hidden) else None


def _on_disk(repo: Repo, place: Place, path: str) -> Version | None:
    try:
        with open(repo.absolute(path), "rb") as file:
            return Version(repo, place, path, file.read().decode(errors="surrogateescape"))
    except (OSError, Unreadable):
        return None


def _arrivals(repo: Repo, places: Places, added: Collection[str]) -> dict[str, Version]:
    """The new files that our commands moved here, by each path that they once had."""
    from warmstart.docs import extras

    try:
        elsewhere = list(extras.load(repo))  # a foreign file may be restored to any folder
    except Unreadable:
        elsewhere = []
    moved = {}
    for path in (*elsewhere, *added):
        place = places.of(path if places.of(path) or path not in elsewhere else repo.config.archive + "/")
        if place and place.holds_document(path) and (version := _on_disk(repo, place, path)):
            moved.update(dict.fromkeys(map(nfc, _with_extras(version).doc.former_paths), version))
    return moved


def _records(repo: Repo, place: Place, path: str, at: str | None) -> list[str]:
    """The fingerprints of the file where it is frozen, kept for as long as those commits stand."""
    tips = git.default_branch_commits(repo.root, repo.config.default_branch)
    head = at or git.head(repo.root)
    key = " ".join([*tips, at or ""])
    entry = f"{head}:{path}" if place.kind == "archive" else path
    known: dict[str, list[str]] = cache.load(repo, "frozen", key) or {}
    if entry not in known:
        commits = _anchors(repo, at) if at else tips
        if place.kind == "archive" and head:
            commits = [head]
        known[entry] = _frozen_at(repo, commits, {path: place})[path]
        cache.store(repo, "frozen", key, known)
    return known[entry]


def _anchors(repo: Repo, commit: str) -> list[str]:
    """The default branch as `commit` knew it. Its tip may already hold the very change being judged."""
    tips = git.default_branch_commits(repo.root, repo.config.default_branch)
    if commit in tips:
        return [commit]
    return [base] if tips and (base := git.ask(repo.root, "merge-base", commit, *tips)) else []


def _frozen_at(repo: Repo, commits: list[str], places: dict[str, Place]) -> dict[str, list[str]]:
    from warmstart.docs.changes import texts_at

    records: dict[str, list[str]] = {path: [] for path in places}
    for commit in commits:
        for path, text in texts_at(repo.root, commit, list(places)).items():
            if (version := Version(repo, places[path], path, text)).frozen:
                records[path].append(version.fingerprint)
    return records


def _undoings(repo: Repo, commit: str, pairs: dict[str, tuple[Version, Version]]) -> set[str]:
    """The files that go back to a frozen text which a recent commit had wrongly changed."""
    if not pairs:
        return set()
    touched = git.ask(
        repo.root, "rev-list", f"-{_UNDO_DEPTH}", commit, "--", *map(git.literal, list(pairs)[:200])
    )
    places = {path: old.place for path, (old, _) in pairs.items()}
    earlier = _frozen_at(repo, [f"{each}^" for each in (touched or "").split()], places)
    return {
        path
        for path, (old, new) in pairs.items()
        if any(new.keeps(record) and not old.keeps(record) for record in earlier[path])
    }
