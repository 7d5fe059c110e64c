"""Runs a reviewer's program for a bounded time, and leaves none of its processes behind."""

from __future__ import annotations

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import IO

from warmstart.base.errors import UserError
from warmstart.base.messages import say

MAX_OUTPUT_BYTES = 16 * 1024 * 1024
_POLL_SECONDS = 0.2


class ReviewerError(UserError):
    """The reviewer gave no usable answer. That is never a pass."""


@dataclass
class Finished:
    status: int
    stdout: str
    stderr: str


def locate(program: str) -> str | None:
    """A program's absolute path. It is never found by way of the current folder, which is the repository."""
    folders = os.pathsep.join(filter(os.path.isabs, os.get_exec_path()))
    found = shutil.which(os.path.expanduser(program), path=folders)
    return found if found and os.path.isabs(found) else None


def run(
    name: str, argv: Sequence[str], text: str, folder: str, environment: Mapping[str, str], seconds: float
) -> Finished:
    # Files, not pipes: a grandchild that keeps a pipe open would keep us waiting.
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        given.write(text.encode(errors="replace"))
        given.seek(0)
        try:
            child = subprocess.Popen(
                argv, stdin=given, stdout=out, stderr=err, cwd=folder, env=environment, start_new_session=True
            )
        except OSError as error:
            raise ReviewerError(say("review.not_started", reviewer=name, cause=error.strerror)) from error
        deadline = time.monotonic() + seconds
        with _ended_with_us(child):
            while child.returncode is None:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    child.wait(_POLL_SECONDS)
                if sum(os.fstat(each.fileno()).st_size for each in (out, err)) > MAX_OUTPUT_BYTES:
                    raise ReviewerError(say("review.flood", reviewer=name, limit=MAX_OUTPUT_BYTES >> 20))
                if child.returncode is None and time.monotonic() > deadline:
                    raise ReviewerError(say("review.slow", reviewer=name, seconds=f"{seconds:g}"))
        return Finished(child.returncode, _text(out), _text(err))


def _text(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read().decode(errors="replace")


@contextlib.contextmanager
def _ended_with_us(child: subprocess.Popen[bytes]) -> Iterator[None]:
    """The child has a session of its own, so a signal that ends us would not reach it."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    fatal = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        _kill_tree(child)
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)


def _kill_tree(child: subprocess.Popen[bytes]) -> None:
    if sys.platform != "win32":
        with contextlib.suppress(ProcessLookupError, PermissionError):  # macOS says the latter of zombies
            os.killpg(child.pid, signal.SIGKILL)
    elif child.poll() is None:
        taskkill = os.path.join(os.environ["SYSTEMROOT"], "System32", "taskkill.exe")
        subprocess.run([taskkill, "/T", "/F", "/PID", str(child.pid)], capture_output=True)
    child.wait()
