"""Puts a retired document's label where a tool's output holds its text."""

from __future__ import annotations

import os

from warmstart.base.errors import UserError
from warmstart.base.messages import say
from warmstart.guard.printed import Printed
from warmstart.guard.prose import Index
from warmstart.guard.turn import absolute

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.guard.turn import Turn


def withhold(turn: Turn) -> None:
    index = Index(turn.catalog)
    outputs = turn.event.outputs
    origins = [_trace(turn, index, Printed(text)) for text in outputs if index.paths]
    paths = {path for each in origins for path in each.values()}
    if not paths:
        return
    from warmstart.docs.withholding import RETIRED_READ
    from warmstart.guard.labels import exempt, labels

    asked = _asked_for(turn, paths)
    shown = labels(turn.catalog, sorted(path for path in paths - asked if not exempt(turn.repo, path)))
    if shown and turn.event.can_replace and turn.repo.config.rules.get(RETIRED_READ.code) != "warn":
        pairs = zip(outputs, origins, strict=True)
        turn.reply.outputs = [_replace(text, found, shown) for text, found in pairs]
        turn.did.add("withheld")
        turn.tell_once(say("guard.withheld_why"))
    elif shown:
        named = "; ".join(" ".join(filter(None, pair)) for pair in list(shown.values())[:5])
        turn.tell(say("guard.leaked", labels=named))


def _trace(turn: Turn, index: Index, printed: Printed) -> dict[int, str]:
    """The retired document behind each line that has one."""
    names = None
    if index.may_be_named_in(printed.text):
        from warmstart.guard import by_name

        names = by_name.Names(index, _folders(turn))
        by_name.follow_prefixes(printed, names)
        if "\n@@" in printed.text or " @@" in printed.text:
            by_name.follow_diffs(printed, names)
    if owners := index.owners({key for number in printed.unexplained() for key in printed.keys(number)}):
        from warmstart.guard import by_name, by_prose

        if names is None:
            names = by_name.Names(index, _folders(turn))
            by_name.follow_diffs(printed, names)  # a source file's hunks are live, even those of old versions
        by_prose.follow_prose(printed, names, owners)
    return {number: path for number, path in printed.origins.items() if path}


def _folders(turn: Turn) -> list[str]:
    """Where a relative path in the output may start from."""
    event = turn.event
    folders = [event.cwd, turn.repo.root]
    if event.output_folder:
        folders.append(absolute(event.output_folder, event.cwd))
    if "cd " in event.command or "pushd " in event.command:
        folders[:0] = [command.cwd for command in turn.commands]
    return list(dict.fromkeys(map(os.path.normpath, folders)))


def _asked_for(turn: Turn, paths: set[str]) -> set[str]:
    """`doc show --history` is the deliberate way in, by the shell or over MCP."""
    if "warmstart" in turn.event.mcp_tool and (turn.event.mcp_arguments or {}).get("history"):
        return paths
    asked = set()
    for words in turn.our_commands():
        if words[:2] == ["doc", "show"] and "--history" in words:
            for name in (word for word in words[2:] if not word.startswith("-")):
                try:
                    asked.add(turn.catalog.get(name, turn.event.cwd).path)
                except UserError:
                    return paths  # a loop variable, say: we cannot tell which, and must not withhold it
    return asked


def _replace(text: str, origins: dict[int, str], shown: dict[str, tuple[str, str]]) -> str:
    """One line for each document, where its text first stood."""
    counts: dict[str, int] = {}
    for path in origins.values():
        counts[path] = counts.get(path, 0) + 1
    kept = []
    for number, line in enumerate(text.split("\n")):
        path = origins.get(number, "")
        if path not in shown:
            kept.append(line)
        elif count := counts.pop(path, 0):
            kept.append(say("guard.withheld", count=count, label=" ".join(filter(None, shown[path]))))
    return "\n".join(kept)
