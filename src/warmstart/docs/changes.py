"""How the working tree differs from a commit, untracked files included."""

from __future__ import annotations

from warmstart.base import git
from warmstart.base.errors import UserError
from warmstart.base.messages import say

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from warmstart.base.repo import Repo


class Changes:
    """A move is a deletion and an addition. Paths that are in conflict, or that an unfinished merge
    brought, are nobody's change and are left out.
    """

    def __init__(self, root: str, commit: str | None, within: Iterable[str] = ()) -> None:
        """`commit` is None before the first one. `within` limits the comparison to some folders."""
        self.root = root
        self.commit = commit
        self.added: set[str] = set()
        self.deleted: set[str] = set()
        self.modified: set[str] = set()
        self.unmerged: set[str] = set()
        scope = ("--", *(f":(literal,icase){folder}" for folder in within))
        if commit is None or commit == git.head(root):
            self._read_status(scope)
        else:
            self._read_diff(commit, scope)
        foreign = self.unmerged | self._merging(scope)
        # Taken out of the index but still on disk, a file is listed as both deleted and untracked.
        self.modified = (self.modified | (self.added & self.deleted)) - foreign
        self.added -= foreign | self.modified
        self.deleted -= foreign | self.modified

    @classmethod
    def since(cls, root: str, base: str | None = None, within: Iterable[str] = ()) -> Changes:
        """Against the merge base of HEAD and the revision that a person named."""
        head = git.head(root)
        # CI names forty zeros as the commit before a branch's first push.
        if base is None or base in ("HEAD", head) or (len(base) >= 40 and not base.strip("0")):
            return cls(root, head, within)
        named = git.ask(root, "rev-parse", "--verify", "--end-of-options", f"{base}^{{commit}}")
        if not named:
            raise UserError(say("docs.unknown_base", base=base))
        common = git.ask(root, "merge-base", named, "HEAD")
        if not common:
            raise UserError(say("docs.no_merge_base", base=base))
        return cls(root, common, within)

    @classmethod
    def of(cls, values: dict[str, Any]) -> Changes:
        """Again from its `vars`, which another process may have sent."""
        changes = object.__new__(cls)
        vars(changes).update(values)
        return changes

    @property
    def written(self) -> list[str]:
        return sorted(self.added | self.modified)

    def earlier(self, paths: Iterable[str]) -> dict[str, str]:
        """What those of `paths` held that existed at the commit."""
        return texts_at(self.root, self.commit, list(paths)) if self.commit else {}

    def _read_status(self, scope: tuple[str, ...]) -> None:
        flags = ("--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules")
        for entry in git.paths(self.root, "status", *flags, *scope):
            marks, path = entry[:2], entry[3:]
            if "U" in marks or marks in ("AA", "DD"):
                self.unmerged.add(path)
            elif marks != "AD":
                self._note("A" if marks == "??" else marks, path)

    def _read_diff(self, commit: str, scope: tuple[str, ...]) -> None:
        root = self.root
        flags = ("--name-status", "-z", "--no-renames", "--ignore-submodules")
        fields = git.paths(root, "diff", *flags, commit, *scope)
        for mark, path in zip(fields[::2], fields[1::2], strict=True):
            self._note(mark, path)
        for entry in git.paths(
            root, "ls-files", "-z", "-t", "--others", "--unmerged", "--exclude-standard", *scope
        ):
            if entry[0] == "?":
                self.added.add(entry[2:])
            else:
                self.unmerged.add(entry.partition("\t")[2])

    def _note(self, marks: str, path: str) -> None:
        if "A" in marks:
            self.added.add(path)
        elif "D" in marks:
            self.deleted.add(path)
        else:
            self.modified.add(path)

    def _merging(self, scope: tuple[str, ...]) -> set[str]:
        root = self.root
        if not git.is_merging(root):
            return set()
        flags = ("--name-only", "-z", "--no-renames")
        return set((git.ask(root, "diff", *flags, "HEAD...MERGE_HEAD", *scope) or "").split("\0"))


def texts_at(root: str, commit: str, paths: list[str]) -> dict[str, str]:
    """Those of `paths` that exist at a commit, in one call. Bytes that are no text survive as escapes."""
    blobs = git.blobs(root, commit, paths)
    return {path: data.decode(errors="surrogateescape") for path, data in blobs.items()}


def known_files(repo: Repo, *patterns: str) -> list[str]:
    """The tracked and untracked files that match git pathspecs, ignored ones aside."""
    flags = ("-z", "--cached", "--others", "--exclude-standard")
    return sorted(set(git.paths(repo.root, "ls-files", *flags, "--", *patterns)))
