"""What a shell command changed, judged by the files and not by the command.

Files are checked by `stat`; git is called only once something has changed.
"""

from __future__ import annotations

import os
import time

from warmstart.base import files, git
from warmstart.guard import calls, news

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.base.findings import Finding
    from warmstart.guard.turn import Turn

MAX_LINTED = 8  # more than this is a formatter's sweep: only what it broke is linted
# What these bring into the working tree is somebody else's.
_ARRIVALS = ("stash", "merge", "pull", "rebase", "cherry-pick", "revert", "am", "checkout", "switch", "reset")


def after_shell(turn: Turn) -> tuple[list[str], list[str]]:
    """The repository's files that the command names, and those that it changed."""
    started, moves = calls.finish(turn)
    named = _named_files(turn)
    committed = {base: set(_between(turn, base, tip)) for base, tip in _own_commits(moves)}
    others = _stat(turn, [turn.repo.config.index, *(path for paths in committed.values() for path in paths)])
    documents = turn.catalog.listing if turn.catalog.last_change >= started else {}
    listings = (documents, turn.repo.scan(turn.repo.config.handoffs), named, others)
    changed = {path for listing in listings for path in files.changed_since(listing, started)}
    arrived = "git" in turn.event.command and _brings_others_work(turn)
    if not arrived:
        turn.session.add(calls.WINDOWS, [started, time.time_ns()])
    own = _own(turn, changed, named, started, arrived, committed)
    gone = {path for path in news.catch_up(turn, own) if calls.changed_at(turn, path) >= started}
    gone = _own(turn, gone, named, started, arrived, committed)
    if not (own or gone):
        return list(named), []
    if all(command.warmstart_arguments() or command.program == "cd" for command in turn.commands):
        # Our commands keep the record, and report for themselves.
        calls.note_work(turn, own | gone, counts=False)
        return list(named), []
    _judge(turn, own, gone, committed)
    return list(named), sorted((own | gone) - {turn.repo.config.index})


def _judge(turn: Turn, own: set[str], gone: set[str], committed: dict[str, set[str]]) -> None:
    from warmstart.guard import drift_log, edits

    governed = {path for path in own | gone if turn.places.of(path)}
    if governed:
        broken = frozen_findings(
            turn, {"HEAD": governed} | {at: each & governed for at, each in committed.items()}
        )
        warnings = drift_log.unheard(turn, [finding for finding in broken if finding.severity != "error"])
        errors = [finding for finding in broken if finding.severity == "error"]
        drift_log.record(turn, errors)
        turn.tell_findings(errors + warnings)
    linted = sorted(own)
    if len(governed) > MAX_LINTED:
        docs = turn.catalog.by_path
        damaged = [path for path in linted if (doc := docs.get(path)) and (doc.problem or doc.missing)]
        linted = damaged[:MAX_LINTED] + [path for path in linted if path not in governed]
    edits.lint(turn, linted)
    drift_log.tell_new(turn, edits.drift_since(turn, sorted(own), next(iter(committed), "HEAD")))


def frozen_findings(turn: Turn, paths_by_base: dict[str, set[str]]) -> list[Finding]:
    """Each error is remembered with its commit, so that Stop can see whether it was mended."""
    from warmstart.docs.frozen import violations

    found: dict[str, Finding] = {}
    for base, paths in paths_by_base.items():
        if not paths:
            continue
        for finding in violations(turn.repo, base, paths):
            found[finding.path] = finding
            if finding.severity == "error":
                turn.session.add(
                    calls.BROKEN, [git.head(turn.repo.root) if base == "HEAD" else base, finding.path]
                )
    return list(found.values())


def _own(
    turn: Turn,
    paths: set[str],
    named: files.Listing,
    started: int,
    arrived: bool,
    committed: dict[str, set[str]],
) -> set[str]:
    certain = {path for path in paths if path in named or path.rpartition("/")[2] in turn.event.command}
    certain |= {path for each in committed.values() for path in each & paths}
    return certain if arrived else certain | calls.without_others(turn, paths - certain, started)


def _named_files(turn: Turn) -> files.Listing:
    event = turn.event
    folders = {event.cwd, turn.repo.root}
    words = calls.path_words(event.command)
    if words and ("cd " in event.command or "\\ " in event.command or _has_spaced_name(event.command)):
        folders |= {command.cwd for command in turn.commands}
        words += [
            word for command in turn.commands for word in command.words if " " in word and len(word) < 400
        ]
        words += [word for command in turn.commands for word, _ in command.writes_to]
    names = [os.path.join(folder, word) for word in words for folder in folders if "\0" not in word]
    found = (turn.own_path(name) for name in [*event.changed_paths, *names] if os.path.isfile(name))
    return _stat(turn, [path for path in found if path and not path.startswith(".git/")])


def _has_spaced_name(line: str) -> bool:
    """Whether a quoted part could be a path with a space in it."""
    quoted = [*line.split('"')[1::2], *line.split("'")[1::2]]
    return any(" " in part and "." in part[-10:] and "\n" not in part for part in quoted)


def _stat(turn: Turn, paths: list[str]) -> files.Listing:
    listing = {}
    for path in paths:
        try:
            listing[path] = files.status_of(os.stat(os.path.join(turn.repo.root, path)))
        except OSError:
            continue
    return listing


def _own_commits(moves: list[tuple[str, str, str]]) -> list[tuple[str, str]]:
    return [(old, new) for old, new, how in moves if how in ("commit", "commit (amend)")]


def _between(turn: Turn, old: str, new: str) -> list[str]:
    return git.paths(turn.repo.root, "diff", "--name-only", "--no-renames", "-z", old, new, "--")


def _brings_others_work(turn: Turn) -> bool:
    if not any(word in turn.event.command for word in _ARRIVALS):
        return False
    return any(
        command.program == "git"
        and set(command.words[1:5]) & set(_ARRIVALS)
        and not {"-b", "-c"} & set(command.words[2:])
        for command in turn.commands
    )
