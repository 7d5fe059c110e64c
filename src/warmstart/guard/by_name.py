"""Finds the lines of an output that it attributes to a retired document itself, as grep and diff do."""

from __future__ import annotations

import os
import re

from warmstart.base import git
from warmstart.base.paths import native
from warmstart.base.text import nfc
from warmstart.docs.places import ARCHIVE_SUFFIXES
from warmstart.guard.printed import LIVE
from warmstart.guard.prose import RUN, joined, unnumbered, words_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from warmstart.guard.printed import Printed
    from warmstart.guard.prose import Index, Record

_SUFFIX = f"(?i)(?:{'|'.join(map(re.escape, ARCHIVE_SUFFIXES))})(?![a-z0-9])"
_RIPGREP_JSON = r'\{"type":"(?:match|context)","data":\{"path":\{"text":"([^"]+)"'
_MORE_THAN_A_NAME = r"[ (]|^\d+:"
_PREFIX = r"[^:\0]{1,400}?(?=-\d+-)|[^:\0]{1,400}(?=[:\0])"


class Names:
    """What printed paths mean. `folders` are the absolute folders that a relative one may start from."""

    def __init__(self, index: Index, folders: list[str], documents: Iterable[str]) -> None:
        self.index = index
        self._folders = folders
        self._documents = documents
        self._retired = {nfc(path): path for path in index.paths}
        self._by_name: dict[str, list[str]] = {}
        for composed in self._retired:
            self._by_name.setdefault(composed.rpartition("/")[2], []).append(composed)
        self._known: dict[str, str | None] = {}

    def file(self, name: str) -> str | None:
        """The retired document that a path means; LIVE for another file; None if it is no path."""
        if name not in self._known:
            self._known[name] = self._find(native(name).replace("\\", "/"))
        return self._known[name]

    def _find(self, name: str) -> str | None:
        repo = self.index.repo
        if self._folders[0] == repo.root and (path := self._retired.get(nfc(name.removeprefix("./")))):
            return path
        namesakes = self._by_name.get(nfc(name.rpartition("/")[2]), [])
        for folder in self._folders:
            if os.path.isfile(os.path.join(folder, name)):
                return self._on_disk(os.path.realpath(os.path.join(folder, name)), namesakes)
        return self._moved(nfc(name), namesakes) if namesakes else None

    def _on_disk(self, real: str, namesakes: list[str]) -> str | None:
        """Another worktree's copy of a retired document is that document."""
        repo, spelled = self.index.repo, nfc(real).replace(os.sep, "/")
        inside = repo.below_root(real)
        if inside is not None and (path := self._retired.get(nfc(inside))):
            return path
        for path in (path for path in namesakes if spelled.endswith(f"/{path}")):
            root = real.rsplit(os.sep, path.count("/") + 1)[0]
            if os.path.exists(os.path.join(root, ".git")) and git.common_dir(root) == git.common_dir(
                repo.root
            ):
                return self._retired[path]
        return None if inside is None else LIVE  # outside the repository, only its prose can tell

    def _moved(self, name: str, namesakes: list[str]) -> str | None:
        """History prints a path from before archiving, and a tool may start from a folder unknown to us."""
        folder, _, base = name.removeprefix(self.index.repo.root.replace(os.sep, "/")).rpartition("/")
        if any(nfc(path).endswith(f"/{base}") and nfc(path) not in namesakes for path in self._documents):
            return None
        if ends := [path for path in namesakes if path.endswith("/" + name.removeprefix("./"))]:
            return self._retired[ends[0]]
        # Any folder may once have had a `README.md` or a `design.md`.
        formerly = [path for path in namesakes if self.index.was_at(self._retired[path], name)]
        is_distinctive = any(map(str.isdigit, base)) or len(words_of(base.encode(errors="replace"))) > 3
        is_path = " " not in folder and ":" not in folder[2:]  # and not a sentence that ends in one
        return self._retired[(formerly or namesakes)[0]] if formerly or (is_distinctive and is_path) else None

    def starts_with_live_file(self, line: str) -> bool:
        found = re.match(_PREFIX, line)
        return found is not None and self.file(found.group()) == LIVE

    def leading(self, line: str) -> tuple[str | None, str, bool]:
        """The document that a line starts with, the rest of the line, and whether that is surely its text."""
        if line.startswith('{"type"') and (found := re.match(_RIPGREP_JSON, line)):
            return self.file(found.group(1).replace("\\\\", "/")), ":match", True
        if found := re.search(_SUFFIX, line[:600]) if "." in line else None:
            name, rest = line[: found.end()], line[found.end() :]
            if "](" in name or "://" in name:
                return None, "", False  # a link to the document, in the prose of another
            # Only a heading is decorated, as in `==> path <==`; with text after it, that is a list of files.
            bare_name = name.strip(" \t\"'=>#*:-")
            if rest.strip(" \t\r\"'=<#*:-") and not (rest[0] in ":-\0" and name.lstrip() == bare_name):
                return None, "", False
            name = bare_name
            revision, _, bare = name.partition(":")
            if (not bare or os.path.isabs(name)) and (path := self.file(name)) is not None:
                return path, rest, False
            is_line_number = revision.isdigit() and len(revision) < 7
            is_revision = " " not in revision and not is_line_number and self.file(revision) is None
            if bare and is_revision and (path := self.file(bare)):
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
        path, rest, is_sure = names.leading(line)
        if path is None:
            words = unnumbered(printed.words(number))
            if heading and not re.search(_MORE_THAN_A_NAME, line.strip()):
                continue  # `ls` prints the successor, which the document names, just below it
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
        elif is_sure or _quotes(names.index.record(path), rest, words):
            printed.origins[number] = path


def _quotes(record: Record, rest: str, words: list[bytes]) -> bool:
    """grep puts no space after its colon, so `path: superseded` is a remark unless a line starts so."""
    if rest.startswith(": ") and len(words) < RUN and f"\n{rest[1:].rstrip()}" not in record.text:
        return False
    return b" ".join(words) in record.flow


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
