"""After a tool: withhold retired text, judge what was written, and say what bears on the files touched."""

from __future__ import annotations

from warmstart.base.messages import say
from warmstart.guard import calls, news

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.guard.event import Event
    from warmstart.guard.turn import Turn

MAX_DECISIONS = 3
SUBSTANTIAL_FILES, SUBSTANTIAL_EDITS = 3, 8


def after_tool(turn: Turn) -> None:
    event = turn.event
    touched = [path for path in map(turn.own_path, event.reads) if path]
    documents = [name for name in event.reads if touched and turn.places.of(touched[0])]
    # Every line of a live file stays. A retired one gets here only if the hook before the read timed out.
    if any(event.outputs) and (not touched or _was_retired(turn, documents)):
        from warmstart.guard.withhold import withhold

        withhold(turn, touched[0] if len(touched) == 1 else "")
    written: list[str] = []
    if turn.session.written_at(calls.PATCHED):
        from warmstart.guard.edits import after_patches

        after_patches(turn)
    if event.changes:
        from warmstart.guard.edits import after_edit

        written += after_edit(turn)
        news.catch_up(turn, set(written))
    if event.command:
        from warmstart.guard.shell_results import after_shell

        named, changed = after_shell(turn)
        touched, written = touched + named, written + changed
        if any(map(turn.places.of, named)):
            from warmstart.guard.shell_files import printed_files

            documents += [name for command in turn.commands for name in printed_files(command)]
    if documents:
        from warmstart.guard.reads import remark_on_status

        remark_on_status(turn, documents)
    if turn.may_be_ours:
        from warmstart.guard import own_commands

        own_commands.after(turn)
    if _may_write_an_issue(event):
        from warmstart.guard.issue_advice import advise_on_issues

        advise_on_issues(turn)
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


def _may_write_an_issue(event: Event) -> bool:
    tool = event.mcp_tool
    if "warmstart" in tool:
        return False  # our own tools give their advice themselves
    return (
        "issue" in tool.lower() or "execute" in tool or ("gh" in event.command and "issue" in event.command)
    )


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
        if not turn.session.get(calls.HAD_TASK) and not Board(turn.repo).held(turn.session):
            turn.tell(say("guard.no_task"))
