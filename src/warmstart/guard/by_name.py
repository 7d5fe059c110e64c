"""Finds the lines of an output that it attributes to a retired document itself, as grep and diff do."""

from __future__ import annotations

import os
import re

from warmstart.base.text import nfc
from warmstart.guard.printed import LIVE
from warmstart.guard.prose import joined, unnumbered, words_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.guard.printed import Printed
    from warmstart.guard.prose import Index

_SUFFIX = r"(?i)\.(?:md|markdown|mdx|txt|rst|adoc)(?![a-z0-9])"
_PREFIX = r"[^:\0]{1,400}?(?=-\d+-)|[^:\0]{1,400}(?=[:\0])"


class Names:
    """What printed paths mean. `folders` are the absolute folders that a relative one may start from."""

    def __init__(self, index: Index, folders: list[str]) -> None:
        self.index = index
        self._folders = folders
        self._retired = {nfc(path): path for path in index.paths}
        self._by_name = {composed.rpartition("/")[2]: path for composed, path in self._retired.items()}
        self._known: dict[str, str | None] = {}

    def file(self, name: str) -> str | None:
        """The retired document that a path means; LIVE for another file; None if it is no path."""
        if name not in self._known:
            self._known[name] = self._find(name.replace("\\", "/"))
        return self._known[name]

    def _find(self, name: str) -> str | None:
        repo = self.index.repo
        if self._folders[0] == repo.root and (path := self._retired.get(nfc(name.removeprefix("./")))):
            return path
        for folder in self._folders if "\0" not in name else ():
            if os.path.isfile(os.path.join(folder, name)):
                inside = repo.relative(name, folder)
                # Another checkout's file may be live there, so only its prose can tell.
                return None if inside is None else self._retired.get(nfc(inside), LIVE)
        # History prints a document under the path that it had before it was archived.
        return self._by_name.get(nfc(name.rpartition("/")[2]))

    def starts_with_live_file(self, line: str) -> bool:
        found = re.match(_PREFIX, line)
        return found is not None and self.file(found.group()) == LIVE

    def leading(self, line: str) -> tuple[str | None, str, bool]:
        """The document that a line starts with, the rest of the line, and whether a revision came first."""
        if found := re.search(_SUFFIX, line[:600]) if "." in line else None:
            name, rest = line[: found.end()].strip(" \t\"'=>#*:-"), line[found.end() :]
            revision, _, bare = name.partition(":")
            if (not bare or os.path.isabs(name)) and (path := self.file(name)) is not None:
                return path, rest, False
            if bare and " " not in revision and self.file(revision) is None and (path := self.file(bare)):
                return path, rest, rest.startswith((":", "-"))
        return None, "", False

    def diffed(self, name: str) -> str:
        if name.startswith('"'):  # git spells non-ASCII bytes in octal
            octets = name.strip('"').encode(errors="replace").decode("unicode_escape", "replace")
            name = octets.encode("latin-1", "replace").decode(errors="replace")
        bare = name[2:] if name[1:2] == "/" and name[0].isalpha() else name
        found = self.file(os.path.join(self.index.repo.root, bare))
        return (self.file(name) if found is None else found) or LIVE


def follow_prefixes(printed: Printed, names: Names) -> None:
    """`path:12:text`, `REV:path:text`, and a path as the heading of the lines below it.

    The text must be the document's, so that a linter's or our own remark about the file stays.
    """
    heading = None
    for number, line in enumerate(printed.lines):
        path, rest, is_history = names.leading(line)
        if path is None:
            words = unnumbered(printed.words[number])
            if heading and words and joined(words) in names.index.record(heading).flow:
                printed.origins[number] = heading
            elif words:
                heading = None
            continue
        words = unnumbered(words_of(rest.encode(errors="replace")))
        heading = None if words else path
        if path == LIVE:
            printed.origins[number] = LIVE
        elif not words:
            # A blank line or a rule of the document, or else only its name or a count.
            is_line = rest.startswith((":", "-")) and not rest.strip("\r")[1:].isdigit()
            printed.origins[number] = path if is_line else LIVE
        elif is_history or b" ".join(words) in names.index.record(path).flow:
            printed.origins[number] = path


def follow_diffs(printed: Printed, names: Names) -> None:
    """A hunk belongs to its file, whichever version of the text it shows."""
    path, in_hunk, margin = None, False, 0
    for number, line in enumerate(printed.lines):
        start = line.find("diff -", 0, 40)
        if start == 0 or (start > 0 and "|" in line[:start] and not line[:start].strip("| *\\/")):
            path, in_hunk, margin = None, False, start  # `git log --graph` draws to the left
        content = line[margin:].rstrip("\r")
        if not in_hunk and content.startswith(("--- ", "+++ ")) and "/dev/null" not in content:
            path = names.diffed(content[4:].partition("\t")[0]) or path or LIVE
        elif content.startswith("@@") and path is not None:
            in_hunk = True
            if content.rpartition("@@")[2]:  # git quotes a nearby line here
                printed.origins[number] = path
        elif in_hunk and path is not None and content[:1] in ("+", "-", " ", "\\"):
            printed.origins[number] = path
        elif in_hunk:
            path, in_hunk = None, False
