"""After a tool: withhold retired text, judge what was written, and say what bears on the files touched."""

from __future__ import annotations

from warmstart.base.messages import say
from warmstart.guard import calls, standing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.guard.turn import Turn

MAX_DECISIONS = 3
SUBSTANTIAL_FILES, SUBSTANTIAL_EDITS = 3, 8
_EXITS = (["allow"], ["doc", "restore"], ["uninstall"])


def after_tool(turn: Turn) -> None:
    event = turn.event
    touched = [path for path in map(turn.own_path, event.reads) if path]
    documents = [name for name in event.reads if touched and turn.places.of(touched[0])]
    # Every line of a live file stays. A retired one gets here only if the hook before the read timed out.
    if any(event.outputs) and (not touched or _was_retired(turn, documents)):
        from warmstart.guard.withhold import withhold

        withhold(turn, touched[0] if len(touched) == 1 else "")
    written: list[str] = []
    if turn.session.written_at("patched"):
        from warmstart.guard.edits import after_patches

        after_patches(turn)
    if event.changes:
        from warmstart.guard.edits import after_edit

        written += after_edit(turn)
        standing.catch_up(turn, set(written))
    if event.command:
        from warmstart.guard.shell_results import after_shell

        named, changed = after_shell(turn)
        touched, written = touched + named, written + changed
        if any(map(turn.places.of, named)):
            from warmstart.guard.shell_files import printed_files

            documents += [name for command in turn.commands for name in printed_files(command)]
        _show_exits(turn)
    if documents:
        from warmstart.guard.reads import remark_on_status

        remark_on_status(turn, documents)
    if "warmstart" in event.mcp_tool:  # our own tools give their advice themselves
        if (event.mcp_arguments or {}).get("history"):
            _show_exit(turn, "doc show --history")
    elif event.mcp_tool or ("gh" in event.command and "issue" in event.command):
        _advise_on_issues(turn)
    if touched or written:
        _say_what_governs(turn, [*written, *touched])
    if written:
        calls.note_work(turn, written)
        _suggest_a_task(turn)


def _was_retired(turn: Turn, documents: list[str]) -> bool:
    if not documents:
        return False
    from warmstart.guard.reads import retired_among

    lines, level = retired_among(turn, documents)
    return bool(lines) and level == "error"


def _say_what_governs(turn: Turn, paths: list[str]) -> None:
    from warmstart.docs.drift import governing

    found = {line: path for path in paths[:20] for _, line in governing(turn.catalog, path)}
    fresh = [(line, path) for line, path in found.items() if turn.once(f"governs:{line}")]
    for line, path in fresh[:MAX_DECISIONS]:
        turn.tell(say("guard.governs", line=line, path=path))
    if rest := fresh[MAX_DECISIONS:]:
        from warmstart.base.text import shell_word

        turn.tell(say("guard.governs_more", count=len(rest), path=shell_word(rest[0][1])))


def _suggest_a_task(turn: Turn) -> None:
    if turn.event.agent or turn.session.get("task-suggested"):
        return
    work = calls.work(turn)
    if len(set(work)) >= SUBSTANTIAL_FILES or len(work) >= SUBSTANTIAL_EDITS:
        from warmstart.tasks.board import Board

        turn.session.put("task-suggested", True)
        if not turn.session.get("had-task") and not Board(turn.repo).held(turn.session):
            turn.tell(say("guard.no_task"))


def _show_exits(turn: Turn) -> None:
    for words in turn.our_commands():
        if words[:2] in (["task", "start"], ["task", "resume"], ["task", "done"]):
            turn.session.put("had-task", True)
        if "--help" not in words and (words[:1] in _EXITS or words[:2] in _EXITS or "--history" in words):
            _show_exit(turn, " ".join(words))


def _show_exit(turn: Turn, command: str) -> None:
    from warmstart.base.text import one_line

    turn.reply.notices.append(say("guard.exit_used", command=one_line(command, 200)))
    turn.did.add("exit")


def _advise_on_issues(turn: Turn) -> None:
    event = turn.event
    if not event.command and "issue" not in event.mcp_tool.lower() and "execute" not in event.mcp_tool:
        return
    from warmstart.issues import doors

    drafts = doors.from_tool(event.mcp_tool, event.mcp_arguments or {}) if event.mcp_tool else []
    drafts += doors.from_commands(turn.commands) if event.command else []
    for draft in drafts[:10]:
        from warmstart.work.advice import advise

        if advice := advise(turn.repo, draft, "\n".join(event.outputs) if len(drafts) == 1 else ""):
            turn.tell_once(advice)
            turn.did.add("advised")
