"""Which paths and symbols a repository has, looked up in bulk."""

from __future__ import annotations

import os
from functools import cached_property

from warmstart.base import files, git
from warmstart.base.errors import Unreadable
from warmstart.base.text import nfc

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from warmstart.base.repo import Repo

RECENT_COMMITS = 500  # searched for renames
MAX_SOURCE_BYTES = 2 << 20  # a larger file is data, or generated
_FEW = 8  # up to this many names, looking for each is quicker than listing a file's words
_WORDS_ONLY = bytes(
    byte if (chr(byte).isalnum() and byte < 128) or byte == ord("_") else 32 for byte in range(256)
)


class Inventory:
    """Tracked files and untracked ones that are not ignored. Each part is loaded on first use."""

    def __init__(self, repo: Repo) -> None:
        self.repo = repo
        self._searched: set[str] = set()
        self._absent: set[str] = set()

    @cached_property
    def paths(self) -> list[str]:
        return git.paths(self.repo.root, "ls-files", "-z", "--cached", "--others", "--exclude-standard")

    @cached_property
    def _by_ending(self) -> dict[str, dict[str, None]]:
        """Files and folders under each way to shorten them: `a/b/c.py`, `b/c.py`, `c.py` and `b/c`."""
        index: dict[str, dict[str, None]] = {}
        for path in self.paths:
            while path and path not in index.get(nfc(path), ()):
                parts = nfc(path).split("/")
                for start in range(len(parts)):
                    ending = "/".join(parts[start:])
                    index.setdefault(ending, {})[path] = None
                    index.setdefault(os.path.splitext(ending)[0], {})[path] = None
                path = path.rpartition("/")[0]
        return index

    def matching(self, name: str) -> Iterator[str]:
        """The paths on disk that a name may mean. Of a pattern, only the folder before it is looked for."""
        if "*" in name:
            name = name.partition("*")[0].rpartition("/")[0] or "."
        name = name.rstrip("/").rpartition("../")[2]
        if self.repo.exists(name):
            yield name
        else:
            yield from filter(self.repo.exists, self._by_ending.get(nfc(name), ()))

    def moved_to(self, path: str) -> str | None:
        """Where git saw a file go, through any number of renames."""
        seen = {path}
        while path in self._renames and (path := self._renames[path]) not in seen:
            if self.repo.exists(path):
                return path
            seen.add(path)
        return None

    @cached_property
    def _renames(self) -> dict[str, str]:
        root, flags = self.repo.root, ("-M", "--diff-filter=R", "--name-status", "-z")
        commits = git.ask(root, "rev-list", f"--max-count={RECENT_COMMITS}", "HEAD")
        if not commits:
            return {}
        staged = git.run(root, "diff-index", "--cached", *flags, "HEAD")
        history = git.run(root, "diff-tree", "--stdin", "-r", "--no-commit-id", *flags, feed=commits + "\n")
        fields = (staged + history).split("\0")
        # Newest first, and the newest move of a path must win.
        return {nfc(old): new for old, new in reversed(list(zip(fields[1::3], fields[2::3], strict=True)))}

    def absent(self, words: Iterable[str]) -> set[str]:
        """Those identifiers that no source file holds. One pass serves any number of them."""
        asked = set(words)
        wanted = {word.encode() for word in asked - self._searched}
        self._searched |= asked
        for source in self._sources() if wanted else ():
            if len(wanted) > _FEW or any(word in source for word in wanted):
                wanted.difference_update(source.translate(_WORDS_ONLY).split())
                if not wanted:
                    break
        self._absent.update(word.decode() for word in wanted)
        return asked & self._absent

    def _sources(self) -> Iterator[bytes]:
        """File names, then the code. Notes are left out, or an issue would vouch for its own names."""
        yield os.fsencode(" ".join(self.paths))
        for path in self.paths:
            if path.lower().endswith(files.MARKDOWN) or path.startswith((".warmstart/", ".beads/")):
                continue
            try:
                real = self.repo.absolute(path)
                if not os.path.isfile(real) or os.path.getsize(real) > MAX_SOURCE_BYTES:
                    continue
                with open(real, "rb") as file:
                    source = file.read()
            except (OSError, Unreadable):
                continue  # it defines nothing that a session could open either
            if b"\0" not in source[:1024]:
                yield source
