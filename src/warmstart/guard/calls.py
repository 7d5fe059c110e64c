"""When each shell command ran, and what each session wrote. That is how a change is known to be its own."""

from __future__ import annotations

import os
import time

from warmstart.base import files
from warmstart.base.text import checksum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from warmstart.base.sessions import Session
    from warmstart.guard.turn import Turn

HAD_TASK = "had-task"  # the session has started, resumed or finished a task
# Session lists that one hook adds to and a later one empties:
PATCHED = "patched"  # the paths of each patch that no hook followed
WINDOWS = "windows"  # when each shell command started and ended
BROKEN = "broken"  # a commit, and a frozen file that was changed since

_SECOND = 1_000_000_000
_SLACK = 5 * _SECOND  # between a command's end and our hook
_SEPARATORS = str.maketrans(dict.fromkeys("\"'`;|&<>(){},=:", " "))
_MAX_WORDS = 300


def begin(turn: Turn) -> None:
    """Only hashes of file names are kept: a command may hold a token."""
    from warmstart.base import git

    names = [checksum(os.path.basename(word)) for word in path_words(turn.event.command)]
    key = _key(turn)
    turn.session.drop(key)  # of a call that was refused; to replace it, ext4 would go to the disk
    turn.session.put(key, {"reflog": git.reflog_size(turn.repo.root), "names": names})


def finish(turn: Turn) -> tuple[int, list[tuple[str, str, str]]]:
    """When the command started, by the file system's clock, and how it moved HEAD."""
    from warmstart.base import git

    key = _key(turn)
    noted, started = turn.session.get(key), turn.session.written_at(key)
    turn.session.drop(key)
    # A person may have taken minutes to approve the command, and edited files meanwhile.
    earliest = time.time_ns() - int((turn.event.seconds or 0) * _SECOND) - _SLACK
    if not noted or started is None:
        return earliest, []
    moves = git.moves_since(turn.repo.root, noted["reflog"])
    return started if turn.event.seconds is None else max(started, earliest), moves


def _key(turn: Turn) -> str:
    return f"call-{checksum(turn.event.call or turn.event.command)}"


def path_words(line: str) -> list[str]:
    """Whatever in a shell line could be a file's name, also inside a script that it holds."""
    words = (word for word in line.translate(_SEPARATORS).split() if "." in word[:-1] or "/" in word)
    return list(dict.fromkeys(word for word in words if len(word) < 400 and "\0" not in word))[:_MAX_WORDS]


def unfinished(turn: Turn) -> list[list[int]]:
    """The first seconds of each command that no hook followed: some hosts skip theirs."""
    keys = turn.session.keys("call-")
    starts = [turn.session.written_at(key) for key in keys]
    for key in keys:
        turn.session.drop(key)
    return [[start, start + _SLACK] for start in starts if start]


def changed_at(turn: Turn, path: str) -> int:
    """A deletion leaves its time on the nearest folder that remains."""
    name = os.path.join(turn.repo.root, path)
    while not os.path.lexists(name):
        name = os.path.dirname(name)
    return files.changed_at(os.lstat(name))


def note_work(turn: Turn, paths: Iterable[str], *, at: int = 0, counts: bool = True) -> None:
    """What our own commands write is the session's too, but does not count as work."""
    if paths := sorted(paths):
        turn.session.add("work", [at or time.time_ns(), paths[:1000], counts])


def work(turn: Turn, since: int = 0) -> list[str]:
    """A path for each time that this session changed a file."""
    entries = turn.session.items("work")
    return [path for at, paths, counts in entries if counts and at >= since for path in paths]


def last_noted(session: Session) -> dict[str, int]:
    return {path: at for at, paths, _ in session.items("work") for path in paths}


def without_others(turn: Turn, paths: set[str], since: int) -> set[str]:
    """Leave out what another window wrote since then, or is naming in a command that still runs."""
    from warmstart.base.sessions import all_sessions

    if not paths:
        return paths
    for other in all_sessions(turn.repo):
        if other.id != turn.session.id and other.alive:
            paths = paths - {path for path, at in last_noted(other).items() if at >= since}
            running = [other.get(key) for key in other.keys("call-")]
            names = {name for call in filter(None, running) for name in call["names"]}
            paths = {path for path in paths if checksum(path.rpartition("/")[2]) not in names}
    return paths
