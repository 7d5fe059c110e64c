"""Judges the files that a session has just written: their format, and drift."""

from __future__ import annotations

from warmstart.base import config
from warmstart.base.files import MARKDOWN
from warmstart.base.messages import say
from warmstart.base.text import checksum
from warmstart.docs import drift
from warmstart.guard import calls, drift_log
from warmstart.guard.turn import LOCK_WAIT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from warmstart.base.findings import Finding
    from warmstart.guard.event import FileChange
    from warmstart.guard.turn import Turn

_SETTINGS = (config.PATH, ".warmstart/allowed.json")


def after_edit(turn: Turn) -> list[str]:
    """For edit tools. Returns the paths written."""
    changes = {
        path: each for each in turn.event.changes if (path := turn.own_path(each.moved_to or each.path))
    }
    lint(turn, changes)
    found = [finding for path, change in changes.items() for finding in _drift_of_edit(turn, path, change)]
    drift_log.tell_new(turn, found)
    return list(changes)


def after_patches(turn: Turn) -> None:
    """For patches that the host applied without calling us afterwards."""
    paths = [path for each in turn.session.items(calls.PATCHED) for path in each]
    turn.session.drop(calls.PATCHED)
    lint(turn, paths)
    drift_log.tell_new(turn, drift_since(turn, paths, "HEAD"))
    calls.note_work(turn, paths)


def lint(turn: Turn, paths: Iterable[str]) -> None:
    """Tell what is new since the file's last edit, so a finding comes again only if it was mended between."""
    fresh: list[Finding] = []
    for path in paths:
        if path in _SETTINGS:
            turn.reply.notices.append(say("guard.settings_changed", path=path))
        if not path.lower().endswith((*MARKDOWN, ".mdc")):
            continue
        findings = _findings(turn, path)
        key = f"lint-{checksum(turn.event.agent + path)}"
        told, marks = turn.session.get(key) or [], [checksum(each.code + each.message) for each in findings]
        if marks != told:
            turn.session.put(key, marks)
        fresh += [finding for finding, mark in zip(findings, marks, strict=True) if mark not in told]
    turn.tell_findings(fresh)


def _findings(turn: Turn, path: str) -> list[Finding]:
    from warmstart.tasks.places import is_handoff, is_index

    if is_index(turn.repo, path) or is_handoff(turn.repo, path):
        from warmstart.tasks.rules import after_edit

        if found := after_edit(turn.repo, path, LOCK_WAIT):
            from warmstart.docs.allowed import settle

            return settle(turn.repo, found)
        return []
    from warmstart.checks import one_file

    return one_file.lint(turn.catalog, path) if turn.repo.exists(path) else []


def _drift_of_edit(turn: Turn, path: str, change: FileChange) -> list[Finding]:
    if change.before is None and change.added is None:
        return drift_since(turn, [path], "HEAD")
    found = drift.undecided(turn.catalog, path)
    watch = drift.Watch(turn.catalog)
    if watch and (text := turn.repo.text_now(path)):
        numbers = None
        if change.before is None:
            added = {line.strip() for line in (change.added or "").split("\n")} - {""}
            lines = enumerate(text.split("\n"), 1)
            numbers = [number for number, line in lines if any(part in line for part in added)]
        found += watch.revivals(path, text, change.before, numbers)
    return found


def drift_since(turn: Turn, paths: list[str], commit: str | None) -> list[Finding]:
    """For files whose earlier text only git has. It is asked only about those that hold a watch term."""
    found = [finding for path in paths for finding in drift.undecided(turn.catalog, path)]
    watch = drift.Watch(turn.catalog)
    texts = {path: turn.repo.text_now(path) or "" for path in paths if watch and watch.applies_to(path)}
    if named := [path for path, text in texts.items() if watch.is_named_in(text)]:
        from warmstart.base import git
        from warmstart.docs.changes import Changes, texts_at

        commit = git.head(turn.repo.root) if commit == "HEAD" else commit
        earlier = texts_at(turn.repo.root, commit, named) if commit else {}
        if len(earlier) < len(named):  # a new file may have been moved here, or be ignored, as a log is
            changes = Changes(turn.repo.root, commit)
            named = [path for path in named if path in earlier or path in changes.added]
            earlier = watch.earlier(changes, named)
        for path in named:
            found += watch.revivals(path, texts[path], earlier.get(path))
    return found
