"""Puts a retired document's label where a tool's output holds its text."""

from __future__ import annotations

import os

from warmstart.base.messages import say
from warmstart.guard.printed import Printed
from warmstart.guard.prose import Index
from warmstart.guard.turn import absolute

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.guard.by_name import Names
    from warmstart.guard.turn import Turn


def withhold(turn: Turn, read: str = "") -> None:
    """`read` is a retired document of which the whole output is the text."""
    index = Index(turn.catalog)
    outputs = [Printed(text) for text in turn.event.outputs if index.paths]
    for printed in outputs:
        if read and printed.text:
            printed.origins = dict.fromkeys(range(len(printed.lines)), read)
        else:
            _trace(turn, index, printed)
    paths = {path for printed in outputs for path in printed.origins.values() if path}
    if not paths:
        return
    from warmstart.docs.withholding import RETIRED_READ
    from warmstart.guard.labels import exempt, labels

    if turn.may_be_ours:
        from warmstart.guard.own_commands import asked_for

        paths -= asked_for(turn, paths)
    shown = labels(turn.catalog, sorted(path for path in paths if not exempt(turn.repo, path)))
    if shown and turn.event.can_replace and turn.repo.config.rules.get(RETIRED_READ.code) != "warn":
        turn.reply.outputs = [_replace(printed, index, shown) for printed in outputs]
        turn.did.add("withheld")
        turn.tell_once(say("guard.withheld_why"))
    elif shown:
        named = " ".join(list(shown.values())[:5])
        turn.tell(say("guard.leaked", labels=named))


def _trace(turn: Turn, index: Index, printed: Printed) -> None:
    """Note the retired document behind each line that has one."""
    names = None
    if index.may_be_named_in(printed.text) or printed.folded():
        names = _follow_names(turn, index, printed)
        folded = {n for n in printed.folded() if not names.starts_with_live_file(printed.lines[n])}
        if folded:
            printed.unfold(folded)
    hits = printed.known_keys(index)
    named = index.named_in(turn.event.command)
    if hits or named:
        from warmstart.guard.by_prose import follow_prose

        follow_prose(printed, names or _follow_names(turn, index, printed), hits, named)


def _follow_names(turn: Turn, index: Index, printed: Printed) -> Names:
    from warmstart.guard import by_name

    names = by_name.Names(index, _folders(turn), turn.catalog.listing)
    by_name.follow_prefixes(printed, names)
    if "@@" in printed.text:
        by_name.follow_diffs(printed, names)  # a source file's hunks are live, even those of old versions
    return names


def _folders(turn: Turn) -> list[str]:
    """Where a relative path in the output may start from."""
    event = turn.event
    folders = [event.cwd, turn.repo.root]
    if event.output_folder:
        folders.append(absolute(event.output_folder, event.cwd))
    if "cd " in event.command or "pushd " in event.command:
        folders[:0] = [command.cwd for command in turn.commands]
    if "git -C" in event.command:
        elsewhere = [each for each in turn.commands if each.words[:2] == ["git", "-C"] and each.words[2:]]
        folders[:0] = [absolute(each.words[2], each.cwd) for each in elsewhere]
    return list(dict.fromkeys(map(os.path.normpath, folders)))


def _replace(printed: Printed, index: Index, shown: dict[str, str]) -> str:
    """One line for each document, where its text first stood."""
    lines: dict[str, list[int]] = {}
    for number, path in printed.origins.items():
        if path in shown:
            lines.setdefault(path, []).append(number)
    changes: dict[int, str | None] = {}
    for path, numbers in lines.items():
        changes |= dict.fromkeys(numbers)
        changes[min(numbers)] = say("guard.withheld", count=len(numbers), label=shown[path])
        # `cat` joins the next file's first line to a last line that has no end.
        ending, last = index.record(path).text.rpartition("\n")[2], max(numbers)
        following = printed.raw[last].partition(ending)[2] if ending else ""
        if following.lstrip("\"', ").startswith(("#", "---")):
            changes[last] = (changes[last] or "") + following
    return printed.rewritten(changes)
