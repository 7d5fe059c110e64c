"""`warmstart doctor`: whether the set-up is whole, whether it works, and whether any agent has used it."""

from __future__ import annotations

import os
import shutil
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from warmstart.base import config, git, log
from warmstart.base.errors import Unreadable, UserError
from warmstart.base.messages import say
from warmstart.base.repo import Repo
from warmstart.base.text import one_line
from warmstart.issues.trackers import open_tracker
from warmstart.setup import detect, probing, vendor
from warmstart.setup.edits.pieces import OwnFile, Piece
from warmstart.setup.edits.plan import Plan
from warmstart.setup.install import not_on_path
from warmstart.setup.layout import Layout
from warmstart.setup.wiring.model import Wiring
from warmstart.setup.wiring.obstacles import narrowed, switched_off
from warmstart.setup.wiring.table import WIRINGS

Status = Literal["ok", "warning", "error"]
SLOW_MILLISECONDS = 1000


@dataclass(frozen=True)
class Check:
    """One thing that was looked at. Unless it is `ok`, the message holds the fix."""

    subject: str
    check: str
    status: Status
    message: str
    milliseconds: dict[str, int] = field(default_factory=dict)


def examine(start: str) -> list[Check]:
    try:
        repo = Repo.open(start)
    except Unreadable as error:
        return [Check("config", "config", "error", say("setup.doctor_config_broken", cause=error))]
    plan = Plan(repo)
    layout = Layout.of(plan)
    checks = [*_config(repo), *_guidance(plan, layout)]
    program = _copy(repo) if layout.vendored else _program()
    checks.append(program)
    for wiring in layout.wirings:
        checks += _host(plan, layout, wiring, runnable=program.status == "ok")
    return [*checks, _tracker(repo)]


def _check(subject: str, check: str, status: Status, message: str, /, **values: object) -> Check:
    return Check(subject, check, status, say(f"setup.doctor_{message}", **values))


def _config(repo: Repo) -> Iterator[Check]:
    settings = repo.config
    wrong = []
    if settings.unknown_keys:
        keys = one_line(", ".join(settings.unknown_keys))
        wrong.append(_check("config", "config", "warning", "unknown_keys", path=config.PATH, keys=keys))
    for name in settings.hosts:
        if name not in WIRINGS:
            words = say("setup.unknown_host", word=one_line(name), hosts=", ".join(WIRINGS), hint="")
            wrong.append(Check("config", "config", "error", f"{config.PATH}: {words}"))
    if not settings.hosts:
        wrong.append(_check("config", "config", "error", "no_hosts"))
    for entry in settings.adopted:
        if not repo.exists(entry["folder"]):
            wrong.append(_check("config", "config", "warning", "adopted_gone", folder=entry["folder"]))
    yield from wrong or [_check("config", "config", "ok", "config_ok", path=config.PATH)]
    if os.environ.get("WARMSTART", "").lower() == "off":
        yield _check("config", "switch", "warning", "switched_off")
    for name in detect.marked_hosts(repo.root):
        if settings.hosts and name not in settings.hosts:
            yield _check(name, "installed", "warning", "host_unwired", title=WIRINGS[name].title, host=name)


def _guidance(plan: Plan, layout: Layout) -> Iterator[Check]:
    if not layout.wirings:
        return
    try:
        pieces = layout.guidance(plan) + [wiring.mcp for wiring in layout.wirings if layout.mcp]
        # A skill that someone has edited is theirs, and `init` would leave it.
        stale = [piece.file for piece in pieces if _text_with(plan, piece) != plan.read(piece.file)]
    except Unreadable as error:
        yield Check("files", "guidance", "error", str(error))
        return
    if stale:
        yield _check("files", "guidance", "warning", "stale", paths=", ".join(dict.fromkeys(stale)))
    else:
        yield _check("files", "guidance", "ok", "guidance_ok")


def _text_with(plan: Plan, piece: Piece) -> str:
    try:
        return piece.add(plan.read(piece.file))
    except Unreadable as error:
        raise error.at(piece.file) from None


def _program() -> Check:
    found = shutil.which("warmstart")
    if found is None:
        return Check("program", "program", "error", not_on_path())
    return _check("program", "program", "ok", "program_ok", path=found)


def _copy(repo: Repo) -> Check:
    try:
        differing = vendor.differences(repo)
    except Unreadable as error:
        return Check("program", "vendor", "error", str(error))
    if differing:
        return _check("program", "vendor", "warning", "copy_stale", count=len(differing), path=differing[0])
    vendor.clear_bytecode(repo)
    return _check("program", "vendor", "ok", "copy_ok")


def _host(plan: Plan, layout: Layout, wiring: Wiring, runnable: bool) -> Iterator[Check]:
    name = wiring.name
    try:
        missing = [piece for piece in layout.hooks(wiring) if not _holds(plan, piece)]
    except Unreadable as error:
        yield Check(name, "installed", "error", str(error))
        return
    files = list(dict.fromkeys(piece.file for piece in missing))
    broken = [file for file in files if file not in layout.private_files]
    if edited := [piece.file for piece in missing if isinstance(piece, OwnFile) and _is_theirs(plan, piece)]:
        yield _check(name, "installed", "warning", "hooks_edited", path=edited[0])
    elif broken:
        yield _check(name, "installed", "error", "hooks_missing", paths=", ".join(broken))
    elif files:
        yield _check(name, "installed", "warning", "local_missing", paths=", ".join(files))
    elif matchers := list(narrowed(plan, layout.hooks(wiring))):
        yield Check(name, "installed", "warning", " ".join(matchers))
    else:
        yield _check(name, "installed", "ok", "hooks_ok")
    yield from (Check(name, "switch", "error", message) for message in switched_off(plan, wiring))
    shared = sorted({plan.real(piece.file) for piece in layout.hooks(wiring)} - set(layout.private_files))
    if ignored := git.ask(plan.repo.root, "check-ignore", "--", *shared):
        yield _check(name, "shared", "warning", "hooks_ignored", paths=one_line(ignored))
    if runnable and not broken:
        yield _fire(plan.repo, wiring, layout.vendored)
    yield _seen(plan.repo, wiring, shared)


def _holds(plan: Plan, piece: Piece) -> bool:
    try:
        return piece.is_in(plan.read(piece.file))
    except Unreadable as error:
        raise error.at(piece.file) from None


def _is_theirs(plan: Plan, piece: Piece) -> bool:
    return _text_with(plan, piece) == plan.read(piece.file)


def _fire(repo: Repo, wiring: Wiring, vendored: bool) -> Check:
    frozen = repo.absolute(f"{repo.config.archive}/warmstart-doctor.md")
    samples = wiring.probes(repo.root, frozen)
    probing.probe(wiring, samples[0], repo.root, vendored)  # untimed: it fills the cache
    times: dict[str, int] = {}
    guarded = True
    for sample in samples:
        answer = probing.probe(wiring, sample, repo.root, vendored)
        if cause := probing.fault(sample, answer):
            return _check(wiring.name, "fired", "error", "fire_failed", event=sample.event, cause=cause)
        guarded = guarded and (sample.expect != "deny" or probing.refused(answer))
        times[sample.event] = answer.milliseconds
    shown = ", ".join(f"{event} {spent} ms" for event, spent in times.items())
    if not guarded:
        verdict = "fire_open"
    else:
        verdict = "fire_slow" if max(times.values()) > SLOW_MILLISECONDS else "fire_ok"
    status: Status = "ok" if verdict == "fire_ok" else "warning"
    return Check(wiring.name, "fired", status, say(f"setup.doctor_{verdict}", times=shown), times)


def _seen(repo: Repo, wiring: Wiring, hook_files: list[str]) -> Check:
    runs = [entry["at"] for entry in log.entries(repo, "hooks") if entry.get("host") == wiring.name]
    words = {"title": wiring.title, "step": say(f"setup.trust_{wiring.name}")}
    if not runs:
        return _check(wiring.name, "seen", "warning", "never_seen", **words)
    if wiring.trusts_each_hook:
        for path in filter(repo.exists, hook_files):
            if os.path.getmtime(repo.absolute(path)) > runs[-1]:
                return _check(wiring.name, "seen", "warning", "not_seen_since", path=path, **words)
    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(runs[-1]))
    return _check(wiring.name, "seen", "ok", "seen", title=wiring.title, when=when)


def _tracker(repo: Repo) -> Check:
    try:
        return Check("tracker", "tracker", "ok", open_tracker(repo).check_access())
    except UserError as error:
        return Check("tracker", "tracker", "error", str(error))
