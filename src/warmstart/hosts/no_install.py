"""Makes the commands that an agent is told runnable when warmstart is only a copy in the repository."""

from __future__ import annotations

import os
import sys

from warmstart.base.messages import say
from warmstart.base.text import shell_word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.guard.event import Event, Reply


def introduce(event: Event, reply: Reply) -> None:
    """Put the launcher on the PATH of the agent's shell where the host allows it, or else name it."""
    if event.kind not in ("session_start", "subagent_start") or _installed():
        return
    launcher = os.environ["WARMSTART_LAUNCHER"]
    command = " ".join(shell_word(path.replace(os.sep, "/")) for path in (sys.executable, launcher))
    exports = os.environ.get("CLAUDE_ENV_FILE") if event.host == "claude" else None
    if exports and os.name == "posix" and os.access(launcher, os.X_OK) and _on_path("python3"):
        with open(exports, "a", encoding="utf-8") as file:
            file.write(f'export PATH="$PATH":{shell_word(os.path.dirname(launcher))}\n')
    elif reply.context:
        reply.context.insert(0, say("setup.use_launcher", command=command))


def _installed() -> bool:
    return _on_path("warmstart") or _on_path("warmstart.exe")


def _on_path(program: str) -> bool:
    return any(os.access(os.path.join(folder, program), os.X_OK) for folder in os.get_exec_path())
