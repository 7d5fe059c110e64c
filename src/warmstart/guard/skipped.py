"""The reply of a hook that could not do its work: it lets the call through, and says so."""

from __future__ import annotations

from warmstart.base.errors import UserError
from warmstart.base.messages import say
from warmstart.base.text import one_line
from warmstart.guard.event import Event, Reply


def skipped_reply(event: Event | None, error: BaseException) -> tuple[Reply, str]:
    """The reply, and the line for stderr."""
    cause = one_line(str(error) if isinstance(error, UserError) else f"{type(error).__name__}: {error}", 300)
    line = say("guard.skipped" if event else "guard.bad_payload", cause=cause)
    reply = Reply()
    if event and (event.kind == "session_start" or _first_time(event, cause)):
        reply.notices.append(line)
        if event.kind in ("session_start", "after_tool"):
            reply.context.append(line)
    return reply, line


def _first_time(event: Event, cause: str) -> bool:
    from warmstart.base import config
    from warmstart.base.repo import Repo, find_root
    from warmstart.base.sessions import Session

    root = find_root(event.cwd)
    try:
        # The config may be the very thing that is broken.
        return not root or Session(Repo(root, config.Config(config.DEFAULTS)), event.session).once(cause)
    except (OSError, UserError):
        return True
