"""The change under review: the files that may be sent, with their secrets removed, and those that may not."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from warmstart.base import git
from warmstart.base.errors import UserError
from warmstart.base.messages import say
from warmstart.base.secrets import redact
from warmstart.base.text import BOM, fold
from warmstart.docs.catalog import Catalog
from warmstart.docs.changes import Changes
from warmstart.review import names

MAX_FILE_BYTES = 1024 * 1024
MAX_TOTAL_BYTES = 64 * 1024 * 1024
MAX_FILES = 5000
CONTEXT_LINES = 3
# Whole files are compared: part of a key cannot be recognised without the line that opens it.
_DIFF = (
    "diff", "--raw", "-z", "--patch", "--text", f"--unified={MAX_FILE_BYTES}", "--find-renames",
    "--irreversible-delete", "--no-color", "--no-ext-diff", "--no-textconv", "--ignore-submodules",
)  # fmt: skip


@dataclass(slots=True)
class Line:
    mark: str  # "+", "-" or " "; "" for a gap between hunks
    text: str
    number: int = 0  # in the file as it is now


@dataclass
class FileChange:
    path: str
    how: str  # for the reviewer: "new", "changed", "deleted" or "moved from …"
    lines: list[Line]


class Change:
    """`left_out` holds paths by the reason, which is a key of the message catalogue."""

    def __init__(self, catalog: Catalog, base: str | None, within: Sequence[str], untracked: bool) -> None:
        self.catalog, self.repo = catalog, catalog.repo
        self.files: list[FileChange] = []
        self.left_out: dict[str, list[str]] = {}
        self._retired = {fold(doc.path) for doc in catalog.docs if doc.is_retired or doc.problem}
        changes = Changes.since(self.repo.root, base, [path for path in within if path])
        others = set(git.paths(self.repo.root, "ls-files", "-z", "--others", "--exclude-standard"))
        wanted = set()
        for path in sorted({*changes.written, *changes.deleted, *changes.unmerged}):
            unasked = "untracked" if path in others and not untracked else ""
            if reason := self._by_name(path) or unasked or self._by_content(path):
                self.leave_out(reason, path)
            else:
                wanted.add(path)
        if len(wanted) > MAX_FILES or sum(map(self._size, wanted)) > MAX_TOTAL_BYTES:
            raise UserError(say("review.huge_change", files=f"{MAX_FILES:,}", size=MAX_TOTAL_BYTES >> 20))
        self._add_tracked(changes.commit, wanted - others)
        for path in sorted(wanted & others):
            with open(self.repo.absolute(path), "rb") as file:
                rows = file.read().decode(errors="replace").removesuffix("\n").split("\n")
            self.files.append(FileChange(path, "new", _lines(["+" + row for row in rows])))

    def leave_out(self, reason: str, path: str) -> None:
        self.left_out.setdefault(reason, []).append(path)

    def _by_name(self, path: str) -> str:
        config, place = self.repo.config, self.catalog.places.of(path)
        if names.holds_secrets(path):
            return "secret"
        if fold(path) in self._retired or (place and place.kind == "archive"):
            return "retired"
        # The author's own account of the work is what a blind reviewer must do without.
        memory = (".warmstart/", f"{config.handoffs}/", f"{config.issues}/")
        if path == config.index or path.startswith(memory):
            return "memory"
        return "generated" if names.is_generated(path) else ""

    def _by_content(self, path: str) -> str:
        if not self.repo.exists(path):
            return ""
        status = os.lstat(os.path.join(self.repo.root, path))
        if not stat.S_ISREG(status.st_mode) or self.repo.relative(path, self.repo.root) != path:
            return "not_text"  # a link could lead to a secret or to a retired record
        with open(self.repo.absolute(path), "rb") as file:
            if b"\0" in file.read(8000):
                return "not_text"
        return "cut" if status.st_size > MAX_FILE_BYTES else ""

    def _size(self, path: str) -> int:
        return os.lstat(os.path.join(self.repo.root, path)).st_size if self.repo.exists(path) else 0

    def _add_tracked(self, commit: str | None, wanted: set[str]) -> None:
        root = self.repo.root
        commit = commit or git.run(root, "hash-object", "-t", "tree", "--stdin").strip()
        # Only to spare git the big ones. What it prints of any other unwanted file is passed over below.
        big = [
            path for paths in self.left_out.values() for path in paths if self._size(path) > MAX_FILE_BYTES
        ]
        output = git.run_bytes(
            root, *_DIFF, commit, "--", *(f":(exclude,literal){path}" for path in big[:200])
        )
        for status, old, path, rows in _patches(output):
            if path not in wanted:
                continue
            if reason := old != path and self._by_origin(old, path):
                self.leave_out(reason, path)
            else:
                how = {"A": "new", "D": "deleted", "R": f"moved from {old}"}.get(status, "changed")
                self.files.append(FileChange(path, how, _lines(rows)))

    def _by_origin(self, old: str, new: str) -> str:
        """A file does not become fit to send by being moved. One that left the records may be retired."""
        if self.catalog.places.of(old) and not self.catalog.places.of(new):
            return "moved_record"
        return "secret" if names.holds_secrets(old) else ""


def _patches(output: bytes) -> Iterator[tuple[str, str, str, list[str]]]:
    """Each file's status, old path, new path and marked lines. Names come from the raw part, unquoted."""
    raw, _, text = output.partition(b"\0\0")
    fields = iter(os.fsdecode(raw).split("\0"))
    # Every line of a file is marked, so nothing in one can look like this heading.
    sections = iter(("\n" + text.decode(errors="replace")).split("\ndiff --git ")[1:])
    for summary in filter(None, fields):
        status = summary.rpartition(" ")[2][0]
        old = next(fields)
        new = next(fields) if status in "RC" else old
        section = next(sections)
        if status == "T":  # printed as a deletion and then an addition
            section = next(sections)
        rows = section.partition("\n@@")[2].removesuffix("\n").split("\n")[1:]
        yield status, old, new, [row or " " for row in rows if not row.startswith("\\")]


def _lines(rows: list[str]) -> list[Line]:
    """The changed lines and their neighbours. Each side is cleared of secrets as a whole."""
    before, after = (
        iter(redact("\n".join(row[1:] for row in rows if row[0] != other))[0].split("\n")) for other in "+-"
    )
    changed = [index for index, row in enumerate(rows) if row[0] != " "]
    near = {index + step for index in changed for step in range(-CONTEXT_LINES, CONTEXT_LINES + 1)}
    lines: list[Line] = []
    number = 0
    for index, row in enumerate(rows):
        mark = row[0]
        text = next(before) if mark != "+" else ""
        if mark != "-":
            text, number = next(after), number + 1
        if index in near:
            if lines and index - 1 not in near:
                lines.append(Line("", "..."))
            lines.append(Line(mark, text.removeprefix(BOM).removesuffix("\r"), number))
    return lines
