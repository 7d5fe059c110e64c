"""Before a tool: refuse to read a retired document or to change a frozen one.

This runs before every call, so it looks only at the files that the call names.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.guard.turn import Turn


def before_tool(turn: Turn) -> None:
    event = turn.event
    reads, changes = list(event.reads), list(event.changes)
    if event.command and _may_name_documents(turn):
        from warmstart.guard.shell_files import file_changes, printed_files

        reads += [name for command in turn.commands for name in printed_files(command)]
        changes += [change for command in turn.commands for change in file_changes(command)]
    changes = [each for each in changes if _is_governed(turn, each.path) or _is_governed(turn, each.moved_to)]
    reads = [name for name in reads if _is_governed(turn, name)]
    if changes:
        from warmstart.guard.writes import refuse_frozen

        refuse_frozen(turn, changes)
    if reads and not turn.reply.deny:
        from warmstart.guard.reads import refuse_retired

        refuse_retired(turn, reads)
    if turn.reply.deny:
        turn.did.add("denied")
    elif event.command:
        from warmstart.guard import calls

        if turn.may_be_ours:
            from warmstart.guard import own_commands

            own_commands.before(turn)
        calls.begin(turn)
        if event.changes:  # a patch sent through the shell, which no hook will follow
            paths = [turn.own_path(each.moved_to or each.path) for each in event.changes]
            turn.session.add(calls.PATCHED, list(filter(None, paths)))


def _may_name_documents(turn: Turn) -> bool:
    """A quick test that spares most shell lines from being parsed."""
    line = turn.event.command.lower()
    if ".md" in line or any(place.folder.lower().partition("/")[0] in line for place in turn.places.all):
        return True
    here = turn.repo.relative(turn.event.cwd)
    return bool(here and (turn.places.of(f"{here}/") or turn.places.inside(here)))


def _is_governed(turn: Turn, name: str | None) -> bool:
    found = turn.locate(name) if name else None
    if found is None:
        return False
    places = turn.places_of(found[0])
    return bool(places.of(found[1]) or places.inside(found[1]))
