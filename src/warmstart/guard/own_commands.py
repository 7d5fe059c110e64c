"""When the agent runs warmstart itself: whose session that is, and what the person should know of it."""

from __future__ import annotations

from warmstart.base import sessions
from warmstart.base.errors import UserError
from warmstart.base.messages import say
from warmstart.base.text import one_line
from warmstart.guard import calls

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.guard.turn import Turn

_NEED_A_SESSION = ("task", "doc", "brief", "review")
_TAKE_A_TASK = (["task", "start"], ["task", "resume"], ["task", "done"])
_EXITS = (["allow"], ["doc", "restore"], ["uninstall"])  # the ways round a guard, besides `--history`


def before(turn: Turn) -> None:
    for words in _arguments(turn):
        if turn.remembers and words[0] in _NEED_A_SESSION:
            sessions.bind(turn.session, words)
        if words[:2] == ["task", "clear"] and {"--yes", "-y"} & set(words) and turn.event.can_ask:
            from warmstart.work.task_flow import clearing_preview

            name = next(iter(_operands(words)), None)
            turn.reply.ask = "\n".join([say("guard.confirm_clear"), *clearing_preview(turn.repo, name)])
            turn.did.add("asked")


def after(turn: Turn) -> None:
    for words in _arguments(turn):
        if words[:2] in _TAKE_A_TASK:
            turn.session.put(calls.HAD_TASK, True)
        if "--help" not in words and (words[:1] in _EXITS or words[:2] in _EXITS or "--history" in words):
            _show_exit(turn, " ".join(words))
    if _is_history_over_mcp(turn):
        _show_exit(turn, "doc show --history")


def asked_for(turn: Turn, retired: set[str]) -> set[str]:
    """The retired documents whose text was asked for. `--history` is the deliberate way in."""
    if _is_history_over_mcp(turn):
        return retired
    asked = set()
    for words in _arguments(turn):
        if words[0] == "review" and "--history" in words:
            return retired
        if words[:2] == ["doc", "show"] and "--history" in words:
            for name in _operands(words):
                try:
                    asked.add(turn.catalog.get(name, turn.event.cwd).path)
                except UserError:
                    return retired  # a loop variable, say: we cannot tell which, and must not withhold it
    return asked


def _arguments(turn: Turn) -> list[list[str]]:
    """Those of each `warmstart` in the shell line."""
    commands = turn.commands if turn.event.command else []
    return [list(words) for command in commands if (words := command.warmstart_arguments())]


def _operands(words: list[str]) -> list[str]:
    return [word for word in words[2:] if not word.startswith("-")]


def _is_history_over_mcp(turn: Turn) -> bool:
    return "warmstart" in turn.event.mcp_tool and bool((turn.event.mcp_arguments or {}).get("history"))


def _show_exit(turn: Turn, command: str) -> None:
    turn.reply.notices.append(say("guard.exit_used", command=one_line(command, 200)))
    turn.did.add("exit")
