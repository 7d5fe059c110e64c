"""`warmstart init`."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace

from warmstart.base import config
from warmstart.base.errors import UsageError, UserError
from warmstart.base.messages import did_you_mean, say, use_language
from warmstart.base.repo import Repo
from warmstart.base.text import fold, nearest, nfc, shell_word
from warmstart.docs.adopted.discover import unread, usual_folders
from warmstart.setup import config_file, detect, task_index, vendor
from warmstart.setup.config_file import Settings
from warmstart.setup.edits import seal
from warmstart.setup.edits.arrange import arrange
from warmstart.setup.edits.originals import Originals
from warmstart.setup.edits.plan import Plan
from warmstart.setup.layout import Layout, every_piece
from warmstart.setup.planning import Outcome, apply, open_plan, read_config, root_of
from warmstart.setup.wiring.obstacles import switched_off
from warmstart.setup.wiring.table import WIRINGS


@dataclass(frozen=True)
class Choices:
    """What was asked for. Anything left out is inferred the first time, and kept after that."""

    hosts: Sequence[str] = ()
    adopt: Sequence[str] = ()
    tracker: str | None = None
    language: str | None = None
    vendor: bool | None = None
    mcp: bool | None = None


def install(start: str, choices: Choices, dry_run: bool = False) -> Outcome:
    plan, first = _plan_config(start, choices)
    originals = Originals(plan)
    for change in plan.changes:
        if first and change.before is not None and not seal.is_intact(change.before):
            originals.record(change.path, change.after, change.before)
    layout = Layout.of(plan, choices.vendor, choices.mcp)
    arrange(plan, originals, layout.pieces(plan), every_piece(), layout.private_files)
    vendor.plan_copy(plan, layout.vendored)
    originals.save()
    index = task_index.BringIn(plan.repo)
    if not dry_run:
        apply(plan)
        index.apply()
    plan.notes += index.notes + [note for wiring in layout.wirings for note in switched_off(plan, wiring)]
    if not layout.vendored and not shutil.which("warmstart"):
        plan.notes.append(not_on_path())
    return Outcome(plan.changes + index.changes, plan.notes, _next_steps(plan, layout, first))


def not_on_path() -> str:
    return say("setup.not_on_path", folder=shell_word(os.path.dirname(sys.executable)))


def _plan_config(start: str, choices: Choices) -> tuple[Plan, bool]:
    """A plan that holds the new config, and whether no host was set up before."""
    root = root_of(start)
    text = read_config(root)
    repo = open_plan(root, text or "").repo
    old = Settings.of(repo.config)
    first = not old.hosts
    language = choices.language or (detect.language(root) if text is None else old.language)
    use_language(language)
    named = [_host(word) for given in choices.hosts for word in given.split(",")]
    hosts = list(dict.fromkeys([*map(_host, old.hosts), *named])) or detect.hosts(root)
    folders = _adopted(repo, start, choices.adopt)
    if first:
        folders += [folder for folder in usual_folders(repo) if not _covered(folder, folders)]
    new = replace(old, language=language, hosts=hosts, adopted=folders)
    if choices.tracker is not None:
        new = replace(new, tracker=_tracker(repo, choices.tracker))
    written = config_file.written(text, old, new)
    plan = open_plan(root, written)
    plan.put(config.PATH, written)
    for folder in folders[len(old.adopted) :]:
        plan.notes += [say("setup.adopted", folder=folder), *unread(repo, folder)]
    return plan, first


def _host(word: str) -> str:
    name = fold(word).strip()
    for host, wiring in WIRINGS.items():
        if name.replace("-", " ") in (host, fold(wiring.title)):
            return str(host)
    hint = did_you_mean(nearest(name, WIRINGS))
    raise UsageError(say("setup.unknown_host", word=word, hosts=", ".join(WIRINGS), hint=hint))


def _adopted(repo: Repo, start: str, given: Sequence[str]) -> list[str]:
    folders = Settings.of(repo.config).adopted
    for typed in given:
        spellings = (repo.relative(typed.replace("\\", "/"), base) for base in (start, repo.root))
        folder = next((each for each in spellings if each and os.path.isdir(repo.absolute(each))), None)
        if folder is None:
            raise UserError(say("setup.no_such_folder", path=typed))
        if fold(folder) not in map(fold, folders):
            folders.append(nfc(folder))
    return folders


def _covered(folder: str, adopted: list[str]) -> bool:
    return any(fold(f"{folder}/").startswith(fold(f"{each}/")) for each in adopted)


def _tracker(repo: Repo, typed: str) -> str:
    """The spec, once its form has been checked. Nothing is sent anywhere."""
    from warmstart.issues.trackers import open_tracker

    kind, colon, target = (part.strip() for part in typed.partition(":"))
    spec = kind.lower() + colon + target
    open_tracker(repo, spec)
    return spec


def _next_steps(plan: Plan, layout: Layout, first: bool) -> list[str]:
    touched = {change.path for change in plan.changes}
    steps = [say("setup.next_commit")] if touched - set(layout.private_files) else []
    for wiring in layout.wirings:
        if any(plan.real(piece.file) in touched for piece in layout.hooks(wiring)):
            steps.append(f"{wiring.title}: {say(f'setup.trust_{wiring.name}')}")
    kind = plan.repo.config.tracker["spec"].partition(":")[0]
    if config.PATH in touched and kind in ("linear", "github", "jira"):
        steps.append(say(f"setup.next_{kind}"))
    if first:
        steps += [say("setup.next_task"), say("setup.next_doctor")]
    return steps
