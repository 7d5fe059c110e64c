"""Uses the other cores when many files must be read at once, as in a fresh clone or in CI.

A forked copy of the process starts in a millisecond; `multiprocessing` takes twenty to import. The copy is
only ever a head start: where there can be none, or it fails, the work is simply done here.
"""

from __future__ import annotations

import marshal
import os
import sys
from functools import partial

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any, TypeVar

    T = TypeVar("T")

_SIGKILL = 9  # fixed by POSIX; `signal` takes a while to import
MAX_PROCESSES = 8
MIN_SHARE = 100  # files, which take several times as long to read as a copy does to start


class Job:
    """Begins `work` in a copy of this process. It must return plain data, and may safely be done twice."""

    def __init__(self, work: Callable[[], object]) -> None:
        self._work = work
        self._copy = _fork(work) if _cores() > 1 else None

    def result(self) -> Any:
        """What `work` returns. An error in it is raised here, by doing it again."""
        if self._copy:
            try:
                with open(self._copy[1], "rb", closefd=False) as pipe:
                    return marshal.loads(pipe.read())
            except (EOFError, ValueError):
                pass  # it raised, or was killed
        return self._work()

    def close(self) -> None:
        """Call this however the caller ends, so that no copy outlives it."""
        if self._copy:
            (process, pipe), self._copy = self._copy, None
            os.close(pipe)
            try:
                if not os.waitpid(process, os.WNOHANG)[0]:
                    os.kill(process, _SIGKILL)
                    os.waitpid(process, 0)
            except OSError:
                pass  # whoever started us has children reaped at once


def spread(work: Callable[[Sequence[str]], dict[str, T]], paths: Sequence[str]) -> dict[str, T]:
    """`work(paths)`, done in shares and in no particular order."""
    count = max(1, min(_cores(), MAX_PROCESSES, len(paths) // MIN_SHARE))
    jobs = [Job(partial(work, paths[share::count])) for share in range(1, count)]
    try:
        found = work(paths[::count])
        for job in jobs:
            found.update(job.result())
        return found
    finally:
        for job in jobs:
            job.close()


def _cores() -> int:
    """How many we can use. Windows cannot fork, and the libraries of macOS do not survive it."""
    if sys.platform != "linux":
        return 1
    # A copy would wait for ever on a lock that another thread held. Our timers hold none that it needs.
    threading = sys.modules.get("threading")
    if threading and sum(not isinstance(each, threading.Timer) for each in threading.enumerate()) > 1:
        return 1
    return len(os.sched_getaffinity(0))


def _fork(work: Callable[[], Any]) -> tuple[int, int] | None:
    """The copy's process id and the pipe that it answers on."""
    reading, writing = os.pipe()
    try:
        process = os.fork()
    except OSError:  # a sandbox, or a limit on processes
        process = -1
    if process == 0:
        try:
            os.close(reading)
            nowhere = os.open(os.devnull, os.O_RDWR)
            for stream in {0, 1, 2} - {writing}:  # nobody who reads our output should wait for the copy
                os.dup2(nowhere, stream)
            with open(writing, "wb") as pipe:
                pipe.write(marshal.dumps(work()))
        finally:
            os._exit(0)
    os.close(writing)
    if process < 0:
        os.close(reading)
        return None
    return process, reading
