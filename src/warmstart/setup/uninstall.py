"""`warmstart uninstall`: takes the set-up out, and leaves the memory."""

from __future__ import annotations

import os
import shutil

from warmstart.base import config
from warmstart.base.errors import Unreadable
from warmstart.base.messages import say
from warmstart.base.repo import Repo
from warmstart.setup import task_index, vendor
from warmstart.setup.edits import originals as records
from warmstart.setup.edits import seal
from warmstart.setup.edits.arrange import arrange
from warmstart.setup.edits.originals import Originals
from warmstart.setup.edits.pieces import Entry, OwnFile, Piece
from warmstart.setup.edits.plan import Plan
from warmstart.setup.layout import every_piece
from warmstart.setup.planning import Outcome, apply, open_plan, read_config, root_of

# Anything else under `state` may be someone's only copy of a text, and stays.
_DISPOSABLE_STATE = ("sessions", "bindings", "log", "index", "noted", "claims.json")


def uninstall(start: str, dry_run: bool = False) -> Outcome:
    root = root_of(start)
    try:
        plan = open_plan(root, read_config(root) or "")
    except Unreadable:
        plan = open_plan(root, "")  # a broken config must not keep anyone from leaving
    repo = plan.repo
    originals = Originals(plan)
    arrange(plan, originals, [], every_piece())
    vendor.plan_copy(plan, False)
    index_is_back = task_index.plan_removal(plan, originals)
    _plan_config(plan, originals)
    for path in (records.SHARED, records.PRIVATE):
        plan.put(path, None)
    if not dry_run:
        apply(plan)
        if index_is_back:
            task_index.track_again(repo)
        _clear_private(repo)
        for folder in originals.empty_folders:
            os.makedirs(repo.absolute(folder), exist_ok=True)
    if edited := sorted({piece.file for piece in every_piece() if _is_left(plan, piece)}):
        plan.notes.append(say("setup.edited_kept", paths=", ".join(edited)))
    if kept := _memory(plan):
        plan.notes.append(say("setup.memory_kept", paths=", ".join(kept)))
    return Outcome(plan.changes, plan.notes)


def _is_left(plan: Plan, piece: Piece) -> bool:
    """Whether something that began as ours stays, because it was edited."""
    try:
        text = plan.read(piece.file) or ""
    except Unreadable:
        return False
    return bool(text) and (
        isinstance(piece, OwnFile) or (isinstance(piece, Entry) and "warmstart hook" in text)
    )


def _plan_config(plan: Plan, originals: Originals) -> None:
    try:
        text = plan.read(config.PATH)
    except Unreadable:
        return
    if text is not None:
        plan.put(config.PATH, None if seal.is_intact(text) else originals.restore(config.PATH, text))


def _clear_private(repo: Repo) -> None:
    state = [f".warmstart/state/{name}" for name in _names(repo, ".warmstart/state") if _disposable(name)]
    for path in (".warmstart/cache", *state):
        folder, _, name = path.rpartition("/")
        real = os.path.join(repo.absolute(folder), name)
        if os.path.isdir(real) and not os.path.islink(real):
            shutil.rmtree(real)
        repo.remove(path)
    if not _kept_state(repo):
        shutil.rmtree(os.path.join(repo.absolute(".warmstart"), "state"), ignore_errors=True)
        repo.remove(".warmstart/state")


def _kept_state(repo: Repo) -> list[str]:
    state = repo.absolute(".warmstart/state")
    ours = (".gitignore", os.path.basename(records.PRIVATE))
    return [
        f".warmstart/state/{name}"
        for name in _names(repo, ".warmstart/state")
        if name not in ours and not _disposable(name) and _holds_a_file(os.path.join(state, name))
    ]


def _disposable(name: str) -> bool:
    return name in _DISPOSABLE_STATE or name.endswith(("lock", ".tmp"))


def _holds_a_file(path: str) -> bool:
    return os.path.isfile(path) or any(names for _, _, names in os.walk(path))


def _memory(plan: Plan) -> list[str]:
    repo, settings = plan.repo, plan.repo.config
    deleted = {change.path for change in plan.changes if change.after is None}
    own = [
        f".warmstart/{name}"
        for name in _names(repo, ".warmstart")
        if name not in ("cache", "state", "vendor")
    ]
    folders = [entry["folder"] for entry in settings.types.values()]
    paths = dict.fromkeys(
        [settings.index, settings.handoffs, *folders, settings.archive, settings.issues, *own]
    )
    present = [path for path in [*paths, *_kept_state(repo)] if repo.exists(path)]
    return [path for path in present if path not in deleted]


def _names(repo: Repo, path: str) -> list[str]:
    folder = repo.absolute(path)
    return sorted(os.listdir(folder)) if os.path.isdir(folder) else []
