"""What a host tells us and what we answer, in no host's terms."""

from __future__ import annotations

from warmstart.base.paths import native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence
    from typing import Any, Literal

    Kind = Literal[
        "session_start",
        "subagent_start",
        "prompt",
        "before_tool",
        "after_tool",
        "before_compact",
        "stop",
        "session_end",
    ]


class FileChange:
    """One file that an edit tool writes. Paths are as the host gave them: absolute, or relative to `cwd`."""

    def __init__(
        self,
        path: str,
        *,
        edit: Callable[[str], str | None] | None = None,
        deleted: bool = False,
        moved_to: str | None = None,
        before: str | None = None,
        added: str | None = None,
    ) -> None:
        self.path = path
        self.edit = edit  # the text afterwards, given the text now; None where that cannot be told
        self.deleted = deleted
        self.moved_to = moved_to
        # After the tool: the whole earlier text if the host has it, else the text that the call put in.
        self.before = before
        self.added = added


def writing(path: str, content: str, before: str | None = None) -> FileChange:
    """A tool that writes a whole file."""
    return FileChange(path, edit=lambda _: content, before=before)


def replacing(path: str, old: str, new: str, every: bool = False, before: str | None = None) -> FileChange:
    """A tool that replaces one text with another. Such tools overlook a difference in line ends."""

    def edit(text: str) -> str | None:
        text, wanted = text.replace("\r\n", "\n"), old.replace("\r\n", "\n")
        return text.replace(wanted, new, -1 if every else 1) if wanted in text else None

    kept = set(old.splitlines())
    added = "\n".join(line for line in new.splitlines() if line not in kept)
    return FileChange(path, edit=edit, before=before, added=added)


class Event:
    """Set only what the host provides."""

    session: str = ""
    agent: str = ""  # a subagent's id; it shares its parent's session but not its context
    project: str = ""  # where the host was started, for when `cwd` has left the repository
    source: str = "startup"  # session_start: startup, resume, clear or compact. session_end: clear, or other
    prompt: str = ""
    rebrief: bool = False  # the history was compacted and no event said so: the brief is due again
    # A tool call is whichever of these it does; a patch sent through the shell has a command and changes.
    call: str = ""  # its id, the same before and after
    reads: Sequence[str] = ()
    changes: Sequence[FileChange] = ()
    command: str = ""
    mcp_tool: str = ""
    mcp_arguments: Mapping[str, Any] | None = None
    outputs: Sequence[str] = ()  # what a shell, search, read or MCP tool printed, a text per stream
    output_folder: str = ""  # paths in the outputs may be relative to this, besides `cwd`
    seconds: float | None = None  # how long the tool ran
    changed_paths: Sequence[str] = ()  # files that the host saw a shell command change
    # What the host can do with this reply:
    hears: bool = True  # context reaches the model; if not, it is kept for the next event that hears
    can_ask: bool = False
    can_replace: bool = True
    attended: bool = True  # a person is there
    continued: bool = False  # stop: the agent is only running because a hook made it

    def __init__(self, host: str, kind: Kind, cwd: str, payload: Mapping[str, Any]) -> None:
        self.host = host
        self.kind: Kind = kind
        self.cwd = native(cwd)
        self.payload = payload  # for the adapter alone


class Reply:
    def __init__(self) -> None:
        self.deny = ""  # refuse the tool call or prompt, and why
        self.ask = ""  # have the person confirm the tool call
        # For the model; at stop a reminder, and before compaction for the summariser.
        self.context: list[str] = []
        self.notices: list[str] = []  # for the person
        self.outputs: list[str] | None = None  # in place of `Event.outputs`, one for one

    @property
    def text(self) -> str:
        return "\n".join(self.context)
