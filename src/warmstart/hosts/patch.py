"""Reads the `*** Begin Patch` format, in which GPT models edit files under Codex, Copilot and OpenCode."""

from __future__ import annotations

import os
import re

from warmstart.guard.event import FileChange, writing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

_END = "*** End Patch"
_ADD, _UPDATE, _DELETE = "*** Add File:", "*** Update File:", "*** Delete File:"
_MOVE, _AT_END = "*** Move to:", "*** End of File"
_PATCH = r"(?s)\*\*\* Begin Patch[ \t\r]*\n.*?(?:\n\*\*\* End Patch|\Z)"
_STAND_IN = "warmstart_patch_"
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
    deleted: dict[str, FileChange] = {}
    for header, body in _sections(patch):
        path = os.path.join(folder, header.partition(":")[2].strip())
        if header.startswith(_ADD):
            deleted.pop(path, None)  # deleting a file and adding it again is how models rewrite one
            found.append(writing(path, "".join(f"{line}\n" for line in _added(body))))
        elif header.startswith(_DELETE):
            deleted[path] = FileChange(path, deleted=True)
        else:
            found.append(_update(path, body, folder))
    return [*found, *deleted.values()]


def changes_in_command(line: str, cwd: str) -> list[FileChange]:
    """The changes of each patch that a shell line hands to `apply_patch`; not of one that it only prints."""
    from warmstart.guard import shell

    patches: list[str] = []

    def set_aside(found: re.Match[str]) -> str:
        """So that neither its size nor its quotes matter to the shell's reader."""
        patches.append(found[0])
        return f"{_STAND_IN}{len(patches) - 1}"

    commands = shell.parse(re.sub(_PATCH, set_aside, line), cwd)
    numbered = {str(number): patch for number, patch in enumerate(patches)}
    printed = [(command.writes_to, command.prints() or "") for command in commands]
    saved = {name: text for targets, text in printed for name, _ in targets}
    found = []
    for command in commands:
        if command.program in ("apply_patch", "applypatch"):
            # PowerShell pipes a here-string, which reads as a command of one word.
            words = [*command.words, *command.reads_from, *(command.piped_from or command).words]
            given = " ".join([command.stdin or "", *(saved.get(word) or word for word in words)])
            for number in dict.fromkeys(re.findall(rf"{_STAND_IN}(\d+)", given)):
                found += changes(numbered.get(number, ""), command.cwd)
    return found


def _sections(patch: str) -> list[tuple[str, list[str]]]:
    sections: list[tuple[str, list[str]]] = []
    for line in _lines(patch):
        # Inside an update, an indented header is a line of context. Elsewhere the tool accepts it.
        updating = bool(sections) and sections[-1][0].startswith(_UPDATE)
        marker = line.rstrip() if updating else line.strip()
        if marker == _END:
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
