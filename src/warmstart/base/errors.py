"""A user's mistakes. Any other exception is our crash, and each face shows it as one."""

from __future__ import annotations


class UserError(Exception):
    """Something was refused or is wrong; the message names the next step."""

    exit_status = 1


class UsageError(UserError):
    """The command line itself is wrong."""

    exit_status = 2


class Unreadable(UserError):
    """Text that cannot be understood. A parser knows the line; its caller adds the path."""

    def __init__(self, reason: str, *, path: str = "", line: int | None = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self.path = path
        self.line = line

    def at(self, path: str) -> Unreadable:
        return Unreadable(self.reason, path=path, line=self.line)

    def __str__(self) -> str:
        place = f"{self.path}:{self.line}" if self.path and self.line else self.path
        return f"{place}: {self.reason}" if place else self.reason
