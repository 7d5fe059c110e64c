"""Reads the `*** Begin Patch` format, in which GPT models edit files under Codex, Copilot and OpenCode."""

from __future__ import annotations

import os
import re

from warmstart.guard.event import FileChange, writing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

BEGIN, END = "*** Begin Patch", "*** End Patch"
_ADD, _UPDATE, _DELETE = "*** Add File:", "*** Update File:", "*** Delete File:"
_MOVE, _AT_END = "*** Move to:", "*** End of File"
_RUNS_PATCH = r"(?:^|[;&|(])[ \t]*apply_?patch\b"
_CHANGES_FOLDER = r"""(?:^|[;&(])[ \t]*cd[ \t]+(?:'([^']*)'|"([^"]*)"|([^\s;&]+))"""
# The tool forgives these when it looks for a hunk's place, so a guard has to find that place too.
_TYPOGRAPHY = str.maketrans("‐‑‒–—―−‘’‚‛“”„‟\xa0\u3000", "-------''''\"\"\"\"  ")
_COMPARISONS: tuple[Callable[[str], str], ...] = (
    str,
    str.rstrip,
    str.strip,
    lambda line: line.strip().translate(_TYPOGRAPHY),
)


def changes(patch: str, folder: str = "") -> list[FileChange]:
    """Every file that a patch adds, updates, moves or deletes. Relative paths are joined to `folder`."""
    found = []
    for header, body in _sections(patch):
        path = os.path.join(folder, header.partition(":")[2].strip())
        if header.startswith(_ADD):
            found.append(writing(path, "".join(f"{line}\n" for line in _added(body))))
        elif header.startswith(_DELETE):
            found.append(FileChange(path, deleted=True))
        else:
            found.append(_update(path, body, folder))
    return found


def changes_in_command(command: str) -> list[FileChange]:
    """The changes of each patch that a shell command hands to `apply_patch`; not of one it only prints."""
    found, folder = [], ""
    script, begun, rest = command.partition(BEGIN)
    while begun:
        patch, _, rest = rest.partition(END)
        for words in re.findall(_CHANGES_FOLDER, script, re.MULTILINE):
            folder = os.path.join(folder, "".join(words))
        if re.search(_RUNS_PATCH, script.rstrip().rpartition("\n")[2]):
            found += changes(patch, folder)
        script, begun, rest = rest.partition(BEGIN)
    return found


def _sections(patch: str) -> list[tuple[str, list[str]]]:
    sections: list[tuple[str, list[str]]] = []
    for line in _lines(patch):
        # Inside an update, an indented header is a line of context. Elsewhere the tool accepts it.
        updating = bool(sections) and sections[-1][0].startswith(_UPDATE)
        marker = line.rstrip() if updating else line.strip()
        if marker == END:
            break
        if marker.startswith((_ADD, _UPDATE, _DELETE)):
            sections.append((marker, []))
        elif sections:
            sections[-1][1].append(line)
    return sections


def _lines(text: str) -> list[str]:
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []


def _added(body: list[str]) -> list[str]:
    return [line[1:] for line in body if line.startswith("+")]


def _update(path: str, body: list[str], folder: str) -> FileChange:
    moved_to = None
    if body and body[0].startswith(_MOVE):
        moved_to = os.path.join(folder, body.pop(0).removeprefix(_MOVE).strip())
    removed = {line[1:] for line in body if line.startswith("-")}
    added = "\n".join(line for line in _added(body) if line not in removed)
    return FileChange(path, edit=lambda text: _apply(body, text), moved_to=moved_to, added=added)


def _hunks(body: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Each hunk, with the line after its `@@` that says where to start looking."""
    anchor = ""
    lines: list[str] = []
    for line in body:
        if line.startswith("@@"):
            yield anchor, lines
            anchor, lines = line[2:].removeprefix(" "), []
        else:
            lines.append(line)
    yield anchor, lines


def _apply(body: list[str], text: str) -> str | None:
    """The text after the hunks, or None if one has no place, in which case the tool fails as well."""
    finder = _Finder(_lines(text))
    result: list[str] = []
    appended: list[str] = []
    copied = position = 0
    for anchor, lines in _hunks(body):
        if anchor.strip():
            if (found := finder.find([anchor], position)) is None:
                return None
            position = found + 1
        at_end = lines[-1:] == [_AT_END]
        lines = lines[:-1] if at_end else lines
        while lines and not lines[-1]:  # blank lines between hunks
            lines.pop()
        old = [line[1:] for line in lines if not line.startswith("+")]
        if not old:
            appended += _added(lines)
            continue
        start = finder.find(old, max(position, len(finder.lines) - len(old)) if at_end else position)
        if start is None:
            return None
        result += finder.lines[copied:start] + [line[1:] for line in lines if not line.startswith("-")]
        copied = position = start + len(old)
    return "".join(f"{line}\n" for line in [*result, *finder.lines[copied:], *appended])


class _Finder:
    """Finds a run of lines by the strictest comparison that has a match."""

    def __init__(self, lines: list[str]) -> None:
        self.lines = lines
        self._views: dict[int, tuple[str, list[int]]] = {}

    def find(self, wanted: list[str], start: int) -> int | None:
        from bisect import bisect_left
        from itertools import accumulate

        for level, reduce in enumerate(_COMPARISONS):
            if level not in self._views:
                reduced = [f"{reduce(line)}\n" for line in self.lines]
                self._views[level] = "\n" + "".join(reduced), [0, *accumulate(map(len, reduced))]
            text, offsets = self._views[level]
            offset = text.find("\n" + "".join(f"{reduce(line)}\n" for line in wanted), offsets[start])
            if offset >= 0:
                return bisect_left(offsets, offset)
        return None
