"""Runs a tool call as its command, in this process, and is the one place where its errors become a result."""

from __future__ import annotations

import contextlib
import io
import os
import sys
import traceback
from collections.abc import Callable, Collection
from typing import Any

from warmstart.base import sessions
from warmstart.base.errors import UsageError, UserError
from warmstart.base.messages import say, use_language
from warmstart.base.repo import Repo, find_root
from warmstart.base.text import one_line
from warmstart.mcp import hints
from warmstart.mcp.tools import TOOLS

MAX_CHARACTERS = 60_000

Run = Callable[[list[str]], int]


class Caller:
    """Give it one call at a time: the folder, the streams, the language and the lock are the process's.

    It keeps nothing of a repository between calls, so no answer is stale.
    """

    def __init__(self, run: Run, commands: Collection[str], directory: str) -> None:
        self._run = run
        self._commands = commands
        self._directory = directory
        self._own_session = f"mcp-{os.urandom(4).hex()}"
        self._visited: set[str] = set()

    def call(self, name: str, arguments: dict[str, Any]) -> tuple[str, bool]:
        """The result's text, and whether the call failed."""
        use_language("en")  # until a repository says otherwise
        try:
            text, failed = self._call(name, arguments)
        except UserError as error:
            text, failed = str(error), True
        except Exception:
            text, failed = traceback.format_exc() + say("base.crash"), True
        if len(text) > MAX_CHARACTERS:
            text = f"{text[:MAX_CHARACTERS]}\n{say('mcp.cut', count=len(text) - MAX_CHARACTERS)}"
        return "\n\n".join(filter(None, [text, hints.for_text(text, self._commands)])), failed

    def _call(self, name: str, arguments: dict[str, Any]) -> tuple[str, bool]:
        if name not in TOOLS:
            raise UsageError(say("mcp.unknown_tool", name=one_line(name, 40), tools=", ".join(TOOLS)))
        directory = self._folder(arguments.get("directory") or "")
        repo = Repo.open(directory)
        # Under a host that names its session, the hooks and the shell must see our claims as theirs.
        session = sessions.current(repo) or sessions.Session(repo, self._own_session)
        words = TOOLS[name].command_line(arguments, session.id)
        self._visited.add(repo.root)
        if session.idle_seconds() is not None:
            with contextlib.suppress(OSError):
                session.touch()
        status, result, notes = self._captured(words, directory)
        if notes.startswith("usage:"):  # a command line's usage is no help in calling a tool
            notes = notes.rpartition(": error: ")[2]
        # `check` ends with 1 when it finds errors. That is its answer, not a failure of the call.
        return "\n".join(filter(None, [result, notes])), bool(status) and not result

    def _folder(self, given: object) -> str:
        folder = os.path.join(self._directory, os.path.expanduser(str(given)))
        if not os.path.isdir(folder) or not find_root(folder):
            raise UserError(say("mcp.no_directory", path=one_line(folder, 300)))
        return folder

    def _captured(self, words: list[str], directory: str) -> tuple[int, str, str]:
        out, err = (io.TextIOWrapper(io.BytesIO(), encoding="utf-8") for _ in range(2))
        # To a command, a text of `-` means stdin. Here it is just that text.
        protocol, sys.stdin = sys.stdin, io.TextIOWrapper(io.BytesIO(b"-"))
        try:
            os.chdir(directory)
            with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
                status = self._run(words)
        finally:
            sys.stdin = protocol
            os.chdir(os.path.abspath(os.sep))  # Windows cannot remove a worktree that a process is in
        out.seek(0)
        err.seek(0)
        return status, out.read().rstrip(), err.read().rstrip()

    def close(self) -> None:
        """Our own session's claims end with it. A host's session is for its hooks to end."""
        for root in self._visited:
            with contextlib.suppress(UserError, OSError):
                sessions.Session(Repo(root), self._own_session).end()
