"""Uses the other cores when many files must be read or looked at, as in a fresh clone or in CI.

A forked copy of the process starts in a millisecond; `multiprocessing` takes twenty to import. The copy is
only ever a head start: where there can be none, or it fails, the work is simply done here.
"""

from __future__ import annotations

import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any, TypeVar

    T = TypeVar("T")

_SIGKILL = 9  # fixed by POSIX; `signal` takes a while to import
_CORE_FIELD = 36  # "processor" in proc(5), counted from the field after the command's name
_PART_FILES, _MAX_PARTS = 20, 256  # a part's number is one byte
MAX_PROCESSES = 8
MIN_SHARE = 100  # files, which take several times as long to read as a copy does to start

_own_portion = 1.0  # of the cores; a copy has only its job's
_running: list[Job] = []


class Job:
    """Begins `work` in a copy of this process. It must return plain data, and may safely be done twice."""

    def __init__(self, work: Callable[[], object], *, portion: float = 0, early: bool = True) -> None:
        """`portion` is its part of the files still to read. Unless `early`, it waits for `result`."""
        self._work, self.portion = work, portion * _free_portion()
        self._copy = _fork(work, self.portion) if early and _cores() > 1 else None
        if self._copy:
            _running.append(self)

    def __enter__(self) -> Job:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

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
        """Stop the copy, if it is still at work."""
        if self._copy:
            (process, pipe), self._copy = self._copy, None
            _running.remove(self)
            os.close(pipe)
            try:
                if not os.waitpid(process, os.WNOHANG)[0]:
                    os.kill(process, _SIGKILL)
                    os.waitpid(process, 0)
            except OSError:
                pass  # whoever started us has children reaped at once


def spread(work: Callable[[Sequence[str]], dict[str, T]], paths: Sequence[str]) -> dict[str, T]:
    """`work(paths)`, done in parts and in no particular order."""
    # More processes than cores slow each other down, so a core that is mostly another's is left to it.
    processes = min(round(_cores() * _free_portion()), MAX_PROCESSES, len(paths) // MIN_SHARE)
    count = min(len(paths) // _PART_FILES + 1, _MAX_PARTS)
    done = _done_together(lambda part: work(paths[part::count]), count, processes) if processes > 1 else {}
    found: dict[str, T] = {}
    for part in range(count):
        found.update(done[part] if part in done else work(paths[part::count]))
    return found


def _done_together(work: Callable[[int], T], parts: int, processes: int) -> dict[int, T]:
    """Files and cores differ in speed, so each process takes the next part's number from a pipe.

    The parts that a failed copy had taken are left out.
    """
    numbers, writing = os.pipe()
    os.write(writing, bytes(range(parts)))
    os.close(writing)

    home = os.getpid()

    def take() -> dict[int, T]:
        taken = {}
        # A copy stops once nobody waits for it.
        while home in (os.getpid(), os.getppid()) and (number := os.read(numbers, 1)):
            taken[number[0]] = work(number[0])
        return taken

    jobs = [Job(take) for _ in range(1, processes)]
    try:
        done = take()
        for job in jobs:
            done.update(job.result())
        return done
    finally:
        os.close(numbers)
        for job in jobs:
            job.close()


def _free_portion() -> float:
    return _own_portion - sum(job.portion for job in _running)


def _cores() -> int:
    """How many we can use. Windows cannot fork, and the libraries of macOS do not survive it."""
    if sys.platform != "linux":
        return 1
    # A copy would wait for ever on a lock that another thread held. Our timers hold none that it needs.
    threading = sys.modules.get("threading")
    if threading and sum(not isinstance(each, threading.Timer) for each in threading.enumerate()) > 1:
        return 1
    return len(os.sched_getaffinity(0))


def _fork(work: Callable[[], Any], portion: float) -> tuple[int, int] | None:
    """The copy's process id and the pipe that it answers on."""
    global _own_portion
    reading, writing = os.pipe()
    try:
        process = os.fork()
    except OSError:  # a sandbox, or a limit on processes
        process = -1
    if process == 0:
        try:
            _own_portion = portion
            _running.clear()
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
    _move_off_our_core(process)
    return process, reading


def _move_off_our_core(process: int) -> None:
    """Linux may queue a copy behind us for longer than a short job lasts. Once moved, it is free again."""
    try:
        with open("/proc/self/stat", "rb", buffering=0) as file:
            ours = int(file.read().rpartition(b")")[2].split()[_CORE_FIELD])
        allowed = os.sched_getaffinity(0)
        os.sched_setaffinity(process, allowed - {ours})
        os.sched_setaffinity(process, allowed)
    except (OSError, LookupError, ValueError):
        pass  # a sandbox may hide or refuse either
