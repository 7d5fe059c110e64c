"""Failures that callers tell apart. Any other `UserError`, a bad token above all, is final."""

from __future__ import annotations

from collections.abc import Iterable

from warmstart.base.errors import UserError


class Unavailable(UserError):
    """The service is out of reach or out of order. Only this lets a read fall back on the cache."""


class Transient(Unavailable):
    """Worth another try: after `wait` seconds, if the service said how long."""

    def __init__(self, message: str, wait: float | None = None) -> None:
        super().__init__(message)
        self.wait = wait


class Throttled(Transient):
    """A rate limit. Unlike after a timeout or a 5xx, the request is known to have done nothing."""


class TimedOut(Transient):
    """No answer. Each such try is slow, so there are fewer of them."""


class Refused(UserError):
    """The service understood the request and would not do it."""

    def __init__(self, message: str, fields: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.fields = set(fields)  # Those that it objected to.


class TooLong(Refused):
    """Sending the same text again cannot help."""


class Missing(Refused):
    """No such thing, or none that this token may see."""
